"""The words that a reader sees on a page, turned upright: none that is struck out, invisible or a watermark."""

import ctypes
import math
import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from functools import partial
from itertools import groupby
from typing import NamedTuple

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from smallprint.read.documents.document import MAX_CHARACTERS, limit
from smallprint.read.documents.pdf.drawings import Drawings, address_of, is_white, read_drawings
from smallprint.read.documents.pdf.geometry import Box, Rule, Rules, Sheet, Word, around
from smallprint.read.documents.ticks import in_symbol_font

_BREAKING_HYPHEN = "\x02"  # PDFium's mark for a hyphen at the end of a line
_WORD = re.compile(rf"[^\s{_BREAKING_HYPHEN}]+{_BREAKING_HYPHEN}?")
# With fewer characters, text that runs another way than the page's is a label, such as the name of a narrow column.
_FEWEST_TURNED = 200
_SAMPLE_STEP = 10
_MOST_SKEW_DEGREES = 15
_SMALLEST_LEGIBLE, _TALLEST_STRUCK = 2, 40


class _Placed(NamedTuple):
    word: Word
    # The index of its first character, and its number in the order of drawing.
    start: int
    order: int
    is_turned: bool
    is_seen: bool


def read_sheets(page: pdfium.PdfPage) -> list[Sheet]:
    """One for each direction in which the page's text runs, the main one first."""
    # PDFium orders the text by where it is shown, so the page is turned to suit it, and then read again.
    with closing(page.get_textpage()) as text:
        limit(text.count_chars(), MAX_CHARACTERS, "characters of text")
        sample = [
            index for index in range(0, text.count_chars(), _SAMPLE_STEP) if not raw.FPDFText_IsGenerated(text, index)
        ]
        counts = Counter(_direction(text, index) for index in sample)
        ranked = [direction for direction, _ in counts.most_common() if direction is not None] or [page.get_rotation()]
        directions = [ranked[0], *(each for each in ranked[1:] if counts[each] * _SAMPLE_STEP >= _FEWEST_TURNED)]
        labels = {0, 90, 180, 270} - set(directions)
        if directions == [page.get_rotation()]:
            return [_sheet(page, text, labels)]
    sheets: list[Sheet] = []
    for direction in directions:
        page.set_rotation(direction)
        with closing(page.get_textpage()) as text:
            sheets.append(_sheet(page, text, set() if sheets else labels))
    return sheets


def _direction(text: pdfium.PdfTextPage, index: int) -> int | None:
    """The rotation of the page that makes a character upright. A watermark, which is slanted, has none."""
    raw.FPDFText_GetMatrix(text, index, matrix := raw.FS_MATRIX())
    degrees = math.degrees(math.atan2(matrix.b, matrix.a))
    return next(
        (each for each in (0, 90, 180, 270) if abs((degrees - each + 180) % 360 - 180) < _MOST_SKEW_DEGREES), None
    )


def _sheet(page: pdfium.PdfPage, text: pdfium.PdfTextPage, labels: set[int]) -> Sheet:
    upright = pdfium.PdfMatrix().rotate(page.get_rotation()).scale(1, -1)
    size, drawings = Box(*upright.on_rect(*page.get_bbox())), read_drawings(page, upright)
    placed = [each for each in _placed_words(page, text, upright, drawings, labels) if size.holds(each.word.box)]
    # A page whose words are all unseen shows them in some other way, such as outlines.
    any_seen = any(each.is_seen for each in placed)
    strokes, borders = _strokes_and_borders(placed, drawings.horizontal)
    strokes += _annotated_strokes(page, upright)
    words: list[Word] = []
    icons, in_label = drawings.icons[::-1], False
    for each in placed:
        while icons and icons[-1][0] < each.order:
            words.append(icons.pop()[1])
        word = _unstruck(each, strokes, text, upright) if each.is_seen or not any_seen else each.word._replace(text="")
        if each.is_turned and in_label and word.box.shares_column(words[-1].box):
            words[-1] = words[-1]._replace(text=f"{words[-1].text} {word.text}", box=around([words[-1].box, word.box]))
        else:
            words.append(word)
        in_label = each.is_turned
    words += [icon for _, icon in reversed(icons)]
    return Sheet(size, words, Rules(borders), Rules(drawings.vertical), drawings.dots, drawings.pictures)


