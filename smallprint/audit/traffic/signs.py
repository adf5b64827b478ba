"""Noting what each request shows of tracking, before the values that show it are thrown away."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from urllib.parse import unquote, urlsplit

from smallprint.audit.traffic.cookies import is_identifier
from smallprint.audit.traffic.personal_data import PERSONAL_DATA, decoded, emails_in, hashes_of, personal_data_in
from smallprint.audit.traffic.redaction import TOKEN, redact, redact_url
from smallprint.audit.traffic.visit import Exchange, Request
from smallprint.read.documents.document import clean
from smallprint.web.domains import registered_domain

SIGNS = {
    "pixel": "is a pixel or beacon",
    "cookie_passed": "carries an identifier from another domain's cookie",
    "identifier_cookie": "uses a cookie that identifies the browser",
    "visitor_id": "carries a visitor ID",
    "page_address": "carries the page's address",
}
# Embedded services, such as chat or payment, show the other signs too.
STRONG_SIGNS = {"pixel", "cookie_passed"}

_PIXEL_BYTES = 110
# A file may be asked for with a version and an account. A beacon says more.
_BEACON_PARAMETERS = 3
# A shorter path, such as /en/, may stand in a request by chance.
_TELLING_PATH = 16
_SEARCHED = 20_000
_VISITOR_ID = re.compile(
    r"(?:^|[&\"])(?:_?u?uid|[cv]id|visitor(?:_?id)?|(?:device|anonymous|user)_?id|fingerprint)\"?[=:] ?\"?[\w.-]{5}",
    re.I,
)
_TIMESTAMP = re.compile(r"1[5-9]\d{8}(\d{3})?")


def is_web_address(url: str) -> bool:
    return url.startswith(("http://", "https://", "ws://", "wss://")) and bool(registered_domain(url))


def secrets_in(exchanges: Sequence[Exchange]) -> set[str]:
    cookies = (cookie for each in exchanges for cookie in each.cookies_sent + each.cookies_set)
    return {token for cookie in cookies for token in TOKEN.findall(cookie.value)}


def observe(exchanges: Sequence[Exchange], page_url: str) -> list[Request]:
    exchanges = [each for each in exchanges if is_web_address(each.url)]
    secrets, owners = secrets_in(exchanges), _identifier_owners(exchanges)
    redirected_by = {each.redirect_to: each.url for each in exchanges if each.redirect_to}
    sent = [decoded(urlsplit(each.url).path, urlsplit(each.url).query, each.body) for each in exchanges]
    in_cookies = {cookie.value for each in exchanges for cookie in each.cookies_sent + each.cookies_set}
    email_hashes = hashes_of(email for text in [*sent, *map(unquote, in_cookies)] for email in emails_in(text))
    # A host of pictures and style sheets also serves spacers, which are as small as a pixel.
    of_files = {registered_domain(each.url) for each in exchanges if _is_real_file(each)}
    page_address = _address_pattern(page_url)
    return [
        Request(
            url=redact_url(each.url, secrets),
            domain=clean(registered_domain(each.url)),
            via=clean(registered_domain(redirected_by.get(each.url) or each.referrer or page_url)),
            method=clean(each.method),
            kind=clean(each.kind),
            started=clean(each.started),
            status=each.status,
            mime_type=clean(each.mime_type.partition(";")[0]),
            redirect_to=redact_url(each.redirect_to, secrets) if is_web_address(each.redirect_to) else "",
            cookies_sent=sorted({redact(cookie.name, secrets) for cookie in each.cookies_sent}),
            cookies_set=sorted({redact(cookie.name, secrets) for cookie in each.cookies_set}),
            signs=sorted({*each.signs, *_signs(each, page_address, owners, of_files)} & set(SIGNS)),
            error=clean(each.error),
            personal_data=sorted({*each.personal_data, *personal_data_in(text, email_hashes)} & set(PERSONAL_DATA)),
            consent=each.consent,
        )
        for each, text in zip(exchanges, sent, strict=True)
    ]


def _address_pattern(page_url: str) -> re.Pattern[str]:
    """The page's address, or its path as a value of its own, which is how some counters send it."""
    page = urlsplit(page_url)
    path, host = unquote(page.path).rstrip("/"), re.escape(f"//{page.netloc}")
    start = rf"(?:{host}|[=\"])" if len(path) >= _TELLING_PATH else host
    return re.compile(rf"{start}{re.escape(path)}/?(?:$|[&?#\"])")


def _identifier_owners(exchanges: Sequence[Exchange]) -> dict[str, set[str]]:
    """The domains in whose cookies each identifying token is kept."""
    owners = defaultdict(set)
    for each in exchanges:
        for cookie in filter(is_identifier, each.cookies_sent + each.cookies_set):
            for token in TOKEN.findall(cookie.value):
                if len(token) >= 8 and re.search(r"\d", token) and not _TIMESTAMP.fullmatch(token):
                    owners[token].add(registered_domain(each.url))
    return owners


def _is_real_file(exchange: Exchange) -> bool:
    return exchange.kind in ("stylesheet", "font") or (exchange.kind == "image" and (exchange.size or 0) > _PIXEL_BYTES)


def _is_pixel(exchange: Exchange, of_files: set[str]) -> bool:
    """A request that is made for what it tells, and not for its answer."""
    is_tiny = exchange.status == 200 and exchange.size is not None and exchange.size <= _PIXEL_BYTES
    is_empty, query = is_tiny or exchange.status == 204, urlsplit(exchange.url).query
    if exchange.kind == "script":
        return is_empty and len(query.split("&")) >= _BEACON_PARAMETERS
    is_spacer = is_tiny and not query and registered_domain(exchange.url) in of_files
    return exchange.kind == "ping" or (exchange.kind == "image" and is_empty and not is_spacer)


def _signs(
    exchange: Exchange, page_address: re.Pattern[str], owners: dict[str, set[str]], of_files: set[str]
) -> Iterator[str]:
    sent = unquote(f"{urlsplit(exchange.url).query}&{exchange.body}"[:_SEARCHED])
    own = {registered_domain(exchange.url)}
    if _is_pixel(exchange, of_files):
        yield "pixel"
    if any(owners.get(token, own) != own for token in TOKEN.findall(sent)):
        yield "cookie_passed"
    if any(map(is_identifier, exchange.cookies_sent + exchange.cookies_set)):
        yield "identifier_cookie"
    if _VISITOR_ID.search(sent):
        yield "visitor_id"
    if page_address.search(sent):
        yield "page_address"
