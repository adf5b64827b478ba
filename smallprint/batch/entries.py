"""A batch's input as a stream of entries, one for each document: a file, a URL or a row of a crawl."""

import hashlib
import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from data_prep.errors import InputError
from data_prep.readers.columns import NO_HINTS, Hints
from smallprint.batch.crawls import Crawl
from smallprint.read.sources import STANDARD_INPUT, is_crawl, is_url, name_of, read_bytes


@dataclass(frozen=True)
class Entry:
    """It carries its content, so a cluster's workers need not see the user's files. A URL's is not yet fetched."""

    source: str
    content: bytes | str | None = None
    content_type: str | None = None
    # For a row of a crawl, the file and the row's number.
    place: str = ""
    # Why there is no content.
    problem: str = ""
    file: Path | None = None

    def key(self) -> str:
        """Equal for entries that are sure to parse alike."""
        if self.content is None:
            return digest([self.source, self.problem])
        content = self.content.encode(errors="surrogatepass") if isinstance(self.content, str) else self.content
        # A file's ending helps to tell its format, and its folder may hold its frames.
        kind = (
            [str(self.file.parent), self.file.suffix] if self.file else [self.content_type, type(self.content).__name__]
        )
        return digest([hashlib.sha256(content).hexdigest(), *kind])


class Entries:
    """Counts its documents and checks each crawl's columns at once, and reads contents only as they are needed."""

    def __init__(self, sources: Sequence[str], hints: Hints = NO_HINTS) -> None:
        """`sources` holds no folder: see `smallprint.read.sources.expand`."""
        self._sources = [Crawl(Path(source), hints) if is_crawl(source) else source for source in sources]

    def __len__(self) -> int:
        return sum(source.size if isinstance(source, Crawl) else 1 for source in self._sources)

    def __iter__(self) -> Iterator[Entry]:
        for source in self._sources:
            if isinstance(source, Crawl):
                for row in source.rows():
                    problem = cause_of(row.problem, row.place)
                    yield Entry(row.name or row.place, row.content, source.content_type, row.place, problem)
            else:
                yield _named_entry(source)


def _named_entry(source: str) -> Entry:
    if is_url(source):
        return Entry(source)
    try:
        file = None if source == STANDARD_INPUT else Path(source).absolute()
        return Entry(name_of(source), read_bytes(source), file=file)
    except InputError as error:
        return Entry(source, problem=cause_of(error, source))


def cause_of(problem: InputError | str, source: str) -> str:
    """The message without the document's name, since it is also given for the document's copies."""
    return str(problem).removeprefix(f"{source}: ")


def digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()[:32]
