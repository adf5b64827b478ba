"""The tables that `prepare`, `plan` and `predict` print."""

import csv
import io
import json
from collections.abc import Iterable, Sequence
from typing import IO, TYPE_CHECKING, Any

from rich.table import Table

from data_prep.errors import InputError
from data_prep.prepare import Prepared
from data_prep.rows import label_matrix, policy_groups
from data_prep.spreadsheet_text import as_text
from finetune.display.terminal import plain, plain_table

if TYPE_CHECKING:
    from finetune.plan import Plan


def counts_table(data: Prepared, labels: Sequence[str]) -> Table:
    parts = [*data.splits.values(), [row for rows in data.splits.values() for row in rows]]
    table = plain_table([f"split by {data.split_by}", *data.splits, "all"], right_aligned=range(1, len(parts) + 1))
    if any(row["policy_id"] for row in parts[-1]):
        table.add_row("policies", *(str(policy_groups(rows).max() + 1) for rows in parts))
    table.add_row("segments", *(str(len(rows)) for rows in parts), end_section=True)
    positives = [label_matrix(rows, labels).sum(axis=0) for rows in parts]
    for index, label in enumerate(labels):
        table.add_row(plain(label), *(str(counts[index]) for counts in positives))
    return table


def plan_table(plan: "Plan") -> Table:
    table = plain_table(["", ""])
    table.add_row("parameters", f"{plan.parameters:,}")
    table.add_row("trainable parameters", f"{plan.trainable_parameters:,}")
    table.add_row("weights", f"{plan.weights_gib:.2f} GiB")
    checkpointing = ", with activation checkpointing" if plan.activation_checkpointing else ""
    table.add_row("peak memory", f"about {plan.peak_gib:.1f} GiB, computing in {plan.dtype}{checkpointing}")
    table.add_row("steps", f"{plan.steps:,}")
    table.add_row("fits on one", "\n".join(plan.gpus) or "no single GPU: use load_in_4bit, or see --processes")
    if sharded := plan.fsdp:
        cards = f", from {sharded.gpus[0]} up" if sharded.gpus else ", which no GPU has"
        table.add_row(f"FSDP on {sharded.processes} GPUs", f"about {sharded.peak_gib:.1f} GiB on each{cards}, with:")
    return table


def write_predictions(rows: Iterable[dict[str, Any]], columns: Sequence[str], file: IO[str]) -> None:
    """CSV of the user's `columns`, or else the first row's, then the predicted labels and a score for each label."""
    if isinstance(file, io.TextIOWrapper):
        file.reconfigure(encoding="utf-8", errors="backslashreplace", newline="")
    # Quotes keep a cell whole, and so inert, in a spreadsheet that splits at semicolons.
    writer = csv.writer(file, quoting=csv.QUOTE_NONNUMERIC)
    header: dict[str, None] = {}
    for number, row in enumerate(rows, start=1):
        cells = {key: value for key, value in row.items() if key != "scores"}
        cells["predicted"] = "; ".join(row["predicted"])
        cells |= {f"score_{label}": score for label, score in row["scores"].items()}
        if not header:
            header = dict.fromkeys(key for key in [*columns, *cells] if key != "scores")
            writer.writerow(map(as_text, header))
        if late := cells.keys() - header.keys():
            raise InputError(f"row {number} has a key that the first had not, {min(late)!r}: pass a file, not a pipe")
        writer.writerow(_cell(cells.get(key)) for key in header)
        file.flush()


def _cell(value: Any) -> Any:
    if isinstance(value, list | dict):
        return json.dumps(value, ensure_ascii=False)
    return as_text(value) if isinstance(value, str) else value
