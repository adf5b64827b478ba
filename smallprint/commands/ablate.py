"""The `ablate` command."""

import logging
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Annotated, Any

import typer

from data_prep.errors import InputError
from smallprint.commands import AsJson, Result, Yes, command, confirm_sending

log = logging.getLogger(__name__)


@command
def ablate(
    file: Annotated[str, typer.Argument(help="An ablation's YAML file, or the name of a shipped one.")],
    overrides: Annotated[
        list[str] | None, typer.Argument(metavar="[KEY=VALUE]...", help="Changes to the file.")
    ] = None,
    plan: Annotated[bool, typer.Option("--plan", help="Count the requests and tokens, and stop.")] = False,
    yes: Yes = False,
    export: Annotated[Path | None, typer.Option(help="Write batch files into this new folder. Sends nothing.")] = None,
    results: Annotated[
        list[Path] | None, typer.Option("--import", help="Store the results of a batch. Sends nothing.")
    ] = None,
    as_json: AsJson = False,
) -> Iterator[Result]:
    """Compare prompts and models on validation rows, and score each model's best on test rows."""
    from rich.console import Console

    from finetune.ablation.definition import load_definition, open_cache
    from finetune.endpoints.batch import import_results

    if plan and (export or results):
        raise InputError("--plan changes nothing, so it takes no --export or --import")
    definition = load_definition(file, overrides or [])
    with open_cache(definition, create=not plan) as cache:
        for path in results or []:
            counts = import_results(path, cache)
            log.info("%s: %d replies stored, %d requests failed", path, counts["replies"], counts["failed"])
        if results and not export:
            return

        from finetune.ablation.report import print_plan, print_report, write_report
        from finetune.ablation.study import Study

        study = Study(definition, cache)
        if not (plan or export):
            study.recognise_models()
        plans = study.plan()
        if plan:
            yield {"models": plans} if as_json else partial(print_plan, plans)
            return
        print_plan(plans, Console(stderr=True))
        if export:
            yield from study.export(export)
            return
        if not yes:
            _confirm(plans)
        report = write_report(study, study.run())
    yield report if as_json else partial(print_report, report)
    print(f"Report: {definition.folder / 'report.html'}")


def _confirm(plans: list[dict[str, Any]]) -> None:
    asked = [plan for plan in plans if plan["validation"]["requests"] or plan["test"]["requests"]]
    if addresses := ", ".join(dict.fromkeys(plan["address"] for plan in asked if plan["leaves_machine"])):
        confirm_sending(addresses)
