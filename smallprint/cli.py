"""The `smallprint` command."""

import typer

from finetune.console import user_facing
from smallprint.commands import ablate, audit, data, diff, pipeline, read, serve

app = typer.Typer(
    help="Read what a privacy policy collects and shares, audit sites, and fine-tune the models that do it.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
_PANELS = {
    "Policies and sites": [read.read, diff.diff, audit.audit, serve.serve, serve.extension],
    "Train": [data.prepare, pipeline.plan, pipeline.train, pipeline.merge, pipeline.export, data.predict],
    "Compare": [pipeline.evaluate, pipeline.sweep, ablate.ablate],
}
for panel, commands in _PANELS.items():
    for each in commands:
        app.command(rich_help_panel=panel)(each)


def main() -> None:
    with user_facing():
        app()
