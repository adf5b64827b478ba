"""Telling which column holds the text, the policy and the split."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from data_prep.errors import InputError
from data_prep.readers.cells import folded, holds_marks, identifier, split_named, written

MAX_COLUMNS = 1000

# The values of each column, by its name.
Columns = dict[str, list[Any]]

# Names as `bare` leaves them. An earlier group wins over a later one.
TEXT = (
    {"text"},
    {
        "segmenttext",
        "policytext",
        "segment",
        "sentence",
        "paragraph",
        "passage",
        "excerpt",
        "clause",
        "content",
        "body",
    },
)
POLICY = (
    {"policyid"},
    {"policy", "policyname", "policyurl", "document", "documentid", "doc", "docid"},
    {"site", "website", "domain", "url", "company", "service", "app", "file", "filename"},
)
LABELS = (
    {"label", "labels"},
    {"category", "categories", "class", "classes", "tag", "tags", "attribute", "attributes", "practice", "practices"},
)
SEGMENT = {"segmentid", "segmentnumber", "segmentno", "segment"}
ANNOTATOR = {"annotator", "annotatorid", "coder", "rater"}
KNOWN = {"split", "id"}.union(*TEXT, *POLICY, *LABELS, SEGMENT, ANNOTATOR)


@dataclass(frozen=True)
class Hints:
    """What the user says about a file, where it does not speak for itself."""

    text: str | None = None
    labels: tuple[str, ...] = ()
    policy: str | None = None
    split: str | None = None
    sheet: str | None = None

    @property
    def columns(self) -> set[str]:
        return set().union(*map(_spellings, (self.text, *self.labels, self.policy, self.split)))

    @property
    def text_names(self) -> set[str]:
        return {bare(self.text)} if self.text else TEXT[0] | TEXT[1]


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


def bare(name: str) -> str:
    return folded(name).replace(" ", "")


def _spellings(hint: str | None) -> set[str]:
    """A column with no name is given by its number."""
    return {f"column{hint}" if hint.isdecimal() else bare(hint), bare(hint)} if hint else set()


def numbered(index: int) -> str:
    """The name of a column that has none."""
    return f"column {index + 1}"


def by_column(records: Sequence[dict[str, Any]], origin: str) -> Columns:
    names = dict.fromkeys(name for record in records for name in record if name)
    if len(names) > MAX_COLUMNS:
        raise InputError(f"{origin}: more than the limit of {MAX_COLUMNS:,} columns")
    return {name: [record.get(name) for record in records] for name in names}


def listed(names: Iterable[str]) -> str:
    return ", ".join([repr(name[:40]) for name in names][:20])


def undecided(origin: str, what: str, candidates: Iterable[str], option: str) -> InputError:
    return InputError(
        f"{origin}: cannot tell which column holds {what}, of {listed(candidates)}: name it with {option}"
    )


def hinted(columns: Iterable[str], hint: str, origin: str) -> str:
    """The column that the user named, or gave the number of."""
    names = list(columns)
    for name in sorted(names, key=lambda name: name != hint):
        if bare(name) in _spellings(hint):
            return name
    raise InputError(f"{origin} has no column {hint!r}; its columns are {listed(names)}")


def named(columns: Iterable[str], *groups: set[str]) -> list[str]:
    """The columns in the first group that has any."""
    names = list(columns)
    return next((found for group in groups if (found := [name for name in names if bare(name) in group])), [])


def find_roles(columns: Columns, hints: Hints, origin: str) -> Roles:
    found: list[str] = []

    def free(hint: str | None = None) -> Columns:
        """A column that the user named for one role takes no other."""
        reserved = hints.columns - _spellings(hint)
        return {name: columns[name] for name in columns if name not in found and bare(name) not in reserved}

    found.append(text_column(free(hints.text), hints, origin))
    found.append(_policy_column(free(hints.policy), hints, origin))
    found.append(_split_column(free(hints.split), hints, origin))
    for names in (SEGMENT, {"id"}, ANNOTATOR, {"votes"}, {"spans"}):
        found.append(next(iter(named(free(), names)), ""))
    return Roles(*found)


def text_column(columns: Columns, hints: Hints, origin: str) -> str:
    if hints.text:
        return hinted(columns, hints.text, origin)
    lengths = {name: _prose_length(values) for name, values in columns.items()}
    found = named(columns, TEXT[0]) or named([name for name in lengths if lengths[name]], TEXT[1])
    if not found:
        longest = max((lengths[name] for name in lengths if bare(name) not in KNOWN), default=0)
        found = [name for name in lengths if lengths[name] > longest / 2 and bare(name) not in KNOWN]
    if len(found) != 1:
        raise undecided(origin, "the text", found or columns, "--text-column")
    return found[0]


def _prose_length(values: list[Any]) -> int:
    """Characters in values of several words. Each counts once, as texts differ and labels repeat."""
    return sum(map(len, {value for value in values if isinstance(value, str) and " " in value.strip()}))


def _policy_column(columns: Columns, hints: Hints, origin: str) -> str:
    if hints.policy:
        return hinted(columns, hints.policy, origin)
    used = [name for name, values in columns.items() if any(map(written, values))]
    # `website` or `service` may also be a label.
    found = named([name for name in used if not (bare(name) in POLICY[-1] and holds_marks(columns[name]))], *POLICY)
    if len({_grouping(columns[name]) for name in found}) > 1:
        raise undecided(origin, "the policy", found, "--policy-column")
    return found[0] if found else ""


def _grouping(values: list[Any]) -> tuple[int, ...]:
    numbers: dict[str, int] = {}
    return tuple(numbers.setdefault(folded(identifier(value)), len(numbers)) for value in values)


def _split_column(columns: Columns, hints: Hints, origin: str) -> str:
    """The column named `split`, or else one that mostly names splits."""
    if hints.split:
        return hinted(columns, hints.split, origin)
    found = [name for name in named(columns, {"split"}) if any(map(written, columns[name]))] or [
        name for name, values in columns.items() if 2 * sum(bool(split_named(each)) for each in values) > len(values)
    ]
    if len(found) > 1:
        raise undecided(origin, "the split", found, "--split-column")
    return found[0] if found else ""
