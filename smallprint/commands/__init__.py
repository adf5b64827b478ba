"""The subcommands. Each imports what it needs when it runs, so that `--help` answers at once."""

import json
import sys
from collections.abc import Callable, Iterator
from contextlib import redirect_stdout
from functools import wraps
from pathlib import Path
from typing import Annotated, Any

import typer
from rich.console import Console
from rich.table import Table

RecipeName = Annotated[str, typer.Argument(metavar="RECIPE", help="A YAML file, or the name of a shipped recipe.")]
Overrides = Annotated[list[str] | None, typer.Argument(metavar="[KEY=VALUE]...", help="Changes to the recipe.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON instead of a table.")]
Resolve = Annotated[
    list[str] | None,
    typer.Option(metavar="HOST=ADDRESS:PORT", help="Reach HOST (* for all) at this address, even a private one."),
]
Result = dict[str, Any] | Path | Table | Callable[[Console], None]


def command(results: Callable[..., Iterator[Result]]) -> Callable[..., None]:
    """Only what a command yields reaches standard output. Libraries print too, which would corrupt piped JSON."""

    @wraps(results)
    def run(**arguments: Any) -> None:
        console = Console(file=sys.stdout)
        with redirect_stdout(sys.stderr):
            for result in results(**arguments):
                if isinstance(result, Table):
                    console.print(result)
                elif callable(result):
                    result(console)
                else:
                    print(json.dumps(result) if isinstance(result, dict) else result, file=console.file, flush=True)

    return run
