"""What an edit changes: a flow, a recipient, a period or a right. An edit that has no effect is only a rewording.

A model reads the same words a little differently in another place. So what it finds in an edited sentence is an effect
only if the other version says so nowhere, and if words changed that can account for it.
"""

from collections.abc import Iterator, Sequence
from typing import Literal, NotRequired

from typing_extensions import TypedDict  # pydantic needs this one before Python 3.12

from smallprint.read.outline import Line
from smallprint.read.reading import Practice, Statement
from smallprint.read.versions import figures
from smallprint.read.versions.sides import Side
from smallprint.read.versions.terms import NEW_WORDS, TERMS, subjects_with_news
from smallprint.read.versions.version import UNLIMITED, Fact, claims_of, facts_of
from smallprint.read.versions.words import joined, stems, words_of
from smallprint.read.vocabulary import DENIALS, VAGUE_TYPES

Kind = Literal["flow", "data", "company", "period", "number", "topic", "negation", "terms", "item"]

# On these topics, it matters whether a policy says anything.
_ASSURANCES = ("encryption", "non_discrimination", "automated_decisions", "honours_signals", "ignores_signals")
# An edit of no more words than this leaves a sentence much the same.
_FEW_WORDS = 3


class Effect(TypedDict):
    change: Literal["added", "removed"]
    kind: Kind
    # Types of data for a `flow`, topics or practices for `topic` and `terms`, and else the policy's own words.
    subjects: list[str]
    practice: NotRequired[Practice]
    # The recipients, purposes and marks of a flow that the other version lacks.
    details: NotRequired[list[str]]


def effects_of(sides: Sequence[Side]) -> list[Effect]:
    """The later rules say less, and so speak only where the earlier ones found nothing."""
    for rules in ((_flows, _data, _companies, _figures, _topics), (_negation,), (_terms,), (_item,)):
        if found := [effect for rule in rules for side in sides for effect in rule(side)]:
            return found
    return []


def _effect(side: Side, kind: Kind, subjects: Sequence[str] = ()) -> Effect:
    return {"change": side.change, "kind": kind, "subjects": list(dict.fromkeys(subjects))}


def _new_facts(side: Side, statement: Statement) -> list[Fact]:
    unknown = [fact for fact in facts_of(statement) if fact not in side.other.facts]
    return [fact for fact in unknown if _is_accounted_for(fact, statement, side)]


def _is_accounted_for(fact: Fact, statement: Statement, side: Side) -> bool:
    if side.twin is None or (fact.practice, fact.detail) in side.newly_inherited:
        return True
    own, twins = claims_of(side.line), claims_of(side.twin)
    if (fact.practice, "") not in twins:
        # One word can turn a practice into another. To make one out of nothing takes a clear score, and more words
        # or one that replaces none, as in "use and disclose".
        if any(not detail for _, detail in twins - own):
            return bool(side.new_stems or side.lost_stems)
        has_insertion = any(stems(words) & side.new_stems and not replaced for words, replaced in side.runs)
        return (has_insertion or len(side.new_stems) >= NEW_WORDS) and fact.practice in side.subjects
    if not any((each["practice"], each["data_type"]) == fact[:2] for each in side.twin.statements):
        return bool(stems(side.words_in(statement)) & side.new_stems)
    if (fact.practice, fact.detail) in twins:
        # The model only tied it to another of the sentence's types.
        return False
    if fact.detail == UNLIMITED:
        return bool(side.lost_stems)
    # Words that were put in can add a detail. Words that were swapped can only swap one.
    other_words = side.new_stems - stems(side.words_in(*side.line.statements))
    return len(other_words) > len(side.lost_stems) or bool(other_words and twins - own)


def _flows(side: Side) -> Iterator[Effect]:
    details: dict[tuple[Practice, str], dict[str, None]] = {}
    for statement in side.line.statements:
        for fact in _new_facts(side, statement):
            details.setdefault((fact.practice, fact.data_type), {})[fact.detail] = None
    # Types of which the same is said are one effect.
    types: dict[tuple[Practice, tuple[str, ...]], list[str]] = {}
    for (practice, data_type), own in details.items():
        types.setdefault((practice, tuple(own)), []).append(data_type)
    for (practice, alike), names in types.items():
        yield {**_effect(side, "flow", names), "practice": practice, "details": list(alike)}


