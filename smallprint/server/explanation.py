"""A reading in the words that the extension shows, so that they are the same as in every other output."""

from typing import Literal

from typing_extensions import TypedDict  # pydantic needs this one before Python 3.12

from smallprint.read.answers import answer_text
from smallprint.read.predicates import purposes_of
from smallprint.read.reading import Grade, Phrase, Practice, Quote, Reading, Statement, place_of
from smallprint.read.vocabulary import DATA_TYPES, PHRASES, PRACTICES, PRIVEE_QUESTIONS, SAFEGUARDS
from smallprint.report import wording
from smallprint.report.view import View, view


class Finding(TypedDict):
    label: str
    # A question's answer, or the purposes and limits of a practice.
    note: str
    evidence: list[Quote]


class PriveeQuestion(Finding):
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
    reading_time: str
    caveat: str
    # The grade's reasons, the plain answers, and who gets what.
    view: View
    # Privee's six, and which of them the policy is silent on.
    questions: list[PriveeQuestion]
    silence: str
    # The types of data by practice.
    groups: list[Group]
    legend: dict[str, str]
    segments: list[MarkedSegment]
    words: int
    # Whether it may be only a summary, and the links that may lead to a fuller policy.
    is_short: bool
    links: list[str]
    # Whether it is on another site than the page that linked to it.
    elsewhere: bool


def explain(reading: Reading, is_short: bool, links: list[str], elsewhere: bool) -> Explanation:
    shown = view(reading)
    groups = [_group(reading, practice) for practice in PRACTICES]
    silent = [name.replace("_", " ") for name in PRIVEE_QUESTIONS if not reading["answers"][name]["stated"]]
    return {
        "source": reading["source"],
        "grade": shown["grade"],
        "verdict": shown["verdict"],
        "reading_time": shown["reading_time"],
        "caveat": shown["caveat"],
        "view": shown,
        "questions": [_question(reading, name) for name in PRIVEE_QUESTIONS],
        "silence": f"Not mentioned: {', '.join(silent)}. Silence is no promise." if silent else "",
        "groups": [group for group in groups if group["findings"] or group["practice"] in ("collected", "shared")],
        "legend": PHRASES,
        "segments": [{"text": each["text"], "phrases": each["phrases"]} for each in reading["segments"]],
        "words": reading["readability"]["words"],
        "is_short": is_short,
        "links": links,
        "elsewhere": elsewhere,
    }


def _question(reading: Reading, name: str) -> PriveeQuestion:
    answer = reading["answers"][name]
    best = [answer["best"]] if answer["best"] else []
    others = [number for number in answer["evidence"] if number != best[0]["segment"]]
    return {
        "label": PRIVEE_QUESTIONS[name],
        "note": answer_text(answer),
        "tone": "silent" if not answer["stated"] else "good" if answer["value"] == (name in SAFEGUARDS) else "bad",
        "evidence": best
        + [Quote(segment=each, start=0, end=len(reading["segments"][each]["text"])) for each in others],
    }


def _group(reading: Reading, practice: Practice) -> Group:
    """As in the reading's own lists, what is sold is shared too."""
    practices: tuple[Practice, ...] = ("shared", "sold") if practice == "shared" else (practice,)
    by_type: dict[str, list[Statement]] = {name: [] for name in DATA_TYPES}
    for statement in reading["statements"]:
        if statement["practice"] in practices:
            by_type[statement["data_type"]].append(statement)
    findings = [
        Finding(label=DATA_TYPES[name], note=_note(found, practices), evidence=list(map(place_of, found)))
        for name, found in by_type.items()
        if found
    ]
    return {"practice": practice, "heading": PRACTICES[practice], "findings": findings}


def _note(statements: list[Statement], practices: tuple[Practice, ...]) -> str:
    purposes = wording.purposes_text(purposes_of(statements, *practices))
    limits = "with exceptions" if all(each["qualified"] for each in statements) else ""
    return ", ".join(filter(None, [purposes and f"for {purposes}", limits]))
