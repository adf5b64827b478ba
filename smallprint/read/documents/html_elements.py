"""What a page's markup and its own style sheets say of an element: struck out, hidden, a tick, or part of a table."""

import re
from collections.abc import Iterator
from string import ascii_lowercase

from lxml.html import HtmlElement

from smallprint.read.documents.tables import LONGEST_CELL
from smallprint.read.documents.ticks import CROSS, TICK, icon_words, in_symbol_font, is_answer, is_mark, symbol_named

_STRUCK_TAGS = ("del", "s", "strike")
_STRUCK = re.compile(r"text-decoration(?:-line)?\s*:[^;]{0,60}line-through", re.I)
_HIDDEN = re.compile(
    r"(?<![\w-])(?:display\s*:\s*none|visibility\s*:\s*hidden|color\s*:\s*transparent|left\s*:\s*-\d{4}"
    r"|(?:font-size|opacity)\s*:\s*0(?:px|pt|r?em|%)?\s*(?:[;!]|$))",
    re.I,
)
_SHOWN = re.compile(r"display\s*:\s*(?:inline|block|flex|table)|visibility\s*:\s*visible|opacity\s*:\s*1", re.I)
# The usual names in style sheets that were not saved with the page.
_STRUCK_CLASSES = {"line-through", "strikethrough", "text-decoration-line-through"}
_HIDDEN_CLASSES = {"hidden", "d-none", "sr-only", "visually-hidden", "screen-reader-text"}
_SHOWN_WHEN_WIDE = re.compile(r"\b(?:sm|md|lg|xl)[:-](?:inline|block|flex|table)")
_PLAIN_SELECTOR = re.compile(r"[a-z]*[.#][\w-]+")
_FONT = re.compile(r"font-family\s*:\s*([^;,]+)", re.I)
_ICON_FONT_CLASS = re.compile(r"material-(?:icons|symbols)")


class Appearance:
    """Only rules for one class or id are followed, and none that depend on the screen."""

    def __init__(self, root: HtmlElement) -> None:
        self._struck = {"." + name for name in _STRUCK_CLASSES}
        self._hidden = {"." + name for name in _HIDDEN_CLASSES}
        shown: set[str] = set()
        for sheet in root.iter("style"):
            for selectors, declarations, depth in _rules(sheet.text or ""):
                plain = [each for each in selectors if _PLAIN_SELECTOR.fullmatch(each)]
                if _SHOWN.search(declarations):
                    shown.update(name for each in selectors for name in re.findall(r"[.#][\w-]+", each.split()[-1]))
                if depth == 1 and sheet.get("media") != "print":
                    self._struck.update(plain if _STRUCK.search(declarations) else ())
                    self._hidden.update(plain if _HIDDEN.search(declarations) else ())
        self._hidden = {selector for selector in self._hidden if selector.lstrip(ascii_lowercase) not in shown}

    def is_struck(self, element: HtmlElement) -> bool:
        return element.tag in _STRUCK_TAGS or _has(element, _STRUCK, self._struck)

    def is_hidden(self, element: HtmlElement) -> bool:
        if _SHOWN_WHEN_WIDE.search(element.get("class", "")):
            return False
        return element.get("hidden") is not None or _has(element, _HIDDEN, self._hidden)


def _rules(sheet: str) -> Iterator[tuple[list[str], str, int]]:
    """Each rule's selectors and declarations, and how deep it lies in braces."""
    parts = re.split(r"([{}])", re.sub(r"/\*.*?(?:\*/|\Z)", "", sheet, flags=re.S))
    depth = 0
    for number in range(1, len(parts), 2):
        if parts[number] == "}" and number > 2 and parts[number - 2] == "{":
            selectors = map(str.strip, parts[number - 3].rpartition(";")[2].split(","))
            yield list(filter(None, selectors)), parts[number - 1], depth
        depth += 1 if parts[number] == "{" else -1


