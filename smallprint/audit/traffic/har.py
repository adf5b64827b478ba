"""Reading a HAR file from the user's browser."""

import base64
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any
from urllib.parse import urljoin

from pydantic import BaseModel, Field, ValidationError, model_validator

from data_prep.errors import InputError, first_problem
from smallprint.audit.files import read_limited_json
from smallprint.audit.traffic.cookies import parse_cookie, parse_set_cookie
from smallprint.audit.traffic.redaction import redact_url
from smallprint.audit.traffic.signs import is_web_address, observe, secrets_in
from smallprint.audit.traffic.visit import Cookie, Exchange, Visit
from smallprint.read.documents import parse_html
from smallprint.web.links import policy_links

MAX_MIB = 200
# Only Chromium writes a resource type. Other browsers show it in Sec-Fetch-Dest, or else in the media type.
_DESTINATIONS = {"iframe": "frame", "style": "stylesheet", "empty": "fetch", "video": "media", "audio": "media"}
_MEDIA_TYPES = {"html": "document", "css": "stylesheet", "script": "script", "font": "font", "image": "image"}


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
    status: int = Field(default=0, ge=-1, lt=1000)
    content: _Content = _Content()
    redirect_to: str = Field(default="", alias="redirectURL")
    error: str = Field(default="", alias="_error")


class _Entry(_Part):
    request: _Request
    response: _Response = _Response()
    pageref: str = ""
    started: str = Field(default="", alias="startedDateTime")
    kind: str = Field(default="", alias="_resourceType")
    signs: list[str] = Field(default=[], alias="_signs")


class _Log(_Part):
    entries: list[_Entry]


class _Har(_Part):
    log: _Log


def read_har(path: Path) -> list[Visit]:
    """One visit for each page in the file. Loads of the same page are joined."""
    try:
        entries = _Har.model_validate(read_limited_json(path, MAX_MIB)).log.entries
    except ValidationError as error:
        raise InputError(f"{path} is not a HAR file: {first_problem(error)}") from None
    pages: dict[str, list[_Entry]] = {}
    current = ""
    for entry in entries:
        current = entry.pageref or current  # Workers' requests name no page.
        if is_web_address(entry.request.url):
            pages.setdefault(current, []).append(entry)
    visits: dict[str, Visit] = {}
    for visit in (visit for page in pages.values() for visit in _visit(page)):
        if first := visits.get(visit.site):
            visit = replace(first if visit.error else visit, requests=first.requests + visit.requests)
        visits[visit.site] = visit
    if not visits:
        raise InputError(f"{path} holds no page load: open the network panel, reload the page, and export again")
    return list(visits.values())


def _visit(entries: list[_Entry]) -> Iterator[Visit]:
    exchanges = [_exchange(entry) for entry in entries]
    chain: list[int] = []
    for number, each in enumerate(exchanges):
        if each.url == exchanges[chain[-1]].redirect_to if chain else each.kind == "document":
            chain.append(number)
        elif each.kind == "document":
            each.kind = "frame"
    if not chain:
        return
    page, secrets = exchanges[chain[-1]], secrets_in(exchanges)
    content, links = entries[chain[-1]].response.content, []
    with suppress(InputError, ValueError):
        markup = base64.b64decode(str(content.text)) if content.encoding == "base64" else str(content.text)
        links = policy_links(parse_html(markup, content.mime_type), page.url)
    yield Visit(
        site=redact_url(exchanges[chain[0]].url, secrets),
        source="har",
        final_url=redact_url(page.url, secrets),
        requests=observe(exchanges, page.url),
        policy_links=links,
        error=f"HTTP {page.status}" if page.status >= 400 else None,
    )


def _exchange(entry: _Entry) -> Exchange:
    request, response = entry.request, entry.response
    destination, mime_type = request.header("sec-fetch-dest"), response.content.mime_type
    by_media = next((kind for word, kind in _MEDIA_TYPES.items() if word in mime_type), "other")
    # A cookie that the browser already had is taken to be a lasting one.
    sent = [parse_cookie(pair, True) for pair in request.header("cookie").replace("\n", ";").split(";") if pair]
    received = [parse_set_cookie(line) for line in response.header("set-cookie").splitlines()]
    redirect_to = ""
    with suppress(ValueError):
        if 300 <= response.status < 400 and (location := response.redirect_to or response.header("location")):
            redirect_to = urljoin(request.url, location).partition("#")[0]
    return Exchange(
        url=request.url.partition("#")[0],
        method=request.method,
        kind=entry.kind or _DESTINATIONS.get(destination, destination) or by_media,
        started=entry.started,
        referrer=request.header("referer"),
        body=str(request.body.text),
        cookies_sent=sent or [Cookie(each.name, each.value, True) for each in request.cookies],
        status=response.status,
        mime_type=mime_type,
        size=response.content.size if response.content.size > 0 else None,
        redirect_to=redirect_to,
        cookies_set=received or [Cookie(each.name, each.value, bool(each.expires)) for each in response.cookies],
        error=response.error,
        signs=entry.signs,
    )
