"""Blocks as segments like OPP-115's: a paragraph with its heading, or a list with its introduction."""

import math
import re
import textwrap
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from data_prep.flows.units import CELL_SEPARATOR, Unit
from smallprint.read.documents.block_kinds import with_kinds
from smallprint.read.documents.document import Block, PlacedUnit
from smallprint.read.documents.tables import join_cells
from smallprint.read.sentences import ends_like_a_sentence, sentence_spans

MAX_WORDS = 200
_PIECE_WORDS = 80
_CONTEXT_WORDS = 80
_SHORT_CELL_WORDS = 12
_LISTED = ("item", "header_row", "row")


class SegmentLine(NamedTuple):
    """A block or a piece of one, with the block's number. A line that is repeated for context has none."""

    block: Block
    number: int | None


def text_of(lines: Sequence[SegmentLine]) -> str:
    return "\n".join(line.block.text for line in lines)


def units_of(segments: Sequence[Sequence[SegmentLine]]) -> Iterator[PlacedUnit]:
    for segment_number, lines in enumerate(segments):
        offset = 0
        for block, number in lines:
            is_prose = block.kind in ("paragraph", "item")
            for start, end in sentence_spans(block.text) if is_prose else [(0, len(block.text))]:
                if number is not None:
                    unit = Unit(text=block.text[start:end], kind=block.kind, level=block.level, block=number)
                    yield PlacedUnit(**unit, segment=segment_number, start=offset + start, end=offset + end)
            offset += len(block.text) + 1


def segment(blocks: Iterable[Block]) -> Iterator[list[SegmentLine]]:
    group: list[SegmentLine] = []
    for number, block in enumerate(with_kinds(blocks)):
        if group and _starts_group(group[-1].block, block):
            yield from _fit(group)
            group = []
        group.append(SegmentLine(block, number))
    if group:
        yield from _fit(group)


def _size(text: str) -> int:
    """Words, or what a text without spaces is worth in words."""
    return max(text.count(" ") + 1, len(text) // 8)


def _starts_group(previous: Block, block: Block) -> bool:
    if previous.kind == "heading":
        return False
    if block.kind == "paragraph":
        # A sentence that was broken in two goes on in lower case.
        return ends_like_a_sentence(previous.text) or not block.text[0].islower()
    return block.kind == "heading" or (block.kind == "header_row" and previous.kind == "row")


def _fit(group: list[SegmentLine]) -> Iterator[list[SegmentLine]]:
    """The group as one segment or, if it is long, as parts that each repeat what introduces their first line."""
    if sum(_size(block.text) for block, _ in group) <= MAX_WORDS:
        yield group
        return
    lines: list[SegmentLine] = []
    size = 0
    parents: list[Block] = []
    heading_only = True
    for block, block_number in group:
        while parents and _rank(parents[-1]) >= _rank(block):
            parents.pop()
        context = _context(parents) if block.kind in _LISTED else []
        context_size = sum(map(_size, context))
        room = MAX_WORDS - (size if heading_only and size <= _CONTEXT_WORDS else context_size)
        for number, piece in enumerate(
            _row_pieces(block.text, room) if block.kind == "row" else _pieces(block.text, room)
        ):
            if lines and (number or size + _size(piece) > MAX_WORDS):
                if [line.block.text for line in lines] != context:
                    yield lines
                    lines = [SegmentLine(Block("paragraph", text), None) for text in context]
                size = context_size
            lines.append(SegmentLine(replace(block, text=piece), block_number))
            size += _size(piece)
        heading_only &= block.kind == "heading"
        parents.append(lines[-1].block)
    yield lines


def _rank(block: Block) -> float:
    """A block is introduced by the nearest earlier blocks of lower rank."""
    return {"heading": -2, "paragraph": -1, "item": block.level, "header_row": 1e6, "row": math.inf}[block.kind]


def _context(parents: list[Block]) -> list[str]:
    """The introduction, parent items and header row, cut to their last sentences if they are long."""
    lines = [parent.text for parent in parents[-4:]]
    if sum(map(_size, lines)) > _CONTEXT_WORDS:
        lines = [line[sentence_spans(line)[-1][0] :] for line in lines]
    while sum(map(_size, lines)) > _CONTEXT_WORDS:
        lines = lines[1:] if len(lines) > 1 else [lines[0][-2 * _CONTEXT_WORDS :].partition(" ")[2] or lines[0][-9:]]
    return lines


def _row_pieces(row: str, room: int) -> Iterator[str]:
    """The row whole if it fits, or else cut at sentences into rows that keep its columns and repeat its short cells."""
    bar = CELL_SEPARATOR.strip()
    short = [cell if _size(cell.strip()) <= _SHORT_CELL_WORDS else "" for cell in row.split(bar)]
    repeated = _size(join_cells(short))
    if _size(row) <= room or len(short) == 1 or repeated > room / 2:
        yield from _pieces(row, room)
        return
    column = 0
    for piece in _pieces(row, room - repeated):
        cells = dict(enumerate(piece.split(bar), column))
        column += len(cells) - 1
        if any(cell.strip() and not short[number] for number, cell in cells.items()):
            yield join_cells(cell or cells.get(number, "") for number, cell in enumerate(short))


def _pieces(text: str, room: int) -> Iterator[str]:
    """The text whole if it fits, or else cut at sentences into pieces of about a usual paragraph."""
    if _size(text) <= room:
        yield text
        return
    piece = ""
    for start, end in sentence_spans(text):
        for part in _clauses(text[start:end], room):
            size = _size(piece) + _size(part)
            if piece and (size >= room or size - _size(part) / 2 > _PIECE_WORDS):
                yield piece
                piece = ""
            piece = f"{piece} {part}".lstrip()
    yield piece


def _clauses(sentence: str, room: int) -> Iterator[str]:
    if _size(sentence) <= room:
        yield sentence
        return
    for clause in re.split(r"(?<=[;,]) ", sentence):
        yield from [clause] if _size(clause) <= room else textwrap.wrap(clause, 2 * room - 2, break_on_hyphens=False)
