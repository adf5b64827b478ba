"""What the prompted models stand beside: tuned runs, TF-IDF, and saying YES to everything."""

from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from data_prep.errors import InputError
from data_prep.prepare import Prepared
from data_prep.rows import Row
from finetune.evaluation.linear import TfidfScorer
from finetune.evaluation.stored_scores import StoredScores
from finetune.predict import find_model
from finetune.run import Run

# The scores of some rows of a split.
Reference = Callable[[str, Sequence[Row]], NDArray]


def tfidf(data: Prepared, labels: list[str]) -> Reference:
    fitted = cache(lambda: TfidfScorer(data.splits["train"], labels))
    return lambda _, rows: fitted()([row["text"] for row in rows])


def always_yes(labels: list[str]) -> Reference:
    """Where a model at chance lands once its threshold is tuned for F1."""
    return lambda _, rows: np.ones((len(rows), len(labels)))


def tuned_run(folder: str, data: Prepared, labels: list[str], meaning: str) -> Reference:
    run = Run.open(Path(folder).expanduser())
    run.require_finished()
    if run.spec.objective not in ("completion", "classification") or run.spec.meaning != meaning:
        raise InputError(f"{folder} was trained for another task: {run.spec.meaning}")
    if missing := [label for label in labels if label not in run.spec.labels]:
        raise InputError(f"{folder} was not trained on {', '.join(missing)}: leave it out, or narrow `attributes`")
    if _texts(run.data) != _texts(data):
        raise InputError(
            f"{folder} has other data or another split, so it may have been trained on the rows that are scored: "
            f"use its split with dataset={run.folder / 'data'}"
        )

    from finetune.scoring import tuned_scorer  # An ablation of endpoints alone needs no torch.

    model = find_model(run.folder)
    stored = StoredScores.of_tuned(run, model, lambda: tuned_scorer(model, f"Scoring {folder}"))
    columns = [run.spec.labels.index(label) for label in labels]

    def scores(split: str, rows: Sequence[Row]) -> NDArray:
        places = {row["text"]: place for place, row in enumerate(run.data.splits[split])}
        return stored(split)[np.ix_([places[row["text"]] for row in rows], columns)]

    return scores


def _texts(data: Prepared) -> dict[str, list[str]]:
    return {name: sorted(row["text"] for row in rows) for name, rows in data.splits.items()}
