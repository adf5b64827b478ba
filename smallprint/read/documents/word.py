"""The text of a Word document, as it reads with its tracked changes accepted."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator

from lxml import etree

from data_prep.errors import InputError
from data_prep.flows.units import CELL_SEPARATOR
from smallprint.read.documents.document import MAX_BYTES, MAX_TAGS, Block, TooLarge, clean, limit

_BODY = re.compile(r"word/document\d?\.xml")
_NOTES = ("word/footnotes.xml", "word/endnotes.xml")
_CHARACTERS = {"tab": " ", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}


def word_blocks(content: bytes) -> list[Block]:
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            names = archive.namelist()
            if not (body := next(filter(_BODY.fullmatch, names), None)):
                raise InputError("a zip archive that is no Word document: unpack it, or save it as DOCX or PDF")
            parts = [_read_part(archive, name) for name in (body, *_NOTES) if name in names]
    except etree.XMLSyntaxError as error:
        if "depth" in error.msg:
            raise TooLarge("nested deeper than the limit of 256 elements") from None
        raise InputError("this Word document is damaged") from None
    except (zipfile.BadZipFile, zlib.error, EOFError, ValueError, NotImplementedError):
        raise InputError("this Word document is damaged or cut off") from None
    return [block for part in parts for block in _blocks(part)]


def _read_part(archive: zipfile.ZipFile, name: str) -> etree._Element:
    member = archive.getinfo(name)
    if member.flag_bits & 1:
        raise InputError("this archive is encrypted: save a copy without its password")
    # Word only deflates, and zipfile cannot bound what the other methods unpack at once.
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise NotImplementedError
    with archive.open(member) as file:
        xml = file.read(MAX_BYTES + 1)
    if len(xml) > MAX_BYTES:
        raise TooLarge(f"unpacks to more than the limit of {MAX_BYTES // 2**20} MiB")
    limit(xml.count(b"<"), MAX_TAGS, "tags")
    root = etree.fromstring(xml, etree.XMLParser(resolve_entities=False, remove_comments=True, remove_pis=True))
    if root.getroottree().docinfo.doctype:
        raise InputError("this Word document declares XML entities, which Word never does")
    # A text box is stored twice, the second time as a fallback.
    etree.strip_elements(root, "{*}del", "{*}moveFrom", "{*}Fallback", "{*}pPrChange", "{*}rPrChange", "{*}tabs")
    return root


def _blocks(parent: etree._Element) -> Iterator[Block]:
    for element in parent:
        tag = etree.QName(element).localname
        if tag == "p":
            boxes = [block for box in _take_text_boxes(element) for block in _blocks(box)]
            yield from _paragraph(element)
            yield from boxes
        elif tag == "tr" and len(cells := element.findall("{*}tc")) > 1 and element.find(".//{*}tbl") is None:
            texts = (" ".join(block.text for block in _blocks(cell)) for cell in cells)
            header = element.find("{*}trPr/{*}tblHeader") is not None
            yield Block("header_row" if header else "row", CELL_SEPARATOR.join(filter(None, texts)))
        else:
            yield from _blocks(element)


def _take_text_boxes(paragraph: etree._Element) -> list[etree._Element]:
    boxes = list(paragraph.iter("{*}txbxContent"))
    for box in boxes:
        box.getparent().remove(box)
    return boxes


def _paragraph(paragraph: etree._Element) -> Iterator[Block]:
    pieces = paragraph.iter("{*}t", *(f"{{*}}{tag}" for tag in _CHARACTERS))
    text = "".join(_CHARACTERS.get(etree.QName(piece).localname, piece.text or "") for piece in pieces)
    style = _setting(paragraph, "{*}pPr/{*}pStyle") or ""
    runs = [run for run in paragraph.iter("{*}r") if run.findtext("{*}t", "").strip()]
    bold = all(_setting(run, "{*}rPr/{*}b") not in (None, "0", "false") for run in runs)
    numbered = _setting(paragraph, "{*}pPr/{*}numPr/{*}numId") not in (None, "0")
    depth = _setting(paragraph, "{*}pPr/{*}numPr/{*}ilvl") or style[-1:]
    for line in filter(None, map(clean, text.split("\n"))):
        if (style.startswith(("Heading", "Title")) and len(line.split()) <= 40) or (
            bold and len(line.split()) <= 20 and not (numbered and depth not in ("", "0"))
        ):
            yield Block("heading", line)
        elif numbered or style.startswith(("ListBullet", "ListNumber")):
            yield Block("item", line, 1 + int(depth) if re.fullmatch("[0-9]", depth) else 1)
        else:
            yield Block("paragraph", line)


def _setting(element: etree._Element, path: str) -> str | None:
    found = element.find(path)
    return None if found is None else next(iter(found.attrib.values()), "")
