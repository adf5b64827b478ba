"""Loading one page until the network is quiet, clicking nothing."""

import asyncio
import time
from contextlib import suppress
from dataclasses import dataclass
from urllib.parse import urlsplit

from playwright.async_api import Browser, Error, Page

from data_prep.errors import InputError
from smallprint.audit.traffic.recorder import MAX_REQUESTS, Recorder
from smallprint.audit.traffic.redaction import redact_url
from smallprint.audit.traffic.signs import is_web_address, observe, secrets_in
from smallprint.audit.traffic.visit import BLOCKED, Exchange, Visit
from smallprint.read.documents import parse_html
from smallprint.web.addresses import AddressRules, ForbiddenAddress
from smallprint.web.links import policy_links
from smallprint.web.proxy import MAX_CONNECTIONS, GuardingProxy

MAX_MIB = 100
# A page that never falls quiet is watched for this long once it is parsed.
_BUSY_SECONDS = 10
_GRACE_SECONDS = 10
_LINKS = "[...document.querySelectorAll('base, link, a')].map(link => link.outerHTML).join('').slice(0, 4e6)"


@dataclass(frozen=True)
class Timing:
    seconds: float
    quiet_seconds: float


async def load_page(browser: Browser, rules: AddressRules, url: str, timing: Timing) -> Visit:
    async with GuardingProxy(rules, MAX_MIB * 2**20) as proxy:
        context = await browser.new_context(
            proxy={"server": proxy.url, "bypass": "<-loopback>"}, accept_downloads=False, locale="en-US"
        )
        try:
            page = await context.new_page()
            recorder = Recorder(context, page)
            cut_short = await _watch(page, url, timing, recorder, proxy)
            markup = ""
            with suppress(Error, TimeoutError):
                markup = str(await asyncio.wait_for(page.evaluate(_LINKS), 1 if cut_short else _GRACE_SECONDS))
            await recorder.finish()
            for exchange in recorder.exchanges:
                _explain_failure(exchange, proxy)
            return _as_visit(url, recorder.exchanges, markup, cut_short)
        finally:
            with suppress(Error, TimeoutError):
                await asyncio.wait_for(context.close(), _GRACE_SECONDS)


async def _watch(page: Page, url: str, timing: Timing, recorder: Recorder, proxy: GuardingProxy) -> str | None:
    """Which limit ended the load, if any did."""
    endings = {
        asyncio.create_task(_settle(page, url, timing, recorder)): None,
        asyncio.create_task(recorder.full.wait()): f"more than {MAX_REQUESTS:,} requests",
        asyncio.create_task(proxy.exhausted.wait()): f"more than {MAX_MIB} MiB or {MAX_CONNECTIONS:,} connections",
        asyncio.create_task(asyncio.sleep(timing.seconds)): f"not loaded within {timing.seconds:g} seconds",
    }
    try:
        done, _ = await asyncio.wait(endings, return_when=asyncio.FIRST_COMPLETED)
    finally:
        for task in endings:
            task.cancel()
    return next(filter(None, (endings[task] for task in done)), None)


async def _settle(page: Page, url: str, timing: Timing, recorder: Recorder) -> None:
    try:
        await page.goto(url, wait_until="commit", timeout=0)
    except Error:
        return  # The page's own request has the cause.
    parsing = time.monotonic()
    while True:
        await asyncio.sleep(0.2)
        try:
            # Asking the page also waits for a busy script, which may be about to send something.
            parsed = await page.evaluate("document.readyState") != "loading"
        except Error:  # It is going to another page.
            parsed = False
        if not parsed:
            parsing = time.monotonic()
        watched = time.monotonic() - parsing
        if min(watched, recorder.quiet_seconds()) >= timing.quiet_seconds:
            return
        if watched >= timing.quiet_seconds + _BUSY_SECONDS:
            return


def _explain_failure(exchange: Exchange, proxy: GuardingProxy) -> None:
    """Chromium knows only that the proxy said no."""
    if is_web_address(exchange.url) and not exchange.status:
        parts = urlsplit(exchange.url)
        failure = proxy.failures.get(
            (parts.hostname or "", parts.port or (80 if parts.scheme in ("http", "ws") else 443))
        )
        if failure:
            exchange.error = BLOCKED if isinstance(failure, ForbiddenAddress) else str(failure)


def _as_visit(url: str, exchanges: list[Exchange], markup: str, cut_short: str | None) -> Visit:
    # A navigation that was aborted, such as a download, leaves the page before it in place.
    pages = [each for each in exchanges if each.kind == "document" and is_web_address(each.url)]
    pages = [each for each in pages if each.error != "net::ERR_ABORTED"]
    if not pages:
        return Visit(url, "browser", error=cut_short or "the address gives no web page")
    page, links = pages[-1], []
    error = None
    if page.status >= 400:
        error = f"HTTP {page.status}"
    elif not page.status or page.redirect_to:
        error = cut_short or page.error or "no answer"
        if error == "net::ERR_SSL_PROTOCOL_ERROR":
            error += ": if the site has no HTTPS, give its address with http://"
    with suppress(InputError):
        links = policy_links(parse_html(markup), page.url)
    final_url = redact_url(page.url, secrets_in(exchanges))
    return Visit(url, "browser", final_url, observe(exchanges, page.url), links, error, cut_short or page.error or None)
