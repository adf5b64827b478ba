"""The command line's small tables."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from rich import box
from rich.table import Column, Table
from rich.text import Text

from data_prep.prepare import Prepared
from data_prep.rows import label_matrix, policy_groups

if TYPE_CHECKING:
    from finetune.plan import Plan


def counts_table(data: Prepared, labels: Sequence[str]) -> Table:
    parts = [*data.splits.values(), [row for rows in data.splits.values() for row in rows]]
    columns = (Column(name, justify="right") for name in [*data.splits, "all"])
    table = Table(Column(f"split by {data.split_by}", overflow="fold"), *columns, box=box.SIMPLE)
    table.add_row("policies", *(str(policy_groups(rows).max() + 1) for rows in parts))
    table.add_row("segments", *(str(len(rows)) for rows in parts), end_section=True)
    positives = [label_matrix(rows, labels).sum(axis=0) for rows in parts]
    for index, label in enumerate(labels):
        table.add_row(Text(label), *(str(counts[index]) for counts in positives))
    return table


def plan_table(plan: "Plan") -> Table:
    table = Table(show_header=False, box=box.SIMPLE)
    table.add_row("parameters", f"{plan.parameters:,}")
    table.add_row("trainable parameters", f"{plan.trainable_parameters:,}")
    table.add_row("weights", f"{plan.weights_gib:.2f} GiB")
    checkpointing = ", with activation checkpointing" if plan.activation_checkpointing else ""
    table.add_row("peak memory", f"about {plan.peak_gib:.1f} GiB, computing in {plan.dtype}{checkpointing}")
    table.add_row("steps", f"{plan.steps:,}")
    table.add_row("fits on one", "\n".join(plan.gpus) or "no single GPU: use load_in_4bit, or accelerate_fsdp.yaml")
    return table
