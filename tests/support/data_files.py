"""Saving small tables in each format, and reading them as a user's data."""

import csv
import io
import json

import openpyxl
import pyarrow
import pyarrow.parquet

from data_prep.prepare import task_for
from data_prep.readers import dataset
from data_prep.readers.columns import Hints


def as_csv(grid, **options):
    text = io.StringIO()
    csv.writer(text, **options).writerows(grid)
    return text.getvalue()


def save_sheets(path, **sheets):
    book = openpyxl.Workbook(write_only=True)
    for title, grid in sheets.items():
        sheet = book.create_sheet(title)
        for cells in grid:
            sheet.append(cells)
    book.save(path)
    return path


def save(path, grid):
    records = [dict(zip(grid[0], cells, strict=False)) for cells in grid[1:]]
    if path.suffix == ".xlsx":
        save_sheets(path, data=grid)
    elif path.suffix == ".parquet":
        pyarrow.parquet.write_table(pyarrow.Table.from_pylist(records), path)
    elif path.suffix == ".json":
        path.write_text(json.dumps(records, indent=1))
    elif path.suffix == ".jsonl":
        path.write_text("".join(json.dumps(record) + "\n" for record in records))
    else:
        path.write_bytes(as_csv(grid, delimiter="\t" if path.suffix == ".tsv" else ",").encode())
    return path


def splits_of(path, task="auto", **hints):
    return dataset.read_splits(path, task_for(str(path), task, Hints(**hints)).names, Hints(**hints))


def segments_of(path, **hints):
    return [(row["policy_id"], row["text"], row["labels"]) for row in splits_of(path, **hints)["train"]]


def labels_of(path, **hints):
    return [labels for _, _, labels in segments_of(path, **hints)]
