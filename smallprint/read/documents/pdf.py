"""The text of a PDF."""

import ctypes
import math
import re
import threading
from contextlib import closing

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from data_prep.errors import InputError
from data_prep.flows.units import CELL_SEPARATOR
from smallprint.read.documents.document import BULLET, MAX_CHARACTERS, NUMBER, Block, NotAPolicy, clean, limit
from smallprint.read.documents.lines import join_lines
from smallprint.read.documents.printed import Printed, running_lines

MAX_PAGES = 300

_ONE_AT_A_TIME = threading.Lock()  # pdfium is not thread-safe, even across documents
_BREAKING_HYPHEN = "\x02"  # pdfium's mark for a hyphen at the end of a line


def pdf_blocks(content: bytes) -> list[Block]:
    try:
        with _ONE_AT_A_TIME, closing(pdfium.PdfDocument(content)) as pdf:
            pages = _read_pages(pdf)
    except pdfium.PdfiumError as error:
        if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
            raise InputError("this PDF is encrypted: save a copy without its password") from None
        raise InputError("this PDF is damaged or cut off") from None
    return join_lines(running_lines(pages))


def _read_pages(pdf: pdfium.PdfDocument) -> list[list[Printed]]:
    limit(len(pdf), MAX_PAGES, "pages")
    pages, pictures, characters = [], [], 0
    for number in range(len(pdf)):
        with closing(pdf[number]) as page, closing(page.get_textpage()) as text:
            characters += text.count_chars()
            limit(characters, MAX_CHARACTERS, "characters of text")
            pages.append(_read_page(text))
            if text.count_chars() < 100 and _is_a_picture(page):
                pictures.append(number + 1)
    remedy = "run it through text recognition (OCR) first"
    if not any(pages) or len(pictures) == len(pages):
        raise NotAPolicy(f"this PDF has no text, so it may be a scan: {remedy}")
    # The first page may be a cover.
    if scanned := [number for number in pictures if number > 1]:
        raise NotAPolicy(f"page {scanned[0]} of this PDF is a scan or a picture with no text: {remedy}")
    return pages


def _is_a_picture(page: pdfium.PdfPage) -> bool:
    """Whether images cover much of it, which a letterhead's logo does not."""
    boxes = [image.get_bounds() for image in page.get_objects([raw.FPDF_PAGEOBJ_IMAGE])]
    return sum((right - left) * (top - bottom) for left, bottom, right, top in boxes) > math.prod(page.get_size()) / 4


def _read_page(page: pdfium.PdfTextPage) -> list[Printed]:
    codes = (raw.FPDFText_GetUnicode(page.raw, index) for index in range(page.count_chars()))
    text = "".join(chr(code) if 0 < code <= 0x10FFFF else "\xad" for code in codes)
    font = ctypes.create_string_buffer(128)
    lines: list[Printed] = []
    for match in re.finditer(rf"[^\s{_BREAKING_HYPHEN}]+{_BREAKING_HYPHEN}?", text):
        word = match[0].replace(_BREAKING_HYPHEN, "-")
        left, bottom, _, top = page.get_charbox(match.start(), loose=True)
        right = page.get_charbox(match.end() - 1, loose=True)[2]
        raw.FPDFText_GetFontInfo(page.raw, match.start(), font, len(font), None)
        bold = b"bold" in font.value.lower()
        line = lines[-1] if lines else None
        if line and abs(bottom - line.bottom) < 0.6 * max(line.height, top - bottom):
            marker = BULLET.fullmatch(line.text + " ") or NUMBER.fullmatch(line.text + " ")
            new_cell = left - line.right > 1.5 * line.height and not marker
            line.text += (CELL_SEPARATOR if new_cell else " ") + word
            line.last_cell = left if new_cell else line.last_cell
            line.right, line.bold = right, bold and (line.bold or bool(marker))
            if marker:
                line.bottom, line.height = bottom, max(1, top - bottom)
        else:
            lines.append(Printed(word, left, right, bottom, bottom, max(1, top - bottom), bold))
    return [line for line in lines if clean(line.text)]
