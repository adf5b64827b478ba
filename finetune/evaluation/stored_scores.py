"""Scores kept in the run, so that no model scores the same split twice."""

import json
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray

from data_prep.files import read_json, write_text
from data_prep.rows import Row
from finetune.run import Run


class StoredScores:
    def __init__(self, run: Run, weights: str, load: Callable[[], Callable[[Sequence[str]], NDArray]]) -> None:
        """`weights` names what is scored. `load` is called only if a split has no scores yet."""
        self._run, self._weights, self._scorer = run, weights, cache(load)

    @classmethod
    def of_tuned(cls, run: Run, model: Path, load: Callable[[], Callable[[Sequence[str]], NDArray]]) -> Self:
        """`model` is a merged model, or one of the run's adapter folders."""
        receipt = model / "merge.json"
        return cls(run, f"merged-{read_json(receipt)['id']}" if receipt.exists() else model.name, load)

    def __call__(self, split: str, rows: Sequence[Row] | None = None) -> NDArray:
        """The scores of one of the run's splits, or of other `rows` that go by that name."""
        file = self._run.folder / "scores" / f"{self._weights}.{split}.json"
        with suppress(FileNotFoundError, ValueError):
            return np.array(json.loads(file.read_bytes()))
        scores = self._scorer()([row["text"] for row in rows or self._run.data.splits[split]])
        file.parent.mkdir(exist_ok=True)
        write_text(file, json.dumps(scores.tolist()))
        return scores
