"""Finding the link to a privacy policy on a page, in English or German."""

import re
from urllib.parse import unquote, urldefrag, urljoin, urlsplit

from lxml.html import HtmlElement

from smallprint.web.addresses import WEB_PORTS
from smallprint.web.domains import registered_domain

_LONGEST_LABEL = 120
_FULL_NAME = re.compile(
    r"(privacy|data protection)( (and |& )?cookies?)? ?(policy|notice|statement)|data (use )?policy"
    r"|datenschutz ?(erkl(ä|ae|a)rung|hinweis|richtlinie|bestimmung|information)"
)
_TOPIC = re.compile(r"privacy|data ?protection|datenschutz|privatsph(ä|ae)re")
# Pages about privacy that are not the policy for a site's visitors.
_SOMETHING_ELSE = re.compile(
    r"setting|preference|choices|opt ?out|do not sell|manage|dashboard|request|\b(blog|news|tags?|articles?)\b"
    r"|candidate|applicant|employee|recruit|child|california|archive|previous|einstellung|bewerb|beauftragte"
)


def policy_links(root: HtmlElement, base_url: str) -> list[str]:
    """The web addresses on a page that may be its privacy policy, best first."""
    base = _absolute(base_url, root.xpath("string(//base/@href)")) or base_url
    site = registered_domain(base_url)
    scores: dict[str, int] = {}
    for link in root.xpath("//a[@href] | //link[@href][@rel='privacy-policy']"):
        url = _absolute(base, link.get("href"))
        if url and url != urldefrag(base_url).url and (score := _score(link, url)) > 0:
            # Pages also link to the policies of the services they embed.
            scores[url] = max(scores.get(url, 0), score + 5 * (registered_domain(url) == site))
    return sorted(scores, key=lambda url: -scores[url])


def _absolute(base: str, href: str) -> str | None:
    try:
        url = urldefrag(urljoin(base, href.strip())).url
        return url if urlsplit(url).scheme in WEB_PORTS else None
    except ValueError:
        return None


def _words(text: str) -> str:
    return " ".join(re.findall(r"[^\W_]+|&", text.replace("\N{SOFT HYPHEN}", "").lower()))


def _score(link: HtmlElement, url: str) -> int:
    label = link.xpath("normalize-space()") or link.get("aria-label") or link.get("title") or ""
    label = _words(label) if len(label) <= _LONGEST_LABEL else ""
    parts = urlsplit(url)
    path = _words(unquote(f"{parts.path} {parts.query}"))
    score = 8 * ("privacy-policy" in link.get("rel", "").split())
    if _FULL_NAME.search(label):
        score += 7 if len(label.split()) <= 3 else 5
    elif _TOPIC.search(label):
        score += 5 if len(label.split()) <= 3 else 1
    score += 3 if _FULL_NAME.search(path) else 2 if _TOPIC.search(path) else 0
    return score - 8 * bool(_SOMETHING_ELSE.search(f"{label} {path}"))
