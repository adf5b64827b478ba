"""Where in a page its running text is."""

import re
from collections import Counter
from collections.abc import Iterable

from lxml.html import HtmlElement

from smallprint.read.documents.layout import Shown
from smallprint.read.sentences import ends_like_a_sentence

_POLICY_WORD = re.compile(
    r"\b(?:privacy|personal|information|data|cookies?|collect|disclos|third.part|polic[yi]|opt.out|consent)", re.I
)
SHORTEST_PROSE = 8


def prose_words(line: Shown) -> float:
    """Its words, if it is running text. Chinese and Japanese have no spaces to count."""
    text = line.block.text
    words = max(text.count(" ") + 1, len(text.encode()) / 9) * (1 - line.linked)
    running = words >= SHORTEST_PROSE or line.block.kind.endswith("row") or (words >= 3 and ends_like_a_sentence(text))
    return words if running and line.linked < 0.6 else 0


def holders(elements: Iterable[HtmlElement]) -> set[HtmlElement]:
    """The elements and all their ancestors."""
    found = set()
    for element in elements:
        while element is not None and element not in found:
            found.add(element)
            element = element.getparent()
    return found


def inside(elements: Iterable[HtmlElement]) -> set[HtmlElement]:
    """The elements and all their descendants."""
    found: set[HtmlElement] = set()
    waiting = list(elements)
    while waiting:
        if (element := waiting.pop()) not in found:
            found.add(element)
            waiting.extend(element)
    return found


def outside(shown: list[Shown], unwanted: set[HtmlElement]) -> list[Shown]:
    found = inside(unwanted)
    return [line for line in shown if line.element not in found]


def prose_within(root: HtmlElement, shown: list[Shown]) -> Counter[HtmlElement]:
    prose: Counter[HtmlElement] = Counter()
    for line in shown:
        prose[line.element] += round(policy_words(line))
    for element in reversed(list(root.iterdescendants())):
        prose[element.getparent()] += prose[element]
    return prose


def policy_words(line: Shown) -> float:
    """Prose on other subjects counts for less."""
    return prose_words(line) * (1 if _POLICY_WORD.search(line.block.text) else 0.3)
