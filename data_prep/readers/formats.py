"""Any supported file as a stream of records. Its content tells the format, since names often lie."""

import json
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Literal

from data_prep.errors import InputError
from data_prep.jsonl import DECODER, MAX_LINE_CHARACTERS, Record, opened_json, read_objects
from data_prep.readers.cells import as_json, written
from data_prep.readers.columns import Hints
from data_prep.readers.delimited import delimited_lines, read_delimited
from data_prep.readers.grid import Line
from data_prep.readers.workbook import read_workbook, workbook_lines

Format = Literal["jsonl", "json", "delimited", "xlsx", "parquet"]

_JSON_SUFFIXES = {".jsonl", ".ndjson", ".json"}
SUFFIXES = {".csv", ".tsv", ".xlsx", ".parquet", *_JSON_SUFFIXES}
_UNREAD = {
    b"\xd0\xcf\x11\xe0": "an XLS workbook, or one with a password: save it as XLSX without one",
    b"\x1f\x8b": "compressed: unpack it first",
    b"%PDF": "a PDF, not a table",
}
_SPACE = re.compile(r"\s*")


def format_of(path: Path) -> Format:
    if not path.is_file():  # A pipe can be read only once.
        return "jsonl"
    with path.open("rb") as file:
        start = file.read(4096)
    if start.startswith(b"PK\x03\x04"):
        return "xlsx"
    if start.startswith(b"PAR1"):
        return "parquet"
    for signature, what in _UNREAD.items():
        if start.startswith(signature):
            raise InputError(f"{path} is {what}")
    text = start.decode(json.detect_encoding(start), errors="ignore")
    if re.match(r"\s*\[\s*[{\]]", text):
        return "json"
    return "jsonl" if re.match(r'\s*\{\s*"', text) or path.suffix.lower() in _JSON_SUFFIXES else "delimited"


def read_records(path: Path, hints: Hints) -> Iterator[Record]:
    kind = format_of(path)
    if kind == "xlsx":
        return read_workbook(path, hints)
    if hints.sheet:
        raise InputError(f"{path} is not a workbook, so it has no sheet {hints.sheet!r}")
    if kind == "delimited":
        return read_delimited(path, hints)
    return {"jsonl": read_objects, "json": _read_array, "parquet": _read_parquet}[kind](path)


def read_grid(path: Path) -> Iterator[tuple[int, list[str]]]:
    """Each row's number and its cells as text, titles and header too, for a caller that knows its own columns."""
    kind = format_of(path)
    if kind in ("json", "jsonl"):
        raise InputError(f"{path} is JSON, not a table")
    lines: Iterable[Line]
    if kind == "parquet":
        records = [record for _, record in _read_parquet(path)]
        lines = enumerate([*map(list, records[:1]), *(list(record.values()) for record in records)])
    else:
        lines = workbook_lines(path) if kind == "xlsx" else delimited_lines(path, Hints())
    return ((number, [written(cell) for cell in cells]) for number, cells in lines)


def _read_array(path: Path) -> Iterator[Record]:
    """A JSON array, an item at a time."""
    with opened_json(path) as file:
        text, at = "", 0

        def next_character() -> str:
            """Skips space, and leaves the longest item allowed in `text`."""
            nonlocal text, at
            while True:
                at = _SPACE.match(text, at).end()  # type: ignore[union-attr]
                if len(text) - at > MAX_LINE_CHARACTERS or not (more := file.read(MAX_LINE_CHARACTERS)):
                    return text[at : at + 1]
                text, at = text[at:] + more, 0

        number = 0
        while next_character() == ("," if number else "["):
            at, number = at + 1, number + 1
            place = f"{path}, item {number}"
            if next_character() == "]":
                break
            try:
                item, at = DECODER.raw_decode(text, at)
            except (ValueError, RecursionError) as error:
                cause = getattr(error, "msg", "nested too deeply, or too long a number")
                raise InputError(f"{place}: not JSON ({cause}), or over {MAX_LINE_CHARACTERS:,} characters") from None
            if not isinstance(item, dict):
                raise InputError(f'{place}: expected an object, like {{"text": "..."}}')
            yield place, item
        closing, at = next_character(), at + 1
        if closing != "]" or next_character():
            raise InputError(f"{path}: expected one JSON array, but it is cut off or goes on after item {number}")


def _read_parquet(path: Path) -> Iterator[Record]:
    import pyarrow
    import pyarrow.parquet

    try:
        with pyarrow.parquet.ParquetFile(path, buffer_size=1 << 20, pre_buffer=False) as file:
            rows = (row for batch in file.iter_batches(256, use_threads=False) for row in batch.to_pylist())
            for number, row in enumerate(rows, start=1):
                yield f"{path}, row {number}", as_json(row)
    except (pyarrow.ArrowException, OSError, OverflowError, ValueError):
        raise InputError(f"{path} is damaged or cut off, or is no Parquet file") from None
