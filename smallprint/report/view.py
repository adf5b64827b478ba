"""The one view of a reading that the terminal, the page and the extension show: plain JSON, in display words."""

from typing_extensions import TypedDict  # pydantic needs this one before Python 3.12

from smallprint.read.outline import Outline
from smallprint.read.reading import Grade, Reading
from smallprint.report import wording
from smallprint.report.checklist import Check, checklist
from smallprint.report.excerpts import Excerpt, excerpt
from smallprint.report.questions import QUOTE_CHARACTERS, Question, questions_of
from smallprint.report.who_gets_what import COLUMNS, Row, rows_of


class GradeReason(TypedDict):
    text: str
    # The best grade that this reason allows.
    grade: Grade
    evidence: Excerpt


class View(TypedDict):
    title: str
    # An address, or a file's name without its folders.
    source: str
    # What of the document could not be read.
    notes: list[str]
    grade: Grade
    verdict: str
    # The worst comes first.
    reasons: list[GradeReason]
    questions: list[Question]
    # Who gets what. `columns` maps the name of each that has a cell to its words.
    columns: dict[str, str]
    rows: list[Row]
    checklist: list[Check]
    reading_time: str
    caveat: str


def view(reading: Reading) -> View:
    outline = Outline(reading)
    rows = rows_of(reading["statements"], outline)
    filled = {cell["column"] for row in rows for cell in row["cells"]}
    return {
        "title": reading["title"] or "Privacy policy",
        "source": wording.public_source(reading["source"]),
        "notes": reading["notes"],
        "grade": reading["grade"],
        "verdict": wording.VERDICTS[reading["grade"]],
        "reasons": [
            {"text": each["text"], "grade": each["grade"], "evidence": excerpt(outline.at(each), [], QUOTE_CHARACTERS)}
            for each in reading["reasons"]
        ],
        "questions": questions_of(reading, outline),
        "columns": {name: words for name, words in COLUMNS.items() if name in filled},
        "rows": rows,
        "checklist": checklist(reading, outline),
        "reading_time": wording.reading_time(reading),
        "caveat": wording.CAVEAT,
    }
