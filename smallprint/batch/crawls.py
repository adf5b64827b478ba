"""A crawl: a Parquet or JSON Lines file with a document in each row. A bad row does not stop the others."""

import logging
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from data_prep.errors import InputError
from data_prep.jsonl import parse_object, read_lines
from data_prep.readers.cells import cell_id
from data_prep.readers.columns import (
    POLICY,
    Columns,
    Hints,
    by_column,
    column_key,
    columns_named,
    find_column,
    text_column,
)
from data_prep.table_files import as_json
from smallprint.read.documents import MAX_BYTES

# JSON's escapes make a line longer than the document in it.
LONGEST_LINE = 2 * MAX_BYTES
# Few, as each may hold megabytes.
_ROWS_AT_ONCE = 32
_HTML_COLUMNS = {"html", "rawhtml", "pagehtml", "policyhtml"}
_NAME_COLUMNS = ({"url"}, {"id"}, *POLICY, {"source", "name"})

# A row's place, and its values or else why it has none.
Record = tuple[str, dict[str, Any] | InputError]

log = logging.getLogger(__name__)


class CrawlRow(NamedTuple):
    place: str
    name: str = ""
    content: bytes | str | None = None
    problem: str = ""


class Crawl:
    def __init__(self, path: Path, hints: Hints) -> None:
        if not path.is_file():
            raise InputError(f"{path}: no such file")
        self._path, self._is_parquet = path, path.suffix.lower() == ".parquet"
        self.size = _count_parquet(path) if self._is_parquet else sum(1 for _ in read_lines(path, LONGEST_LINE))
        first = [record for _, record in islice(self._records(), _ROWS_AT_ONCE)]
        if not (sample := [as_json(record) for record in first if isinstance(record, dict)]):
            raise first[0] if first else InputError(f"{path} has no rows")  # type: ignore[misc]
        columns = by_column(sample, str(path))
        self._text, self._name = _text_column(columns, hints, str(path)), _name_column(columns, hints, str(path))
        self.content_type = "text/html" if column_key(self._text) in _HTML_COLUMNS else None
        log.info("%s: documents in %r%s.", path, self._text, f", named by {self._name!r}" if self._name else "")

    def rows(self) -> Iterator[CrawlRow]:
        for place, record in self._records([self._text, self._name] if self._name else [self._text]):
            if isinstance(record, InputError):
                yield CrawlRow(place, problem=str(record))
                continue
            name, content = cell_id(as_json(record.get(self._name))), record.get(self._text)
            if isinstance(content, str | bytes):
                yield CrawlRow(place, name, content)
            else:
                yield CrawlRow(place, name, problem=f"it has no text in {self._text!r}")

    def _records(self, columns: Sequence[str] | None = None) -> Iterator[Record]:
        return _parquet_records(self._path, columns) if self._is_parquet else _json_records(self._path)


def _text_column(columns: Columns, hints: Hints, origin: str) -> str:
    """Where a crawl has both, the page keeps the lists and tables that its extracted text has lost."""
    pages = [
        name for name in columns_named(columns, _HTML_COLUMNS) if any(isinstance(each, str) for each in columns[name])
    ]
    return pages[0] if pages and not hints.text else text_column(columns, hints, origin)


def _name_column(columns: Columns, hints: Hints, origin: str) -> str:
    if hints.policy:
        return find_column(columns, hints.policy, origin)
    # A column that says the same of every row, such as `source: commoncrawl`, names none of them.
    telling = [name for name, values in columns.items() if len(set(map(str, values))) > 1 or len(values) == 1]
    return next(iter(columns_named(telling, *_NAME_COLUMNS)), "")


def _json_records(path: Path) -> Iterator[Record]:
    for place, line in read_lines(path, LONGEST_LINE):
        try:
            yield place, parse_object(line, place, LONGEST_LINE)
        except InputError as error:
            yield place, error


def _count_parquet(path: Path) -> int:
    import pyarrow.parquet

    try:
        return pyarrow.parquet.read_metadata(path).num_rows
    except (pyarrow.ArrowException, OSError):
        raise InputError(f"{path} is damaged or cut off, or is not a Parquet file") from None


def _parquet_records(path: Path, columns: Sequence[str] | None) -> Iterator[Record]:
    import pyarrow.parquet

    number = 0
    with pyarrow.parquet.ParquetFile(path, buffer_size=1 << 20, pre_buffer=False) as file:
        for group in range(file.num_row_groups):
            last = number + file.metadata.row_group(group).num_rows
            try:
                for batch in file.iter_batches(_ROWS_AT_ONCE, [group], columns, use_threads=False):
                    for record in batch.to_pylist():
                        number += 1
                        yield f"{path}, row {number}", record
            except (pyarrow.ArrowException, OSError, OverflowError, ValueError):
                for lost in range(number + 1, last + 1):
                    place = f"{path}, row {lost}"
                    yield place, InputError(f"{place}: this part of the file is damaged")
                number = last
