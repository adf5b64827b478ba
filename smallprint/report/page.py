"""A reading, or the changes between two, as one self-contained page. It needs no script: links open things."""

from typing import Any

from smallprint.read import vocabulary
from smallprint.read.answers import answer_text
from smallprint.read.changes import Changes
from smallprint.read.reading import Reading
from smallprint.read.tosdr import Crowd
from smallprint.report import checklist, wording
from smallprint.report.changes_view import changes_view
from smallprint.report.html import page_templates
from smallprint.report.policy_text import policy_blocks
from smallprint.report.view import view


def render_page(reading: Reading, crowd: Crowd | None = None) -> str:
    return page_templates().get_template("reading.html.jinja").render(page_values(reading, crowd))


def page_values(reading: Reading, crowd: Crowd | None) -> dict[str, Any]:
    """What `reading.html.jinja` and the templates that extend it are given."""
    return {
        "view": view(reading),
        "reading": reading,
        "blocks": policy_blocks(reading),
        "crowd": crowd,
        "answer_text": answer_text,
        "checklist": checklist,
        "vocabulary": vocabulary,
        "wording": wording,
    }


def render_changes(changes: Changes, old: Reading, new: Reading) -> str:
    page = page_templates().get_template("changes.html.jinja")
    return page.render(view=changes_view(changes), changes=changes, old=old, new=new, wording=wording)
