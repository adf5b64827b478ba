"""A reading as one self-contained page. It works without its script: links open things."""

import re
from pathlib import Path
from typing import TYPE_CHECKING, Any

from data_prep.errors import InputError
from data_prep.files import write_text
from finetune.display.pages import may_replace, templates
from smallprint.read import vocabulary
from smallprint.read.answers import answer_text
from smallprint.read.reading import Reading
from smallprint.report import READING_TEMPLATES, checklist, wording
from smallprint.report.page_script import page_script
from smallprint.report.policy_text import policy_blocks
from smallprint.report.view import view

if TYPE_CHECKING:
    from smallprint.web.tosdr import TosdrResult


def render_page(reading: Reading, tosdr_result: "TosdrResult | None" = None) -> str:
    return templates(READING_TEMPLATES).get_template("reading.html.jinja").render(page_values(reading, tosdr_result))


def page_values(reading: Reading, tosdr_result: "TosdrResult | None") -> dict[str, Any]:
    """What `reading.html.jinja` and the templates that extend it are given."""
    return {
        "view": view(reading),
        "reading": reading,
        "blocks": policy_blocks(reading),
        "tosdr_result": tosdr_result,
        "script": page_script(),
        "answer_text": answer_text,
        "checklist": checklist,
        "vocabulary": vocabulary,
        "wording": wording,
    }


def report_path(folder: Path, number: int, source: str) -> Path:
    name = re.sub(r"\W+", "-", re.sub(r"^https?://", "", wording.public_source(source)))
    # Most file systems allow 255 bytes.
    return folder / f"{number}-{name[:80].encode()[:200].decode(errors='ignore').strip('-')}.html"


def write_report(page: Path, reading: Reading, tosdr_result: "TosdrResult | None") -> None:
    if not may_replace(page):
        raise InputError(f"{page} exists and is not a smallprint report: give --html another name")
    page.parent.mkdir(parents=True, exist_ok=True)
    write_text(page, render_page(reading, tosdr_result))
