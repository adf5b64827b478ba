"""Auditing many sites at once, and taking up a run that was interrupted."""

import logging
import re
from collections import deque
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from importlib.metadata import version

from data_prep.errors import InputError
from data_prep.files import write_json
from smallprint.audit.concurrency import HostQueues
from smallprint.audit.history import changes_since
from smallprint.audit.known.listings import Listings
from smallprint.audit.policies.finder import PolicyFinder
from smallprint.audit.policies.library import PolicyLibrary, PolicyReader
from smallprint.audit.policies.pages import PageCache
from smallprint.audit.site_audit import audit_visit, bare_audit
from smallprint.audit.store import Store, digest
from smallprint.audit.traffic.har_format import as_har
from smallprint.audit.traffic.visit import Visit
from smallprint.web.domains import host_of
from smallprint.web.fetch import Fetcher

log = logging.getLogger(__name__)

# How far the work may run ahead of a slow site whose row is not out yet.
_AHEAD = 1000


class Auditor:
    """One run. `visit` gives a site's page load, from a browser or a HAR file."""

    def __init__(
        self,
        store: Store,
        visit: Callable[[str], Visit],
        fetcher: Fetcher,
        reader: PolicyReader,
        listings: Listings,
        rdap_server: str,
    ) -> None:
        self._store = store
        self._visit = visit
        self._listings = listings
        self._method = digest([version("smallprint"), reader.version, repr(listings.own)])
        self._hosts = HostQueues()
        self._library = PolicyLibrary(store, reader)
        self._finder = PolicyFinder(PageCache(fetcher, self._hosts, self._library.add), listings, rdap_server)

    def run(self, sites: Sequence[str], jobs: int, settings: object = None) -> Generator[int, None, None]:
        """Each site's id in the store, in the order given. Only a run with the same `settings` is resumed."""
        with self._store.running(digest([sites, settings, self._method])) as run:
            yield from self._audit_all(run, sites, jobs)

    def _audit_all(self, run: int, sites: Sequence[str], jobs: int) -> Iterator[int]:
        if done := self._store.done_in(run):
            log.info("Resuming an interrupted audit: %d of %d sites are done.", len(done), len(sites))
        pool = ThreadPoolExecutor(jobs)
        waiting: deque[Future[int]] = deque()
        try:
            for site in sites:
                waiting.append(
                    pool.submit(done.__getitem__, site) if site in done else pool.submit(self._audit, run, site)
                )
                if len(waiting) > _AHEAD:
                    yield waiting.popleft().result()
            while waiting:
                yield waiting.popleft().result()
        finally:
            self._hosts.stopped.set()
            pool.shutdown(wait=False, cancel_futures=True)

    def _audit(self, run: int, site: str) -> int:
        visit = Visit(site, "browser")
        try:
            with self._hosts.turn_at(site):
                visit = self._visit(site)
            audit = audit_visit(visit, self._finder, self._library, self._listings)
        except (InputError, OSError, CancelledError):
            raise  # No browser, no models or no disk: every site would fail alike.
        except Exception as error:
            audit = bare_audit(Visit(site, visit.source, error=f"smallprint could not handle this site: {error!r}"))
        audit["method"] = self._method
        if not audit["error"]:
            earlier = self._store.earlier_audits(site, visit.source)
            audit["changes"] = changes_since(earlier, audit, self._library.reading_of)
        name = re.sub(r"[^a-z0-9.-]", "_", host_of(site))[:100] + f"-{digest(site)[:8]}"
        if visit.requests:
            write_json(har := self._store.folder_of(run) / f"{name}.har", as_har(visit))
            audit["har"] = str(har)
        if visit.banner_picture:
            (picture := self._store.folder_of(run) / f"{name}-banner.png").write_bytes(visit.banner_picture)
            audit["banner"] = str(picture)
        return self._store.add_audit(run, audit, visit.requests)
