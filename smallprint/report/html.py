"""What all pages share: a base template with its style sheet, and the mark that tells a report from other files."""

from pathlib import Path

from jinja2 import Environment

from finetune.pages import templates

_SHARED = Path(__file__).parent / "templates"
_GENERATOR = b'<meta name="generator" content="smallprint">'


def page_templates(*folders: Path) -> Environment:
    """The templates in `folders` can extend `base.html.jinja`, and import from `parts.html.jinja`."""
    return templates(*folders, _SHARED)


def may_replace(page: Path) -> bool:
    """Only an earlier report may be written over: `read policy.html --html policy.html` would lose the policy."""
    if not page.exists():
        return True
    with page.open("rb") as file:
        return _GENERATOR in file.read(1024)
