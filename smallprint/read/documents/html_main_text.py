"""The policy on a web page, without the boilerplate around it.

First goes what the markup names a menu, a footer or a consent banner. Of the rest, the run of lines in which prose most
outweighs links is kept.
"""

import re
from collections import Counter
from collections.abc import Iterable
from itertools import islice

from lxml.html import HtmlElement

from smallprint.read.documents.document import Content, NotAPolicy, clean
from smallprint.read.documents.html_elements import Appearance, is_table
from smallprint.read.documents.html_embedded import ReadFrame, attach_shadow_roots, with_embedded
from smallprint.read.documents.html_layout import RenderedBlock, lay_out
from smallprint.read.documents.screening import COOKIE_WALL, PRIVACY_TITLE
from smallprint.read.sentences import ends_like_a_sentence

_CONTROL = re.compile(
    r"\W*(?:(?:back|return|go) to (?:the )?top(?: of (?:the )?page)?|top|skip to .{1,30}|print)\W*", re.I
)
_DATED = re.compile(r"updated|effective|revised|modified|privacy", re.I)
_LINK_COST = 4

_BOILERPLATE_TAGS = {"nav", "noscript", "template"}
_BOILERPLATE_ROLES = {"navigation", "banner", "contentinfo", "search", "menu", "menubar"}
_FOOTER_NAME = re.compile(r"footer|(?<![a-z])(?:modal|popup)(?![a-z])")
_MENU_NAME = re.compile(r"breadcrumb|(?<![a-z])(?:main|top|sub|site)?(?:nav|navbar|navigation|menu|masthead)(?![a-z])")
_CONSENT_NAME = re.compile(r"cookie|consent|gdpr|cmpbox|qc-cmp|onetrust|didomi|(?<![a-z])cc-")
_CONSENT_BUTTON = re.compile(r"(?:i |yes,? )?(?:accept|agree|allow|got it|ok|okay|confirm)\b.{0,25}$", re.I | re.S)
_OVERLAY_NAME = re.compile(r"banner|wall|overlay|modal|popup")
_LONGEST_FOOTER = 100

_POLICY_WORD = re.compile(
    r"\b(?:privacy|personal|information|data|cookies?|collect|disclos|third.part|polic[yi]|opt.out|consent)", re.I
)
_SHORTEST_PROSE = 8


def page_content(root: HtmlElement, read_frame: ReadFrame) -> Content:
    attach_shadow_roots(root)
    appearance = Appearance(root)
    rendered = [line for line in lay_out(root, appearance) if not _CONTROL.fullmatch(line.block.text)]
    rendered = _without_boilerplate(root, rendered)
    policy = _main_run(root, [line for line in rendered if line.block.text])
    content = with_embedded(rendered, policy, appearance, read_frame)
    content.title = clean(root.findtext("head/title", ""))
    return content


def _is_menu_entry(line: RenderedBlock) -> bool:
    return line.linked >= 0.6 and not (line.linked < 1 and ends_like_a_sentence(line.block.text))


def _main_run(root: HtmlElement, rendered: list[RenderedBlock]) -> list[RenderedBlock]:
    """The run of lines in which prose most outweighs links, with the headings and addresses at its ends."""
    prose = _prose_within(root, rendered)
    if not prose[root]:
        return rendered
    column = _column(root, prose, rendered)
    siblings = column.itersiblings("article", "section", "details")
    in_column = _inside([column, *siblings, *column.iterancestors("main", "article")])
    # Links among the policy's own paragraphs, such as a list of affiliates, are no sign that it has ended.
    own_link_cost = _LINK_COST if column.tag in ("html", "body") else 0.5

    def score(line: RenderedBlock) -> float:
        if _is_menu_entry(line):
            return -own_link_cost if line.element in in_column else -_LINK_COST
        return _policy_words(line) or (0 if line.element in in_column else -1)

    first, last = _best_run(map(score, rendered))
    while first > 0 and not _is_menu_entry(before := rendered[first - 1]):
        if before.element not in in_column and before.block.kind != "heading" and not _DATED.search(before.block.text):
            break
        first -= 1
    while last + 1 < len(rendered):
        after = rendered[last + 1]
        if not (_leads_into(rendered[last], after) or (after.element in in_column and not _is_menu_entry(after))):
            break
        last += 1
    return rendered[first : last + 1]


def _column(root: HtmlElement, prose: Counter[HtmlElement], rendered: list[RenderedBlock]) -> HtmlElement:
    """The innermost container that holds most of the prose, which a paragraph, a list or a table of data is not."""
    tables = {
        next(filter(is_table, line.element.iterancestors()), None) for line in rendered if line.block.kind == "row"
    }
    column = root
    while len(column) and prose[widest := max(column, key=prose.__getitem__)] >= 0.7 * prose[root]:
        if widest.tag in ("p", "ul", "ol", "li", "tr") or widest in tables:
            break
        column = widest
    return column


