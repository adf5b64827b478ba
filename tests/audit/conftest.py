import threading
from contextlib import closing, contextmanager

import pytest
from audit_parts import SITE, KnownSentences

from benchmarks.local_web.server import RDAP, Handler, serving
from smallprint.audit import concurrency
from smallprint.audit.auditor import Auditor
from smallprint.audit.known.listings import Listings
from smallprint.audit.store import Store
from smallprint.web.addresses import AddressRules
from smallprint.web.fetch import Fetcher


class Unruly(Handler):
    def do_GET(self):
        if self.path == "/silent":
            self.rfile.read()
        elif self.path == "/endless":
            self.wfile.write(b"HTTP/1.0 200 OK\r\nContent-Type: text/html\r\n\r\n<img src='http://ads.test/i.gif'>")
            while not threading.Event().wait(0.01):
                self.wfile.write(b"<!--%b-->" % (b" " * 50_000))
        elif self.path == "/busy":
            self.send_error(503)
        elif self.path != "/dead":
            super().do_GET()


@pytest.fixture(scope="module")
def server():
    """It answers for every name, with the `web` that a test gives it."""
    with serving({}, Unruly) as running:
        yield running


@pytest.fixture(scope="module")
def browser(chromium_path, server):
    from smallprint.audit.traffic.browser import Browser

    with Browser(AddressRules([server.mapping]), chromium_path) as running:
        yield running


@pytest.fixture(scope="module")
def fetcher(server):
    """Shared, since each new one loads the system's certificates."""
    return Fetcher(AddressRules([server.mapping]))


@pytest.fixture
def auditing(server, fetcher, tmp_path, monkeypatch):
    """Serves a local web, and gives a function that audits page loads against it into tmp_path's audit.db."""
    monkeypatch.setattr(concurrency, "PAUSE_SECONDS", 0)

    @contextmanager
    def start(domains, listings=None):
        server.web = domains
        server.requested.clear()
        with closing(Store(tmp_path / "audit.db")) as store:

            def run(load, sites=(SITE,), jobs=3):
                auditor = Auditor(store, load, fetcher, run.reader, Listings(listings), RDAP)
                return [store.audit(each) for each in auditor.run(sites, jobs)]

            run.server, run.reader = server, KnownSentences()
            yield run

    return start
