"""A reading in the words that the extension shows, so that they are the same as in every other output."""

from typing import Literal

from typing_extensions import TypedDict  # pydantic needs this one before Python 3.12

from smallprint.read.output import wording
from smallprint.read.reading import Grade, Phrase, Practice, Reading, Statement
from smallprint.read.vocabulary import DATA_TYPES, PHRASES, PRACTICES, QUESTIONS


class Passage(TypedDict):
    segment: int
    start: int
    end: int


class Finding(TypedDict):
    label: str
    # A question's answer, or the purposes and limits of a practice.
    note: str
    evidence: list[Passage]


class Question(Finding):
    tone: Literal["good", "bad", "silent"]


class Group(TypedDict):
    practice: Practice
    heading: str
    findings: list[Finding]


class MarkedSegment(TypedDict):
    text: str
    phrases: list[Phrase]


class Explanation(TypedDict):
    """A reading in display words. Offsets count code points of a segment's text."""

    source: str
    grade: Grade
    verdict: str
    silence: str
    reading_time: str
    caveat: str
    questions: list[Question]
    groups: list[Group]
    legend: dict[str, str]
    segments: list[MarkedSegment]


def explain(reading: Reading) -> Explanation:
    table = wording.by_type(reading)
    groups: list[Group] = [
        {
            "practice": practice,
            "heading": heading,
            "findings": [_finding(name, practice, row[practice]) for name, row in table.items() if row[practice]],
        }
        for practice, heading in PRACTICES.items()
    ]
    return {
        "source": reading["source"],
        "grade": reading["grade"],
        "verdict": wording.grade_text(reading),
        "silence": wording.silence(reading),
        "reading_time": wording.reading_time(reading),
        "caveat": wording.CAVEAT,
        "questions": [_question(reading, name) for name in QUESTIONS],
        "groups": [group for group in groups if group["findings"] or group["practice"] in ("collected", "shared")],
        "legend": PHRASES,
        "segments": [{"text": each["text"], "phrases": each["phrases"]} for each in reading["segments"]],
    }


def _question(reading: Reading, name: str) -> Question:
    answer, segments = reading["answers"][name], reading["segments"]
    return {
        "label": QUESTIONS[name],
        "note": wording.answer_text(answer),
        "tone": wording.answer_tone(name, answer),
        "evidence": [{"segment": each, "start": 0, "end": len(segments[each]["text"])} for each in answer["evidence"]],
    }


def _finding(data_type: str, practice: Practice, statements: list[Statement]) -> Finding:
    return {
        "label": DATA_TYPES[data_type],
        "note": wording.note(statements, practice),
        "evidence": [{"segment": each["segment"], "start": each["start"], "end": each["end"]} for each in statements],
    }
