"""The rows of a printed table as cells in columns, with the empty and the merged ones."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise

from smallprint.read.documents.document import clean, limit
from smallprint.read.documents.pdf.geometry import UNKNOWN_ICON, Box, Sheet
from smallprint.read.documents.pdf.table_rows import Row, Stack
from smallprint.read.documents.tables import MAX_COLUMNS, Cell
from smallprint.read.documents.ticks import is_answer, is_mark
from smallprint.read.documents.wrapped_lines import unbroken
from smallprint.read.sentences import ends_like_a_sentence

_Span = tuple[float, float]


@dataclass(eq=False)
class _Placed:
    """A cell's lines, and the first and last column that it covers."""

    lines: list[str]
    bold: bool
    first: int
    last: int


@dataclass(eq=False)
class _GridRow:
    cells: dict[int, _Placed]
    sheet: Sheet
    # A point within the row, in one of its own cells.
    at: Box


def table_cells(rows: Sequence[Row], vocabulary: set[str]) -> list[tuple[Cell, ...]]:
    spans = [[_span(stack) for stack in row] for row in rows]
    columns = _columns(spans)
    grid: list[_GridRow] = []
    for row, row_spans in zip(rows, spans, strict=True):
        placed = _GridRow({}, row[0].sheet, min((stack.box for stack in row), key=lambda box: box.y))
        for stack, span in zip(row, row_spans, strict=True):
            covered = _covered(span, columns)
            cell = placed.cells.setdefault(covered[0], _Placed([], stack.bold, covered[0], covered[-1]))
            cell.lines += [piece.text for piece in stack.pieces]
        grid.append(placed)
    return _with_gaps_filled(_joined(_joined(grid, _is_next_line), _goes_on_overleaf), columns, vocabulary)


def _span(stack: Stack) -> _Span:
    left, right = stack.walls or (stack.box.left, stack.box.right)
    return (left + 1.5, right - 1.5) if right - left > 4 else (left, right + 0.1)


def _covered(span: _Span, columns: Sequence[_Span]) -> list[int]:
    return [number for number, (left, right) in enumerate(columns) if span[0] <= right and left <= span[1]]


def _columns(rows: Sequence[Sequence[_Span]]) -> list[_Span]:
    """The narrowest stretches such that every cell covers at least one."""
    columns: list[_Span] = []
    for left, right in sorted({span for row in rows for span in row}, key=lambda span: span[1]):
        if not columns or left > columns[-1][1]:
            columns.append((left, right))
    limit(len(columns), MAX_COLUMNS, "columns in a table")
    # A centred header may miss the short cells below it. Two stretches are one column unless a row tells them apart.
    for _, edge in sorted((after[0] - before[1], before[1]) for before, after in pairwise(columns)):
        number = next(number for number, column in enumerate(columns) if column[1] == edge)
        pair = columns[number : number + 2]
        if not any({(0,), (1,)} <= {tuple(_covered(span, pair)) for span in row} for row in rows):
            columns[number : number + 2] = [(pair[0][0], pair[1][1])]
    return columns


def _joined(grid: Sequence[_GridRow], goes_on: Callable[[_GridRow, _GridRow], bool]) -> list[_GridRow]:
    rows = list(grid[:1])
    for row in grid[1:]:
        if not goes_on(above := rows[-1], row):
            rows.append(row)
            continue
        for column, cell in row.cells.items():
            if above.cells.setdefault(column, cell) is not cell:
                above.cells[column].lines += cell.lines
        above.sheet, above.at = row.sheet, row.at
    return rows


def _is_next_line(above: _GridRow, row: _GridRow) -> bool:
    """Each line of a cell that is alone in its row came as a row of its own."""
    if row.sheet is not above.sheet or row.sheet.is_ruled_between(above.at, row.at):
        return False
    if 0 not in row.cells:
        is_worded = not any(is_answer(cell.lines[0]) or is_mark(cell.lines[0]) for cell in row.cells.values())
        return is_worded and (len(row.cells) == 1 or (0 not in above.cells and len(above.cells) == 1))
    is_close = row.at.top - above.at.bottom < 0.3 * row.at.height
    return (
        len(row.cells) == len(above.cells) == 1 and 0 in above.cells and (is_close or bool(row.sheet.walls_of(row.at)))
    )


def _goes_on_overleaf(above: _GridRow, row: _GridRow) -> bool:
    if above.sheet is row.sheet:
        return False
    pairs = [
        (above.cells[column].lines[-1], cell.lines[0]) for column, cell in row.cells.items() if column in above.cells
    ]
    if all(cell.bold for cell in above.cells.values()) or any(is_answer(end) or is_mark(end) for end, _ in pairs):
        return False
    is_cut = any(start[0].islower() and " " in end and not ends_like_a_sentence(end) for end, start in pairs)
    return is_cut or above.cells.keys() != row.cells.keys()


def _with_gaps_filled(rows: list[_GridRow], columns: Sequence[_Span], vocabulary: set[str]) -> list[tuple[Cell, ...]]:
    table = []
    above: dict[int, Cell] = {}
    for before, row in zip([None, *rows], rows, strict=False):
        cells, column = [], 0
        while column < len(columns):
            if placed := row.cells.get(column):
                placed.last = min([placed.last, *(first - 1 for first in row.cells if first > column)])
                text = unbroken(placed.lines, vocabulary)
                has_picture = UNKNOWN_ICON in text and not clean(text)
                cells.append(Cell(text, placed.bold, placed.last - placed.first + 1, has_picture=has_picture))
                above |= dict.fromkeys(range(column, placed.last + 1), cells[-1])
            elif before and _is_merged_upwards(before, row, columns[column]):
                above[column].rows += column == 0 or above[column] is not above[column - 1]
            else:
                above[column] = Cell()
                cells.append(above[column])
            column = placed.last + 1 if placed else column + 1
        table.append(tuple(cells))
    return table


def _is_merged_upwards(above: _GridRow, row: _GridRow, column: _Span) -> bool:
    """Whether the line above the row stops short of this column."""
    if above.sheet is not row.sheet:
        return False
    rules = row.sheet.horizontal
    return row.sheet.is_ruled_between(above.at, row.at) and not rules.between(above.at.y, row.at.y, sum(column) / 2)
