"""What Prodigy, doccano and `datasets` export, and C3PA's tables. Each is known by its shape."""

import json
import logging
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from data_prep.errors import InputError
from data_prep.jsonl import Record
from data_prep.readers.cells import as_list, cell_text, parse_literal
from data_prep.readers.columns import Columns, columns_named
from data_prep.readers.label_studio import region_spans
from data_prep.readers.layouts import Annotation

_PRODIGY_ANSWERS = {"accept", "reject", "ignore"}
_DOCCANO_SPANS = {"label", "labels", "entities"}

log = logging.getLogger(__name__)


def plain_fields(record: dict[str, Any]) -> dict[str, Any]:
    """Prodigy keeps the user's own fields in `meta`, and C3PA writes a line break as a backslash and an n."""
    if list(record) == ["RANumb", "Text", "Label"]:
        return record | {"Text": cell_text(record["Text"]).replace("\\n", "\n")}
    if "answer" in record and isinstance(record.get("meta"), dict):
        return record["meta"] | record
    return record


def is_prodigy(records: Sequence[Record]) -> bool:
    return all(cell_text(record.get("answer")) in _PRODIGY_ANSWERS for _, record in records) and any(
        record.keys() & {"label", "accept", "options", "spans"} for _, record in records
    )


def read_prodigy(records: Sequence[Record], text: str, origin: str) -> Iterator[Annotation | str]:
    """A task asks about one `label`, or has `options` to accept, or `spans` to mark."""
    log.info("%s: a Prodigy export.", origin)
    has_spans = any(record.get("spans") and not record.get("label") for _, record in records)
    asked = {
        (cell_text(record.get(text)), cell_text(record.get("label"))) for _, record in records if record.get("label")
    }
    if unasked := len({each for each, _ in asked}) * len({label for _, label in asked}) - len(asked):
        log.warning("%s: pairs of a text and a label that nobody was asked about count as no: %d.", origin, unasked)
    for place, record in records:
        answer = cell_text(record["answer"])
        is_question = bool(cell_text(record.get("label")) and not record.get("options"))
        # To reject a choice or a span says that it is wrong, but not what is right.
        if answer == "ignore" or (answer == "reject" and not is_question):
            yield f"the answer {answer!r}"
        elif is_question:
            yield Annotation(
                names=[cell_text(record["label"])] if answer == "accept" else [], spans=[] if has_spans else None
            )
        else:
            try:
                # An option's id is its label, unless it is a mere number.
                options = {
                    each["id"]: each.get("text") for each in as_list(parse_literal(record.get("options") or None))
                }
                ids = as_list(parse_literal(record.get("accept") or None))
                names = [each if isinstance(each, str) else cell_text(options.get(each) or each) for each in ids]
                regions = [
                    each | {"labels": each["label"]} for each in as_list(parse_literal(record.get("spans") or None))
                ]
            except (AttributeError, KeyError, TypeError):
                raise InputError(f'{place}: expected "options" with an "id" and "spans" with a "label"') from None
            yield _with_spans(names, regions if has_spans else None, record.get(text), place)


def doccano_spans_column(columns: Columns) -> str | None:
    for name in columns_named(columns, _DOCCANO_SPANS):
        if any(_doccano_region(item) for cell in columns[name] for item in as_list(parse_literal(cell))):
            return name
    return None


def read_doccano_spans(records: Sequence[Record], column: str, text: str, origin: str) -> Iterator[Annotation]:
    """A project that also classifies its texts has their labels in `cats`."""
    log.info("%s: a doccano export, with spans in %r.", origin, column)
    for place, record in records:
        regions = [_doccano_region(item) for item in as_list(parse_literal(record.get(column) or None))]
        yield _with_spans(list(map(cell_text, as_list(record.get("cats")))), regions, record.get(text), place)


def _doccano_region(item: Any) -> dict[str, Any]:
    match item:
        case [start, end, label] | {"start_offset": start, "end_offset": end, "label": label}:
            return {"start": start, "end": end, "labels": label}
    return {}


def _with_spans(names: list[str], regions: list[dict[str, Any]] | None, text: Any, place: str) -> Annotation:
    spans = [span for region in regions or [] for span in region_spans(region, str(text or ""), place)]
    labels = [*names, *(span["label"] for span in spans)]
    return Annotation(chosen=dict.fromkeys(labels, True), spans=None if regions is None else spans)


def stored_class_names(parquet: Path) -> dict[str, list[str]]:
    """The names of each `ClassLabel` column's classes, which `datasets` keeps in a Parquet file's metadata."""
    import pyarrow.parquet

    found = {}
    try:
        stored = json.loads((pyarrow.parquet.read_schema(parquet).metadata or {}).get(b"huggingface", "{}"))
        for column, feature in stored.get("info", {}).get("features", {}).items():
            match feature:
                case {"names": [*names]} | {"feature": {"names": [*names]}} | [{"names": [*names]}]:
                    found[column] = list(map(str, names))
    except (AttributeError, ValueError):
        raise InputError(f"{parquet}: its description of the columns is damaged") from None
    return found
