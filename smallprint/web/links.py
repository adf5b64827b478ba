"""Finding the link to a privacy policy on a page, in English or German, and telling whose policy it is."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from urllib.parse import unquote, urldefrag, urljoin, urlsplit

from lxml.html import HtmlElement

from smallprint.web.addresses import WEB_PORTS
from smallprint.web.domains import host_of, registered_domain

_LONGEST_LABEL = 120
_SAME_SITE_SCORE = 5
_FULL_NAME = re.compile(
    r"(privacy|data protection)( (and )?(cookies?|security))? ?(polic(y|ies)|notices?|statements?)|data (use )?policy"
    r"|datenschutz ?(erkl(ä|ae|a)rung|hinweise?|richtlinien?|bestimmung(en)?|information(en)?)"
)
_TOPIC = re.compile(r"privacy|data ?protection|datenschutz|privatsph(ä|ae)re")
# Words that stand beside a policy's name without making it something else, as "screens" does with "Privacy".
_FILLER = re.compile(
    r"\b(our|your|the|and|und|of|read|view|see|full|complete|new|updated|online|web ?site|site|global|general|customer"
    r"|data|cookies?|terms|use|legal|security|cent(er|re)|hub|information|info|practices|html?|php|aspx?|pdf|\d+)\b"
)
# "Privacy Policy & Choices" and "Privacy Policy (Your California Privacy Rights)" each name two things.
_BETWEEN_NAMES = re.compile(r"[/|&+,·•]|\band\b|[(:\u2013\u2014-]\s*(?=your\b)", re.I)
# Pages about privacy that are not the policy for a site's visitors.
_SOMETHING_ELSE = re.compile(
    r"setting|preference|choices|opt ?out|do not sell|manage|dashboard|request"
    r"|\b(blog|news|tags?|collections?|categor(y|ies)|products?)\b|candidate|applicant|employee|recruit|child"
    r"|california|\b(ca|ccpa|cpra) privacy|archive|previous|einstellung|bewerb|beauftragte"
)
# Companies whose services sites embed, and whose policies they must then link to; each with its other sites.
_PROVIDERS = {
    "google": ("youtube", "android", "blogger", "chrome", "gmail", "recaptcha"),
    "facebook": ("instagram", "meta", "messenger", "threads"),
    "microsoft": ("bing", "live", "msn", "office", "outlook", "skype", "windows", "xbox", "azure"),
    "automattic": ("wordpress", "akismet", "jetpack", "gravatar", "woocommerce"),
    "intuit": ("mailchimp",),
    "twitter": ("x",),
    **dict.fromkeys(("cloudflare", "hcaptcha", "stripe", "paypal", "klarna", "shopify", "disqus", "mapbox"), ()),
    **dict.fromkeys(("hotjar", "taboola", "outbrain", "vimeo", "tiktok", "cookiebot", "usercentrics"), ()),
}
_PROVIDER_OF = {site: name for name, sites in _PROVIDERS.items() for site in (name, *sites)}
# Where those companies keep their customers' pages and files.
_HOSTING = re.compile(r"(sites|docs|drive|forms|cdn)\.|.*\.wordpress\.com$")


@dataclass(frozen=True)
class PolicyLink:
    # It keeps a fragment that may choose what a single-page site shows: `#/privacy`.
    url: str
    score: int
    # Whether its label is a policy's name and no more: "Privacy" or "Our privacy notice", not "Jobs privacy notice".
    is_plain: bool
    # Whether the page offers it as its own, and not as in "see Stripe's privacy policy".
    is_claimed: bool


def policy_links(root: HtmlElement, base_url: str) -> list[str]:
    """The other pages that a page links to which may be its privacy policy, best first. Some may be other sites'."""
    urls = dict.fromkeys(urldefrag(link.url).url for link in _ranked_links(root, base_url))
    return [url for url in urls if url != urldefrag(base_url).url]


def own_policy_links(root: HtmlElement, base_url: str) -> list[PolicyLink]:
    """Best first, with any that leads to the page itself, and none to another company's policy."""
    links = _ranked_links(root, base_url)
    best_on_site = max((link.score for link in links if is_of_site(link.url, base_url)), default=0)
    # A parent company's policy counts only where it is the better link: it is no stand-in for a broken one.
    return [
        link
        for link in links
        if not is_providers(link.url, base_url)
        and (is_of_site(link.url, base_url) or (link.is_claimed and link.score > best_on_site))
    ]


def is_of_site(url: str, site_url: str) -> bool:
    """On the same site, or on a host that is named for it, as help centres are: shop.zendesk.com."""
    return registered_domain(url) == registered_domain(site_url) or host_of(url).startswith(f"{_name_of(site_url)}.")


