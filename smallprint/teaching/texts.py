"""What is to be labelled: documents, or rows from a table or a corpus."""

import logging
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from statistics import median

from data_prep.corpora import CORPORA
from data_prep.errors import InputError
from data_prep.flows.units import Unit
from data_prep.prepare import MANIFEST, load_corpus, task_for
from data_prep.readers.cells import cell_id
from data_prep.readers.columns import NO_HINTS, Hints, by_column, find_roles
from data_prep.readers.texts import fields_of, read_texts
from data_prep.rows import Row
from data_prep.table_files import DATA_SUFFIXES
from smallprint.batch.entries import Entries
from smallprint.batch.steps import DocumentProblem, parse
from smallprint.read.documents import Document, NotAPolicy
from smallprint.read.sentences import sentence_spans
from smallprint.read.sources import expand, is_crawl, is_url

# The last two are not read, but the table reader's error says what to do.
_TABLE_SUFFIXES = (*DATA_SUFFIXES, ".xls", ".ods")
# In characters. Most segments have under 1,000, and most policies more than this.
_LONGEST_USUAL_SEGMENT = 5000

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class SourceText:
    """A document, or a row by itself: what a model may read together."""

    policy_id: str | None
    segments: Sequence[str]
    # A document's, which have its structure.
    parsed_units: Sequence[Unit] | None = None

    @property
    def units(self) -> Sequence[Unit]:
        if self.parsed_units is not None:
            return self.parsed_units
        return [
            Unit(text=line[start:end], kind="paragraph", level=0, block=block)
            for block, line in enumerate("\n".join(self.segments).splitlines())
            for start, end in sentence_spans(line)
        ]

    def by_sentence(self) -> "SourceText":
        return SourceText(self.policy_id, [unit["text"] for unit in self.units])


def as_rows(texts: Sequence[SourceText]) -> list[Row]:
    segments = ((text.policy_id, segment) for text in texts for segment in text.segments)
    return [
        Row(policy_id=policy, segment_id=number, text=segment, labels=[])
        for number, (policy, segment) in enumerate(segments)
    ]


@dataclass
class TextReader:
    """A document that cannot be read is reported, and the others are still read."""

    hints: Hints = NO_HINTS
    # Whether a row of Parquet or JSON Lines holds a whole policy. With None, it must not look like one.
    crawls: bool | None = None
    resolve: Sequence[str] = ()
    # Raises `NotAPolicy` for a document that the model is not for.
    screen: Callable[[Document], None] | None = None
    failures: int = field(default=0, init=False)
    # Of the corpora that were read. They bind a student too.
    licences: list[str] = field(default_factory=list, init=False)

    def read(self, sources: Sequence[str]) -> list[SourceText]:
        texts: list[SourceText] = []
        for source in dict.fromkeys(sources):
            if source in CORPORA or (Path(source) / MANIFEST).is_file():
                texts += self._corpus_texts(source)
            elif self._holds_rows(source):
                texts += self._table_texts(Path(source))
            else:
                texts += self._document_texts(source)
        return [text for text in texts if any(segment.strip() for segment in text.segments)]

    def _corpus_texts(self, source: str) -> list[SourceText]:
        """Of every split: only a student knows which of them it holds out."""
        rows, licence = load_corpus(source, task_for(source).names)
        if "lines" in rows[0]:
            raise InputError(f"{source} is made of labelled passages: name documents or rows")
        self.licences.append(licence)
        return [SourceText(row["policy_id"], [row["text"]]) for row in rows]

    def _holds_rows(self, source: str) -> bool:
        return source.lower().endswith(_TABLE_SUFFIXES) and not (is_url(source) or (self.crawls and is_crawl(source)))

    def _table_texts(self, path: Path) -> list[SourceText]:
        if not path.is_file():
            raise InputError(f"{path}: no such file")
        if not (found := list(read_texts(path, self.hints))):
            raise InputError(f"{path} has no rows")
        is_long = median(len(text) for _, text in found) > _LONGEST_USUAL_SEGMENT
        if is_long and self.crawls is None and is_crawl(str(path)):
            raise InputError(f"{path} has long texts: add --crawl if each is a whole policy, or else --no-crawl")
        records = [fields_of(record) for record, _ in found]
        policy = find_roles(by_column(records, str(path)), self.hints, str(path)).policy
        return [
            SourceText(cell_id(record.get(policy)) or None, [text])
            for record, (_, text) in zip(records, found, strict=True)
        ]

    def _document_texts(self, source: str) -> Iterator[SourceText]:
        for entry in Entries(expand([source]), self.hints):
            parsed = DocumentProblem(entry.problem) if entry.problem else parse(entry, self.resolve)
            try:
                if isinstance(parsed, DocumentProblem):
                    raise NotAPolicy(f"{entry.source}: {parsed.cause}")
                document = parsed.document
                if self.screen:
                    self.screen(document)
                if not document.units:
                    raise NotAPolicy(f"{entry.source}: there is no text in it")
            except NotAPolicy as problem:
                log.error("error: %s", problem)
                self.failures += 1
                continue
            for note in document.notes:
                log.warning("%s: %s", entry.source, note)
            yield SourceText(entry.source, document.segments, document.units)
