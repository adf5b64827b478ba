"""What stands where on a page, in points, with the text upright and y growing downwards."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

# An icon that nothing describes.
UNKNOWN_ICON = "\ufffc"


class Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top

    @property
    def x(self) -> float:
        return (self.left + self.right) / 2

    @property
    def y(self) -> float:
        return (self.top + self.bottom) / 2

    def holds(self, other: "Box") -> bool:
        """Whether the other's centre is in it."""
        return self.left <= other.x <= self.right and self.top <= other.y <= self.bottom

    def is_level_with(self, other: "Box") -> bool:
        return min(self.bottom, other.bottom) - max(self.top, other.top) > 0.5 * min(self.height, other.height)

    def shares_column(self, other: "Box") -> bool:
        return self.left < other.right and other.left < self.right


def around(boxes: Iterable[Box]) -> Box:
    left, top, right, bottom = zip(*boxes, strict=True)
    return Box(min(left), min(top), max(right), max(bottom))


class Word(NamedTuple):
    text: str
    box: Box
    bold: bool = False
    is_icon: bool = False


class Rule(NamedTuple):
    """A horizontal line at a y, or a vertical one at an x."""

    at: float
    start: float
    end: float


class Rules:
    """The lines of one direction."""

    def __init__(self, rules: Iterable[Rule]) -> None:
        # Each cell may draw its own part of a line.
        self._rules: list[Rule] = []
        for rule in sorted(Rule(round(at * 2) / 2, start, end) for at, start, end in rules):
            if self._rules and (last := self._rules[-1]).at == rule.at and rule.start <= last.end + 3:
                self._rules[-1] = last._replace(end=max(last.end, rule.end))
            else:
                self._rules.append(rule)
        self._places = [rule.at for rule in self._rules]

    def between(self, first: float, last: float, crossing: float) -> list[float]:
        """Where those between two places lie that reach `crossing` along their length."""
        rules = self._rules[bisect_left(self._places, first) : bisect_right(self._places, last)]
        return [rule.at for rule in rules if rule.start <= crossing <= rule.end]


@dataclass(eq=False)
class Sheet:
    """A page's text that runs in one direction, in the order in which it is drawn."""

    size: Box
    words: Sequence[Word]
    horizontal: Rules
    vertical: Rules
    # A browser draws its bullets.
    dots: Sequence[Box]
    pictures: Sequence[Box]

    def is_ruled_between(self, upper: Box, lower: Box) -> bool:
        return bool(self.horizontal.between(upper.y, lower.y, lower.x))

    def walls_of(self, box: Box) -> tuple[float, float] | None:
        """The nearest vertical lines on its left and its right, if it has both."""
        left = self.vertical.between(self.size.left, box.left + 1, box.y)
        right = self.vertical.between(box.right - 1, self.size.right, box.y)
        return (left[-1], right[0]) if left and right else None
