"""The commands that train and measure a model."""

from collections.abc import Iterator
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Annotated, Literal

import typer

from data_prep.errors import InputError
from smallprint.commands import AsJson, Overrides, RecipeName, Result, command


@command
def plan(
    recipe: RecipeName,
    overrides: Overrides = None,
    processes: Annotated[int, typer.Option(min=1, help="How many GPUs will share the steps.")] = 1,
    as_json: AsJson = False,
) -> Iterator[Result]:
    """Show a recipe's parameters, memory and steps, and which GPUs fit. Loads no weights."""
    from finetune.recipe import load_recipe

    loaded = load_recipe(recipe, overrides or [])

    from finetune.plan import fsdp_command, plan
    from smallprint.commands.result_tables import plan_table

    result = plan(loaded, processes)
    launch = fsdp_command(result.fsdp.processes, [recipe, *(overrides or [])]) if result.fsdp else None
    if as_json:
        yield {**asdict(result), "gpus": result.gpus, "fsdp_command": launch}
        return
    yield plan_table(result)
    if launch:
        yield lambda console: console.out(launch, highlight=False)


@command
def train(recipe: RecipeName, overrides: Overrides = None) -> Iterator[Result]:
    """Fine-tune a model, and print the run's folder."""
    from finetune.recipe import load_recipe
    from finetune.train import train

    yield train(load_recipe(recipe, overrides or [])).folder


@command
def merge(
    run: Annotated[Path, typer.Argument(help="A run's folder. Of several seeds, each is merged.")],
    out: Annotated[Path | None, typer.Option(help="A new folder for the model.", show_default="RUN/merged")] = None,
    dtype: Annotated[
        Literal["auto", "float32", "bfloat16"], typer.Option(help="How to save. auto rounds nothing.")
    ] = "auto",
) -> Iterator[Result]:
    """Add a run's adapter to its unquantised base, and print the merged model's folder."""
    from finetune.run import finished_runs

    runs = finished_runs(run)

    from finetune.merge import merge

    model = merge(run, out, dtype)
    yield from [model] if len(runs) == 1 else filter(None, (each.merged for each in runs))


@command
def export(
    run: Annotated[Path, typer.Argument(help="The folder of a run whose model has a head.")],
    out: Annotated[Path, typer.Option(help="A new folder for the model.")],
    int8: Annotated[bool, typer.Option("--int8", help="Quantise: a quarter of the size, and faster.")] = False,
) -> Iterator[Result]:
    """Write a run's model as ONNX, and print its folder."""
    from finetune.run import Run

    opened = Run.open(run)

    from finetune.export import export

    yield export(opened, out, int8)


@command
def evaluate(
    run: Annotated[str, typer.Argument(help="A run's folder or, with --folds, a recipe.")],
    overrides: Overrides = None,
    folds: Annotated[int | None, typer.Option(min=2, help="Cross-validate the recipe, and pool the folds.")] = None,
    split: Annotated[Literal["test", "validation"], typer.Option(help="Use validation while choosing.")] = "test",
    on: Annotated[str | None, typer.Option(metavar="DATA", help="Score a file, or that split of a corpus.")] = None,
    as_json: AsJson = False,
) -> Iterator[Result]:
    """Compare the tuned model with its base and with TF-IDF."""
    from finetune.recipe import load_recipe
    from finetune.run import finished_runs

    if folds and (on or split != "test"):
        raise InputError("--folds tests every row once, so it takes no --split or --on")
    if folds and Path(run).is_dir():
        raise InputError(f"--folds takes a recipe, not a run: {run} is a folder")
    if overrides and not folds:
        raise InputError("a trained run takes no overrides; they go with --folds K RECIPE")
    recipe = load_recipe(run, overrides or []) if folds else None
    if not recipe:
        finished_runs(run)  # A wrong folder is refused before torch loads.

    from finetune.evaluation.report import print_report
    from finetune.evaluation.runs import cross_validate, evaluate

    report = cross_validate(recipe, folds or 0) if recipe else evaluate(run, split, on)
    yield report if as_json else partial(print_report, report)


@command
def compare(
    runs: Annotated[
        list[Path], typer.Argument(metavar="RUN RUN...", help="Folders of runs, of several seeds or of folds.")
    ],
    split: Annotated[Literal["test", "validation"], typer.Option(help="Use validation while choosing.")] = "test",
    html: Annotated[Path | None, typer.Option(help="Where the page goes.", show_default="RUN/comparison.html")] = None,
    as_json: AsJson = False,
) -> Iterator[Result]:
    """Compare the first run with each other one, on the test rows that they share."""
    from finetune.evaluation.comparison import compare_runs
    from finetune.evaluation.report import print_report

    report = compare_runs(runs, split, html)
    yield report if as_json else partial(print_report, report)


@command
def sweep(
    file: Annotated[str, typer.Argument(help="A sweep in W&B's format, or the name of a shipped one.")],
    overrides: Overrides = None,
    out: Annotated[
        Path | None, typer.Option(help="The trials' folder.", show_default="checkpoints/sweeps/NAME")
    ] = None,
    count: Annotated[int | None, typer.Option(min=1, help="Run no more trials than this.")] = None,
) -> Iterator[Result]:
    """Run a sweep with no W&B account, and write its dashboard."""
    from finetune.sweep import print_trials, run_sweep

    yield partial(print_trials, run_sweep(file, overrides or [], out, count))
