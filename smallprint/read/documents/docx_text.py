"""The text of a Word document, as it reads with its tracked changes accepted."""

import re
from collections.abc import Callable, Iterator

from lxml import etree

from smallprint.read.documents.document import MAX_BLOCKS, PICTURE, Block, Content, clean, limit
from smallprint.read.documents.docx_package import Package, Styles, setting
from smallprint.read.documents.tables import LONGEST_CELL, Cell, table_blocks
from smallprint.read.documents.ticks import CROSS, TICK, icon_words, in_symbol_font, symbol_named

# What a file within the document holds, given its bytes and its name, or None if it cannot be read.
ReadPart = Callable[[bytes, str], Content | None]

_CHARACTERS = {"tab": " ", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_PICTURES = ("{*}blip", "{*}imagedata")
# Three inches by one, in the units of a drawing. A logo is smaller.
_LARGE_PICTURE = {"cx": 3 * 914_400, "cy": 914_400}


def word_content(content: bytes, read_part: ReadPart) -> Content:
    package = Package(content)
    body = _Body(package, read_part)
    blocks = [block for part in package.text_parts() for block in body.blocks(part)]
    return Content(blocks, notes=body.notes)


class _Body:
    def __init__(self, package: Package, read_part: ReadPart) -> None:
        self._package, self._read_part = package, read_part
        self._styles = Styles(package.xml("word/styles.xml"))
        self._rows = 0
        self.notes: list[str] = []

    def blocks(self, parent: etree._Element, in_cell: bool = False) -> Iterator[Block]:
        for element in parent:
            tag = _name(element)
            if tag == "p":
                boxes = [block for box in _take_text_boxes(element) for block in self.blocks(box, in_cell)]
                yield from self._paragraph(element, in_cell)
                yield from boxes
            elif tag == "tbl" and not in_cell and _holds_data(element):
                yield from (block for _, block in table_blocks(self._cells(element)))
            elif tag == "altChunk":
                yield from self._embedded(element)
            else:
                yield from self.blocks(element, in_cell)

    def _embedded(self, chunk: etree._Element) -> list[Block]:
        """A section that is kept as a file of its own, as programs that assemble documents do."""
        file = self._package.related(next(iter(chunk.attrib.values()), ""))
        part = self._read_part(*file) if file else None
        self.notes += part.notes if part else ["A section that is embedded in this document could not be read."]
        return part.blocks if part else []

    def _cells(self, table: etree._Element) -> list[list[Cell]]:
        rows: list[list[Cell]] = []
        above: dict[int, Cell] = {}
        for row in _own(table, "tr"):
            self._rows += 1
            limit(self._rows, MAX_BLOCKS, "paragraphs")
            column = _number(setting(row, "{*}trPr/{*}gridBefore"), 0)
            rows.append(cells := [Cell(columns=column)] if column else [])
            for element in _own(row, "tc"):
                width = _number(setting(element, "{*}tcPr/{*}gridSpan"), 1)
                if setting(element, "{*}tcPr/{*}vMerge") in ("", "continue") and column in above:
                    above[column].rows += 1
                elif setting(element, "{*}tcPr/{*}hMerge") in ("", "continue") and cells:
                    cells[-1].columns += width
                else:
                    blocks = list(self.blocks(element, in_cell=True))
                    text = " ".join(block.text for block in blocks).strip()
                    heading = _is_header(row) or {block.kind for block in blocks} == {"heading"}
                    has_picture = not text and next(element.iter(*_PICTURES), None) is not None
                    cells.append(Cell(text, heading, width, has_picture=has_picture))
                    above[column] = cells[-1]
                column += width
        return rows

    def _paragraph(self, paragraph: etree._Element, in_cell: bool) -> Iterator[Block]:
        styles = self._styles
        # Each line's text, and whether each of its runs is bold.
        lines: list[tuple[list[str], list[bool]]] = [([], [])]
        for run in paragraph.iter("{*}r"):
            for number, text in enumerate(self._text(run, paragraph, in_cell).split("\n")):
                lines += [([], [])] if number else []
                lines[-1][0].append(text)
                lines[-1][1].append(not text.strip() or styles.is_on("b", run, paragraph))
        style = styles.name_of(paragraph)
        numbered = styles.of_paragraph(paragraph, "{*}numPr/{*}numId") not in (None, "0")
        depth = styles.of_paragraph(paragraph, "{*}numPr/{*}ilvl") or style[-1:]
        for texts, bold in lines:
            if not (line := clean("".join(texts))):
                continue
            if (style.startswith(("heading", "title")) and len(line.split()) <= 40) or (
                all(bold) and len(line.split()) <= 20 and not (numbered and depth.isdigit() and depth != "0")
            ):
                yield Block("heading", line)
            elif numbered or style.startswith(("listbullet", "listnumber")):
                yield Block("item", line, 1 + _number(depth, 0))
            else:
                yield Block("paragraph", line)
        if not in_cell and any(map(_is_large, paragraph.iter("{*}extent"))):
            yield from [PICTURE] if next(paragraph.iter(*_PICTURES), None) is not None else []

    def _text(self, run: etree._Element, paragraph: etree._Element, in_cell: bool) -> str:
        if any(self._styles.is_on(effect, run, paragraph) for effect in ("strike", "dstrike", "vanish")):
            return ""
        font = setting(run, "{*}rPr/{*}rFonts", "ascii") or ""
        pieces = []
        for piece in run:
            if (tag := _name(piece)) == "t":
                pieces.append(in_symbol_font(piece.text or "", font))
            elif tag == "sym" and re.fullmatch("[0-9A-Fa-f]{4}", code := setting(piece, ".", "char") or ""):
                pieces.append(in_symbol_font(chr(int(code, 16)), setting(piece, ".", "font") or ""))
            else:
                pieces.append(_CHARACTERS.get(tag) or (_pictured(piece) if in_cell else ""))
        return "".join(pieces)


def _pictured(piece: etree._Element) -> str:
    """What a check box or a picture in a table says."""
    if (box := piece.find(".//{*}checkBox")) is not None:
        state = setting(box, "{*}checked")
        return CROSS if (setting(box, "{*}default") if state is None else state) in (None, "0", "false") else TICK
    names = [
        (each.get("descr") or each.get("title") or "", each.get("name", ""))
        for each in piece.iter("{*}docPr", "{*}cNvPr")
    ]
    if description := next((description for description, _ in names if icon_words(description)), None):
        return symbol_named(description) or description
    return next(filter(None, (symbol_named(name) for _, name in names)), "")


def _name(element: etree._Element) -> str:
    return element.tag.rpartition("}")[2]


def _number(text: str | None, default: int) -> int:
    return int(text) if text and re.fullmatch("[0-9]{1,2}", text) else default


def _own(parent: etree._Element, tag: str) -> Iterator[etree._Element]:
    """A table's rows or a row's cells, which content controls may wrap."""
    for child in parent:
        if _name(child) == tag:
            yield child
        else:
            yield from _own(child, tag)


def _is_header(row: etree._Element) -> bool:
    return setting(row, "{*}trPr/{*}tblHeader") not in (None, "0", "false")


def _holds_data(table: etree._Element) -> bool:
    """Whether its rows are records, and not the layout of the page."""
    rows = list(_own(table, "tr"))
    cells = [list(_own(row, "tc")) for row in rows]
    if max(map(len, cells), default=0) < 2:
        return False
    if _is_header(rows[0]) or len(rows) > 2:
        return True
    sizes = (sum(map(len, cell.itertext("{*}t"))) for row in cells for cell in row)
    return table.find(".//{*}tbl") is None and max(sizes) < LONGEST_CELL


def _is_large(extent: etree._Element) -> bool:
    return all(
        re.fullmatch("[0-9]{1,12}", size := extent.get(side, "")) and int(size) >= least
        for side, least in _LARGE_PICTURE.items()
    )


def _take_text_boxes(paragraph: etree._Element) -> list[etree._Element]:
    boxes = list(paragraph.iter("{*}txbxContent"))
    for box in boxes:
        box.getparent().remove(box)
    return boxes
