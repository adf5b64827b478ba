"""A table's labels: in columns of names or of class numbers, or in a column of yes and no for each label."""

import logging
import re
from collections import Counter
from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from data_prep.errors import InputError
from data_prep.jsonl import Record
from data_prep.readers.cells import as_list, cell_id, cell_text, fold_name, holds_yes_no, parse_literal, parse_yes_no
from data_prep.readers.columns import (
    ANSWER,
    LABELS,
    Columns,
    Hints,
    column_key,
    columns_named,
    label_columns,
    quote_names,
)
from data_prep.rows import Span

# Why a record is left out, in the words of the log.
NOT_ANNOTATED = "no annotation"
_CLASS_NUMBER = re.compile("-1|0|[1-9][0-9]{0,8}")

log = logging.getLogger(__name__)


@dataclass
class Annotation:
    """What one record says about its text, with the labels still as they were written."""

    # Typed cells, each with any number of names.
    cells: list[str] = field(default_factory=list)
    # The items of a list, each one name.
    names: list[str] = field(default_factory=list)
    # Names that nobody typed for this row, such as its columns', and whether each holds.
    chosen: dict[str, bool] = field(default_factory=dict)
    spans: list[Span] | None = None
    annotator: Hashable = None
    # Where each label has a column: all the table's columns, folded.
    columns: frozenset[str] = frozenset()

    @property
    def has_labels(self) -> bool:
        return bool(self.cells or self.names or any(self.chosen.values()))


def read_annotations(
    records: Sequence[Record], columns: Columns, class_names: Mapping[str, Sequence[str]], hints: Hints, origin: str
) -> Iterator[Annotation | str]:
    """Each record's annotation, or why it has none. `class_names` are those that the file stores, by column."""
    found = label_columns(columns, hints, origin)
    log.info("%s: labels in %s.", origin, quote_names(found))
    names = hints.class_names or class_names.get(found[0], ())
    if len(found) == 1 and _holds_class_numbers(found[0], columns[found[0]], names):
        return _numbered_classes(records, found[0], names, origin)
    if hints.class_names:
        raise InputError(
            f"{origin}: --class-name is for one column of class numbers, which {quote_names(found)} is not"
        )
    return _named_labels(records, columns, found, hints)


def _named_labels(
    records: Sequence[Record], columns: Columns, found: list[str], hints: Hints
) -> Iterator[Annotation | str]:
    yes_no = [name for name in found if holds_yes_no(columns[name])]
    answers = [
        name for name in columns_named(columns, ANSWER) if name not in found and any(map(cell_text, columns[name]))
    ]
    answers = [name for name in answers if holds_yes_no(columns[name]) or not hints.labels]
    verdicts = Counter(parse_yes_no(value) for name in yes_no for value in columns[name])
    # In a table that spells out its negatives, an empty cell means unannotated.
    explicit = verdicts[False] > verdicts[None]
    header = frozenset(map(fold_name, columns) if yes_no else ())
    for place, record in records:
        if not yes_no and record.keys().isdisjoint(found):
            raise InputError(f"{place}: needs {found[0]!r}, which is empty for a text with no labels")
        if explicit and not any(cell_text(record.get(name)) for name in found):
            yield NOT_ANNOTATED
            continue
        annotation = Annotation(chosen={name: _holds(record, name, place, explicit) for name in yes_no}, columns=header)
        if all(_holds(record, name, place, explicit=False) for name in answers):
            for name in found:
                if name not in yes_no:
                    _add_names(annotation, record.get(name), f"{place}, column {name!r}")
        yield annotation


def _holds(record: dict[str, Any], name: str, place: str, explicit: bool) -> bool:
    value = record.get(name)
    if (holds := parse_yes_no(value)) is None and (explicit or cell_text(value)):
        raise InputError(
            f"{place}: column {name!r} needs yes or no (1 or 0), not {cell_text(value)[:40]!r}; "
            "if it is not a label, name those that are with --label-column"
        )
    return bool(holds)


def _add_names(annotation: Annotation, cell: Any, place: str) -> None:
    value = parse_literal(cell)
    if isinstance(value, dict) and all(parse_yes_no(each) is not None for each in value.values()):
        annotation.chosen |= {str(name): bool(parse_yes_no(each)) for name, each in value.items()}
    elif isinstance(value, list) and all(isinstance(item, str | None) for item in value):
        annotation.names += map(cell_id, value)
    elif isinstance(value, list | dict):
        raise InputError(f"{place}: expected names of labels, not {cell_text(cell)[:40]!r}")
    elif text := cell_id(value):
        annotation.cells.append(text[1:-1] if text[0] + text[-1] == "[]" else text)


def _numbers(cell: Any) -> list[int] | None:
    """The class numbers in a cell, or None if it holds anything else."""
    items = [cell_id(int(item) if isinstance(item, bool) else item) for item in as_list(parse_literal(cell))]
    items = list(filter(None, items))
    return list(map(int, items)) if all(map(_CLASS_NUMBER.fullmatch, items)) else None


def _holds_class_numbers(column: str, values: list[Any], names: Sequence[str]) -> bool:
    """Bare zeros and ones are no and yes, unless the classes have names that say otherwise."""
    if not all(_numbers(value) is not None for value in values) or not any(map(_numbers, values)):
        return False
    if names:
        return not holds_yes_no(names)
    if column_key(column) in LABELS[0]:
        return any(cell_text(value) and parse_yes_no(value) is None for value in values)
    return not holds_yes_no(values)


def _numbered_classes(
    records: Sequence[Record], column: str, names: Sequence[str], origin: str
) -> Iterator[Annotation | str]:
    """As `datasets` stores them: a class's number, a list of those, or a multi-hot vector. -1 hides the label."""
    rows = [_numbers(record.get(column)) or [] for _, record in records]
    seen = {number for numbers in rows for number in numbers}
    lengths = {len(numbers) for numbers in rows if numbers and -1 not in numbers}
    is_multi_hot = seen <= {-1, 0, 1} and len(lengths) == 1 and max(lengths) > 1
    if is_multi_hot and names and lengths != {len(names)}:
        raise InputError(f"{origin}: column {column!r} has vectors of {max(lengths)} classes, but {len(names)} names")
    if not names and -1 in seen and max(seen) == 1 and not is_multi_hot:
        raise InputError(
            f"{origin}: cannot tell whether -1 in column {column!r} is a class or hides one: "
            "write the classes' names in it or, if -1 hides a label, name classes 0 and 1 with --class-name"
        )
    if not names and seen != {-1}:
        log.warning("%s: the classes have only numbers. Name them with --class-name, once for each.", origin)
    for (place, _), numbers in zip(records, rows, strict=True):
        if -1 in numbers or (is_multi_hot and not numbers):
            yield "a hidden label (-1)" if numbers else NOT_ANNOTATED
            continue
        classes = [position for position, holds in enumerate(numbers) if holds] if is_multi_hot else numbers
        if names and max(classes, default=0) >= len(names):
            raise InputError(f"{place}: class {max(classes)} has no name; those of 0 onwards are {quote_names(names)}")
        yield Annotation(chosen={names[number] if names else str(number): True for number in classes})
