"""Label Studio's exports. JSON has a record per task; JSON-MIN and CSV have one per annotation."""

import logging
import re
from collections.abc import Iterator, Sequence
from typing import Any

from data_prep.errors import InputError
from data_prep.jsonl import Record
from data_prep.readers.cells import identifier, unpacked, verdict, written
from data_prep.readers.columns import LABELS, Columns, Hints, bare, hinted, listed, named
from data_prep.readers.layouts import Marks, label_columns
from data_prep.rows import Span

_BOOKKEEPING = {"annotationid", "createdat", "updatedat", "leadtime", "agreement", "history"}
_LABELLING = ("choices", "labels", "taxonomy", "hypertextlabels", "paragraphlabels")

log = logging.getLogger(__name__)


def is_task(record: dict[str, Any]) -> bool:
    return isinstance(record.get("data"), dict) and "text" not in record


def is_flat_export(columns: dict[str, Any]) -> bool:
    return {"annotationid", "annotator", "leadtime"} <= set(map(bare, columns))


def flattened(tasks: Sequence[Record]) -> tuple[list[Record], set[str]]:
    """A record per annotation, as in JSON-MIN, and the names of the controls that give labels."""
    records: list[Record] = []
    controls: set[str] = set()
    for number, (place, task) in enumerate(tasks):
        try:
            annotations = task.get("annotations") or task.get("completions") or []
            kept = [each for each in annotations if not (each.get("was_cancelled") or each.get("skipped"))]
            fields = {**task["data"], "id": task.get("id", number), "annotator": None, "lead_time": None}
            for index, annotation in enumerate(kept):
                results: dict[str, list[Any]] = {}
                for result in annotation.get("result") or []:
                    if any(kind in result.get("value", {}) for kind in _LABELLING):
                        # A control may have the name of a field of the data.
                        results.setdefault(f"{result.get('from_name', 'label')} ", []).append(result["value"])
                controls |= results.keys()
                records.append((place, fields | results | {"annotation_id": index}))
            if not kept:
                records.append((place, fields | {"annotation_id": None}))
        except (AttributeError, KeyError, TypeError):
            raise InputError(f'{place}: expected a Label Studio task, with "data" and "annotations"') from None
    return records, controls


def read_annotations(
    records: Sequence[Record], columns: Columns, controls: set[str] | None, text: str, hints: Hints, origin: str
) -> Iterator[Marks | None]:
    """Each record's marks, or None for a task that nobody annotated."""
    annotations = columns[named(columns, {"annotationid"})[0]]
    columns = {name: columns[name] for name in columns if name in (controls or ()) or bare(name) not in _BOOKKEEPING}
    if hints.labels:
        found = [hinted(sorted(controls or columns), hint, origin) for hint in hints.labels]
    else:
        found = _controls(columns, origin) if controls is None else sorted(controls)
    log.info("%s: a Label Studio export, with labels in %s.", origin, listed(name.strip() for name in found))
    # With the choices Yes and No, the control's name is the label.
    questions = {name for name in found if all(verdict(choice) is not None for choice in _choices(columns[name]))}
    has_regions = any(_is_region(result) for name in found for cell in columns[name] for result in _results(cell))
    for number, (place, record) in enumerate(records):
        if not written(annotations[number]):
            yield None
            continue
        spans: list[Span] = []
        marks = Marks(annotator=number, spans=spans if has_regions else None)
        for name in found:
            for choice in _choices([record.get(name)]):
                marks.chosen |= {name.strip(): bool(verdict(choice))} if name in questions else {choice: True}
            for region in filter(_is_region, _results(record.get(name))):
                spans += _spans(region, str(record.get(text) or ""), place)
        marks.chosen |= {span["label"]: True for span in spans}
        yield marks


def _controls(columns: Columns, origin: str) -> list[str]:
    """A flat export writes a single choice as bare text, which looks like a field of the task's data."""
    certain = [name for name, values in columns.items() if any(map(_is_structured, values))]
    if certain:
        return list(dict.fromkeys([*certain, *named(columns, *LABELS)]))
    return label_columns(columns, Hints(), origin)


def _is_structured(cell: Any) -> bool:
    return any(isinstance(item, dict) for item in _items(cell))


def _items(cell: Any) -> list[Any]:
    value = unpacked(cell)
    items = value if isinstance(value, list) else [value]
    return [item for item in items if (item.keys() & _LABELLING if isinstance(item, dict) else written(item))]


def _results(cell: Any) -> list[dict[str, Any]]:
    return [item if isinstance(item, dict) else {"choices": [item]} for item in _items(cell)]


def _is_region(result: dict[str, Any]) -> bool:
    return "choices" not in result and "taxonomy" not in result


def _choices(cells: Sequence[Any]) -> Iterator[str]:
    for result in (result for cell in cells for result in _results(cell)):
        for choice in _as_list(result.get("choices")) + _as_list(result.get("taxonomy")):
            yield "/".join(map(written, _as_list(choice)))


def _as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [] if value is None else [value]


def _spans(region: dict[str, Any], text: str, place: str) -> list[Span]:
    offsets = identifier(region.get("start")), identifier(region.get("end"))
    if not (all(re.fullmatch("[0-9]{1,9}", offset) for offset in offsets) and "labels" in region):
        raise InputError(f"{place}: a region has no character offsets; only regions of a Text element can be read")
    start, end = _located(text, int(offsets[0]), int(offsets[1]), written(region.get("text")), place)
    phrase = text[start:end]
    start, end = end - len(phrase.lstrip()), start + len(phrase.rstrip())
    return [
        {"start": start, "end": end, "label": written(label)} for label in _as_list(region["labels"]) if start < end
    ]


def _located(text: str, start: int, end: int, quote: str, place: str) -> tuple[int, int]:
    """Releases differ in whether they count characters or UTF-16 units, so the region's own words decide."""
    words = re.sub(r"\\[nr]", " ", quote).split()  # The quote has its line breaks escaped.
    units = text.encode("utf-16-le", "surrogatepass")
    first, last = (len(units[: 2 * offset].decode("utf-16-le", "ignore")) for offset in (start, end))
    for begin, stop, fits in ((start, end, end <= len(text)), (first, last, 2 * end <= len(units))):
        if fits and begin <= stop and (not quote or text[begin:stop].split() in (words, quote.split())):
            return begin, stop
    # A browser also counts CR LF as one character. Neither shift can move a region further than this.
    reach = len(units) // 2 - len(text) + text.count("\n")
    if words:
        near = re.compile(r"\s+".join(map(re.escape, words))).finditer(text, max(start - reach, 0), end + reach)
        if match := min(near, key=lambda match: abs(match.start() - start), default=None):
            return match.span()
    raise InputError(f"{place}: the region {quote[:40]!r} is not at characters {start} to {end} of the text")
