"""From a grid of cells to records: finding the header, below any title, or that there is none."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from typing import Any

from data_prep.errors import InputError
from data_prep.jsonl import Record
from data_prep.readers.cells import verdict, written
from data_prep.readers.columns import KNOWN, MAX_COLUMNS, TEXT, Hints, bare, numbered

SAMPLE_ROWS = 200
_HEADER_ROWS = 30
_LONGEST_NAME_WORDS = 4
_FENCE = re.compile(r"```\w*")

# A row's number, as a spreadsheet shows it, and its cells.
Line = tuple[int, Sequence[Any]]


def filled(cells: Sequence[Any]) -> dict[int, str]:
    return {index: text for index, cell in enumerate(cells) if (text := written(cell))}


def has_content(line: Line) -> bool:
    """Not an empty row, nor the fence around a table that was copied from Markdown."""
    cells = list(filled(line[1]).values())
    return bool(cells) and not (len(cells) == 1 and _FENCE.fullmatch(cells[0]))


def named_header(sample: Sequence[Line], hints: Hints) -> tuple[int, int]:
    """The position of the row with the most names of columns that we know, and how many it has."""
    rows = [filled(cells) for _, cells in sample]
    hinted = {name for name in hints.columns if not name.isdecimal()}
    longest, known = _longest_column(rows), KNOWN | hinted
    counts = [0]
    for position, row in enumerate(rows[:_HEADER_ROWS]):
        names = {bare(cell) for index, cell in row.items() if len(cell) < 200 and not _recurs(rows, position, index)}
        is_header = names & hints.text_names if len(row) == 1 else names & TEXT[0] or _is_name(row.get(longest, ""))
        # Below rows of data, one word such as `Content` is a label.
        if len(names & known) == 1 and any(
            len(above) == len(row) > 1 and not _is_name(above.get(longest, "")) for above in rows[:position]
        ):
            is_header = names & TEXT[0]
        counts.append(len(names & known) if is_header or names & hinted else 0)
    return counts.index(max(counts)) - 1, max(counts)


def _longest_column(rows: Sequence[dict[int, str]]) -> int:
    lengths: Counter[int] = Counter()
    for index, cell in {item for row in rows for item in row.items()}:
        lengths[index] += len(cell)
    return max(sorted(lengths), key=lengths.__getitem__, default=0)


def _recurs(rows: Sequence[dict[int, str]], position: int, index: int) -> bool:
    """Values recur down a column and names do not, but for a header that is repeated whole."""
    row = rows[position]
    return any(other.get(index) == row[index] and other != row for other in rows[position + 1 :])


def _is_name(cell: str) -> bool:
    return len(cell.split()) <= _LONGEST_NAME_WORDS and not cell.endswith((".", "!", "?", ";", "\u3002"))


def _find_start(sample: Sequence[Line], hints: Hints) -> tuple[int, bool]:
    """The position of the table's first row, and whether that is a header."""
    position, known = named_header(sample, hints)
    if known:
        return position, True
    rows = [filled(cells) for _, cells in sample]
    start = next((position for position, row in enumerate(rows) if len(row) > 1), None)
    if start is None:
        return 0, False
    longest = _longest_column(rows[start:])
    first = rows[start]
    if not any(_recurs(rows, start, index) or verdict(first[index]) is not None for index in first):
        above_marks = any(all(verdict(row.get(index, 0)) is not None for row in rows[start + 1 :]) for index in first)
        if len(rows) > start + 1 and (_is_name(first.get(longest, "")) or above_marks):
            return start, True
    # Texts with no label may come first. A title stands apart, is a comment, or is the only row with no label.
    all_labelled = all(len(row) > 1 for row in rows[start:])
    while start and sample[start - 1][0] + 1 == sample[start][0]:
        text = rows[start - 1].get(longest, "")
        if not text or text.startswith("# ") or (all_labelled and _is_name(text)):
            break
        start -= 1
    return start, False


def grid_records(lines: Iterator[Line], origin: str, hints: Hints, separated: bool = False) -> Iterator[Record]:
    """In a `separated` file, a row wider than the table is a sign of a missing quote."""
    lines = (line for line in lines if has_content(line))
    if not (sample := list(islice(lines, SAMPLE_ROWS))):
        return
    start, has_header = _find_start(sample, hints)
    sample = sample[start:]
    header = sample.pop(0)[1] if has_header else []
    width = len(header) or Counter(len(cells) for _, cells in sample).most_common(1)[0][0]
    names = _names(header, origin)
    used = sorted({*names, *(index for _, cells in sample for index in filled(cells))})
    for number, cells in chain(sample, lines):
        place = f"{origin}, row {number}"
        if cells == header:
            continue
        if separated and any(map(written, cells[width:])):
            raise InputError(f"{place}: has {len(cells)} cells, not {width}; quote any cell that holds the separator")
        indices = dict.fromkeys([*used, *filled(cells)])
        empty = "" if separated else None
        yield place, {names.get(at) or numbered(at): cells[at] if at < len(cells) else empty for at in indices}


def _names(header: Sequence[Any], origin: str) -> dict[int, str]:
    names: dict[int, str] = {}
    for index, name in filled(header).items():
        if name in names.values() and bare(name) in TEXT[0]:
            raise InputError(f"{origin}: two columns are named {name!r}; rename one")
        while name in names.values():
            name = f"{name} {index + 1}"
        names[index] = name
    return names


def within_width(cells: Sequence[Any], origin: str, number: int) -> Line:
    if len(cells) > MAX_COLUMNS and any(cell not in (None, "") for cell in cells[MAX_COLUMNS:]):
        raise InputError(f"{origin}, row {number}: wider than the limit of {MAX_COLUMNS:,} columns")
    return number, cells[:MAX_COLUMNS]
