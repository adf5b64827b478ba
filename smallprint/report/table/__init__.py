"""Many readings as a table, with a row for each document: CSV, Parquet, a workbook or a page."""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import NamedTuple

from data_prep.errors import InputError
from finetune.display.pages import may_replace
from smallprint.read.sources import is_url
from smallprint.report.table import data_files, table_page, table_workbook
from smallprint.report.table.policy_row import AddRow

# A workbook and a page are loaded whole, by programs that are slow long before this.
MOST_ROWS_TO_BROWSE = 20_000


class _Format(NamedTuple):
    writer: Callable[[Path], AbstractContextManager[AddRow]]
    is_ours: Callable[[Path], bool]
    most_rows: int | None = None


_FORMATS = {
    ".csv": _Format(data_files.csv_writer, data_files.is_our_csv),
    ".parquet": _Format(data_files.parquet_writer, data_files.is_our_parquet),
    ".xlsx": _Format(table_workbook.workbook_writer, table_workbook.is_our_workbook, MOST_ROWS_TO_BROWSE),
    ".html": _Format(table_page.page_writer, may_replace, MOST_ROWS_TO_BROWSE),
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


def linked_reports_folder(tables: Sequence[Path]) -> Path | None:
    """Named as browsers name what belongs to a page, so it is passed over when the folder around it is read."""
    return next((each.with_name(f"{each.stem}_files") for each in tables if each.suffix.lower() == ".html"), None)


def without_outputs(sources: Sequence[str], tables: Sequence[Path], reports: Path | None) -> list[str]:
    """The same command, run again, must not take what it wrote for policies."""
    written = {table.resolve() for table in tables}
    folder = reports and reports.resolve()

    def is_output(file: Path) -> bool:
        return file in written or (file.parent == folder and file.is_file() and may_replace(file))

    return [source for source in sources if is_url(source) or not is_output(Path(os.path.realpath(source)))]
