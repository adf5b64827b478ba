"""The policy on a web page, without the menus, banners and footers around it."""

import re
from collections import Counter
from collections.abc import Iterable

from lxml.html import HtmlElement

from smallprint.read.documents.document import Block
from smallprint.read.documents.layout import Shown, lay_out
from smallprint.read.sentences import ends_like_a_sentence

_FURNITURE_TAGS = {"nav", "footer", "noscript", "dialog", "template"}
_FURNITURE_ROLES = {"navigation", "banner", "contentinfo", "search", "menu", "menubar", "dialog", "alertdialog"}
_FURNITURE_NAME = re.compile(
    r"footer|breadcrumb|(?<![a-z])(?:(?:main|top|sub|site|global)?(?:nav|navbar|navigation|menu)|masthead|modal|popup)"
    r"(?![a-z])"
)
_CONSENT_NAME = re.compile(r"cookie|consent|gdpr|cmp|onetrust|didomi|dialog|cc-")
_CONSENT_BUTTON = re.compile(r"(?:i |yes,? )?(?:accept|agree|allow|reject|decline|got it|ok|okay|confirm)\b", re.I)
_POLICY_WORD = re.compile(
    r"\b(?:privacy|personal|information|data|cookies?|collect|disclos|third.part|polic[yi]|opt.out|consent)", re.I
)
_SHORTEST_PROSE = 8


def page_blocks(root: HtmlElement) -> list[Block]:
    shown = lay_out(root)
    without_banners = _outside(shown, _consent_banners(root))
    # A page that is nothing but its banner keeps it, to be refused as a cookie wall.
    if any(map(_prose, without_banners)):
        shown = without_banners
    shown = _outside(shown, _furniture(root, shown))
    return [line.block for line in _main_run(shown)]


def _prose(line: Shown) -> float:
    words = len(line.block.text.split()) * (1 - line.linked)
    return words if words >= _SHORTEST_PROSE and line.linked < 0.6 else 0


def _names(element: HtmlElement) -> str:
    names = " ".join(element.get(key, "") for key in ("id", "class", "role"))
    return re.sub(r"(?<=[a-z])(?=[A-Z])", "-", names).lower()


def _holders(elements: Iterable[HtmlElement]) -> set[HtmlElement]:
    """The elements and all their ancestors."""
    holders = set()
    for element in elements:
        while element is not None and element not in holders:
            holders.add(element)
            element = element.getparent()
    return holders


def _outside(shown: list[Shown], unwanted: set[HtmlElement]) -> list[Shown]:
    inside = set(unwanted)
    for element in shown[0].element.getroottree().iter() if shown else ():
        if element.getparent() in inside:
            inside.add(element)
    return [line for line in shown if line.element not in inside]


def _consent_banners(root: HtmlElement) -> set[HtmlElement]:
    """A policy may well have a section named "cookie-consent", but that has no button to accept it."""
    buttons = [
        control
        for control in root.iter("button", "a", "input")
        if _CONSENT_BUTTON.match(control.get("value") or next(filter(str.strip, control.itertext()), "").strip())
    ]
    candidates = _holders(buttons) - _holders(root.iter("body", "main", "article", "h1"))
    return {element for element in candidates if element.tag == "dialog" or _CONSENT_NAME.search(_names(element))}


def _furniture(root: HtmlElement, shown: list[Shown]) -> set[HtmlElement]:
    """What is marked as a menu, a footer or the like, unless so much of the prose is in it that the mark is wrong."""
    elements = list(root.iter())
    prose: Counter[HtmlElement] = Counter()
    for line in shown:
        prose[line.element] += round(_prose(line) * _weight(line))
    for element in reversed(elements[1:]):
        prose[element.getparent()] += prose[element]
    return {
        element
        for element in _holders(line.element for line in shown)
        if prose[element] <= prose[root] * 0.4 and element.tag not in ("html", "body") and _is_marked(element)
    }


def _is_marked(element: HtmlElement) -> bool:
    role = element.get("role")
    if element.tag in _FURNITURE_TAGS or role in _FURNITURE_ROLES:
        return True
    return role != "tabpanel" and bool(_FURNITURE_NAME.search(_names(element)))


def _weight(line: Shown) -> float:
    return 1 if _POLICY_WORD.search(line.block.text) else 0.3


def _is_menu_entry(line: Shown) -> bool:
    return line.linked >= 0.6 and not (line.linked < 1 and ends_like_a_sentence(line.block.text))


def _score(line: Shown) -> float:
    return -4 if _is_menu_entry(line) else _prose(line) * _weight(line) or -0.5


def _main_run(shown: list[Shown]) -> list[Shown]:
    """The run of lines in which prose most outweighs links, with the headings and addresses at its ends."""
    best, first, last = 0.0, 0, len(shown) - 1
    total, start = 0.0, 0
    for number, line in enumerate(shown):
        if total <= 0:
            total, start = 0.0, number
        total += _score(line)
        if total > best:
            best, first, last = total, start, number
    while first > 0 and not _is_menu_entry(shown[first - 1]):
        first -= 1
    while last < len(shown) - 1 and not _is_menu_entry(shown[last + 1]):
        last += 1
    return shown[first : last + 1]
