"""Finding the labels in cells that people typed, and matching cells to a task's labels."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from difflib import SequenceMatcher
from itertools import combinations, pairwise, zip_longest

from data_prep.errors import InputError, unknown
from data_prep.readers.cells import folded

MAX_LABELS = 200
MAX_NAME_CHARACTERS = 200

_NO_LABEL = {"", "-", "none", "n/a", "na", "nan", "null"}
_SEPARATOR = re.compile(r"[;|\r\n]")
_SPREADSHEET_ERROR = re.compile(r"#(N/A|[A-Z/0]+[!?])")
# Two names that stand together this often, and never apart, are one name with a comma.
_ALWAYS_TOGETHER = 3


class Vocabulary:
    """A task's labels, under any spelling."""

    def __init__(self, labels: Sequence[str]) -> None:
        self.labels = labels
        self._spellings = {folded(label): label for label in labels} | {label.casefold(): label for label in labels}
        self._spellings |= {label: label for label in labels}
        self._most_pieces = 1 + max((label.count(",") for label in labels), default=0)

    def find(self, name: str) -> str | None:
        spellings = self._spellings
        return spellings.get(name) or spellings.get(name.strip().casefold()) or spellings.get(folded(name))

    def of_names(self, names: Iterable[str], place: str) -> list[str]:
        labels = []
        for name in names:
            if label := self.find(name):
                labels.append(label)
            elif folded(name) not in _NO_LABEL:
                raise InputError(f"{place}: {unknown('label', name.strip()[:MAX_NAME_CHARACTERS], self.labels)}")
        return labels

    def names_in(self, cell: str) -> list[str]:
        """A separator separates unless it is inside a label's name."""
        if self.find(cell):
            return [cell]
        names = []
        for part in _SEPARATOR.split(cell):
            pieces, start = part.split(","), 0
            while start < len(pieces):
                ends = range(min(start + self._most_pieces, len(pieces)), start, -1)
                end = next((end for end in ends if self.find(",".join(pieces[start:end]))), start + 1)
                names.append(",".join(pieces[start:end]))
                start = end
        return names


def names_in_cells(cells: Sequence[str], known: Vocabulary) -> list[list[str]]:
    """The names in each cell, where no task says which commas separate names and which are part of one."""
    parts = [[part.split(",") for part in _SEPARATOR.split(cell) if part.strip()] for cell in cells]
    runs = [[folded(piece) for piece in pieces] for cell in parts for pieces in cell]
    positions = defaultdict(set)
    for run in runs:
        for index, piece in enumerate(run):
            positions[piece].add("alone" if len(run) == 1 else "later" if index else "first")
    counts = Counter(piece for run in runs for piece in run)
    pairs = Counter(pair for run in runs for pair in pairwise(run))
    # Commas separate where a piece turns up in different positions, and nothing else does the separating.
    by_commas = all(len(cell) < 2 for cell in parts) and any(len(found) > 1 for found in positions.values())

    def separates(left: str, right: str) -> bool:
        pair = folded(left), folded(right)
        if all(known.find(piece) or "alone" in positions[piece] for piece in pair) or not right.startswith(" "):
            return True
        return by_commas and not counts[pair[0]] == counts[pair[1]] == pairs[pair] >= _ALWAYS_TOGETHER

    def names(pieces: list[str]) -> list[str]:
        marked = (("\n" if separates(left, right) else ",") + right for left, right in pairwise(pieces))
        return "".join([pieces[0], *marked]).split("\n")

    return [[name for pieces in cell for name in names(pieces)] for cell in parts]


class Tally:
    """The labels in some data: each under its commonest spelling, with its count and where it first stands."""

    def __init__(self) -> None:
        self._spellings: dict[str, Counter[str]] = {}
        self._places: dict[str, str] = {}

    def add(self, name: str, place: str) -> None:
        name = " ".join(unicodedata.normalize("NFC", name).split())
        if (key := folded(name)) in _NO_LABEL:
            return
        if key not in self._spellings:
            if len(name) > MAX_NAME_CHARACTERS or not name.isprintable() or _SPREADSHEET_ERROR.fullmatch(name):
                raise InputError(f"{place}: {name[:60]!r} is no name for a label; mend it, or use --label-column")
            if len(self._spellings) == MAX_LABELS:
                raise InputError(f"{place}: more than the limit of {MAX_LABELS} labels; check --label-column")
            self._spellings[key], self._places[key] = Counter(), place
        self._spellings[key][name] += 1

    @property
    def names(self) -> list[str]:
        return [self._name(key) for key in sorted(self._spellings)]

    def _name(self, key: str) -> str:
        return self._spellings[key].most_common(1)[0][0]

    def refuse_typos(self, chosen: Iterable[str], known: Vocabulary) -> None:
        """Refuse a name that looks like a slip for another. Those `chosen` from a list, and not typed, are trusted."""
        trusted = set(map(folded, chosen))
        counts = {key: spellings.total() for key, spellings in self._spellings.items()}
        for rare, common in combinations(sorted(counts, key=lambda key: (counts[key], bool(known.find(key)))), 2):
            is_rare = counts[rare] <= max(2, counts[common] / 10) or rare.rstrip("s") == common.rstrip("s")
            is_stray = counts[rare] <= min(2, counts[common] / 10) and SequenceMatcher(a=rare, b=common).ratio() > 0.85
            if rare not in trusted and (is_stray or (is_rare and is_slip(rare, common))):
                raise self._typo(rare, self._name(common))
        # One slip must not pass for a label that is not among the known ones.
        strays = [key for key in counts if not known.find(key)]
        meant = [next((name for name in known.labels if is_slip(key, folded(name))), None) for key in strays]
        if strays and all(meant):
            raise self._typo(strays[0], str(meant[0]))

    def _typo(self, key: str, meant: str) -> InputError:
        remedy = "If it is a label of its own, list the labels in a task file"
        return InputError(f"{self._places[key]}: unknown label {self._name(key)!r}; did you mean {meant!r}? {remedy}")


def is_slip(one: str, other: str) -> bool:
    """Whether two folded names differ only in punctuation, or by one keystroke in a word of four letters or more."""
    words, others = re.findall(r"\w+", one), re.findall(r"\w+", other)
    if re.findall(r"[\d<>+]+|-\d", one) != re.findall(r"[\d<>+]+|-\d", other):
        return False
    if "".join(words) == "".join(others):
        return bool(words)
    changed = [pair for pair in zip(words, others, strict=False) if pair[0] != pair[1]]
    if len(words) != len(others) or len(changed) != 1 or max(map(len, changed[0])) < 4:
        return False
    same = next(at for at, (a, b) in enumerate(zip_longest(*changed[0])) if a != b)
    left, right = (word[same:] for word in changed[0])
    return left[1:] in (right[1:], right) or left == right[1:] or left[1::-1] + left[2:] == right
