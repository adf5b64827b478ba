"""The manual's links lead somewhere, and the README leads to every page."""

import re
from pathlib import Path

from markdown_it import MarkdownIt

ROOT = Path(__file__).parent.parent
MANUAL = sorted(ROOT.glob("docs/*.md"))
OTHER_PAGES = ("*.md", "benchmarks/**/*.md", "checkpoints/*.md", "data_prep/**/*.md")


def links_in(page):
    tokens = (child for token in MarkdownIt().parse(page.read_text("utf-8")) for child in token.children or [])
    addresses = (token.attrs.get("href") or token.attrs.get("src") for token in tokens)
    return [address for address in addresses if address and "://" not in address]


def anchors_in(page):
    """As GitHub makes them from the headings."""
    headings = re.findall(r"^#+ (.+)", re.sub(r"(?s)```.*?```", "", page.read_text("utf-8")), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_relative_links_and_anchors_exist():
    broken = []
    for page in [*MANUAL, *(page for pattern in OTHER_PAGES for page in ROOT.glob(pattern))]:
        for link in links_in(page):
            path, _, anchor = link.partition("#")
            target = page.parent / path if path else page
            if not target.exists() or (anchor and anchor not in anchors_in(target)):
                broken.append(f"{page.relative_to(ROOT)}: {link}")
    assert not broken


def test_the_readme_links_to_every_page():
    assert set(MANUAL) <= {ROOT / link.partition("#")[0] for link in links_in(ROOT / "README.md")}
