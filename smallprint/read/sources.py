"""From what the user named, a file, a folder, a URL or standard input, to documents."""

import sys
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import unquote, urljoin

from data_prep.errors import InputError
from smallprint.read.documents import MAX_BYTES, SUFFIXES, Document, parse_document

if TYPE_CHECKING:
    from smallprint.web.fetch import Fetcher

STANDARD_INPUT = "-"
_CRAWL_SUFFIXES = (".parquet", ".jsonl", ".ndjson")
# Documents in a folder that should be refused aloud, not passed over.
_REFUSED = (".doc", ".odt", ".rtf")


def is_url(source: str) -> bool:
    return source.lower().startswith(("http://", "https://"))


def is_crawl(source: str) -> bool:
    """Whether it is a file with a document in each row."""
    return source.lower().endswith(_CRAWL_SUFFIXES) and not is_url(source)


def expand(sources: Sequence[str]) -> list[str]:
    """Each folder is replaced by the documents in it and below it."""
    found = []
    for source in sources:
        folder = Path(source)
        if is_url(source) or not folder.is_dir():
            found.append(source)
        elif files := sorted(str(file) for file in folder.rglob("*") if _is_document(file, folder)):
            found += files
        else:
            raise InputError(f"{source} holds no policy: no file in it ends in {', '.join(SUFFIXES)}")
    return found


def _is_document(file: Path, folder: Path) -> bool:
    # Not hidden files, Word's lock files, or the frames that a browser saves beside a page.
    parents = file.relative_to(folder).parts[:-1]
    is_clutter = file.name.startswith((".", "~$")) or any(name[0] == "." or name.endswith("_files") for name in parents)
    return file.suffix.lower() in (*SUFFIXES, *_REFUSED) and file.is_file() and not is_clutter


def load_document(source: str, resolve: Sequence[str] = ()) -> Document:
    if is_url(source):
        from smallprint.web.addresses import AddressRules
        from smallprint.web.fetch import Fetcher

        fetcher = Fetcher(AddressRules(resolve, allowed_hosts=[source]))
        page = fetcher.get(source)
        return parse_document(page.content, source, page.content_type, partial(fetched_frame, fetcher, page.url))
    return parse_file(read_bytes(source), source)


def parse_file(content: bytes, source: str) -> Document:
    load_frame = None if source == STANDARD_INPUT else partial(saved_frame, Path(source))
    return parse_document(content, name_of(source), load_frame=load_frame)


def name_of(source: str) -> str:
    return "standard input" if source == STANDARD_INPUT else source


def read_bytes(source: str) -> bytes:
    """Of a file or standard input. One byte past the limit is enough for the parser to refuse it."""
    if source == STANDARD_INPUT:
        return sys.stdin.buffer.read(MAX_BYTES + 1)
    try:
        with Path(source).open("rb") as file:
            return file.read(MAX_BYTES + 1)
    except FileNotFoundError:
        raise InputError(f"{source}: no such file or folder; a URL starts with https://") from None
    except OSError as error:
        raise InputError(f"{source}: {error.strerror}") from None


def fetched_frame(fetcher: "Fetcher", page_url: str, address: str) -> tuple[bytes, str | None] | None:
    try:
        frame = fetcher.get(urljoin(page_url, address))
    except (InputError, ValueError):
        return None
    return frame.content, frame.content_type


def saved_frame(page: Path, address: str) -> tuple[bytes, None] | None:
    """A browser saves a page's frames in a folder beside it. A page may name no other file, nor any address."""
    try:
        file = (page.parent / unquote(address.partition("#")[0].partition("?")[0])).resolve()
        is_beside = file.is_relative_to(page.parent.resolve()) and file != page.resolve()
        if not (is_beside and file.suffix.lower() in (".html", ".htm", ".pdf") and file.is_file()):
            return None
        with file.open("rb") as frame:
            return frame.read(MAX_BYTES + 1), None
    except (OSError, ValueError):
        return None
