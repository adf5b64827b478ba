"""Any supported file as a stream of records: JSON's objects, or a table's rows under the names in its header."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import Any

from data_prep.errors import InputError
from data_prep.jsonl import Record, read_array, read_objects
from data_prep.readers.cells import cell_text, parse_yes_no
from data_prep.readers.columns import KNOWN, TEXT, Hints, column_key, prose_length, quote_names
from data_prep.table_files import TableRow, format_of, read_table, visible_sheets

SAMPLE_ROWS = 200
_HEADER_ROWS = 30
_HEADING_OR_COMMENT = re.compile("#+ ")


def read_records(path: Path, hints: Hints) -> Iterator[Record]:
    kind = format_of(path)
    if kind == "xlsx":
        sheet = hints.sheet or _sheet_of_texts(path, hints)
        return _table_records(read_table(path, sheet), f"{path}, sheet {sheet!r}", hints)
    if hints.sheet:
        raise InputError(f"{path} is not a workbook, so it has no sheet {hints.sheet!r}")
    if kind == "parquet":
        rows = read_table(path)
        _, names = next(rows)
        return ((f"{path}, row {number}", dict(zip(names, cells, strict=False))) for number, cells in rows)
    if kind in ("json", "jsonl"):
        return read_array(path) if kind == "json" else read_objects(path)
    return _table_records(read_table(path, encoding=hints.encoding), str(path), hints, is_text=True)


def _sheet_of_texts(path: Path, hints: Hints) -> str:
    """The only sheet with content, or else the only one that names a column of texts."""
    if len(sheets := visible_sheets(path)) == 1:
        return sheets[0]
    tops = {sheet: list(islice(_not_empty(read_table(path, sheet)), _HEADER_ROWS)) for sheet in sheets}
    used = [sheet for sheet in sheets if tops[sheet]] or sheets[:1]
    found = [sheet for sheet in used if any(hints.text_names & _as_names(cells) for _, cells in tops[sheet])] or used
    if len(found) > 1:
        raise InputError(
            f"{path}: cannot tell which sheet holds the data, of {quote_names(found)}: name it with --sheet"
        )
    return found[0]


def _table_records(rows: Iterator[TableRow], origin: str, hints: Hints, is_text: bool = False) -> Iterator[Record]:
    """In a text file, a row wider than the table is a sign of a missing quote."""
    rows = _not_empty(rows)
    if not (sample := list(islice(rows, SAMPLE_ROWS))):
        return
    header, sample = _header_and_body(sample, hints, origin)
    width = len(header) or Counter(len(cells) for _, cells in sample).most_common(1)[0][0]
    names = _column_names(header, origin)
    used = sorted({*names, *(index for _, cells in sample for index in _filled(cells))})
    for number, cells in chain(sample, rows):
        place = f"{origin}, row {number}"
        if is_text and _filled(cells[width:]):
            raise InputError(f"{place}: has {len(cells)} cells, not {width}; quote any cell that holds the separator")
        if cells != header:
            padded = cells + [""] * (max(used) + 1 - len(cells))
            yield place, {names.get(at, f"column {at + 1}"): padded[at] for at in [*used, *_filled(cells)]}


def _header_and_body(sample: list[TableRow], hints: Hints, origin: str) -> tuple[list[Any], list[TableRow]]:
    """A header has names that we know. Failing that, it is the first full row, unless that looks like those below."""
    rows = [_filled(cells) for _, cells in sample]
    sure_names = TEXT[0] | {name for name in hints.columns if not name.isdecimal()}
    for position, (_, cells) in enumerate(sample[:_HEADER_ROWS]):
        names, above = _as_names(cells), [cell for row in rows[:position] for cell in row.values()]
        is_only_column = len(rows[position]) == 1 and names & hints.text_names and not any(map(_is_prose, above))
        if names & sure_names or len(names & KNOWN) > 1 or is_only_column:
            return cells, sample[position + 1 :]
    start = next((position for position, row in enumerate(rows) if len(row) > 1), 0)
    first, below = rows[start], [row for row in rows[start:] if row != rows[start]]
    longest = max(sorted(set().union(*rows)), key=lambda at: prose_length(row.get(at) for row in below))
    has_value = any(
        parse_yes_no(first[at]) is not None or any(row.get(at) == first[at] for row in below) for at in first
    )
    if len(first) > 1 and below and not (has_value or _is_prose(first.get(longest, ""))):
        return sample[start][1], sample[start + 1 :]
    return [], [*_without_titles(sample[:start], sample[start][0], origin), *sample[start:]]


def _without_titles(lone_cells: list[TableRow], first_full_row: int, origin: str) -> Iterator[TableRow]:
    """In a table with no header, a lone cell above the first full row is a title, or a text with no label."""
    for position, (number, cells) in enumerate(lone_cells):
        text = "".join(map(cell_text, cells))
        stands_apart = first_full_row - number > len(lone_cells) - position
        if _HEADING_OR_COMMENT.match(text) or (stands_apart and not _is_prose(text)):
            continue
        if stands_apart or len(cells) == 1:
            raise InputError(
                f"{origin}, row {number}: cannot tell whether {text[:40]!r} is a title or a text with no label: "
                "put a header, such as text,labels, above the first row of data"
            )
        yield number, cells


def _is_prose(cell: str) -> bool:
    return len(cell.split()) > 4 or cell.endswith((".", "!", "?", ";", "\u3002"))


def _column_names(header: list[Any], origin: str) -> dict[int, str]:
    names: dict[int, str] = {}
    for index, name in _filled(header).items():
        if name in names.values() and column_key(name) in TEXT[0]:
            raise InputError(f"{origin}: two columns are named {name!r}; rename one")
        names[index] = f"{name} {index + 1}" if name in names.values() else name
    return names


def _not_empty(rows: Iterator[TableRow]) -> Iterator[TableRow]:
    return (row for row in rows if any(map(cell_text, row[1])))


def _filled(cells: Sequence[Any]) -> dict[int, str]:
    return {index: text for index, cell in enumerate(cells) if (text := cell_text(cell))}


def _as_names(cells: Sequence[Any]) -> set[str]:
    return {column_key(cell) for cell in _filled(cells).values() if len(cell) < 200}
