"""Auditing many sites at once, and taking up a run that was interrupted."""

import logging
import re
from collections import deque
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor

from data_prep.errors import InputError
from data_prep.files import write_json
from smallprint.audit.changes import compare
from smallprint.audit.policies.finder import PolicyFinder
from smallprint.audit.policies.library import Library, Reads
from smallprint.audit.policies.pages import Pages
from smallprint.audit.sharing import Turns
from smallprint.audit.site import audit_visit, bare_audit
from smallprint.audit.store import Store, digest
from smallprint.audit.trackers import Listing
from smallprint.audit.traffic.har_export import as_har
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
        reader: Reads,
        listings: dict[str, Listing],
        rdap_server: str,
    ) -> None:
        self._store = store
        self._visit = visit
        self._listings = listings
        self._reader = reader
        self._turns = Turns()
        self._library = Library(store, reader)
        self._finder = PolicyFinder(Pages(fetcher, self._turns, self._library.add), listings, rdap_server)

    def run(self, sites: Sequence[str], jobs: int, settings: object = None) -> Generator[int, None, None]:
        """Each site's id in the store, in the order given. Only a run with the same `settings` is resumed."""
        run = self._store.begin(digest([sites, settings, self._reader.version]))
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
            self._store.finish(run)
        finally:
            self._turns.stopped.set()
            pool.shutdown(wait=False, cancel_futures=True)

    def _audit(self, run: int, site: str) -> int:
        visit = Visit(site, "browser")
        try:
            with self._turns.at(site):
                visit = self._visit(site)
            audit = audit_visit(visit, self._finder, self._library, self._listings)
        except (InputError, OSError, CancelledError):
            raise  # No browser, no models or no disk: every site would fail alike.
        except Exception as error:
            audit = bare_audit(Visit(site, visit.source, error=f"smallprint could not handle this site: {error!r}"))
        if not audit["error"] and (before := self._store.last_audit(site, visit.source)):
            audit["changes"] = compare(before, audit, self._store.policy)
        if visit.requests:
            audit["har"] = self._save_har(run, visit)
        return self._store.add_audit(run, audit, visit.requests)

    def _save_har(self, run: int, visit: Visit) -> str:
        name = re.sub(r"[^a-z0-9.-]", "_", host_of(visit.site))[:100]
        path = (
            self._store.path.with_name(f"{self._store.path.stem}-har")
            / str(run)
            / f"{name}-{digest(visit.site)[:8]}.har"
        )
        path.parent.mkdir(parents=True, exist_ok=True)
        write_json(path, as_har(visit))
        return str(path)
