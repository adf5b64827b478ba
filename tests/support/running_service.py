"""The real service in a thread, and a small web for it and the browser to visit. The policy is model-written."""

from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler
from threading import Thread
from typing import ClassVar

from smallprint.server.app import address_of, listen, web_server
from smallprint.server.guards import Limits
from smallprint.server.service import Service

SCRIPT = "<img src=x onerror=\"document.title='hacked'\"><script>document.title='hacked'</script>"
SENTENCES = [
    "When you open an account, we collect your name, email address and phone number.",
    "We share your credit card number with our payment processor in order to complete your order.",
    "We do not sell your location.",
    "Our advertising partners use cookies and web beacons to track you across websites and show you targeted ads.",
    "We retain your personal information for no longer than 12 months. It is encrypted with TLS in transit.",
]
TEXT = "\n\n".join(["Privacy Policy", *SENTENCES])


@contextmanager
def running(reader, token="token", resolve=(), **limits):
    """The address of the service."""
    server = web_server(Service(reader, resolve, Limits(**limits)), token)
    with listen(0) as listener:
        thread = Thread(target=server.run, args=([listener],))
        address = address_of(listener)
        thread.start()
        try:
            yield address
        finally:
            server.should_exit = True
            thread.join()


def web(pages):
    """A handler for `pages`, which maps HOST/PATH to HTML, or to a status, headers and a body."""

    class Web(BaseHTTPRequestHandler):
        asked: ClassVar[list[tuple[str, str]]] = []
        # The server takes one connection at a time, and Chromium opens some that it never uses.
        timeout = 1

        def do_GET(self):
            address = self.headers["host"] + self.path
            self.asked.append((address, "service" if "smallprint" in self.headers["user-agent"] else "browser"))
            page = pages.get(address, (404, {}, b""))
            status, headers, body = (200, {}, page.encode()) if isinstance(page, str) else page
            self.send_response(status)
            for name, value in ({"Content-Type": "text/html; charset=utf-8"} | headers).items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, *_):
            pass

    return Web
