"""The files within a Word document, unpacked within limits, and the styles that its text refers to."""

import io
import posixpath
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property

from lxml import etree

from data_prep.errors import InputError
from smallprint.read.documents.document import MAX_BYTES, MAX_TAGS, TooLarge, limit

_BODY = re.compile(r"word/document\d?\.xml")
_NOTES = ("word/footnotes.xml", "word/endnotes.xml")
_LONGEST_STYLE_CHAIN = 10


@contextmanager
def _unpacking() -> Iterator[None]:
    try:
        yield
    except etree.XMLSyntaxError as error:
        if "depth" in error.msg:
            raise TooLarge("nested deeper than the limit of 256 elements") from None
        raise InputError("this Word document is damaged") from None
    except (zipfile.BadZipFile, zlib.error, EOFError, ValueError, NotImplementedError):
        raise InputError("this Word document is damaged or cut off") from None


class Package:
    def __init__(self, content: bytes) -> None:
        with _unpacking():
            self._archive = zipfile.ZipFile(io.BytesIO(content))
        self._names = set(self._archive.namelist())
        if not (body := min(filter(_BODY.fullmatch, self._names), default=None)):
            raise InputError("a zip archive that is no Word document: unpack it, or save it as DOCX or PDF")
        self._body, self._bytes_left = body, MAX_BYTES

    def text_parts(self) -> Iterator[etree._Element]:
        for name in (self._body, *_NOTES):
            root = self.xml(name)
            for row in root.findall(".//{*}trPr/{*}del/../.."):
                row.tag = "del"
            # A text box is stored twice, the second time as a fallback.
            etree.strip_elements(
                root, "{*}del", "{*}moveFrom", "{*}Fallback", "{*}pPrChange", "{*}rPrChange", "{*}tabs"
            )
            yield root

    def related(self, relationship: str) -> tuple[bytes, str] | None:
        """The content and the name of a file that the body refers to."""
        name = posixpath.normpath(posixpath.join("/word", self._targets.get(relationship, ""))).lstrip("/")
        return (self._unpack(name), name) if name in self._names else None

    @cached_property
    def _targets(self) -> dict[str, str]:
        relationships = self.xml(f"word/_rels/{posixpath.basename(self._body)}.rels")
        return {each.get("Id"): each.get("Target", "") for each in relationships}

    def xml(self, name: str) -> etree._Element:
        """An empty element if there is no such file."""
        if name not in self._names:
            return etree.Element("missing")
        xml = self._unpack(name)
        limit(xml.count(b"<"), MAX_TAGS, "tags")
        with _unpacking():
            root = etree.fromstring(xml, etree.XMLParser(resolve_entities=False, remove_comments=True, remove_pis=True))
        if root.getroottree().docinfo.doctype:
            raise InputError("this Word document declares XML entities, which Word never does")
        return root

    def _unpack(self, name: str) -> bytes:
        member = self._archive.getinfo(name)
        if member.flag_bits & 1:
            raise InputError("this archive is encrypted: save a copy without its password")
        with _unpacking():
            # Word only deflates, and zipfile cannot bound what the other methods unpack at once.
            if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                raise NotImplementedError
            with self._archive.open(member) as file:
                content = file.read(self._bytes_left + 1)
        self._bytes_left -= len(content)
        if self._bytes_left < 0:
            raise TooLarge(f"unpacks to more than the limit of {MAX_BYTES // 2**20} MiB")
        return content


class Styles:
    """A setting is the element's own, or else its style's, or else that of a style which that is based on."""

    def __init__(self, root: etree._Element) -> None:
        self._styles = {setting(style, ".", "styleId"): style for style in root.iter("{*}style")}
        self._known: dict[tuple[str | None, str], str | None] = {}

    def name_of(self, paragraph: etree._Element) -> str:
        """Such as "heading1". The id is in the author's language, but the name is always English."""
        style = setting(paragraph, "{*}pPr/{*}pStyle")
        return (self._inherited(style, "{*}name") or style or "").lower().replace(" ", "")

    def of_paragraph(self, paragraph: etree._Element, path: str) -> str | None:
        own = setting(paragraph, path := "{*}pPr/" + path)
        return self._inherited(setting(paragraph, "{*}pPr/{*}pStyle"), path) if own is None else own

    def is_on(self, effect: str, run: etree._Element, paragraph: etree._Element) -> bool:
        value = setting(run, path := "{*}rPr/{*}" + effect)
        for element, style in ((run, "{*}rPr/{*}rStyle"), (paragraph, "{*}pPr/{*}pStyle")):
            if value is None:
                value = self._inherited(setting(element, style), path)
        return value not in (None, "0", "false", "off")

    def _inherited(self, style_id: str | None, path: str) -> str | None:
        if (key := (style_id, path)) not in self._known:
            value = None
            for _ in range(_LONGEST_STYLE_CHAIN):
                if value is None and style_id and (style := self._styles.get(style_id)) is not None:
                    value, style_id = setting(style, path), setting(style, "{*}basedOn")
            self._known[key] = value
        return self._known[key]


def setting(element: etree._Element, path: str, attribute: str = "val") -> str | None:
    """None if there is no such element, and empty if it has no value."""
    found = element.find(path)
    if found is None:
        return None
    return next((value for name, value in found.attrib.items() if name.rpartition("}")[2] == attribute), "")
