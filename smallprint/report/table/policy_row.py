"""A document's row, which every format of the table is written from. Its answers are those of the report."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from pathlib import Path

from smallprint.read import predicates
from smallprint.read.documents.document import printable
from smallprint.read.outline import Outline
from smallprint.read.reading import Reading
from smallprint.read.sources import is_url
from smallprint.read.vocabulary import RIGHTS, SENSITIVE_TYPES
from smallprint.report.checklist import ITEMS, Check, checklist
from smallprint.report.excerpts import Excerpt
from smallprint.report.questions import Question, questions_of
from smallprint.report.wording import public_source

SEPARATOR = "; "
SUMMARY_COLUMNS = (
    "number",
    "source",
    "grade",
    "problem",
    "sale",
    "advertisers",
    "sensitive_types",
    "ai_training",
    "retention",
    "retention_periods",
    "rights",
    "named_recipients",
    "reasons",
    "sold_types",
    "title",
    "words",
    "notes",
    "place",
)
CHECK_COLUMNS = tuple(f"{item.name}{part}" for item in ITEMS for part in ("", "_article", "_sentence"))
COLUMNS = (*SUMMARY_COLUMNS, *CHECK_COLUMNS)
NUMBER_COLUMNS = ("number", "words")


@dataclass(frozen=True)
class TableRow:
    # Every column. An empty cell is None.
    cells: dict[str, str | int | None]
    # A document that was refused has none of these.
    reading: Reading | None = None
    questions: dict[str, Question] = field(default_factory=dict)
    checks: list[Check] = field(default_factory=list)
    report: Path | None = None


AddRow = Callable[[TableRow], None]


def table_row(
    number: int, source: str, reading: Reading | None, problem: str = "", place: str = "", report: Path | None = None
) -> TableRow:
    shown = public_source(source) if is_url(source) else source
    known = {"number": number, "source": shown, "problem": problem.replace(source, shown), "place": place}
    if reading is None:
        return TableRow(_cells(known))
    outline = Outline(reading)
    questions = {each["name"]: each for each in questions_of(reading, outline)}
    checks = checklist(reading, outline)
    for check in checks:
        known[check["name"]] = check["result"]
        known[f"{check['name']}_article"] = check["article"]
        known[f"{check['name']}_sentence"] = sentence_of(check["evidence"][0]) if check["evidence"] else None
    return TableRow(_cells(known | _findings(reading, questions)), reading, questions, checks, report)


def sentence_of(excerpt: Excerpt) -> str:
    """A list's item comes after its introduction, without which it may say nothing."""
    return f"{excerpt['lead']} {excerpt['text']}".strip()


def _findings(reading: Reading, questions: dict[str, Question]) -> dict[str, object]:
    statements, disclosures = reading["statements"], reading["disclosures"]
    held = {each["data_type"] for each in statements if predicates.is_affirmed(each)}
    topics = {each["topic"] for each in disclosures}
    return {
        "grade": reading["grade"],
        "sale": questions["sale"]["answer"].lower(),
        "advertisers": questions["advertisers"]["answer"].lower(),
        "sensitive_types": _joined(name for name in SENSITIVE_TYPES if name in held),
        "ai_training": questions["ai_training"]["answer"].lower(),
        "retention": questions["retention"]["answer"].lower(),
        "retention_periods": _joined(
            reading["segments"][each["segment"]]["text"][start:end]
            for each in disclosures
            if each["topic"] == "retention_period"
            for start, end in each["spans"]
        ),
        "rights": _joined(name for name in RIGHTS if name in topics),
        "named_recipients": _joined(
            name for each in statements if predicates.is_affirmed(each) for name in each["names"]
        ),
        "reasons": _joined(each["text"] for each in reading["reasons"]),
        "sold_types": _joined(reading["sold"]),
        "title": reading["title"],
        "words": reading["readability"]["words"],
        "notes": " ".join(reading["notes"]),
    }


def _joined(words: Iterable[str]) -> str:
    return SEPARATOR.join(dict.fromkeys(words))


def _cells(known: dict[str, object]) -> dict[str, str | int | None]:
    """A file's name or a row's may hold control characters, or not be Unicode."""
    values = (known.get(name) for name in COLUMNS)
    return {
        name: value if isinstance(value, int) else printable(str(value or "")) or None
        for name, value in zip(COLUMNS, values, strict=True)
    }
