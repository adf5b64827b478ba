"""Finding the labels in cells that people typed, and matching cells to a task's labels."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from difflib import SequenceMatcher
from itertools import combinations, pairwise

from data_prep.errors import InputError, unknown
from data_prep.readers.cells import fold_name

MAX_LABELS = 200
MAX_NAME_CHARACTERS = 200

_NO_LABEL = {"", "-", "none", "n/a", "na", "nan", "null"}
# doccano joins labels with #, as in `sale#retention`.
_SEPARATOR = re.compile(r"[;|\r\n]|(?<=\S)#(?=\S)")
_SEPARATOR_OR_COMMA = re.compile(f"({_SEPARATOR.pattern}|,)")
_SPREADSHEET_ERROR = re.compile(r"#(N/A|[A-Z/0]+[!?])")


class LabelSpellings:
    """A task's labels, under any spelling."""

    def __init__(self, labels: Sequence[str]) -> None:
        self.labels = labels
        self._spellings = {fold_name(label): label for label in labels} | {label.casefold(): label for label in labels}
        self._spellings |= {label: label for label in labels}
        self._most_pieces = max((len(_SEPARATOR_OR_COMMA.split(label)) for label in labels), default=1)

    def find(self, name: str) -> str | None:
        spellings = self._spellings
        return spellings.get(name) or spellings.get(name.strip().casefold()) or spellings.get(fold_name(name))

    def of_names(self, names: Iterable[str], place: str) -> list[str]:
        labels = []
        for name in names:
            if label := self.find(name):
                labels.append(label)
            elif fold_name(name) not in _NO_LABEL:
                raise InputError(f"{place}: {unknown('label', name.strip()[:MAX_NAME_CHARACTERS], self.labels)}")
        return labels

    def names_in(self, cell: str) -> list[str]:
        """A separator separates unless it is inside a label's name."""
        pieces, names, start = _SEPARATOR_OR_COMMA.split(cell), [], 0  # Every second piece is a separator.
        while start < len(pieces):
            ends = range(min(start + self._most_pieces, len(pieces)), start, -2)
            end = next((end for end in ends if self.find("".join(pieces[start:end]))), start + 1)
            names.append("".join(pieces[start:end]))
            start = end + 1
        return names


def names_in_cells(cells: Iterable[str], known: LabelSpellings) -> dict[str, list[str]]:
    """The names in each cell, where no task says which commas are part of one, as in `Access, Edit and Deletion`.

    A comma separates if no space follows it, or if elsewhere a list ends with the words before it or starts with
    those after it. Where cells have another separator, it takes both.
    """
    lists = {cell: [part.split(",") for part in _SEPARATOR.split(cell) if part.strip()] for cell in cells}
    starts, ends = (
        {fold_name(pieces[at]) for each in lists.values() for pieces in each} | set(map(fold_name, known.labels))
        for at in (0, -1)
    )
    is_enough = all if any(len(each) > 1 for each in lists.values()) else any

    def names(pieces: list[str]) -> list[str]:
        found = pieces[:1]
        for left, right in pairwise(pieces):
            if not right.startswith(" ") or is_enough([fold_name(left) in ends, fold_name(right) in starts]):
                found.append(right)
            else:
                found[-1] += f",{right}"
        return found

    return {cell: [name for pieces in each for name in names(pieces)] for cell, each in lists.items()}


class LabelCounts:
    """The labels in some data: each under its commonest spelling, with its count and where it first stands."""

    def __init__(self) -> None:
        self._spellings: dict[str, Counter[str]] = {}
        self._places: dict[str, str] = {}

    def add(self, name: str, place: str) -> None:
        name = " ".join(unicodedata.normalize("NFC", name).split())
        if (key := fold_name(name)) in _NO_LABEL:
            return
        if key not in self._spellings:
            if len(name) > MAX_NAME_CHARACTERS or not name.isprintable() or _SPREADSHEET_ERROR.fullmatch(name):
                raise InputError(f"{place}: {name[:60]!r} is not a valid label name; correct it, or use --label-column")
            if len(self._spellings) == MAX_LABELS:
                raise InputError(f"{place}: more than the limit of {MAX_LABELS} labels; check --label-column")
            self._spellings[key], self._places[key] = Counter(), place
        self._spellings[key][name] += 1

    @property
    def names(self) -> list[str]:
        return [self._name(key) for key in sorted(self._spellings)]

    def _name(self, key: str) -> str:
        return self._spellings[key].most_common(1)[0][0]

    def refuse_typos(self, chosen: Iterable[str], known: LabelSpellings) -> None:
        """Refuse a name that looks like a typo of another. Those `chosen` from a list, and not typed, are trusted."""
        trusted = set(map(fold_name, chosen))
        counts = {key: spellings.total() for key, spellings in self._spellings.items()}
        for rare, common in combinations(sorted(counts, key=lambda key: (counts[key], bool(known.find(key)))), 2):
            is_rare = counts[rare] <= max(2, counts[common] / 10) or rare.rstrip("s") == common.rstrip("s")
            is_stray = counts[rare] <= min(2, counts[common] / 10) and SequenceMatcher(a=rare, b=common).ratio() > 0.85
            if rare not in trusted and (is_stray or (is_rare and is_typo(rare, common))):
                raise self._typo(rare, self._name(common))
        # One typo must not pass for a label that is not among the known ones.
        strays = [key for key in counts if not known.find(key)]
        meant = [next((name for name in known.labels if is_typo(key, fold_name(name))), None) for key in strays]
        if strays and all(meant):
            raise self._typo(strays[0], str(meant[0]))

    def _typo(self, key: str, meant: str) -> InputError:
        remedy = "If it is a label of its own, list the labels in a task file"
        return InputError(f"{self._places[key]}: unknown label {self._name(key)!r}; did you mean {meant!r}? {remedy}")


def is_typo(one: str, other: str) -> bool:
    """Whether two folded names differ only in punctuation, or by one keystroke in a word of four letters or more."""
    if any(map(str.isdigit, one + other)):
        return False
    words, others = re.findall(r"\w+", one), re.findall(r"\w+", other)
    left = "".join(word for word in words if word not in others)
    right = "".join(word for word in others if word not in words)
    if "".join(words) == "".join(others):
        return bool(words)
    return max(len(left), len(right)) >= 4 and not _one_letter_deletions(left).isdisjoint(_one_letter_deletions(right))


def _one_letter_deletions(word: str) -> set[str]:
    """Two words that differ by a letter added, changed or swapped have one of these in common."""
    return {word[:at] + word[at + 1 :] for at in range(len(word) + 1)}
