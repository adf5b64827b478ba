"""What an edit changes: a flow, a recipient, a period or a right. An edit that has no effect is only a rewording.

A model reads the same words a little differently in another place. So what it finds in an edited sentence is an effect
only if the other version says so nowhere, and if words changed that can account for it.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NotRequired

from typing_extensions import TypedDict  # pydantic needs this one before Python 3.12

from smallprint.read.outline import Line
from smallprint.read.reading import Practice, Statement
from smallprint.read.versions import figures
from smallprint.read.versions.alignment import Alignment, Pair
from smallprint.read.versions.version import UNLIMITED, Fact, Version, facts_of
from smallprint.read.versions.words import Word, joined, replacements, stems, words_of
from smallprint.read.vocabulary import DENIALS, RIGHTS

Direction = Literal["added", "removed"]
# Any new words on these topics matter. The second kind matters when the policy starts or stops speaking of it.
_TERMS = (*RIGHTS, "retention_period", "retention_criteria", "retention_unlimited", "no_ai_training")
_ASSURANCES = ("encryption", "transfer_abroad", "automated_decisions", "honours_signals", "ignores_signals")
# A sentence on such a topic says something new when the other version lacks this many of its words.
_NEW_WORDS = 2
# The same replacement in this many sentences is a change of name or of style.
_RECURRING = 3


class Effect(TypedDict):
    change: Direction
    kind: Literal["flow", "data", "company", "period", "number", "negation", "topic", "terms", "item"]
    # The vocabulary's names for a `flow`, `topic` or `terms`; the policy's own words for the other kinds.
    subjects: list[str]
    practice: NotRequired[Practice]
    # A flow's recipients, purposes and marks that the other version lacks.
    details: NotRequired[list[str]]


@dataclass
class _Side:
    """One version of an edited sentence, held against the other version of the policy."""

    change: Direction
    line: Line
    twin: Line | None
    own: Version
    other: Version
    # The words that its twin lacks, and those of its twin that it lacks, with their introductions'.
    words: list[Word]
    twin_words: list[Word]
    has_new_lead: bool

    @cached_property
    def new_stems(self) -> set[str]:
        return stems(self.words) - stems(words_of(self.twin.text) if self.twin else [])

    @cached_property
    def new_to_policy(self) -> set[str]:
        return self.new_stems - self.other.stems

    def words_in(self, statement: Statement) -> list[Word]:
        """Its changed words among those that name the statement's data."""
        offset = self.line.place["start"]
        return [word for word in self.words for start, end in statement["spans"] if start <= offset + word.start < end]

    def effect(self, kind: str, subjects: Sequence[str], **more: object) -> Effect:
        return {"change": self.change, "kind": kind, "subjects": list(subjects), **more}  # type: ignore[typeddict-item]


class Comparison:
    def __init__(self, old: Sequence[Line], new: Sequence[Line], alignment: Alignment) -> None:
        touched = {line for pair in (*alignment.edited, *alignment.reintroduced) for line in pair}
        self._old = Version(old, (line for line in new if line not in touched))
        self._new = Version(new, (line for line in old if line not in touched))
        self._edited = {line for pair in alignment.edited for line in pair}
        counts = Counter(
            (joined(gone), joined(came))
            for was, now in alignment.edited
            if was and now
            for gone, came in replacements(was.text, now.text)
        )
        self._recurring = {each for each, count in counts.items() if count >= _RECURRING and all(each)}

    def effects(self, pair: Pair) -> list[Effect]:
        was, now = pair
        gone, came = self._changed_words(was, now)
        has_new_lead = bool(was and now) and self._has_new_lead(*pair)
        sides = [
            _Side(change, line, twin, own, other, words, twin_words, has_new_lead)
            for change, line, twin, own, other, words, twin_words in (
                ("removed", was, now, self._old, self._new, gone, came),
                ("added", now, was, self._new, self._old, came, gone),
            )
            if line
        ]
        found = [
            effect for rule in (_flows, _data, _companies, _figures, _topics) for side in sides for effect in rule(side)
        ]
        return found or [effect for rule in (_negation, _item) for side in sides for effect in rule(side)]

    def _changed_words(self, was: Line | None, now: Line | None) -> tuple[list[Word], list[Word]]:
        runs = [
            (gone, came)
            for gone, came in replacements(was.text if was else "", now.text if now else "")
            if (joined(gone), joined(came)) not in self._recurring
        ]
        return [word for gone, _ in runs for word in gone], [word for _, came in runs for word in came]

    def _has_new_lead(self, was: Line, now: Line) -> bool:
        if not (was.lead and now.lead):
            return was.lead in self._edited - {None} or now.lead in self._edited - {None}
        gone, came = self._changed_words(was.lead, now.lead)
        return stems(gone) != stems(came) or self._has_new_lead(was.lead, now.lead)


def _flows(side: _Side) -> Iterator[Effect]:
    details: dict[tuple[Practice, str], dict[str, None]] = {}
    for statement in side.line.statements:
        for fact in facts_of(statement):
            if fact not in side.other.facts and _is_accounted_for(fact, statement, side):
                details.setdefault(fact[:2], {})[fact.detail] = None
    # Types of which the same is said are one effect.
    types: dict[tuple[Practice, tuple[str, ...]], list[str]] = {}
    for (practice, data_type), own in details.items():
        types.setdefault((practice, tuple(own)), []).append(data_type)
    for (practice, own_details), names in types.items():
        yield side.effect("flow", names, practice=practice, details=list(own_details))


