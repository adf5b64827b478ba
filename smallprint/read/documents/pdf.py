"""The text of a PDF, without its page headers and numbers."""

import ctypes
import re
import threading
from collections import Counter
from contextlib import closing
from dataclasses import dataclass
from itertools import pairwise
from statistics import median

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from data_prep.errors import InputError
from smallprint.read.documents.document import (
    BULLET,
    CELL_SEPARATOR,
    MAX_CHARACTERS,
    NUMBER,
    Block,
    NotAPolicy,
    clean,
    limit,
)
from smallprint.read.documents.lines import Line, join_lines

MAX_PAGES = 300

_ONE_AT_A_TIME = threading.Lock()  # pdfium is not thread-safe, even across documents
_PAGE_NUMBER = re.compile(r"\W{0,3}(?:page )?#(?: ?(?:of|/) ?#)?\W{0,3}")
_BREAKING_HYPHEN = "\x02"  # pdfium's mark for a hyphen at the end of a line


@dataclass
class _Printed:
    """A line on a page, in points from its lower left corner."""

    text: str
    left: float
    right: float
    bottom: float
    height: float
    bold: bool


def pdf_blocks(content: bytes) -> list[Block]:
    try:
        with _ONE_AT_A_TIME, closing(pdfium.PdfDocument(content)) as pdf:
            pages = _read_pages(pdf)
    except pdfium.PdfiumError as error:
        if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
            raise InputError("this PDF is encrypted: save a copy without its password") from None
        raise InputError("this PDF is damaged or cut off") from None
    return join_lines(_lines(_without_margins(pages)))


def _read_pages(pdf: pdfium.PdfDocument) -> list[list[_Printed]]:
    limit(len(pdf), MAX_PAGES, "pages")
    pages, pictures, characters = [], [], 0
    for number in range(len(pdf)):
        with closing(pdf[number]) as page, closing(page.get_textpage()) as text:
            characters += text.count_chars()
            limit(characters, MAX_CHARACTERS, "characters of text")
            pages.append(_read_page(text))
            if text.count_chars() < 100 and any(page.get_objects([raw.FPDF_PAGEOBJ_IMAGE])):
                pictures.append(number + 1)
    remedy = "run it through text recognition (OCR) first"
    if not any(pages) or len(pictures) == len(pages):
        raise NotAPolicy(f"this PDF has no text, so it may be a scan: {remedy}")
    # The first page may be a cover.
    if scanned := [number for number in pictures if number > 1]:
        raise NotAPolicy(f"page {scanned[0]} of this PDF is a scan or a picture with no text: {remedy}")
    return pages


def _read_page(page: pdfium.PdfTextPage) -> list[_Printed]:
    codes = (raw.FPDFText_GetUnicode(page.raw, index) for index in range(page.count_chars()))
    text = "".join(chr(code) if 0 < code <= 0x10FFFF else "\xad" for code in codes)
    font = ctypes.create_string_buffer(128)
    lines: list[_Printed] = []
    for match in re.finditer(rf"[^\s{_BREAKING_HYPHEN}]+{_BREAKING_HYPHEN}?", text):
        word = match[0].replace(_BREAKING_HYPHEN, "-")
        left, bottom, _, top = page.get_charbox(match.start(), loose=True)
        right = page.get_charbox(match.end() - 1, loose=True)[2]
        raw.FPDFText_GetFontInfo(page.raw, match.start(), font, len(font), None)
        bold = b"bold" in font.value.lower()
        line = lines[-1] if lines else None
        if line and abs(bottom - line.bottom) < 0.6 * max(line.height, top - bottom):
            marker = BULLET.fullmatch(line.text + " ") or NUMBER.fullmatch(line.text + " ")
            line.text += (CELL_SEPARATOR if left - line.right > 1.5 * line.height and not marker else " ") + word
            line.right, line.bold = right, bold and (line.bold or bool(marker))
            if marker:
                line.bottom, line.height = bottom, max(1, top - bottom)
        else:
            lines.append(_Printed(word, left, right, bottom, max(1, top - bottom), bold))
    return [line for line in lines if clean(line.text)]


def _without_margins(pages: list[list[_Printed]]) -> list[list[_Printed]]:
    """Drop page numbers, and outer lines that recur at one height on half of the pages."""

    def key(line: _Printed) -> tuple[str, int]:
        return re.sub(r"\d+", "#", line.text.lower()), round(line.bottom / 4)

    by_height = [sorted(page, key=lambda line: line.bottom) for page in pages]
    outer = [{key(line) for line in page[:3] + page[-3:]} for page in by_height]
    counts = Counter(place for places in outer for place in places)
    margins = {place for place, count in counts.items() if count >= max(2, len(pages) / 2)}
    margins |= {
        key(line) for page in by_height for line in page[:1] + page[-1:] if _PAGE_NUMBER.fullmatch(key(line)[0])
    }
    return [[line for line in page if key(line) not in margins] for page in pages]


def _lines(pages: list[list[_Printed]]) -> list[Line]:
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
            step = before.bottom - line.bottom
            # A column's right edge shows in the nearby lines that overlap this one.
            nearby = page[max(0, number - 12) : number + 13]
            edge = max(other.right for other in [line, *nearby] if other is line or other.left <= line.right)
            room = (edge - line.right) / character
            if line.right - line.left < 25 * character:
                room = max(room, 30)
            next_cell = 0 < -step < 12 * height and line.left > before.right
            lines.append(
                Line(
                    CELL_SEPARATOR + line.text if next_cell else line.text,
                    (line.left - margin) / character,
                    room,
                    apart=step > 1.25 * leading * max(1, line.height / height),
                    heading=line.bold or line.height > 1.15 * height,
                )
            )
    return lines
