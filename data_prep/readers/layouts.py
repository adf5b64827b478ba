"""Where a table keeps its labels: in columns of names, or in a column of yes and no for each label."""

import logging
import re
from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from data_prep.errors import InputError
from data_prep.jsonl import Record
from data_prep.readers.cells import folded, holds_marks, identifier, unpacked, verdict, written
from data_prep.readers.columns import LABELS, Columns, Hints, bare, hinted, listed, named, undecided
from data_prep.rows import Span

# With a row per label, the column that says whether that label holds.
_ANSWER = {"value", "answer", "applies", "applicable", "present", "holds", "positive"}
_UNNAMED = re.compile(r"column \d+|Unnamed: \d+")
_HANDFUL = 10

log = logging.getLogger(__name__)


@dataclass
class Marks:
    """What one record says about its text."""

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
    def any(self) -> bool:
        return bool(self.cells or self.names or any(self.chosen.values()))


def label_columns(columns: Columns, hints: Hints, origin: str) -> list[str]:
    """Of the columns that have no other role."""
    if hints.labels:
        return [hinted(columns, hint, origin) for hint in hints.labels]
    if found := [name for name in columns if bare(name).rstrip("0123456789") in LABELS[0]]:
        if len(named(found, LABELS[0])) > 1:
            raise undecided(origin, "the labels", found, "--label-column")
        return found
    used = {name: values for name, values in columns.items() if any(map(written, values))}
    marked = [name for name, values in used.items() if holds_marks(values) and not _is_always_yes(values)]
    of_names = [name for name in used if bare(name).rstrip("0123456789") in LABELS[1] and name not in marked]
    others = [name for name, values in used.items() if name not in marked and not _never_repeats(values)]
    others = [name for name in others if len(set(map(written, used[name]))) > 1] or others
    if others and marked == named(marked, _ANSWER):
        marked = []
    if marked and not of_names and not any(map(_UNNAMED.fullmatch, marked)):
        return marked
    if not marked and len({bare(name).rstrip("0123456789") for name in of_names or others}) == 1:
        found = of_names or others
        if len(found) == 1 or not any(map(_UNNAMED.fullmatch, found)):
            return found
    if not (candidates := [*(of_names or others), *marked]):
        raise InputError(f"{origin} has no column of labels")
    raise undecided(origin, "the labels", candidates, "--label-column, once for each")


def _is_always_yes(values: Sequence[Any]) -> bool:
    """As a column named `reviewed` is."""
    return len(values) >= _HANDFUL and all(map(verdict, values))


def _never_repeats(values: Sequence[Any]) -> bool:
    """As row numbers and titles do. In a handful of rows, labels may not either."""
    is_telling = len(values) >= _HANDFUL or all(identifier(value).isdigit() for value in values)
    return is_telling and len(set(map(written, values))) == len(values)


def read_marks(
    records: Sequence[Record], columns: Columns, annotator: str, hints: Hints, origin: str
) -> Iterator[Marks | None]:
    """Each record's marks, or None where nobody has filled it in."""
    found = label_columns(columns, hints, origin)
    log.info("%s: labels in %s.", origin, listed(found))
    marked = [name for name in found if holds_marks(columns[name]) and not _are_classes(name, columns[name])]
    answers = [name for name in named(columns, _ANSWER) if name not in found and holds_marks(columns[name])]
    cells = Counter(verdict(value) for name in marked for value in columns[name])
    # Where people write out their noes, an empty cell is not one.
    explicit = cells[False] > cells[None]
    header = frozenset(map(folded, columns) if marked else ())
    for place, record in records:
        if not marked and record.keys().isdisjoint(found):
            raise InputError(f"{place}: needs {found[0]!r}, which is empty for a text with no labels")
        if explicit and not any(written(record.get(name)) for name in found):
            yield None
            continue
        chosen = {name: _mark(record, name, place, explicit) for name in marked}
        marks = Marks(chosen=chosen, annotator=folded(identifier(record.get(annotator))), columns=header)
        if all(_mark(record, name, place, explicit=False) for name in answers):
            for name in found:
                if name not in marked:
                    _add_names(marks, record.get(name), f"{place}, column {name!r}")
        yield marks


def _are_classes(name: str, values: Sequence[Any]) -> bool:
    """A column named `label` with the numbers 0, 1 and 2."""
    return bare(name) in LABELS[0] and any(verdict(value) is None and written(value) for value in values)


def _mark(record: dict[str, Any], name: str, place: str, explicit: bool) -> bool:
    value = record.get(name)
    if (holds := verdict(value)) is None and (explicit or written(value)):
        raise InputError(
            f"{place}: column {name!r} needs yes or no (1 or 0), not {written(value)[:40]!r}; "
            "if it is no label, name those that are with --label-column"
        )
    return bool(holds)


def _add_names(marks: Marks, cell: Any, place: str) -> None:
    value = unpacked(cell)
    if isinstance(value, dict) and all(verdict(each) is not None for each in value.values()):
        marks.chosen |= {str(name): bool(verdict(each)) for name, each in value.items()}
    elif isinstance(value, list) and not any(isinstance(item, list | dict) for item in value):
        names = [identifier(item) for item in value]
        if len(names) > 2 and set(names) <= {"0", "1"}:
            raise InputError(f"{place}: expected names of labels, not a list of 0 and 1; give each label a column")
        marks.names += names
    elif isinstance(value, list | dict):
        raise InputError(f"{place}: expected names of labels, not {written(cell)[:40]!r}")
    elif text := identifier(value):
        marks.cells.append(text[1:-1] if text[0] + text[-1] == "[]" else text)
