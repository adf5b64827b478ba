"""Records to predict for, streamed, each with its text."""

import logging
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path
from typing import Any

from data_prep.errors import InputError
from data_prep.jsonl import text_in
from data_prep.readers.columns import Hints, by_column, text_column
from data_prep.readers.label_studio import is_task
from data_prep.readers.records import SAMPLE_ROWS, read_records
from data_prep.table_files import format_of

log = logging.getLogger(__name__)


def checked_columns(path: Path, hints: Hints) -> list[str]:
    """Read a file through, so that a bad row is reported before a model loads. A pipe can be read only once."""
    if path.is_dir() or not path.exists():
        raise InputError(f"{path} is not a file")
    columns: dict[str, None] = {}
    for record, _ in read_texts(path, hints, quiet=True) if path.is_file() else ():
        columns |= dict.fromkeys(record)
    return list(columns)


def read_texts(path: Path, hints: Hints, quiet: bool = False) -> Iterator[tuple[dict[str, Any], str]]:
    records = read_records(path, hints)
    is_json = format_of(path) in ("jsonl", "json")
    # A pipe is not kept waiting for more.
    if not (sample := list(islice(records, SAMPLE_ROWS if path.is_file() else 1))):
        return
    column = text_column(by_column([fields_of(record) for _, record in sample], str(path)), hints, str(path))
    if column != "text" and not quiet:
        log.info("%s: texts in %r.", path, column)
    for place, record in chain(sample, records):
        fields = fields_of(record)
        if not (is_json or isinstance(value := fields.get(column), list | dict)):  # A cell may be empty, or a number.
            fields = {column: "" if value is None else str(value)}
        yield record, text_in(fields, column, place)


def fields_of(record: dict[str, Any]) -> dict[str, Any]:
    return record["data"] if is_task(record) else record
