"""The commands that read users' rows."""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Literal

import typer

from data_prep.errors import InputError
from smallprint.commands import Result, command


@command
def prepare(
    source: Annotated[str, typer.Argument(help="opp115, sample, or a JSON Lines file of rows.")],
    out: Annotated[Path, typer.Option(help="A new folder for train.jsonl, validation.jsonl and test.jsonl.")],
    split: Annotated[Literal["policy", "segment"], typer.Option(help="What stays together in one split.")] = "policy",
    task: Annotated[str, typer.Option(help="A shipped task or a task file, for the labels.")] = "auto",
    seed: Annotated[int, typer.Option(min=0, help="Seeds the split.")] = 0,
) -> Iterator[Result]:
    """Split a corpus 60/20/20, stratified over all labels."""
    from data_prep.prepare import prepare, task_for
    from smallprint.tables import counts_table

    labels = task_for(source, task).names
    data = prepare(source, labels, split, seed)
    data.save(out)
    yield counts_table(data, labels)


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
