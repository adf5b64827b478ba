"""Label Studio's JSON export of the tasks from `review_tasks.py`, as labelled units."""

import json
import logging
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from data_prep.errors import InputError, unknown
from data_prep.flows.labelled import as_unit
from data_prep.flows.review_tasks import (
    COLUMNS,
    FORMAT_VERSION,
    NO_FLOW,
    OWNERS,
    PASSAGE,
    RECIPIENT_NAME,
    TOPICS_CONTROL,
    WORDS,
    owns_by_default,
)
from data_prep.flows.units import Flow, LabelledUnit, Labelling
from data_prep.flows.vocabulary import PERIOD_TAG, PRACTICES
from data_prep.readers.columns import NO_HINTS
from data_prep.readers.label_studio import is_submitted, is_task, region_spans
from data_prep.readers.records import read_records
from data_prep.review_tasks import TEXT, Result
from data_prep.table_files import format_of

# A task's annotations come before its data, and take a few kilobytes each.
_OPENING_BYTES = 1_000_000
_NAMED_TASKS = 10

log = logging.getLogger(__name__)


class _Reviewed(NamedTuple):
    """One task, as it was submitted."""

    # Its passage's lead, and then its lines with no labels.
    context: list[LabelledUnit]
    # Its place in `context`.
    position: int
    unit: LabelledUnit
    # How many of its labels had to be left out.
    leftovers: int


def is_review_export(path: Path) -> bool:
    """In any of Label Studio's formats, so that the wrong one is refused and not misread as rows."""
    if not path.is_file():
        return False
    with path.open("rb") as file:
        opening = file.read(_OPENING_BYTES)
    return any(PASSAGE.encode(encoding) in opening for encoding in ("utf-8", "utf-16-le"))


def read_review_export(path: Path) -> list[LabelledUnit]:
    """Each reviewed unit in the very passage that it was read in, which is where its correction has to hold."""
    tasks = list(_tasks(path))
    submitted: list[tuple[str, str, _Reviewed]] = []
    for number, (place, task) in enumerate(tasks, start=1):
        name = str(task.get("id", number))
        try:
            if annotation := _deciding_annotation(task):
                submitted.append(
                    (_saved_at(annotation), name, _read_task(task["data"], annotation, f"{path}, task {name}"))
                )
        except (AttributeError, LookupError, TypeError, ValueError):
            raise InputError(f"{place}: not a task from `smallprint label`, or damaged") from None
    if not submitted:
        raise InputError(f"{path} has no task that was submitted in Label Studio, and predictions are not labels")
    log.info("%s: %d of its %d tasks were submitted, and are read.", path, len(submitted), len(tasks))
    if with_leftovers := [name for _, name, reviewed in submitted if reviewed.leftovers]:
        log.warning(
            "%s: marked words that belong to no flow, and recipients or marks that a practice cannot have, are not "
            "learnt. They are in %d of the tasks, such as %s.",
            path,
            len(with_leftovers),
            ", ".join(with_leftovers[:_NAMED_TASKS]),
        )
    passages: dict[str, list[LabelledUnit]] = {}
    # Of two tasks for one unit, the later one wins.
    for _, _, reviewed in sorted(submitted, key=lambda each: each[0]):
        passages.setdefault(json.dumps(reviewed.context), reviewed.context)[reviewed.position] = reviewed.unit
    return [{**unit, "passage": number} for number, units in enumerate(passages.values()) for unit in units]


def _tasks(path: Path) -> Iterator[tuple[str, dict[str, Any]]]:
    flattened = InputError(f"{path} lacks what belongs to which flow: export it from Label Studio as JSON")
    if format_of(path) not in ("json", "jsonl"):
        raise flattened
    for place, task in read_records(path, NO_HINTS):
        if not is_task(task):
            raise flattened
        yield place, task


