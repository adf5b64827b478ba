"""All that one version of a policy says, against which a sentence of the other version is news or not."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from smallprint.read.outline import Line
from smallprint.read.reading import Practice, Statement
from smallprint.read.versions.figures import periods_in
from smallprint.read.versions.words import stems, words_of
from smallprint.read.vocabulary import DENIALS, TYPES


class Fact(NamedTuple):
    """One thing that a statement says. With no detail, it is only that the data is collected, shared and so on."""

    practice: Practice
    data_type: str
    # A recipient, a purpose, a mark, or UNLIMITED.
    detail: str = ""


# A flow that needs no consent, or a denial that has no limits.
UNLIMITED = "unlimited"


def facts_of(statement: Statement) -> Iterator[Fact]:
    practice, data_type = statement["practice"], statement["data_type"]
    details = [*statement["recipients"], *statement["purposes"]]
    is_limited = (details or statement["qualified"]) if practice in DENIALS else "by_choice" in statement["marks"]
    details += [mark for mark in statement["marks"] if mark in ("from_others", "open_exception")]
    details += [] if is_limited else [UNLIMITED]
    return (Fact(practice, data_type, detail) for detail in ["", *details])


class Version:
    def __init__(self, lines: Iterable[Line], unchanged: Iterable[Line]) -> None:
        """`unchanged` are the other version's sentences that this one has too: what was found in either counts."""
        self.facts: set[Fact] = set()
        self.topics: set[str] = set()
        self.periods: set[str] = set()
        self.stems: set[str] = set()
        # The words of the sentences that state each practice or topic.
        self.stems_about: dict[str, set[str]] = defaultdict(set)
        self.lists: dict[Line, list[Line]] = defaultdict(list)
        self.names: set[str] = set()
        for line in (*lines, *unchanged):
            self._add(line)

    def _add(self, line: Line) -> None:
        own = stems(words_of(line.text))
        self.stems |= own
        self.periods |= set(periods_in(line.text))
        for disclosure in line.disclosures:
            self.topics.add(disclosure["topic"])
            self.stems_about[disclosure["topic"]] |= own
        if line.lead:
            self.lists[line.lead].append(line)
        for statement in line.statements:
            self.stems_about[statement["practice"]] |= own
            self.names |= set(statement["names"])
            for fact in facts_of(statement):
                self.facts |= {fact, fact._replace(data_type=TYPES[fact.data_type].part_of or fact.data_type)}
