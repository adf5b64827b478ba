"""The `smallprint` command."""

from importlib.metadata import version
from typing import Annotated

import typer

from finetune.console import user_facing
from smallprint.commands import ablate, audit, data, diff, label, pipeline, read, serve

app = typer.Typer(
    help="Read what a privacy policy collects and shares, audit sites, and fine-tune the models that do it.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
_PANELS = {
    "Policies and sites": [read.read, diff.diff, audit.audit, serve.serve, serve.extension],
    "Train": [data.prepare, pipeline.plan, pipeline.train, pipeline.merge, pipeline.export, data.predict],
    "Teach": [label.label],
    "Compare": [pipeline.evaluate, pipeline.compare, pipeline.sweep, ablate.ablate],
}
for panel, commands in _PANELS.items():
    for each in commands:
        app.command(rich_help_panel=panel)(each)


def _print_version(asked: bool) -> None:
    if asked:
        print(f"smallprint {version('smallprint')}")
        raise typer.Exit


@app.callback()
def _options(
    _: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    pass


def main() -> None:
    with user_facing():
        app()
