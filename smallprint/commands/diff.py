"""The command that compares two versions of a policy."""

import logging
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from data_prep.errors import InputError
from smallprint.commands import AsJson, Resolve, Result, command
from smallprint.commands.read import OwnModel

# 1 is an error, and 2 a wrong use of the command.
STATUSES = {"same": 0, "material": 3, "edited": 4}

log = logging.getLogger(__name__)


@command
def diff(
    old: Annotated[
        str, typer.Argument(help="The earlier version: a file, a URL, or a reading saved from `read --json`.")
    ],
    new: Annotated[str, typer.Argument(help="The later one.")],
    as_json: AsJson = False,
    everything: Annotated[bool, typer.Option("--all", help="Print every changed sentence, however many.")] = False,
    html: Annotated[Path | None, typer.Option(metavar="OUT", help="Write the changes as a page.")] = None,
    exit_code: Annotated[
        bool,
        typer.Option("--exit-code", help="Exit with 3 for a material change, 4 for any other edit, and 0 for none."),
    ] = False,
    model: OwnModel = None,
    resolve: Resolve = None,
) -> Iterator[Result]:
    """Show each sentence that changed between two versions of a policy, and first those that change a practice."""
    from data_prep.files import write_text
    from finetune.display.pages import may_replace
    from smallprint.read.changes import compare
    from smallprint.read.documents import Document
    from smallprint.read.reader import Reader
    from smallprint.read.saved import load_version
    from smallprint.report.changes_report import print_changes, render_changes

    if html and (html.is_dir() or not may_replace(html)):
        raise InputError(f"{html} exists and is not a smallprint report: give --html another name")
    versions = [load_version(source, resolve or []) for source in (old, new)]
    reader = Reader(model)
    readings = [reader.read(each) if isinstance(each, Document) else each for each in versions]
    for source, reading in zip((old, new), readings, strict=True):
        for note in reading["notes"]:
            log.warning("%s: %s", source, note)
    changes = compare(*readings)
    if html:
        html.parent.mkdir(parents=True, exist_ok=True)
        write_text(html, render_changes(changes, *readings))
        log.info("Report: %s", html)
    yield dict(changes) if as_json else partial(print_changes, changes, everything=everything)
    if exit_code:
        raise typer.Exit(STATUSES[changes["verdict"]])
