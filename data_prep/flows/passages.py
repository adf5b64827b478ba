"""Units as the passages that a model reads at once: a few in a row, led by what they are to be read under.

A passage is text. It has a line for each unit, after its lead and an empty line if it has a lead:

    # Who gets your data
    ¶ We disclose it to:

    - the police;
    - our payment processor.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from data_prep.flows.units import CELL_SEPARATOR, Spans, Unit

_MOST_WORDS, _MOST_UNITS = 120, 16
# A passage of this many words ends at the next heading, which saves the next one a lead.
_ENOUGH_WORDS = 50
# For each block of the lead, and for a column's name.
_LEAD_WORDS, _COLUMN_WORDS = 50, 20
_MOST_LEAD_BLOCKS, _LEAD_SENTENCES = 4, 3
_OPENINGS = {"heading": "# ", "paragraph": "¶ ", "item": "- ", "header_row": "| ", "row": "| "}


class Piece(NamedTuple):
    """A stretch of a unit's text, and where it stands in the passage."""

    in_unit: int
    in_passage: int
    length: int


@dataclass
class Passage:
    text: str = ""
    # By the unit's index, in the order of the lines.
    pieces: dict[int, list[Piece]] = field(default_factory=dict)

    def from_unit(self, unit: int, spans: Spans) -> Spans:
        return _moved(spans, self.pieces[unit])

    def to_unit(self, unit: int, spans: Spans) -> Spans:
        """What lies outside the unit's own text, such as a column's name, is left out."""
        return _moved(spans, [(in_passage, in_unit, length) for in_unit, in_passage, length in self.pieces[unit]])


def _moved(spans: Spans, pieces: Sequence[tuple[int, int, int]]) -> Spans:
    return [
        [first - source + target, last - source + target]
        for start, end in spans
        for source, target, length in pieces
        if (first := max(start, source)) < (last := min(end, source + length))
    ]


def passages(units: Sequence[Unit]) -> Iterator[Passage]:
    """Each unit is in one passage, unless it is `given`."""
    passage, words, only_headings = Passage(), 0, True
    # The blocks that the current one stands under, and then itself, each as its sentences so far.
    outline: list[list[Unit]] = []
    for index, unit in enumerate(units):
        opens_block = index == 0 or unit["block"] != units[index - 1]["block"]
        if opens_block:
            outline = [*_ancestors(outline, unit), []]
        cells = _named_cells(unit, outline[:-1])
        size = sum(_word_count(name + cell) for name, cell, _ in cells)
        is_full = words + size > _MOST_WORDS or len(passage.pieces) == _MOST_UNITS
        is_new_section = unit["kind"] == "heading" and words >= _ENOUGH_WORDS and not only_headings
        if passage.pieces and (is_full or is_new_section or unit.get("given")):
            yield passage
            passage, words, only_headings = Passage(), 0, True
        if not unit.get("given"):
            passage.text += "\n" if passage.pieces else _lead(outline, has_named_cells=bool(cells[0][0]))
            passage.text += _OPENINGS[unit["kind"]] if opens_block else ""
            passage.pieces[index] = []
            for number, (name, cell, start) in enumerate(cells):
                passage.text += (CELL_SEPARATOR if number else "") + name
                passage.pieces[index].append(Piece(start, len(passage.text), len(cell)))
                passage.text += cell.replace("\n", " ")
            words += size
            only_headings &= unit["kind"] == "heading"
        outline[-1].append(unit)
    if passage.pieces:
        yield passage


def contexts(units: Sequence[Unit]) -> Iterator[list[Unit]]:
    """For each unit, the earlier ones that a passage which opens with it needs for its lead."""
    outline: list[list[Unit]] = []
    for index, unit in enumerate(units):
        if index == 0 or unit["block"] != units[index - 1]["block"]:
            outline = [*_ancestors(outline, unit), []]
        yield [each for block in outline for each in block[-_LEAD_SENTENCES:]]
        outline[-1].append(unit)


def line_spans(text: str) -> list[tuple[int, int]]:
    """Where each unit of a passage starts and ends."""
    lead, separator, body = text.rpartition("\n\n")
    spans, start = [], len(lead + separator)
    for line in body.split("\n"):
        spans.append((start, start + len(line)))
        start += len(line) + 1
    return spans


def _word_count(text: str) -> int:
    """Words, or what a text without spaces is worth in words."""
    return max(text.count(" ") + 1, len(text) // 10)


def _rank(unit: Unit) -> float:
    return {"heading": -2, "paragraph": -1, "item": unit["level"], "header_row": 1e6, "row": math.inf}[unit["kind"]]


def _ancestors(outline: list[list[Unit]], unit: Unit) -> list[list[Unit]]:
    """A block stands under the nearest earlier blocks of lower rank, and a heading under one just before it."""
    if unit["kind"] == "heading" and outline and outline[-1][0]["kind"] == "heading":
        return outline[-1:]
    return [block for block in outline if _rank(block[0]) < _rank(unit)]


def _named_cells(unit: Unit, ancestors: list[list[Unit]]) -> list[tuple[str, str, int]]:
    """A row's cells that hold something, each after its column's name and with its start. Any other unit is one cell.

    A small model cannot count its way along two lines to find that "No" belongs to "Sold".
    """
    cells = unit["text"].split(CELL_SEPARATOR.strip())
    header = ancestors[-1][0] if ancestors and ancestors[-1][0]["kind"] == "header_row" else None
    names = header["text"].split(CELL_SEPARATOR.strip()) if header else []
    if len(names) != len(cells) or len(cells) == 1:
        return [("", unit["text"], 0)]
    named, start = [], 0
    for name, cell in zip(names, cells, strict=True):
        if cell.strip():
            column = f"{_shortened(name, _COLUMN_WORDS)}: " if name.strip() else ""
            named.append((column, cell.strip(), start + len(cell) - len(cell.lstrip())))
        start += len(cell) + 1
    return named or [("", unit["text"], 0)]


def _lead(outline: list[list[Unit]], has_named_cells: bool) -> str:
    *ancestors, own = outline
    blocks = [*(ancestors[:-1] if has_named_cells else ancestors), own[-1:]]
    lines = [_OPENINGS[block[0]["kind"]] + _last_sentences(block) for block in blocks if block]
    return "\n".join(lines[-_MOST_LEAD_BLOCKS:]) + "\n\n" if lines else ""


def _last_sentences(block: list[Unit]) -> str:
    text = _shortened(block[-1]["text"], _LEAD_WORDS)
    for earlier in reversed(block[-_LEAD_SENTENCES:-1]):
        if _word_count(text + earlier["text"]) > _LEAD_WORDS:
            break
        text = " ".join([*earlier["text"].split(), text])
    return text


def _shortened(text: str, most: int) -> str:
    """Its opening and its close, which say who does what and lead into what follows."""
    words = [word[:40] for word in text.split()]
    return " ".join(words if len(words) <= most else [*words[: most // 2], "…", *words[-most // 2 :]])
