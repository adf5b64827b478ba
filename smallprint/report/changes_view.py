"""The changes between two versions in plain words, with each sentence's changed words marked."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Literal, NamedTuple

from smallprint.read.changes import Changes, LedChange, SentenceChange
from smallprint.read.reading import Practice
from smallprint.read.versions.effects import Effect
from smallprint.read.versions.version import UNLIMITED
from smallprint.read.versions.words import Word, replacements
from smallprint.read.vocabulary import (
    DENIALS,
    MARKS,
    PRACTICES,
    PURPOSES,
    QUESTIONS,
    RECIPIENTS,
    RIGHTS,
    SENSITIVE_TYPES,
    TOPICS,
    as_practice,
)
from smallprint.report import wording
from smallprint.report.excerpts import close_of

_PRACTICE_SUBJECTS = {
    "collected": "what it collects, or why",
    "shared": "what it shares, or with whom",
    "sold": "what it sells, or to whom",
}
_TOPIC_SUBJECTS = {"no_ai_training": "training AI", "transfer_abroad": "transfers abroad", "children": "children"}


class Stretch(NamedTuple):
    text: str
    is_changed: bool


class Side(NamedTuple):
    """One version of a sentence."""

    version: Literal["old", "new"]
    stretches: list[Stretch]


class Edit(NamedTuple):
    # The heading above it, and the introduction of its list or the header of its table. May be empty.
    place: str
    effects: list[str]
    sides: list[Side]


class ChangesView(NamedTuple):
    headline: str
    # The grade, and each answer that changed.
    summary: list[str]
    # The weightiest come first.
    material: list[Edit]
    others: list[Edit]


def changes_view(changes: Changes) -> ChangesView:
    shown = {(each["old"], each["new"]) for each in changes["material"]}
    others = [Edit("", [], _sides(each)) for each in changes["sentences"] if (each["old"], each["new"]) not in shown]
    others += [_led_edit(each, []) for each in changes["moved"]]
    material = sorted(changes["material"], key=lambda each: min(map(_rank, each["effects"])))
    old, new = changes["old_grade"], changes["new_grade"]
    answers = [f"{QUESTIONS[each['question']]}: {each['old']} → {each['new']}" for each in changes["answers"]]
    return ChangesView(
        _headline(len(material), len(others)),
        [f"Grade {old} → {new}" if old != new else f"Grade {new}, unchanged", *answers],
        list(_without_repeated_places([_led_edit(each, each["effects"]) for each in material])),
        others,
    )


def _headline(material: int, others: int) -> str:
    if material:
        return f"{wording.counted(material, 'material change')} to data, recipients, periods or rights"
    if others:
        return f"{wording.counted(others, 'sentence')} changed. None was recognised as material, but any may be"
    return "The two versions have the same sentences"


def _rank(effect: Effect) -> int:
    """A sale, then other flows that the grade weighs, then whatever else can be named, and last "says more"."""
    if effect["kind"] != "flow":
        return 3 if effect["kind"] in ("terms", "item") else 2
    is_weighty = (
        effect["practice"] in DENIALS
        or not {"advertisers", "data_brokers", "advertising", "ai_training"}.isdisjoint(effect["details"])
        or not set(SENSITIVE_TYPES).isdisjoint(effect["subjects"])
    )
    return 0 if effect["practice"] == "sold" else 1 if is_weighty else 2


def _led_edit(change: LedChange, effects: Sequence[Effect]) -> Edit:
    old, new, old_lead, new_lead = change["old"], change["new"], change["old_lead"] or "", change["new_lead"] or ""
    if old and new and (old == new or old_lead != new_lead):
        # The introduction is part of the change, so its words are marked too.
        lead, sides = "", _sides({"old": f"{old_lead} {old}".strip(), "new": f"{new_lead} {new}".strip()})
    else:
        lead, sides = new_lead or old_lead, _sides(change)
    section = change["section"]
    place = [section and f"under “{section}”", f"after “{close_of(lead)}”" if lead not in ("", section) else ""]
    return Edit(wording.capitalised(", ".join(each for each in place if each)), list(_in_words(effects)), sides)


def _without_repeated_places(edits: Sequence[Edit]) -> Iterator[Edit]:
    for place, alike in groupby(edits, lambda edit: edit.place):
        first, *others = alike
        yield first
        yield from (edit._replace(place=place and "In the same place") for edit in others)


def _sides(change: SentenceChange) -> list[Side]:
    old, new = change["old"], change["new"]
    runs = replacements(old, new) if old and new else []
    sides = [Side("old", _stretches(old, [gone for gone, _ in runs]))] if old else []
    return [*sides, Side("new", _stretches(new, [came for _, came in runs]))] if new else sides


def _stretches(text: str, runs: Sequence[Sequence[Word]]) -> list[Stretch]:
    stretches, done = [], 0
    for run in filter(None, runs):
        stretches += [Stretch(text[done : run[0].start], False), Stretch(text[run[0].start : run[-1].end], True)]
        done = run[-1].end
    return [each for each in (*stretches, Stretch(text[done:], False)) if each.text]


def _in_words(effects: Sequence[Effect]) -> Iterator[str]:
    for kind in dict.fromkeys(each["kind"] for each in effects):
        alike = [each for each in effects if each["kind"] == kind]
        if kind in ("company", "period", "number") and len(alike) == 2:
            yield f"A {kind} changed from {_quoted(alike[0])} to {_quoted(alike[1])}."
        elif kind == "terms" and len(alike) == 2:
            yield f"Says something else about {_subjects(*alike)}."
        else:
            yield from (f"{_effect_text(each)}." for each in alike)


def _quoted(effect: Effect) -> str:
    return wording.listed([f"“{words}”" for words in effect["subjects"]])


def _topics(effect: Effect) -> str:
    return "; ".join(wording.in_sentence(TOPICS[name]) for name in effect["subjects"])


def _subjects(*effects: Effect) -> str:
    return wording.listed(list(dict.fromkeys(_subject_text(name) for each in effects for name in each["subjects"])))


def _subject_text(name: str) -> str:
    """`name` is a practice or a topic."""
    if name in PRACTICES:
        return _PRACTICE_SUBJECTS.get(name, f"what it {_does(as_practice(name))}")
    if name in RIGHTS:
        return f"your {wording.in_sentence(TOPICS[name])}"
    return "how long data is kept" if name.startswith("retention") else _TOPIC_SUBJECTS[name]


def _does(practice: Practice) -> str:
    return f"does not {wording.VERBS[practice]}" if practice in DENIALS else f"{wording.VERBS[practice]}s"


def _effect_text(effect: Effect) -> str:
    is_added = effect["change"] == "added"
    now = "Now" if is_added else "No longer"
    match effect["kind"]:
        case "flow":
            return _denial_text(effect) if effect["practice"] in DENIALS else _flow_text(effect)
        case "data":
            return f"{now} names {_quoted(effect)} among the data that it {_does(effect['practice'])}"
        case "company":
            return f"{now} names {_quoted(effect)} among those who get data"
        case "period" | "number":
            return f"{now} gives the {effect['kind']} {_quoted(effect)}"
        case "topic":
            return f"{now} states: {_topics(effect)}"
        case "terms":
            return f"Says {'more' if is_added else 'less'} about {_subjects(effect)}"
        case "negation":
            return "A “no” or “not” was added" if is_added else "A “no” or “not” was taken out"
        case "item":
            return f"A list of data, purposes or recipients {'gained' if is_added else 'lost'} an item"


def _flow_text(effect: Effect) -> str:
    is_added, details = effect["change"] == "added", effect["details"]
    does = f"{_does(effect['practice'])} {_types(effect)}"
    if details == [UNLIMITED]:
        return f"Now {does} without your consent" if is_added else f"Now {does} only if you choose"
    if effect["practice"] == "collected" and all(name in PURPOSES for name in details):
        # Both versions collect this data.
        does = f"uses {_types(effect)}"
    return f"{'Now' if is_added else 'No longer says that it'} {does}{_details(effect)}"


def _denial_text(effect: Effect) -> str:
    is_added, details = effect["change"] == "added", effect["details"]
    not_to = f"not to {wording.VERBS[effect['practice']]} {_types(effect)}"
    if details == [UNLIMITED]:
        return f"Its promise {not_to} {'no longer' if is_added else 'now'} has limits"
    return f"{'Now' if is_added else 'No longer'} promises {not_to}{_details(effect)}"


def _types(effect: Effect) -> str:
    return wording.listed([wording.type_text(name) for name in effect["subjects"]])


def _details(effect: Effect) -> str:
    details = effect["details"]
    recipients = wording.listed([wording.in_sentence(RECIPIENTS[name]) for name in details if name in RECIPIENTS])
    purposes = wording.purposes_text(name for name in details if name in PURPOSES)
    preposition = "to" if wording.VERBS[effect["practice"]] == "sell" else "with"
    marks = [MARKS[name] for name in details if name in MARKS]
    parts = [recipients and f"{preposition} {recipients}", *marks, purposes and f"for {purposes}"]
    return f" {', '.join(filter(None, parts))}".rstrip()
