"""What a worker does with a document, in two steps, so that the batch can leave out a text that it has seen."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from typing import NamedTuple, TypeVar

from data_prep.errors import InputError
from smallprint.batch.entries import Entry, cause_of, digest
from smallprint.batch.journal import pack
from smallprint.read.documents import Document, NotAPolicy, parse_document
from smallprint.read.reader import Reader
from smallprint.read.sources import load_document, saved_frame

Result = TypeVar("Result")


@dataclass(frozen=True)
class DocumentProblem:
    """Why one document has no reading. A step raises only for what must stop the whole batch."""

    cause: str
    # Trying again would give the same.
    is_final: bool = False


class Parsed(NamedTuple):
    document: Document
    # Equal for documents that read alike, whatever their markup.
    text_key: str


class ModelChoice(NamedTuple):
    path: str | None
    # `Reader.version` where the batch was started.
    version: str
    threads: int


def parse(entry: Entry, resolve: Sequence[str]) -> Parsed | DocumentProblem:
    if entry.content is None:
        document = _attempt(partial(load_document, entry.source, resolve), entry.source)
    else:
        # A row's name may end like a file's, which says nothing of its format.
        name = entry.place or entry.source
        load_frame = partial(saved_frame, entry.file) if entry.file else None
        document = _attempt(partial(parse_document, entry.content, name, entry.content_type, load_frame), name)
    if isinstance(document, DocumentProblem):
        return document
    return Parsed(document, digest(vars(replace(document, source=""))))


def read(document: Document, model: ModelChoice) -> bytes | DocumentProblem:
    """The reading, packed for the journal."""
    reader = _loaded(model)
    return _attempt(lambda: pack(reader.read(document)), document.source)


@cache
def _loaded(model: ModelChoice) -> Reader:
    reader = Reader(model.path, model.threads)
    reader.load()
    if reader.version != model.version:
        raise InputError("a worker has another release of smallprint, or another model: install the same everywhere")
    return reader


def _attempt(step: Callable[[], Result], source: str) -> Result | DocumentProblem:
    try:
        return step()
    except InputError as error:
        return DocumentProblem(cause_of(error, source), is_final=isinstance(error, NotAPolicy))
    except Exception as error:  # Among a million documents, some will trip a parser.
        return DocumentProblem(f"it could not be read ({type(error).__name__}: {str(error)[:200]})")
