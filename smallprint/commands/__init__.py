"""The subcommands. Each imports what it needs when it runs, so that `--help` answers at once."""

import json
import sys
from collections.abc import Callable, Iterator
from contextlib import redirect_stdout
from functools import wraps
from pathlib import Path
from typing import Annotated, Any, Protocol, TextIO

import typer

from data_prep.errors import InputError

RecipeName = Annotated[str, typer.Argument(metavar="RECIPE", help="A YAML file, or the name of a shipped recipe.")]
Overrides = Annotated[list[str] | None, typer.Argument(metavar="[KEY=VALUE]...", help="Changes to the recipe.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON instead of a table.")]
Yes = Annotated[bool, typer.Option("--yes", help="Send to endpoints on other machines without asking.")]
Resolve = Annotated[
    list[str] | None,
    typer.Option(metavar="HOST=ADDRESS:PORT", help="Reach HOST (* for all) at this address, even a private one."),
]


class _Renderable(Protocol):
    def __rich_console__(self, console: Any, options: Any) -> Any: ...


# JSON, a path, something that rich can print, or a function that prints to the rich Console that it is given.
Result = dict[str, Any] | Path | _Renderable | Callable[[Any], None]


def command(results: Callable[..., Iterator[Result]]) -> Callable[..., None]:
    """Only what a command yields reaches standard output. Libraries print too, which would corrupt piped JSON."""

    @wraps(results)
    def run(**arguments: Any) -> None:
        stdout = sys.stdout
        with redirect_stdout(sys.stderr):
            for result in results(**arguments):
                _print(result, stdout)

    return run


def _print(result: Result, file: TextIO) -> None:
    if isinstance(result, dict | Path):
        print(json.dumps(result) if isinstance(result, dict) else result, file=file, flush=True)
        return
    from rich.console import Console

    if callable(result):
        result(Console(file=file))
    else:
        Console(file=file).print(result)


def confirm_sending(destination: str) -> None:
    warning = f"This sends policy text to {destination}, which may charge for it."
    if not (sys.stdin.isatty() and typer.confirm(f"{warning} Go on?", err=True)):
        raise InputError(f"nothing was sent. {warning} To allow it, add --yes")
