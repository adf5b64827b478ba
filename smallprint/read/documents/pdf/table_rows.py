"""Which pieces stand side by side. Programs draw a table cell by cell, and each cell line by line."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import median

from smallprint.read.documents.pdf.geometry import Box, Sheet, around
from smallprint.read.documents.pdf.pieces import Piece
from smallprint.read.documents.tables import LONGEST_CELL

# Cells that are mostly longer than this, with no border or header, are the columns of the page.
_COLUMN_CHARACTERS = 300
_MOST_LINES_BETWEEN_ROWS = 30


@dataclass(eq=False)
class Stack:
    """Pieces below one another: a cell, a column of the page, or one line of running text."""

    pieces: list[Piece]
    box: Box

    def add(self, piece: Piece, at_top: bool = False) -> None:
        self.pieces.insert(0 if at_top else len(self.pieces), piece)
        self.box = around([self.box, piece.box])

    @property
    def sheet(self) -> Sheet:
        return self.pieces[0].sheet

    @property
    def walls(self) -> tuple[float, float] | None:
        return self.sheet.walls_of(self.box)

    @property
    def bold(self) -> bool:
        return all(piece.bold for piece in self.pieces)


Row = list[Stack]


def rows_of(page: Sequence[Piece]) -> list[Row]:
    """A line of running text is a row of one stack."""
    drawn: list[Row] = []
    for piece in page:
        if drawn and _is_beside(drawn[-1], piece):
            drawn[-1].append(Stack([piece], piece.box))
        elif drawn and len(drawn[-1]) > 1 and _is_below(drawn[-1], piece) and not _is_under_header(drawn, piece):
            drawn[-1][-1].add(piece)
        else:
            drawn.append([Stack([piece], piece.box)])
    # Only the second cell shows that the lines before it were a first one.
    rows: list[Row] = []
    for row in drawn:
        while len(row) > 1 and rows and len(rows[-1]) == 1 and _is_in_first_cell(rows[-1][0].pieces[0], row):
            row[0].add(rows.pop()[0].pieces[0], at_top=True)
        rows.append(row)
    return rows


def _is_beside(row: Row, piece: Piece) -> bool:
    last, sheet = row[-1].box, piece.sheet
    if piece.box.left < last.right - 1:
        return False
    is_walled = sheet.vertical.between(last.right - 1, piece.box.left + 1, piece.box.y)
    if piece.box.y < max(stack.box.bottom for stack in row):
        # A line of a cell may be indented past the end of the line before it.
        return len(row) == 1 or bool(is_walled) or piece.box.y < last.bottom or not _is_walled(row)
    return bool(is_walled) and not sheet.is_ruled_between(last, piece.box) and row[-1].walls is not None


def _is_below(row: Row, piece: Piece) -> bool:
    last = row[-1].pieces[-1].box
    if (
        piece.box.left < row[-2].box.right - 1
        or piece.box.y < last.top
        or piece.sheet.is_ruled_between(last, piece.box)
    ):
        return False
    if _is_walled(row) and piece.sheet.walls_of(piece.box) == row[-1].walls:
        return True
    return piece.box.top - last.bottom < 4 * piece.height


def _is_under_header(drawn: Sequence[Row], piece: Piece) -> bool:
    """A page may open with the table's header again, and then the rest of a cell from the page before."""
    return len(drawn[-1]) > 2 and not piece.bold and all(map(_is_bold, reversed(drawn)))


def _is_walled(row: Row) -> bool:
    """Whether a line is drawn between its first two cells."""
    first, second = row[0].box, row[1].box
    return bool(row[0].sheet.vertical.between(first.right - 1, second.left + 1, second.y))


def _is_in_first_cell(piece: Piece, row: Row) -> bool:
    first, others, box = row[0].box, around(stack.box for stack in row[1:]), piece.box
    if box.right > others.left + 1 or box.y > first.bottom or piece.sheet.is_ruled_between(box, first):
        return False
    if _is_walled(row):
        return bool(piece.sheet.vertical.between(box.right - 1, others.left + 1, box.y))
    # A cell that is centred on its row reaches as far above the others as below them.
    if box.y > others.top - max(0, first.bottom - others.bottom):
        return True
    is_header = piece.bold and _is_bold(row) and box.shares_column(first)
    return (
        is_header and first.top - box.bottom < 0.15 * piece.height and abs(piece.height - row[0].pieces[0].height) < 0.5
    )


