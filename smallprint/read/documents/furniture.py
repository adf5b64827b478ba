"""The menus, footers and consent banners of a page, as its markup names them."""

import re
from itertools import islice

from lxml.html import HtmlElement

from smallprint.read.documents.document import NotAPolicy
from smallprint.read.documents.layout import Shown
from smallprint.read.documents.prose import SHORTEST_PROSE, holders, inside, outside, prose_within, prose_words
from smallprint.read.documents.screening import COOKIE_WALL, PRIVACY_TITLE

_FURNITURE_TAGS = {"nav", "noscript", "template"}
_FURNITURE_ROLES = {"navigation", "banner", "contentinfo", "search", "menu", "menubar"}
_FOOTER_NAME = re.compile(r"footer|(?<![a-z])(?:modal|popup)(?![a-z])")
_MENU_NAME = re.compile(r"breadcrumb|(?<![a-z])(?:main|top|sub|site)?(?:nav|navbar|navigation|menu|masthead)(?![a-z])")
_CONSENT_NAME = re.compile(r"cookie|consent|gdpr|cmpbox|qc-cmp|onetrust|didomi|(?<![a-z])cc-")
_CONSENT_BUTTON = re.compile(r"(?:i |yes,? )?(?:accept|agree|allow|got it|ok|okay|confirm)\b.{0,25}$", re.I | re.S)
_OVERLAY_NAME = re.compile(r"banner|wall|overlay|modal|popup")
_LONGEST_FOOTER = 100


def without_furniture(root: HtmlElement, shown: list[Shown]) -> list[Shown]:
    banners = _consent_banners(root)
    content = outside(shown, banners)
    content = outside(content, _furniture(root, content))
    if not any(map(prose_words, content)) and banners:
        if any(_CONSENT_NAME.search(_names(banner)) for banner in banners):
            raise NotAPolicy(COOKIE_WALL)
        content = outside(shown, _furniture(root, shown))  # a policy shown in a dialog, to be agreed to
    return content


def _names(element: HtmlElement) -> str:
    names = " ".join(element.get(key, "") for key in ("id", "class", "role"))
    return re.sub(r"(?<=[a-z])(?=[A-Z])", "-", names).lower()


def _consent_banners(root: HtmlElement) -> set[HtmlElement]:
    """A policy's own section may be named "cookie-consent" too, and may even have a button."""
    buttons = [control for control in root.iter("button", "a", "input") if _CONSENT_BUTTON.match(_label(control))]
    candidates = holders(buttons) - holders(root.iter("body", "main", "article", "h1"))
    content = inside(root.iter("main", "article"))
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


def _furniture(root: HtmlElement, shown: list[Shown]) -> set[HtmlElement]:
    """What is marked as a menu, a footer or the like, unless the policy is in it and so the mark is wrong."""
    prose = prose_within(root, shown)
    content = inside(root.iter("main", "article"))
    titles = (line.element for line in shown if not line.linked and PRIVACY_TITLE.fullmatch(line.block.text))
    titled = holders([*root.iter("body", "main", "h1"), *titles])

    def holds_the_page(element: HtmlElement) -> bool:
        substantial = element in titled or prose[element] >= _LONGEST_FOOTER or element.tag == "noscript"
        return element.tag in ("html", "body") or (substantial and prose[element] >= 0.4 * prose[root])

    return {
        element
        for element in holders(line.element for line in shown)
        if _is_marked(element, prose[element], element in content) and not holds_the_page(element)
    }


def _is_marked(element: HtmlElement, prose: int, in_content: bool) -> bool:
    if element.tag in _FURNITURE_TAGS or element.get("role") in _FURNITURE_ROLES or _is_dialog(element):
        return True
    names = _names(element)
    # The footer of an article may hold its contact address, and an accordion may be named a menu.
    if element.tag == "footer" or _FOOTER_NAME.search(names):
        return not (in_content and prose)
    return prose < SHORTEST_PROSE and bool(_MENU_NAME.search(names))
