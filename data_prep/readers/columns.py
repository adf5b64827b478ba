"""Telling which column holds the text, the labels, the policy and the split, and asking where that is open."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from data_prep.errors import InputError
from data_prep.readers.cells import cell_id, cell_text, fold_name, holds_yes_no, split_named
from data_prep.table_files import MAX_COLUMNS

# The values of each column, by its name.
Columns = dict[str, list[Any]]


def _names(words: str) -> set[str]:
    return set(words.split())


# Names as `column_key` leaves them. An earlier group wins over a later one.
TEXT = ({"text"}, _names("segmenttext policytext segment sentence paragraph passage excerpt clause content body"))
POLICY = (
    {"policyid"},
    _names("policy policyname policyurl document documentid doc docid"),
    _names("site website domain url company service app file filename"),
)
LABELS = (
    {"label", "labels"},
    _names("category categories class classes tag tags attribute attributes practice practices topic topics"),
)
SEGMENT = _names("segmentid segmentnumber segmentno segment")
ANNOTATOR = _names("annotator annotatorid coder rater ranumb")
KNOWN = {"split", "id"}.union(*TEXT, *POLICY, *LABELS, SEGMENT, ANNOTATOR)
# With a row per label, the column that says whether that label holds.
ANSWER = _names("value answer applies applicable present holds positive")
# Columns that are labels only if the user says so: those of words, and those of yes and no.
_NOTES = _names("note notes comment comments remark remarks title heading section date language source").union(*POLICY)
_PROGRESS = _names("checked reviewed verified approved annotated done")


@dataclass(frozen=True)
class Hints:
    """The user's options for a file that is ambiguous."""

    text: str | None = None
    labels: tuple[str, ...] = ()
    policy: str | None = None
    split: str | None = None
    sheet: str | None = None
    encoding: str | None = None
    # For labels that are numbers, in their order.
    class_names: tuple[str, ...] = ()
    # A label needs more than half of a segment's annotators, and not just one.
    majority: bool = False

    @property
    def columns(self) -> set[str]:
        return set().union(*map(_spellings, (self.text, *self.labels, self.policy, self.split)))

    @property
    def text_names(self) -> set[str]:
        return {column_key(self.text)} if self.text else TEXT[0] | TEXT[1]


NO_HINTS = Hints()


class Roles(NamedTuple):
    """The column for each role but the labels', or an empty string."""

    text: str
    policy: str
    split: str
    segment: str
    id: str
    annotator: str
    votes: str
    spans: str


def column_key(name: str) -> str:
    return fold_name(name).replace(" ", "")


def _spellings(hint: str | None) -> set[str]:
    """A column with no name is given by its number."""
    return {f"column{hint}" if hint.isdecimal() else column_key(hint), column_key(hint)} if hint else set()


def by_column(records: Sequence[dict[str, Any]], origin: str) -> Columns:
    names = dict.fromkeys(name for record in records for name in record if name)
    if len(names) > MAX_COLUMNS:
        raise InputError(f"{origin}: more than the limit of {MAX_COLUMNS:,} columns")
    return {name: [record.get(name) for record in records] for name in names}


def quote_names(names: Iterable[str]) -> str:
    return ", ".join([repr(name[:40]) for name in names][:20])


def ambiguous_column(origin: str, what: str, candidates: Iterable[str], option: str) -> InputError:
    return InputError(
        f"{origin}: cannot tell which column holds {what}, of {quote_names(candidates)}: name it with {option}"
    )


def find_column(columns: Iterable[str], hint: str, origin: str) -> str:
    """The column that the user named, or gave the number of."""
    names = list(columns)
    for name in sorted(names, key=lambda name: name != hint):
        if column_key(name) in _spellings(hint):
            return name
    raise InputError(f"{origin} has no column {hint!r}; its columns are {quote_names(names)}")


def columns_named(columns: Iterable[str], *groups: set[str]) -> list[str]:
    """The columns in the first group that has any."""
    names = list(columns)
    return next((found for group in groups if (found := [name for name in names if column_key(name) in group])), [])


def find_roles(columns: Columns, hints: Hints, origin: str) -> Roles:
    found: list[str] = []

    def free(hint: str | None = None) -> Columns:
        """A column that the user named for one role takes no other."""
        reserved = hints.columns - _spellings(hint)
        return {name: columns[name] for name in columns if name not in found and column_key(name) not in reserved}

    found.append(text_column(free(hints.text), hints, origin))
    found.append(_policy_column(free(hints.policy), hints, origin))
    found.append(_split_column(free(hints.split), hints, origin))
    for names in (SEGMENT, {"id"}, ANNOTATOR, {"votes"}, {"spans"}):
        found.append(next(iter(columns_named(free(), names)), ""))
    return Roles(*found)


