"""The sentences and tables that the terminal and the page share."""

from collections.abc import Sequence
from typing import Literal

from smallprint.read.predicates import purposes_of
from smallprint.read.reading import Answer, Practice, Reading, Statement
from smallprint.read.vocabulary import DATA_TYPES, PRACTICES, PURPOSES, QUESTIONS, SAFEGUARDS

CAVEAT = "Models and rules read this policy, and both make mistakes: check the sentences. This is not legal advice."
READABILITY = {
    "ari": "ARI",
    "coleman_liau": "Coleman-Liau",
    "flesch_kincaid": "Flesch-Kincaid",
    "flesch_reading_ease": "Flesch reading ease",
    "gunning_fog": "Gunning Fog",
    "smog": "SMOG",
}
_GRADES = {"A": "above average", "B": "average", "C": "below average"}


def answer_text(answer: Answer) -> str:
    return "yes" if answer["value"] else "no" if answer["stated"] else "not mentioned"


def answer_tone(question: str, answer: Answer) -> Literal["good", "bad", "silent"]:
    return "silent" if not answer["stated"] else "good" if answer["value"] == (question in SAFEGUARDS) else "bad"


def grade_text(reading: Reading) -> str:
    points = reading["points"]
    return f"{_GRADES[reading['grade']]}, {'+' * (points > 0)}{points} point{'s' * (abs(points) != 1)}"


def silence(reading: Reading) -> str:
    """What the grade rests on that the policy does not say."""
    silent = [question.replace("_", " ") for question in QUESTIONS if not reading["answers"][question]["stated"]]
    return f"Not mentioned: {', '.join(silent)}. The grade counts silence as no, which is no promise." if silent else ""


def reading_time(reading: Reading) -> str:
    measured = reading["readability"]
    return f"{measured['words']:,} words, about {max(1, round(measured['minutes']))} min to read"


def purposes_text(purposes: Sequence[str]) -> str:
    return ", ".join(PURPOSES[purpose] for purpose in purposes)


def note(statements: Sequence[Statement], practice: Practice) -> str:
    """The purposes and limits of what is said about one type of data."""
    purposes = purposes_text(purposes_of(statements, practice))
    limits = "with limits or exceptions" * all(each["qualified"] for each in statements)
    return ", ".join(filter(None, [purposes and f"for {purposes}", limits]))


def quote(reading: Reading, statement: Statement) -> str:
    return reading["segments"][statement["segment"]]["text"][statement["start"] : statement["end"]]


def by_type(reading: Reading) -> dict[str, dict[Practice, list[Statement]]]:
    """The statements about each type of data that has any, by practice."""
    table: dict[str, dict[Practice, list[Statement]]] = {name: {each: [] for each in PRACTICES} for name in DATA_TYPES}
    for statement in reading["statements"]:
        table[statement["data_type"]][statement["practice"]].append(statement)
    return {name: row for name, row in table.items() if any(row.values())}
