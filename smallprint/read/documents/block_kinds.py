"""Telling the headings and list items that a format left unmarked."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from smallprint.read.documents.document import BULLET, NUMBER, Block, clean
from smallprint.read.sentences import ends_like_a_sentence

_FRAGMENT_WORDS = 12


def with_kinds(blocks: Iterable[Block]) -> Iterator[Block]:
    marked = list(_with_bullets_read(blocks))
    previous, was_marked = Block("heading", ""), True
    for number, block in enumerate(marked):
        after = marked[number + 1] if number + 1 < len(marked) else None
        if block.kind == "paragraph":
            previous, was_marked = _unmarked(block, previous, was_marked, after), False
        else:
            previous, was_marked = block, True
        yield previous


def _with_bullets_read(blocks: Iterable[Block]) -> Iterator[Block]:
    lone_bullet = False
    for block in blocks:
        bullet = BULLET.match(block.text)
        text = clean(block.text[bullet.end() :]) if bullet else block.text
        if any(map(str.isalnum, text)):
            listed = (
                (bullet or lone_bullet) and block.kind != "item" and not (block.kind.endswith("row") and "|" in text)
            )
            yield Block("item", text, block.level + 1) if listed else replace(block, text=text)
        lone_bullet = bool(bullet) and not text


def _unmarked(block: Block, previous: Block, was_marked: bool, after: Block | None) -> Block:
    text = block.text
    introduced = previous.text.endswith(":") and previous.kind != "heading"
    if _is_title(text) and not introduced and after and not _is_fragment(after.text):
        return replace(block, kind="heading")
    if introduced and not (text.endswith(":") and previous.kind == "paragraph" and not NUMBER.match(text)):
        return Block("item", text, previous.level + 1)
    if previous.kind == "item" and not was_marked and _continues_list(previous.text, text):
        return Block("item", text, previous.level)
    if _is_fragment(text):
        # Of several short lines in a row, such as an address, only the last can head what follows.
        heads = after and after.kind != "heading" and not (after.kind == "paragraph" and _is_fragment(after.text))
        return replace(block, kind="heading" if heads or previous.kind == "heading" else "item")
    return Block("item", text, previous.level) if text[0] == "(" and NUMBER.match(text) else block


def _is_fragment(text: str) -> bool:
    return text.count(" ") < _FRAGMENT_WORDS and not ends_like_a_sentence(text) and not text.endswith(":")


def _is_title(text: str) -> bool:
    if text.count(" ") >= _FRAGMENT_WORDS or text.endswith(":"):
        return False
    return text.isupper() or text.endswith("?") or (text.istitle() and text.endswith("."))


def _continues_list(item: str, text: str) -> bool:
    if (number := NUMBER.match(item)) and (following := NUMBER.match(text)):
        return _numbering(number[0]) == _numbering(following[0])
    if text.endswith(":"):
        return False
    unfinished = item.endswith((";", ",", " and", " or"))
    sentences = ends_like_a_sentence(item) or ends_like_a_sentence(text)
    alike = not sentences and not item[0].islower() and text.count(" ") < 2 * _FRAGMENT_WORDS
    return unfinished or alike or text[0].islower()


def _numbering(number: str) -> str:
    return re.sub(r"\d+", "1", re.sub("[a-z]+", "a", re.sub("[A-Z]+", "A", number)))
