"""The third parties of a page, and which of them are trackers."""

import re
from collections import Counter
from dataclasses import dataclass

from smallprint.audit.result import Purpose, Role
from smallprint.audit.trackers import Listing, listing_of
from smallprint.audit.traffic.signs import SIGNS, STRONG_SIGNS
from smallprint.audit.traffic.visit import BLOCKED, Request, Visit
from smallprint.read.predicates import is_affirmed, is_tracking
from smallprint.read.reading import Reading
from smallprint.web.domains import registered_domain

_TRACKING_CATEGORIES: dict[str, Purpose] = {
    "advertising": "advertising",
    "pornvertising": "advertising",
    "site_analytics": "analytics",
}
_HARMLESS_CATEGORIES = ("hosting", "cdn", "consent")
_SERVICE_PURPOSES = ("basic_service", "operation_and_security")
_FILES = ("font", "stylesheet", "script", "image", "media", "manifest", "texttrack")
_LIBRARY = re.compile(r"[/@-]v?\d+\.\d+")
# The browser stopped these before they left it.
_NEVER_SENT = re.compile(rf"{BLOCKED}|^csp$|mixed-content|BLOCKED_BY_(CLIENT|CSP)|UNSAFE_PORT")


@dataclass(frozen=True)
class Party:
    domain: str
    # The most telling first.
    requests: list[Request]
    listing: Listing | None


@dataclass(frozen=True)
class Classified:
    role: Role
    why: str
    purpose: Purpose | None = None


def third_parties(visit: Visit, listings: dict[str, Listing]) -> list[Party]:
    """Those with the most signs of tracking first."""

    def weight(request: Request) -> tuple[bool, bool, int, bool]:
        listing = listing_of(request.url, listings)
        listed = bool(listing and listing.category in _TRACKING_CATEGORIES)
        return listed, not STRONG_SIGNS.isdisjoint(request.signs), len(request.signs), request.kind not in _FILES

    own = registered_domain(visit.site), registered_domain(visit.final_url)
    by_domain: dict[str, list[Request]] = {}
    for request in sorted(visit.requests, key=weight, reverse=True):
        if request.domain not in own and not _NEVER_SENT.search(request.error):
            by_domain.setdefault(request.domain, []).append(request)
    return [
        Party(domain, requests, next(filter(None, (listing_of(each.url, listings) for each in requests)), None))
        for domain, requests in by_domain.items()
    ]


def classify(party: Party, reading: Reading | None) -> Classified:
    """By the tracker list, then by what its requests did, then by what its own policy says."""
    category = party.listing.category if party.listing else None
    if category in _TRACKING_CATEGORIES:
        return Classified("tracker", f"listed as {category.replace('_', ' ')}", _TRACKING_CATEGORIES[category])
    passive = all(request.kind in _FILES and not request.signs for request in party.requests)
    # A chat button is only a script until it is pressed.
    passive &= category != "customer_interaction"
    untracking = Classified("host", "only served files") if passive else Classified("service", "no sign of tracking")
    if category in _HARMLESS_CATEGORIES:
        return Classified(untracking.role, f"listed as {category}")

    said = list(filter(is_affirmed, reading["statements"])) if reading else []
    purposes = Counter(
        purpose for *_, purpose in {(each["segment"], each["start"], p) for each in said for p in each["purposes"]}
    )
    tracking = purposes["advertising"] + purposes["analytics"]
    purpose: Purpose | None = None
    if tracking:
        purpose = "advertising" if purposes["advertising"] >= purposes["analytics"] else "analytics"

    if signs := party.requests[0].signs:
        # Payment forms watch the browser too, against fraud.
        on_payments = {(each["segment"], each["start"]) for each in said if each["data_type"] == "financial"}
        takes_payments = purpose != "advertising" and len(on_payments) > min(tracking, 1)
        mostly_a_service = sum(purposes[each] for each in _SERVICE_PURPOSES) > 2 * tracking
        if takes_payments or (mostly_a_service and STRONG_SIGNS.isdisjoint(signs)):
            return Classified("service", "by its policy, it provides a service on the page")
        gravest = [words for sign, words in SIGNS.items() if sign in signs][:2]
        return Classified("tracker", f"a request {' and '.join(gravest)}", purpose)
    follows = purposes["advertising"] > sum(purposes[each] for each in _SERVICE_PURPOSES) and any(
        map(is_tracking, said)
    )
    if follows and any(map(_may_track_unseen, party.requests)):
        return Classified("tracker", "it runs on the page, and its policy is mostly about advertising", purpose)
    return untracking


def _may_track_unseen(request: Request) -> bool:
    return request.kind not in _FILES or (
        request.kind == "script" and not _LIBRARY.search(request.url.split("/", 3)[-1])
    )
