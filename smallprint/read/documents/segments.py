"""Blocks as segments like OPP-115's: a paragraph with its heading, or a list with its introduction."""

import math
import re
import textwrap
from collections.abc import Iterable, Iterator
from dataclasses import replace

from smallprint.read.documents.document import BULLET, NUMBER, Block, clean
from smallprint.read.sentences import ends_like_a_sentence, sentence_spans

MAX_WORDS = 200
_PIECE_WORDS = 80
_CONTEXT_WORDS = 80
_FRAGMENT_WORDS = 12
_LISTED = ("item", "header_row", "row")


def segment(blocks: Iterable[Block]) -> Iterator[str]:
    group: list[Block] = []
    for block in _with_kinds(blocks):
        if group and _starts_group(group[-1], block):
            yield from _fit(group)
            group = []
        group.append(block)
    if group:
        yield from _fit(group)


def _size(text: str) -> int:
    """Words, or what a text without spaces is worth in words."""
    return max(text.count(" ") + 1, len(text) // 8)


def _with_kinds(blocks: Iterable[Block]) -> Iterator[Block]:
    """Tell the headings and list items that their format left unmarked."""
    previous = Block("heading", "")
    bulleted = explicit_list = False
    for block in blocks:
        bullet = BULLET.match(block.text)
        text = clean(block.text[bullet.end() :]) if bullet else block.text
        if not any(map(str.isalnum, text)):
            bulleted = bool(bullet)  # its text is in the next cell
            continue
        kind, level = block.kind, block.level
        if (bullet or bulleted) and kind in ("paragraph", "heading"):
            kind = "item"
        if kind == "paragraph":
            short = _size(text) <= _FRAGMENT_WORDS and not ends_like_a_sentence(text)
            introduced = previous.text.endswith(":") and previous.kind != "heading"
            in_list = previous.kind == "item" and not explicit_list
            if introduced or (in_list and _continues_list(previous.text, text)):
                kind, level = "item", previous.level + introduced
            elif short and not text.endswith(":"):
                kind = "heading"
            elif NUMBER.match(text) and text[0] == "(":
                kind = "item"
            explicit_list = False
        else:
            explicit_list = True
        if kind == "row" and previous.kind not in ("row", "header_row") and not re.search(r"[.\d@]", text):
            kind = "header_row"
        previous, bulleted = Block(kind, text, level), False
        yield previous


def _continues_list(item: str, text: str) -> bool:
    if NUMBER.match(item) and NUMBER.match(text):
        return True
    if text.endswith(":"):
        return False
    unfinished = item.endswith((";", ",", " and", " or"))
    alike = not ends_like_a_sentence(item) and not ends_like_a_sentence(text) and _size(text) <= 2 * _FRAGMENT_WORDS
    return unfinished or alike or text[0].islower()


def _starts_group(previous: Block, block: Block) -> bool:
    if previous.kind == "heading":
        return False
    if block.kind == "paragraph":
        return not block.text.split()[0].islower()
    return block.kind == "heading" or (block.kind == "header_row" and previous.kind == "row")


def _fit(group: list[Block]) -> Iterator[str]:
    """The group as one segment or, if it is long, as parts that each repeat what introduces their first line."""
    if sum(_size(block.text) for block in group) <= MAX_WORDS:
        yield "\n".join(block.text for block in group)
        return
    lines: list[str] = []
    size = 0
    parents: list[Block] = []
    heading_only = True
    for block in group:
        while parents and _rank(parents[-1]) >= _rank(block):
            parents.pop()
        context = _context(parents) if block.kind in _LISTED else []
        context_size = sum(map(_size, context))
        room = MAX_WORDS - (size if heading_only and size <= _CONTEXT_WORDS else context_size)
        for number, piece in enumerate(_pieces(block.text, room)):
            if lines and (number or size + _size(piece) > MAX_WORDS):
                if lines != context:
                    yield "\n".join(lines)
                lines, size = list(context), context_size
            lines.append(piece)
            size += _size(piece)
        heading_only &= block.kind == "heading"
        parents.append(replace(block, text=lines[-1]))
    yield "\n".join(lines)


def _rank(block: Block) -> float:
    """A block is introduced by the nearest earlier blocks of lower rank."""
    return {"heading": -2, "paragraph": -1, "item": block.level, "header_row": 1e6, "row": math.inf}[block.kind]


def _context(parents: list[Block]) -> list[str]:
    """The introduction, parent items and header row, cut to their last sentences if they are long."""
    lines = [parent.text for parent in parents[-4:]]
    if sum(map(_size, lines)) > _CONTEXT_WORDS:
        lines = [line[sentence_spans(line)[-1][0] :] for line in lines]
    while sum(map(_size, lines)) > _CONTEXT_WORDS:
        lines = lines[1:] if len(lines) > 1 else [lines[0][-2 * _CONTEXT_WORDS :].partition(" ")[2] or lines[0][-9:]]
    return lines


def _pieces(text: str, room: int) -> Iterator[str]:
    """The text whole if it fits, or else cut at sentences into pieces of about a usual paragraph."""
    if _size(text) <= room:
        yield text
        return
    piece = ""
    for start, end in sentence_spans(text):
        for part in _clauses(text[start:end], room):
            size = _size(piece) + _size(part)
            if piece and (size >= room or size - _size(part) / 2 > _PIECE_WORDS):
                yield piece
                piece = ""
            piece = f"{piece} {part}".lstrip()
    yield piece


def _clauses(sentence: str, room: int) -> Iterator[str]:
    if _size(sentence) <= room:
        yield sentence
        return
    for clause in re.split(r"(?<=[;,]) ", sentence):
        yield from [clause] if _size(clause) <= room else textwrap.wrap(clause, 2 * room - 2, break_on_hyphens=False)