def is_providers(url: str, site_url: str) -> bool:
    """Whether the address belongs to a widely embedded service, such as Google, and the site does not."""
    provider, of_site = (None if _HOSTING.match(host_of(each)) else _provider_of(each) for each in (url, site_url))
    return provider not in (None, of_site)


def is_policy_name(text: str) -> bool:
    """ "Privacy Policy" or "Our privacy and cookie notice", with no other subject."""
    return _is_only(_FULL_NAME, text)


def is_policy_topic(text: str) -> bool:
    """ "Privacy" or "Privacy & cookies", but not "Privacy screens"."""
    return _is_only(_TOPIC, text)


def has_policy_name(text: str) -> bool:
    return bool(_FULL_NAME.search(_words(text)))


def path_of(url: str) -> list[str]:
    """The parts of an address that may say what a page is."""
    parts = urlsplit(url)
    return list(filter(None, re.split(r"[/=&]", unquote(f"{parts.path}/{parts.query}/{parts.fragment}"))))


def _ranked_links(root: HtmlElement, base_url: str) -> list[PolicyLink]:
    site = registered_domain(base_url)
    best: dict[str, PolicyLink] = {}
    for link in sorted(
        _links(root, base_url), key=lambda link: -link.score - _SAME_SITE_SCORE * (registered_domain(link.url) == site)
    ):
        best.setdefault(link.url, link)
    return list(best.values())


def _links(root: HtmlElement, base_url: str) -> Iterator[PolicyLink]:
    base = _absolute(base_url, root.xpath("string(//base/@href)")) or base_url
    site_name = re.compile(rf"\b{re.escape(_name_of(base_url))}(['\u2019]s|\.com)?\b", re.I)
    for anchor in root.xpath("//a[@href] | //link[@href][@rel='privacy-policy']"):
        # A link to "#" is a script's button.
        if anchor.get("href").strip() in ("", "#") or not (url := _absolute(base, anchor.get("href"))):
            continue
        label = anchor.xpath("normalize-space()") or anchor.get("aria-label") or anchor.get("title") or ""
        label = label if len(label) <= _LONGEST_LABEL else ""
        is_marked = "privacy-policy" in anchor.get("rel", "").split()
        plainness = 8 if is_marked else max(_plainness(label), _plainness(site_name.sub("", label)))
        if (score := _score(plainness, label, url)) > 0:
            # A fragment that is no route marks a place, though in the page itself it may be a view.
            address, fragment = urldefrag(url)
            is_route = fragment.startswith(("/", "!"))
            is_jump = not is_route and bool(fragment) and address == urldefrag(base_url).url
            url, score = url if is_route or is_jump else address, score - 3 * is_jump
            yield PolicyLink(url, score, plainness > 0, is_marked or (plainness > 0 and _stands_as_own(anchor)))


def _plainness(label: str) -> int:
    if is_policy_name(label):
        return 7
    return 6 if any(map(is_policy_name, _BETWEEN_NAMES.split(label))) else 5 if is_policy_topic(label) else 0


def _score(plainness: int, label: str, url: str) -> int:
    path = path_of(url)
    of_path = 3 if any(map(has_policy_name, path)) else 2 if any(map(is_policy_topic, path)) else 0
    is_elsewhere = bool(_SOMETHING_ELSE.search(_words(" ".join(path))))
    if plainness:
        return plainness + of_path - 4 * is_elsewhere
    if is_elsewhere or _SOMETHING_ELSE.search(_words(label)):
        return 0
    return of_path + (has_policy_name(label) and (3 if len(label.split()) <= 5 else 1))


def _stands_as_own(anchor: HtmlElement) -> bool:
    """Whether it stands alone, as in a footer, or follows "our"."""
    before = anchor.xpath("string(preceding-sibling::node()[1][self::text()])")
    return bool(re.search(r"^\W*(and\W*)?$|\b(our|unseren?)\W*$|©|rights reserved", before[-200:], re.I))


def _is_only(name: re.Pattern[str], text: str) -> bool:
    rest, count = name.subn("", _words(text))
    return count > 0 and not _FILLER.sub("", rest).strip()


def _words(text: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", text.replace("\N{SOFT HYPHEN}", "").replace("&", " and ").lower()))


def _name_of(url: str) -> str:
    return registered_domain(url).partition(".")[0]


def _provider_of(url: str) -> str | None:
    """Google has a top-level domain of its own, too: safety.google."""
    return next(filter(None, map(_PROVIDER_OF.get, registered_domain(url).split(".")[:2])), None)


def _absolute(base: str, href: str) -> str | None:
    try:
        url = urljoin(base, href.strip())
        return url if urlsplit(url).scheme in WEB_PORTS else None
    except ValueError:
        return None
