"""An HTML tree as the lines that a browser would show, with every collapsed section open."""

import re
from dataclasses import dataclass, field, replace

from lxml import etree
from lxml.html import HtmlElement

from data_prep.flows.units import CELL_SEPARATOR, Kind
from smallprint.read.documents.document import MAX_BLOCKS, MAX_CHARACTERS, Block, clean, limit
from smallprint.read.documents.lines import text_blocks

_UNSHOWN = re.compile(r"script|style|title|svg|select|datalist|textarea|iframe|noframes|noembed|video|audio|canvas|xml")
_HEADING = re.compile(r"h[1-6]|summary|caption|legend")
_BREAKING = re.compile(
    rf"{_HEADING.pattern}|address|article|aside|blockquote|body|br|center|d[dlt]|details|dialog|div|fieldset|figcaption"
    r"|figure|footer|form|header|hr|html|li|main|menu|nav|noscript|[ou]l|p|pre|section|t[dhr]|table|template"
)
_WORD_END = re.compile(r"[a-z]{2}[.:?]?$")
_CAPITALISED = re.compile(r"[A-Z][a-z ]")
_LONGEST_BOLD_HEADING = 20
_LONGEST_LINK = 200
_LONGEST_CELL = 1500


@dataclass(frozen=True)
class Shown:
    """A block, the element that holds it, and the share of its characters that link to other pages."""

    block: Block
    element: HtmlElement
    linked: float


@dataclass(frozen=True)
class _Style:
    element: HtmlElement
    kind: Kind = "paragraph"
    level: int = 0
    link: bool = False
    bold: bool = False
    preformatted: bool = False
    in_data_table: bool = False

    @property
    def in_row(self) -> bool:
        return self.kind in ("row", "header_row")


@dataclass
class _Page:
    shown: list[Shown] = field(default_factory=list)
    cells: list[list[tuple[str, _Style]]] = field(default_factory=lambda: [[]])
    characters: int = 0

    def write(self, text: str | None, style: _Style) -> None:
        if not text:
            return
        cell = self.cells[-1]
        # Elements that only a style sheet sets apart: <span>Cookies</span><span>We use ...
        if cell and _WORD_END.search(cell[-1][0][-3:]) and _CAPITALISED.match(text):
            text = " " + text
        cell.append((text, style))

    def end_line(self, style: _Style) -> None:
        cells, self.cells = self.cells, [[]]
        texts = ["".join(text for text, _ in cell) for cell in cells]
        runs = [(size, run) for cell in cells for text, run in cell if (size := len(text.strip()))]
        if not runs:
            return
        size = sum(size for size, _ in runs)
        self.characters += size
        limit(self.characters, MAX_CHARACTERS, "characters of text")
        if style.preformatted and not style.in_row:
            blocks = text_blocks(texts[0])
        else:
            text, kind = CELL_SEPARATOR.join(filter(None, map(clean, texts))), style.kind
            if all(run.bold for _, run in runs):
                short = len(text.split()) <= _LONGEST_BOLD_HEADING
                kind = "header_row" if kind == "row" else "heading" if kind == "paragraph" and short else kind
            blocks = [Block(kind, text, style.level)] if text else []
        # A link that was never closed runs on over whole paragraphs.
        linked = sum(size for size, run in runs if run.link and size < _LONGEST_LINK) / size
        self.shown += [Shown(block, style.element, linked) for block in blocks]
        limit(len(self.shown), MAX_BLOCKS, "paragraphs")


def lay_out(root: HtmlElement) -> list[Shown]:
    page, styles = _Page(), [_Style(root)]
    walk = etree.iterwalk(root, events=("start", "end"))
    for event, element in walk:
        outer = styles[-1] if event == "start" else styles[-2]
        breaks = _BREAKING.fullmatch(element.tag) or element.get("role") in ("heading", "listitem")
        if breaks and not outer.in_row:
            page.end_line(styles[-1])
        elif element.tag in ("td", "th"):
            page.cells.append([])
        elif breaks or element.tag == "button":
            page.write(" ", outer)
        if event == "end":
            styles.pop()
            page.write(element.tail, outer)
        elif _UNSHOWN.fullmatch(element.tag):
            styles.append(outer)
            walk.skip_subtree()
        else:
            styles.append(_style(element, replace(outer, element=element) if breaks else outer))
            page.write(element.text, styles[-1])
    return page.shown


def _style(element: HtmlElement, style: _Style) -> _Style:
    tag, role = element.tag, element.get("role")
    if tag == "a" and (address := element.get("href")) is not None:
        # A table of contents and a contact address are the policy's own.
        return replace(style, link=not re.search(r"#\w|^mailto:|^tel:", address))
    if tag in ("b", "strong", "th") or (tag == "button" and element.get("aria-expanded")):
        return replace(style, bold=True)
    if style.in_row:
        return style
    if _HEADING.fullmatch(tag) or role == "heading":
        return replace(style, kind="item" if style.kind == "item" else "heading")
    if tag in ("li", "dt", "dd") or role == "listitem":
        if _is_section(element):
            return replace(style, kind="paragraph")
        return replace(style, kind="item", level=style.level + 1 + (tag == "dd"))
    if tag in ("ul", "ol") and element.getparent().tag in ("ul", "ol"):
        return replace(style, level=style.level + 1)
    if tag == "table":
        return replace(style, in_data_table=_holds_data(element))
    if tag == "tr" and style.in_data_table:
        return replace(style, kind="header_row" if element.getparent().tag == "thead" else "row")
    if tag == "pre":
        return replace(style, preformatted=True)
    # A heading that was never closed ends at the next paragraph.
    return replace(style, kind="paragraph") if tag == "p" and style.kind == "heading" else style


def _is_section(item: HtmlElement) -> bool:
    """Accordions and numbered clauses are lists of whole sections."""
    return len(item) > 0 and item.xpath("boolean(h1|h2|h3|*/h2|*/h3|details|p[3]|div/p[2]|*[@aria-expanded])")


def _holds_data(table: HtmlElement) -> bool:
    """Whether its rows are records, and not the columns of the page."""
    if next(table.iterdescendants("table", "h1"), None) is not None or table.get("role") == "presentation":
        return False
    cells = (row.iterchildren("td", "th") for row in table.xpath("tr|*/tr|*/*/tr"))
    rows = [[len(cell.text_content().strip()) for cell in row] for row in cells]
    records = sum(sum(size > 1 for size in row) > 1 for row in rows)
    if table.find(".//th") is not None:
        return records > 0
    return records > 1 and max(size for row in rows for size in row) < _LONGEST_CELL
