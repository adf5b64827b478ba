"""Who may ask: programs on this machine, the service's own page, and an extension that has the token."""

import re
from secrets import compare_digest

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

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


def guarded(app: ASGIApp, token: str) -> ASGIApp:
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
