"""The ToS;DR community's rating of a site. Asking for it tells ToS;DR the site's domain, and nothing else."""

import os
from typing import Literal, NotRequired
from urllib.parse import urlencode

from pydantic import BaseModel, ValidationError
from typing_extensions import TypedDict  # pydantic needs this one before Python 3.12

from smallprint.web.addresses import AddressRules, is_plainly_private
from smallprint.web.domains import host_of, registered_domain
from smallprint.web.fetch import Fetcher, FetchError

API, API_VARIABLE = "https://api.tosdr.org", "SMALLPRINT_TOSDR_URL"
CREDIT = "By the Terms of Service; Didn't Read community (tosdr.org), CC BY-SA 3.0."
_SECONDS = 5.0
_WORST_FIRST = ("blocker", "bad", "good", "neutral")


class Point(TypedDict):
    title: str
    classification: str


class Rating(TypedDict):
    name: str
    # A to E, or None where the community has given none.
    grade: str | None
    comprehensive: bool
    points: list[Point]
    url: str
    credit: str


class TosdrResult(TypedDict):
    status: Literal["found", "not_found", "rate_limited", "unavailable"]
    # Why there is no rating, as a sentence.
    message: NotRequired[str]
    rating: NotRequired[Rating]


class _Case(BaseModel):
    classification: str | None = None


class _Point(BaseModel):
    title: str | None = None
    status: str | None = None
    case: _Case | None = None


class _Service(BaseModel):
    id: int
    name: str
    rating: str | None = None
    urls: list[str] = []
    is_comprehensively_reviewed: bool | None = None
    points: list[_Point] = []


class _Search(BaseModel):
    services: list[_Service]


def look_up(site: str) -> TosdrResult:
    """`site` is a URL or a host. Whatever goes wrong is in the answer, so that the local reading still comes."""
    host = host_of(site)
    if "." not in host or is_plainly_private(host):
        return {"status": "not_found", "message": "ToS;DR was not asked: it rates public sites, by their domain."}
    api, domain = os.environ.get(API_VARIABLE, API).rstrip("/"), registered_domain(host)
    fetcher = Fetcher(AddressRules(allowed_hosts=[api]), _SECONDS)
    try:
        found = _Search.model_validate_json(fetcher.get(f"{api}/search/v5/?{urlencode({'query': domain})}").content)
        # The search matches any text, so only the services' own domains count, the most specific first.
        matches = [(service, size) for service in found.services if (size := _match(host, service.urls))]
        if not matches:
            return {"status": "not_found", "message": f"ToS;DR has no entry for {domain}."}
        best = max(matches, key=lambda match: (match[1], bool(match[0].is_comprehensively_reviewed)))[0]
        service = _Service.model_validate_json(fetcher.get(f"{api}/service/v3/?id={best.id}").content)
    except FetchError as error:
        if error.status == 429:
            return {"status": "rate_limited", "message": "ToS;DR is limiting requests: try again later."}
        return {"status": "unavailable", "message": f"ToS;DR could not be reached: {error.cause}."}
    except ValidationError:
        return {"status": "unavailable", "message": "ToS;DR's answer could not be read."}
    return {"status": "found", "rating": _rating(service)}


def _match(host: str, urls: list[str]) -> int:
    """The length of the longest listed name that `host` is, or lies under within the same registration."""
    names = (host_of(url).removeprefix("www.") for url in urls)
    own = (name for name in names if f".{host}".endswith(f".{name}") and len(name) >= len(registered_domain(host)))
    return max(map(len, own), default=0)


def _rating(service: _Service) -> Rating:
    points: list[Point] = [
        {"title": point.title, "classification": kind}
        for kind in _WORST_FIRST
        for point in service.points
        if point.status == "approved" and point.title and point.case and point.case.classification == kind
    ]
    return {
        "name": service.name,
        "grade": service.rating if service.rating in list("ABCDE") else None,
        "comprehensive": bool(service.is_comprehensively_reviewed),
        "points": points,
        "url": f"https://tosdr.org/en/service/{service.id}",
        "credit": CREDIT,
    }
