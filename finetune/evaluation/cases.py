"""What a system is judged on: each row, each line of a passage, or each phrase that is true or that was proposed."""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from data_prep.flows.labelled import line_rows
from data_prep.flows.vocabulary import FlowLabel
from data_prep.rows import Row, label_matrix
from finetune.evaluation.thresholds import choose_thresholds, generous_threshold, group_thresholds
from finetune.phrases import candidates
from finetune.spec import ModelSpec

_CONTEXT_CHARACTERS = 200


def as_cases(spec: ModelSpec, rows: Sequence[Row], scores: Mapping[str, NDArray]) -> tuple[Sequence[Row], dict]:
    """The cases as rows, and each system's scores by case and label."""
    if spec.objective != "tagging":
        return line_rows(rows) if spec.objective == "flows" else rows, dict(scores)
    true_labels: dict[tuple[int, int, int], list[str]] = {
        each[:3]: [] for system in scores.values() for each in candidates(system)
    }
    for number, row in enumerate(rows):
        for span in row.get("spans", []):
            if span["label"] in spec.labels:
                # Annotators often select the space beside a phrase too.
                words = row["text"][span["start"] : span["end"]]
                start = span["start"] + len(words) - len(words.lstrip())
                true_labels.setdefault((number, start, start + len(words.strip())), []).append(span["label"])
    lines = {place: line for line, place in enumerate(sorted(true_labels))}
    matrices = {name: np.zeros((len(lines), len(spec.labels))) for name in scores}
    for name, system in scores.items():
        for each in candidates(system):
            matrices[name][lines[each[:3]], each.label] = each.probability
    return [_phrase_row(rows[place[0]], place, true_labels[place]) for place in lines], matrices


def thresholds_for(spec: ModelSpec, validation_rows: Sequence[Row], scores: NDArray) -> NDArray:
    cases, matrices = as_cases(spec, validation_rows, {"": scores})
    truth = label_matrix(cases, spec.labels)
    if spec.objective == "tagging":
        return np.full(len(spec.labels), generous_threshold(truth, matrices[""]))
    if spec.objective == "flows":
        # Most labels have too few positives for a threshold of their own, and the thresholds of kin are alike.
        return group_thresholds(truth, matrices[""], [FlowLabel.parse(label)[:2] for label in spec.labels])
    return choose_thresholds(truth, matrices[""])


def _phrase_row(row: Row, place: tuple[int, int, int], labels: list[str]) -> Row:
    (number, start, end), text = place, row["text"]
    before, after = text[max(0, start - _CONTEXT_CHARACTERS) : start], text[end : end + _CONTEXT_CHARACTERS]
    return {
        # Intervals resample a row's phrases together.
        "policy_id": f"row {number + 1}" if row["policy_id"] is None else row["policy_id"],
        "segment_id": row["segment_id"],
        "text": f"{before}⟦{text[start:end]}⟧{after}",
        "labels": labels,
    }
