"""The table as one self-contained page that sorts and filters. Without scripts it shows all rows, the worst first."""

import os
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import quote

from finetune.display.pages import templates
from smallprint.read.sources import is_url
from smallprint.read.vocabulary import DATA_TYPES, RIGHTS
from smallprint.report import READING_TEMPLATES, checklist, wording
from smallprint.report.page_script import page_script
from smallprint.report.table.policy_row import SEPARATOR, AddRow, TableRow

_FOLDER = Path(__file__).parent
_QUESTIONS = {
    "sale": "Sold",
    "advertisers": "To advertisers",
    "sensitive_data": "Sensitive data",
    "ai_training": "Trains AI",
    "retention": "Kept",
    "rights": "Rights",
}
# How a column sorts, and which of two equal grades comes first.
_SEVERITY = {"good": 0, "silent": 1, "mixed": 2, "bad": 3}


class _Answer(NamedTuple):
    text: str
    tone: str
    details: list[str]
    severity: int


@contextmanager
def page_writer(path: Path) -> Iterator[AddRow]:
    policies: list[dict[str, Any]] = []
    yield lambda row: policies.append(_shown(row, path.parent))
    folder = _common_folder([each["source"] for each in policies])
    policies.sort(key=lambda each: (each["grade"] or "", each["severity"]), reverse=True)
    page = templates(_FOLDER, READING_TEMPLATES).get_template("table.html.jinja")
    page.stream(
        policies=policies,
        folder=folder,
        grades=Counter(each["grade"] for each in policies),
        questions=_QUESTIONS,
        checklist=checklist,
        wording=wording,
        script=page_script(_FOLDER / "table.js"),
    ).dump(str(path), "utf-8")


def _shown(row: TableRow, folder: Path) -> dict[str, Any]:
    """Only what the page shows is kept, and not the reading."""

    def listed(column: str) -> list[str]:
        return str(row.cells[column]).split(SEPARATOR) if row.cells[column] else []

    details = {
        "sensitive_data": [DATA_TYPES[name] for name in listed("sensitive_types")],
        "retention": listed("retention_periods"),
        "rights": [RIGHTS[name] for name in listed("rights")],
    }
    answers = {}
    for name in _QUESTIONS if row.reading else ():
        text, tone, more = row.questions[name]["answer"], row.questions[name]["tone"], details.get(name, [])
        # Within a tone, more sensitive types are worse, and so are fewer rights.
        severity = {"rights": len(RIGHTS) - len(more), "sensitive_data": _SEVERITY[tone] + len(more)}
        answers[name] = _Answer(text, tone, more, severity.get(name, _SEVERITY[tone]))
    return {
        **{name: row.cells[name] for name in ("source", "title", "grade", "problem", "notes")},
        "reason": next(iter(listed("reasons")), ""),
        "names": listed("named_recipients"),
        "answers": answers,
        "severity": sum(_SEVERITY[each.tone] for each in answers.values()),
        "missing": [each["name"] for each in row.checks if each["result"] == "not found"],
        "report": row.report and quote(os.fsencode(Path(os.path.relpath(row.report, folder)).as_posix())),
    }


def _common_folder(sources: list[str]) -> str:
    """It is left off the files' names, as it tells none apart and the page may be sent on."""
    common = os.path.commonprefix([each for each in sources if each and not is_url(each)])  # noqa: RUF071
    return common[: max(common.rfind("/"), common.rfind(os.sep)) + 1]
