"""How results are written on the pages and in the tables of evaluations, comparisons, ablations and sweeps."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from rich.console import Console
from rich.text import Text

from finetune.display.charts import SYMBOLS
from finetune.display.pages import templates
from finetune.display.terminal import plain

UNDEFINED = "n/a"
FIGURE_NAMES = {
    "macro_f1": "Macro F1",
    "micro_f1": "Micro F1",
    "macro_average_precision": "Macro AP",
    "f1": "F1",
    "precision": "Precision",
    "recall": "Recall",
    "average_precision": "Average precision",
}


def number(value: float | None, signed: bool = False, digits: int = 2) -> str:
    if value is None:
        return UNDEFINED
    return f"{value:+.{digits}f}" if signed else f"{value:.{digits}f}"


def interval(bounds: list[float] | None, signed: bool = False) -> str:
    if bounds is None:
        return ""
    low, high = (number(bound, signed) for bound in bounds)
    return f"({low}, {high})" if signed else f"({low}-{high})"


def verdict(bounds: list[float] | None, thin: bool) -> str:
    """A word for a difference whose interval excludes zero, and otherwise nothing."""
    if bounds is None or thin:
        return ""
    return "better" if bounds[0] > 0 else "worse" if bounds[1] < 0 else ""


def all_thin(summary: dict[str, Any]) -> bool:
    """Whether no label has enough positives to judge by, so that neither can a mean over them be judged."""
    return all(attribute["thin"] for attribute in summary["attributes"].values())


def show_setting(value: Any) -> str:
    if isinstance(value, list):
        return ", ".join(map(str, value))
    return f"{value:.4g}" if isinstance(value, float) else str(value)


def estimate_cell(figures: dict[str, Any], name: str) -> Text:
    return Text.assemble(number(figures[name]), " ", (interval(figures[f"{name}_interval"]), "dim"))


def difference_cell(figures: dict[str, Any], name: str, thin: bool) -> Text:
    bounds = figures[f"{name}_interval"]
    return Text.assemble(number(figures[name], True), (f" {interval(bounds, True)} ", "dim"), verdict(bounds, thin))


def print_notes(notes: Iterable[str], console: Console) -> None:
    for note in notes:
        console.print(plain(f"Note: {note}", "bold"))


def render_results(template: Path, **values: Any) -> str:
    """A page that extends `results.html.jinja`, and can import the macros of `results_parts.html.jinja`."""
    pages = templates(template.parent)
    functions = (number, interval, verdict, all_thin, show_setting)
    pages.globals |= {each.__name__: each for each in functions} | {"FIGURE_NAMES": FIGURE_NAMES, "SYMBOLS": SYMBOLS}
    return pages.get_template(template.name).render(values)
