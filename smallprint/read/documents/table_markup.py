"""The tables of a page, by their tags or their ARIA roles, and which of them hold data."""

import re

from lxml.html import HtmlElement

from smallprint.read.documents.appearance import symbol_of
from smallprint.read.documents.tables import LONGEST_CELL
from smallprint.read.documents.ticks import is_answer, is_mark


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
