"""Reading a HAR file from the user's browser: which pages it holds, and what it cannot show."""

import base64
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from pydantic import ValidationError

from data_prep.errors import InputError, first_problem
from smallprint.audit.input_files import read_limited_json
from smallprint.audit.traffic.har_format import Entry, Har, Log, SavedVisit, as_exchange
from smallprint.audit.traffic.redaction import redact_url
from smallprint.audit.traffic.signs import is_web_address, observe, secrets_in
from smallprint.audit.traffic.visit import Exchange, Visit
from smallprint.read.documents import parse_html
from smallprint.web.domains import registered_domain
from smallprint.web.links import policy_links

MAX_MIB = 200
BEGUN_LATE = "the recording began after the page had loaded"
NO_COOKIES = (
    "The file holds no cookies, so a tracker that shows itself only by its cookies may be missed. "
    "Chrome leaves them out unless you choose “Export HAR (with sensitive data)”."
)


class RecordedRequest(NamedTuple):
    entry: Entry
    exchange: Exchange


def read_har(path: Path) -> list[Visit]:
    """One visit for each page in the file. Loads of the same page are joined."""
    try:
        log = Har.model_validate(read_limited_json(path, MAX_MIB)).log
    except ValidationError as error:
        raise InputError(f"{path} is not a HAR file: {first_problem(error)}") from None
    if log.visit and is_web_address(log.visit.site) and is_web_address(log.visit.final_url):
        return [_saved_visit(log, log.visit)]
    visits: dict[str, Visit] = {}
    for visit in _visits(log):
        if first := visits.get(visit.site):
            better = first if visit.error or visit.cut_short else visit
            visit = replace(better, requests=first.requests + visit.requests)
        visits[visit.site] = visit
    if not visits:
        raise InputError(f"{path} holds no page load: open the network panel, reload the page, and export again")
    has_cookies = any(each.cookies_sent or each.cookies_set for visit in visits.values() for each in visit.requests)
    return [replace(visit, notes=list(_notes(visit, has_cookies))) for visit in visits.values()]


def _saved_visit(log: Log, saved: SavedVisit) -> Visit:
    requests = observe([as_exchange(entry, log.creator.name) for entry in log.entries], saved.final_url)
    return Visit(
        redact_url(saved.site),
        "har",
        redact_url(saved.final_url),
        requests,
        error=saved.error,
        cut_short=saved.cut_short,
        consent=saved.consent,
        notes=saved.notes,
    )


def _notes(visit: Visit, has_cookies: bool) -> Iterator[str]:
    if not has_cookies:
        yield NO_COOKIES
    if blocked := sum(not each.was_sent for each in visit.requests):
        yield f"The browser blocked {blocked} of the requests, which are not counted. Other visitors may send them."


def _visits(log: Log) -> Iterator[Visit]:
    titles = {page.id: page.title for page in log.pages}
    pages: dict[str, list[RecordedRequest]] = {}
    current = ""
    for entry in log.entries:
        current = entry.pageref or current  # Workers' requests name no page.
        if is_web_address(entry.request.url):
            pages.setdefault(current, []).append(RecordedRequest(entry, as_exchange(entry, log.creator.name)))
    for name, recorded in pages.items():
        yield from _loads_in(recorded, titles.get(name, ""))


def _loads_in(recorded: list[RecordedRequest], title: str) -> Iterator[Visit]:
    """What a browser calls one page may be several, as in Safari, or may lack its start."""
    last_referred = {registered_domain(each.exchange.referrer): number for number, each in enumerate(recorded)}
    redirected_to: set[str] = set()
    # The page's own request and its redirects, by the number of the first.
    chains: dict[int, list[RecordedRequest]] = {}
    chain: list[RecordedRequest] = []
    for number, (entry, exchange) in enumerate(recorded):
        is_left = not chain or last_referred.get(registered_domain(chain[-1].exchange.url), -1) <= number
        if chain and exchange.url == chain[-1].exchange.redirect_to:
            chain.append(recorded[number])
        elif exchange.url not in redirected_to and _starts_a_page(entry, exchange, title, number == 0, is_left):
            chain = chains[number] = [recorded[number]]
        elif exchange.kind == "document":
            exchange.kind = "frame"
        if not chain or exchange is not chain[-1].exchange:
            redirected_to.add(exchange.redirect_to)

    starts = [*chains, len(recorded)]
    earlier = [each.exchange for each in recorded[: starts[0]]]
    page = _page_behind(earlier, title if not chains else "")
    if page and not (chains and registered_domain(page) == registered_domain(recorded[starts[0]].exchange.url)):
        address = redact_url(page, secrets_in(earlier))
        yield Visit(address, "har", address, observe(earlier, page), cut_short=BEGUN_LATE)
    else:
        starts[0] = 0
    for chain, start, end in zip(chains.values(), starts, starts[1:], strict=False):
        yield _visit(chain, [each.exchange for each in recorded[start:end]])


def _starts_a_page(entry: Entry, exchange: Exchange, title: str, is_first: bool, is_left: bool) -> bool:
    """`is_left` means that nothing later is asked for by the page before it."""
    request = entry.request
    if request.header("sec-purpose") or request.header("purpose"):  # Fetched ahead, in case it is opened.
        return False
    if destination := request.header("sec-fetch-dest"):
        return destination == "document"
    if is_first:
        is_untyped = not entry.kind and exchange.kind == "other" and 300 <= exchange.status < 400
        return exchange.kind == "document" or is_untyped
    if exchange.kind != "document":
        return False
    # With neither a type nor headers, a missing referrer says nothing.
    is_typed_in = (
        not exchange.referrer
        and bool(entry.kind or request.headers)
        and exchange.status > 0
        and exchange.method == "GET"
    )
    return exchange.url == title or (is_typed_in and is_left)


def _page_behind(exchanges: Sequence[Exchange], title: str) -> str | None:
    """The page of requests that were recorded without it. Chrome and Safari give its address as the title."""
    if exchanges and is_web_address(title):
        return title
    frames = {registered_domain(each.url) for each in exchanges if each.kind in ("frame", "stylesheet")}
    referrers = Counter(each.referrer for each in exchanges if is_web_address(each.referrer))
    return max(referrers, key=lambda url: (registered_domain(url) not in frames, referrers[url]), default=None)


def _visit(chain: list[RecordedRequest], exchanges: list[Exchange]) -> Visit:
    for each in chain:
        each.exchange.kind = "document"
    page, secrets = chain[-1].exchange, secrets_in(exchanges)
    content, links = chain[-1].entry.response.content, []
    with suppress(InputError, ValueError):
        markup = base64.b64decode(str(content.text)) if content.encoding == "base64" else str(content.text)
        links = policy_links(parse_html(markup, content.mime_type), page.url)
    return Visit(
        site=redact_url(chain[0].exchange.url, secrets),
        source="har",
        final_url=redact_url(page.url, secrets),
        requests=observe(exchanges, page.url),
        policy_links=links,
        error=f"HTTP {page.status}" if page.status >= 400 else None,
    )
