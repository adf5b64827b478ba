"""What a web page shows of itself before it is read: whether it is meant as a policy, and whether its text is there."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import zip_longest
from urllib.parse import urlsplit

from lxml import etree
from lxml.html import HtmlElement

from smallprint.web.links import PolicyLink, has_policy_name, is_policy_name, is_policy_topic, own_policy_links, path_of

_BETWEEN_TITLES = re.compile(r"[|·•»:]|\s[-\u2013\u2014]\s")
_LONGEST_NAME, _LONGEST_SECTION_TITLE = 8, 25
# Fewer words than these under a title are a placeholder: "Loading…".
_SHORTEST_SECTION = 3
_SURROUNDINGS = re.compile(
    r"head|script|style|svg|select|template|nav(igation)?|aside|footer|contentinfo|banner|(alert)?dialog"
    r"|menu(bar)?|tab(list)?|combobox"
)
_SURROUNDINGS_NAME = re.compile(r"footer|menu|dropdown|tooltip|sidebar|onetrust|(?<![a-z])nav", re.I)
_SECTION_TITLE = re.compile(r"h[2-6]|button|summary")


@dataclass(frozen=True)
class Survey:
    # Its title is "Privacy Policy", or at least "Privacy".
    has_full_name: bool = False
    is_titled: bool = False
    # Its address or a link says that it is the policy, as they also do of a home page that answers in its place.
    is_pointed_to: bool = False
    # To other pages.
    links: list[PolicyLink] = field(default_factory=list)
    # Whether it has titles with nothing under them: of an accordion, or at least of what may be one.
    lacks_sections: bool = False
    may_lack_sections: bool = False


def survey(root: HtmlElement, url: str, is_linked: bool) -> Survey:
    links = own_policy_links(root, url)
    own = [link for link in links if _page_of(link.url) == _page_of(url)]
    is_pointed_to = (
        is_linked
        or any(link.is_plain and urlsplit(link.url).fragment in ("", urlsplit(url).fragment) for link in own)
        or any(has_policy_name(part) or is_policy_topic(part) for part in path_of(url)[-1:])
    )
    titles = _titles(root)
    has_full_name = any(has_policy_name(title) and len(title.split()) <= _LONGEST_NAME for title in titles)
    # A cookie notice, too, may have such a subheading.
    is_subtitled = is_pointed_to and any(
        is_policy_name(_text_of(each)) for each in root.iter("h2", "h3", "b", "strong")
    )
    is_titled = has_full_name or is_subtitled or any(map(is_policy_topic, titles))
    # On any other page, `#privacy` may be a view that the site switches to.
    onward = [link for link in links if link not in own or not (is_titled or is_pointed_to)]
    bare = list(_bare_titles(root))
    in_series = [title for title, is_in_series in bare if is_in_series]
    may_lack_sections = len(in_series) > 1 or any(_is_closed(title) for title, _ in bare)
    return Survey(has_full_name, is_titled, is_pointed_to, onward, any(map(_is_closed, in_series)), may_lack_sections)


def _titles(root: HtmlElement) -> list[str]:
    """Its title, first line, first heading and main headings, each in its parts: "Privacy | Shop" has two."""
    opening = root.xpath("string((//body//text()[normalize-space()][not(ancestor::a or parent::script)])[1])")
    headings = map(_text_of, root.xpath("//head/title | //h1 | (//h1 | //h2 | //h3)[1]"))
    return [part for each in [opening.strip().partition("\n")[0], *headings] for part in _BETWEEN_TITLES.split(each)]


def _page_of(url: str) -> tuple[str, ...]:
    """Equal for addresses that differ only in ways that rarely make another page."""
    parts = urlsplit(url)
    query = "&".join(each for each in parts.query.split("&") if not each.startswith("utm_"))
    route = parts.fragment if parts.fragment.startswith(("/", "!")) else ""
    return parts.netloc.removeprefix("www."), parts.path.rstrip("/"), query, route.strip("/!")


def _bare_titles(root: HtmlElement) -> Iterator[tuple[HtmlElement, bool]]:
    """Each title with no text, as in an accordion that builds it when opened, and whether one like it follows."""
    sections = _sections(root)
    # A table of contents repeats the titles.
    uses = Counter(_text_of(title).lower() for title, _ in sections)
    looks = [(title.tag, title.get("class")) for title, _ in sections]
    for (title, words), look, next_look in zip_longest(sections, looks, looks[1:]):
        if words < _SHORTEST_SECTION and uses[_text_of(title).lower()] == 1:
            yield title, look == next_look


def _sections(root: HtmlElement) -> list[tuple[HtmlElement, int]]:
    """Each title of a section after the page's own, with the number of words that come before the next."""
    titles: list[HtmlElement] = []
    words = [0]
    main_title = next((each for each in root.iter("h1") if "privacy" in _text_of(each).lower()), None)
    walk = etree.iterwalk(root, events=("start", "end"))
    for event, element in walk:
        if event == "end":
            words[-1] += len((element.tail or "").split())
        elif element is main_title:
            titles, words = [], [0]
        elif _is_surroundings(element):
            walk.skip_subtree()
        elif _is_section_title(element):
            titles.append(element)
            words.append(0)
            walk.skip_subtree()
        else:
            words[-1] += len((element.text or "").split())
    return list(zip(titles, words[1:], strict=True))


def _is_surroundings(element: HtmlElement) -> bool:
    if _SURROUNDINGS.fullmatch(element.tag) or _SURROUNDINGS.fullmatch(element.get("role", "")):
        return True
    is_named = element.tag == "header" and element.getparent().tag == "body"
    is_named |= bool(_SURROUNDINGS_NAME.search(f"{element.get('id')} {element.get('class')}"))
    return is_named and next(element.iter("h1", "main"), None) is None


def _is_section_title(element: HtmlElement) -> bool:
    is_pressable = element.get("role") == "button" or not {"aria-expanded", "onclick"}.isdisjoint(element.attrib)
    is_title = is_pressable or _SECTION_TITLE.fullmatch(element.tag)
    return bool(is_title and element.get("aria-haspopup") is None) and (
        0 < len(_text_of(element).split()) <= _LONGEST_SECTION_TITLE
    )


def _is_closed(title: HtmlElement) -> bool:
    return title.tag == "summary" or title.xpath("boolean(descendant-or-self::*[@aria-expanded='false'])")


def _text_of(element: HtmlElement) -> str:
    return element.xpath("normalize-space()")
