"""The user's list of trackers, in the format of Ghostery's trackerdb.json."""

from pathlib import Path

from pydantic import BaseModel, ValidationError

from data_prep.errors import InputError, first_problem
from smallprint.audit.files import read_limited_json
from smallprint.audit.known.listings import Listing
from smallprint.read.documents.document import clean
from smallprint.web.domains import host_of

MAX_MIB = 50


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
        db = _TrackerDb.model_validate(read_limited_json(path, MAX_MIB))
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
