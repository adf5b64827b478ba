"""The report's tables for a terminal, each of which fits 80 columns with three systems."""

from typing import Any

from rich import box
from rich.table import Table
from rich.text import Text

from finetune.display.terminal import plain
from finetune.evaluation.metrics import OVERALL_FIGURES
from finetune.evaluation.wording import FIGURE_NAMES, all_thin, attributes_of, interval, number, verdict

DETAIL_FIGURES = ("precision", "recall", "average_precision")


def detail_table(report: dict[str, Any]) -> Table:
    systems = report["systems"]
    headers = [plain(name) + "\nprec  rec   AP" for name in systems]
    table = _table("Precision, recall and average precision", [Text("support"), *headers])
    table.columns[1].justify = "right"
    for label, attribute in attributes_of(report).items():
        cells = [
            " ".join(f"{number(system['attributes'][label][figure]):>4}" for figure in DETAIL_FIGURES)
            for system in systems.values()
        ]
        table.add_row(_label(label, attribute), str(attribute["support"]), *cells)
    return table


def f1_table(report: dict[str, Any]) -> Table:
    systems = report["systems"].values()
    table = _table("F1 by attribute, and overall", [plain(name) for name in report["systems"]])
    for label, attribute in attributes_of(report).items():
        table.add_row(_label(label, attribute), *(_estimate(system["attributes"][label], "f1") for system in systems))
    table.add_section()
    for figure in OVERALL_FIGURES:
        table.add_row(FIGURE_NAMES[figure], *(_estimate(system, figure) for system in systems), style="bold")
    return table


def difference_table(report: dict[str, Any]) -> Table:
    first, *others = report["systems"]
    differences = [report["differences"][f"{first}-{other}"] for other in others]
    table = _table("Paired differences in F1", [plain(f"{first} minus {other}") for other in others])
    for label, attribute in attributes_of(report).items():
        cells = [_gap(difference["attributes"][label], "f1", attribute["thin"]) for difference in differences]
        table.add_row(_label(label, attribute), *cells)
    table.add_section()
    for figure in ("macro_f1", "micro_f1"):
        cells = [_gap(difference, figure, all_thin(report)) for difference in differences]
        table.add_row(FIGURE_NAMES[figure], *cells, style="bold")
    return table


def _table(title: str, headers: list[Text]) -> Table:
    table = Table(
        title=title,
        title_justify="left",
        title_style="bold",
        box=box.HORIZONTALS,
        show_edge=False,
        padding=(0, 1, 0, 0),
        pad_edge=False,
    )
    for header in (Text("attribute"), *headers):
        table.add_column(header, overflow="fold")
    return table


def _label(label: str, attribute: dict[str, Any]) -> Text:
    return plain(f"{label}*" if attribute["thin"] else label)


def _estimate(figures: dict[str, Any], figure: str) -> Text:
    return Text.assemble(number(figures[figure]), " ", (interval(figures[f"{figure}_interval"]), "dim"))


def _gap(figures: dict[str, Any], figure: str, thin: bool) -> Text:
    bounds = figures[f"{figure}_interval"]
    parts = number(figures[figure], signed=True), (f" {interval(bounds, signed=True)} ", "dim"), verdict(bounds, thin)
    return Text.assemble(*parts)
