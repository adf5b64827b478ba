"""How every page is rendered. Each extends `base.html.jinja`, whose style sheet covers dark mode and print."""

from functools import cache
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

_GENERATOR = b'<meta name="generator" content="smallprint">'


@cache
def templates(*folders: Path) -> Environment:
    """The templates in `folders`. Whatever they are given is escaped, and a name that they lack is an error."""
    loader = FileSystemLoader([*folders, Path(__file__).parent])
    return Environment(loader=loader, autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)


def may_replace(page: Path) -> bool:
    """Only an earlier report may be written over: `read policy.html --html policy.html` would lose the policy."""
    if not page.exists():
        return True
    with page.open("rb") as file:
        return _GENERATOR in file.read(1024)
