"""Pages that may be a policy or lead to one. Each is fetched once in an audit."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from http import HTTPStatus

from data_prep.errors import InputError
from smallprint.audit.concurrency import HostQueues, SharedCache
from smallprint.read.documents import Document, NotAPolicy, TooLarge, parse_document, parse_html
from smallprint.read.documents.document import clean, limit
from smallprint.web.fetch import Fetched, Fetcher, FetchError
from smallprint.web.links import policy_links

LINKS_TRIED = 3
MAX_WORDS = 50_000
_HEADING = re.compile(r"privacy|data protection|data policy|datenschutz", re.I)


@dataclass(frozen=True)
class Page:
    url: str
    answered: bool = True  # If only with an HTTP error.
    fetched: bool = True
    # It may well be back later, unlike a page that answers 404.
    is_down: bool = False
    links: tuple[str, ...] = ()
    # Equal for pages with the same text.
    fingerprint: int | None = None
    headed_as_policy: bool = False
    words: int = 0
    # The stored policy, or why the page is none that can be read. A page that was not read has neither.
    version: str | None = None
    problem: str | None = None


class PageCache:
    def __init__(self, fetcher: Fetcher, hosts: HostQueues, keep: Callable[[Document], str]) -> None:
        self._fetcher = fetcher
        self._hosts = hosts
        self._keep = keep
        self._pages: SharedCache[Page] = SharedCache()

    def fetch(self, url: str) -> Fetched:
        with self._hosts.turn_at(url):
            return self._fetcher.get(url)

    def get(self, url: str, linked_as_policy: bool = False) -> Page:
        """The model reads only a page that is linked or headed as a policy, which spares it the home pages."""
        page = self._pages.get(url, lambda: self._look_at(url, linked_as_policy))
        if linked_as_policy and not (page.version or page.problem):
            return self._pages.get((url, "again"), lambda: self._look_at(url, True))
        return page

    def _look_at(self, url: str, linked_as_policy: bool) -> Page:
        try:
            fetched = self.fetch(url)
        except FetchError as error:
            is_down = error.status is None or error.status == HTTPStatus.TOO_MANY_REQUESTS or error.status >= 500
            answered = error.status is not None
            return Page(clean(url), answered, fetched=False, is_down=is_down, problem=clean(error.cause))
        url = fetched.url
        try:
            document = parse_document(fetched.content, url, fetched.content_type)
            is_html = "html" in (fetched.content_type or "html").lower()
            links = policy_links(parse_html(fetched.content, fetched.content_type), url) if is_html else []
        except InputError as error:
            return Page(url, problem=_cause(error, url))
        version = problem = None
        words = sum(len(segment.split()) for segment in document.segments)
        headings = [document.title, *(segment.partition("\n")[0][:80] for segment in document.segments[:2])]
        headed_as_policy = any(map(_HEADING.search, headings))
        if linked_as_policy or headed_as_policy:
            try:
                limit(words, MAX_WORDS, "words")
                version = self._keep(document)
            except (NotAPolicy, TooLarge) as error:
                problem = _cause(error, url)
        return Page(
            url,
            links=tuple(links[:LINKS_TRIED]),
            fingerprint=hash(document.segments),
            headed_as_policy=headed_as_policy,
            words=words,
            version=version,
            problem=problem,
        )


def _cause(error: InputError, url: str) -> str:
    return clean(str(error).removeprefix(f"{url}: "))
