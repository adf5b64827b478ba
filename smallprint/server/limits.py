"""How many requests the service holds at once, and how large and slow each may be."""

import asyncio
from collections import deque
from dataclasses import dataclass

from starlette.datastructures import Headers
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from smallprint.read.documents import MAX_BYTES
from smallprint.server.problems import refusal


@dataclass(frozen=True)
class Limits:
    requests: int = 32
    body_bytes: int = MAX_BYTES
    body_seconds: float = 30
    cache_bytes: int = 32 * 2**20

    @property
    def body_size(self) -> str:
        return f"{self.body_bytes / 2**20:g} MiB"


class Limited:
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
