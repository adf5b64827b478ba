"""A CSV, TSV, XLSX or Parquet file as rows of cells. Each format's library is imported when that format is read."""

import csv
import datetime
import json
import math
import re
import zipfile
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import dropwhile, islice
from pathlib import Path
from typing import Any, Literal, TextIO

from data_prep.errors import InputError

MAX_LINE_CHARACTERS = 2_000_000
MAX_COLUMNS = 1000
MAX_UNPACKED_BYTES = 1 << 30

Format = Literal["delimited", "xlsx", "parquet", "jsonl", "json", "document"]
# A row's number, as a spreadsheet shows it, and its cells.
TableRow = tuple[int, list[Any]]

_JSON_SUFFIXES = {".jsonl", ".ndjson", ".json"}
DATA_SUFFIXES = {".csv", ".tsv", ".xlsx", ".parquet", *_JSON_SUFFIXES}
_DOCUMENT_SUFFIXES = {".html", ".htm", ".xhtml", ".mhtml", ".mht", ".md", ".markdown", ".docx"}
_UNSUPPORTED = {
    b"\xd0\xcf\x11\xe0": "an XLS workbook, or one with a password: save it as XLSX without one",
    b"\x1f\x8b": "compressed: unpack it first",
}
# What Excel, LibreOffice and Numbers write.
_ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "mac-roman", "gb18030", "big5"]
_ENCODINGS += [f"cp{page}" for page in (874, 932, 949, *range(1250, 1258))]
_SEPARATORS = "\t,;|"
_MARKDOWN_FENCE = re.compile(r"(`{3,}|~{3,}) ?\w*")
_SAMPLE_LINES, _SAMPLE_BYTES = 200, 1 << 16


def format_of(path: Path) -> Format:
    """The content decides before the name does."""
    if not path.is_file():  # A pipe can be read only once.
        return "jsonl"
    with path.open("rb") as file:
        start = file.read(4096)
    for signature, what in _UNSUPPORTED.items():
        if start.startswith(signature):
            raise InputError(f"{path} is {what}")
    text = start.decode(json.detect_encoding(start), errors="ignore")
    if path.suffix.lower() in _DOCUMENT_SUFFIXES or re.match(r"\s*(%PDF|<!doctype html|<html)", text, re.IGNORECASE):
        return "document"
    if start.startswith(b"PK\x03\x04"):
        return "xlsx"
    if start.startswith(b"PAR1"):
        return "parquet"
    if re.match(r"\s*\[\s*[{\]]", text):
        return "json"
    return "jsonl" if re.match(r'\s*\{\s*"', text) or path.suffix.lower() in _JSON_SUFFIXES else "delimited"


def read_table(path: Path, sheet: str | None = None, encoding: str | None = None) -> Iterator[TableRow]:
    """Every row, titles and header too, in types that JSON has. A workbook's sheet is by default its first visible."""
    match format_of(path):
        case "delimited":
            rows = _delimited_rows(path, encoding or _detect_encoding(path))
        case "xlsx":
            rows = _sheet_rows(path, sheet or visible_sheets(path)[0])
        case "parquet":
            rows = _parquet_rows(path)
        case other:
            raise InputError(f"{path} is {'a document' if other == 'document' else 'JSON'}, not a table")
    for number, cells in rows:
        if any(cells[MAX_COLUMNS:]):
            raise InputError(f"{path}, row {number}: wider than the limit of {MAX_COLUMNS:,} columns")
        yield number, cells[:MAX_COLUMNS]