def _leads_into(line: RenderedBlock, after: RenderedBlock) -> bool:
    same_list = line.block.kind == after.block.kind == "item" and line.element.getparent() is after.element.getparent()
    return same_list or line.block.text.endswith(":")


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


def _without_boilerplate(root: HtmlElement, rendered: list[RenderedBlock]) -> list[RenderedBlock]:
    banners = consent_banners(root)
    content = _outside(rendered, banners)
    content = _outside(content, _boilerplate(root, content))
    if not any(map(_prose_words, content)) and banners:
        if any(_CONSENT_NAME.search(_names(banner)) for banner in banners):
            raise NotAPolicy(COOKIE_WALL)
        content = _outside(rendered, _boilerplate(root, rendered))  # a policy shown in a dialog, to be agreed to
    return content


def _names(element: HtmlElement) -> str:
    names = " ".join(element.get(key, "") for key in ("id", "class", "role"))
    return re.sub(r"(?<=[a-z])(?=[A-Z])", "-", names).lower()


def consent_banners(root: HtmlElement) -> set[HtmlElement]:
    """A policy's own section may be named "cookie-consent" too, and may even have a button."""
    buttons = [control for control in root.iter("button", "a", "input") if _CONSENT_BUTTON.match(_label(control))]
    candidates = _holders(buttons) - _holders(root.iter("body", "main", "article", "h1"))
    content = _inside(root.iter("main", "article"))
    return {
        element
        for element in candidates
        if _is_dialog(element)
        or (_CONSENT_NAME.search(_names(element)) and (element not in content or _OVERLAY_NAME.search(_names(element))))
    }


def _label(control: HtmlElement) -> str:
    return control.get("value") or "".join(part.text or "" for part in islice(control.iter(), 5)).strip()


def _is_dialog(element: HtmlElement) -> bool:
    return element.tag == "dialog" or element.get("role") in ("dialog", "alertdialog")


def _boilerplate(root: HtmlElement, rendered: list[RenderedBlock]) -> set[HtmlElement]:
    """What is marked as a menu, a footer or the like, unless the policy is in it and so the mark is wrong."""
    prose = _prose_within(root, rendered)
    content = _inside(root.iter("main", "article"))
    titles = (line.element for line in rendered if not line.linked and PRIVACY_TITLE.fullmatch(line.block.text))
    titled = _holders([*root.iter("body", "main", "h1"), *titles])

    def holds_the_page(element: HtmlElement) -> bool:
        substantial = element in titled or prose[element] >= _LONGEST_FOOTER or element.tag == "noscript"
        return element.tag in ("html", "body") or (substantial and prose[element] >= 0.4 * prose[root])

    return {
        element
        for element in _holders(line.element for line in rendered)
        if _is_marked(element, prose[element], element in content) and not holds_the_page(element)
    }


def _is_marked(element: HtmlElement, prose: int, in_content: bool) -> bool:
    if element.tag in _BOILERPLATE_TAGS or element.get("role") in _BOILERPLATE_ROLES or _is_dialog(element):
        return True
    names = _names(element)
    # The footer of an article may hold its contact address, and an accordion may be named a menu.
    if element.tag == "footer" or _FOOTER_NAME.search(names):
        return not (in_content and prose)
    return prose < _SHORTEST_PROSE and bool(_MENU_NAME.search(names))


def _prose_words(line: RenderedBlock) -> float:
    """Its words, if it is running text. Chinese and Japanese have no spaces to count."""
    text = line.block.text
    words = max(text.count(" ") + 1, len(text.encode()) / 9) * (1 - line.linked)
    running = words >= _SHORTEST_PROSE or line.block.kind.endswith("row") or (words >= 3 and ends_like_a_sentence(text))
    return words if running and line.linked < 0.6 else 0


def _holders(elements: Iterable[HtmlElement]) -> set[HtmlElement]:
    """The elements and all their ancestors."""
    found = set()
    for element in elements:
        while element is not None and element not in found:
            found.add(element)
            element = element.getparent()
    return found


def _inside(elements: Iterable[HtmlElement]) -> set[HtmlElement]:
    """The elements and all their descendants."""
    found: set[HtmlElement] = set()
    waiting = list(elements)
    while waiting:
        if (element := waiting.pop()) not in found:
            found.add(element)
            waiting.extend(element)
    return found


def _outside(rendered: list[RenderedBlock], unwanted: set[HtmlElement]) -> list[RenderedBlock]:
    found = _inside(unwanted)
    return [line for line in rendered if line.element not in found]


def _prose_within(root: HtmlElement, rendered: list[RenderedBlock]) -> Counter[HtmlElement]:
    prose: Counter[HtmlElement] = Counter()
    for line in rendered:
        prose[line.element] += round(_policy_words(line))
    for element in reversed(list(root.iterdescendants())):
        prose[element.getparent()] += prose[element]
    return prose


def _policy_words(line: RenderedBlock) -> float:
    """Prose on other subjects counts for less."""
    return _prose_words(line) * (1 if _POLICY_WORD.search(line.block.text) else 0.3)
