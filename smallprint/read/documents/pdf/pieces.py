"""Words as pieces: the lines of a paragraph or of a table's cell, without the headers and footers of the pages."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import median

from smallprint.read.documents.document import NUMBER
from smallprint.read.documents.pdf.geometry import Box, Sheet, Word, around
from smallprint.read.documents.ticks import is_mark

_PAGE_NUMBER = re.compile(r"[^\w#]{0,3}(?:page )?#(?: ?(?:of|/) ?#)?[^\w#]{0,3}")
_MARGIN_LINES = 3
_WIDEST_SPACE = 0.7  # in heights of a line


@dataclass(eq=False)
class Piece:
    text: str
    box: Box
    # The usual height of its words, which a raised or larger one does not change.
    height: float
    bold: bool
    sheet: Sheet

    @property
    def has_dot(self) -> bool:
        box = self.box
        return any(box.top < dot.y < box.bottom and 0 < box.left - dot.x < 2.5 * self.height for dot in self.sheet.dots)


def pieces_of(sheet: Sheet) -> list[Piece]:
    level = (pair for pair in pairwise(sheet.words) if pair[0].box.is_level_with(pair[1].box))
    spaces = [gap for pair in level if 0 < (gap := _gap(*pair)) < _WIDEST_SPACE]
    usual = median(spaces) if spaces else 0
    # The spaces of justified text differ from line to line.
    space = usual if sum(abs(gap - usual) < 0.15 * usual for gap in spaces) > 0.75 * len(spaces) else None
    # A smaller gap also parts two cells if it ends where other pieces start.
    starts = Counter(round(words[0].box.left) for words in _split(sheet, space, set()))
    lines = _split(sheet, space, {left for left, count in starts.items() if count > 1})
    return [_piece(words, sheet) for words in lines if any(word.text for word in words)]


def _gap(before: Word, word: Word) -> float:
    """In heights of a line."""
    return (word.box.left - before.box.right) / max(1, min(before.box.height, word.box.height))


def _split(sheet: Sheet, space: float | None, column_starts: set[int]) -> list[list[Word]]:
    """`space` is the usual gap between words, if there is one."""
    lines = [list(sheet.words[:1])] if sheet.words else []
    for before, word in pairwise(sheet.words):
        gap = _gap(before, word)
        is_walled = sheet.vertical.between(before.box.right - 1, word.box.left + 1, word.box.y)
        if not before.box.is_level_with(word.box) or gap < -2 or is_walled:
            is_new = True
        elif len(lines[-1]) == 1 and _is_marker(before):
            # A tick may be a bullet, or all that its cell holds.
            is_new = word.is_icon or is_mark(word.text) or gap > (1.6 if before.is_icon or is_mark(before.text) else 4)
        elif word.is_icon or before.is_icon:
            is_new = gap > 1
        elif round(word.box.left) in column_starts:
            is_new = gap > 0.1 and abs(gap - space) > 0.18 * space if space else gap > _WIDEST_SPACE
        else:
            is_new = gap > (min(2.5 * space, 1.5) if space else 1.5)
        if is_new:
            lines.append([])
        lines[-1].append(word)
    return lines


def _is_marker(word: Word) -> bool:
    is_symbol = len(word.text) == 1 and not word.text.isalnum()
    return is_symbol or word.text == "o" or bool(NUMBER.fullmatch(word.text + " "))


def _piece(words: Sequence[Word], sheet: Sheet) -> Piece:
    own = words[1:] if len(words) > 1 and _is_marker(words[0]) else words
    usual = sorted((word.box for word in own), key=lambda box: box.height)[len(own) // 2]
    box = Box(words[0].box.left, usual.top, around(word.box for word in words).right, usual.bottom)
    text = " ".join(word.text for word in words if word.text)
    return Piece(text, box, max(1, usual.height), all(word.bold for word in own), sheet)


def without_margins(pages: list[list[Piece]]) -> list[list[Piece]]:
    """Drop page numbers, and outer lines that recur at one height on half of the pages."""

    def key(piece: Piece) -> tuple[str, int]:
        return re.sub(r"\d+", "#", piece.text.lower()), round((piece.box.bottom - piece.sheet.size.top) / 4)

    def outermost(page: list[Piece], lines: int) -> list[Piece]:
        heights = sorted({key(piece)[1] for piece in page})
        outer = {*heights[:lines], *heights[-lines:]}
        pieces = [piece for piece in page if key(piece)[1] in outer and not piece.sheet.walls_of(piece.box)]
        # The header of a table may recur too.
        bold = Counter(key(piece)[1] for piece in pieces if piece.bold)
        return [piece for piece in pieces if bold[key(piece)[1]] < 2]

    outer = [outermost(page, _MARGIN_LINES) for page in pages]
    counts = Counter(place for page in outer for place in set(map(key, page)))
    anywhere = Counter(key(piece)[0] for page in pages for piece in page)
    recurring = {place for place, count in counts.items() if count >= max(2, len(pages) / 2, anywhere[place[0]] * 0.6)}
    margins = {piece for page in outer for piece in page if key(piece) in recurring}
    margins |= {piece for page in pages for piece in outermost(page, 1) if _PAGE_NUMBER.fullmatch(key(piece)[0])}
    return [[piece for piece in page if piece not in margins] for page in pages]