def _deciding_annotation(task: dict[str, Any]) -> dict[str, Any] | None:
    """The one starred as the ground truth, or else the last that was saved."""
    submitted = list(filter(is_submitted, task.get("annotations") or []))
    return max(reversed(submitted), key=lambda each: (bool(each.get("ground_truth")), _saved_at(each)), default=None)


def _saved_at(annotation: dict[str, Any]) -> str:
    """ISO 8601, which sorts by time."""
    return str(annotation.get("updated_at") or "")


def _read_task(data: dict[str, Any], annotation: dict[str, Any], place: str) -> _Reviewed:
    stored, policy = data[PASSAGE], {"policy_id": data["policy_id"]}
    if stored["format_version"] > FORMAT_VERSION:
        raise InputError(f"{place} was written by a later release of smallprint: upgrade this one")
    lead = [as_unit({**each, **policy, "given": True}, place, 0) for each in stored["lead"]]
    lines = [as_unit({**each, **policy, "unlabelled": True}, place, 0) for each in stored["lines"]]
    line = range(len(lines))[stored["line"]]
    labelling, leftovers = _labelling(annotation["result"], data[TEXT], place)
    unit = as_unit({**stored["lines"][line], **policy, "text": data[TEXT], **labelling}, place, 0)
    return _Reviewed(lead + lines, len(lead) + line, unit, leftovers)


def _labelling(results: list[Result], text: str, place: str) -> tuple[Labelling, int]:
    table: dict[int, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    labelling = Labelling(flows=[], topics={})
    owners, regions = {}, []
    for result in results:
        name = result.get("from_name", "")
        column, _, number = name.partition("_")
        if name == WORDS:
            regions.append(result)
        elif name == OWNERS:
            owners[result["id"]] = list(map(int, result["value"]["choices"]))
        elif name == TOPICS_CONTROL:
            labelling["topics"] = {topic: [] for topic in result["value"]["choices"]}
        elif column in COLUMNS and number.isdecimal():
            table[int(number)][column] = result["value"]["choices"]

    flows, leftovers = {}, 0
    for position, row in sorted(table.items()):
        if any(row.values()) and row["practice"] != [NO_FLOW]:
            flow = flows[position] = _flow(row, f"{place}, flow {position}")
            leftovers += len(row["recipients"] + row["marks"]) - len(flow["recipients"] + flow["marks"])
    for region in regions:
        for span in region_spans(region["value"], text, place):
            lists = _span_lists_for(span["label"], owners.get(region.get("id"), []), flows, labelling)
            leftovers += not lists
            for spans in lists:
                spans.append([span["start"], span["end"]])
                spans.sort()
    labelling["flows"] = list(flows.values())
    return labelling, leftovers


def _flow(row: dict[str, list[str]], place: str) -> Flow:
    if len(row["practice"]) != 1 or not row["types"]:
        raise InputError(f"{place} needs a practice and a type of data; to remove it, choose the practice {NO_FLOW}")
    for column, names in COLUMNS.items():
        if stray := next((name for name in row[column] if name not in names), None):
            raise InputError(f"{place}: {unknown(column.removesuffix('s'), stray, names)}")
    (practice,) = row["practice"]
    return Flow(
        practice=practice,
        types={name: [] for name in row["types"]},
        recipients=row["recipients"] if PRACTICES[practice].has_recipients else [],
        names=[],
        purposes=row["purposes"],
        marks=[mark for mark in row["marks"] if mark in PRACTICES[practice].marks],
    )


def _span_lists_for(
    label: str, owners: list[int], flows: dict[int, Flow], labelling: Labelling
) -> list[list[list[int]]]:
    """The lists of spans that words with this label go into."""
    if label == PERIOD_TAG:
        return [labelling["topics"][label]] if label in labelling["topics"] else []
    own = [flow for number, flow in flows.items() if (number in owners if owners else owns_by_default(flow, label))]
    if label == RECIPIENT_NAME:
        return [flow["names"] for flow in own]
    return [flow["types"][label] for flow in own if label in flow["types"]]
