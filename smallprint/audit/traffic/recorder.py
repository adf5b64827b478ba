"""Noting everything that a browser context sends, from its pages, frames and workers."""

import asyncio
import time
from contextlib import suppress
from datetime import UTC, datetime
from urllib.parse import urljoin

from playwright.async_api import BrowserContext, Error, Page, Request, Response, WebSocket

from smallprint.audit.traffic.cookies import DAY, parse_set_cookie
from smallprint.audit.traffic.visit import Cookie, Exchange
from smallprint.web.domains import registered_domain

MAX_REQUESTS = 2000
_LONGEST_TEXT = 20_000
# A request that stays open for longer is a stream or a long poll.
_PATIENCE_SECONDS = 5


class Recorder:
    def __init__(self, context: BrowserContext, page: Page) -> None:
        self._context = context
        self._page = page
        self._recorded: dict[Request, Exchange] = {}
        self._open: dict[Request, float] = {}
        self._details: list[asyncio.Task[None]] = []
        self._last_activity = time.monotonic()
        self.exchanges: list[Exchange] = []
        # How many came before the visitor's choice.
        self.before_choice = 0
        self.full = asyncio.Event()
        context.on("request", self._on_request)
        context.on("response", self._on_response)
        context.on("requestfinished", self._on_end)
        context.on("requestfailed", self._on_end)
        page.on("websocket", self._on_websocket)

    def quiet_seconds(self) -> float:
        now = time.monotonic()
        waiting = any(now - started < _PATIENCE_SECONDS for started in self._open.values())
        return 0 if waiting else now - self._last_activity

    def mark_choice(self) -> None:
        self.before_choice = len(self.exchanges)
        self._last_activity = time.monotonic()
        self.full.clear()

    async def finish(self) -> None:
        """Wait for headers that are still on their way, and add the cookies that scripts set."""
        if self._details:
            await asyncio.wait(self._details, timeout=_PATIENCE_SECONDS)
        for task in self._details:
            task.cancel()
        first_of = {registered_domain(each.url): each for each in reversed(self.exchanges[self.before_choice :])}
        known = {(registered_domain(each.url), cookie.name) for each in self.exchanges for cookie in each.cookies_set}
        for cookie in await self._context.cookies():
            domain = registered_domain(cookie["domain"].lstrip("."))
            if domain in first_of and (domain, cookie["name"]) not in known:
                lasting = cookie["expires"] - time.time() > DAY
                first_of[domain].cookies_set.append(Cookie(cookie["name"], cookie["value"], lasting))

    def _add(self, url: str, kind: str) -> Exchange | None:
        if len(self.exchanges) - self.before_choice >= MAX_REQUESTS:
            self.full.set()
            return None
        self._last_activity = time.monotonic()
        started = datetime.now(UTC).isoformat(timespec="milliseconds")
        self.exchanges.append(Exchange(url[:_LONGEST_TEXT], kind=kind, started=started))
        return self.exchanges[-1]

    def _on_websocket(self, socket: WebSocket) -> None:
        self._add(socket.url, "websocket")

    def _on_request(self, request: Request) -> None:
        kind = "frame" if request.resource_type == "document" else request.resource_type
        with suppress(Error):  # A worker's request has no frame.
            if kind == "frame" and request.frame == self._page.main_frame:
                kind = "document"
        if exchange := self._add(request.url, kind):
            exchange.method = request.method
            exchange.referrer = request.headers.get("referer", "")
            exchange.body = (request.post_data_buffer or b"")[:_LONGEST_TEXT].decode(errors="replace")
            self._recorded[request] = exchange
            self._open[request] = time.monotonic()

    def _on_response(self, response: Response) -> None:
        if exchange := self._recorded.get(response.request):
            exchange.status = response.status
            exchange.mime_type = response.headers.get("content-type", "")
            with suppress(ValueError):
                if 300 <= response.status < 400 and (location := response.headers.get("location")):
                    exchange.redirect_to = urljoin(response.url, location).partition("#")[0]
            self._details.append(asyncio.create_task(self._add_details(exchange, response)))

    async def _add_details(self, exchange: Exchange, response: Response) -> None:
        with suppress(Error, ValueError):
            # From the header, since this browser may refuse a third party's cookie that a visitor's would keep.
            exchange.cookies_set += map(parse_set_cookie, await response.header_values("set-cookie"))
            if exchange.kind in ("image", "script") and exchange.status == 200:
                length = response.headers.get("content-length")
                exchange.size = int(length) if length else (await response.request.sizes())["responseBodySize"] or None

    def _on_end(self, request: Request) -> None:
        if self._open.pop(request, None):
            self._last_activity = time.monotonic()
            self._recorded[request].error = request.failure or ""
