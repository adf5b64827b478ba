"""An ablation's plan and results for a terminal."""

from collections.abc import Iterable, Sequence
from typing import Any

from rich import box
from rich.console import Console
from rich.table import Column, Table

from finetune.ablation import notes
from finetune.display.terminal import plain
from finetune.evaluation import wording
from finetune.evaluation.wording import interval, number, verdict


def print_plan(plans: list[dict[str, Any]], console: Console) -> None:
    for plan in plans:
        where = plan["address"] or "this machine"
        title = f"{plan['model']} on {where}: {plan['settings']} settings. Still to be asked:"
        stages = {"validation": plan["validation"], "test, at most": plan["test"]}
        rows = ([stage, *(f"{count:,}" for count in size.values())] for stage, size in stages.items())
        _print(console, title, ["rows", "requests", "prompt tokens, about", "reply tokens, at most"], rows)


def print_report(report: dict[str, Any], console: Console) -> None:
    for name, model in report["models"].items():
        rows = (
            [each["name"], number(each["macro_f1"]), f"{each['failed']:,}", *notes.costs(each)]
            for each in model["validation"]
        )
        headers = ["setting", "macro F1", "no answer", "s/prompt", "tokens in", "out"]
        _print(console, f"{name} on validation rows", headers, rows)
        effects = [
            [
                f"{each['factor']}: {each['from']} to {each['to']}",
                str(each["pairs"]),
                f"{_estimate(each, True)} {verdict(each['macro_f1_interval'], notes.thin_on_validation(model))}",
            ]
            for each in model["effects"]
        ]
        if effects:
            _print(console, f"{name}: each factor's effect", ["factor", "pairs", "change in macro F1"], effects)
    tested = (
        [name, report["models"].get(name, {}).get("best", ""), _estimate(system), f"{system['failed']:,}"]
        for name, system in report["systems"].items()
    )
    _print(console, "On test rows", ["system", "best setting", "macro F1", "no answer"], tested)
    console.print(plain(wording.describe_split(report["split"])))
    for warning in notes.warnings(report):
        console.print(plain(f"Note: {warning}", "bold"))


def _estimate(figures: dict[str, Any], signed: bool = False) -> str:
    return f"{number(figures['macro_f1'], signed)} {interval(figures['macro_f1_interval'], signed)}"


def _print(console: Console, title: str, headers: list[str], rows: Iterable[Sequence[str]]) -> None:
    columns = (Column(header, overflow="fold") for header in headers)
    table = Table(*columns, box=box.HORIZONTALS, show_edge=False, padding=(0, 1, 0, 0), pad_edge=False)
    for row in rows:
        table.add_row(*map(plain, row))
    console.print(plain(title, "bold"), table, "", sep="\n")
