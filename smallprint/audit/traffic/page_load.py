"""Loading one page until the network is quiet, and again after answering its consent banner."""

import asyncio
import time
from collections.abc import Coroutine
from contextlib import suppress
from dataclasses import dataclass, replace
from urllib.parse import urlsplit

from playwright.async_api import Browser, Error, Page

from data_prep.errors import InputError
from smallprint.audit.traffic import banner
from smallprint.audit.traffic.recorder import MAX_REQUESTS, Recorder
from smallprint.audit.traffic.redaction import redact_url
from smallprint.audit.traffic.signs import is_web_address, observe, secrets_in
from smallprint.audit.traffic.visit import BLOCKED, NO_BANNER, Consent, ConsentVisit, Exchange, Visit
from smallprint.read.documents import parse_html
from smallprint.web.addresses import AddressRules, ForbiddenAddress
from smallprint.web.links import policy_links
from smallprint.web.proxy import MAX_CONNECTIONS, GuardingProxy

MAX_MIB = 100
# A page that never falls quiet is watched for this long once it is parsed.
_BUSY_SECONDS = 10
_GRACE_SECONDS = 10
CHOICE_SECONDS = 60
_LINKS = "[...document.querySelectorAll('base, link, a')].map(link => link.outerHTML).join('').slice(0, 4e6)"


@dataclass(frozen=True)
class Timing:
    seconds: float
    quiet_seconds: float

    def twice(self) -> "Timing":
        return replace(self, seconds=2 * self.seconds)


async def load_page(
    browser: Browser, rules: AddressRules, url: str, timing: Timing, consent: Consent, wants_picture: bool
) -> Visit:
    """In a new profile. After a choice, only the requests that followed it are kept."""
    async with GuardingProxy(rules, MAX_MIB * 2**20) as proxy:
        context = await browser.new_context(
            proxy={"server": proxy.url, "bypass": "<-loopback>"}, accept_downloads=False, locale="en-US"
        )
        try:
            await context.add_init_script(banner.KEEP_SHADOW_ROOTS)
            page = await context.new_page()
            recorder = Recorder(context, page)
            cut_short = await _watch(_open(page, url, timing, recorder), timing, recorder, proxy)
            found = picture = None
            has_loaded = any(each.kind == "document" and each.status == 200 for each in recorder.exchanges)
            if has_loaded and (wants_picture or consent != "before"):
                found = await banner.find_banner(page, 0 if cut_short else banner.WAIT_SECONDS)
                picture = await banner.picture_of(found, page) if found and wants_picture else None
            outcome = ConsentVisit(visit=consent, clicked=[], problem=None)
            if consent != "before":
                outcome = await _choose(page, consent, recorder) if found else outcome | {"problem": NO_BANNER}
            if outcome["clicked"]:
                cut_short = await _watch(_reopen(page, timing, recorder), timing.twice(), recorder, proxy)
            markup = ""
            with suppress(Error, TimeoutError):
                markup = str(await asyncio.wait_for(page.evaluate(_LINKS), 1 if cut_short else _GRACE_SECONDS))
            await recorder.finish()
            for number, exchange in enumerate(recorder.exchanges):
                _explain_failure(exchange, proxy)
                exchange.consent = consent if number >= recorder.before_choice and outcome["clicked"] else "before"
            # What followed a click that failed is neither before a choice nor after one.
            known = recorder.exchanges[: recorder.before_choice or None] if outcome["problem"] else recorder.exchanges
            visit = _as_visit(url, known, markup, cut_short)
            requests = [each for each in visit.requests if outcome["problem"] or each.consent == consent]
            return replace(visit, requests=requests, consent=[outcome], has_banner=bool(found), banner_picture=picture)
        finally:
            with suppress(Error, TimeoutError):
                await asyncio.wait_for(context.close(), _GRACE_SECONDS)


async def _choose(page: Page, consent: Consent, recorder: Recorder) -> ConsentVisit:
    try:
        async with asyncio.timeout(CHOICE_SECONDS):
            clicked = await banner.choose(page, "refuse" if consent == "refused" else "accept", recorder.mark_choice)
    except banner.ChoiceFailed as failure:
        return ConsentVisit(visit=consent, clicked=[], problem=str(failure))
    except (Error, TimeoutError):
        return ConsentVisit(visit=consent, clicked=[], problem="the banner did not respond")
    return ConsentVisit(visit=consent, clicked=clicked, problem=None)


async def _watch(
    loading: Coroutine[None, None, None], timing: Timing, recorder: Recorder, proxy: GuardingProxy
) -> str | None:
    """Which limit ended the load, if any did."""
    endings = {
        asyncio.create_task(loading): None,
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


async def _open(page: Page, url: str, timing: Timing, recorder: Recorder) -> None:
    with suppress(Error):  # The page's own request has the cause.
        await page.goto(url, wait_until="commit", timeout=0)
        await _settle(page, timing, recorder)


async def _reopen(page: Page, timing: Timing, recorder: Recorder) -> None:
    """A tracker that ignores the choice has usually loaded before it, and shows itself only on the next page."""
    await _settle(page, timing, recorder)
    with suppress(Error):
        await page.reload(wait_until="commit", timeout=0)
    await _settle(page, timing, recorder)


async def _settle(page: Page, timing: Timing, recorder: Recorder) -> None:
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
