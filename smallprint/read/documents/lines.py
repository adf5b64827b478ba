"""Paragraphs from lines that were broken to fit a width, as in a PDF or hard-wrapped text."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from data_prep.flows.units import CELL_SEPARATOR, Kind
from smallprint.read.documents.document import BULLET, MAX_BLOCKS, NUMBER, Block, clean, limit
from smallprint.read.sentences import ends_like_a_sentence

_RULE = re.compile(r"[-=_*~#+|:\s]*")
_WORD = re.compile(r"\w+(?:-\w+)*")
_WIDEST_WRAP = 160
# No line ends so, whatever the width.
_DANGLING = re.compile(r"\b(?:we|do|will|not|never|the|your|our|any)$", re.IGNORECASE)


@dataclass(frozen=True)
class Line:
    """Positions are in characters. `room` is what was left of the width, and `apart` says that a gap precedes it."""

    text: str
    indent: float
    room: float
    apart: bool
    heading: bool = False


def text_blocks(text: str) -> list[Block]:
    rows = [row.rstrip() for row in text.splitlines()]
    limit(len(rows), 2 * MAX_BLOCKS, "lines")
    width = _wrap_width(rows)
    filled = [not _RULE.fullmatch(row) for row in rows]
    # Some editors put an empty line after every line.
    double_spaced = width < _WIDEST_WRAP and not any(a and b for a, b in pairwise(filled))
    lines, gap = [], 0
    for row, has_text in zip(rows, filled, strict=True):
        if has_text:
            text = row.strip()
            indent = len(row.expandtabs(4)) - len(row.expandtabs(4).lstrip())
            marker = BULLET.match(text) or NUMBER.match(text)
            cut = marker.end() if marker else 0
            text = text[:cut] + re.sub(r"\t+", CELL_SEPARATOR, text[cut:])
            room = width - len(row) if len(row) <= _WIDEST_WRAP else float("inf")
            lines.append(Line(text, indent, room, gap > double_spaced))
        gap = 0 if has_text else gap + 1
    return join_lines(lines)


def _wrap_width(rows: list[str]) -> float:
    """The width at which lines break in mid-sentence, which is infinite if they do not."""
    filled = [row for row in rows if row]
    broken = sorted(
        len(row)
        for row, after in pairwise(filled)
        if 25 < len(row) <= _WIDEST_WRAP and row[-1] not in ".:;!?" and after.lstrip()[0].islower()
    )
    if not broken:
        return float("inf")
    width = broken[(len(broken) - 1) * 8 // 10]
    longer = sum(len(row) > width + 15 for row in filled)
    return width if longer < max(len(filled) / 5, len(broken)) else float("inf")


def join_lines(lines: Sequence[Line]) -> list[Block]:
    paragraphs: list[list[Line]] = []
    for line in lines:
        if paragraphs and _continues(paragraphs[-1][-1], line):
            paragraphs[-1].append(line)
        else:
            paragraphs.append([line])
    vocabulary = {word for line in lines for word in _WORD.findall(line.text.lower())}
    blocks: list[Block] = []
    margin = 0.0
    for paragraph in paragraphs:
        first, text = paragraph[0], _unbroken(paragraph, vocabulary)
        in_list = bool(blocks) and (blocks[-1].kind == "item" or blocks[-1].text.endswith(":"))
        indent = min(line.indent for line in paragraph)
        title = first.heading and len(text.split()) <= 20
        kind: Kind = "paragraph"
        # A browser prints bullets as drawings, which leaves only the indent.
        if BULLET.match(text) or (in_list and 1.5 < indent - margin < 20 and not title):
            kind = "item"
        elif CELL_SEPARATOR in text:
            kind = "row"
        elif title:
            kind = "heading"
        else:
            margin = indent
        blocks.append(Block(kind, clean(text), 1 + round(first.indent / 2) if kind == "item" else 0))
    return blocks


def _continues(line: Line, after: Line) -> bool:
    if after.apart or line.heading != after.heading or BULLET.match(after.text):
        return False
    if CELL_SEPARATOR in line.text or CELL_SEPARATOR in after.text:
        return False
    finished = ends_like_a_sentence(line.text) or line.text.endswith((":", ";", "; and", "; or"))
    if finished and (NUMBER.match(after.text) or after.indent > line.indent + 1.5) and not _is_marked(line):
        return False
    if NUMBER.match(after.text) and (finished or _is_marked(line)):
        return False
    needed = len(after.text.split(maxsplit=1)[0]) + 1
    slack = 0 if finished else 20 if after.text[0].islower() else 6
    return line.room < needed + slack or (after.text[0].islower() and bool(_DANGLING.search(line.text[-7:])))


def _is_marked(line: Line) -> bool:
    return bool(BULLET.match(line.text) or NUMBER.match(line.text))


def _unbroken(paragraph: list[Line], vocabulary: set[str]) -> str:
    parts = []
    for line, after in pairwise(paragraph):
        text = line.text
        if text.endswith("\xad"):
            parts.append(text)
        elif text.endswith("-") and text[-2:-1].isalnum():
            head, tail = _WORD.findall(text[-40:])[-1], "".join(_WORD.findall(after.text[:40])[:1])
            parts.append(text if _is_compound(head, tail, vocabulary) else text[:-1])
        else:
            parts.append(text + " ")
    return "".join(parts) + paragraph[-1].text


def _is_compound(head: str, tail: str, vocabulary: set[str]) -> bool:
    """Whether a hyphen at the end of a line belongs to the word, as in "third-party" and not in "infor-mation"."""
    if (head + tail).lower() in vocabulary:
        return False
    if f"{head}-{tail}".lower() in vocabulary or (tail[:1].isupper() and not head.isupper()) or not head.isalpha():
        return True
    return head.lower() in ("third", "first", "non", "opt", "e", "self", "interest", "cross", "web", "location")
