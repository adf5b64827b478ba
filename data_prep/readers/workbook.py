"""Excel workbooks."""

import datetime
import html
import re
import warnings
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import Any

from data_prep.errors import InputError
from data_prep.jsonl import Record
from data_prep.readers.cells import as_json, folded, split_named
from data_prep.readers.columns import MAX_COLUMNS, Hints, bare, listed
from data_prep.readers.grid import SAMPLE_ROWS, Line, filled, grid_records, named_header, within_width

MAX_UNPACKED_BYTES = 1 << 30
_MAX_ROWS = 1 << 20  # Excel's own.
_MERGED = re.compile(rb'mergeCell ref="([A-Z]{1,3})(\d{1,7}):[A-Z]{1,3}(\d{1,7})"')
_UNCALCULATED = re.compile(rb'<c r="([A-Z]{1,3})(\d{1,7})"(?: s="\d+")?><f>([^<]*)</f>(?:<v ?/>|<v></v>|</c>)')
_ESCAPED_CONTROL = re.compile(r"_x(00[01][0-9A-F])_")


def read_workbook(path: Path, hints: Hints) -> Iterator[Record]:
    with _opened(path) as book:
        sheet = _chosen_sheet(book, path, hints)
        origin = f"{path}, sheet {sheet.title!r}"
        yield from grid_records(_completed(_lines(sheet, origin), sheet), origin, hints)


def workbook_lines(path: Path) -> Iterator[Line]:
    """The rows of the sheet that the workbook opens on."""
    with _opened(path) as book:
        yield from _completed(_lines(book.active, str(path)), book.active)


def split_sheets(path: Path) -> dict[str, str]:
    """The split of each sheet that is named after one, if there is one for training."""
    with _opened(path) as book:
        splits = {title: split for title in book.sheetnames if (split := split_named(title))}
    return splits if "train" in splits.values() else {}


@contextmanager
def _opened(path: Path) -> Iterator[Any]:
    import openpyxl

    # openpyxl warns of each feature that it would not save again.
    warnings.filterwarnings("ignore", module="openpyxl")
    try:
        with path.open("rb") as file:
            if sum(member.file_size for member in zipfile.ZipFile(file).infolist()) > MAX_UNPACKED_BYTES:
                raise InputError(f"{path}: unpacks to more than the limit of {MAX_UNPACKED_BYTES >> 30} GiB")
            yield openpyxl.load_workbook(file, read_only=True, data_only=True, keep_links=False)
    except (zipfile.BadZipFile, zlib.error, EOFError, LookupError, OSError, SyntaxError, TypeError, ValueError):
        raise InputError(f"{path} is damaged, or is no XLSX workbook; save it as XLSX or CSV") from None


def _chosen_sheet(book: Any, path: Path, hints: Hints) -> Any:
    if hints.sheet:
        for sheet in book.worksheets:
            if folded(sheet.title) == folded(hints.sheet):
                return sheet
        raise InputError(f"{path} has no sheet {hints.sheet!r}; its sheets are {listed(book.sheetnames)}")
    sheets = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
    ranks = [_likeness_to_data(sheet, path, hints) for sheet in sheets]
    best = [sheet for sheet, rank in zip(sheets, ranks, strict=True) if rank == max(ranks)]
    if len(best) > 1 and any(max(ranks)):
        titles = listed(sheet.title for sheet in best)
        raise InputError(f"{path}: cannot tell which sheet holds the data, of {titles}: name it with --sheet")
    return best[0]


def _likeness_to_data(sheet: Any, path: Path, hints: Hints) -> tuple[bool, ...]:
    sample = [line for line in islice(_lines(sheet, str(path)), SAMPLE_ROWS) if filled(line[1])]
    position, known = named_header(sample, hints)
    has_text = known > 0 and bool(hints.text_names & {bare(cell) for cell in filled(sample[position][1]).values()})
    return has_text, not has_text and any(len(filled(cells)) > 1 for _, cells in sample), bool(sample)


def _lines(sheet: Any, origin: str) -> Iterator[Line]:
    sheet.reset_dimensions()  # Some programs state a size that is too small.
    for number, values in enumerate(islice(sheet.iter_rows(values_only=True), _MAX_ROWS), start=1):
        yield number, [_value(value) for value in within_width(values, origin, number)[1]]


def _completed(lines: Iterator[Line], sheet: Any) -> Iterator[Line]:
    """Fill the cells that openpyxl streams as empty: the lower rows of a merged cell, and formulas with no value."""
    merged, uncalculated = _found(sheet, _MERGED), _found(sheet, _UNCALCULATED)
    carried: dict[int, tuple[int, Any]] = {}
    for number, values in lines:
        # A script that saves a text starting with = makes a formula of it.
        cells = dict(enumerate(values)) | {at: f"={text}" for at, text in uncalculated.get(number, {}).items()}
        carried = {at: held for at, held in carried.items() if held[0] >= number}
        carried |= {at: (int(last), cells.get(at)) for at, last in merged.get(number, {}).items()}
        cells |= {at: value for at, (_, value) in carried.items()}
        yield number, [cells.get(at) for at in range(min(max(cells, default=-1) + 1, MAX_COLUMNS))]


def _found(sheet: Any, pattern: re.Pattern[bytes]) -> dict[int, dict[int, str]]:
    """What a pattern captures after a cell's address in the sheet's XML, by row and column."""
    from openpyxl.utils import column_index_from_string

    found: dict[int, dict[int, str]] = {}
    with sheet._get_source() as source:
        window = b""
        while block := source.read(1 << 20):
            window = window[-(1 << 16) :] + block
            for column, row, text in pattern.findall(window):
                index = column_index_from_string(column.decode()) - 1
                found.setdefault(int(row), {})[index] = html.unescape(text.decode())
    return found


def _value(value: Any) -> Any:
    if isinstance(value, str):
        return _ESCAPED_CONTROL.sub(lambda match: chr(int(match[1], 16)), value)
    # Excel stores a date as its midnight.
    return as_json(value.date() if isinstance(value, datetime.datetime) and value.time() == datetime.time() else value)
