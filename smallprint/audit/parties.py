"""The third parties of a page."""

import re
from dataclasses import dataclass
from functools import cache

from smallprint.audit.known.listings import TRACKER_CATEGORIES, Listing, Listings
from smallprint.audit.traffic.signs import STRONG_SIGNS
from smallprint.audit.traffic.visit import Request, Visit
from smallprint.web.addresses import is_address
from smallprint.web.domains import host_of, is_hosted, registered_domain

_FOR_FILES = "(cdn|static|assets|img|images|media|files|content)"


@dataclass(frozen=True)
class Party:
    """One registered domain."""

    domain: str
    # The most telling first.
    requests: list[Request]
    # Of each host that is listed. One domain may have an advertising host and a harmless one.
    listings: dict[str, Listing]
    # The listed advertising domains that it redirects to or from, which is how they match their IDs.
    syncs_with: frozenset[str]
    # The ad networks whose frames ask for it, or that redirect to it.
    called_by: frozenset[str]

    @property
    def owner(self) -> str | None:
        return next((each.owner for each in self.listings.values() if each.owner), None)

    def is_named_after(self, site: str) -> bool:
        """As shop.io and cdn-shop.com are after shop.com. A listed domain has its own owner."""
        name, own = (each.partition(".")[0] for each in (registered_domain(site), self.domain))
        is_named = re.fullmatch(rf"({_FOR_FILES}-?)?{re.escape(name)}(-?{_FOR_FILES})?", own)
        # Anyone can have shop.github.io, and an IP address has no name.
        return bool(is_named) and not (self.listings or is_address(self.domain) or is_hosted(self.domain))

    def category_of(self, request: Request) -> str | None:
        listing = self.listings.get(host_of(request.url))
        return listing.category if listing else None


def third_parties(visit: Visit, listings: Listings) -> list[Party]:
    """Those with the most signs of tracking first."""
    listing_of = cache(listings.of)

    def category_of(url: str) -> str | None:
        return listing.category if (listing := listing_of(host_of(url))) else None

    def weight(request: Request) -> tuple[bool, bool, int, bool]:
        is_listed = category_of(request.url) in TRACKER_CATEGORIES
        return is_listed, not STRONG_SIGNS.isdisjoint(request.signs), len(request.signs), not request.is_for_a_file

    own = registered_domain(visit.site), registered_domain(visit.final_url)
    by_domain: dict[str, list[Request]] = {}
    for request in sorted(visit.requests, key=weight, reverse=True):
        if request.domain not in own and request.was_sent:
            by_domain.setdefault(request.domain, []).append(request)

    syncs: dict[str, set[str]] = {domain: set() for domain in by_domain}
    for request in visit.requests:
        target = registered_domain(request.redirect_to)
        if request.domain in syncs and target in syncs and target != request.domain:
            if category_of(request.redirect_to) == "advertising":
                syncs[request.domain].add(target)
            if category_of(request.url) == "advertising":
                syncs[target].add(request.domain)

    ad_networks = {
        domain
        for domain, requests in by_domain.items()
        if all(category_of(each.url) == "advertising" for each in requests)
    }
    parties = []
    for domain, requests in by_domain.items():
        hosts = dict.fromkeys(host_of(each.url) for each in requests)
        listed = {host: listing for host in hosts if (listing := listing_of(host))}
        callers = ad_networks.intersection(each.via for each in requests) - {domain}
        parties.append(Party(domain, requests, listed, frozenset(syncs[domain]), frozenset(callers)))
    return parties
