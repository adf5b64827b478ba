"""The HAR format: what each browser's entries say of a request, and writing a file that holds no secrets."""

from contextlib import suppress
from datetime import datetime
from importlib.metadata import version
from typing import Any
from urllib.parse import urljoin

from pydantic import BaseModel, Field, model_validator

from smallprint.audit.traffic.cookies import parse_cookie, parse_set_cookie
from smallprint.audit.traffic.visit import BLOCKED_BY_BROWSER, Consent, ConsentVisit, Cookie, Exchange, Request, Visit

# Only Chromium writes a resource type. Other browsers show it in Sec-Fetch-Dest, or else in the media type.
_DESTINATIONS = {"iframe": "frame", "style": "stylesheet", "empty": "fetch", "video": "media", "audio": "media"}
_MEDIA_TYPES = {
    "html": "document",
    "css": "stylesheet",
    "script": "script",
    "font": "font",
    "image": "image",
    "video": "media",
    "audio": "media",
}
_FILE_ENDINGS = {"js": "script", "css": "stylesheet"} | dict.fromkeys(("woff", "woff2", "ttf", "otf"), "font")


class _Part(BaseModel, coerce_numbers_to_str=True):
    @model_validator(mode="before")
    @classmethod
    def _without_nulls(cls, given: Any) -> Any:
        return {key: value for key, value in given.items() if value is not None} if isinstance(given, dict) else given


class _Pair(_Part):
    name: str = ""
    value: str = ""
    expires: str = ""


class _Content(_Part):
    size: int = -1
    mime_type: str = Field(default="", alias="mimeType")
    text: Any = ""
    encoding: str = ""
    params: list[_Pair] = []


class _Message(_Part):
    headers: list[_Pair] = []
    cookies: list[_Pair] = []

    def header(self, name: str) -> str:
        return "\n".join(header.value for header in self.headers if header.name.lower() == name)


class _Request(_Message):
    url: str
    method: str = "GET"
    body: _Content = Field(default=_Content(), alias="postData")


class _Response(_Message):
    # Recorders put their own codes here for a request that failed, such as -2 or 12029.
    status: int = 0
    content: _Content = _Content()
    redirect_to: str = Field(default="", alias="redirectURL")
    error: str = Field(default="", alias="_error")


class Entry(_Part):
    request: _Request
    response: _Response = _Response()
    pageref: str = ""
    started: str = Field(default="", alias="startedDateTime")
    server: str = Field(default="", alias="serverIPAddress")
    kind: str = Field(default="", alias="_resourceType")
    signs: list[str] = Field(default=[], alias="_signs")
    personal_data: list[str] = Field(default=[], alias="_personalData")
    consent: Consent | None = Field(default=None, alias="_consent")


class _Page(_Part):
    id: str = ""
    title: str = ""


class SavedVisit(_Part):
    """What smallprint adds to the files that it saves."""

    site: str
    final_url: str
    error: str | None = None
    cut_short: str | None = None
    consent: list[ConsentVisit] = []
    notes: list[str] = []


class Log(_Part):
    creator: _Pair = _Pair()
    pages: list[_Page] = []
    entries: list[Entry]
    visit: SavedVisit | None = Field(default=None, alias="_visit")


class Har(_Part):
    log: Log


