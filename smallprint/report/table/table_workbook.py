"""The table as a workbook, with sheets for the policies, every flow, and the checklist."""

import tempfile
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from smallprint.read.outline import Outline
from smallprint.read.reading import Reading
from smallprint.read.vocabulary import DATA_TYPES, MARKS, PRACTICES, PURPOSES, RECIPIENTS
from smallprint.report.checklist import ITEMS, NOT_CHECKED, NOTE
from smallprint.report.excerpts import excerpt
from smallprint.report.table.policy_row import SEPARATOR, SUMMARY_COLUMNS, AddRow, TableRow, sentence_of
from smallprint.report.wording import CAVEAT

# Excel's limit, less the header.
ROWS_IN_A_SHEET = 1_048_575

# The checklist's articles and sentences have a sheet of their own.
_POLICY_COLUMNS = (*SUMMARY_COLUMNS, *(item.name for item in ITEMS))
_FLOW_COLUMNS = ("number", "source", "practice", "data", "recipients", "names", "purposes", "limits", "sentence")
_CHECK_COLUMNS = ("number", "source", "law", "article", "disclosure", "result", "sentence")
_WIDTHS = {
    "number": 10,
    "grade": 9,
    "words": 9,
    "law": 8,
    "result": 11,
    "source": 40,
    "disclosure": 42,
    "sentence": 120,
}
_USUAL_WIDTH = 24
_GRADE_FILLS = {"A": "#C6E7D1", "B": "#E3EFCB", "C": "#FDF0CD", "D": "#FBD5B5", "E": "#F4B1AA"}
_CREATOR = "smallprint"


class _Sheet:
    """It has filters and a frozen header. Past Excel's limit, it goes on in another: "Flows 2"."""

    def __init__(self, book: Any, name: str, columns: Sequence[str]) -> None:
        self._book, self._name, self._columns, self._parts = book, name, columns, 0
        self._begin()

    def add(self, cells: Iterable[str | int | None], styles: dict[str, Any] | None = None) -> None:
        if self._rows == ROWS_IN_A_SHEET:
            self.finish()
            self._begin()
        self._rows += 1
        for index, (column, cell) in enumerate(zip(self._columns, cells, strict=True)):
            if isinstance(cell, int):
                self._sheet.write_number(self._rows, index, cell)
            elif cell:
                # Unlike `write`, this never makes a formula or a link.
                self._sheet.write_string(self._rows, index, cell, (styles or {}).get(column))

    def finish(self) -> None:
        self._sheet.autofilter(0, 0, self._rows, len(self._columns) - 1)

    def _begin(self) -> None:
        self._parts, self._rows = self._parts + 1, 0
        self._sheet = self._book.add_worksheet(self._name if self._parts == 1 else f"{self._name} {self._parts}")
        self._sheet.freeze_panes(1, 2)
        for index, column in enumerate(self._columns):
            self._sheet.set_column(index, index, _WIDTHS.get(column, _USUAL_WIDTH))
        self._sheet.write_row(0, 0, self._columns, self._book.add_format({"bold": True, "bg_color": "#E4EDF9"}))


@contextmanager
def workbook_writer(path: Path) -> Iterator[AddRow]:
    import xlsxwriter

    with tempfile.TemporaryDirectory() as scratch, path.open("wb") as file:
        book = xlsxwriter.Workbook(file, {"constant_memory": True, "tmpdir": scratch})
        book.use_zip64()
        book.set_properties({"author": _CREATOR})
        fills = {grade: book.add_format({"bold": True, "bg_color": fill}) for grade, fill in _GRADE_FILLS.items()}
        policies, flows = _Sheet(book, "Policies", _POLICY_COLUMNS), _Sheet(book, "Flows", _FLOW_COLUMNS)
        checks = _Sheet(book, "Checklist", _CHECK_COLUMNS)

        def add(row: TableRow) -> None:
            cells, policy = row.cells, (row.cells["number"], row.cells["source"])
            policies.add(map(cells.get, _POLICY_COLUMNS), {"grade": fills.get(str(cells["grade"]))})
            for flow in _flows(row.reading) if row.reading else ():
                flows.add((*policy, *flow))
            for each in row.checks:
                sentence = cells[f"{each['name']}_sentence"]
                checks.add((*policy, each["law"], each["article"], each["text"], each["result"], sentence))

        yield add
        for sheet in (policies, flows, checks):
            sheet.finish()
        unchecked = (f"Not checked, {law}. {item}" for law, items in NOT_CHECKED.items() for item in items)
        book.add_worksheet("Notes").write_column(0, 0, [CAVEAT, NOTE, *unchecked])
        book.close()


def _flows(reading: Reading) -> Iterator[tuple[str, ...]]:
    outline = Outline(reading)
    for each in reading["statements"]:
        yield (
            PRACTICES[each["practice"]],
            DATA_TYPES[each["data_type"]],
            SEPARATOR.join(RECIPIENTS[name] for name in each["recipients"]),
            SEPARATOR.join(each["names"]),
            SEPARATOR.join(PURPOSES[name] for name in each["purposes"]),
            SEPARATOR.join(MARKS[name] for name in each["marks"]),
            sentence_of(excerpt(outline.at(each), [])),
        )


def is_our_workbook(path: Path) -> bool:
    """One that somebody has saved since may hold their notes. A spreadsheet program then puts their name here."""
    try:
        with zipfile.ZipFile(path) as archive, archive.open("docProps/core.xml") as properties:
            return f"<cp:lastModifiedBy>{_CREATOR}<".encode() in properties.read(4096)
    except (zipfile.BadZipFile, KeyError):
        return False
