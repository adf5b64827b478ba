"""The whole policy as a page shows it: its headings, lists and tables, with the words that name data marked."""

from itertools import groupby, pairwise
from typing import NamedTuple

from smallprint.read.outline import Line, Outline
from smallprint.read.reading import Phrase, Reading
from smallprint.read.vocabulary import TYPES


class Run(NamedTuple):
    """Characters that lie in the same phrases."""

    text: str
    labels: list[str]


class MarkedSentence(NamedTuple):
    line: Line
    # A table's row has several cells, and any other sentence one.
    cells: list[list[Run]]
    # The rows of "Who gets what" that quote it, which a reader can go back to.
    data_types: list[str]


class PageBlock(NamedTuple):
    """A heading, a paragraph, a list's item or a whole table."""

    kind: str
    # How deep an item lies, from 0.
    depth: int
    sentences: list[MarkedSentence]
    # What a user's own model found in the segments that end here.
    labels: list[str]


def policy_blocks(reading: Reading) -> list[PageBlock]:
    lines = Outline(reading).lines
    last_lines = {line.place["segment"]: line for line in lines}
    blocks = []
    for _, group in groupby(lines, lambda line: "table" if _is_in_table(line) else line.block):
        own = list(group)
        ending = [line.place["segment"] for line in own if last_lines[line.place["segment"]] is line]
        blocks.append(
            PageBlock(
                "table" if _is_in_table(own[0]) else own[0].kind,
                _depth(own[0]),
                [_marked(line, reading["segments"][line.place["segment"]]["phrases"]) for line in own],
                list(dict.fromkeys(label for number in ending for label in reading["segments"][number]["labels"])),
            )
        )
    return blocks


def _is_in_table(line: Line) -> bool:
    return line.kind in ("header_row", "row")


def _depth(line: Line) -> int:
    return 1 + _depth(line.lead) if line.lead and line.lead.kind == "item" else 0


def _marked(line: Line, phrases: list[Phrase]) -> MarkedSentence:
    offset = line.place["start"]
    bars = [index for index, letter in enumerate(line.text) if letter == "|" and _is_in_table(line)]
    cells = [_runs(line, phrases, offset + bar + 1, offset + end) for bar, end in pairwise([-1, *bars, len(line.text)])]
    named = {each["data_type"] for each in line.statements}
    named |= {TYPES[name].part_of or name for name in named}
    return MarkedSentence(line, cells, [name for name in TYPES if name in named])


def _runs(line: Line, phrases: list[Phrase], first: int, last: int) -> list[Run]:
    edges = {edge for each in phrases for edge in (each["start"], each["end"]) if first < edge < last}
    return [
        Run(
            line.text[start - line.place["start"] : end - line.place["start"]],
            [each["label"] for each in phrases if each["start"] <= start and end <= each["end"]],
        )
        for start, end in pairwise(sorted({first, last, *edges}))
    ]
