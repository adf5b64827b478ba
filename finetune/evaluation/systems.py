"""The three systems of every report, each with thresholds of its own from the validation split."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from numpy.typing import NDArray

from data_prep.rows import Row
from finetune.evaluation.cases import as_cases, thresholds_for
from finetune.evaluation.linear import TfidfLineScorer, TfidfScorer
from finetune.evaluation.linear_tagger import tfidf_tagger
from finetune.evaluation.metrics import Predictions
from finetune.evaluation.stored_scores import StoredScores
from finetune.merge import merge
from finetune.predict import with_predictions
from finetune.run import Run
from finetune.scored_weights import copy_adapter, weights_to_score
from finetune.scoring import base_scorer, tuned_scorer
from finetune.spec import save_thresholds

_TFIDF: dict[str, Any] = {"tagging": tfidf_tagger, "flows": TfidfLineScorer}


@dataclass(frozen=True)
class Scored:
    cases: Sequence[Row]
    systems: dict[str, Predictions]
    thresholds: dict[str, NDArray]
    notes: list[str]
    # The rows with the tuned model's answers.
    predictions: list[dict[str, Any]]


def score_systems(run: Run, split: str, rows: Sequence[Row], embedded: dict[str, NDArray]) -> Scored:
    """Score `rows`, whose scores the run keeps under the name `split`."""
    run.require_finished()
    spec, training_rows = run.spec, run.data.splits["train"]
    tuned = weights_to_score(run)
    notes = [tuned.note] if tuned.note else []
    if tuned.in_4bit:
        notes.append("Base is in 4 bits too.")
    if not tuned.note and not run.merged:
        merge(run)
    elif not tuned.folder.exists():
        copy_adapter(run, tuned)
    if spec.objective in ("classification", "flows"):
        notes.append("The base model has no head: base is a logistic regression on its frozen mean hidden states.")
    if spec.objective == "tagging":
        notes.append(
            "A phrase counts only with its exact start, end and label. Base and tfidf are logistic regressions on each "
            "word: on the frozen model's hidden state, and on TF-IDF of the words around it."
        )
    tfidf = _TFIDF.get(spec.objective, TfidfScorer)

    def in_turn() -> Iterator[tuple[str, StoredScores]]:
        yield "tuned", StoredScores.of_tuned(run, tuned.folder, lambda: tuned_scorer(tuned.folder, "Scoring tuned"))
        base = partial(base_scorer, spec, tuned.in_4bit, training_rows, embedded, "Scoring base")
        weights = "base-any-spelling" if spec.objective == "completion" else "base"
        yield "base", StoredScores(run, f"{weights}-4bit" if tuned.in_4bit else weights, base)
        yield "tfidf", StoredScores(run, "tfidf", lambda: tfidf(training_rows, spec.labels))

    scores, thresholds = {}, {}
    # Each model loads on first use, when the one before it has been let go.
    for name, stored in in_turn():
        thresholds[name] = thresholds_for(spec, run.data.splits["validation"], stored("validation"))
        scores[name] = stored(split, rows)
    save_thresholds(tuned.folder, spec.labels, thresholds["tuned"])
    cases, by_case = as_cases(spec, rows, scores)
    systems = {name: Predictions(each, each >= thresholds[name]) for name, each in by_case.items()}
    predictions = list(
        with_predictions(cases if spec.objective == "flows" else rows, spec, scores["tuned"], thresholds["tuned"])
    )
    return Scored(cases, systems, thresholds, notes, predictions)
