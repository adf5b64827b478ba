"""Labelled units, from the corpus or a user's file, as rows to train on: a row for each passage."""

import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import groupby
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter

from data_prep.errors import InputError, unknown, validated
from data_prep.flows.passages import Passage, line_spans, passages
from data_prep.flows.units import LabelledUnit, Labelling, labels_of
from data_prep.flows.vocabulary import MARKS, PRACTICES, PURPOSES, RECIPIENTS, TOPICS, TYPES, all_labels
from data_prep.jsonl import read_objects, text_in
from data_prep.rows import Row
from data_prep.tasks import Label, Task, task_of_labels

_UNIT = TypeAdapter(LabelledUnit)


def flows_task() -> Task:
    labels = [Label(name=name, definition=words, question=f"{words}?") for name, words in all_labels().items()]
    meaning = "the sentence says this of a type of data, a recipient, a purpose or a topic"
    return Task(meaning=meaning, prompts=task_of_labels(["any"]).prompts, labels=labels)


def holds_units(path: Path) -> bool:
    """JSON Lines of units, and not of rows, have `flows`, unless they are only context."""
    if path.is_file() and path.suffix.lower() == ".jsonl":
        with suppress(InputError, StopIteration):
            return not {"flows", "given", "unlabelled"}.isdisjoint(next(read_objects(path))[1])
    return False


def read_units(path: Path) -> list[LabelledUnit]:
    return [as_unit(record, place, number) for number, (place, record) in enumerate(read_objects(path))]


def as_unit(record: dict[str, Any], place: str, number: int) -> LabelledUnit:
    """Only `text` and `flows` are needed. With no `policy_id`, a unit stands alone."""
    if not text_in(record, "text", place).strip():
        raise InputError(f"{place}: its text is empty")
    # The checksum tells it from the unit of the same number in another data set.
    own_policy = f"unit {number + 1}-{zlib.crc32(record['text'].encode()):08x}"
    defaults = {"policy_id": own_policy, "passage": 0, "block": number, "kind": "paragraph", "level": 0}
    is_context = record.get("given") or record.get("unlabelled")
    given = defaults | {"topics": {}} | ({"flows": []} if is_context else {}) | record
    if isinstance(flows := given.get("flows"), list):
        optional: dict[str, list] = {"recipients": [], "names": [], "purposes": [], "marks": []}
        given["flows"] = [optional | flow if isinstance(flow, dict) else flow for flow in flows]
    unit = validated(_UNIT.validate_python, given | {"policy_id": str(given["policy_id"])}, place)
    if problem := next(_problems(unit), None):
        raise InputError(f"{place}: {problem}")
    return unit


def _problems(unit: LabelledUnit) -> Iterator[str]:
    named: list[tuple[str, Iterable[str], Iterable[str]]] = [("topic", unit["topics"], TOPICS)]
    quotes = list(unit["topics"].values())
    for flow in unit["flows"]:
        if not flow["types"]:
            yield "a flow needs a type of data"
        named += [
            ("practice", [flow["practice"]], PRACTICES),
            ("type", flow["types"], TYPES),
            ("recipient", flow["recipients"], RECIPIENTS),
            ("purpose", flow["purposes"], PURPOSES),
            ("mark", flow["marks"], MARKS),
        ]
        quotes += [flow["names"], *flow["types"].values()]
    yield from (unknown(kind, name, known) for kind, names, known in named for name in names if name not in known)
    for span in (span for spans in quotes for span in spans):
        if len(span) != 2 or not 0 <= span[0] < span[1] <= len(unit["text"]):
            yield f"{span} is not a start and an end within its text"


def rows_of(units: Iterable[LabelledUnit]) -> list[Row]:
    rows: list[Row] = []
    known = all_labels()
    for (policy, _), group in groupby(units, key=lambda unit: (unit["policy_id"], unit["passage"])):
        run = list(group)
        for passage in passages(run):
            lines = [_placed(run[index], index, passage) for index in passage.pieces]
            labels = list(dict.fromkeys(label for line in lines if line for label in labels_of(line) if label in known))
            rows.append(Row(policy_id=policy, segment_id=len(rows), text=passage.text, labels=labels, lines=lines))
            if teachers := [run[index]["teacher"] for index in passage.pieces if "teacher" in run[index]]:
                rows[-1]["teacher"] = teachers[0]
    return rows


def _placed(unit: LabelledUnit, index: int, passage: Passage) -> Labelling | None:
    """The unit's labels, with offsets into the passage."""
    if unit.get("unlabelled"):
        return None
    return {
        "flows": [
            {
                **flow,
                "types": {name: passage.from_unit(index, spans) for name, spans in flow["types"].items()},
                "names": passage.from_unit(index, flow["names"]),
            }
            for flow in unit["flows"]
        ],
        "topics": {topic: passage.from_unit(index, spans) for topic, spans in unit["topics"].items()},
    }


def lines_of(texts: Iterable[str]) -> list[str]:
    return [text[start:end] for text in texts for start, end in line_spans(text)]


def line_rows(rows: Sequence[Row]) -> list[Row]:
    """A row for each unit of these passages, which is what a flows model is judged on."""
    found: list[Row] = []
    unknown_labels = list(all_labels())
    for row in rows:
        for text, line in zip(lines_of([row["text"]]), row["lines"], strict=True):
            own = Row(policy_id=row["policy_id"], segment_id=row["segment_id"], text=text, labels=[])
            found.append({**own, "labels": labels_of(line)} if line else {**own, "not_annotated": unknown_labels})
    return found
