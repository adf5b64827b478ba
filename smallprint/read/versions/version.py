"""All that one version of a policy says, against which a sentence of the other version is news or not."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from smallprint.read.outline import Line
from smallprint.read.reading import Practice, Statement
from smallprint.read.versions.alignment import wording_key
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
_NO_SUBJECT = ""


def facts_of(statement: Statement) -> Iterator[Fact]:
    practice, data_type = statement["practice"], statement["data_type"]
    details = [*statement["recipients"], *statement["purposes"]]
    is_limited = (details or statement["qualified"]) if practice in DENIALS else "by_choice" in statement["marks"]
    details += [mark for mark in statement["marks"] if mark in ("from_others", "open_exception")]
    details += [] if is_limited else [UNLIMITED]
    return (Fact(practice, data_type, detail) for detail in ["", *details])


def claims_of(line: Line) -> set[tuple[str, str]]:
    """Each practice that it states, alone and with each detail, whatever the data."""
    return {(fact.practice, fact.detail) for statement in line.statements for fact in facts_of(statement)}


def subjects_of(line: Line) -> dict[str, float]:
    """Its topics and practices, each with its best score."""
    scores = {each["topic"]: each["score"] for each in line.disclosures}
    for statement in line.statements:
        scores[statement["practice"]] = max(statement["score"], scores.get(statement["practice"], 0))
    return scores


class Version:
    def __init__(self, lines: Sequence[Line], unchanged: Iterable[Line]) -> None:
        """`unchanged` are the other version's sentences that this one has too: what was found in either counts."""
        self.facts: set[Fact] = set()
        self.topics: set[str] = set()
        self.periods: set[str] = set()
        self.stems: set[str] = set()
        # The words of the sentences that state each practice or topic: sentence by sentence, and together.
        self.sentences_about: dict[str, set[frozenset[str]]] = defaultdict(set)
        self.stems_about: dict[str, set[str]] = defaultdict(set)
        self.lists: dict[Line | None, list[Line]] = defaultdict(list)
        self._common: dict[Line | None, set[tuple[str, str]]] = {None: set()}
        self._wordings = {_wording(line) for line in lines}
        # The words that its edited sentences have and their twins lack: by subject, and in how many sentences.
        self._edits_about: dict[str, set[str]] = defaultdict(set)
        self.edits_with: Counter[str] = Counter()
        for line in lines:
            self.lists[line.lead].append(line)
        for line in (*lines, *unchanged):
            self._add(line)

    def _add(self, line: Line) -> None:
        own = stems(words_of(line.text))
        self.stems |= own
        self.periods |= set(periods_in(line.text))
        self.topics |= {each["topic"] for each in line.disclosures}
        for subject in subjects_of(line):
            self.sentences_about[subject].add(frozenset(own))
            self.stems_about[subject] |= own
        for statement in line.statements:
            for fact in facts_of(statement):
                self.facts |= {fact, fact._replace(data_type=TYPES[fact.data_type].part_of or fact.data_type)}

    def has_copy_of(self, line: Line) -> bool:
        return _wording(line) in self._wordings

    def add_edit(self, line: Line, new_stems: set[str]) -> None:
        self.edits_with.update(new_stems)
        for subject in list(subjects_of(line)) or [_NO_SUBJECT]:
            self._edits_about[subject] |= new_stems

    def edited_stems_about(self, subject: str) -> set[str]:
        """A sentence in which the model found nothing may be on any subject."""
        return self._edits_about[subject] | self._edits_about[_NO_SUBJECT]

    def common_to_list(self, lead: Line | None) -> set[tuple[str, str]]:
        """The claims of an introduction and of most of its items. Noise strikes one item; an introduction, all."""
        if lead and lead not in self._common:
            items = [claims_of(each) for each in self.lists[lead] if each.statements]
            counts = Counter(claim for claims in items for claim in claims)
            self._common[lead] = claims_of(lead) | {claim for claim, count in counts.items() if 2 * count > len(items)}
        return self._common[lead]


def _wording(line: Line) -> tuple[str, str]:
    return wording_key(line), wording_key(line.lead) if line.lead else ""
