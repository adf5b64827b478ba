"""What changed between two versions of a policy. Only a sentence that was edited can change anything."""

from collections.abc import Iterator, Sequence
from typing import Literal

from typing_extensions import TypedDict

from smallprint.read.answers import answer_questions, answer_text
from smallprint.read.grade import grade_policy
from smallprint.read.outline import Line, Outline
from smallprint.read.predicates import purposes_of
from smallprint.read.reading import Grade, Practice, Reading, Statement
from smallprint.read.versions.alignment import Pair, align
from smallprint.read.versions.effects import Effect, effects_of
from smallprint.read.versions.sides import sides_of_edits
from smallprint.read.vocabulary import DATA_TYPES, PRACTICES, QUESTIONS

# Only `same` is an all-clear, and it does not rest on the model: that may miss what an `edited` sentence changes.
Verdict = Literal["material", "edited", "same"]


class SentenceChange(TypedDict):
    """One side is None for a sentence that was added or removed."""

    old: str | None
    new: str | None


class LedChange(SentenceChange):
    """`old` and `new` are the same for an item or a row that has another introduction or header."""

    # The heading above it, and on each side the introduction of its list or the header of its table.
    section: str
    old_lead: str | None
    new_lead: str | None


class MaterialChange(LedChange):
    effects: list[Effect]


class PracticeChange(TypedDict):
    change: Literal["added", "removed", "changed"]
    practice: Practice
    data_type: str
    purposes_added: list[str]
    purposes_removed: list[str]
    # Whether a denial that had no limits now has some, or the reverse. None if that did not change.
    now_qualified: bool | None
    # The edited sentences that say so.
    old: list[str]
    new: list[str]


class AnswerChange(TypedDict):
    question: str
    old: str
    new: str


class Changes(TypedDict):
    verdict: Verdict
    old_grade: Grade
    new_grade: Grade
    answers: list[AnswerChange]
    practices: list[PracticeChange]
    # Every sentence that was added, removed or reworded; then those that change a flow, recipient, period or right.
    sentences: list[SentenceChange]
    material: list[MaterialChange]
    # Items and rows that went to another list or table unedited, and in which nothing material was found.
    moved: list[LedChange]
    # How many segments of each version hold one of `sentences`.
    segments_added: int
    segments_removed: int


def compare(old: Reading, new: Reading) -> Changes:
    old_lines, new_lines = Outline(old).lines, Outline(new).lines
    alignment = align(old_lines, new_lines)
    edits = sides_of_edits(old_lines, new_lines, alignment)
    material = {pair: effects for pair, sides in edits.items() if (effects := effects_of(sides))}
    gone, came = ([line for pair in material if (line := pair[side])] for side in (0, 1))
    # The old version is taken as the new one with those edits undone. Its own reading would bring the model's noise.
    edited = set(came)
    before = [*(line for line in new_lines if line not in edited), *gone]
    statements = [each for line in before for each in line.statements]
    disclosures = [each for line in before for each in line.disclosures]
    old_answers = answer_questions(statements, disclosures)
    answers = {name: (answer_text(old_answers[name]), answer_text(new["answers"][name])) for name in QUESTIONS}
    moved = [pair for pair in alignment.moved if pair not in material]
    return {
        "verdict": "material" if material else "edited" if alignment.edited or moved else "same",
        "old_grade": grade_policy(statements, disclosures, old_lines[0].place)[0] if material else new["grade"],
        "new_grade": new["grade"],
        "answers": [{"question": name, "old": was, "new": now} for name, (was, now) in answers.items() if was != now],
        "practices": list(_practice_changes(statements, new["statements"], gone, came)),
        "sentences": [_sentences(pair) for pair in alignment.edited],
        "material": [MaterialChange(**_led_change(pair), effects=effects) for pair, effects in material.items()],
        "moved": [_led_change(pair) for pair in moved],
        "segments_added": len({now.place["segment"] for _, now in alignment.edited if now}),
        "segments_removed": len({was.place["segment"] for was, _ in alignment.edited if was}),
    }


def _text(line: Line | None) -> str | None:
    return line.text if line else None


def _sentences(pair: Pair) -> SentenceChange:
    return {"old": _text(pair.old), "new": _text(pair.new)}


def _led_change(pair: Pair) -> LedChange:
    return LedChange(
        **_sentences(pair),
        section=next(line.section for line in (pair.new, pair.old) if line),
        old_lead=_text(pair.old and pair.old.lead),
        new_lead=_text(pair.new and pair.new.lead),
    )


def _practice_changes(
    old: Sequence[Statement], new: Sequence[Statement], gone: Sequence[Line], came: Sequence[Line]
) -> Iterator[PracticeChange]:
    for practice in PRACTICES:
        for data_type in DATA_TYPES:
            was, now = (_about(statements, practice, data_type) for statements in (old, new))
            before, after = purposes_of(was, practice), purposes_of(now, practice)
            limits = [all(each["qualified"] for each in statements) for statements in (was, now)]
            requalified = bool(was and now) and limits[0] != limits[1]
            if bool(was) != bool(now) or before != after or requalified:
                yield {
                    "change": "changed" if was and now else "added" if now else "removed",
                    "practice": practice,
                    "data_type": data_type,
                    "purposes_added": [purpose for purpose in after if purpose not in before],
                    "purposes_removed": [purpose for purpose in before if purpose not in after],
                    "now_qualified": limits[1] if requalified else None,
                    "old": [line.text for line in gone if _about(line.statements, practice, data_type)],
                    "new": [line.text for line in came if _about(line.statements, practice, data_type)],
                }


def _about(statements: Sequence[Statement], practice: Practice, data_type: str) -> list[Statement]:
    return [each for each in statements if (each["practice"], each["data_type"]) == (practice, data_type)]
