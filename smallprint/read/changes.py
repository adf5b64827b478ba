"""Which practices changed between two readings."""

from collections.abc import Iterator
from typing import Literal

from typing_extensions import TypedDict

from smallprint.read.alignment import align
from smallprint.read.answers import answer_text
from smallprint.read.outline import Outline
from smallprint.read.predicates import purposes_of
from smallprint.read.reading import Grade, Practice, Reading, Statement, quoted
from smallprint.read.vocabulary import DATA_TYPES, PRACTICES, QUESTIONS


class PracticeChange(TypedDict):
    change: Literal["added", "removed", "changed"]
    practice: Practice
    data_type: str
    purposes_added: list[str]
    purposes_removed: list[str]
    # Whether a denial that had no limits now has some, or the reverse. None if that did not change.
    now_qualified: bool | None
    # The sentences that only one version has.
    old: list[str]
    new: list[str]


class AnswerChange(TypedDict):
    question: str
    old: str
    new: str


class SentenceChange(TypedDict):
    old: str | None
    new: str | None


class Changes(TypedDict):
    old_grade: Grade
    new_grade: Grade
    answers: list[AnswerChange]
    practices: list[PracticeChange]
    # Every sentence that was added, removed or reworded.
    sentences: list[SentenceChange]
    segments_added: int
    segments_removed: int


def compare(old: Reading, new: Reading) -> Changes:
    texts = [{segment["text"] for segment in reading["segments"]} for reading in (old, new)]
    answers = {name: [answer_text(reading["answers"][name]) for reading in (old, new)] for name in QUESTIONS}
    return {
        "old_grade": old["grade"],
        "new_grade": new["grade"],
        "answers": [{"question": name, "old": was, "new": now} for name, (was, now) in answers.items() if was != now],
        "practices": list(_practice_changes(old, new)),
        "sentences": [
            {"old": was.text if was else None, "new": now.text if now else None}
            for was, now in align(Outline(old).lines, Outline(new).lines).edited
        ],
        "segments_added": len(texts[1] - texts[0]),
        "segments_removed": len(texts[0] - texts[1]),
    }


def _practice_changes(old: Reading, new: Reading) -> Iterator[PracticeChange]:
    wordings = ["\n".join(segment["text"] for segment in reading["segments"]) for reading in (old, new)]
    for practice in PRACTICES:
        for data_type in DATA_TYPES:
            was, now = (_about(reading, practice, data_type) for reading in (old, new))
            gone = [text for text in _quotes(old, was) if text not in wordings[1]]
            came = [text for text in _quotes(new, now) if text not in wordings[0]]
            before, after = purposes_of(was, practice), purposes_of(now, practice)
            limits = [all(each["qualified"] for each in statements) for statements in (was, now)]
            requalified = bool(was and now) and limits[0] != limits[1]
            # A sentence that both versions have changed no practice, even if its neighbours swayed the model.
            if (gone or came) and (not was or not now or before != after or requalified):
                yield {
                    "change": "changed" if was and now else "added" if now else "removed",
                    "practice": practice,
                    "data_type": data_type,
                    "purposes_added": [purpose for purpose in after if purpose not in before],
                    "purposes_removed": [purpose for purpose in before if purpose not in after],
                    "now_qualified": limits[1] if requalified else None,
                    "old": gone,
                    "new": came,
                }


def _about(reading: Reading, practice: Practice, data_type: str) -> list[Statement]:
    return [each for each in reading["statements"] if (each["practice"], each["data_type"]) == (practice, data_type)]


def _quotes(reading: Reading, statements: list[Statement]) -> list[str]:
    return list(dict.fromkeys(quoted(reading, each) for each in statements))
