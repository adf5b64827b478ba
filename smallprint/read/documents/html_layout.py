"""An HTML tree as the lines that a browser would show, with every collapsed section open."""

import re
from dataclasses import dataclass, field, replace
from itertools import groupby

from lxml import etree
from lxml.html import HtmlElement

from data_prep.flows.units import Kind
from smallprint.read.documents.document import MAX_BLOCKS, MAX_CHARACTERS, Block, clean, limit
from smallprint.read.documents.html_elements import (
    Appearance,
    holds_data,
    is_cell,
    is_header_cell,
    is_row,
    is_table,
    label_of,
    size_of,
    span_of,
    symbol_of,
)
from smallprint.read.documents.tables import Cell, table_blocks
from smallprint.read.documents.ticks import icon_words
from smallprint.read.documents.wrapped_lines import text_blocks
from smallprint.read.sentences import ends_like_a_sentence

FRAME_TAGS = ("iframe", "frame", "embed", "object")
_UNSHOWN = re.compile(r"script|style|title|svg|select|datalist|textarea|iframe|noframes|noembed|video|audio|canvas|xml")
_HEADING = re.compile(r"h[1-6]|summary|caption|legend")
_BREAKING = re.compile(
    rf"{_HEADING.pattern}|address|article|aside|blockquote|body|br|center|d[dlt]|details|dialog|div|fieldset|figcaption"
    r"|figure|footer|form|header|hr|html|li|main|menu|nav|noscript|[ou]l|p|pre|section|t[dhr]|table|template"
)
_BREAKING_ROLES = ("heading", "listitem", "table", "grid", "row", "cell", "gridcell", "columnheader", "rowheader")
_GOES_ON = re.compile(r"[a-z,.;:)]")
_WORD_END = re.compile(r"[a-z]{2}[.:?]?$")
_CAPITALISED = re.compile(r"[A-Z][a-z ]")
_LONGEST_BOLD_HEADING = 20
_LONGEST_LINK = 200
_MOST_HIDDEN_WORDS = 20


@dataclass(frozen=True)
class RenderedBlock:
    """A block, the element that holds it, and the share of its characters that link to other pages.

    A picture or a frame is a block with no text.
    """

    block: Block
    element: HtmlElement
    linked: float = 0


@dataclass(frozen=True)
class _Style:
    element: HtmlElement
    kind: Kind = "paragraph"
    level: int = 0
    link: bool = False
    bold: bool = False
    hidden: bool = False
    preformatted: bool = False
    in_data_table: bool = False

    @property
    def in_row(self) -> bool:
        return self.kind in ("row", "header_row")


_Run = tuple[str, _Style]


@dataclass
class _Page:
    rendered: list[RenderedBlock] = field(default_factory=list)
    characters: int = 0
    # What is still open: the line or cell, the pictures and frames in it, the row, and the table.
    runs: list[_Run] = field(default_factory=list)
    embedded: list[HtmlElement] = field(default_factory=list)
    cells: list[tuple[Cell, list[_Run]]] = field(default_factory=list)
    rows: list[tuple[list[Cell], HtmlElement, float]] = field(default_factory=list)
    rows_so_far: int = 0

    def write(self, text: str | None, style: _Style) -> None:
        if not text:
            return
        # Elements that only a style sheet sets apart: <span>Cookies</span><span>We use ...
        if self.runs and _WORD_END.search(self.runs[-1][0][-3:]) and _CAPITALISED.match(text):
            text = " " + text
        self.runs.append((text, style))

    def end_cell(self, style: _Style) -> None:
        runs, self.runs = _without_hidden_words(self.runs), []
        pictures, self.embedded = [each for each in self.embedded if size_of(each, "width") not in (0, 1)], []
        text = clean("".join(text for text, _ in runs)) or " ".join(filter(icon_words, map(label_of, pictures)))
        if text or is_cell(style.element):
            heading = style.kind == "header_row" or _is_bold(runs) or is_header_cell(style.element)
            spans = (span_of(style.element, "colspan"), span_of(style.element, "rowspan"))
            self.cells.append((Cell(text, heading, *spans, has_picture=bool(pictures) and not text), runs))

    def end_line(self, style: _Style) -> None:
        if style.in_row:
            self.end_cell(style)
            cells, self.cells = self.cells, []
            linked = _linked_share([run for _, runs in cells for run in runs])
            self.rows.append(([cell for cell, _ in cells], style.element, linked))
            self.rows_so_far += 1
            limit(self.rows_so_far, MAX_BLOCKS, "paragraphs")
            return
        runs, self.runs = _without_hidden_words(self.runs), []
        if (text := "".join(text for text, _ in runs)).strip():
            self.end_table()
            is_heading = style.kind == "paragraph" and _is_bold(runs) and len(text.split()) <= _LONGEST_BOLD_HEADING
            self.characters += len(text.strip())
            limit(self.characters, MAX_CHARACTERS, "characters of text")
            block = Block("heading" if is_heading else style.kind, clean(text), style.level)
            blocks, linked = text_blocks(text) if style.preformatted else [block], _linked_share(runs)
            self.rendered += [RenderedBlock(block, style.element, linked) for block in blocks if block.text]
        self.rendered += [RenderedBlock(Block("paragraph", ""), element) for element in self.embedded]
        self.embedded = []
        limit(len(self.rendered), MAX_BLOCKS, "paragraphs")

    def end_table(self) -> None:
        rows, self.rows = self.rows, []
        for number, block in table_blocks([cells for cells, _, _ in rows]) if rows else ():
            self.rendered.append(RenderedBlock(block, *rows[number][1:]))
            self.characters += len(block.text)
            limit(self.characters, MAX_CHARACTERS, "characters of text")


