"""Paragraphs from lines that were broken to fit a width, as in a PDF or hard-wrapped text."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby, pairwise
from statistics import median

from data_prep.flows.units import CELL_SEPARATOR, Kind
from smallprint.read.documents.document import BULLET, MAX_BLOCKS, NUMBER, Block, clean, limit
from smallprint.read.documents.tables import Cell, table_blocks
from smallprint.read.sentences import ends_like_a_sentence

_RULE = re.compile(r"[-=_*~#+|:\s]*")
_WORD = re.compile(r"\w+(?:-\w+)*")
_WIDEST_WRAP = 160
# Paragraphs are really lines if this many break off in mid-sentence, and are then this share of the usual line or more.
_FEWEST_BROKEN_PARAGRAPHS, _FULL_LINE = 5, 0.75
# No line ends so, whatever the width.
_DANGLING = re.compile(r"\b(?:we|do|will|not|never|the|your|our|any)$", re.IGNORECASE)


@dataclass(frozen=True)
class WrappedLine:
    """Positions are in characters. `room` is what was left of the width, and `apart` says that a gap precedes it."""

    text: str
    indent: float
    room: float
    apart: bool
    heading: bool = False
    # Only for a row of a table.
    cells: tuple[Cell, ...] = ()


def text_blocks(text: str) -> list[Block]:
    rows = [row.rstrip() for row in text.splitlines()]
    limit(len(rows), 2 * MAX_BLOCKS, "lines")
    width = _wrap_width(rows)
    filled = [not _RULE.fullmatch(row) for row in rows]
    # Some editors put an empty line after every line.
    double_spaced = width < _WIDEST_WRAP and not any(a and b for a, b in pairwise(filled))
    lines, gap = [], 0
    for row, has_text in zip(rows, filled, strict=True):
        if has_text:
            indent = len(row.expandtabs(4)) - len(row.expandtabs(4).lstrip())
            room = width - len(row) if len(row) <= _WIDEST_WRAP else float("inf")
            lines.append(WrappedLine(row.strip(), indent, room, gap > double_spaced, cells=_typed_cells(row)))
        # The rule between two rows of a table does not part them.
        gap = 0 if has_text else gap + (not (row.strip() and lines and lines[-1].cells))
    return join_lines(_in_columns(lines))


def _typed_cells(row: str) -> tuple[Cell, ...]:
    """The cells of a line with bars or tabs between them."""
    text = row.strip()
    marker = BULLET.match(text) or NUMBER.match(text)
    if CELL_SEPARATOR in text:
        return tuple(map(Cell, (text[1:-1] if text[0] == text[-1] == "|" else text).split("|")))
    return tuple(map(Cell, row.split("\t"))) if "\t" in text[marker.end() if marker else 0 :] else ()


def _in_columns(lines: list[WrappedLine]) -> Iterator[WrappedLine]:
    """A spreadsheet puts one tab after each cell, even an empty one, but a person types as many as line them up."""
    for is_table, group in groupby(lines, lambda line: bool(line.cells)):
        rows = list(group)
        if not is_table:
            yield from rows
            continue
        filled = [tuple(cell for cell in row.cells if cell.text.strip()) for row in rows]
        is_lined_up = len(set(map(len, filled))) == 1 and any(len(row.cells) != len(rows[0].cells) for row in rows)
        is_lined_up |= any(not cell.text for cell in rows[0].cells[1:]) and all(
            len(row) <= len(filled[0]) for row in filled
        )
        yield from (replace(row, cells=cells) if is_lined_up else row for row, cells in zip(rows, filled, strict=True))


def _wrap_width(rows: list[str]) -> float:
    """The width at which lines break in mid-sentence, which is infinite if they do not."""
    filled = [row for row in rows if row]
    broken = sorted(
        len(row)
        for row, after in pairwise(filled)
        if 25 < len(row) <= _WIDEST_WRAP and row[-1] not in ".:;!?" and after.lstrip()[0].islower()
    )
    if not broken:
        return float("inf")
    width = broken[(len(broken) - 1) * 8 // 10]
    longer = sum(len(row) > width + 15 for row in filled)
    return width if longer < max(len(filled) / 5, len(broken)) else float("inf")


def join_lines(lines: Iterable[WrappedLine]) -> list[Block]:
    paragraphs: list[list[WrappedLine]] = []
    for line in lines:
        if paragraphs and _continues(paragraphs[-1][-1], line):
            paragraphs[-1].append(line)
        else:
            paragraphs.append([line])
    vocabulary = words_in(line.text for paragraph in paragraphs for line in paragraph)
    blocks: list[Block] = []
    margin = 0.0
    for paragraph in paragraphs:
        first = paragraph[0]
        if first.cells:
            blocks += [block for _, block in table_blocks([line.cells for line in paragraph])]
            continue
        text = unbroken([line.text for line in paragraph], vocabulary)
        in_list = bool(blocks) and (blocks[-1].kind == "item" or blocks[-1].text.endswith(":"))
        is_numbered = bool(NUMBER.match(text))
        indent = min(line.indent for line in paragraph)
        title = all(line.heading for line in paragraph) and len(text.split()) <= 20
        kind: Kind = "paragraph"
        # A browser prints bullets as drawings, which leaves only the indent.
        if BULLET.match(text) or ((in_list or is_numbered) and 1.5 < indent - margin < 20 and not title):
            kind = "item"
        elif title:
            kind = "heading"
        else:
            margin = indent
        blocks.append(Block(kind, clean(text), 1 + round(first.indent / 2) if kind == "item" else 0))
    return blocks


def _continues(line: WrappedLine, after: WrappedLine) -> bool:
    if line.cells or after.cells:
        return bool(line.cells and after.cells) and not (after.apart and len(line.cells) != len(after.cells))
    finished = _is_finished(line.text)
    needed = len(after.text.split(maxsplit=1)[0]) + 1
    was_wrapped = not finished and line.room < needed
    # A dash within a sentence may happen to open a line, and words in bold may happen to fill one.
    is_dash = (
        after.text[0] in "\u2013\u2014"
        and was_wrapped
        and line.text[0] != after.text[0]
        and after.indent <= line.indent + 1
    )
    if after.apart or (BULLET.match(after.text) and not is_dash):
        return False
    if line.heading != after.heading:
        return was_wrapped or (not finished and after.text[0].islower() and line.room < needed + 20)
    if finished and (NUMBER.match(after.text) or after.indent > line.indent + 1.5) and not _is_marked(line.text):
        return False
    if NUMBER.match(after.text) and (finished or _is_marked(line.text)):
        return False
    slack = 0 if finished else 6 if after.text[0].isupper() or after.text[0].isdigit() else 20
    return line.room < needed + slack or (after.text[0].islower() and bool(_DANGLING.search(line.text[-7:])))


def _is_marked(text: str) -> bool:
    return bool(BULLET.match(text) or NUMBER.match(text))


def with_lines_joined(blocks: Sequence[Block]) -> list[Block]:
    """Text pasted from a PDF into a page or a word processor has a paragraph for each line. They are joined again."""
    widths = [
        len(block.text)
        for block, after in pairwise(blocks)
        if _breaks_off(block, after) and not block.text[0].islower() and after.text[0].islower()
        if _WIDEST_WRAP / 3 < len(block.text) <= _WIDEST_WRAP
    ]
    if len(widths) < _FEWEST_BROKEN_PARAGRAPHS:
        return list(blocks)
    shortest, paragraphs = _FULL_LINE * median(widths), [[blocks[0]]]
    for block, after in pairwise(blocks):
        # The items of a list without bullets also open in lower case, but so does the first of them.
        is_list = paragraphs[-1][0].text[0].islower()
        if _breaks_off(block, after) and len(block.text) >= shortest and not is_list:
            paragraphs[-1].append(after)
        else:
            paragraphs.append([after])
    vocabulary = words_in(block.text for block in blocks)
    return [replace(lines[0], text=unbroken([line.text for line in lines], vocabulary)) for lines in paragraphs]


def _breaks_off(block: Block, after: Block) -> bool:
    is_prose = block.kind in ("paragraph", "item") and after.kind == "paragraph"
    return is_prose and not _is_finished(block.text) and not _is_marked(after.text)


def _is_finished(text: str) -> bool:
    return ends_like_a_sentence(text) or text.endswith((":", ";", "; and", "; or"))


def words_in(texts: Iterable[str]) -> set[str]:
    return {word for text in texts for word in _WORD.findall(text.lower())}


def unbroken(lines: Sequence[str], vocabulary: set[str]) -> str:
    """The lines as one, without the hyphens that only break a word. `vocabulary` has the document's words."""
    parts = []
    for text, after in pairwise(lines):
        if text.endswith("\xad"):
            parts.append(text)
        elif text.endswith("-") and text[-2:-1].isalnum():
            head, tail = _WORD.findall(text[-40:])[-1], "".join(_WORD.findall(after[:40])[:1])
            parts.append(text if _is_compound(head, tail, vocabulary) else text[:-1])
        else:
            parts.append(text + " ")
    return "".join([*parts, *lines[-1:]])


def _is_compound(head: str, tail: str, vocabulary: set[str]) -> bool:
    """Whether a hyphen at the end of a line belongs to the word, as in "third-party" and not in "infor-mation"."""
    if (head + tail).lower() in vocabulary:
        return False
    if f"{head}-{tail}".lower() in vocabulary or (tail[:1].isupper() and not head.isupper()) or not head.isalpha():
        return True
    return head.lower() in ("third", "first", "non", "opt", "e", "self", "interest", "cross", "web", "location")
