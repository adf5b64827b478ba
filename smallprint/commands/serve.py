"""The `serve` and `extension` commands."""

import logging
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import typer

from data_prep.errors import InputError
from smallprint.commands import Resolve, Result, command
from smallprint.commands.read import OwnModel

DEFAULT_PORT = 7725  # Also in extension/settings.js.

log = logging.getLogger(__name__)


@command
def serve(
    port: Annotated[int, typer.Option(min=0, max=65535, help="On 127.0.0.1; 0 takes a free one.")] = DEFAULT_PORT,
    model: OwnModel = None,
    resolve: Resolve = None,
) -> Iterator[Result]:
    """Read policies from a page in your browser, from the extension, or through a JSON API."""
    from smallprint.read.reader import Reader
    from smallprint.server.app import address_of, listen, web_server
    from smallprint.server.guards import Limits
    from smallprint.server.pairing import user_token
    from smallprint.server.service import Service

    with listen(port) as listener:
        reader = Reader(model)
        server = web_server(Service(reader, resolve or [], Limits()), user_token())
        log.info("Loading the model…")
        reader.load()
        log.info("Ready; Ctrl+C stops it. Open:")
        yield lambda console: console.out(address_of(listener))
        server.run([listener])


@command
def extension(
    out: Annotated[
        Path | None, typer.Argument(metavar="OUT", help="A folder to load in the browser, or a .zip to pass on.")
    ] = None,
    port: Annotated[int, typer.Option(min=1, max=65535, help="The port that you give to `serve`.")] = DEFAULT_PORT,
    token: Annotated[bool, typer.Option("--token", help="Print the token, to paste into the popup.")] = False,
) -> Iterator[Result]:
    """Write out the browser extension. A folder comes paired with your service; a ZIP holds no token."""
    from smallprint.server.pairing import user_token, write_folder, write_zip

    if not (out or token):
        raise InputError("name a folder to write the extension to, or a .zip file, or give --token")
    if out and out.suffix.lower() == ".zip":
        write_zip(out)
        log.info("Its users pair it with what `smallprint extension --token` prints for them.")
        yield out
    elif out:
        write_folder(out, port)
        log.info("Open chrome://extensions, switch on Developer mode, press Load unpacked and choose:")
        yield out.resolve()
    if token:
        yield lambda console: console.out(user_token(), highlight=False)
