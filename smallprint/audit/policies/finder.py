"""The search for a party's policy: links, usual paths, the tracker list, and last its registrant."""

import time
from collections.abc import Iterable, Iterator, Sequence, Set
from dataclasses import dataclass, replace
from functools import partial
from urllib.parse import urljoin, urlsplit

from smallprint.audit.concurrency import SharedCache
from smallprint.audit.known.listings import Listing, Listings
from smallprint.audit.policies.pages import LINKS_TRIED, Page, PageCache
from smallprint.audit.policies.rdap import Registrant, find_registrant, squeezed
from smallprint.audit.result import FoundBy
from smallprint.web.addresses import is_address
from smallprint.web.domains import registered_domain

SECONDS = 60
USUAL_PATHS = ("/privacy", "/privacy-policy", "/legal/privacy", "/privacy.html", "/datenschutz")
# A shorter page may only point to the policy.
_HUB_WORDS = 200


@dataclass(frozen=True)
class FoundPolicy:
    """With a `url` and no `version`, the policy was found and cannot be read."""

    url: str | None = None
    found_by: FoundBy | None = None
    version: str | None = None
    problem: str | None = None
    registrant: str | None = None
    is_down: bool = False


class PolicyFinder:
    def __init__(self, pages: PageCache, listings: Listings, rdap_server: str) -> None:
        self._pages = pages
        self._listings = listings
        self._by_owner = {squeezed(each.owner): each for each in listings.own.values() if each.owner}
        self._rdap_server = rdap_server
        self._registrants: SharedCache[Registrant | None] = SharedCache()

    def of_party(self, url: str) -> FoundPolicy:
        return self._search(url, _homes(url), (), frozenset())

    def of_site(self, url: str, links: Sequence[str], embedded: Set[str]) -> FoundPolicy:
        """`embedded` are its third parties' policies, which a site may link to but which are not its own."""
        return self._search(url, list(dict.fromkeys([urljoin(url, "/"), *_homes(url)])), links, embedded)

    def _search(self, url: str, homes: Sequence[str], links: Sequence[str], embedded: Set[str]) -> FoundPolicy:
        deadline = time.monotonic() + SECONDS
        domain, unread = registered_domain(url), None
        registrants: list[Registrant] = []
        for found_by, page in self._candidates(url, homes, links, registrants):
            if page and (registered_domain(page.url) == domain or (page.answered and page.url not in embedded)):
                found = FoundPolicy(page.url, found_by, page.version, page.problem, is_down=page.is_down)
                # During an outage the next best page, such as a cookie notice, would pass for an edited policy.
                if page.version or page.is_down:
                    return replace(found, registrant=registrants[0].name if registrants else None)
                unread = unread or found
            if time.monotonic() > deadline:
                return unread or FoundPolicy(problem=f"no policy found within {SECONDS} seconds")
        return replace(
            unread or FoundPolicy(problem="no policy found"), registrant=registrants[0].name if registrants else None
        )

    def _candidates(
        self, url: str, homes: Sequence[str], links: Sequence[str], registrants: list[Registrant]
    ) -> Iterator[tuple[FoundBy, Page | None]]:
        """One item for each fetch, so that the caller can stop between any two."""
        for link in links[:LINKS_TRIED]:
            yield "link", self._linked(link)
        yield from self._on_site(homes)
        yield from self._listed(self._listings.of(url), "trackers")
        domain = registered_domain(url)
        if self._rdap_server and "." in domain and not is_address(domain):
            ask = partial(find_registrant, domain, self._rdap_server, self._pages.fetch)
            if registrant := self._registrants.get(domain, ask):
                registrants.append(registrant)
                yield from self._listed(self._by_owner.get(squeezed(registrant.name)), "rdap")
                if registrant.domain and registrant.domain != domain:
                    theirs = _homes(f"{urlsplit(url).scheme}://{registrant.domain}")
                    yield from (("rdap", page) for _, page in self._on_site(theirs))

    def _on_site(self, homes: Iterable[str]) -> Iterator[tuple[FoundBy, Page | None]]:
        answering = []
        for home in map(self._pages.get, homes):
            yield "link", None
            for link in home.links:
                yield "link", self._linked(link)
            if home.answered:
                answering.append(home)
            if home.links:
                break
        for home in sorted(answering, key=lambda home: not home.fetched)[:1]:
            for path in USUAL_PATHS:
                page = self._pages.get(urljoin(home.url, path))
                # Many servers answer any path with their home page.
                is_policy = page.headed_as_policy and page.fingerprint != home.fingerprint
                yield "usual_path", page if is_policy else None

    def _listed(self, listing: Listing | None, found_by: FoundBy) -> Iterator[tuple[FoundBy, Page | None]]:
        if listing and listing.policy_url:
            yield found_by, self._linked(listing.policy_url)
        if listing and listing.website_url:
            yield from ((found_by, page) for _, page in self._on_site([listing.website_url]))

    def _linked(self, url: str) -> Page | None:
        page = self._pages.get(url, linked_as_policy=True)
        if not page.version or page.words < _HUB_WORDS:
            own = (link for link in page.links if registered_domain(link) == registered_domain(page.url))
            behind = self._pages.get(link, linked_as_policy=True) if (link := next(own, None)) else page
            if behind.is_down or (behind.version and behind.words > page.words):
                return behind
        # A dead link often redirects to the home page.
        at_home = urlsplit(page.url).path in ("", "/") and not page.headed_as_policy
        return page if page.is_down or (page.fetched and not at_home) else None


def _homes(url: str) -> list[str]:
    """Where the owner of a requested host may present itself."""
    parts, domain = urlsplit(url), registered_domain(url)
    scheme = parts.scheme.replace("ws", "http")
    names = [] if is_address(domain) or "." not in domain else [domain, f"www.{domain}"]
    return list(dict.fromkeys(f"{scheme}://{host}/" for host in [*names, parts.netloc]))
