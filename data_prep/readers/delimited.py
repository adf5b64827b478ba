"""CSV and TSV."""

import csv
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import TextIO

import charset_normalizer

from data_prep.errors import InputError
from data_prep.jsonl import MAX_LINE_CHARACTERS, Record
from data_prep.readers.columns import MAX_COLUMNS, Hints
from data_prep.readers.grid import SAMPLE_ROWS, Line, grid_records, has_content, named_header, within_width

_SEPARATORS = "\t,;|"
# Left to choose freely, the library reads English with a few accents or a euro sign as some other code page.
_ENCODINGS = (["utf_8", "utf_16"], ["cp1252"])
_BLOCK_BYTES = 1 << 20
# Splitting counts as likelier than not, where it gives this share of the rows the same width.
_EVEN_SHARE = 0.6


def read_delimited(path: Path, hints: Hints) -> Iterator[Record]:
    return grid_records(delimited_lines(path, hints), str(path), hints, separated=True)


def delimited_lines(path: Path, hints: Hints) -> Iterator[Line]:
    csv.field_size_limit(MAX_LINE_CHARACTERS)
    with path.open(encoding=_encoding(path), newline="") as file:
        try:
            separator = max(_SEPARATORS, key=lambda each: _fit(file, each, hints))
            quoted = separator != "\t" or not _is_plain_tsv(file)
            yield from (within_width(cells, str(path), number) for number, cells in _lines(file, separator, quoted))
        except UnicodeError:
            raise InputError(f"{path}: mixes encodings, or is cut off; save it as UTF-8") from None


def _encoding(path: Path) -> str:
    with path.open("rb") as file:
        sample = next((block for block in iter(lambda: file.read(_BLOCK_BYTES), b"") if not block.isascii()), b"")
    if len(sample) == _BLOCK_BYTES:  # It may end inside a character.
        sample = sample.rstrip(bytes(range(128, 256)))
    for encodings in _ENCODINGS:
        if (match := charset_normalizer.from_bytes(sample, cp_isolation=encodings).best()) is not None:
            return match.encoding
    raise InputError(f"{path}: not text in UTF-8, UTF-16 or Windows-1252; save it as CSV in UTF-8")


def _lines(file: TextIO, separator: str, quoted: bool = True, strict: bool = True) -> Iterator[Line]:
    def physical_lines() -> Iterator[str]:
        file.seek(0)
        while line := file.readline(MAX_LINE_CHARACTERS + 1):
            if len(line) > MAX_LINE_CHARACTERS:
                raise csv.Error("field larger than field limit")
            yield line.removeprefix("\ufeff")

    number = 0
    rows = csv.reader(
        physical_lines(),
        delimiter=separator,
        quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE,
        skipinitialspace=True,
        strict=strict,
    )
    try:
        for number, cells in enumerate(rows, start=1):
            if number > 1 or not "".join(cells[:1]).startswith("sep="):
                yield number, cells
    except csv.Error as error:
        cause = 'a quote is not closed, or is not doubled ("") inside a quoted cell'
        if "limit" in str(error):
            cause = f"longer than the limit of {MAX_LINE_CHARACTERS:,} characters, or a quote is not closed"
        raise InputError(f"{file.name}, row {number + 1}: {cause}") from None


def _fit(file: TextIO, separator: str, hints: Hints) -> tuple[int, float, float]:
    """How well a separator explains the first rows: by known names, then even widths, then not being punctuation."""
    sample: list[Line] = []
    with suppress(InputError):
        for number, cells in filter(has_content, islice(_lines(file, separator, strict=False), SAMPLE_ROWS)):
            sample.append((number, cells[:MAX_COLUMNS]))
    if not sample:
        return 0, 0, 0
    position, known = named_header(sample, hints)
    widths = Counter(len(cells) for _, cells in sample)
    width = len(sample[position][1]) if known else max(widths, key=lambda each: (widths[each], each))
    evenness = widths[width] / len(sample) * (1 if known or width > 1 else _EVEN_SHARE)
    file.seek(0)
    start = file.read(_BLOCK_BYTES // 16)
    spaced = start.count(f"{separator} ") / (start.count(separator) or 1)
    sentences = sum(cells[-1].rstrip().endswith(".") for _, cells in sample) / len(sample)
    is_punctuation = not known and spaced > 0.9 and (evenness < 1 or sentences > 0.5)
    return known, 0 if is_punctuation else evenness, -spaced


def _is_plain_tsv(file: TextIO) -> bool:
    """Most programs quote nothing in TSV, and then a text may open with a quotation mark of its own."""
    try:
        for _ in _lines(file, "\t"):
            pass
    except InputError:
        return len({len(cells) for _, cells in _lines(file, "\t", quoted=False) if cells}) == 1
    return False
