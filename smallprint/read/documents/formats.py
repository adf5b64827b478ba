"""Telling a document's format, and reading it."""

import email
import re

from data_prep.errors import InputError
from smallprint.read.documents.document import (
    MAX_BLOCKS,
    MAX_CHARACTERS,
    Block,
    Document,
    TooLarge,
    clean,
    limit,
    printable,
)
from smallprint.read.documents.languages import without_translations
from smallprint.read.documents.layout import lay_out
from smallprint.read.documents.lines import text_blocks
from smallprint.read.documents.markup import decode, limit_size, parse_html
from smallprint.read.documents.segments import segment, text_of, units_of
from smallprint.read.documents.terms import without_terms
from smallprint.read.documents.webpage import page_blocks
from smallprint.read.documents.word import word_blocks

_HTML_SUFFIXES = (".html", ".htm", ".xhtml", ".mhtml", ".mht")
_MARKDOWN_SUFFIXES = (".md", ".markdown")
SUFFIXES = (*_HTML_SUFFIXES, ".pdf", ".docx", ".txt", *_MARKDOWN_SUFFIXES)

_MAX_MARKDOWN_DEPTH = 40
_MAX_MARKDOWN_LINKS = 20_000
_LONGEST_TITLE = 200
_UNSUPPORTED: dict[bytes | tuple[bytes, ...], str] = {
    b"\xd0\xcf\x11\xe0": "an old or password-protected Office file: save it as DOCX or PDF, without a password",
    b"{\\rtf": "RTF is not supported: save it as DOCX, PDF or text",
    b"\x1f\x8b": "a compressed file: unpack it first",
    (b"\x89PNG", b"\xff\xd8\xff", b"GIF8", b"II*\0"): "a picture: run it through text recognition (OCR) first",
}
_PAGE_START = re.compile(r"\s*<(?:!doctype\s+html|html|head|body|\?xml)", re.I)
_TAG = re.compile(r"</?(?:p|div|br|h[1-6]|li|td|span|a|b|strong|script|title|body)(?:\s[^<>]{0,500})?/?>", re.I)
_MARKDOWN = re.compile(r"^#{1,6} \S|\*\*\w[^*\n]{0,200}\*\*|\]\((?:http|mailto|[/#])|^\| ?:?---", re.M)
_BINARY = re.compile("[\x00-\x08\x0e-\x1a\ufffd]")


def parse_document(content: bytes | str, source: str, content_type: str | None = None) -> Document:
    """The content decides the format, and then the HTTP content type and the ending of `source`."""
    try:
        title, blocks = _read(content, source, content_type)
        limit(len(blocks), MAX_BLOCKS, "paragraphs")
        limit(sum(len(block.text) for block in blocks), MAX_CHARACTERS, "characters of text")
    except InputError as error:
        raise type(error)(f"{source}: {error}") from None
    parts = list(segment(without_terms(blocks)))
    kept = set(without_translations(tuple(map(text_of, parts))))
    parts = [lines for lines in parts if text_of(lines) in kept]
    segments = tuple(map(text_of, parts))
    first_line = segments[0].partition("\n")[0] if segments else ""
    if not title and len(first_line.split()) <= 15:
        title = first_line
    return Document(source, title[:_LONGEST_TITLE], segments, tuple(units_of(parts)))


def _read(content: bytes | str, source: str, content_type: str | None) -> tuple[str, list[Block]]:
    limit_size(content)
    if isinstance(content, bytes):
        if re.search(rb"(?:^|[\r\n\xbf])\s{0,8}%PDF-\d", content[:1024]):
            from smallprint.read.documents.pdf import pdf_blocks

            return "", pdf_blocks(content)
        if content.startswith(b"PK\x03\x04"):
            return "", word_blocks(content)
        for signature, problem in _UNSUPPORTED.items():
            if content.startswith(signature):
                raise InputError(problem)
        if re.match(rb"From: <Saved by|MIME-Version:", content):
            content, content_type = _archived_page(content)
    text = decode(content, content_type).removeprefix("\ufeff")
    if len(_BINARY.findall(text[:4000])) > max(10, len(text[:4000]) / 20):
        raise InputError("damaged, or not HTML, PDF, DOCX, Markdown or text")
    name, media_type = source.lower(), (content_type or "").lower()
    markdown = name.endswith(_MARKDOWN_SUFFIXES) or "markdown" in media_type
    tagged = _TAG.search(text) and (name.endswith(_HTML_SUFFIXES) or "html" in media_type or text.lstrip()[0] == "<")
    if _PAGE_START.match(text) or (not markdown and (tagged or len(_TAG.findall(text[:20_000])) > 10)):
        root = parse_html(text)
        return clean(root.findtext("head/title", "")), page_blocks(root)
    limit(len(text), MAX_CHARACTERS, "characters of text")
    return "", _markdown_blocks(text) if markdown or _MARKDOWN.search(text) else text_blocks(text)


def _archived_page(content: bytes) -> tuple[bytes, str]:
    """The page in a browser's single-file archive (MHTML), and its content type."""
    try:
        for part in email.message_from_bytes(content).walk():
            if part.get_content_type() == "text/html" and isinstance(page := part.get_payload(decode=True), bytes):
                return page, str(part["content-type"])
    except RecursionError:
        raise TooLarge("this web archive is nested too deeply") from None
    raise InputError("this web archive holds no page")


def _markdown_blocks(text: str) -> list[Block]:
    from markdown_it import MarkdownIt

    limit(text.count("\n"), 2 * MAX_BLOCKS, "lines")
    limit(text.count("["), _MAX_MARKDOWN_LINKS, "links")
    # The parser silently drops what lies deeper than maxNesting.
    parser = MarkdownIt("commonmark", {"maxNesting": _MAX_MARKDOWN_DEPTH + 2}).enable("table")
    text = printable(text).replace("\xa0", " ")
    tokens = parser.parse(re.sub(r"(?m)^([ \t]{0,20})•", r"\1- ", text))
    limit(max((token.level for token in tokens), default=0), _MAX_MARKDOWN_DEPTH, "levels of nesting")
    return [line.block for line in lay_out(parse_html(parser.renderer.render(tokens, parser.options, {})))]
