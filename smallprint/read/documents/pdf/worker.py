"""The process that reads one PDF: its bytes on standard input, and its blocks or its refusal as JSON."""

import json
import os
import sys
import threading
import time
from contextlib import closing
from dataclasses import asdict

import psutil
import pypdfium2 as pdfium
import pypdfium2.raw as raw

from data_prep.errors import InputError
from smallprint.read.documents import pdf
from smallprint.read.documents.document import MAX_CHARACTERS, Content, NotAPolicy, limit
from smallprint.read.documents.pdf.geometry import Sheet
from smallprint.read.documents.pdf.running_text import running_lines
from smallprint.read.documents.pdf.visible_words import read_sheets
from smallprint.read.documents.wrapped_lines import join_lines

_WATCH_SECONDS = 0.01
# With fewer characters than this, a page that pictures cover a quarter of is a scan.
_CAPTION_CHARACTERS = 100
# A picture of at least this many points, with no words on it, may be a table.
_LARGE_WIDTH, _LARGE_HEIGHT = 216, 60
_REMEDY = "run it through text recognition (OCR) first"


def main() -> None:
    threading.Thread(target=_watch, daemon=True).start()
    try:
        answer = asdict(_read(sys.stdin.buffer.read()))
    except InputError as error:
        answer = {"error": type(error).__name__, "message": str(error)}
    json.dump(answer, sys.stdout)


def _watch() -> None:
    """PDFium lets other threads run. Unlike a resource limit, this works on Linux, macOS and Windows alike."""
    process = psutil.Process()
    while True:
        if process.memory_info().rss > pdf.MAX_MEMORY_MIB * 2**20:
            os._exit(pdf.OUT_OF_MEMORY)
        if time.process_time() > pdf.MAX_CPU_SECONDS:
            os._exit(pdf.OUT_OF_TIME)
        time.sleep(_WATCH_SECONDS)


def _read(content: bytes) -> Content:
    try:
        with closing(pdfium.PdfDocument(content)) as document:
            pages = _read_pages(document)
    except pdfium.PdfiumError as error:
        if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
            raise InputError("this PDF is encrypted: save a copy without its password") from None
        raise InputError(pdf.DAMAGED) from None
    scans = [number for number, page in enumerate(pages, 1) if _is_scan(page)]
    if len(scans) == len(pages) or not any(map(_characters, pages)):
        raise NotAPolicy(f"this PDF has no text, so it may be a scan: {_REMEDY}")
    if len(scans) > 0.75 * len(pages):
        raise NotAPolicy(f"{len(scans)} of the {len(pages)} pages of this PDF are scans or pictures: {_REMEDY}")
    illustrated = [number for number, page in enumerate(pages, 1) if number not in scans and _has_picture(page[0])]
    notes = [
        f"{what}: {'pages' if len(numbers) > 1 else 'page'} {', '.join(map(str, numbers))}."
        for what, numbers in (
            ("Some pages are pictures, and were not read", scans),
            ("Some pictures, which may hold a table or text, were not read", illustrated),
        )
        if numbers
    ]
    return Content(join_lines(running_lines([sheet for page in pages for sheet in page])), notes=notes)


def _read_pages(document: pdfium.PdfDocument) -> list[list[Sheet]]:
    limit(len(document), pdf.MAX_PAGES, "pages")
    pages, characters = [], 0
    for number in range(len(document)):
        with closing(document[number]) as page:
            pages.append(read_sheets(page))
        characters += _characters(pages[-1])
        limit(characters, MAX_CHARACTERS, "characters of text")
    return pages


def _characters(page: list[Sheet]) -> int:
    return sum(len(word.text) + 1 for sheet in page for word in sheet.words if not word.is_icon)


def _is_scan(page: list[Sheet]) -> bool:
    covered = sum(picture.width * picture.height for picture in page[0].pictures)
    return _characters(page) < _CAPTION_CHARACTERS and covered > page[0].size.width * page[0].size.height / 4


def _has_picture(sheet: Sheet) -> bool:
    """One that is neither a letterhead at the page's edge nor the background of its words."""
    edge = 0.15 * sheet.size.height
    return any(
        picture.width >= _LARGE_WIDTH
        and picture.height >= _LARGE_HEIGHT
        and picture.bottom > sheet.size.top + edge
        and picture.top < sheet.size.bottom - edge
        and not any(picture.holds(word.box) for word in sheet.words)
        for picture in sheet.pictures
    )


if __name__ == "__main__":
    main()
