"""Rows: what every corpus becomes, and their JSON Lines form."""

import hashlib
import json
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Annotated, Any, NotRequired

import numpy as np
from numpy.typing import NDArray
from pydantic import Field
from typing_extensions import TypedDict  # pydantic needs this one before Python 3.12

from data_prep.files import write_text
from data_prep.flows.units import Labelling


class Span(TypedDict):
    start: int
    end: int
    label: str


class Row(TypedDict):
    policy_id: str | None
    segment_id: int | str
    text: str
    labels: list[str]
    # Both may name facts beyond the task's labels, which training can use as extra supervision.
    votes: NotRequired[dict[str, int]]
    spans: NotRequired[list[Span]]
    # For a passage, the flows and topics of each of its lines. None is a line that nobody has labelled.
    lines: NotRequired[list[Labelling | None]]
    # The model whose guesses these labels are, and its probability for each label, with its threshold at one half.
    # Soft labels may name the same further facts as `votes`.
    teacher: NotRequired[str]
    soft_labels: NotRequired[dict[str, Annotated[float, Field(ge=0, le=1)]]]
    # On a training row from an added data set: the labels that it has no answer for. They do not count as negatives.
    not_annotated: NotRequired[list[str]]


def label_matrix(rows: Sequence[Row], labels: Sequence[str]) -> NDArray[np.bool_]:
    return membership([row["labels"] for row in rows], labels)


def annotated_matrix(rows: Sequence[Row], labels: Sequence[str]) -> NDArray[np.bool_]:
    """By row and label: whether the row is known to have the label or not to have it."""
    return ~membership([row.get("not_annotated", ()) for row in rows], labels)


def membership(groups: Sequence[Iterable[str]], labels: Sequence[str]) -> NDArray[np.bool_]:
    """By group and label: whether the group has the label."""
    columns = {label: column for column, label in enumerate(labels)}
    matrix = np.zeros((len(groups), len(labels)), dtype=bool)
    for number, group in enumerate(groups):
        for label in columns.keys() & group:
            matrix[number, columns[label]] = True
    return matrix


def policy_groups(rows: Sequence[Row]) -> NDArray[np.intp]:
    """A number per row, from 0, equal within a policy. A row with no policy is its own group."""
    numbers: dict[str | int, int] = {}
    keys = (index if row["policy_id"] is None else row["policy_id"] for index, row in enumerate(rows))
    return np.array([numbers.setdefault(key, len(numbers)) for key in keys], dtype=np.intp)


def label_of(fact: str) -> str:
    """The label that a fact in `votes` or `spans` is about: `collected:cookies` is about `cookies`."""
    return fact.rpartition(":")[2]


def to_jsonl(records: Iterable[Any]) -> str:
    return "".join(json.dumps(record) + "\n" for record in records)


def fingerprint(rows: Iterable[Row]) -> str:
    return hashlib.sha256(to_jsonl(rows).encode()).hexdigest()


def write_rows(path: Path, rows: Iterable[Row]) -> None:
    write_text(path, to_jsonl(rows))
