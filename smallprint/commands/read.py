"""The `read` command. A library is imported only by the option that needs it, as imports take longer than a policy."""

import logging
import sys
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from data_prep.errors import InputError
from smallprint.commands import AsJson, Resolve, Result, command

if TYPE_CHECKING:
    from data_prep.readers.columns import Hints
    from smallprint.batch.running import BatchOptions
    from smallprint.read.reading import Reading
    from smallprint.web.tosdr import TosdrResult

_MANY = "Many policies"

OwnModel = Annotated[
    Path | None, typer.Option(metavar="RUN", help="Your own model, which replaces the shipped one for its labels.")
]

log = logging.getLogger(__name__)


@command
def read(
    sources: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="FILE|URL...",
            help="HTML, PDF, DOCX or text; a folder; a crawl in Parquet or JSON Lines; or - for standard input.",
        ),
    ] = None,
    as_json: AsJson = False,
    everything: Annotated[bool, typer.Option("--all", help="Print every finding, not only the summary.")] = False,
    html: Annotated[
        Path | None, typer.Option(metavar="OUT", help="Write the report as a page; for several, a folder of pages.")
    ] = None,
    model: OwnModel = None,
    tosdr: Annotated[
        bool, typer.Option("--tosdr", help="Ask ToS;DR for its rating. This tells it the domain.")
    ] = False,
    site: Annotated[str | None, typer.Option(metavar="DOMAIN", help="Whose policy a file is, for --tosdr.")] = None,
    resolve: Resolve = None,
    table: Annotated[
        list[Path] | None,
        typer.Option(
            metavar="FILE",
            help="Write a row for each document: .csv, .xlsx, .parquet or .html. Repeatable. If the run is stopped, "
            "the same command continues it.",
            rich_help_panel=_MANY,
        ),
    ] = None,
    jobs: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Cores to use; by default, all.", rich_help_panel=_MANY)
    ] = None,
    cluster: Annotated[
        str | None,
        typer.Option(metavar="ADDRESS", help="Send the documents to this Dask scheduler.", rich_help_panel=_MANY),
    ] = None,
    timeout: Annotated[
        int, typer.Option(min=1, max=86_400, help="Seconds to fetch and parse one document.", rich_help_panel=_MANY)
    ] = 60,
    text_column: Annotated[
        str | None, typer.Option(help="A crawl's column of text or HTML.", rich_help_panel=_MANY)
    ] = None,
    policy_column: Annotated[
        str | None, typer.Option(help="A crawl's column that names each policy.", rich_help_panel=_MANY)
    ] = None,
) -> Iterator[Result]:
    """Say what a privacy policy collects and shares, with its grade and the sentences that say so."""
    from smallprint.read.sources import STANDARD_INPUT, expand, is_crawl

    if not sources and sys.stdin.isatty():
        raise InputError("name a file, a folder or a URL, or pipe a policy in")
    named = sources or [STANDARD_INPUT]
    expanded = expand(named)
    output = _Output(as_json, everything, html, list(dict.fromkeys(table or [])), tosdr, site)
    if table or cluster or expanded != named[:1] or is_crawl(expanded[0]):
        from data_prep.readers.columns import Hints
        from smallprint.batch.running import BatchOptions

        options = BatchOptions(model, jobs, cluster, timeout, resolve or [])
        yield from _read_many(expanded, Hints(text=text_column, policy=policy_column), options, output)
    else:
        yield _read_one(expanded[0], model, jobs, resolve or [], output)


@dataclass(frozen=True)
class _Output:
    as_json: bool
    everything: bool
    html: Path | None
    tables: list[Path]
    tosdr: bool
    site: str | None

    def tosdr_result(self, source: str) -> "TosdrResult | None":
        if not self.tosdr:
            return None
        from smallprint.read.sources import is_url
        from smallprint.web.tosdr import look_up

        return look_up(source if is_url(source) else self.site or "")

    def printed(self, reading: "Reading", tosdr_result: "TosdrResult | None") -> Result:
        if self.as_json:
            from smallprint.report.checklist import checklist

            return {**({"tosdr": tosdr_result} if tosdr_result else {}), **reading, "checklist": checklist(reading)}
        from smallprint.report.reading_terminal import print_reading

        return partial(print_reading, reading, tosdr_result, everything=self.everything)


def _read_one(source: str, model: Path | None, jobs: int | None, resolve: list[str], output: _Output) -> Result:
    from smallprint.read.reader import Reader
    from smallprint.read.sources import load_document

    reading = Reader(model, jobs).read(load_document(source, resolve))
    tosdr_result = output.tosdr_result(source)
    if output.html:
        from smallprint.report.reading_page import report_path, write_report

        page = report_path(output.html, 1, source) if output.html.is_dir() else output.html
        write_report(page, reading, tosdr_result)
        log.info("Report: %s", page)
    return output.printed(reading, tosdr_result)


def _read_many(sources: list[str], hints: "Hints", options: "BatchOptions", output: _Output) -> Iterator[Result]:
    from smallprint.batch.entries import Entries
    from smallprint.batch.running import beside_the_bar, running_batch
    from smallprint.report.reading_page import report_path, write_report
    from smallprint.report.table import linked_reports_folder, require_writable, table_writer, without_outputs
    from smallprint.report.table.policy_row import table_row

    tables, failures = output.tables, 0
    reports = output.html or linked_reports_folder(tables)
    entries = Entries(without_outputs(sources, tables, reports), hints)
    for table in tables:
        require_writable(table, len(entries))
        table.parent.mkdir(parents=True, exist_ok=True)
    if not entries:
        raise InputError("there is nothing to read but this command's own output")
    progress = tables[0].with_name(f"{tables[0].name}.progress") if tables else None
    with running_batch(entries, options, progress) as outcomes, ExitStack() as open_tables:
        writers = [open_tables.enter_context(table_writer(table)) for table in tables]
        for number, outcome in enumerate(outcomes, start=1):
            reading, page = outcome.reading, None
            failures += reading is None
            tosdr_result = output.tosdr_result(outcome.source) if reading else None
            if reading and reports:
                write_report(page := report_path(reports, number, outcome.source), reading, tosdr_result)
            if writers:
                row = table_row(number, outcome.source, reading, outcome.problem, outcome.place, page)
                for add in writers:
                    add(row)
            if reading and (output.as_json or not tables):
                with beside_the_bar():
                    yield output.printed(reading, tosdr_result)
            elif not tables:
                with beside_the_bar():
                    log.error("error: %s", "".join(filter(str.isprintable, outcome.message)))
    if reports:
        log.info("Reports: %s", reports)
    if not output.as_json:
        yield from tables
    if failures:
        where = "; the table says why" if tables else ""
        raise InputError(f"{failures:,} of {len(entries):,} could not be read, and got no grade{where}")
