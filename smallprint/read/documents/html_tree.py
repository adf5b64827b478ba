"""Bytes as text, and HTML as a tree, within limits."""

import re
from functools import partial

from lxml import etree, html
from w3lib.encoding import html_to_unicode

from smallprint.read.documents.document import MAX_BYTES, MAX_TAGS, TooLarge, limit

MAX_DEPTH = 2000  # Each tag that is never closed adds a level. libxml2 stops silently at 2,048.
MAX_ATTRIBUTES = 256

# Browsers carry on past these, but libxml2 leaves what follows out of the tree.
_EARLY_END = re.compile(r"</(?:body|html)\s{0,20}>", re.I)


def limit_size(content: bytes | str) -> None:
    if len(content) > MAX_BYTES:
        raise TooLarge(f"larger than the limit of {MAX_BYTES // 2**20} MiB")


def decode(content: bytes | str, content_type: str | None) -> str:
    return content if isinstance(content, str) else html_to_unicode(content_type, content)[1]


def parse_html(content: bytes | str, content_type: str | None = None) -> html.HtmlElement:
    """The root of a page, which is a bare <html> if the page is empty."""
    limit_size(content)
    text = decode(content, content_type)
    limit(text.count("<"), MAX_TAGS, "tags")
    page = _EARLY_END.sub("", text).encode(errors="replace")
    # Without huge_tree, libxml2 stops silently at a depth of 256, or at one large inline image.
    parser = partial(html.HTMLParser, encoding="utf-8", huge_tree=True, remove_comments=True, remove_pis=True)
    etree.fromstring(page, parser(target=_Limits()))
    root = etree.fromstring(page, parser())
    return html.Element("html") if root is None else root


class _Limits:
    """Checked in a pass that builds no tree, since adding an element's attributes to one takes quadratic time."""

    depth = attributes = 0

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        self.depth += 1
        self.attributes += len(attributes)
        if self.depth > MAX_DEPTH:
            raise TooLarge(f"nested deeper than the limit of {MAX_DEPTH:,} elements")
        limit(len(attributes), MAX_ATTRIBUTES, "attributes on one element")
        limit(self.attributes, 2 * MAX_TAGS, "attributes")

    def end(self, tag: str) -> None:
        self.depth -= 1

    def close(self) -> None:
        """lxml requires it."""
