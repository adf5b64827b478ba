"""What a request must pass: who may ask, how many may ask at once, and how large and slow a request may be.

Programs on this machine may ask, and so may the service's own page and an extension that has the token.
"""

import asyncio
import re
from collections import deque
from dataclasses import dataclass
from secrets import compare_digest

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from smallprint.read.documents import MAX_BYTES
from smallprint.server.problems import refusal

# A website can point a name of its own at 127.0.0.1, but its requests then carry that name.
_OWN_HOST = re.compile(r"(?:127\.0\.0\.1|localhost)(?::\d{1,5})?", re.I)
_EXTENSION = re.compile(r"chrome-extension://[a-p]{32}")
_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'unsafe-inline'; "
    "form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}
_PREFLIGHT = {"Access-Control-Allow-Headers": "Authorization, Content-Type", "Access-Control-Max-Age": "600"}


def with_access_check(app: ASGIApp, token: str) -> ASGIApp:
    async def guard(scope: Scope, receive: Receive, send: Send) -> None:
        headers = Headers(scope=scope)
        host, origin = headers.get("host", ""), headers.get("origin")
        is_extension = _EXTENSION.fullmatch(origin or "")

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                cors = {"Access-Control-Allow-Origin": is_extension[0], "Vary": "Origin"} if is_extension else {}
                MutableHeaders(scope=message).update(_HEADERS | cors)
            await send(message)

        answer = app
        if not _OWN_HOST.fullmatch(host):
            answer = refusal("forbidden", "the service answers only as 127.0.0.1 or localhost")
        elif not is_extension:
            # Browsers name the origin of every POST, and only a POST makes the service do anything.
            if origin not in (None, f"http://{host}"):
                answer = refusal("forbidden", "websites may not use this service")
        elif scope["method"] == "OPTIONS":
            answer = Response(status_code=204, headers=_PREFLIGHT)
        elif not compare_digest(headers.get("authorization", "").encode(), f"Bearer {token}".encode()):
            detail = "an extension needs the token that `smallprint extension --token` prints"
            answer = refusal("unpaired", detail, {"WWW-Authenticate": "Bearer"})
        await answer(scope, receive, send_with_headers)

    return guard


@dataclass(frozen=True)
class Limits:
    requests: int = 32
    body_bytes: int = MAX_BYTES
    body_seconds: float = 30
    cache_bytes: int = 32 * 2**20

    @property
    def body_size(self) -> str:
        return f"{self.body_bytes / 2**20:g} MiB"


class LimitsMiddleware:
    def __init__(self, app: ASGIApp, limits: Limits) -> None:
        self._app, self._limits = app, limits
        self._held = 0

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["method"] != "POST":
            await self._app(scope, receive, send)
        elif int(Headers(scope=scope).get("content-length", 0)) > self._limits.body_bytes:
            await self._too_large()(scope, receive, send)
        elif self._held >= self._limits.requests:
            detail = f"the service already holds its limit of {self._limits.requests} requests: try again shortly"
            await refusal("busy", detail, {"Retry-After": "1"})(scope, receive, send)
        else:
            self._held += 1
            try:
                await self._receive_and_answer(scope, receive, send)
            finally:
                self._held -= 1

    async def _receive_and_answer(self, scope: Scope, receive: Receive, send: Send) -> None:
        parts: deque[Message] = deque()
        answer, size = self._app, 0
        try:
            async with asyncio.timeout(self._limits.body_seconds):
                while not parts or parts[-1].get("more_body"):
                    parts.append(await receive())
                    if (size := size + len(parts[-1].get("body", b""))) > self._limits.body_bytes:
                        answer = self._too_large()
                        break
        except TimeoutError:
            answer = refusal("too_slow", f"the request did not arrive within {self._limits.body_seconds:g} seconds")

        async def replay() -> Message:
            return parts.popleft() if parts else await receive()

        if not (parts and parts[-1]["type"] == "http.disconnect"):
            await answer(scope, replay, send)

    def _too_large(self) -> Response:
        return refusal("too_large", f"the request is larger than the limit of {self._limits.body_size}")
