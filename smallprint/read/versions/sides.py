"""Each side of an edit: one version of a sentence, with the words that changed, held against the other version."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from smallprint.read.outline import Line
from smallprint.read.reading import Statement
from smallprint.read.versions.alignment import Alignment, Pair
from smallprint.read.versions.version import Version, subjects_of
from smallprint.read.versions.words import Replacement, Word, joined, replacements, stems, words_of

# The same edit in this many sentences is a change of name, of style or of the page's furniture.
RECURRING = 3
# A score that is well clear of the model's thresholds, which lie near 0.5: a rewording does not tip it.
_SURE = 0.8


@dataclass
class Side:
    change: Literal["added", "removed"]
    line: Line
    # The sentence as the other version has it. None for one that was added or removed whole.
    twin: Line | None
    own: Version
    other: Version
    # Each run of its changed words, with the run that its twin has in that place. Either may be empty.
    runs: list[Replacement]

    @cached_property
    def words(self) -> list[Word]:
        return [word for own, _ in self.runs for word in own]

    @cached_property
    def twin_words(self) -> list[Word]:
        return [word for _, twins in self.runs for word in twins]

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

    @cached_property
    def subjects(self) -> list[str]:
        """Its topics and practices, less any that its twin lacks and that only just passed the threshold."""
        twins = subjects_of(self.twin) if self.twin else {}
        own = subjects_of(self.line)
        return [name for name, score in own.items() if self.twin is None or name in twins or score >= _SURE]

    @cached_property
    def newly_inherited(self) -> set[tuple[str, str]]:
        """The practices and details that its list or table has as a whole, and its twin's has not."""
        if self.twin is None or self.line.lead is None:
            return set()
        return self.own.common_to_list(self.line.lead) - self.other.common_to_list(self.twin.lead)

    @property
    def lines(self) -> list[Line]:
        return [self.line, self.twin] if self.twin else [self.line]

    def words_in(self, *statements: Statement) -> list[Word]:
        """Its changed words among those that name the statements' data."""
        offset, spans = self.line.place["start"], [span for each in statements for span in each["spans"]]
        return [word for word in self.words if any(start <= offset + word.start < end for start, end in spans)]

    def phrases(self, words: Sequence[Word], telling: set[str]) -> list[str]:
        """The runs of these words that hold a telling stem, as they are written, without fillers at their ends."""
        runs: list[list[Word]] = []
        for word in words:
            if runs and not self.line.text[runs[-1][-1].end : word.start].strip(" -'\u2019"):
                runs[-1].append(word)
            else:
                runs.append([word])
        contents = [[word for word in run if stems([word])] for run in runs if stems(run) & telling]
        return [self.line.text[run[0].start : run[-1].end] for run in contents]


def sides_of_edits(old: Sequence[Line], new: Sequence[Line], alignment: Alignment) -> dict[Pair, list[Side]]:
    pairs = [*alignment.edited, *alignment.reintroduced]
    touched = {line for pair in pairs for line in pair if line}
    runs = {pair: replacements(*(line.text if line else "" for line in pair)) for pair in pairs}
    old_version = Version(old, (line for line in new if line not in touched))
    new_version = Version(new, (line for line in old if line not in touched))
    counts = Counter(
        (joined(gone), joined(came))
        for pair in pairs
        for gone, came in runs[pair]
        # Words that are put into many sentences, such as "and our partners", do change something.
        if (gone and came) or not all(pair)
    )
    edits = {}
    for pair in pairs:
        was, now = pair
        losses = [(gone, came) for gone, came in runs[pair] if counts[joined(gone), joined(came)] < RECURRING]
        gains = [(came, gone) for gone, came in losses]
        removed = [Side("removed", was, now, old_version, new_version, losses)] if was else []
        added = [Side("added", now, was, new_version, old_version, gains)] if now else []
        # One more or one fewer copy of a sentence says nothing new, however the model reads it in its place.
        edits[pair] = [side for side in removed + added if side.twin or not side.other.has_copy_of(side.line)]
        for side in edits[pair]:
            side.own.add_edit(side.line, side.new_stems)
    return edits
