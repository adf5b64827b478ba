"""Many readings as a table, with a row for each document: CSV, Parquet, a workbook or a page."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import NamedTuple

from data_prep.errors import InputError
from finetune.display.pages import may_replace
from smallprint.report.table import data_files, page, workbook
from smallprint.report.table.rows import AddRow

# A workbook and a page are loaded whole, by programs that are slow long before this.
MOST_ROWS_TO_BROWSE = 20_000


class _Format(NamedTuple):
    writer: Callable[[Path], AbstractContextManager[AddRow]]
    is_ours: Callable[[Path], bool]
    most_rows: int | None = None


_FORMATS = {
    ".csv": _Format(data_files.csv_writer, data_files.is_our_csv),
    ".parquet": _Format(data_files.parquet_writer, data_files.is_our_parquet),
    ".xlsx": _Format(workbook.workbook_writer, workbook.is_our_workbook, MOST_ROWS_TO_BROWSE),
    ".html": _Format(page.page_writer, may_replace, MOST_ROWS_TO_BROWSE),
}


def require_writable(path: Path, rows: int = 0) -> None:
    """Only an earlier table may be written over: the name may be that of the crawl, or of the user's own workbook."""
    if not (kind := _FORMATS.get(path.suffix.lower())):
        raise InputError(f"{path}: a table's name ends in {', '.join(_FORMATS)}")
    if path.exists() and not (path.is_file() and (path.stat().st_size == 0 or kind.is_ours(path))):
        raise InputError(f"{path} exists and is not a smallprint table: give --table another name")
    if kind.most_rows and rows > kind.most_rows:
        raise InputError(f"{path}: {rows:,} documents pass this format's limit of {kind.most_rows:,}; use .parquet")


@contextmanager
def table_writer(path: Path) -> Iterator[AddRow]:
    """The table appears only when it is whole."""
    partial = path.with_name(f".{path.name}.partial")
    try:
        with _FORMATS[path.suffix.lower()].writer(partial) as add:
            yield add
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