def as_exchange(entry: Entry, creator: str) -> Exchange:
    request, response = entry.request, entry.response
    # A cookie that the browser already had is taken to be a lasting one.
    sent = [parse_cookie(pair, True) for pair in request.header("cookie").replace("\n", ";").split(";") if pair]
    received = [parse_set_cookie(line, _time_of(entry)) for line in response.header("set-cookie").splitlines()]
    redirect_to = ""
    with suppress(ValueError):
        if 300 <= response.status < 400 and (location := response.redirect_to or response.header("location")):
            redirect_to = urljoin(request.url, location).partition("#")[0]
    is_http_status = 0 <= response.status < 1000
    error = response.error or ("" if is_http_status else "the recorder gave an error code for its status")
    # Firefox does not say that it blocked a request, but writes down the address of every server that it reached.
    if "firefox" in creator.lower() and not (response.status or entry.server):
        error = BLOCKED_BY_BROWSER
    return Exchange(
        url=request.url.partition("#")[0],
        method=request.method,
        kind=entry.kind or _kind_of(entry),
        started=entry.started,
        referrer=request.header("referer"),
        body=str(request.body.text) or "&".join(f"{each.name}={each.value}" for each in request.body.params),
        cookies_sent=sent or [Cookie(each.name, each.value, True) for each in request.cookies],
        status=response.status if is_http_status else 0,
        mime_type=response.content.mime_type,
        size=_size_of(response),
        redirect_to=redirect_to,
        cookies_set=received or [Cookie(each.name, each.value, bool(each.expires)) for each in response.cookies],
        error=error,
        consent=entry.consent,
        signs=entry.signs,
        personal_data=entry.personal_data,
    )


def _time_of(entry: Entry) -> float | None:
    """A cookie of an old recording was a lasting one, though it has expired since."""
    with suppress(ValueError, OverflowError):
        return datetime.fromisoformat(entry.started).timestamp()
    return None


def _size_of(response: _Response) -> int | None:
    """A recorder that keeps no bodies may give every size as 0."""
    if response.content.size > 0:
        return response.content.size
    with suppress(ValueError):
        return int(response.header("content-length"))
    return None


def _kind_of(entry: Entry) -> str:
    request = entry.request
    destination, mode = request.header("sec-fetch-dest"), request.header("sec-fetch-mode")
    # Nothing reads the answer to such a POST, which is how sendBeacon() looks.
    if request.method == "POST" and (mode == "no-cors" or (not mode and entry.response.status == 204)):
        return "ping"
    if destination:
        return _DESTINATIONS.get(destination, destination)
    # An answer from the cache has no media type, and a font is often served as plain bytes.
    media_type = (entry.response.content.mime_type or request.header("accept").partition(",")[0]).lower()
    if kind := next((kind for word, kind in _MEDIA_TYPES.items() if word in media_type), None):
        return kind
    return _FILE_ENDINGS.get(request.url.partition("?")[0].rpartition(".")[2], "other")


def as_har(visit: Visit) -> dict[str, Any]:
    """HAR 1.2, built from what was stored, so no header, body or cookie value can be in it."""
    started = visit.requests[0].started
    return {
        "log": {
            "version": "1.2",
            "creator": {"name": "smallprint", "version": version("smallprint")},
            "pages": [{"id": "page", "title": visit.site, "startedDateTime": started, "pageTimings": {}}],
            "_visit": {key: getattr(visit, key) for key in SavedVisit.model_fields},
            "entries": [_entry(request) for request in visit.requests],
        }
    }


def _entry(request: Request) -> dict[str, Any]:
    def message(cookies: list[str]) -> dict[str, Any]:
        named = [{"name": name, "value": ""} for name in cookies]
        return {"httpVersion": "", "cookies": named, "headers": [], "headersSize": -1, "bodySize": -1}

    referrer = [{"name": "Referer", "value": f"{request.url.partition(':')[0]}://{request.via}/"}]
    return {
        "pageref": "page",
        "startedDateTime": request.started,
        "time": 0,
        "request": message(request.cookies_sent)
        | {"method": request.method, "url": request.url, "queryString": [], "headers": referrer},
        "response": message(request.cookies_set)
        | {
            "status": request.status,
            "statusText": "",
            "content": {"size": 0, "mimeType": request.mime_type},
            "redirectURL": request.redirect_to,
            "_error": request.error or None,
        },
        "cache": {},
        "timings": {"send": 0, "wait": 0, "receive": 0},
        "_resourceType": request.kind,
        "_signs": request.signs,
        "_personalData": request.personal_data,
        "_consent": request.consent,
    }
