"""A table from any format as blocks, one a row, in which every cell stays under the name of its column."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from data_prep.flows.units import CELL_SEPARATOR
from smallprint.read.documents.document import BULLET, MAX_CHARACTERS, Block, clean, limit
from smallprint.read.documents.ticks import is_answer, with_answers

MAX_COLUMNS = 100
# A table with a longer cell and no header is the layout of a page.
LONGEST_CELL = 1500
# A cell that is to span the whole table often claims a hundred columns.
_WIDEST_CELL = 30
_MOST_HEADER_LEVELS = 3


@dataclass(eq=False)
class Cell:
    """`heading` is for one that is marked as such, or is all in bold. `has_picture` is for one that holds no more."""

    text: str = ""
    heading: bool = False
    columns: int = 1
    rows: int = 1
    has_picture: bool = False


Row = Sequence[Cell]


def table_blocks(rows: Sequence[Row]) -> Iterator[tuple[int, Block]]:
    """Each block with the number of its row."""
    grid = _without_spacers(_grid(_in_words(rows)))
    limit(sum(len(cell.text) for row in grid.values() for cell in row), MAX_CHARACTERS, "characters of text")
    has_answers = any(map(_has_answer, grid.values()))
    all_bold = all(map(_is_marked, grid.values()))
    waiting = list(grid)[::-1]
    header: Block | None = None
    # A line across the table ends what the header introduces, so the rows after it get the header again.
    is_first, after_header, after_band = True, False, False
    while waiting:
        row = grid[number := waiting.pop()]
        if _is_band(row, is_first or not has_answers) or (not header and _is_bulleted(row)):
            yield number, Block("item", _filled(row)[-1].text, 1)
            after_band = True
        elif (is_first and _names_columns(row, [grid[each] for each in waiting])) or (
            _is_marked(row) and len(_filled(row)) > 1 and not (_has_answer(row) or after_header or all_bold)
        ):
            levels = [row]
            while waiting and len(levels) < _MOST_HEADER_LEVELS and _subdivides(levels[-1], grid[waiting[-1]]):
                levels.append(grid[waiting.pop()])
            header = Block("header_row", join_cells(_column_names(levels)))
            yield number, header
            is_first, after_header, after_band = False, True, False
        else:
            if header and after_band:
                yield number, header
            has_picture = bool(header) and any(cell.has_picture for cell in row[1:])
            yield number, Block("row", join_cells([cell.text for cell in row]), has_picture=has_picture)
            is_first = after_header = after_band = False


def _in_words(rows: Sequence[Row]) -> list[Row]:
    # A bar within a cell would count as its end.
    texts = [clean(cell.text).replace(CELL_SEPARATOR.strip(), "/") for row in rows for cell in row]
    worded = iter(zip(texts, with_answers(texts), strict=True))
    result: list[Row] = []
    for row in rows:
        cells: list[Cell] = []
        for cell in row:
            text, answer = next(worded)
            # Before a row's first words, a tick or a dot is a bullet and an X is a name.
            opens_row = not any(each.text for each in cells) and len(row) == 2 and BULLET.match(text + " ")
            cells.append(replace(cell, text=text if opens_row or (not cells and text.isalpha()) else answer))
        result.append(cells)
    return result


def _grid(rows: Sequence[Row]) -> list[list[Cell]]:
    """A merged cell is in every place that it covers."""
    places: list[dict[int, Cell]] = [{} for _ in rows]
    for number, row in enumerate(rows):
        column = 0
        for cell in row:
            while column in places[number]:
                column += 1
            end = column + min(cell.columns, _WIDEST_CELL)
            limit(end, MAX_COLUMNS, "columns in a table")
            for covered in places[number : number + cell.rows]:
                covered |= dict.fromkeys(range(column, end), cell)
            column = end
    width = max((column + 1 for row in places for column in row), default=0)
    # A row of one cell is as wide as the table, whatever it says.
    return [
        [row.get(column) or (row[0] if len(row) == 1 and 0 in row else Cell()) for column in range(width)]
        for row in places
    ]


def _without_spacers(grid: list[list[Cell]]) -> dict[int, list[Cell]]:
    """The rows by their number, without rows and columns that hold nothing of their own."""
    rows = {number: row for number, row in enumerate(grid) if _filled(row)}
    records = [row for row in rows.values() if not _spans(row)]
    used = {column for row in records for column, cell in enumerate(row) if cell.text and row.index(cell) == column}
    columns = sorted(used) or [0]
    return {
        number: _filled(row) * len(columns) if _spans(row) else [row[column] for column in columns]
        for number, row in rows.items()
    }


def _filled(row: Row) -> list[Cell]:
    return [cell for cell in dict.fromkeys(row) if cell.text]


def _spans(row: Row) -> bool:
    return len(_filled(row)) == 1 and len(row) > 1 and row[0] is row[1] and bool(row[0].text)


def _is_marked(row: Row) -> bool:
    return all(cell.heading for cell in _filled(row))


def _has_answer(row: Row) -> bool:
    # "No" and "No." may name a first column of numbers.
    return any(is_answer(cell.text) for cell in row[1:])


def _is_band(row: Row, may_be_unmerged: bool) -> bool:
    """A title or a note across the table. Markdown cannot merge cells, so there it is a bold first cell."""
    return _spans(row) or (may_be_unmerged and len(row) > 1 and _filled(row) == [row[0]] and row[0].heading)


def _is_bulleted(row: Row) -> bool:
    return len(cells := _filled(row)) == 2 and bool(BULLET.fullmatch(cells[0].text + " "))


def _names_columns(row: Row, below: Sequence[Row]) -> bool:
    if _has_answer(row):
        return False
    if _is_marked(row) or (any(map(_has_answer, below)) and not any(cell.text.endswith(".") for cell in row)):
        return True
    names_its_row = row[0].heading and row[0].text and all(other[0].heading for other in below)
    return not names_its_row and not any(re.search(r"[.\d@]", cell.text) for cell in row)


def _subdivides(upper: Row, lower: Row) -> bool:
    """Whether the lower row names the parts of a header's cell, as "Advertisers" may under "Shared with"."""
    is_shared = any(
        left.text and (right is left or not right.text) and first is not second and second.text
        for (left, right), (first, second) in zip(pairwise(upper), pairwise(lower), strict=True)
    )
    # The first column is named only once.
    is_header = _is_marked(lower) or lower[0] is upper[0] or not (lower[0].text and upper[0].text)
    return is_shared and is_header and not _has_answer(lower)


def _column_names(levels: Sequence[Row]) -> list[str]:
    rows = [list(level) for level in levels]
    # Where cells could not be merged, an empty one above a name belongs to the one before it.
    for upper, lower in pairwise(rows):
        for column in range(1, len(upper)):
            if not upper[column].text and lower[column].text and lower[column - 1].text:
                upper[column] = upper[column - 1]
    return [" ".join(cell.text for cell in _filled(column)) for column in zip(*rows, strict=True)]


def join_cells(texts: Iterable[str]) -> str:
    return " ".join(CELL_SEPARATOR.join(texts).split())
