"""Which of a run's weights are scored on this machine, and the scores that the run keeps for each set of weights."""

import json
import shutil
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np
import torch
from numpy.typing import NDArray

from data_prep.files import read_json, staged_folder, write_text
from data_prep.rows import Row
from finetune.evaluation.cases import Scorer
from finetune.models.hardware import choose_dtype, dtype_name
from finetune.models.loading import load_config
from finetune.run import Run, is_unchecked_merge
from finetune.scoring import fits_unquantised
from finetune.spec import THRESHOLDS_FILE


class ScoredWeights(NamedTuple):
    # It may have yet to be made, by `merge` or by `copy_adapter`.
    folder: Path
    in_4bit: bool
    # Why these are base plus adapter. The merged model has no note.
    note: str | None = None


def weights_to_score(run: Run) -> ScoredWeights:
    """Its merged model or, if that does not fit or would be rounded, base plus adapter."""
    spec, merged = run.spec, run.merged
    if not run.recipe.use_peft:
        return ScoredWeights(run.trained, in_4bit=False)
    config, _ = load_config(str(merged)) if merged else load_config(spec.base_model, spec.base_revision)
    if not fits_unquantised(spec, config):
        note = "The merged model does not fit in this machine's memory, so tuned is the 4-bit base plus the adapter."
        return _base_plus_adapter(run, True, note)
    if merged and is_unchecked_merge(merged):
        cause = "The merged model is in 16 bits, from a release that did not check how much of the adapter it kept"
    elif (config.dtype == torch.float32 or not merged) and (dtype := choose_dtype(spec.dtype)) != torch.float32:
        cause = f"Loading the merged model in {dtype_name(dtype)} would round away part of the adapter"
    else:
        return ScoredWeights(merged or run.folder / "merged", in_4bit=False)
    return _base_plus_adapter(run, False, f"{cause}, so tuned is the unquantised base plus the adapter.")


def _base_plus_adapter(run: Run, in_4bit: bool, note: str) -> ScoredWeights:
    """On another base than it was trained on, an adapter is another model, with a folder for its own thresholds."""
    if in_4bit == run.spec.load_in_4bit:
        return ScoredWeights(run.adapter, in_4bit, note)
    return ScoredWeights(run.folder / ("adapter-4bit" if in_4bit else "adapter-unquantised"), in_4bit, note)


def copy_adapter(run: Run, weights: ScoredWeights) -> None:
    with staged_folder(weights.folder) as staging:
        shutil.copytree(run.adapter, staging, ignore=shutil.ignore_patterns(THRESHOLDS_FILE), dirs_exist_ok=True)
        run.spec.model_copy(update={"load_in_4bit": weights.in_4bit}).save(staging)


class StoredScores:
    """Scores kept in a run, so that no model scores the same split twice."""

    def __init__(self, run: Run, weights: str, load: Callable[[], Scorer]) -> None:
        """`weights` names what is scored. `load` is called only if a split has no scores yet."""
        self._run, self._weights, self._scorer = run, weights, cache(load)

    @classmethod
    def of_tuned(cls, run: Run, model: Path, load: Callable[[], Scorer]) -> Self:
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
