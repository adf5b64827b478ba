"""What a page draws besides its text: lines, bullets, icons, backgrounds and pictures."""

import ctypes
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from smallprint.read.documents.pdf.geometry import UNKNOWN_ICON, Box, Rule, Word, around
from smallprint.read.documents.ticks import is_mark, symbol_named

# In points.
_THICKEST_RULE, _LARGEST_DOT, _LARGEST_ICON = 2.5, 6.5, 32
_MOST_PATH_POINTS = 2000
_DEEPEST = 30

# A pointer to one of PDFium's objects.
Handle = Any


@dataclass
class Drawings:
    horizontal: list[Rule] = field(default_factory=list)
    vertical: list[Rule] = field(default_factory=list)
    dots: list[Box] = field(default_factory=list)
    # Filled with any colour but white.
    backgrounds: list[Box] = field(default_factory=list)
    pictures: list[Box] = field(default_factory=list)
    # Each with its number in the order of drawing, which `order` gives for the text objects, by their address.
    icons: list[tuple[int, Word]] = field(default_factory=list)
    order: dict[int, int] = field(default_factory=dict)

    def add_rule(self, box: Box) -> None:
        if box.height <= _THICKEST_RULE and box.width > box.height:
            self.horizontal.append(Rule(box.y, box.left, box.right))
        elif box.width <= _THICKEST_RULE and box.height > box.width:
            self.vertical.append(Rule(box.x, box.top, box.bottom))

    def add_icon(self, number: int, box: Box, description: str) -> None:
        text = description if is_mark(description) else symbol_named(description) or UNKNOWN_ICON
        # An icon may be drawn in several strokes.
        if self.icons and (last := self.icons[-1][1].box).shares_column(box) and last.is_level_with(box):
            box = around([box, self.icons.pop()[1].box])
        self.icons.append((number, Word(text, box, is_icon=True)))


def read_drawings(page: pdfium.PdfPage, upright: pdfium.PdfMatrix) -> Drawings:
    drawings, descriptions = Drawings(), _descriptions(page)
    objects = (raw.FPDFPage_GetObject(page, number) for number in range(raw.FPDFPage_CountObjects(page)))
    for number, (handle, kind, matrix) in enumerate(_flattened(objects, upright, _DEEPEST)):
        if kind == raw.FPDF_PAGEOBJ_TEXT:
            drawings.order[address_of(handle)] = number
            continue
        left, bottom, right, top = bounds = [ctypes.c_float() for _ in range(4)]
        if not raw.FPDFPageObj_GetBounds(handle, *bounds):
            continue
        box = Box(*matrix.on_rect(left.value, bottom.value, right.value, top.value))
        shorter, longer = sorted((box.width, box.height))
        if shorter > _THICKEST_RULE and _LARGEST_DOT < longer <= _LARGEST_ICON and not _is_plain(handle, kind):
            drawings.add_icon(number, box, descriptions.get(raw.FPDFPageObj_GetMarkedContentID(handle), ""))
        elif kind == raw.FPDF_PAGEOBJ_PATH:
            _add_path(drawings, handle, box, matrix)
        else:
            (drawings.pictures if kind == raw.FPDF_PAGEOBJ_IMAGE else drawings.backgrounds).append(box)
    return drawings


def address_of(handle: Handle) -> int:
    return ctypes.addressof(handle.contents) if handle else 0


def is_white(colour: list[ctypes.c_uint]) -> bool:
    return min(part.value for part in colour[:3]) >= 250


def _flattened(objects: Iterator[Handle], matrix: pdfium.PdfMatrix, depth: int) -> Iterator[tuple[Handle, int, Any]]:
    """Each object with its kind and the matrix of the group that it is in."""
    for handle in objects:
        if (kind := raw.FPDFPageObj_GetType(handle)) != raw.FPDF_PAGEOBJ_FORM:
            yield handle, kind, matrix
        elif depth:
            inner = (raw.FPDFFormObj_GetObject(handle, each) for each in range(raw.FPDFFormObj_CountObjects(handle)))
            yield from _flattened(inner, _matrix_of(handle).multiply(matrix), depth - 1)


def _matrix_of(handle: Handle) -> pdfium.PdfMatrix:
    raw.FPDFPageObj_GetMatrix(handle, matrix := raw.FS_MATRIX())
    return pdfium.PdfMatrix.from_raw(matrix)


def _is_plain(handle: Handle, kind: int) -> bool:
    """Whether it is made of level and upright lines alone, as the border or shading of a small cell is."""
    if kind != raw.FPDF_PAGEOBJ_PATH:
        return False
    return all(min(edge.width, edge.height) < 0.01 for edge in _edges(handle, pdfium.PdfMatrix()))


def _edges(path: Handle, matrix: pdfium.PdfMatrix) -> list[Box]:
    points, x, y = [], ctypes.c_float(), ctypes.c_float()
    for number in range(min(raw.FPDFPath_CountSegments(path), _MOST_PATH_POINTS)):
        raw.FPDFPathSegment_GetPoint(segment := raw.FPDFPath_GetPathSegment(path, number), x, y)
        is_drawn = raw.FPDFPathSegment_GetType(segment) != raw.FPDF_SEGMENT_MOVETO
        points.append((Box(*matrix.on_point(x.value, y.value) * 2), is_drawn))
    return [around([start, end]) for (start, _), (end, is_drawn) in pairwise(points) if is_drawn]


def _add_path(drawings: Drawings, path: Handle, box: Box, matrix: pdfium.PdfMatrix) -> None:
    filled, stroked, colour = ctypes.c_int(), ctypes.c_int(), [ctypes.c_uint() for _ in range(4)]
    raw.FPDFPath_GetDrawMode(path, filled, stroked)
    raw.FPDFPageObj_GetFillColor(path, *colour)
    if max(box.width, box.height) <= _LARGEST_DOT and 0.8 < box.width / max(box.height, 2) < 1.25:
        drawings.dots.append(box)
    elif min(box.width, box.height) <= _THICKEST_RULE:
        drawings.add_rule(box)
    else:
        if filled.value and not is_white(colour):
            drawings.backgrounds.append(box)
        # A border may be one filled shape of two rectangles. The edges of a single one are only shading.
        if stroked.value or raw.FPDFPath_CountSegments(path) >= 8:
            for edge in _edges(path, _matrix_of(path).multiply(matrix)):
                drawings.add_rule(edge)


def _descriptions(page: pdfium.PdfPage) -> dict[int, str]:
    """The alternative text of the pictures in a tagged PDF, by the id of their marked content."""
    if not (tree := raw.FPDF_StructTree_GetForPage(page)):
        return {}
    found, buffer = {}, ctypes.create_string_buffer(256)
    roots = (raw.FPDF_StructTree_GetChildAtIndex(tree, each) for each in range(raw.FPDF_StructTree_CountChildren(tree)))
    waiting = [(root, "") for root in roots if root]
    while waiting:
        element, description = waiting.pop()
        if 2 < (size := raw.FPDF_StructElement_GetAltText(element, buffer, len(buffer))) <= len(buffer):
            description = buffer.raw[: size - 2].decode("utf-16-le", "replace")
        for number in range(raw.FPDF_StructElement_CountChildren(element)):
            if child := raw.FPDF_StructElement_GetChildAtIndex(element, number):
                waiting.append((child, description))
            elif description and (content := raw.FPDF_StructElement_GetChildMarkedContentID(element, number)) >= 0:
                found[content] = description
    raw.FPDF_StructTree_Close(tree)
    return found
