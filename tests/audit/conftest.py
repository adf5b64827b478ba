from contextlib import closing, contextmanager

import pytest
from audit_parts import SITE, KnownSentences

from benchmarks.local_web.server import RDAP, serving
from smallprint.audit import sharing
from smallprint.audit.auditor import Auditor
from smallprint.audit.known.listings import Listings
from smallprint.audit.store import Store
from smallprint.web.addresses import AddressRules
from smallprint.web.fetch import Fetcher


@pytest.fixture
def auditing(tmp_path, monkeypatch):
    """Serves a local web, and gives a function that audits page loads against it into tmp_path's audit.db."""
    monkeypatch.setattr(sharing, "PAUSE_SECONDS", 0)

    @contextmanager
    def start(domains, listings=None):
        with serving(domains) as server, closing(Store(tmp_path / "audit.db")) as store:

            def run(load, sites=(SITE,), jobs=3):
                fetcher = Fetcher(AddressRules([server.mapping]))
                auditor = Auditor(store, load, fetcher, run.reader, Listings(listings), RDAP)
                return [store.audit(each) for each in auditor.run(sites, jobs)]

            run.server, run.reader = server, KnownSentences()
            yield run

    return start
