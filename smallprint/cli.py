"""The `smallprint` command. Each subcommand imports what it needs, so that `--help` answers at once."""

import json
import sys
from collections.abc import Callable, Iterator
from contextlib import redirect_stdout
from dataclasses import asdict
from functools import partial, wraps
from pathlib import Path
from typing import Annotated, Any, Literal

import typer
from rich.console import Console
from rich.table import Table

from data_prep.errors import InputError
from finetune.console import user_facing

app = typer.Typer(
    help="Fine-tune language models to say what a privacy policy collects and shares.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)

RecipeName = Annotated[str, typer.Argument(metavar="RECIPE", help="A YAML file, or the name of a shipped recipe.")]
Overrides = Annotated[list[str] | None, typer.Argument(metavar="[KEY=VALUE]...", help="Changes to the recipe.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON instead of a table.")]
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

    return app.command()(run)


@command
def prepare(
    source: Annotated[str, typer.Argument(help="opp115, sample, or a JSON Lines file of rows.")],
    out: Annotated[Path, typer.Option(help="A new folder for train.jsonl, validation.jsonl and test.jsonl.")],
    split: Annotated[Literal["policy", "segment"], typer.Option(help="What stays together in one split.")] = "policy",
    task: Annotated[str, typer.Option(help="A shipped task or a task file, for the labels.")] = "shared",
    seed: Annotated[int, typer.Option(min=0, help="Seeds the split.")] = 0,
) -> Iterator[Result]:
    """Split a corpus 60/20/20, stratified over all labels."""
    from data_prep.prepare import prepare
    from data_prep.tasks import load_task
    from smallprint.tables import counts_table

    labels = load_task(task).names
    data = prepare(source, labels, split, seed)
    data.save(out)
    yield counts_table(data, labels)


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

    from finetune.plan import plan
    from smallprint.tables import plan_table

    result = plan(loaded, processes)
    yield {**asdict(result), "gpus": result.gpus} if as_json else plan_table(result)


@command
def train(recipe: RecipeName, overrides: Overrides = None) -> Iterator[Result]:
    """Fine-tune a model, and print the run's folder."""
    from finetune.recipe import load_recipe
    from finetune.train import train

    yield train(load_recipe(recipe, overrides or [])).folder


@command
def merge(
    run: Annotated[Path, typer.Argument(help="A run's folder.")],
    out: Annotated[Path | None, typer.Option(help="A new folder for the model.", show_default="RUN/merged")] = None,
    dtype: Annotated[
        Literal["auto", "float32", "bfloat16"], typer.Option(help="How to save: auto is float32 up to 8 GiB.")
    ] = "auto",
) -> Iterator[Result]:
    """Add a run's adapter to its unquantised base, and print the merged model's folder."""
    from finetune.run import Run

    opened = Run.open(run)

    from finetune.merge import merge

    yield merge(opened, out, dtype)


@command
def evaluate(
    run: Annotated[str, typer.Argument(help="A run's folder or, with --folds, a recipe.")],
    overrides: Overrides = None,
    folds: Annotated[int | None, typer.Option(min=2, help="Cross-validate the recipe, and pool the folds.")] = None,
    split: Annotated[Literal["test", "validation"], typer.Option(help="Use validation while choosing.")] = "test",
    as_json: AsJson = False,
) -> Iterator[Result]:
    """Compare the tuned model with its base and with TF-IDF."""
    from finetune.recipe import load_recipe
    from finetune.run import Run

    if folds and split != "test":
        raise InputError("--folds tests every row once, so it takes no --split")
    if folds and Path(run).is_dir():
        raise InputError(f"--folds takes a recipe, not a run: {run} is a folder")
    if overrides and not folds:
        raise InputError("a trained run takes no overrides; they go with --folds K RECIPE")
    target = load_recipe(run, overrides or []) if folds else Run.open(run)

    from finetune.evaluation.report import print_table
    from finetune.evaluation.runs import cross_validate, evaluate

    report = evaluate(target, split) if isinstance(target, Run) else cross_validate(target, folds or 0)
    yield report if as_json else partial(print_table, report)


@command
def predict(
    model: Annotated[Path, typer.Argument(help="A run, its adapter or a merged model.")],
    file: Annotated[Path, typer.Argument(help='JSON Lines, each with a "text".')],
) -> Iterator[Result]:
    """Print each row with its scores and predicted labels, as JSON Lines."""
    from data_prep.jsonl import read_records
    from finetune.predict import find_model, predict

    folder = find_model(model)
    if file.is_file():  # A bad line is reported before the model loads. A pipe can be read only once.
        for _ in read_records(file):
            pass
    elif file.is_dir() or not file.exists():
        raise InputError(f"{file} is not a file")
    yield from predict(folder, (record for _, record in read_records(file)))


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


def main() -> None:
    with user_facing():
        app()
