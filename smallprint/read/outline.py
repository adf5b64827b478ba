"""A reading as its sentences in order, each with what was found in it and the sentence that leads into it."""

import math
from dataclasses import dataclass, field

from data_prep.flows.units import Kind
from smallprint.read.reading import Disclosure, Quote, Reading, Statement

_DEPTHS = {"heading": -2, "paragraph": -1, "header_row": 1e6, "row": math.inf}
# Chains of leads are followed by recursion, so items below this level count as siblings.
_DEEPEST_ITEM = 200


@dataclass(eq=False)
class Line:
    """A sentence, a heading or a table's row."""

    place: Quote
    text: str
    kind: Kind
    level: int
    block: int
    # An item's introduction, or a row's header.
    lead: "Line | None" = None
    # The sentence before it in the same paragraph or item.
    previous: "Line | None" = None
    # The heading that it stands under.
    section: str = ""
    statements: list[Statement] = field(default_factory=list)
    disclosures: list[Disclosure] = field(default_factory=list)

    @property
    def depth(self) -> float:
        return _DEPTHS.get(self.kind, min(self.level, _DEEPEST_ITEM))


class Outline:
    def __init__(self, reading: Reading) -> None:
        self.lines = [
            Line(
                {"segment": number, "start": each["start"], "end": each["end"]},
                segment["text"][each["start"] : each["end"]],
                each["kind"],
                each["level"],
                each["block"],
            )
            for number, segment in enumerate(reading["segments"])
            for each in segment["sentences"]
        ]
        self._by_place = {(line.place["segment"], line.place["start"]): line for line in self.lines}
        for statement in reading["statements"]:
            self.at(statement).statements.append(statement)
        for disclosure in reading["disclosures"]:
            self.at(disclosure).disclosures.append(disclosure)
        _link(self.lines)

    def at(self, quote: Quote) -> Line:
        return self._by_place[quote["segment"], quote["start"]]


def _link(lines: list[Line]) -> None:
    # The last sentence of each block that is still open, outermost first.
    open_blocks: list[Line] = []
    for line in lines:
        if open_blocks and open_blocks[-1].block == line.block:
            line.previous = open_blocks[-1]
        open_blocks = [each for each in open_blocks if each.depth < line.depth]
        if open_blocks and open_blocks[0].kind == "heading":
            line.section = open_blocks[0].text
        if open_blocks and line.kind in ("item", "row"):
            line.lead = open_blocks[-1]
        open_blocks.append(line)
