"""The baselines for prompted models: tuned runs, TF-IDF, and saying YES to everything."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from data_prep.errors import InputError
from data_prep.prepare import Prepared
from finetune.earlier_run import training_record, warn_of_seen_rows
from finetune.evaluation.cases import RowCases, Scorer
from finetune.predict import find_model
from finetune.run import Run


def tfidf(data: Prepared, labels: list[str]) -> Scorer:
    fitted = cache(lambda: RowCases(labels).tfidf(data.splits["train"]))
    return lambda texts: fitted()(texts)


def always_yes(labels: list[str]) -> Scorer:
    """Where a model at chance lands once its threshold is tuned for F1."""
    return lambda texts: np.ones((len(texts), len(labels)))


def tuned_run(folder: str, data: Prepared, labels: list[str], meaning: str) -> Scorer:
    run = Run.open(Path(folder).expanduser())
    run.require_finished()
    if run.spec.cases.unit != RowCases.unit or run.spec.meaning != meaning:
        raise InputError(f"{folder} was trained for another task: {run.spec.meaning}")
    if missing := [label for label in labels if label not in run.spec.labels]:
        raise InputError(f"{folder} was not trained on {', '.join(missing)}: leave it out, or narrow `attributes`")
    if _texts(run.data) != _texts(data):
        raise InputError(
            f"{folder} has other data or another split, so it may have been trained on the rows that are scored: "
            f"use its split with dataset={run.folder / 'data'}"
        )

    warn_of_seen_rows(folder, training_record(run.folder), data)
    # An ablation of endpoints alone needs no torch.
    from finetune.scored_weights import StoredScores
    from finetune.scoring import tuned_scorer

    model = find_model(run.folder)
    stored = StoredScores.of_tuned(run, model, lambda: tuned_scorer(model, f"Scoring {folder}"))
    columns = [run.spec.labels.index(label) for label in labels]

    def scores(texts: Sequence[str]) -> NDArray:
        """From the run's stored scores of the split that holds these texts."""
        split = "validation" if set(texts) <= {row["text"] for row in run.data.splits["validation"]} else "test"
        places = {row["text"]: place for place, row in enumerate(run.data.splits[split])}
        return stored(split)[np.ix_([places[text] for text in texts], columns)]

    return scores


def _texts(data: Prepared) -> dict[str, list[str]]:
    return {name: sorted(row["text"] for row in rows) for name, rows in data.splits.items()}