def _is_accounted_for(fact: Fact, statement: Statement, side: _Side) -> bool:
    if side.twin is None or side.has_new_lead:
        return True
    in_twin = [each for each in side.twin.statements if each["practice"] == fact.practice]
    if not in_twin:
        return stems(side.words) != stems(side.twin_words)
    if not any(each["data_type"] == fact.data_type for each in in_twin):
        return bool(stems(side.words_in(statement)) & side.new_stems)
    if fact.detail == UNLIMITED:
        return bool(stems(side.twin_words) - stems(words_of(side.line.text)))
    return bool(side.new_stems - stems(side.words_in(statement)))


def _data(side: _Side) -> Iterator[Effect]:
    """Further data of a type that the policy already had: a phone number beside an email address."""
    phrases: dict[Practice, dict[str, None]] = {}
    for statement in side.line.statements:
        practice, data_type = statement["practice"], statement["data_type"]
        unknown = side.new_stems - side.other.stems_by_practice[practice]
        words = side.words_in(statement)
        if Fact(practice, data_type) in side.other.facts and data_type != "generic_personal":
            for run in _runs(words, side.line.text):
                if stems(run) & unknown:
                    phrases.setdefault(practice, {})[side.line.text[run[0].start : run[-1].end]] = None
    for practice, own in phrases.items():
        yield side.effect("data", list(own), practice=practice)


def _runs(words: Sequence[Word], text: str) -> list[list[Word]]:
    """Words that stand next to each other."""
    runs: list[list[Word]] = []
    for word in words:
        if runs and not any(map(str.isalnum, text[runs[-1][-1].end : word.start])):
            runs[-1].append(word)
        else:
            runs.append([word])
    return runs


def _companies(side: _Side) -> Iterator[Effect]:
    names = [name for each in side.line.statements if each["practice"] not in DENIALS for name in each["names"]]
    known = [joined(words_of(name)) for name in side.other.names]
    text_of_twin = joined(words_of(side.twin.text)) if side.twin else ""
    changed = [
        name
        for name in dict.fromkeys(names)
        if (key := joined(words_of(name))) not in text_of_twin and not any(key in each for each in known)
    ]
    if side.twin and not changed and _hands_over(side.line, side.twin):
        # The model may have missed the name, but a capitalised word that the other version has nowhere is one.
        capitalised = [word for word in side.words if word.start and side.line.text[word.start].isupper()]
        runs = _runs(capitalised, side.line.text)
        changed = [side.line.text[run[0].start : run[-1].end] for run in runs if stems(run) & side.new_to_policy]
    if changed:
        yield side.effect("company", changed)


def _hands_over(*lines: Line) -> bool:
    return any(each["practice"] in ("shared", "sold") for line in lines for each in line.statements)


def _figures(side: _Side) -> Iterator[Effect]:
    text, topics = side.line.text, {each["topic"] for each in side.line.disclosures}
    if side.twin:
        known = set(figures.periods_in(side.twin.text))
    else:
        is_about_keeping = "retention_period" in topics and side.new_to_policy
        known = set() if is_about_keeping else side.other.periods
    if periods := [words for key, words in figures.periods_in(text).items() if key not in known]:
        yield side.effect("period", periods)
    if side.twin and _has_findings(side.line, side.twin):
        own, twins = figures.numbers_in(text), figures.numbers_in(side.twin.text)
        if own - twins and twins - own:
            yield side.effect("number", list(own - twins))


def _has_findings(*lines: Line) -> bool:
    topics = {each["topic"] for line in lines for each in line.disclosures} - {"last_updated", "controller_contact"}
    return bool(topics) or any(line.statements for line in lines)


def _topics(side: _Side) -> Iterator[Effect]:
    topics = [each["topic"] for each in side.line.disclosures]
    is_reworded = stems(side.words) != stems(side.twin_words) or side.has_new_lead
    unknown = [topic for topic in topics if topic in _TERMS + _ASSURANCES and topic not in side.other.topics]
    if unknown and is_reworded:
        yield side.effect("topic", unknown)
    elif len(side.new_to_policy) >= _NEW_WORDS and (terms := [topic for topic in topics if topic in _TERMS]):
        yield side.effect("terms", terms)


def _negation(side: _Side) -> Iterator[Effect]:
    if side.twin and _has_findings(side.line, side.twin):
        is_slight = len(side.new_stems) <= _NEW_WORDS
        if is_slight and figures.negations_in(side.line.text) > figures.negations_in(side.twin.text):
            yield side.effect("negation", [])


def _item(side: _Side) -> Iterator[Effect]:
    """A list of data or of recipients has another item, even if the model made nothing of that one."""
    line = side.line
    if line.lead and not line.previous and not side.twin and side.new_to_policy:
        openings = [each for each in side.own.lists[line.lead] if not each.previous]
        if 2 * sum(bool(each.statements) for each in openings) >= len(openings):
            yield side.effect("item", [])