def without_repeated_headers(pages: Sequence[list[Row]]) -> Iterator[Row]:
    """The rows of all pages. A table that goes on overleaf may print its header again."""

    def key(row: Row) -> tuple[int, str]:
        return round(row[0].box.left), " ".join(piece.text for stack in row for piece in stack.pieces)

    for before, page in zip([[], *pages], pages, strict=False):
        records = [row for row in before if len(row) > 1]
        ends_in_table = records and (
            before[-1][0].walls or _lines_up(before[-1], records[-1]) or before[-1] is records[-1]
        )
        headers = {key(row) for row in before if len(row) > 1 or _is_bold(row)} if ends_in_table else set()
        yield from page[next((number for number, row in enumerate(page) if key(row) not in headers), 0) :]


def runs_of_rows(rows: Sequence[Row]) -> Iterator[list[Row]]:
    """Each run of rows that may be one table, over as many pages as it takes, and each other row alone."""
    start = 0
    while start < len(rows):
        end = start + 1
        if len(rows[start]) > 1:
            while taken := _rows_that_follow(rows, start, end):
                end += taken
        yield list(rows[start:end])
        start = end


def _rows_that_follow(rows: Sequence[Row], start: int, end: int) -> int:
    """How many more rows belong to the table. A row with one cell filled looks like running text."""
    following = rows[end : end + _MOST_LINES_BETWEEN_ROWS]
    if not following:
        return 0
    last = next(rows[number] for number in range(end - 1, start - 1, -1) if len(rows[number]) > 1)
    lone = next((number for number, row in enumerate(following) if len(row) > 1), len(following))
    first = following[0][0]
    if lone and _is_walled(rows[start]):
        return int(first.walls is not None)
    # What is left of a row at the top of the next page.
    if lone and first.sheet is not last[0].sheet and first.box.left > last[0].box.right and _lines_up([first], last):
        return 1
    if lone == len(following) or _is_walled(record := following[lone]) != _is_walled(rows[start]):
        return 0
    is_next_table = _is_bold(record) and not _is_bold(last)
    if _is_walled(record):
        # Two tables may share their outer walls, but hardly a third. Nor does a wall run from one to the other.
        gap = Box(record[-1].box.left, last[-1].box.bottom, record[-1].box.right, record[-1].box.top)
        is_joined = record[0].sheet is last[0].sheet and record[0].sheet.walls_of(gap) is not None
        fits = is_joined or len(_wall_places(record) & _wall_places(last)) > 2
    else:
        fits = _lines_up(record, last) or _lines_up(last, record)
    return lone + 1 if fits and not is_next_table and all(_lines_up(row, record) for row in following[:lone]) else 0


def _wall_places(row: Row) -> set[int]:
    return {round(x) for stack in row for x in stack.walls or ()}


def _is_bold(row: Row) -> bool:
    return all(stack.bold for stack in row)


def _lines_up(row: Row, other: Row) -> bool:
    """Whether none of its stacks reaches over two of the other's."""
    return all(sum(stack.box.shares_column(each.box) for each in other) <= 1 for stack in row)


def is_table(rows: Sequence[Row]) -> bool:
    """Whether a run is more than lines with gaps in them, or pages of text in columns."""
    if len(rows) > 1 and _is_walled(rows[0]):
        return True
    records = [row for row in rows if len(row) > 1]
    pairs = [(row, after) for row, after in pairwise(records) if row[0].sheet is after[0].sheet or _is_bold(row)]
    if not any(_lines_up(row, after) and _lines_up(after, row) for row, after in pairs):
        return False
    sizes = [sum(len(piece.text) for piece in stack.pieces) for row in rows for stack in row]
    return _is_bold(rows[0]) or (max(sizes) < LONGEST_CELL and median(sizes) < _COLUMN_CHARACTERS)