def _is_bold(runs: list[_Run]) -> bool:
    return {style.bold for text, style in runs if text.strip()} == {True}


def _linked_share(runs: list[_Run]) -> float:
    sizes = [(len(text.strip()), style.link) for text, style in runs]
    # A link that was never closed runs on over whole paragraphs.
    return sum(size for size, link in sizes if link and size < _LONGEST_LINK) / max(1, sum(size for size, _ in sizes))


def _without_hidden_words(runs: list[_Run]) -> list[_Run]:
    """Hidden words among visible ones are no part of the sentence. Hidden sentences wait behind a "Read more"."""
    if {style.hidden for text, style in runs if text.strip()} != {True, False}:
        return runs
    groups = [list(group) for _, group in groupby(runs, lambda run: run[1].hidden)]
    texts = ["".join(text for text, _ in group).strip() for group in groups]
    kept = []
    for group, text, after in zip(groups, texts, [*texts[1:], ""], strict=True):
        words = len(text.split())
        if after:
            is_sentence = ends_like_a_sentence(text) and not _GOES_ON.match(after)
        else:
            is_sentence = ends_like_a_sentence(text) or (words > 3 and text[0].isupper())
        if not group[0][1].hidden or is_sentence or words > _MOST_HIDDEN_WORDS:
            kept += group
    return kept


def lay_out(root: HtmlElement, appearance: Appearance) -> list[RenderedBlock]:
    page, styles = _Page(), [_Style(root)]
    walk = etree.iterwalk(root, events=("start", "end"))
    for event, element in walk:
        outer = styles[-1] if event == "start" else styles[-2]
        is_hidden = appearance.is_hidden(element)
        breaks = _BREAKING.fullmatch(element.tag) or element.get("role") in _BREAKING_ROLES
        # "We <div hidden>never</div> share it" shows as one line.
        breaks = breaks and not (is_hidden and (element.tail or "").lstrip()[:1].islower())
        in_grid = outer.in_data_table and (is_row(element) or (outer.in_row and is_cell(element)))
        if in_grid and is_cell(element):
            if event == "end" or is_cell(outer.element):
                page.end_cell(styles[-1])
        elif in_grid or (breaks and not outer.in_row):
            page.end_line(styles[-1])
            if is_table(element):
                page.end_table()
        elif breaks or element.tag == "button":
            page.write(" ", outer)
        if event == "end":
            styles.pop()
            page.write(element.tail, outer)
            continue
        style = replace(outer, element=element) if in_grid or (breaks and not outer.in_row) else outer
        # A hidden block is a collapsed section, in which words can be hidden again.
        if (hidden := (is_hidden or outer.hidden) and style is outer) != outer.hidden:
            style = replace(style, hidden=hidden)
        styles.append(style := _style(element, style))
        if appearance.is_struck(element) and element.text_content().strip():
            walk.skip_subtree()
        elif style.in_row and (symbol := symbol_of(element)):
            page.write(symbol, style)
            walk.skip_subtree()
        else:
            if element.tag in (("img", "svg") if style.in_row else ("img", *FRAME_TAGS)) and not is_hidden:
                page.embedded.append(element)
            if _UNSHOWN.fullmatch(element.tag):
                walk.skip_subtree()
            else:
                page.write(element.text, style)
    page.end_table()
    return page.rendered


def _style(element: HtmlElement, style: _Style) -> _Style:
    tag, role = element.tag, element.get("role")
    if tag == "a" and (address := element.get("href")) is not None:
        # A table of contents and a contact address are the policy's own.
        return replace(style, link=not re.search(r"#\w|^mailto:|^tel:", address))
    if tag in ("b", "strong", "th") or (tag == "button" and element.get("aria-expanded")):
        return replace(style, bold=True)
    if is_table(element):
        # A table within a cell is that cell's text.
        return replace(style, in_data_table=not style.in_row and holds_data(element))
    if is_row(element) and style.in_data_table:
        return replace(style, kind="header_row" if element.getparent().tag == "thead" else "row")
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
    if tag == "pre":
        return replace(style, preformatted=True)
    # A heading that was never closed ends at the next paragraph.
    return replace(style, kind="paragraph") if tag == "p" and style.kind == "heading" else style


def _is_section(item: HtmlElement) -> bool:
    """Accordions and numbered clauses are lists of whole sections."""
    return len(item) > 0 and item.xpath("boolean(h1|h2|h3|*/h2|*/h3|details|p[3]|div/p[2]|*[@aria-expanded])")
