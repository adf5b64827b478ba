"""What all pages share: a base template with its style sheet, and the mark that tells a report from other files."""

from pathlib import Path

from jinja2 import Environment

from finetune.display.pages import templates

_SHARED = Path(__file__).parent / "templates"


def page_templates(*folders: Path) -> Environment:
    """The templates in `folders` can extend `base.html.jinja`, and import from `parts.html.jinja`."""
    return templates(*folders, _SHARED)
