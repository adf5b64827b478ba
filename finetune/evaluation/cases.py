"""What a model is judged on: each row, each line of a passage, or each phrase that is true or that it proposed."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from data_prep.flows.labelled import line_rows
from data_prep.flows.vocabulary import FlowLabel
from data_prep.rows import Row, label_matrix
from finetune.evaluation.metrics import Predictions, summarise
from finetune.evaluation.thresholds import (
    choose_shared_threshold,
    choose_thresholds,
    group_thresholds,
    high_recall_threshold,
)
from finetune.phrases import candidates, highest_by_text, phrases_by_text

# The one interface of whatever is judged: a tuned model, its base, TF-IDF or a prompted model. It takes texts and
# gives probabilities, in the form that its cases expect.
Scorer = Callable[[Sequence[str]], NDArray]
Name = TypeVar("Name")
# A phrase's row, start and end.
_Place = tuple[int, int, int]
_CONTEXT_CHARACTERS = 200


class Scored(NamedTuple):
    """What a scorer gave for some rows, with its labels and a threshold for each."""

    labels: list[str]
    scores: NDArray
    thresholds: NDArray


class RowCases:
    """Scores are rows x labels."""

    unit = "segment"

    def __init__(self, labels: Sequence[str], smooth_thresholds: bool = False, shared_threshold: bool = False) -> None:
        self.labels, self._smooth_thresholds, self._shared_threshold = list(labels), smooth_thresholds, shared_threshold

    def thresholds(self, validation_rows: Sequence[Row], scores: NDArray) -> NDArray:
        cases, (matrix,) = self.tabulate(validation_rows, [(self.labels, scores)])
        return self._best_thresholds(label_matrix(cases, self.labels), matrix)

    def decide(
        self, rows: Sequence[Row], systems: Mapping[Name, Scored]
    ) -> tuple[Sequence[Row], dict[Name, Predictions]]:
        """The cases as rows, and each system's answers to them. A system may have more labels than are judged."""
        cases, matrices = self.tabulate(rows, [(each.labels, each.scores) for each in systems.values()])
        return cases, {
            name: Predictions(matrix, matrix >= scored.thresholds[self._columns(scored.labels)])
            for (name, scored), matrix in zip(systems.items(), matrices, strict=True)
        }

    def summary(self, rows: Sequence[Row], scores: NDArray, thresholds: NDArray) -> dict[str, Any]:
        """One system's metrics, without intervals."""
        cases, decided = self.decide(rows, {"only": Scored(self.labels, scores, thresholds)})
        return summarise(label_matrix(cases, self.labels), decided["only"], self.labels)

    def tabulate(
        self, rows: Sequence[Row], systems: Sequence[tuple[list[str], NDArray]]
    ) -> tuple[Sequence[Row], list[NDArray]]:
        """The cases as rows, and a matrix of cases x labels from each system's labels and scores."""
        return self.scored_rows(rows), [scores[:, self._columns(labels)] for labels, scores in systems]

    def select(self, rows: Sequence[Row], scores: NDArray, chosen: Sequence[int]) -> NDArray:
        """The scores as they would be if only the `chosen` rows had been scored, in that order."""
        return scores[list(chosen)]

    def scored_rows(self, rows: Sequence[Row]) -> Sequence[Row]:
        """The rows that get a score for each label."""
        return rows

    def by_row(self, count: int, scores: NDArray, thresholds: NDArray) -> tuple[NDArray, list[dict[str, Any]]]:
        """For each of the scored rows, its score for each label, and any further fields of its prediction."""
        return scores, [{}] * count

    def tfidf(self, training_rows: Sequence[Row]) -> Scorer:
        from finetune.evaluation.linear import TfidfScorer  # scikit-learn takes a second to import.

        return TfidfScorer(training_rows, self.labels)

    def _best_thresholds(self, truth: NDArray[np.bool_], scores: NDArray) -> NDArray:
        choose = choose_shared_threshold if self._shared_threshold else choose_thresholds
        return choose(truth, scores, self._smooth_thresholds)

    def _columns(self, labels: list[str]) -> list[int]:
        return [labels.index(label) for label in self.labels]


