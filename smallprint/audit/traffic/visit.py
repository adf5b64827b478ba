"""One page load. An `Exchange` holds secrets and stays in memory; a `Request` is what may be stored of it."""

import re
from dataclasses import dataclass, field
from typing import Literal, get_args

from typing_extensions import TypedDict  # pydantic needs this one before Python 3.12

Source = Literal["browser", "har"]
# The visitor touched nothing, refused or accepted.
Consent = Literal["before", "refused", "accepted"]
CONSENTS: tuple[Consent, ...] = get_args(Consent)

NO_BANNER = "no consent banner was found"
BLOCKED = "blocked: a private address"
BLOCKED_BY_BROWSER = "blocked by the browser"
_NEVER_SENT = re.compile(rf"{BLOCKED}|{BLOCKED_BY_BROWSER}|^csp$|mixed-content|BLOCKED_BY_(CLIENT|CSP)|UNSAFE_PORT")
_FILES = ("font", "stylesheet", "script", "image", "media", "manifest", "texttrack")


class ConsentVisit(TypedDict):
    """A visit that was asked for. With a `problem`, the choice was not made, and what follows it is unknown."""

    visit: Consent
    clicked: list[str]
    problem: str | None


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
    # Not known for a HAR from the user's browser.
    consent: Consent | None = None
    # From a HAR that smallprint saved, which lacks the values that showed them.
    signs: list[str] = field(default_factory=list)
    personal_data: list[str] = field(default_factory=list)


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
    # The kinds that it carried, never the values.
    personal_data: list[str]
    consent: Consent | None

    @property
    def was_sent(self) -> bool:
        """False if the browser or the proxy stopped it before it left."""
        return not _NEVER_SENT.search(self.error)

    @property
    def is_for_a_file(self) -> bool:
        return self.kind in _FILES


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
    consent: list[ConsentVisit] = field(default_factory=list)
    has_banner: bool = False
    banner_picture: bytes | None = field(default=None, repr=False)
    # What the recording cannot show, in sentences for the user.
    notes: list[str] = field(default_factory=list)
