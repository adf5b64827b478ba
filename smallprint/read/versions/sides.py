"""Each side of an edit: one version of a sentence, with the words that changed, held against the other version."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from smallprint.read.outline import Line
from smallprint.read.reading import Statement
from smallprint.read.versions.alignment import Alignment, Pair
from smallprint.read.versions.version import Version
from smallprint.read.versions.words import Word, joined, replacements, stems, words_of

# The same edit in this many sentences is a change of name, of style or of the page's furniture.
_RECURRING = 3


@dataclass
class Side:
    change: Literal["added", "removed"]
    line: Line
    # The sentence as the other version has it. None for one that was added or removed whole.
    twin: Line | None
    own: Version
    other: Version
    # The changed words of each.
    words: list[Word]
    twin_words: list[Word]
    # Whether its list's introduction, or its table's header, says something else.
    has_new_lead: bool

    @cached_property
    def new_stems(self) -> set[str]:
        """What it says that its twin does not."""
        return stems(self.words) - stems(words_of(self.twin.text) if self.twin else [])

    @cached_property
    def lost_stems(self) -> set[str]:
        return stems(self.twin_words) - stems(words_of(self.line.text))

    @cached_property
    def new_to_policy(self) -> set[str]:
        return self.new_stems - self.other.stems

    @property
    def lines(self) -> list[Line]:
        return [self.line, self.twin] if self.twin else [self.line]

    def words_in(self, statement: Statement) -> list[Word]:
        """Its changed words among those that name the statement's data."""
        offset = self.line.place["start"]
        return [word for word in self.words for start, end in statement["spans"] if start <= offset + word.start < end]

    def phrases(self, words: Sequence[Word], telling: set[str]) -> list[str]:
        """The runs of these words that hold a telling stem, as they are written."""
        runs: list[list[Word]] = []
        for word in words:
            if runs and not self.line.text[runs[-1][-1].end : word.start].strip(" -"):
                runs[-1].append(word)
            else:
                runs.append([word])
        return [self.line.text[run[0].start : run[-1].end] for run in runs if stems(run) & telling]


def sides_of_edits(old: Sequence[Line], new: Sequence[Line], alignment: Alignment) -> Iterator[tuple[Pair, list[Side]]]:
    pairs = [*alignment.edited, *alignment.reintroduced]
    touched = {line for pair in pairs for line in pair if line}
    old_version = Version(old, (line for line in new if line not in touched))
    new_version = Version(new, (line for line in old if line not in touched))
    counts = Counter(
        (joined(gone), joined(came))
        for pair in alignment.edited
        for gone, came in _replacements(pair)
        # Words that are put into many sentences, such as "and our partners", do change something.
        if (gone and came) or not all(pair)
    )

    def changed_words(pair: Pair) -> tuple[list[Word], list[Word]]:
        runs = [(gone, came) for gone, came in _replacements(pair) if counts[joined(gone), joined(came)] < _RECURRING]
        return [word for gone, _ in runs for word in gone], [word for _, came in runs for word in came]

    def has_new_lead(was: Line, now: Line) -> bool:
        if not (was.lead and now.lead):
            return (was.lead or now.lead) in touched
        gone, came = changed_words(Pair(was.lead, now.lead))
        return stems(gone) != stems(came) or has_new_lead(was.lead, now.lead)

    for pair in pairs:
        (was, now), (gone, came) = pair, changed_words(pair)
        is_led_anew = bool(was and now and has_new_lead(was, now))
        removed = [Side("removed", was, now, old_version, new_version, gone, came, is_led_anew)] if was else []
        added = [Side("added", now, was, new_version, old_version, came, gone, is_led_anew)] if now else []
        yield pair, removed + added


def _replacements(pair: Pair) -> list[tuple[list[Word], list[Word]]]:
    return replacements(*(line.text if line else "" for line in pair))
