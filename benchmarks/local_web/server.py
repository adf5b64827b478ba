"""One server for every name of a local web, and for RDAP."""

import json
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread

from markdown_it import MarkdownIt

from benchmarks.local_web.definition import Page, Web
from smallprint.web.domains import registered_domain

RDAP = "http://rdap.test"
_PIXEL = bytes.fromhex("47494638396101000100800000000000ffffff21f90401000000002c00000000010001000002024401003b")
_PHOTO = b'<svg xmlns="http://www.w3.org/2000/svg" width="640" height="480">%b</svg>' % (b'<circle r="90"/>' * 40)
_FILES = {"pixel": ("image/gif", _PIXEL), "photo": ("image/svg+xml", _PHOTO), "font": ("font/woff2", bytes(2000))}


class Server(ThreadingHTTPServer):
    request_queue_size = 128

    def __init__(self, web: Web, handler: type["Handler"]) -> None:
        super().__init__(("127.0.0.1", 0), handler)
        self.web = web
        self.requested: list[str] = []
        self.mapping = f"*=127.0.0.1:{self.server_port}"


class Handler(BaseHTTPRequestHandler):
    server: Server

    def handle(self) -> None:
        with suppress(ConnectionError):
            super().handle()

    def do_GET(self) -> None:
        name, path = registered_domain(self.headers["Host"]), self.path.partition("?")[0]
        self.server.requested.append(name + path)
        self.rfile.read(int(self.headers.get("Content-Length", 0)))
        domain = self.server.web.get(name)
        asked = self.server.web.get(path.removeprefix("/domain/")) if name == registered_domain(RDAP) else None
        if asked and asked.registrant:
            card = [["org", {}, "text", asked.registrant.name], ["email", {}, "text", asked.registrant.email]]
            record = {"entities": [{"roles": ["registrant"], "vcardArray": ["vcard", card]}]}
            self._answer(200, "application/rdap+json", json.dumps(record).encode())
        elif domain and (page := domain.pages.get(path)):
            status = 302 if page.redirect else 204 if page.file == "empty" else 200
            self._answer(status, *_content(page), {"Location": page.redirect, "Set-Cookie": page.cookie})
        else:
            self._answer(404, "text/plain", b"Not found")

    do_POST = do_GET

    def _answer(self, status: int, content_type: str, body: bytes, more: dict[str, str | None] | None = None) -> None:
        self.send_response(status)
        headers = {"Content-Type": content_type, "Content-Length": str(len(body)), "Access-Control-Allow-Origin": "*"}
        for name, value in {**headers, **(more or {})}.items():
            if value:
                self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_: object) -> None:
        pass


def _content(page: Page) -> tuple[str, bytes]:
    if page.script or page.css:
        return "text/javascript" if page.script else "text/css", (page.script or page.css or "").encode()
    if body := page.html or (page.markdown and MarkdownIt().enable("table").render(page.markdown)):
        return "text/html; charset=utf-8", f"<!doctype html>{body}".encode()
    return _FILES.get(page.file or "", ("text/plain", b""))


@contextmanager
def serving(web: Web, handler: type[Handler] = Handler) -> Iterator[Server]:
    with Server(web, handler) as server:
        Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()


def audit_options(server: Server, folder: Path) -> list[str]:
    """What points `smallprint audit` at this server alone, with its database and tracker list in `folder`."""
    listed = {name: domain.listed for name, domain in server.web.items() if domain.listed}
    trackers = {
        "organizations": {
            name: {"name": each.owner, "privacy_policy_url": each.policy} for name, each in listed.items()
        },
        "patterns": {name: {"category": each.category, "organization": name} for name, each in listed.items()},
        "domains": {name: name for name in listed},
    }
    (folder / "trackerdb.json").write_text(json.dumps(trackers))
    options = ["--resolve", server.mapping, "--rdap", RDAP, "--db", str(folder / "audit.db")]
    return options + ["--trackers", str(folder / "trackerdb.json")] * bool(listed)
