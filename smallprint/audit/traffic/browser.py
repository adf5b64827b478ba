"""One Chromium for a whole audit, and a visit for each choice of consent.

Every visit gets a new profile, and no way out but its guarding proxy.
"""

import asyncio
import os
import shutil
import socket
import threading
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Self

from playwright import async_api as playwright

from data_prep.errors import InputError
from smallprint.audit.traffic.page_load import CHOICE_SECONDS, Timing, load_page
from smallprint.audit.traffic.visit import NO_BANNER, Consent, ConsentVisit, Visit
from smallprint.web.addresses import AddressRules
from smallprint.web.domains import registered_domain

_NAMES = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome")
_SWITCHES = (
    "--proxy-bypass-list=<-loopback>",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    "--disable-quic",
    # Chromium reads the first, and its headless shell the second.
    "--webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--disable-background-networking",
    "--disable-gpu",
    # Some consent libraries show no banner where navigator.webdriver is set.
    "--disable-blink-features=AutomationControlled",
    "--js-flags=--max-old-space-size=1024",
)
_OVERTIME_SECONDS = 60


def find_chromium(setting: str | None) -> str:
    if found := next(filter(None, map(shutil.which, [setting] if setting else _NAMES)), None):
        return found
    problem = f"{setting} is not a program" if setting else "found no Chromium or Chrome on PATH"
    raise InputError(f"{problem}: install Chromium, or name it with --browser or SMALLPRINT_BROWSER")


class Browser:
    """Any thread may call `visit`. Playwright itself runs on a thread of its own."""

    def __init__(self, rules: AddressRules, program: str | None = None) -> None:
        self._rules = rules
        self._program = find_chromium(program)
        self._playwright: playwright.Playwright | None = None
        self._chromium: playwright.Browser | None = None
        self._starting = asyncio.Lock()
        self._visits: set[asyncio.Task[Visit]] = set()
        self._closing = threading.Lock()
        self._closed = False

    def __enter__(self) -> Self:
        # The proxy for Chromium's own traffic: a port that is ours, and where nothing listens.
        self._dead_end = socket.socket()
        self._dead_end.bind(("127.0.0.1", 0))
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        with self._closing:
            self._closed = True
        asyncio.run_coroutine_threadsafe(self._stop(), self._loop).result()
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()
        self._dead_end.close()

    def visit(self, url: str, timing: Timing, consents: Sequence[Consent]) -> Visit:
        with self._closing:
            if self._closed:
                raise InputError("the browser is closed")
            visit = asyncio.run_coroutine_threadsafe(self._visit(url, timing, consents), self._loop)
        return visit.result()

    async def _visit(self, url: str, timing: Timing, consents: Sequence[Consent]) -> Visit:
        task = asyncio.create_task(_visit_with_each(consents, partial(self._load, url, timing, consents)))
        self._visits.add(task)
        task.add_done_callback(self._visits.discard)
        return await task

    async def _load(self, url: str, timing: Timing, consents: Sequence[Consent], consent: Consent) -> Visit:
        wants_picture = consent == consents[0] and any(each != "before" for each in consents)
        seconds = timing.seconds if consent == "before" else 3 * timing.seconds + CHOICE_SECONDS
        for _ in range(2):  # Another page may have brought the browser down.
            chromium = await self._running()
            with suppress(playwright.Error, TimeoutError):
                async with asyncio.timeout(seconds + _OVERTIME_SECONDS):
                    visit = await load_page(chromium, self._rules, url, timing, consent, wants_picture)
                if chromium.is_connected():
                    return visit
        return Visit(url, "browser", error="the browser crashed or hung")

    async def _running(self) -> playwright.Browser:
        async with self._starting:
            self._playwright = self._playwright or await playwright.async_playwright().start()
            if not (self._chromium and self._chromium.is_connected()):
                try:
                    self._chromium = await self._playwright.chromium.launch(
                        executable_path=self._program,
                        args=[f"--proxy-server=socks5://127.0.0.1:{self._dead_end.getsockname()[1]}", *_SWITCHES],
                        ignore_default_args=["--disable-popup-blocking"],
                        # Playwright turns the sandbox off unless asked. Chromium cannot have it as root.
                        chromium_sandbox=not (hasattr(os, "geteuid") and os.geteuid() == 0),
                        handle_sigint=False,
                    )
                except playwright.Error as error:
                    sandboxed = "sandbox" in error.message.lower().replace("--no-sandbox", "")
                    cause = "its sandbox cannot run here" if sandboxed else error.message.partition("\n")[0]
                    raise InputError(f"{self._program} did not start: {cause}") from None
            return self._chromium

    async def _stop(self) -> None:
        for task in self._visits:
            task.cancel()
        await asyncio.gather(*self._visits, return_exceptions=True)
        if self._playwright:
            await self._playwright.stop()


async def _visit_with_each(consents: Sequence[Consent], load: Callable[[Consent], Awaitable[Visit]]) -> Visit:
    """A page that fails, or has no banner to answer, is loaded only once."""
    first = await load(consents[0])
    if first.error:
        return first
    visits, outcomes = [first], list(first.consent)
    for consent in consents[1:]:
        if not first.has_banner:
            outcomes.append(ConsentVisit(visit=consent, clicked=[], problem=NO_BANNER))
        elif (visit := await load(consent)).error:
            outcomes.append(ConsentVisit(visit=consent, clicked=[], problem=f"the page did not load: {visit.error}"))
        else:
            visits.append(visit)
            outcomes += visit.consent
    made = [each for each in visits if not each.consent[0]["problem"]] or [first]
    # A consent wall may stand on another domain, and lead back to the site once it is answered.
    main = next((each for each in made if registered_domain(each.final_url) == registered_domain(each.site)), made[0])
    return replace(
        main,
        requests=[request for each in made for request in each.requests],
        policy_links=list(dict.fromkeys(link for each in [main, *made] for link in each.policy_links)),
        cut_short=next(filter(None, (each.cut_short for each in made)), None),
        consent=outcomes,
        banner_picture=first.banner_picture,
    )
