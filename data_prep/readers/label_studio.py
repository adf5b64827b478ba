"""Label Studio's exports. JSON has a record per task; JSON-MIN and CSV have one per annotation."""

import logging
import re
from collections.abc import Iterator, Sequence
from typing import Any

from data_prep.errors import InputError
from data_prep.jsonl import Record
from data_prep.readers.cells import as_list, cell_id, cell_text, fold_name, holds_yes_no, parse_literal, parse_yes_no
from data_prep.readers.columns import (
    LABELS,
    Columns,
    Hints,
    ambiguous_column,
    column_key,
    columns_named,
    find_column,
    label_columns,
    quote_names,
)
from data_prep.readers.layouts import NOT_ANNOTATED, Annotation
from data_prep.rows import Span

_BOOKKEEPING = {"annotationid", "createdat", "updatedat", "leadtime", "agreement", "history"}
_LABELLING = ("choices", "labels", "taxonomy", "hypertextlabels", "paragraphlabels")
_UNSURE = {"unsure", "not sure", "unclear", "uncertain", "unknown", "maybe", "don't know", "?"}

log = logging.getLogger(__name__)


def is_task(record: dict[str, Any]) -> bool:
    return isinstance(record.get("data"), dict) and "text" not in record


def is_submitted(annotation: dict[str, Any]) -> bool:
    """Not skipped, nor a model's guess that "Create annotations from predictions" copied, which takes no time."""
    is_copied = annotation.get("parent_prediction") and annotation.get("lead_time") is None
    return not (annotation.get("was_cancelled") or annotation.get("skipped") or is_copied)


def is_flat_export(columns: dict[str, Any]) -> bool:
    return {"annotationid", "annotator", "leadtime"} <= set(map(column_key, columns))


def flattened(tasks: Sequence[Record]) -> tuple[list[Record], set[str]]:
    """A record per annotation, as in JSON-MIN, and the names of the controls that give labels."""
    records: list[Record] = []
    controls: set[str] = set()
    for number, (place, task) in enumerate(tasks):
        try:
            annotations = task.get("annotations") or task.get("completions") or []
            kept = list(filter(is_submitted, annotations))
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
) -> Iterator[Annotation | str]:
    """Each record's annotation, or why it has none."""
    ids = columns[columns_named(columns, {"annotationid"})[0]]
    columns = {
        name: columns[name] for name in columns if name in (controls or ()) or column_key(name) not in _BOOKKEEPING
    }
    if hints.labels:
        found = [find_column(sorted(controls or columns), hint, origin) for hint in hints.labels]
    else:
        found = _flat_controls(columns, origin) if controls is None else sorted(controls)
    log.info("%s: a Label Studio export, with labels in %s.", origin, quote_names(map(str.strip, found)))
    choices = {name: frozenset(choice for cell in columns[name] for choice in _choices(cell)) for name in found}
    # With the choices Yes and No, the control's name is the label.
    questions = [name for name in found if _are_answers(choices[name])]
    if not hints.labels:
        _refuse_shared_answers({name: choices[name] for name in found if name not in questions}, origin)
    has_regions = any(_regions(cell) for name in found for cell in columns[name])
    for number, (place, record) in enumerate(records):
        answers = [(name.strip(), choice) for name in questions for choice in _choices(record.get(name))]
        if not cell_text(ids[number]):
            yield NOT_ANNOTATED
        elif unsure := [choice for _, choice in answers if parse_yes_no(choice) is None]:
            yield f"the answer {unsure[0][:40]!r}, which is neither yes nor no"
        else:
            regions = [region for name in found for region in _regions(record.get(name))]
            spans = [span for region in regions for span in region_spans(region, str(record.get(text) or ""), place)]
            labels = [choice for name in found if name not in questions for choice in _choices(record.get(name))]
            chosen = {name: bool(parse_yes_no(choice)) for name, choice in answers}
            chosen |= dict.fromkeys([*labels, *(span["label"] for span in spans)], True)
            yield Annotation(chosen=chosen, spans=spans if has_regions else None, annotator=number)


def _are_answers(choices: frozenset[str]) -> bool:
    verdicts = {parse_yes_no(choice) for choice in choices if fold_name(choice) not in _UNSURE}
    return {True, False} <= verdicts or None not in verdicts


def _refuse_shared_answers(choices: dict[str, frozenset[str]], origin: str) -> None:
    """Controls with the same two or three choices may be questions, with other words for yes and no."""
    for words in choices.values():
        if len(words) <= 3 and len(alike := [name.strip() for name in choices if choices[name] == words]) > 1:
            raise InputError(
                f"{origin}: the controls {quote_names(alike)} all offer {quote_names(sorted(words))}. "
                "If the controls are the labels, replace those words with Yes and No; "
                "if the choices are, name each control with --label-column"
            )


def _flat_controls(columns: Columns, origin: str) -> list[str]:
    """A flat export writes a single choice as bare text, which looks like a field of the task's data."""
    certain = [
        name for name in columns if any(isinstance(item, dict) for each in columns[name] for item in _items(each))
    ]
    if not certain:
        return label_columns(columns, Hints(), origin)
    found = list(dict.fromkeys([*certain, *columns_named(columns, *LABELS)]))
    if doubtful := [name for name in columns if name not in found and holds_yes_no(columns[name])]:
        raise ambiguous_column(origin, "the labels", [*found, *doubtful], "--label-column, once for each")
    return found


def _items(cell: Any) -> list[Any]:
    """A control's results, and its choices where they are bare text."""
    items = as_list(parse_literal(cell))
    return [item for item in items if (item.keys() & _LABELLING if isinstance(item, dict) else cell_text(item))]


def _regions(cell: Any) -> list[dict[str, Any]]:
    return [item for item in _items(cell) if isinstance(item, dict) and item.keys().isdisjoint({"choices", "taxonomy"})]


def _choices(cell: Any) -> Iterator[str]:
    for item in _items(cell):
        for choice in as_list(item.get("choices") or item.get("taxonomy")) if isinstance(item, dict) else [item]:
            yield "/".join(map(cell_text, as_list(choice)))


def region_spans(region: dict[str, Any], text: str, place: str) -> list[Span]:
    offsets = cell_id(region.get("start")), cell_id(region.get("end"))
    if not (all(re.fullmatch("[0-9]{1,9}", offset) for offset in offsets) and "labels" in region):
        raise InputError(f"{place}: a region has no offsets into a plain text")
    start, end = _located(text, int(offsets[0]), int(offsets[1]), cell_text(region.get("text")), place)
    phrase = text[start:end]
    start, end = end - len(phrase.lstrip()), start + len(phrase.rstrip())
    return [
        {"start": start, "end": end, "label": cell_text(label)} for label in as_list(region["labels"]) if start < end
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
