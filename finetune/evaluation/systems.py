"""The three systems of every report, each with thresholds of its own from the validation split."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

from numpy.typing import NDArray

from data_prep.rows import label_matrix
from finetune.evaluation.linear import TfidfScorer
from finetune.evaluation.metrics import Predictions
from finetune.evaluation.stored_scores import StoredScores
from finetune.evaluation.thresholds import choose_thresholds
from finetune.merge import merge
from finetune.run import Run
from finetune.scoring import base_scorer, fits_unquantised, tuned_scorer
from finetune.spec import save_thresholds


@dataclass(frozen=True)
class Scored:
    systems: dict[str, Predictions]
    thresholds: dict[str, NDArray]
    notes: list[str]


def score_systems(run: Run, split: str, embedded: dict[str, NDArray]) -> Scored:
    run.require_finished()
    spec, training_rows = run.spec, run.data.splits["train"]
    truth = label_matrix(run.data.splits["validation"], spec.labels)
    merged = (run.merged or merge(run)) if fits_unquantised(spec) else None
    in_4bit = merged is None
    notes = []
    if in_4bit:
        notes.append(
            "The merged model does not fit in this machine's memory, so tuned and base are the 4-bit base "
            "with and without the adapter."
        )
    if spec.objective == "classification":
        notes.append("The base model has no head: base is a logistic regression on its frozen mean hidden states.")

    def in_turn() -> Iterator[tuple[str, StoredScores]]:
        if merged:
            yield "tuned", StoredScores.of_merged(run, merged, lambda: tuned_scorer(merged, "Scoring tuned"))
        else:
            yield "tuned", StoredScores(run, "adapter-4bit", lambda: tuned_scorer(run.adapter, "Scoring tuned", True))
        base = partial(base_scorer, spec, in_4bit, training_rows, embedded, "Scoring base")
        yield "base", StoredScores(run, "base-4bit" if in_4bit else "base", base)
        yield "tfidf", StoredScores(run, "tfidf", lambda: TfidfScorer(training_rows, spec.labels))

    systems, thresholds = {}, {}
    # Each model loads on first use, when the one before it has been let go.
    for name, stored in in_turn():
        thresholds[name] = choose_thresholds(truth, stored("validation"))
        systems[name] = Predictions(stored(split), stored(split) >= thresholds[name])
    if merged:
        save_thresholds(merged, spec.labels, thresholds["tuned"])
    return Scored(systems, thresholds, notes)
