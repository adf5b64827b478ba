"""One labelled file as entries: a row each, with its labels still as they were written."""

import logging
import unicodedata
from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from data_prep.errors import InputError
from data_prep.jsonl import Record, as_row
from data_prep.readers import label_studio
from data_prep.readers.cells import folded, identifier, split_named, unpacked, written
from data_prep.readers.columns import POLICY, Hints, Roles, by_column, find_roles, hinted, listed, named
from data_prep.readers.formats import format_of, read_records
from data_prep.readers.layouts import Marks, read_marks
from data_prep.rows import Row

UNNUMBERED = -1

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Entry:
    place: str
    row: Row
    marks: Marks
    split: str
    # Entries with the same key are one segment. One with none is a finished row, and is kept as it is.
    key: Hashable = None


def read_entries(path: Path, hints: Hints, split: str | None = None) -> list[Entry]:
    """With `split`, the file's name has already said which split it is."""
    if not (records := list(read_records(path, hints))):
        raise InputError(f"{path} has no rows")
    if format_of(path) == "jsonl" and _is_row(records[0][1]) and not (hints.text or hints.labels):
        return list(_finished_rows(records, hints, split, str(path)))
    if len(records) > 1 and _is_total(records[-1][1]):
        records.pop()
    if not (entries := list(_table_entries(records, hints, split, str(path)))):
        raise InputError(f"{path} has no row with a text that somebody has annotated")
    return entries


def _is_row(record: dict[str, Any]) -> bool:
    labels = record.get("labels")
    return "text" in record and isinstance(labels, list) and not label_studio.is_flat_export(record)


def _is_total(record: dict[str, Any]) -> bool:
    words = [folded(text).rstrip(":") for value in record.values() if any(map(str.isalpha, text := written(value)))]
    return words in (["total"], ["totals"], ["sum"])


def _finished_rows(records: Sequence[Record], hints: Hints, split: str | None, origin: str) -> Iterator[Entry]:
    """Rows in the project's own form are never tidied or merged: runs recognise their data by its bytes."""
    keys = dict.fromkeys(name for _, record in records for name in record)
    policy = hinted(keys, hints.policy, origin) if hints.policy else "policy_id"
    if policy not in keys and (similar := named(keys, *POLICY)):
        log.warning('%s has no "policy_id". To split by %s, name it with --policy-column.', origin, listed(similar))
    parts = hinted(keys, hints.split, origin) if hints.split else ""
    for name in [] if parts else named(keys, {"split"}):
        if any(split_named(record.get(name)) == "train" for _, record in records):
            parts = name
    for number, (place, record) in enumerate(records):
        row = as_row(record | {"policy_id": record.get(policy)}, place, number)
        yield Entry(place, row, Marks(names=row["labels"]), split or _split(record, parts, place))


def _split(record: dict[str, Any], column: str, place: str) -> str:
    if split := split_named(record.get(column)) if column else "train":
        return split
    value = written(record.get(column))[:40]
    raise InputError(f"{place}: column {column!r} needs train, validation or test, not {value!r}")


def _table_entries(records: Sequence[Record], hints: Hints, split: str | None, origin: str) -> Iterator[Entry]:
    controls = None
    if label_studio.is_task(records[0][1]):
        records, controls = label_studio.flattened(records)
    columns = by_column([record for _, record in records], origin)
    roles = find_roles({name: columns[name] for name in columns if name not in (controls or ())}, hints, origin)
    _require_filled_down(records, roles.policy)
    others = {name: values for name, values in columns.items() if name not in roles}
    if is_export := label_studio.is_flat_export(columns):
        all_marks = label_studio.read_annotations(records, others, controls, roles.text, hints, origin)
    else:
        all_marks = read_marks(records, others, roles.annotator, hints, origin)
    left_out = 0
    for (place, record), marks in zip(records, all_marks, strict=True):
        row = _row(record, roles, place, keep_offsets=is_export)
        if marks is None or not (marks.any or any(map(str.isalnum, row["text"]))):
            left_out += 1
            continue
        if not row["text"].strip():
            raise InputError(f"{place}: has labels, but no text in column {roles.text!r}")
        # With a row per label an `id` may count rows, so only Label Studio's tells segments apart.
        segment = _id(record.get(roles.id if is_export else roles.segment))
        key = folded(row["policy_id"] or ""), segment, " ".join(row["text"].split())
        yield Entry(place, row, marks, split or _split(record, roles.split, place), key)
    found = {"texts": roles.text, "policies": roles.policy, "splits": "" if split else roles.split}
    log.info("%s: %s.", origin, ", ".join(f"{what} in {name!r}" for what, name in found.items() if name))
    if left_out:
        log.info("%s: rows left out for having no text or no annotation: %d.", origin, left_out)


def _row(record: dict[str, Any], roles: Roles, place: str, keep_offsets: bool) -> Row:
    text, votes, spans = record.get(roles.text), unpacked(record.get(roles.votes)), unpacked(record.get(roles.spans))
    if not isinstance(text, list | dict):
        text = "" if text is None else str(text)
        text = text if keep_offsets or spans else unicodedata.normalize("NFC", text.strip())
    given = {
        "policy_id": identifier(record.get(roles.policy)),
        "segment_id": _id(record.get(roles.segment or roles.id)),
        "text": text,
        "labels": [],
        # Parquet gives every row every key.
        "votes": {fact: n for fact, n in votes.items() if n is not None} if isinstance(votes, dict) else None,
        "spans": spans or None,
    }
    return as_row(given, place, UNNUMBERED)


def _id(value: Any) -> int | str | None:
    text = identifier(value)
    return int(text) if text.isdecimal() and len(text) < 19 and str(int(text)) == text else text or None


def _require_filled_down(records: Sequence[Record], policy: str) -> None:
    """A policy named on its first row only would leave its other rows free to fall into another split."""
    counts = Counter(written(record.get(policy)) for _, record in records)
    if counts.pop("", 0) >= len(counts) and set(counts.values()) == {1} and written(records[0][1].get(policy)):
        place = next(place for place, record in records if not written(record.get(policy)))
        raise InputError(f"{place}: column {policy!r} names each policy only once; fill it in on every row")
