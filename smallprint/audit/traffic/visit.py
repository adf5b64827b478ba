"""One page load. An `Exchange` holds secrets and stays in memory; a `Request` is what may be stored of it."""

from dataclasses import dataclass, field
from typing import Literal

Source = Literal["browser", "har"]
BLOCKED = "blocked: a private address"


@dataclass(frozen=True)
class Cookie:
    name: str
    value: str
    lasting: bool = False  # For more than a day.


@dataclass
class Exchange:
    url: str
    method: str = "GET"
    # Chromium's resource type, but `frame` for any document other than the page.
    kind: str = "other"
    started: str = ""
    referrer: str = ""
    body: str = ""
    cookies_sent: list[Cookie] = field(default_factory=list)
    status: int = 0
    mime_type: str = ""
    size: int | None = None
    redirect_to: str = ""
    cookies_set: list[Cookie] = field(default_factory=list)
    error: str = ""
    # From a HAR that smallprint saved, which lacks the values that showed them.
    signs: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Request:
    url: str
    domain: str
    # The domain that redirected to it, or whose page, frame or style sheet asked for it.
    via: str
    method: str
    kind: str
    started: str
    status: int
    mime_type: str
    redirect_to: str
    cookies_sent: list[str]
    cookies_set: list[str]
    signs: list[str]
    error: str


@dataclass(frozen=True)
class Visit:
    site: str
    source: Source
    final_url: str = ""
    requests: list[Request] = field(default_factory=list)
    policy_links: list[str] = field(default_factory=list)
    # Why the page was not seen at all, or not to its end.
    error: str | None = None
    cut_short: str | None = None
