"""The script of a page that extends `saved.html.jinja`."""

from base64 import b64encode
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

from smallprint.report import READING_TEMPLATES


class PageScript(NamedTuple):
    source: str
    # By which the page's Content-Security-Policy allows it.
    sha256: str


def page_script(*own: Path) -> PageScript:
    """What every saved page does, then its own."""
    source = "".join(file.read_text(encoding="utf-8") for file in (READING_TEMPLATES / "dropped_file.js", *own))
    return PageScript(source, b64encode(sha256(source.encode()).digest()).decode())
