"""The command that compares two versions of a policy."""

from collections.abc import Iterator
from functools import partial
from typing import Annotated

import typer

from smallprint.commands import AsJson, Resolve, Result, command
from smallprint.commands.read import OwnModel


@command
def diff(
    old: Annotated[str, typer.Argument(help="The earlier version: a file or a URL.")],
    new: Annotated[str, typer.Argument(help="The later one.")],
    as_json: AsJson = False,
    model: OwnModel = None,
    resolve: Resolve = None,
) -> Iterator[Result]:
    """Show which practices changed between two versions of a policy."""
    from smallprint.read.changes import compare
    from smallprint.read.reader import Reader
    from smallprint.read.sources import load_document
    from smallprint.report.changes_terminal import print_changes

    documents = [load_document(source, resolve or []) for source in (old, new)]
    changes = compare(*map(Reader(model).read, documents))
    yield dict(changes) if as_json else partial(print_changes, changes)