class LineCases(RowCases):
    """Rows are passages, and scores are all their lines x labels."""

    unit = "sentence"

    def tabulate(
        self, rows: Sequence[Row], systems: Sequence[tuple[list[str], NDArray]]
    ) -> tuple[Sequence[Row], list[NDArray]]:
        lines, matrices = super().tabulate(rows, systems)
        labelled = [number for number, line in enumerate(lines) if "not_annotated" not in line]
        return [lines[number] for number in labelled], [matrix[labelled] for matrix in matrices]

    def select(self, rows: Sequence[Row], scores: NDArray, chosen: Sequence[int]) -> NDArray:
        by_row = np.split(scores, np.cumsum([len(row["lines"]) for row in rows]))
        return np.concatenate([by_row[number] for number in chosen])

    def scored_rows(self, rows: Sequence[Row]) -> Sequence[Row]:
        return line_rows(rows)

    def tfidf(self, training_rows: Sequence[Row]) -> Scorer:
        from finetune.evaluation.linear import TfidfLineScorer

        return TfidfLineScorer(training_rows, self.labels)

    def _best_thresholds(self, truth: NDArray[np.bool_], scores: NDArray) -> NDArray:
        # Most labels have too few positives for a threshold of their own, and related labels have similar ones.
        return group_thresholds(truth, scores, [FlowLabel.parse(label)[:2] for label in self.labels])


class PhraseCases(RowCases):
    """Scores are a list of candidate phrases, in the form of `finetune.phrases`."""

    unit = "phrase"

    def tabulate(
        self, rows: Sequence[Row], systems: Sequence[tuple[list[str], NDArray]]
    ) -> tuple[Sequence[Row], list[NDArray]]:
        proposals = [
            [each for each in candidates(scores) if labels[each.label] in self.labels] for labels, scores in systems
        ]
        true_labels: dict[_Place, list[str]] = {each[:3]: [] for proposed in proposals for each in proposed}
        for place, label in self._true_phrases(rows):
            true_labels.setdefault(place, []).append(label)
        numbers = {place: number for number, place in enumerate(sorted(true_labels))}
        matrices = [np.zeros((len(numbers), len(self.labels))) for _ in systems]
        for matrix, (labels, _), proposed in zip(matrices, systems, proposals, strict=True):
            for each in proposed:
                matrix[numbers[each[:3]], self.labels.index(labels[each.label])] = each.probability
        return [_phrase_row(rows[place[0]], place, true_labels[place]) for place in numbers], matrices

    def select(self, rows: Sequence[Row], scores: NDArray, chosen: Sequence[int]) -> NDArray:
        renumbered = {old: new for new, old in enumerate(chosen)}
        return np.array(
            [each._replace(text=renumbered[each.text]) for each in candidates(scores) if each.text in renumbered]
        )

    def by_row(self, count: int, scores: NDArray, thresholds: NDArray) -> tuple[NDArray, list[dict[str, Any]]]:
        phrases = phrases_by_text(scores, count, self.labels, thresholds)
        return highest_by_text(scores, count, len(self.labels)), [{"phrases": each} for each in phrases]

    def tfidf(self, training_rows: Sequence[Row]) -> Scorer:
        from finetune.evaluation.linear import tfidf_tagger

        return tfidf_tagger(training_rows, self.labels)

    def _best_thresholds(self, truth: NDArray[np.bool_], scores: NDArray) -> NDArray:
        return np.full(len(self.labels), high_recall_threshold(truth, scores))

    def _true_phrases(self, rows: Sequence[Row]) -> Iterable[tuple[_Place, str]]:
        for number, row in enumerate(rows):
            for span in row.get("spans", []):
                if span["label"] in self.labels:
                    # Annotators often select the space beside a phrase too.
                    words = row["text"][span["start"] : span["end"]]
                    start = span["start"] + len(words) - len(words.lstrip())
                    yield (number, start, start + len(words.strip())), span["label"]


def _phrase_row(row: Row, place: _Place, labels: list[str]) -> Row:
    (number, start, end), text = place, row["text"]
    before, after = text[max(0, start - _CONTEXT_CHARACTERS) : start], text[end : end + _CONTEXT_CHARACTERS]
    return {
        # Intervals resample a row's phrases together.
        "policy_id": f"row {number + 1}" if row["policy_id"] is None else row["policy_id"],
        "segment_id": row["segment_id"],
        "text": f"{before}⟦{text[start:end]}⟧{after}",
        "labels": labels,
    }
