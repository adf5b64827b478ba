"""From sheets to the lines of one text: tables as rows of cells, and the other lines with their gaps measured."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from statistics import median

from smallprint.read.documents.document import clean
from smallprint.read.documents.pdf.geometry import Sheet, around
from smallprint.read.documents.pdf.pieces import Piece, pieces_of, without_margins
from smallprint.read.documents.pdf.table_columns import table_cells
from smallprint.read.documents.pdf.table_rows import is_table, rows_of, runs_of_rows, without_repeated_headers
from smallprint.read.documents.wrapped_lines import WrappedLine, words_in
from smallprint.read.sentences import ends_like_a_sentence

# A column's right edge shows in this many lines on either side.
_NEARBY_LINES = 12


def running_lines(sheets: Sequence[Sheet]) -> list[WrappedLine]:
    parts = list(_text_and_rows(without_margins(list(map(pieces_of, sheets)))))
    text = [part for part in parts if isinstance(part, Piece)]
    measured = _measured(text) if text else iter(())
    return [next(measured) if isinstance(part, Piece) else part for part in parts]


def _text_and_rows(pages: list[list[Piece]]) -> Iterator[Piece | WrappedLine]:
    vocabulary = words_in(piece.text for page in pages for piece in page)
    for run in runs_of_rows(list(without_repeated_headers(list(map(rows_of, pages))))):
        if is_table(run):
            table = table_cells(run, vocabulary)
            yield from (WrappedLine("", 0, 0, apart=number == 0, cells=cells) for number, cells in enumerate(table))
            continue
        lines: list[Piece] = []
        for piece in (piece for row in run for stack in row for piece in stack.pieces):
            last = lines[-1] if lines else None
            if last and last.sheet is piece.sheet and last.box.is_level_with(piece.box) and last.box.x < piece.box.x:
                box = last.box._replace(right=around([last.box, piece.box]).right)
                lines[-1] = replace(last, text=f"{last.text} {piece.text}", box=box, bold=last.bold and piece.bold)
            else:
                lines.append(piece)
        yield from (line for line in lines if clean(line.text))


def _measured(text: list[Piece]) -> Iterator[WrappedLine]:
    height = median(line.height for line in text for _ in range(0, len(line.text), 20))
    character = max(0.1, median(line.box.width / len(line.text) for line in text))
    margin = min(line.box.left - line.sheet.size.left for line in text)
    # The step from line to line within a paragraph.
    steps = [
        step
        for line, after in pairwise(text)
        if after.text[0].islower() and 0 < (step := after.box.bottom - line.box.bottom) < 3 * height
    ]
    leading = median(steps) if steps else 1.2 * height
    for number, line in enumerate(text):
        box, scale = line.box, max(1, line.height / height)
        nearby = text[max(0, number - _NEARBY_LINES) : number + _NEARBY_LINES + 1]
        rights = [
            each.box.right for each in nearby if each.sheet.size == line.sheet.size and each.box.left <= box.right
        ]
        room = (max([box.right, *rights]) - box.right) / character / scale
        # Short lines, such as an address, fill no column, unless the sentence goes on.
        goes_on = number + 1 < len(text) and text[number + 1].text[0].islower()
        yield WrappedLine(
            "• " + line.text if line.has_dot else line.text,
            (box.left - line.sheet.size.left - margin) / character,
            room if box.width > 25 * character or goes_on else max(room, 30),
            apart=number > 0 and _is_apart(text[number - 1], line, leading * scale),
            heading=line.bold or line.height > 1.15 * height,
        )


def _is_apart(before: Piece, line: Piece, leading: float) -> bool:
    if before.bold and not line.bold and before.height > 1.15 * line.height:
        return True
    if before.sheet is line.sheet:
        return line.box.bottom - before.box.bottom > 1.25 * leading
    page = before.sheet.size
    ended_early = page.bottom - before.box.bottom > 0.3 * page.height
    return before.text.endswith(":") or (ended_early and ends_like_a_sentence(before.text))
