"""Telling a document's format, and reading it with the files that it embeds."""

import email
import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import pairwise

from data_prep.errors import InputError
from smallprint.read.documents.document import (
    MAX_BLOCKS,
    MAX_CHARACTERS,
    Block,
    Content,
    Document,
    NotAPolicy,
    TooLarge,
    limit,
    printable,
)
from smallprint.read.documents.docx_text import word_content
from smallprint.read.documents.html_elements import Appearance
from smallprint.read.documents.html_embedded import ReadFrame, with_embedded
from smallprint.read.documents.html_layout import lay_out
from smallprint.read.documents.html_main_text import page_content
from smallprint.read.documents.html_tree import decode, limit_size, parse_html
from smallprint.read.documents.pdf import pdf_content
from smallprint.read.documents.screening import PRIVACY_TITLE, without_translations
from smallprint.read.documents.segments import segment, text_of, units_of
from smallprint.read.documents.terms_of_service import without_terms
from smallprint.read.documents.wrapped_lines import text_blocks, with_lines_joined

# The content of a frame and its content type, given its address as the page writes it. None if it cannot be had.
LoadFrame = Callable[[str], tuple[bytes, str | None] | None]

_HTML_SUFFIXES = (".html", ".htm", ".xhtml", ".mhtml", ".mht")
_MARKDOWN_SUFFIXES = (".md", ".markdown")
SUFFIXES = (*_HTML_SUFFIXES, ".pdf", ".docx", ".txt", *_MARKDOWN_SUFFIXES)

_MAX_MARKDOWN_DEPTH = 40
_MAX_MARKDOWN_LINKS = 20_000
_MOST_FRAMES, _MOST_EMBEDDED = 3, 100
_LONGEST_TITLE = 200
_MOST_NOTES = 5
_UNSUPPORTED: dict[bytes | tuple[bytes, ...], str] = {
    b"\xd0\xcf\x11\xe0": "an old or password-protected Office file: save it as DOCX or PDF, without a password",
    b"{\\rtf": "RTF is not supported: save it as DOCX, PDF or text",
    b"\x1f\x8b": "a compressed file: unpack it first",
    (b"\x89PNG", b"\xff\xd8\xff", b"GIF8", b"II*\0"): "a picture: run it through text recognition (OCR) first",
}
_PAGE_START = re.compile(r"\s*<(?:!doctype\s+html|html|head|body|\?xml)", re.I)
_TAG = re.compile(r"</?(?:p|div|br|h[1-6]|li|td|span|a|b|strong|script|title|body|i?frame)(?:\s[^<>]{0,500})?/?>", re.I)
# Markdown has its own marks for these, but needs tags for a line break in a cell, an anchor or a merged cell.
_PAGE_TAG = re.compile(r"<(?:p|div|h[1-6]|script|title|body)[\s>]", re.I)
_MARKDOWN = re.compile(
    r"^#{1,6} \S|\*\*\w[^*\n]{0,200}\*\*|~~\w[^~\n]{0,200}~~|\]\((?:http|mailto|[/#])"
    r"|^\| ?:?---|^:?-{3,80}:? ?\| ?:?---",
    re.M,
)
_BINARY = re.compile("[\x00-\x08\x0e-\x1a\ufffd]")


def parse_document(
    content: bytes | str, source: str, content_type: str | None = None, load_frame: LoadFrame | None = None
) -> Document:
    """The content decides the format, and then the HTTP content type and the ending of `source`."""
    if not content.strip():
        raise NotAPolicy(f"{source}: it is empty")
    try:
        found = _Parser(load_frame).read(content, source, content_type)
        limit(len(found.blocks), MAX_BLOCKS, "paragraphs")
        limit(sum(len(block.text) for block in found.blocks), MAX_CHARACTERS, "characters of text")
    except InputError as error:
        raise type(error)(f"{source}: {error}") from None
    policy = without_terms(replace(found, blocks=with_lines_joined([block for block in found.blocks if block.text])))
    parts = list(segment(policy.blocks))
    kept = set(without_translations(tuple(map(text_of, parts))))
    parts = [lines for lines in parts if text_of(lines) in kept]
    segments = tuple(map(text_of, parts))
    first_line = segments[0].partition("\n")[0] if segments else ""
    title = found.title or _heading_below_menu(policy.blocks) or (first_line if len(first_line.split()) <= 15 else "")
    notes = tuple(dict.fromkeys([*policy.notes, *_picture_notes(found.blocks)]))
    if len(notes) > _MOST_NOTES + 1:
        notes = (*notes[:_MOST_NOTES], f"{len(notes) - _MOST_NOTES} more pictures or frames were not read.")
    return Document(source, title[:_LONGEST_TITLE], segments, tuple(units_of(parts)), notes, found.missing_frame)


def _heading_below_menu(blocks: list[Block]) -> str:
    """A first line such as "Terms Privacy Help" only points to the policy, whose own heading follows."""
    if [block.kind for block in blocks[:2]] != ["paragraph", "heading"]:
        return ""
    menu, heading = blocks[0].text, blocks[1].text
    is_menu = "privacy" in menu.lower() and not PRIVACY_TITLE.fullmatch(menu)
    return heading if is_menu and PRIVACY_TITLE.fullmatch(heading) else ""


