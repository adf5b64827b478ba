"""The commands that read policies."""

import logging
import re
import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from data_prep.errors import InputError
from smallprint.commands import AsJson, Resolve, Result, command

OwnModel = Annotated[
    Path | None, typer.Option(metavar="RUN", help="Your own model, which replaces the shipped one for its labels.")
]

log = logging.getLogger(__name__)


@command
def read(
    sources: Annotated[
        list[str] | None,
        typer.Argument(metavar="FILE|URL...", help="HTML, PDF, DOCX or text; a folder; or - for standard input."),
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
) -> Iterator[Result]:
    """Say what a privacy policy collects and shares, with its grade and the sentences that say so."""
    from data_prep.files import write_text
    from smallprint.read.reader import Reader
    from smallprint.read.sources import STANDARD_INPUT, expand, is_url, load_document
    from smallprint.read.tosdr import look_up
    from smallprint.report.page import render_page
    from smallprint.report.terminal import print_reading

    if not sources and sys.stdin.isatty():
        raise InputError("name a file, a folder or a URL, or pipe a policy in")
    expanded = expand(sources or [STANDARD_INPUT])
    is_batch = len(expanded) > 1 or expanded != (sources or expanded)
    pages = _page_paths(html, expanded, is_batch) if html else {}
    reader, failures = Reader(model), 0
    for source in expanded:
        try:
            reading = reader.read(load_document(source, resolve or []))
        except InputError as error:
            if not is_batch:
                raise
            log.error("error: %s", "".join(filter(str.isprintable, str(error))))
            failures += 1
            continue
        crowd = look_up(source if is_url(source) else site or "") if tosdr else None
        if page := pages.get(source):
            page.parent.mkdir(parents=True, exist_ok=True)
            write_text(page, render_page(reading, crowd))
            log.info("Report: %s", page)
        if as_json:
            yield {**({"tosdr": crowd} if crowd else {}), **reading}
        else:
            yield partial(print_reading, reading, crowd, everything=everything)
    if failures:
        raise InputError(f"{failures} of {len(expanded)} could not be read, and got no grade")


def _page_paths(out: Path, sources: list[str], is_batch: bool) -> dict[str, Path]:
    from smallprint.report.html import may_replace

    pages = {sources[0]: out}
    if is_batch or out.is_dir():
        names = (re.sub(r"\W+", "-", re.sub(r"^https?://|^(?!https?://).*[/\\]", "", each)) for each in sources)
        pages = {
            source: out / f"{number}-{name[:80].strip('-')}.html"
            for number, (source, name) in enumerate(zip(sources, names, strict=True), start=1)
        }
    if taken := next((page for page in pages.values() if not may_replace(page)), None):
        raise InputError(f"{taken} exists and is not a smallprint report: give --html another name")
    return pages
