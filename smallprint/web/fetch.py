"""Fetching one page, within the address rules and limits on time, size and redirects."""

import socket
import ssl
import threading
import time
import zlib
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import httpx

from data_prep.errors import InputError
from smallprint.web.addresses import WEB_PORTS, AddressRules, ForbiddenAddress

SECONDS = 20.0
MAX_BYTES = 20 * 2**20
MAX_REDIRECTS = 10
_HEADERS = {
    "User-Agent": "Mozilla/5.0 (compatible; smallprint)",
    "Accept-Language": "en, *;q=0.5",
    "Accept-Encoding": "gzip",
}


class FetchError(InputError):
    def __init__(self, url: str, cause: str, status: int | None = None) -> None:
        super().__init__(f"cannot fetch {url}: {cause}")
        self.cause = cause
        self.status = status


@dataclass(frozen=True)
class Fetched:
    url: str  # After redirects.
    status: int
    content: bytes
    content_type: str | None


class Fetcher:
    """Threads may share one. Nothing is kept between fetches, and proxy variables and .netrc are ignored."""

    def __init__(self, rules: AddressRules, seconds: float = SECONDS, max_bytes: int = MAX_BYTES) -> None:
        self._rules = rules
        self._seconds = seconds
        self._max_bytes = max_bytes

    @cached_property
    def _tls(self) -> ssl.SSLContext:
        return httpx.create_ssl_context()

    def get(self, url: str) -> Fetched:
        transport = _GuardedTransport(self._rules, self._tls, self._seconds)
        with httpx.Client(transport=transport, trust_env=False, headers=_HEADERS, timeout=self._seconds) as client:
            try:
                fetched = self._follow(client, url)
                transport.time_left()  # A body that the deadline cut off looks complete.
                return fetched
            except (httpx.HTTPError, httpx.InvalidURL, ForbiddenAddress, OSError, ValueError, zlib.error) as error:
                late = isinstance(error, httpx.TimeoutException) or time.monotonic() >= transport.deadline
                cause = f"no complete answer within {self._seconds:g} seconds" if late else _plain_cause(error)
                raise FetchError(url, cause) from None
            finally:
                transport.hang_up()

    def _follow(self, client: httpx.Client, url: str) -> Fetched:
        request = client.build_request("GET", url)
        # httpx would follow redirects itself, but reads their bodies without limit.
        for _ in range(MAX_REDIRECTS + 1):
            response = client.send(request, stream=True)
            try:
                if response.is_success:
                    content = self._body(response)
                    return Fetched(
                        str(request.url), response.status_code, content, response.headers.get("content-type")
                    )
                if response.next_request is None:
                    status = response.status_code
                    raise FetchError(url, f"HTTP {status} {httpx.codes.get_reason_phrase(status)}".strip(), status)
                request = response.next_request
            finally:
                response.close()
        raise FetchError(url, f"more than {MAX_REDIRECTS} redirects")

    def _body(self, response: httpx.Response) -> bytes:
        too_large = ValueError(f"larger than the limit of {self._max_bytes / 2**20:g} MiB")
        if int(response.headers.get("content-length", 0)) > self._max_bytes:
            raise too_large
        body = bytearray()
        for chunk in response.iter_raw():
            body += chunk
            if len(body) > self._max_bytes:
                raise too_large
        if response.headers.get("content-encoding", "").lower() not in ("gzip", "x-gzip", "deflate"):
            return bytes(body)
        # httpx would expand it without limit.
        expander = zlib.decompressobj(zlib.MAX_WBITS | 32)
        content = expander.decompress(body, self._max_bytes + 1)
        if len(content) > self._max_bytes:
            raise too_large
        if not expander.eof:
            raise ValueError("the answer was cut off")
        return content


def _plain_cause(error: Exception) -> str:
    """httpx wraps the system's error, and keeps its wording: "[Errno 111] Connection refused"."""
    root: BaseException = error
    while not isinstance(root, OSError) and (wrapped := root.__cause__ or root.__context__):
        root = wrapped
    if isinstance(root, ssl.SSLCertVerificationError):
        return f"its certificate cannot be trusted ({root.verify_message})"
    if isinstance(root, ssl.SSLError):
        return "it offers no secure connection; the address may start with http://"
    if isinstance(root, ConnectionRefusedError):
        return "the server refused the connection"
    if isinstance(root, OSError) and root.strerror:
        return root.strerror.lower()
    return str(error) or "the connection was closed"


class _GuardedTransport(httpx.HTTPTransport):
    """Connects only to addresses that the rules gave, and hangs up at a deadline, however slowly the bytes drip."""

    def __init__(self, rules: AddressRules, tls: ssl.SSLContext, seconds: float) -> None:
        # A connection kept for one name would be reused, unverified, for another name at the same address.
        super().__init__(verify=tls, limits=httpx.Limits(max_keepalive_connections=0))
        self._rules = rules
        self._sockets: list[socket.socket] = []
        self.deadline = time.monotonic() + seconds
        self._alarm = threading.Timer(seconds, self.hang_up)
        self._alarm.daemon = True
        self._alarm.start()

    def time_left(self) -> float:
        if (seconds := self.deadline - time.monotonic()) <= 0:
            raise TimeoutError
        return seconds

    def hang_up(self) -> None:
        self._alarm.cancel()
        for each in self._sockets:
            with each, suppress(OSError):
                each.shutdown(socket.SHUT_RDWR)

    def handle_request(self, request: httpx.Request) -> httpx.Response:
        url = request.url
        if url.scheme not in WEB_PORTS or not url.raw_host:
            raise ValueError("only http and https addresses are fetched")
        *first, last = self._rules.destinations(url.raw_host.decode(), url.port or WEB_PORTS[url.scheme])
        for address, port in first:
            with suppress(httpx.ConnectError, httpx.ConnectTimeout):
                return self._send(request, address, port, self.time_left() / 3)
        return self._send(request, *last, self.time_left())

    def _send(self, request: httpx.Request, address: str, port: int, connect_seconds: float) -> httpx.Response:
        extensions = {
            "sni_hostname": request.url.raw_host.decode(),
            "timeout": request.extensions["timeout"] | {"connect": connect_seconds},
            "trace": self._note_socket,
        }
        url = request.url.copy_with(host=address, port=port)
        return super().handle_request(httpx.Request("GET", url, headers=request.headers, extensions=extensions))

    def _note_socket(self, event: str, details: dict[str, Any]) -> None:
        if event == "connection.connect_tcp.complete":
            # A copy, since TLS takes over the original.
            self._sockets.append(details["return_value"].get_extra_info("socket").dup())
            self.time_left()
