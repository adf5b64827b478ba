"""Overlap between the scored rows and the training rows, of one run or of several that are compared."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from data_prep.errors import InputError
from data_prep.rows import Row
from data_prep.training_record import TrainingRecord
from finetune.evaluation.cases import RowCases


def overlap_facts(folds: Sequence[tuple[TrainingRecord, Sequence[Row]]]) -> dict[str, Any]:
    """Each fold is what was trained on, and its scored rows."""
    rows = [row for _, scored in folds for row in scored]
    named_are_apart = all(row["policy_id"] and not record.has_policy(row) for record, scored in folds for row in scored)
    return {
        "by": "policy" if named_are_apart and all(record.names_every_policy for record, _ in folds) else "segment",
        # As where a further data set adds rows that name no policy.
        "named_policies_apart": named_are_apart,
        "training_rows_unknown": not all(record.is_complete for record, _ in folds),
        "folds": len(folds) if len(folds) > 1 else None,
        "test_rows": len(rows),
        "test_policies": len(set(map(_policy, rows)) - {None}),
        "test_rows_without_policy": sum(row["policy_id"] is None for row in rows),
        "test_texts_in_training": sum(record.has_text(row) for record, scored in folds for row in scored),
    }


def describe_split(split: dict[str, Any]) -> str:
    scored, unnamed = split["scored"], split.get("test_rows_without_policy")
    at_least = "at least " if split.get("training_rows_unknown") else ""
    if at_least and split["named_policies_apart"]:
        method = "Training started from a fine-tuned model with no record of its rows, which may include these."
    elif split.get("on") and split["by"] == "policy":
        # Two data sets may well name one policy differently.
        method = "No policy here has the name of one in training."
    elif split.get("on"):
        method = "These policies may have been seen in training, which would inflate the scores."
    elif split["by"] == "policy":
        method = f"Split by policy: no {scored} policy was seen in training."
    elif split.get("named_policies_apart"):
        method = f"Split by policy, but some training rows name no policy, and so may be from a {scored} policy."
    else:
        method = "Split by segment: the same policies can be in training and test, which inflates the scores."
    sentences = [
        method,
        split["folds"] and f"Pooled over {split['folds']}-fold cross-validation.",
        f"{scored.capitalize()} segments: {split['test_rows']:,}.",
        split["test_policies"] and f"Policies: {split['test_policies']:,}.",
        unnamed and f"Segments that name no policy, and are each resampled as one: {unnamed:,}.",
        f"Texts that also occur in training: {at_least}{split['test_texts_in_training']:,}.",
    ]
    return " ".join(filter(None, sentences))


class RowPlace(NamedTuple):
    fold: int
    row: int


class SharedRows:
    """The held-out rows on which several runs can be compared fairly.

    `held_out` and `training` are by a run's name and then by fold. A row is known by its policy and text.
    """

    def __init__(
        self,
        held_out: Mapping[str, Sequence[Sequence[Row]]],
        training: Mapping[str, Sequence[TrainingRecord]],
        cases: RowCases,
        split: str,
    ) -> None:
        self._held_out, self._training, self._cases, self._split = held_out, training, cases, split
        by_key = {name: _places_by_key(folds) for name, folds in held_out.items()}
        self._sizes = {name: len(places) for name, places in by_key.items()}
        common = [
            {name: places[key] for name, places in by_key.items()}
            for key in next(iter(by_key.values()))
            if all(key in places for places in by_key.values())
        ]
        agreed = [place for place in common if self._is_labelled_alike(place)]
        # For each row that is left, where each run has it.
        self.places = [place for place in agreed if not self._was_trained_on(place)]
        self.labelled_differently, self.trained_on = len(common) - len(agreed), len(agreed) - len(self.places)

    def row(self, place: dict[str, RowPlace]) -> Row:
        name, (fold, row) = next(iter(place.items()))
        return self._held_out[name][fold][row]

    def require_positives(self) -> None:
        cases, _ = self._cases.tabulate([self.row(place) for place in self.places], [])
        if not any(label in case["labels"] for case in cases for label in self._cases.labels):
            lack = f"no {self._split} rows" if not self.places else f"no {self._split} row with a label"
            remedy = "Train them with the same dataset, split and split_seed"
            raise InputError(" ".join([f"these runs share {lack}.", *self._left_out(), remedy]))

    def notes(self) -> list[str]:
        notes = self._left_out()
        if set(self._sizes.values()) != {len(self.places)}:
            sizes = ", ".join(f"{name} has {size:,}" for name, size in self._sizes.items())
            notes.insert(
                0, f"The runs are compared on {len(self.places):,} {self._split} rows that they share: {sizes}."
            )
        favoured = [
            name
            for name, records in self._training.items()
            if any(records[place[name].fold].has_policy(self.row(place)) for place in self.places)
        ]
        if 0 < len(favoured) < len(self._sizes):
            notes.append(
                f"Other segments of these policies were in the training of {', '.join(favoured)}: an advantage."
            )
        return notes

    def _left_out(self) -> list[str]:
        reasons = {"they are labelled differently": self.labelled_differently, "a run trained on them": self.trained_on}
        return [f"Rows left out because {reason}: {count:,}." for reason, count in reasons.items() if count]

    def _is_labelled_alike(self, place: dict[str, RowPlace]) -> bool:
        labellings = []
        for name, (fold, row) in place.items():
            cases, _ = self._cases.tabulate([self._held_out[name][fold][row]], [])
            labellings.append([(case["text"], set(case["labels"]).intersection(self._cases.labels)) for case in cases])
        return all(each == labellings[0] for each in labellings)

    def _was_trained_on(self, place: dict[str, RowPlace]) -> bool:
        """Boilerplate that every run met in other policies favours none, and stays, as it does in an evaluation."""
        row, records = self.row(place), [self._training[name][fold] for name, (fold, _) in place.items()]
        return any(each.has_row(row) for each in records) or len({each.has_text(row) for each in records}) > 1


def _places_by_key(folds: Sequence[Sequence[Row]]) -> dict[tuple[str | None, str, int], RowPlace]:
    """By policy, text and, where a policy repeats a text, which occurrence it is."""
    places = {}
    occurrences: Counter[tuple[str | None, str]] = Counter()
    for fold, rows in enumerate(folds):
        for number, row in enumerate(rows):
            occurrences[key := (_policy(row), row["text"])] += 1
            places[*key, occurrences[key]] = RowPlace(fold, number)
    return places


def _policy(row: Row) -> str | None:
    return row["policy_id"] and row["policy_id"].casefold()
