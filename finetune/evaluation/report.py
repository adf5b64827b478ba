"""A comparison of systems, shown in the terminal or as one self-contained page."""

from collections.abc import Sequence
from itertools import cycle
from pathlib import Path
from typing import Any

from rich.console import Console

from data_prep.rows import Row, label_matrix
from finetune.display.pages import templates
from finetune.display.terminal import plain
from finetune.evaluation import wording
from finetune.evaluation.curves import STYLES, Curve, draw_curves
from finetune.evaluation.metrics import LABEL_FIGURES, Predictions
from finetune.evaluation.mistakes import worst_mistakes
from finetune.evaluation.terminal import detail_table, difference_table, f1_table

MISTAKES_SHOWN = 20


def print_table(report: dict[str, Any], console: Console) -> None:
    console.print(plain(report["title"], "bold"))
    console.print(plain(f"Model: {report['model']}"))
    console.print(plain(f"A label means: {report['meaning']}"))
    console.print(plain(wording.describe_split(report["split"])))
    tables = [detail_table(report), f1_table(report)]
    if report["differences"]:
        tables.append(difference_table(report))
    for table in tables:
        console.print()
        console.print(table)
    console.print()
    for warning in wording.warnings(report):
        console.print(plain(f"Note: {warning}", "bold"))
    for footnote in wording.footnotes(report):
        console.print(plain(footnote))


def render_html(
    report: dict[str, Any], rows: Sequence[Row], labels: Sequence[str], systems: dict[str, Predictions]
) -> str:
    pages = templates(Path(__file__).parent)
    first, *others = report["systems"]
    return pages.get_template("report.html.jinja").render(
        report=report,
        wording=wording,
        first=first,
        differences={other: report["differences"][f"{first}-{other}"] for other in others},
        attributes=wording.attributes_of(report),
        label_figures=LABEL_FIGURES,
        styles=dict(zip(report["systems"], cycle(STYLES))),
        charts=_charts(report, rows, labels, systems),
        mistakes=worst_mistakes(rows, labels, systems[first], MISTAKES_SHOWN),
    )


def _charts(
    report: dict[str, Any], rows: Sequence[Row], labels: Sequence[str], systems: dict[str, Predictions]
) -> dict[str, str]:
    truth = label_matrix(rows, labels)
    charts = {}
    for column, label in enumerate(labels):
        if not truth[:, column].any():
            continue
        curves = []
        for name, system in report["systems"].items():
            attribute = system["attributes"][label]
            curves.append(Curve(systems[name].scores[:, column], attribute["precision"], attribute["recall"]))
        charts[label] = draw_curves(truth[:, column], curves, f"chart-{column}")
    return charts
