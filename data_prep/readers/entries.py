"""Labelled files as entries: one for each record, with its labels still as they were written."""

import logging
import unicodedata
from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from data_prep.errors import InputError
from data_prep.jsonl import Record, as_row
from data_prep.readers import annotation_tools, label_studio, layouts
from data_prep.readers.cells import cell_id, cell_text, fold_name, parse_literal, split_named
from data_prep.readers.columns import (
    POLICY,
    Hints,
    Roles,
    by_column,
    columns_named,
    find_column,
    find_roles,
    quote_names,
)
from data_prep.readers.layouts import Annotation
from data_prep.readers.records import read_records
from data_prep.rows import Row
from data_prep.table_files import format_of

UNNUMBERED = -1

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class LabelledEntry:
    place: str
    row: Row
    annotation: Annotation
    split: str
    # Entries with the same key are one segment. One with none is a finished row, and is kept as it is.
    key: Hashable = None


def read_entries(
    files: dict[Path, str | None], origin: str, hints: Hints, split: str | None = None
) -> list[LabelledEntry]:
    """The files are read as one table. Each comes with the policy of its rows that name none, if it stands for one."""
    by_file = {path: _without_total(list(read_records(path, hints))) for path in files}
    records = [record for each in by_file.values() for record in each]
    policies = [files[path] for path, each in by_file.items() for _ in each]
    if not records:
        raise InputError(f"{origin} has no rows")
    formats = {path: format_of(path) for path in files if by_file[path]}
    if set(formats.values()) == {"jsonl"} and _are_rows(records) and not (hints.text or hints.labels):
        return list(_finished_rows(records, policies, hints, split, origin))
    headers = {frozenset(by_file[path][0][1]): path for path in formats if formats[path] not in ("json", "jsonl")}
    if len(headers) > 1:
        first, second, *_ = headers
        raise InputError(f"{headers[first]} and {headers[second]} differ in the columns {quote_names(first ^ second)}")
    stored = [annotation_tools.stored_class_names(path) for path in formats if formats[path] == "parquet"] or [{}]
    if any(each != stored[0] for each in stored):
        raise InputError(f"{origin}: its files give their class numbers different names")
    return list(_table_entries(records, policies, stored[0], hints, split, origin))


def _without_total(records: list[Record]) -> list[Record]:
    cells = map(cell_text, records[-1][1].values()) if len(records) > 1 else ()
    words = [fold_name(cell).rstrip(":") for cell in cells if any(map(str.isalpha, cell))]
    return records[:-1] if words in (["total"], ["totals"], ["sum"]) else records


def _are_rows(records: Sequence[Record]) -> bool:
    """The project's own form has a `text`, and a list of names as `labels`."""
    first = records[0][1]
    if not ("text" in first and isinstance(first.get("labels"), list)) or label_studio.is_flat_export(first):
        return False
    return isinstance(next((each["labels"][0] for _, each in records if _is_filled_list(each.get("labels"))), ""), str)


def _is_filled_list(value: Any) -> bool:
    return isinstance(value, list) and bool(value)


def _finished_rows(
    records: Sequence[Record], policies: Sequence[str | None], hints: Hints, split: str | None, origin: str
) -> Iterator[LabelledEntry]:
    """They are never tidied or merged: runs recognise their data by its bytes."""
    if hints.majority:
        raise InputError(f"{origin} holds finished rows, which do not say how many annotators each had")
    keys = dict.fromkeys(name for _, record in records for name in record)
    policy = find_column(keys, hints.policy, origin) if hints.policy else "policy_id"
    if policy not in keys and (similar := columns_named(keys, *POLICY)):
        log.warning(
            '%s has no "policy_id". To split by %s, name it with --policy-column.', origin, quote_names(similar)
        )
    has_splits = any(
        split_named(record.get(name)) == "train" for name in columns_named(keys, {"split"}) for _, record in records
    )
    splits = find_column(keys, hints.split or "split", origin) if hints.split or has_splits else ""
    for number, (place, record) in enumerate(records):
        row = as_row(record | {"policy_id": record.get(policy, policies[number])}, place, number)
        yield LabelledEntry(place, row, Annotation(names=row["labels"]), split or _split(record, splits, place))