def _picture_notes(blocks: list[Block]) -> Iterator[str]:
    # A picture above or right below the title is a banner.
    for before, block in pairwise(blocks[1:] if blocks and blocks[0].kind == "heading" else blocks):
        if block.has_picture and block.text:
            yield "Some cells of a table are pictures, which were not read."
        elif block.has_picture and before.text:
            words = before.text.split()
            place = ("… " if len(words) > 8 else "") + " ".join(words[-8:])[-_LONGEST_TITLE:]
            yield f"The picture after “{place}” was not read. It may hold a table or text."


class _Parser:
    """Reads one document. What it embeds is read too, but not what that embeds in turn."""

    def __init__(self, load_frame: LoadFrame | None, most_embedded: int = _MOST_EMBEDDED) -> None:
        self._load_frame = load_frame
        self._frames_left, self._embedded_left, self._characters = _MOST_FRAMES, most_embedded, 0

    def read(self, content: bytes | str, source: str, content_type: str | None = None) -> Content:
        limit_size(content)
        if isinstance(content, bytes):
            if re.search(rb"(?:^|[\r\n\xbf])\s{0,8}%PDF-\d", content[:1024]):
                return pdf_content(content)
            if content.startswith(b"PK\x03\x04"):
                return word_content(content, self._read_embedded)
            for signature, problem in _UNSUPPORTED.items():
                if content.startswith(signature):
                    raise InputError(problem)
            if re.match(rb"From: <Saved by|MIME-Version:", content):
                (content, content_type), self._load_frame = _archived_page(content)
        text = decode(content, content_type).removeprefix("\ufeff")
        if len(_BINARY.findall(text[:4000])) > max(10, len(text[:4000]) / 20):
            raise InputError("damaged, or not HTML, PDF, DOCX, Markdown or text")
        name, media_type = source.lower(), (content_type or "").lower()
        markdown = name.endswith(_MARKDOWN_SUFFIXES) or "markdown" in media_type
        markdown |= len(_MARKDOWN.findall(text[:MAX_CHARACTERS])) > len(_PAGE_TAG.findall(text[:MAX_CHARACTERS]))
        tagged = _TAG.search(text) and (
            name.endswith(_HTML_SUFFIXES) or "html" in media_type or text.lstrip()[0] == "<"
        )
        if _PAGE_START.match(text) or (not markdown and (tagged or len(_TAG.findall(text[:20_000])) > 10)):
            return page_content(parse_html(text), self._read_frame)
        limit(len(text), MAX_CHARACTERS, "characters of text")
        if markdown or _MARKDOWN.search(text):
            return _markdown_content(text, self._read_frame)
        return Content(text_blocks(text))

    def _read_frame(self, address: str, own_page: str | None) -> Content | None:
        if own_page:
            return self._read_embedded(f"<html>{own_page}", "")
        self._frames_left -= 1
        frame = self._load_frame(address) if self._load_frame and self._frames_left >= 0 else None
        part = self._read_embedded(frame[0], address, frame[1]) if frame else None
        # A frame whose text is put there by scripts was not read either.
        return part if part and part.blocks else None

    def _read_embedded(self, content: bytes | str, name: str, content_type: str | None = None) -> Content | None:
        self._embedded_left -= 1
        if self._embedded_left < 0:
            return None
        try:
            part = _Parser(None, most_embedded=0).read(content, name, content_type)
        except TooLarge:
            raise
        except InputError:
            return None
        self._characters += sum(len(block.text) for block in part.blocks)
        limit(self._characters, MAX_CHARACTERS, "characters of text")
        return part


def _archived_page(content: bytes) -> tuple[tuple[bytes, str], LoadFrame]:
    """The page in a browser's single-file archive (MHTML) with its content type, and the frames saved with it."""
    pages: dict[str, tuple[bytes, str]] = {}
    try:
        for part in email.message_from_bytes(content).walk():
            if part.get_content_type() == "text/html" and isinstance(page := part.get_payload(decode=True), bytes):
                for address in (f"cid:{str(part['content-id']).strip('<>')}", str(part["content-location"])):
                    pages.setdefault(address, (page, str(part["content-type"])))
    except RecursionError:
        raise TooLarge("this web archive is nested too deeply") from None
    if not pages:
        raise InputError("this web archive holds no page")
    return next(iter(pages.values())), pages.get


def _markdown_content(text: str, read_frame: ReadFrame) -> Content:
    from markdown_it import MarkdownIt

    limit(text.count("\n"), 2 * MAX_BLOCKS, "lines")
    limit(text.count("["), _MAX_MARKDOWN_LINKS, "links")
    # The parser silently drops what lies deeper than maxNesting.
    parser = MarkdownIt("commonmark", {"maxNesting": _MAX_MARKDOWN_DEPTH + 2}).enable(["table", "strikethrough"])
    text = printable(text).replace("\xa0", " ")
    tokens = parser.parse(re.sub(r"(?m)^([ \t]{0,20})•", r"\1- ", text))
    limit(max((token.level for token in tokens), default=0), _MAX_MARKDOWN_DEPTH, "levels of nesting")
    root = parse_html(parser.renderer.render(tokens, parser.options, {}))
    rendered = lay_out(root, appearance := Appearance(root))
    return with_embedded(rendered, [line for line in rendered if line.block.text], appearance, read_frame)
