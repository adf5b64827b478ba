"""The files that `read` writes: a report for each policy, and tables."""

import os
import re
from collections.abc import Sequence
from pathlib import Path

from data_prep.errors import InputError
from data_prep.files import write_text
from finetune.display.pages import may_replace
from smallprint.read.reading import Reading
from smallprint.read.sources import is_url
from smallprint.read.tosdr import Crowd
from smallprint.report.page import render_page
from smallprint.report.wording import public_source


def report_path(folder: Path, number: int, source: str) -> Path:
    name = re.sub(r"\W+", "-", re.sub(r"^https?://", "", public_source(source)))
    # Most file systems allow 255 bytes.
    return folder / f"{number}-{name[:80].encode()[:200].decode(errors='ignore').strip('-')}.html"


def write_report(page: Path, reading: Reading, crowd: Crowd | None) -> None:
    if not may_replace(page):
        raise InputError(f"{page} exists and is not a smallprint report: give --html another name")
    page.parent.mkdir(parents=True, exist_ok=True)
    write_text(page, render_page(reading, crowd))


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
