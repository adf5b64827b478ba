"""The policy on a web page, without the menus, banners and footers around it."""

import re
from collections import Counter
from collections.abc import Iterable

from lxml.html import HtmlElement

from smallprint.read.documents.document import Block
from smallprint.read.documents.layout import Shown, lay_out
from smallprint.read.sentences import ends_like_a_sentence

_FURNITURE_TAGS = {"nav", "noscript", "dialog", "template"}
_FURNITURE_ROLES = {"navigation", "banner", "contentinfo", "search", "menu", "menubar", "dialog", "alertdialog"}
_FOOTER_NAME = re.compile(r"footer|(?<![a-z])(?:modal|popup)(?![a-z])")
_MENU_NAME = re.compile(r"breadcrumb|(?<![a-z])(?:main|top|sub|site)?(?:nav|navbar|navigation|menu|masthead)(?![a-z])")
_CONTROL = re.compile(
    r"\W*(?:(?:back|return|go) to (?:the )?top(?: of (?:the )?page)?|top|skip to .{1,30}|print)\W*", re.I
)
_CONSENT_NAME = re.compile(r"cookie|consent|gdpr|cmp|onetrust|didomi|dialog|cc-")
_CONSENT_BUTTON = re.compile(r"(?:i |yes,? )?(?:accept|agree|allow|reject|decline|got it|ok|okay|confirm)\b", re.I)
_POLICY_WORD = re.compile(
    r"\b(?:privacy|personal|information|data|cookies?|collect|disclos|third.part|polic[yi]|opt.out|consent)", re.I
)
_DATED = re.compile(r"updated|effective|revised|modified|privacy", re.I)
_SHORTEST_PROSE = 8
_LINK_COST = 4


def page_blocks(root: HtmlElement) -> list[Block]:
    shown = [line for line in lay_out(root) if not _CONTROL.fullmatch(line.block.text)]
    without_banners = _outside(shown, _consent_banners(root))
    # A page that is nothing but its banner keeps it, to be refused as a cookie wall.
    if any(map(_prose, without_banners)):
        shown = without_banners
    shown = _outside(shown, _furniture(root, shown))
    return [line.block for line in _main_run(root, shown)]


def _prose(line: Shown) -> float:
    words = len(line.block.text.split()) * (1 - line.linked)
    said = (
        words >= _SHORTEST_PROSE or line.block.kind == "row" or (words >= 3 and ends_like_a_sentence(line.block.text))
    )
    return words if said and line.linked < 0.6 else 0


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


def _inside(elements: Iterable[HtmlElement]) -> set[HtmlElement]:
    """The elements and all their descendants."""
    inside: set[HtmlElement] = set()
    waiting = list(elements)
    while waiting:
        if (element := waiting.pop()) not in inside:
            inside.add(element)
            waiting.extend(element)
    return inside


def _outside(shown: list[Shown], unwanted: set[HtmlElement]) -> list[Shown]:
    inside = _inside(unwanted)
    return [line for line in shown if line.element not in inside]


def _prose_within(root: HtmlElement, shown: list[Shown]) -> Counter[HtmlElement]:
    prose: Counter[HtmlElement] = Counter()
    for line in shown:
        prose[line.element] += round(_prose(line) * _weight(line))
    for element in reversed(list(root.iterdescendants())):
        prose[element.getparent()] += prose[element]
    return prose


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
    prose = _prose_within(root, shown)
    content = _inside(root.iter("main", "article"))
    return {
        element
        for element in _holders(line.element for line in shown)
        if prose[element] <= prose[root] * 0.4
        and element.tag not in ("html", "body")
        and _is_marked(element, prose[element], element in content)
    }


def _is_marked(element: HtmlElement, prose: int, in_content: bool) -> bool:
    if element.tag in _FURNITURE_TAGS or element.get("role") in _FURNITURE_ROLES:
        return True
    names = _names(element)
    # The footer of an article may hold its contact address, and an accordion may be named a menu.
    if element.tag == "footer" or _FOOTER_NAME.search(names):
        return not (in_content and prose)
    return prose < _SHORTEST_PROSE and bool(_MENU_NAME.search(names))


def _weight(line: Shown) -> float:
    return 1 if _POLICY_WORD.search(line.block.text) else 0.3


def _is_menu_entry(line: Shown) -> bool:
    return line.linked >= 0.6 and not (line.linked < 1 and ends_like_a_sentence(line.block.text))


def _main_run(root: HtmlElement, shown: list[Shown]) -> list[Shown]:
    """The run of lines in which prose most outweighs links, with the headings and addresses at its ends."""
    prose = _prose_within(root, shown)
    if not prose[root]:
        return shown
    column = root
    while len(column) and prose[widest := max(column, key=prose.__getitem__)] >= 0.7 * prose[root]:
        if widest.tag in ("p", "ul", "ol", "li", "tr"):
            break
        column = widest
    in_column = _inside([column])
    # Links among the policy's own paragraphs, such as a list of affiliates, are no sign that it has ended.
    own_link_cost = _LINK_COST if column.tag in ("html", "body") else 0.5

    def score(line: Shown) -> float:
        if _is_menu_entry(line):
            return -own_link_cost if line.element in in_column else -_LINK_COST
        return _prose(line) * _weight(line) or (0 if line.element in in_column else -1)

    first, last = _best_run(map(score, shown))
    while first > 0 and not _is_menu_entry(before := shown[first - 1]):
        if before.element not in in_column and before.block.kind != "heading" and not _DATED.search(before.block.text):
            break
        first -= 1
    while last + 1 < len(shown) and shown[last + 1].element in in_column:
        if _is_menu_entry(shown[last + 1]) and not (shown[last].block.text.endswith(":") or _same_list(shown, last)):
            break
        last += 1
    return shown[first : last + 1]


def _same_list(shown: list[Shown], number: int) -> bool:
    line, after = shown[number : number + 2]
    return line.block.kind == after.block.kind == "item" and line.element.getparent() is after.element.getparent()


def _best_run(scores: Iterable[float]) -> tuple[int, int]:
    """The first and last position of the run with the largest sum."""
    best, run, total, start = 0.0, (0, 0), 0.0, 0
    for number, score in enumerate(scores):
        if total <= 0:
            total, start = 0.0, number
        total += score
        if total > best:
            best, run = total, (start, number)
    return run