def _placed_words(
    page: pdfium.PdfPage, text: pdfium.PdfTextPage, upright: pdfium.PdfMatrix, drawings: Drawings, labels: set[int]
) -> Iterator[_Placed]:
    codes = (raw.FPDFText_GetUnicode(text.raw, index) for index in range(text.count_chars()))
    characters = "".join(chr(code) if 0 < code <= 0x10FFFF else "\xad" for code in codes)
    font, colour, rotation = ctypes.create_string_buffer(128), [ctypes.c_uint() for _ in range(4)], page.get_rotation()
    for start, end, direction in _word_spans(text, characters):
        if direction != rotation and direction not in labels:
            continue
        letters = characters[start:end]
        box = around([_character_box(text, start, upright), _character_box(text, end - 1, upright)])
        font.value = b""
        raw.FPDFText_GetFontInfo(text, start, font, len(font), None)
        raw.FPDFText_GetFillColor(text, start, *colour)
        handle, name = raw.FPDFText_GetTextObject(text, start), font.value.decode("latin-1")
        mode = raw.FPDFTextObj_GetTextRenderMode(handle)
        if mode == raw.FPDF_TEXTRENDERMODE_INVISIBLE or not colour[3].value:
            behind = drawings.pictures  # Text recognition lays its words over the scan.
        else:
            is_blank = is_white(colour) and mode == raw.FPDF_TEXTRENDERMODE_FILL
            behind = [*drawings.pictures, *drawings.backgrounds] if is_blank else [box]
        is_seen = max(box.width / len(letters), box.height) >= _SMALLEST_LEGIBLE and any(
            each.holds(box) for each in behind
        )
        word = Word(in_symbol_font(letters.replace(_BREAKING_HYPHEN, "-"), name), box, "bold" in name.lower())
        yield _Placed(word, start, drawings.order.get(address_of(handle), 0), direction != rotation, is_seen)


def _word_spans(text: pdfium.PdfTextPage, characters: str) -> Iterator[tuple[int, int, int | None]]:
    """The start, end and direction of each word. PDFium may put no space where the direction changes."""
    for match in _WORD.finditer(characters):
        start, end = match.span()
        if (direction := _direction(text, start)) == _direction(text, end - 1):
            yield start, end, direction
            continue
        for direction, group in groupby(range(start, end), partial(_direction, text)):
            indices = list(group)
            yield indices[0], indices[-1] + 1, direction


def _character_box(text: pdfium.PdfTextPage, index: int, upright: pdfium.PdfMatrix) -> Box:
    return Box(*upright.on_rect(*text.get_charbox(index, loose=True)))


def _strokes_and_borders(placed: list[_Placed], rules: list[Rule]) -> tuple[list[Rule], list[Rule]]:
    """The lines that strike words out, and those that have nothing to do with words. The rest underline them."""
    boxes = sorted((each.word.box for each in placed), key=lambda box: box.top)
    tops = [box.top for box in boxes]
    strokes, borders = [], []
    for rule in rules:
        near = boxes[bisect_left(tops, rule.at - _TALLEST_STRUCK) : bisect_left(tops, rule.at)]
        touched = [box for box in near if rule.at < box.bottom and box.left < rule.end and rule.start < box.right]
        span = around(touched) if touched else None
        if not span or rule.start < span.left - span.height or rule.end > span.right + span.height:
            borders.append(rule)
        elif any(_strikes(rule, box) for box in touched):
            strokes.append(rule)
    return strokes, borders


def _strikes(rule: Rule, box: Box) -> bool:
    return box.top + 0.3 * box.height < rule.at < box.top + 0.72 * box.height


def _annotated_strokes(page: pdfium.PdfPage, upright: pdfium.PdfMatrix) -> Iterator[Rule]:
    """What a reviewer struck out in a PDF viewer."""
    corners = raw.FS_QUADPOINTSF()
    for number in range(raw.FPDFPage_GetAnnotCount(page)):
        annotation = raw.FPDFPage_GetAnnot(page, number)
        if raw.FPDFAnnot_GetSubtype(annotation) == raw.FPDF_ANNOT_STRIKEOUT:
            for line in range(raw.FPDFAnnot_CountAttachmentPoints(annotation)):
                raw.FPDFAnnot_GetAttachmentPoints(annotation, line, corners)
                xs, ys = (corners.x1, corners.x2, corners.x3), (corners.y1, corners.y2, corners.y3)
                box = Box(*upright.on_rect(min(xs), min(ys), max(xs), max(ys)))
                yield Rule(box.y, box.left, box.right)
        raw.FPDFPage_CloseAnnot(annotation)


def _unstruck(placed: _Placed, strokes: list[Rule], text: pdfium.PdfTextPage, upright: pdfium.PdfMatrix) -> Word:
    """The word without its struck letters. One with none left still takes up its room in the line."""
    word = placed.word
    if not (own := [rule for rule in strokes if _strikes(rule, word.box)]):
        return word
    centres = (_character_box(text, placed.start + number, upright).x for number in range(len(word.text)))
    kept = (
        letter
        for letter, x in zip(word.text, centres, strict=True)
        if not any(rule.start <= x <= rule.end for rule in own)
    )
    return word._replace(text="".join(kept))