def _has(element: HtmlElement, declaration: re.Pattern[str], selectors: set[str]) -> bool:
    names = ["." + name for name in element.get("class", "").split()] + ["#" + element.get("id", "")]
    is_selected = any(name in selectors or element.tag + name in selectors for name in names)
    return is_selected or bool(declaration.search(element.get("style", "")))


def symbol_of(element: HtmlElement) -> str | None:
    """The tick or cross that an element in a table shows, if it is an icon."""
    if element.tag == "input":
        is_box = element.get("type") in ("checkbox", "radio")
        return None if not is_box else CROSS if element.get("checked") is None else TICK
    text = (element.text or "").strip()
    if text and _ICON_FONT_CLASS.search(element.get("class", "")):
        return symbol_named(text)
    if len(text) == 1 and not len(element):
        font = element.get("face") or "".join(_FONT.findall(element.get("style", "")))
        return symbol if (symbol := in_symbol_font(text, font)) != text else None
    if element.tag != "svg" and (text or len(element)):
        return None
    label = label_of(element)
    if is_mark(label):
        return label
    if icon_words(label):
        return symbol_named(label)
    addresses = (part.get(key, "") for part in element.iter() for key in ("src", "href", "xlink:href", "data-icon"))
    files = (re.split("[/#]", each.partition("?")[0])[-1] for each in addresses if not each.startswith("data:"))
    return next(filter(None, map(symbol_named, [*files, *element.get("class", "").split()])), None)


def label_of(element: HtmlElement) -> str:
    """What a picture says to those who cannot see it."""
    labels = (element.get("alt"), element.get("aria-label"), element.get("title"), element.findtext("title"))
    return next(filter(None, labels), "").strip()


def size_of(element: HtmlElement, side: str) -> int | None:
    """Its `width` or `height` in pixels, if its markup gives it."""
    style = re.search(rf"(?<![\w-]){side}\s*:\s*(\d{{1,5}})(?:\.\d+)?(?:px|\s*(?:[;!]|$))", element.get("style", ""))
    size = style or re.fullmatch(r"(\d{1,5})(?:px)?", element.get(side, ""))
    return int(size[1]) if size else None


def is_table(element: HtmlElement) -> bool:
    return element.tag == "table" or element.get("role") in ("table", "grid")


def is_row(element: HtmlElement) -> bool:
    return element.tag == "tr" or element.get("role") == "row"


def is_cell(element: HtmlElement) -> bool:
    return element.tag == "td" or element.get("role") in ("cell", "gridcell") or is_header_cell(element)


def is_header_cell(element: HtmlElement) -> bool:
    return element.tag == "th" or element.get("role") in ("columnheader", "rowheader")


def span_of(cell: HtmlElement, attribute: str) -> int:
    number = re.match(r"\s*([0-9]{1,4})", cell.get(attribute) or cell.get(f"aria-{attribute}", ""))
    return max(1, int(number[1])) if number else 1


def holds_data(table: HtmlElement) -> bool:
    """Whether its rows are records, and not the columns of the page."""
    if table.tag != "table":
        return True
    rows = [list(row.iterchildren("td", "th")) for row in table.xpath("tr|*/tr|*/*/tr[not(../../self::table)]")]
    has_header = any(sum(cell.tag == "th" for cell in row) > 1 for row in rows)
    within = next(table.iterdescendants("h1", *([] if has_header else ["table"])), None)
    if within is not None or (table.get("role") == "presentation" and not has_header):
        return False
    texts = [[cell.text_content().strip() for cell in row] for row in rows]
    records = sum(sum(map(_says_something, row, said)) > 1 for row, said in zip(rows, texts, strict=True))
    if any(cell.tag == "th" for row in rows for cell in row):
        return records > 0
    return records > 1 and max(len(text) for row in texts for text in row) < LONGEST_CELL


def _says_something(cell: HtmlElement, text: str) -> bool:
    """A bullet or a letter before the words is only the layout of a list."""
    if len(text) > 1:
        return True
    return cell.getprevious() is not None and (is_mark(text) or is_answer(text) or any(map(symbol_of, cell.iter())))
