"""The table for programs, as CSV or Parquet. Both are written as the rows come, so they may have millions."""

import csv
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from data_prep.spreadsheet_text import as_text
from smallprint.report.table.policy_row import COLUMNS, NUMBER_COLUMNS, AddRow, TableRow

# Excel needs the byte-order mark to read UTF-8.
_ENCODING = "utf-8-sig"
_CSV_OPENING = '"number","source","grade","problem",'.encode(_ENCODING)
_PARQUET_MARK = b"smallprint_table_version"
_ROWS_IN_A_GROUP = 500


@contextmanager
def csv_writer(path: Path) -> Iterator[AddRow]:
    with path.open("w", encoding=_ENCODING, newline="") as file:
        # Quotes keep a cell whole, and so inert, in a spreadsheet that splits at semicolons.
        writer = csv.writer(file, quoting=csv.QUOTE_NONNUMERIC)
        writer.writerow(COLUMNS)
        yield lambda row: writer.writerow(
            as_text(cell) if isinstance(cell, str) else cell for cell in row.cells.values()
        )


def is_our_csv(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(len(_CSV_OPENING)) == _CSV_OPENING


@contextmanager
def parquet_writer(path: Path) -> Iterator[AddRow]:
    import pyarrow.parquet

    types = {name: pyarrow.int64() if name in NUMBER_COLUMNS else pyarrow.string() for name in COLUMNS}
    schema = pyarrow.schema(types, {_PARQUET_MARK: b"1"})
    group: list[dict] = []

    def write_group() -> None:
        writer.write_table(pyarrow.Table.from_pylist(group, schema))
        group.clear()

    def add(row: TableRow) -> None:
        if len(group) == _ROWS_IN_A_GROUP:
            write_group()
        group.append(row.cells)

    # The writer keeps each group's statistics until it closes, and they would hold two sentences for each column.
    with pyarrow.parquet.ParquetWriter(
        path, schema, compression="zstd", write_statistics=["number", "grade"]
    ) as writer:
        yield add
        write_group()


def is_our_parquet(path: Path) -> bool:
    import pyarrow.parquet

    try:
        return _PARQUET_MARK in (pyarrow.parquet.read_schema(path).metadata or {})
    except pyarrow.ArrowException:
        return False