def as_json(value: Any) -> Any:
    """A workbook's or a Parquet file's value in a type that JSON has."""
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    if value is None or isinstance(value, str | int):
        return value
    if isinstance(value, dict):
        return {str(key): as_json(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [as_json(item) for item in value]
    if isinstance(value, datetime.date | datetime.time):
        return value.isoformat()
    return value.decode(errors="backslashreplace") if isinstance(value, bytes) else str(value)


def _detect_encoding(path: Path) -> str:
    import chardet

    with path.open("rb") as file:
        # Lines of ASCII are the same in every encoding but UTF-16.
        lines = (line for line in iter(lambda: file.readline(_SAMPLE_BYTES), b"") if not line.isascii() or 0 in line)
        sample = list(islice(lines, _SAMPLE_LINES))
    # A file that is partly UTF-8 must fail as that: any code page would read it, with wrong letters.
    if 10 * sum(0 not in line and line.decode(errors="ignore").encode() == line for line in sample) >= len(sample):
        return "utf-8"
    if not (encoding := chardet.detect(b"".join(sample), include_encodings=_ENCODINGS)["encoding"]):
        raise InputError(f"{path} is not text, or is damaged; save it as CSV in UTF-8")
    return encoding


def _delimited_rows(path: Path, encoding: str) -> Iterator[TableRow]:
    csv.field_size_limit(MAX_LINE_CHARACTERS)
    try:
        with path.open(encoding=encoding, newline="") as file:
            separator = _detect_separator(list(islice(_lines(file), _SAMPLE_LINES)))
            yield from _split_lines(file, separator, quoted=separator != "\t" or not _is_unquoted_tsv(file))
    except UnicodeError:
        raise InputError(f"{path}: not all of it is text in {encoding}; save it as CSV in UTF-8") from None
    except LookupError:
        raise InputError(f"unknown encoding {encoding!r}; give one such as utf-8, cp1252 or cp1250") from None


def _lines(file: TextIO) -> Iterator[str]:
    file.seek(0)
    while line := file.readline(MAX_LINE_CHARACTERS + 1):
        if len(line) > MAX_LINE_CHARACTERS:
            raise InputError(f"{file.name}: a line is longer than the limit of {MAX_LINE_CHARACTERS:,} characters")
        yield line.removeprefix("\ufeff")  # Joined files have a byte-order mark on more than their first line.


def _detect_separator(lines: list[str]) -> str:
    """The one that splits the most rows evenly; CleverCSV chooses among equals. A single column counts as TSV.

    Given all separators, it cuts a column of prose at its punctuation, and long texts at the bars inside them.
    """
    shares = {separator: _share_split_evenly(lines, separator) for separator in _SEPARATORS}
    best = [separator for separator in shares if shares[separator] == max(shares.values())]
    if len(best) == 1 or not any(shares.values()):
        return best[0]

    import clevercsv

    dialect = clevercsv.Detector().detect("".join(lines)[:_SAMPLE_BYTES], delimiters=best)
    return (dialect and dialect.delimiter) or best[0]


def _share_split_evenly(lines: list[str], separator: str) -> float:
    """The share of rows with the commonest width, or 0 unless it splits most rows below any title."""

    def is_split(cells: list[str]) -> bool:
        is_sentence = all(cell.startswith(" ") for cell in cells[1:]) and cells[-1].endswith((".", "!", "?", ":"))
        return len(cells) > 1 and not is_sentence

    rows: list[list[str]] = []
    with suppress(csv.Error):  # It is reported with its row when the file is read.
        rows.extend(filter(None, csv.reader(lines, delimiter=separator)))
    if not (table := list(dropwhile(lambda cells: not is_split(cells), rows))):
        return 0
    share = max(Counter(len(cells) for cells in rows if len(cells) > 1).values()) / len(rows)
    return share if share == 1 or sum(map(is_split, table)) > max(len(table) / 2, 1) else 0


def _split_lines(file: TextIO, separator: str, quoted: bool) -> Iterator[TableRow]:
    quote = '"' if quoted else None
    rows = csv.reader(_lines(file), delimiter=separator, quotechar=quote, skipinitialspace=True, strict=True)
    number = 0
    try:
        for number, cells in enumerate(rows, start=1):
            line = "".join(cells).strip()
            names_separator = number == 1 and line.startswith("sep=")  # As Excel allows.
            if not (names_separator or _MARKDOWN_FENCE.fullmatch(line)):
                yield number, cells
    except csv.Error:
        cause = 'a quote is not closed, or is not doubled ("") inside a quoted cell'
        raise InputError(f"{file.name}, row {number + 1}: {cause}") from None


def _is_unquoted_tsv(file: TextIO) -> bool:
    """Most programs quote nothing in TSV, and then a text may open with a quotation mark of its own."""
    try:
        for _ in _split_lines(file, "\t", quoted=True):
            pass
    except InputError:
        return len({len(cells) for _, cells in _split_lines(file, "\t", quoted=False) if cells}) == 1
    return False


def visible_sheets(path: Path) -> list[str]:
    from python_calamine import SheetTypeEnum, SheetVisibleEnum

    with _opened_workbook(path) as book:
        sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    if not (names := [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]):
        raise InputError(f"{path} has no visible sheet of cells")
    return names


@contextmanager
def _opened_workbook(path: Path) -> Iterator[Any]:
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        with zipfile.ZipFile(path) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
                raise InputError(f"{path}: unpacks to more than the limit of {MAX_UNPACKED_BYTES >> 30} GiB")
        with path.open("rb") as file, CalamineWorkbook.from_filelike(file) as book:
            yield book
    except (zipfile.BadZipFile, CalamineError) as error:
        raise InputError(f"{path} is damaged, or is not an XLSX workbook ({error}); save it as XLSX or CSV") from None


def _sheet_rows(path: Path, name: str) -> Iterator[TableRow]:
    """A merged cell holds for all its rows."""
    from python_calamine import CellError

    def value(cell: Any) -> Any:
        if isinstance(cell, float) and cell.is_integer():
            return int(cell)
        return cell.value if isinstance(cell, CellError) else as_json(cell)

    with _opened_workbook(path) as book:
        if not (matches := [each for each in book.sheet_names if each.strip().lower() == name.strip().lower()]):
            raise InputError(f"{path} has no sheet {name!r}; its sheets are {', '.join(map(repr, book.sheet_names))}")
        sheet = book.get_sheet_by_name(matches[0], load_merged_cells=True)
        rows = sheet.to_python(skip_empty_area=False, preserve_errors=True, empty_as_none=True)
    for (top, column), (bottom, _) in sheet.merged_cell_ranges:
        for cells in rows[top + 1 : bottom + 1]:
            cells[column : column + 1] = rows[top][column : column + 1]
    return ((number, list(map(value, cells))) for number, cells in enumerate(rows, start=1))


def _parquet_rows(path: Path) -> Iterator[TableRow]:
    """The columns' names are row 0."""
    import pyarrow.parquet

    try:
        with pyarrow.parquet.ParquetFile(path, buffer_size=1 << 20, pre_buffer=False) as file:
            yield 0, file.schema_arrow.names
            records = (record for batch in file.iter_batches(256, use_threads=False) for record in batch.to_pylist())
            yield from enumerate((as_json(list(record.values())) for record in records), start=1)
    except (pyarrow.ArrowException, OSError, OverflowError, ValueError):
        raise InputError(f"{path} is damaged or cut off, or is not a Parquet file") from None
