"""The work behind every route: fetching, parsing, reading and asking ToS;DR, with the answers cached in memory."""

import asyncio
import hashlib
import json
from collections import OrderedDict
from collections.abc import Awaitable, Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from datetime import date
from functools import partial
from typing import Any, NamedTuple, TypeVar

from starlette.concurrency import run_in_threadpool

from smallprint.read.documents import Document, parse_document, parse_html, require_policy
from smallprint.read.documents.parsing import LoadFrame
from smallprint.read.reader import Reader
from smallprint.read.reading import Reading
from smallprint.read.sources import fetched_frame
from smallprint.server.guards import Limits
from smallprint.server.page_survey import Survey, survey
from smallprint.web.addresses import AddressRules
from smallprint.web.domains import host_of
from smallprint.web.fetch import Fetcher
from smallprint.web.tosdr import TosdrResult, look_up

T = TypeVar("T")

_ENTRY_BYTES = 256  # What an entry costs besides its JSON.


class Policy(NamedTuple):
    content: bytes | str
    source: str
    content_type: str | None = None
    load_frame: LoadFrame | None = None


class Service:
    def __init__(self, reader: Reader, resolve: Sequence[str], limits: Limits) -> None:
        self.limits = limits
        self._reader = reader
        # Unlike an address typed into `read`, one that is sent here may come from a web page, so it allows nothing.
        self._fetcher = Fetcher(AddressRules(resolve))
        self._cache = Cache(limits.cache_bytes)
        # One thread each keeps memory to one document's worth, and a cached policy never waits for the model.
        self._parsing, self._models = ThreadPoolExecutor(1), ThreadPoolExecutor(1)

    async def fetch(self, url: str) -> Policy:
        fetched = await run_in_threadpool(self._fetcher.get, url)
        return self.page_at(fetched.url, fetched.content, fetched.content_type)

    def page_at(self, url: str, content: bytes, content_type: str | None) -> Policy:
        """A web page, whose policy may be in a frame that has to be fetched."""
        return Policy(content, url, content_type, partial(fetched_frame, self._fetcher, url))

    async def read(self, policy: Policy) -> Reading:
        """Cached by the policy's own text, since the page around it changes with every load."""
        document = await _on(self._parsing, lambda: _parse(policy))
        reading = await self._cache.get(
            ("reading", document.segments), lambda: _on(self._models, lambda: self._reader.read(document))
        )
        return {**reading, "source": document.source, "title": document.title, "notes": list(document.notes)}

    async def survey(self, page: Policy, is_linked: bool = False) -> Survey:
        if "html" not in (page.content_type or ""):
            # A file is what its reader makes of it: it has no home page's small print to be mistaken for a policy.
            return Survey(is_titled=True)
        return await _on(
            self._parsing, lambda: survey(parse_html(page.content, page.content_type), page.source, is_linked)
        )

    async def tosdr_result(self, site: str) -> TosdrResult:
        return await self._cache.get(
            ("tosdr", host_of(site), date.today().isoformat()),
            lambda: run_in_threadpool(look_up, site),
            keep=lambda result: result["status"] in ("found", "not_found"),
        )


def _parse(policy: Policy) -> Document:
    document = parse_document(*policy)
    require_policy(document)
    return document


async def _on(thread: ThreadPoolExecutor, work: Callable[[], T]) -> T:
    return await asyncio.wrap_future(thread.submit(work))


class Cache:
    """Answers up to a number of bytes, for one event loop. The one that was asked for longest ago goes first."""

    def __init__(self, most_bytes: int) -> None:
        self._free = most_bytes
        self._kept: OrderedDict[bytes, bytes] = OrderedDict()
        self._pending: dict[bytes, asyncio.Task[bytes]] = {}

    async def get(
        self, question: object, compute: Callable[[], Awaitable[T]], keep: Callable[[T], bool] = lambda _: True
    ) -> T:
        """The caller's own copy. Equal questions that are asked at once share one computation."""
        key = hashlib.sha256(json.dumps(question).encode()).digest()
        if key in self._kept:
            self._kept.move_to_end(key)
            return json.loads(self._kept[key])
        if key not in self._pending:
            self._pending[key] = asyncio.create_task(self._compute(key, compute, keep))
        return json.loads(await asyncio.shield(self._pending[key]))

    async def _compute(self, key: bytes, compute: Callable[[], Awaitable[Any]], keep: Callable[[Any], bool]) -> bytes:
        try:
            answer = await compute()
        finally:
            del self._pending[key]
        stored = json.dumps(answer).encode()
        if keep(answer):
            self._kept[key] = stored
            self._free -= len(stored) + _ENTRY_BYTES
            while self._free < 0:
                self._free += len(self._kept.popitem(last=False)[1]) + _ENTRY_BYTES
        return stored
