"""Who owns a host and what it is for, by the shipped table and by the user's copy of Ghostery's trackerdb.json."""

import csv
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from pydantic import BaseModel, ValidationError

from data_prep.errors import InputError, first_problem
from smallprint.audit.input_files import read_limited_json
from smallprint.audit.result import Purpose
from smallprint.read.documents.document import clean
from smallprint.web.domains import host_of, registered_domain

SHIPPED_TABLE = Path(__file__).with_name("domains.csv")
MAX_TRACKERDB_MIB = 50
# Categories have trackerdb's names. A tag manager may load either kind of tracker.
TRACKER_CATEGORIES: dict[str, Purpose | None] = {
    "advertising": "advertising",
    "pornvertising": "advertising",
    "site_analytics": "analytics",
    "tag_manager": None,
}


@dataclass(frozen=True)
class Listing:
    category: str
    owner: str | None
    policy_url: str | None
    website_url: str | None


class Listings:
    """The shipped table, with the user's listings by host on top of it."""

    def __init__(self, own: Mapping[str, Listing] | None = None) -> None:
        self.own = own or {}
        self._shipped = _shipped_listings()

    def of(self, url_or_host: str) -> Listing | None:
        """The nearest listed host decides the category, so that a list's google.com does not take in Maps."""
        host = host_of(url_or_host)
        own, shipped = _nearest(host, self.own), _nearest(host, self._shipped)
        if own and shipped and len(shipped) > len(own):
            return replace(self.own[own], category=self._shipped[shipped].category)
        return self.own.get(own) or self._shipped.get(shipped)

    def owner_of_site(self, url: str) -> str | None:
        """A blog at a host's subdomain is not the host's."""
        listing = self.of(url)
        is_subdomain = host_of(url).removeprefix("www.") != registered_domain(url)
        return listing.owner if listing and not (listing.category == "hosting" and is_subdomain) else None


def _nearest(host: str, listings: Mapping[str, Listing]) -> str:
    """The host or its nearest listed parent, or nothing. A bucket under amazonaws.com is not Amazon's."""
    labels, domain = host.split("."), registered_domain(host)
    for parent in (".".join(labels[start:]) for start in range(len(labels))):
        if parent in listings and (len(parent) >= len(domain) or listings[parent].category in TRACKER_CATEGORIES):
            return parent
    return ""


@cache
def _shipped_listings() -> dict[str, Listing]:
    with SHIPPED_TABLE.open(encoding="utf-8", newline="") as file:
        return {
            host: Listing(row["category"], row["owner"], None, row["website"] or None)
            for row in csv.DictReader(file)
            for host in row["hosts"].split()
        }


class _Organization(BaseModel):
    name: str
    website_url: str | None = None
    privacy_policy_url: str | None = None


class _Pattern(BaseModel):
    category: str
    organization: str | None = None
    website_url: str | None = None
    domains: list[str] = []


class _TrackerDb(BaseModel):
    organizations: dict[str, _Organization] = {}
    patterns: dict[str, _Pattern]
    domains: dict[str, str] = {}


def read_trackers(path: Path) -> dict[str, Listing]:
    """Listings by host. The file's URL filters are not used."""
    try:
        db = _TrackerDb.model_validate(read_limited_json(path, MAX_TRACKERDB_MIB))
    except ValidationError as error:
        raise InputError(f"{path} is not in trackerdb's JSON format: {first_problem(error)}") from None
    keys = {host: key for key, pattern in db.patterns.items() for host in pattern.domains} | db.domains
    listings = {}
    for host, key in keys.items():
        if not (pattern := db.patterns.get(key)):
            raise InputError(f"{path}: the domain {host!r} has the pattern {key!r}, which the file lacks")
        owner = db.organizations.get(pattern.organization or "", _Organization(name=""))
        website = owner.website_url or pattern.website_url
        category = clean(pattern.category).lower()
        listings[host_of(host)] = Listing(category, clean(owner.name) or None, owner.privacy_policy_url, website)
    if not listings:
        raise InputError(f"{path} lists no domains")
    return listings
