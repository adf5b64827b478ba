"""The commands that read users' rows."""

import logging
from collections.abc import Iterator
from dataclasses import replace
from itertools import tee
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from data_prep.errors import InputError
from smallprint.commands import Result, command

_FILES = "CSV, TSV, XLSX, JSON Lines, Parquet, or an export of Label Studio, Prodigy or doccano"
_PANEL = "For an ambiguous file"

TextColumn = Annotated[str | None, typer.Option(help="The column of texts.", rich_help_panel=_PANEL)]
LabelColumns = Annotated[
    list[str] | None,
    typer.Option(help="A column of label names, or of yes and no for one label. Repeatable.", rich_help_panel=_PANEL),
]
PolicyColumn = Annotated[str | None, typer.Option(help="The column that names the policy.", rich_help_panel=_PANEL)]
SplitColumn = Annotated[str | None, typer.Option(help="The column of train, validation, test.", rich_help_panel=_PANEL)]
Sheet = Annotated[str | None, typer.Option(help="The workbook's sheet.", rich_help_panel=_PANEL)]
Encoding = Annotated[str | None, typer.Option(help="Of a CSV or TSV file, such as cp1250.", rich_help_panel=_PANEL)]
ClassNames = Annotated[
    list[str] | None,
    typer.Option(help="The name of class 0, then of 1, and so on. Repeatable.", rich_help_panel=_PANEL),
]
Vote = Annotated[Literal["any", "majority"], typer.Option(help="How many of a segment's annotators a label needs.")]

log = logging.getLogger(__name__)


@command
def prepare(
    source: Annotated[
        str,
        typer.Argument(
            help=f"A corpus that docs/data.md lists, such as opp115; a file ({_FILES}); "
            "or a folder with a file per split or policy."
        ),
    ],
    out: Annotated[Path, typer.Option(help="A new folder for train.jsonl, validation.jsonl and test.jsonl.")],
    split: Annotated[Literal["policy", "segment"], typer.Option(help="What stays together in one split.")] = "policy",
    task: Annotated[str, typer.Option(help="A shipped task or a task file. By default, the data's labels.")] = "auto",
    seed: Annotated[int, typer.Option(min=0, help="Seeds the split.")] = 0,
    vote: Vote = "any",
    text_column: TextColumn = None,
    label_column: LabelColumns = None,
    policy_column: PolicyColumn = None,
    split_column: SplitColumn = None,
    sheet: Sheet = None,
    encoding: Encoding = None,
    class_name: ClassNames = None,
) -> Iterator[Result]:
    """Turn a corpus or your own data into rows, split as they came or else 60/20/20."""
    from data_prep.prepare import prepare, task_for
    from data_prep.readers.columns import Hints
    from smallprint.commands.result_tables import counts_table

    hints = Hints(
        text=text_column,
        labels=tuple(label_column or ()),
        policy=policy_column,
        split=split_column,
        sheet=sheet,
        encoding=encoding,
        class_names=tuple(class_name or ()),
        majority=vote == "majority",
    )
    loaded = task_for(source, task, hints)
    data = replace(prepare(source, loaded.names, split, seed, hints=hints), task=loaded)
    data.save(out)
    yield counts_table(data, loaded.names)


@command
def predict(
    model: Annotated[Path, typer.Argument(help="A run, its adapter or a merged model.")],
    file: Annotated[
        Path, typer.Argument(help=f"{_FILES}; a policy in HTML, PDF, DOCX or Markdown; or /dev/stdin, for JSON Lines.")
    ],
    output_format: Annotated[Literal["jsonl", "csv"], typer.Option("--format", help="What to print.")] = "jsonl",
    text_column: TextColumn = None,
    sheet: Sheet = None,
    encoding: Encoding = None,
) -> Iterator[Result]:
    """Print each row, or each segment of a policy, with its scores and predicted labels, and a tagger's phrases."""
    from data_prep.readers.columns import Hints
    from data_prep.readers.texts import checked_columns, read_texts
    from data_prep.table_files import format_of
    from finetune.predict import find_model, predict
    from smallprint.commands.result_tables import write_predictions

    folder, hints = find_model(model), Hints(text=text_column, sheet=sheet, encoding=encoding)
    if format_of(file) == "document":
        columns, (records, texts) = [], tee(_segments_of_policy(file))
    else:
        columns, (records, texts) = checked_columns(file, hints), tee(read_texts(file, hints))
    results = zip(predict(folder, ({"text": text} for _, text in texts)), records, strict=True)
    rows = (record | {key: result[key] for key in result if key != "text"} for result, (record, _) in results)
    if output_format == "csv":
        yield lambda console: write_predictions(rows, columns, console.file)
    else:
        yield from rows


def _segments_of_policy(file: Path) -> list[tuple[dict[str, Any], str]]:
    """Each segment as a row, with its text."""
    from smallprint.read.sources import load_document

    document = load_document(str(file))
    for note in document.notes:
        log.warning(note)
    if not document.segments:
        raise InputError(f"{file} has no text")
    return [
        ({"policy_id": file.name, "segment_id": number, "text": text}, text)
        for number, text in enumerate(document.segments)
    ]
