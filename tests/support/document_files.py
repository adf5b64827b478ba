"""Small PDF and Word files, and what is read from a file."""

import io
import zipfile
import zlib

from smallprint.read.documents import parse_document

PICTURE_PAGE = "500 0 0 700 0 0 cm BI /W 1/H 1/BPC 8/CS/G ID x EI"
_FONTS = {"F": "Courier", "B": "Courier-Bold", "W": "Wingdings"}


def segments(content, source="policy", content_type=None):
    return parse_document(content, source, content_type).segments


def units(content, source="policy"):
    return [(unit["kind"], unit["text"]) for unit in parse_document(content, source).units]


def drawn_pdf(streams, trailer="", page_keys=(), stream_keys=""):
    """Each page is a content stream, as Latin-1, with the fonts F, B (bold) and W (symbols)."""
    fonts = "".join(
        f"/{key}<</Type/Font/Subtype/Type1/BaseFont/{name}/Encoding/WinAnsiEncoding>>" for key, name in _FONTS.items()
    )
    objects = ["<</Type/Catalog/Pages 2 0 R>>", "", f"<<{fonts}>>"]
    for stream, keys in zip(streams, page_keys or [""] * len(streams), strict=True):
        objects.append(f"<</Length {len(stream)}{stream_keys}>>stream\n{stream}\nendstream")
        objects.append(f"<</Type/Page/Parent 2 0 R/Contents {len(objects)} 0 R/Resources<</Font 3 0 R>>{keys}>>")
    kids = " ".join(f"{number} 0 R" for number in range(5, len(objects) + 1, 2))
    objects[1] = f"<</Type/Pages/MediaBox[0 0 612 792]/Count {len(streams)}/Kids[{kids}]>>"
    body = "".join(f"{number} 0 obj\n{content}\nendobj\n" for number, content in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer<</Root 1 0 R{trailer}>>\n%%EOF".encode("latin-1")


def drawn_lines(lines, x=50, y=750, font="F"):
    """In Courier of 10 points, whose letters are 6 points wide, with 12 points from line to line."""
    shown = "".join(f"<{line.encode('cp1252').hex()}> Tj T* " for line in lines)
    return f"BT /{font} 10 Tf 12 TL {x} {y} Td {shown}ET "


def as_pdf(pages, trailer=""):
    """Each page is a list of lines, or None for a picture."""
    return drawn_pdf([drawn_lines(lines) if lines else PICTURE_PAGE for lines in pages], trailer)


def packed_pdf(unit, mebibytes):
    """A small file, whose one page unpacks to so much of `unit`."""
    packer = zlib.compressobj()
    # After a full flush, the same bytes always pack to the same block.
    first, block = (packer.compress(unit * (2**20 // len(unit))) + packer.flush(zlib.Z_FULL_FLUSH) for _ in range(2))
    return drawn_pdf([(first + block * mebibytes).decode("latin-1")], stream_keys="/Filter/FlateDecode")


def saved(document):
    document.save(file := io.BytesIO())
    return file.getvalue()


def zipped(content, name="word/document.xml", others=None):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for each, data in {name: content, **(others or {})}.items():
            archive.writestr(each, data)
    return file.getvalue()
