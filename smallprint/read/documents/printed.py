"""From lines placed on pages to running text: margins dropped, table rows joined, gaps measured."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import pairwise
from statistics import median

from data_prep.flows.units import CELL_SEPARATOR
from smallprint.read.documents.lines import Line
from smallprint.read.documents.tables import Cell

_PAGE_NUMBER = re.compile(r"\W{0,3}(?:page )?#(?: ?(?:of|/) ?#)?\W{0,3}")


@dataclass
class Printed:
    """A line on a page, in points from its lower left corner."""

    text: str
    left: float
    right: float
    top: float  # the bottom of its first line, where a table row has several
    bottom: float
    height: float
    bold: bool
    last_cell: float | None = None  # where the last cell of a table row begins


def _without_margins(pages: list[list[Printed]]) -> list[list[Printed]]:
    """Drop page numbers, and outer lines that recur at one height on half of the pages."""

    def key(line: Printed) -> tuple[str, int]:
        return re.sub(r"\d+", "#", line.text.lower()), round(line.bottom / 4)

    by_height = [sorted(page, key=lambda line: line.bottom) for page in pages]
    outer = [{key(line) for line in page[:3] + page[-3:]} for page in by_height]
    counts = Counter(place for places in outer for place in places)
    anywhere = Counter(key(line)[0] for page in pages for line in page)
    margins = {place for place, count in counts.items() if count >= max(2, len(pages) / 2, anywhere[place[0]] * 0.6)}
    margins |= {
        key(line) for page in by_height for line in page[:1] + page[-1:] if _PAGE_NUMBER.fullmatch(key(line)[0])
    }
    return [[line for line in page if key(line) not in margins] for page in pages]


def _with_rows_joined(page: list[Printed]) -> list[Printed]:
    """A table is printed cell by cell, so a line that goes back up and to the right begins the next cell."""
    lines: list[Printed] = []
    for line in page:
        row = lines[-1] if lines else None
        if row and 0 < line.bottom - row.bottom < 12 * line.height and line.left > (row.last_cell or row.right):
            row.text, row.last_cell = row.text + CELL_SEPARATOR + line.text, line.left
        elif row and row.last_cell and line.left >= row.last_cell - 1 and 0 < row.bottom - line.bottom < 2 * row.height:
            row.text, row.last_cell = f"{row.text} {line.text}", line.last_cell or row.last_cell
        else:
            lines.append(row := line)
        row.bottom = line.bottom
        while len(lines) > 1 and _is_in_first_cell(lines[-2], row, max(line.bottom, row.top)):
            above = lines.pop(-2)
            row.text, row.top = f"{above.text} {row.text}", above.top
    return lines


def _is_in_first_cell(line: Printed, row: Printed, top: float) -> bool:
    if not row.last_cell or line.last_cell or line.text.endswith((":", ".")) or line.bold != row.bold:
        return False
    return abs(line.left - row.left) < 1 and line.right < row.last_cell and line.bottom - top < 1.3 * row.height


def running_lines(pages: list[list[Printed]]) -> list[Line]:
    pages = [_with_rows_joined(page) for page in _without_margins(pages)]
    printed = [line for page in pages for line in page]
    if not printed:
        return []
    height = median(line.height for line in printed for _ in range(0, len(line.text), 20))
    character = max(0.1, median((line.right - line.left) / len(line.text) for line in printed))
    margin = min(line.left for line in printed)
    # The step from line to line within a paragraph.
    steps = [
        step
        for line, after in pairwise(printed)
        if after.text[0].islower() and 0 < (step := line.bottom - after.bottom) < 3 * height
    ]
    leading = median(steps) if steps else 1.2 * height
    lines = []
    for page in pages:
        for number, line in enumerate(page):
            before = page[number - 1] if number else line
            step = before.bottom - line.top
            # A column's right edge shows in the nearby lines that overlap this one.
            nearby = page[max(0, number - 12) : number + 13]
            edge = max(other.right for other in [line, *nearby] if other is line or other.left <= line.right)
            room = (edge - line.right) / character
            if line.right - line.left < 25 * character:
                room = max(room, 30)
            lines.append(
                Line(
                    line.text,
                    (line.left - margin) / character,
                    room,
                    apart=step > 1.25 * leading * max(1, line.height / height),
                    heading=line.bold or line.height > 1.15 * height,
                    cells=tuple(map(Cell, line.text.split(CELL_SEPARATOR))) if line.last_cell else (),
                )
            )
    return lines