def _data(side: Side) -> Iterator[Effect]:
    """Further data of a type that the policy already had: a phone number beside an email address."""
    phrases: dict[Practice, list[str]] = {}
    for statement in side.line.statements:
        if statement["data_type"] not in VAGUE_TYPES and not _new_facts(side, statement):
            unknown = side.new_stems - side.other.stems_about[statement["practice"]]
            phrases.setdefault(statement["practice"], []).extend(side.phrases(side.words_in(statement), unknown))
    for practice, own in phrases.items():
        if own:
            yield {**_effect(side, "data", own), "practice": practice}


def _companies(side: Side) -> Iterator[Effect]:
    """The other version has a name wherever it has the words, since the model may not have marked them there."""
    names = _recipients_named(side.line)
    if side.twin is None:
        known = side.other.stems_about["shared"] | side.other.stems_about["sold"]
        names = [name for name in names if stems(words_of(name)) - known]
    else:
        names = [name for name in names if joined(words_of(name)) not in joined(words_of(side.twin.text))]
        # What stands exactly where the twin has a name is one too.
        replaced = {joined(words_of(name)) for name in _recipients_named(side.twin)}
        in_place = [word for own, twins in side.runs if joined(twins) in replaced for word in own]
        names = names or side.phrases(in_place, side.new_to_policy)
    if names:
        yield _effect(side, "company", names)


def _recipients_named(line: Line) -> list[str]:
    return [name for each in line.statements if each["practice"] not in DENIALS for name in each["names"]]


def _figures(side: Side) -> Iterator[Effect]:
    text = side.line.text
    if side.twin:
        known = set(figures.periods_in(side.twin.text))
    else:
        is_about_keeping = any(each["topic"] == "retention_period" for each in side.line.disclosures)
        known = set() if is_about_keeping and side.new_to_policy else side.other.periods
    if periods := [words for key, words in figures.periods_in(text).items() if key not in known]:
        yield _effect(side, "period", periods)
    if side.twin and _has_findings(side):
        own, twins = figures.numbers_in(text), figures.numbers_in(side.twin.text)
        if own - twins and twins - own:
            yield _effect(side, "number", list(own - twins))


def _has_findings(side: Side) -> bool:
    topics = {each["topic"] for line in side.lines for each in line.disclosures}
    return bool(topics - {"last_updated", "controller_contact"}) or any(line.statements for line in side.lines)


def _topics(side: Side) -> Iterator[Effect]:
    topics = [name for name in side.subjects if name in TERMS + _ASSURANCES]
    unknown = [topic for topic in topics if topic not in side.other.topics]
    is_reintroduced = side.twin is not None and side.twin.text == side.line.text
    if unknown and (side.new_stems or side.lost_stems or is_reintroduced):
        yield _effect(side, "topic", unknown)


def _negation(side: Side) -> Iterator[Effect]:
    """In a sentence that is otherwise much the same, even if the model read both alike."""
    gained = figures.negations_in(side.line.text) - figures.negations_in(side.twin.text) if side.twin else 0
    if gained > 0 and len(stems([*side.words, *side.twin_words])) <= _FEW_WORDS and _has_findings(side):
        yield _effect(side, "negation")


def _terms(side: Side) -> Iterator[Effect]:
    if subjects := subjects_with_news(side):
        yield _effect(side, "terms", subjects)


def _item(side: Side) -> Iterator[Effect]:
    """A list of data or of recipients has another item, even if the model made nothing of that one."""
    line = side.line
    if line.lead and not line.previous and not side.twin and side.new_to_policy:
        openings = [each for each in side.own.lists[line.lead] if not each.previous]
        if 2 * sum(bool(each.statements) for each in openings) >= len(openings):
            yield _effect(side, "item")