def text_column(columns: Columns, hints: Hints, origin: str) -> str:
    if hints.text:
        return find_column(columns, hints.text, origin)
    lengths = {name: prose_length(values) for name, values in columns.items()}
    found = columns_named(columns, TEXT[0]) or columns_named(filter(lengths.get, columns), TEXT[1])
    if not found:
        lengths = {name: length for name, length in lengths.items() if column_key(name) not in KNOWN}
        found = [name for name in lengths if lengths[name] > max(lengths.values()) / 2]
    if len(found) != 1:
        raise ambiguous_column(origin, "the text", found or columns, "--text-column")
    return found[0]


def prose_length(values: Iterable[Any]) -> int:
    """Characters in values of several words. Each counts once, as texts differ and labels repeat."""
    return sum(map(len, {value for value in values if isinstance(value, str) and " " in value.strip()}))


def _policy_column(columns: Columns, hints: Hints, origin: str) -> str:
    if hints.policy:
        return find_column(columns, hints.policy, origin)
    # `website` or `service` may also be a label.
    flags = [name for name in columns_named(columns, POLICY[-1]) if holds_yes_no(columns[name])]
    found = columns_named([name for name in _used(columns) if name not in flags], *POLICY)
    if len({_grouping(columns[name]) for name in found}) > 1:
        raise ambiguous_column(origin, "the policy", found, "--policy-column")
    return found[0] if found else ""


def _grouping(values: list[Any]) -> tuple[int, ...]:
    numbers: dict[str, int] = {}
    return tuple(numbers.setdefault(fold_name(cell_id(value)), len(numbers)) for value in values)


def _split_column(columns: Columns, hints: Hints, origin: str) -> str:
    """The column named `split`, or else one that mostly names splits."""
    if hints.split:
        return find_column(columns, hints.split, origin)
    found = columns_named(_used(columns), {"split"}) or [
        name for name, values in columns.items() if 2 * sum(bool(split_named(each)) for each in values) > len(values)
    ]
    if len(found) > 1:
        raise ambiguous_column(origin, "the split", found, "--split-column")
    return found[0] if found else ""


def label_columns(columns: Columns, hints: Hints, origin: str) -> list[str]:
    """Of the columns that have no other role: those named as labels, or else all of yes and no, or the only one."""
    if hints.labels:
        return [find_column(columns, hint, origin) for hint in hints.labels]
    stems = {name: column_key(name).rstrip("0123456789") for name in columns}  # `label 1`, `label 2`
    if found := [name for name in columns if stems[name] in LABELS[0]]:
        if len(columns_named(found, LABELS[0])) > 1:
            raise ambiguous_column(origin, "the labels", found, "--label-column")
        return found
    yes_no = [name for name in _used(columns) if holds_yes_no(columns[name])]
    others = [name for name in _used(columns) if name not in yes_no and stems[name] not in _NOTES]
    others = [name for name in others if not _numbers_the_rows(columns[name])]
    others = [name for name in others if stems[name] in LABELS[1]] or others
    yes_no = [
        name for name in yes_no if column_key(name) not in _PROGRESS and not (others and column_key(name) in ANSWER)
    ]
    if not (found := [*others, *yes_no]):
        raise InputError(
            f"{origin} has no column of labels; if it is one of {quote_names(columns)}, use --label-column"
        )
    has_names = not any(re.fullmatch(r"column \d+|Unnamed: \d+", name) for name in found)
    is_one_family = len({stems[name] for name in found}) == 1  # `tag 1`, `tag 2`
    if (others and len(found) == 1) or (has_names and (is_one_family or not others)):
        return found
    raise ambiguous_column(origin, "the labels", found, "--label-column, once for each")


def _used(columns: Columns) -> list[str]:
    return [name for name, values in columns.items() if any(map(cell_text, values))]


def _numbers_the_rows(values: list[Any]) -> bool:
    """As an index or a timestamp does."""
    cells = set(map(cell_text, values))
    return len(cells) == len(values) and all(cell[:1].isdigit() and " " not in cell[:10] for cell in cells)