def _table_entries(
    records: Sequence[Record],
    policies: Sequence[str | None],
    class_names: dict[str, list[str]],
    hints: Hints,
    split: str | None,
    origin: str,
) -> Iterator[LabelledEntry]:
    policy_at = {place: policy for (place, _), policy in zip(records, policies, strict=True)}
    records, controls = label_studio.flattened(records) if label_studio.is_task(records[0][1]) else (records, None)
    records = [(place, annotation_tools.plain_fields(record)) for place, record in records]
    columns = by_column([record for _, record in records], origin)
    roles = find_roles({name: columns[name] for name in columns if name not in (controls or ())}, hints, origin)
    _require_filled_down(records, roles.policy)
    found = {"texts": roles.text, "policies": roles.policy, "splits": "" if split else roles.split}
    log.info("%s: %s.", origin, ", ".join(f"{what} in {name!r}" for what, name in found.items() if name))

    others = {name: values for name, values in columns.items() if name not in roles}
    names_another_column = not {"label", "labels"}.issuperset(hints.labels)
    annotations: Iterator[Annotation | str]
    if is_label_studio := label_studio.is_flat_export(columns):
        annotations = label_studio.read_annotations(records, others, controls, roles.text, hints, origin)
    elif not names_another_column and annotation_tools.is_prodigy(records):
        annotations, roles = annotation_tools.read_prodigy(records, roles.text, origin), roles._replace(spans="")
    elif not names_another_column and (column := annotation_tools.doccano_spans_column(others)):
        annotations = annotation_tools.read_doccano_spans(records, column, roles.text, origin)
    else:
        annotations = layouts.read_annotations(records, others, class_names, hints, origin)

    left_out: dict[str, list[str]] = {}
    for (place, record), annotation in zip(records, annotations, strict=True):
        if isinstance(annotation, str):
            left_out.setdefault(annotation, []).append(place)
            continue
        row = _row(record, roles, place, keep_offsets=is_label_studio or annotation.spans is not None)
        if not row["text"].strip() or not (annotation.has_labels or any(map(str.isalnum, row["text"]))):
            left_out.setdefault("no text", []).append(place)
            continue
        row["policy_id"] = row["policy_id"] or policy_at[place]
        if not is_label_studio:
            annotation.annotator = fold_name(cell_id(record.get(roles.annotator)))
        # With a row per label an `id` may count rows, so only Label Studio's tells segments apart.
        segment = _id(record.get(roles.id if is_label_studio else roles.segment))
        text = row["text"] if annotation.spans is not None else " ".join(row["text"].split())
        key = fold_name(row["policy_id"] or ""), segment, text
        yield LabelledEntry(place, row, annotation, split or _split(record, roles.split, place), key)
    for reason, places in left_out.items():
        log.warning("Rows left out for having %s: %d. The first is %s.", reason, len(places), places[0])


def _split(record: dict[str, Any], column: str, place: str) -> str:
    if split := split_named(record.get(column)) if column else "train":
        return split
    value = cell_text(record.get(column))[:40]
    raise InputError(f"{place}: column {column!r} needs train, validation or test, not {value!r}")


def _row(record: dict[str, Any], roles: Roles, place: str, keep_offsets: bool) -> Row:
    text, votes, spans = (
        record.get(roles.text),
        parse_literal(record.get(roles.votes)),
        parse_literal(record.get(roles.spans)),
    )
    if not isinstance(text, list | dict):
        text = "" if text is None else str(text)
        text = text if keep_offsets or spans else unicodedata.normalize("NFC", text.strip())
    given = {
        "policy_id": cell_id(record.get(roles.policy)),
        "segment_id": _id(record.get(roles.segment or roles.id)),
        "text": text,
        "labels": [],
        # Parquet gives every row every key.
        "votes": {fact: n for fact, n in votes.items() if n is not None} if isinstance(votes, dict) else None,
        "spans": spans or None,
    }
    return as_row(given, place, UNNUMBERED)


def _id(value: Any) -> int | str | None:
    text = cell_id(value)
    return int(text) if text.isdecimal() and len(text) < 19 and str(int(text)) == text else text or None


def _require_filled_down(records: Sequence[Record], policy: str) -> None:
    """A policy named on its first row only would leave its other rows free to fall into another split."""
    counts = Counter(cell_text(record.get(policy)) for _, record in records)
    if counts.pop("", 0) >= len(counts) and set(counts.values()) == {1} and cell_text(records[0][1].get(policy)):
        place = next(place for place, record in records if not cell_text(record.get(policy)))
        raise InputError(f"{place}: column {policy!r} names each policy only once; fill it in on every row")
