"""An evaluation or a comparison of runs, in words, in the terminal and as one self-contained page."""

from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray
from rich.console import Console
from rich.table import Table

from data_prep.rows import Row, label_matrix
from finetune.display.charts import ChartLine, LineChart, unit_axis
from finetune.display.results import (
    FIGURE_NAMES,
    UNDEFINED,
    all_thin,
    difference_cell,
    estimate_cell,
    number,
    print_notes,
    render_results,
    show_setting,
    verdict,
)
from finetune.display.terminal import plain, plain_table
from finetune.evaluation.intervals import RESAMPLES
from finetune.evaluation.metrics import MIN_POSITIVES, OVERALL_FIGURES, Predictions, summarise, worst_mistakes
from finetune.evaluation.overlap import describe_split

FORMAT_VERSION = 1
Split = Literal["test", "validation"]
Report = dict[str, Any]
VALIDATION_NOTE = "These are the validation rows, on which thresholds and checkpoints were chosen: scores are inflated."
_MISTAKES_SHOWN = 20


def conclusions(report: Report, names: Mapping[str, str] | None = None) -> list[str]:
    """A sentence on whether the first system is better than each other one. `names` has the words for systems."""
    first, *others = report["systems"]
    sentences = []
    for other, difference in zip(others, _differences(report).values(), strict=True):
        ours, theirs = ((names or {}).get(name, name) for name in (first, other))
        bounds, is_thin = difference["macro_f1_interval"], all_thin(report["systems"][first])
        if word := verdict(bounds, is_thin):
            finding = f"{ours} is {word} than {theirs}"
        elif is_thin or bounds is None:
            finding = f"{ours} cannot be judged against {theirs} on so few {'positives' if is_thin else 'policies'}"
        else:
            finding = f"{ours} is not clearly better or worse than {theirs}"
        scores = " against ".join(number(report["systems"][name]["macro_f1"], digits=3) for name in (first, other))
        gap = number(difference["macro_f1"], True, 3)
        reach = f" (95% interval {number(bounds[0], True, 3)} to {number(bounds[1], True, 3)})" if bounds else ""
        sentences.append(f"{finding}: macro F1 {scores}, a difference of {gap}{reach}.")
    return sentences


def print_report(report: Report, console: Console) -> None:
    console.print(plain(report["title"], "bold"))
    console.print(plain(f"Model: {report['model']}"))
    console.print(plain(f"A label means: {report['meaning']}"))
    console.print(plain(describe_split(report["split"])))
    tables = [_detail_table(report), _f1_table(report)]
    if report["differences"]:
        tables.append(_difference_table(report))
    tables += [plain_table(headers, rows, title) for title, (headers, rows) in _text_tables(report).items()]
    for table in tables:
        console.print("", table, sep="\n")
    console.print()
    for sentence in report["conclusions"]:
        console.print(plain(sentence, "bold"))
    console.print()
    print_notes(_warnings(report), console)
    for footnote in _footnotes(report):
        console.print(plain(footnote))


def render_report(report: Report, cases: Sequence[Row], systems: Mapping[str, Predictions]) -> str:
    labels = list(_attributes(report))
    return render_results(
        Path(__file__).with_name("report.html.jinja"),
        report=report,
        title=report["title"],
        kind=f"{'comparison of runs' if 'runs' in report else 'evaluation'} of {report['model']}",
        split=describe_split(report["split"]),
        notes=_warnings(report),
        footnotes=_footnotes(report),
        differences=_differences(report),
        text_tables=_text_tables(report),
        threshold=partial(_threshold, report),
        charts=_curves(label_matrix(cases, labels), labels, systems),
        mistakes=worst_mistakes(cases, labels, next(iter(systems.values())), _MISTAKES_SHOWN),
    )


def _attributes(report: Report) -> dict[str, Any]:
    """The first system's attributes, whose support and thin marks hold for every system."""
    return next(iter(report["systems"].values()))["attributes"]


def _differences(report: Report) -> dict[str, Any]:
    first, *others = report["systems"]
    return {f"{first} minus {other}": report["differences"][f"{first}-{other}"] for other in others}


def _warnings(report: Report) -> list[str]:
    """What a reader must know before trusting the figures."""
    failures = [
        f"Failed or unreadable answers from {name}: {system['failed']:,}. They are left out of its figures,"
        " not counted as NO."
        for name, system in report["systems"].items()
        if system["failed"]
    ]
    return [*failures, *report["notes"]]


def _footnotes(report: Report) -> list[str]:
    attributes = _attributes(report).values()
    lines = [f"Brackets hold 95% intervals from {RESAMPLES:,} resamples of policies. AP is average precision."]
    if report["seeds"]:
        lines.append("With several seeds, a figure is their mean, and its interval resamples the seeds too.")
    if "runs" in report and len(report["seeds"]) < len(report["runs"]):
        lines.append("The interval of a run with one seed does not cover what another seed would have given.")
    if report["differences"]:
        lines.append('A difference is "better" or "worse" only where its paired interval excludes zero.')
    if any(attribute["thin"] for attribute in attributes):
        lines.append(f"* Too thin to judge: under {MIN_POSITIVES} test positives.")
    if not all(attribute["support"] for attribute in attributes):
        lines.append(f"{UNDEFINED}: a label with no test positives has no F1, and is left out of the macro mean.")
    return [*lines, f"Data licence: {report['licence']}"]


def _text_tables(report: Report) -> dict[str, tuple[list[str], list[list[str]]]]:
    """The headers and rows of the tables that read the same in the terminal and on the page, by title."""
    tables = {}
    for name, seeds in report["seeds"].items():
        system = report["systems"][name]
        columns = [[*system[f"{each}_by_seed"], system[each], system[f"{each}_sd"]] for each in OVERALL_FIGURES]
        lines = zip([*map(str, seeds), "mean", "standard deviation"], *columns, strict=True)
        rows = [[title, *(number(value, digits=3) for value in values)] for title, *values in lines]
        tables[f"{name}, by seed"] = ["seed", *(FIGURE_NAMES[each] for each in OVERALL_FIGURES)], rows
    if settings := report.get("settings"):
        rows = [[key, *map(show_setting, values.values())] for key, values in settings.items()]
        tables["Settings that differ"] = ["setting", *report["systems"]], rows
    return tables


def _label(label: str, attribute: dict[str, Any]) -> str:
    return f"{label}*" if attribute["thin"] else label


def _detail_table(report: Report) -> Table:
    """Like the other tables, it fits 80 columns with three systems."""
    headers = [plain(name) + "\nprec  rec   AP" for name in report["systems"]]
    table = plain_table(["attribute", "support", *headers], [], "Precision, recall and average precision", [1])
    for label, attribute in _attributes(report).items():
        figures = [system["attributes"][label] for system in report["systems"].values()]
        cells = [
            " ".join(f"{number(each[name]):>4}" for name in ("precision", "recall", "average_precision"))
            for each in figures
        ]
        table.add_row(plain(_label(label, attribute)), str(attribute["support"]), *cells)
    return table


def _f1_table(report: Report) -> Table:
    systems = report["systems"].values()
    table = plain_table(["attribute", *report["systems"]], [], "F1 by attribute, and overall")
    for label, attribute in _attributes(report).items():
        cells = [estimate_cell(system["attributes"][label], "f1") for system in systems]
        table.add_row(plain(_label(label, attribute)), *cells)
    table.add_section()
    for name in OVERALL_FIGURES:
        table.add_row(FIGURE_NAMES[name], *(estimate_cell(system, name) for system in systems), style="bold")
    return table


def _difference_table(report: Report) -> Table:
    differences, is_thin = _differences(report), all_thin(next(iter(report["systems"].values())))
    table = plain_table(["attribute", *differences], [], "Paired differences in F1")
    for label, attribute in _attributes(report).items():
        cells = [difference_cell(each["attributes"][label], "f1", attribute["thin"]) for each in differences.values()]
        table.add_row(plain(_label(label, attribute)), *cells)
    table.add_section()
    for name in ("macro_f1", "micro_f1"):
        cells = [difference_cell(each, name, is_thin) for each in differences.values()]
        table.add_row(FIGURE_NAMES[name], *cells, style="bold")
    return table


def _threshold(report: Report, system: str, label: str) -> str:
    """The threshold, or its range over folds and seeds."""
    values = [each[system][label] for each in report["thresholds"] if system in each]
    # Three digits would show 0.9997 as 1.
    ends = (f"{value:.3g}" if value < 0.99 else f"{value:.6g}" for value in (min(values), max(values)))
    return " to ".join(dict.fromkeys(ends))


def _curves(truth: NDArray[np.bool_], labels: list[str], systems: Mapping[str, Predictions]) -> dict[str, LineChart]:
    """A precision-recall chart for each label that has positives."""
    figures = {name: summarise(truth, predictions, labels)["attributes"] for name, predictions in systems.items()}
    charts = {}
    for column in np.flatnonzero(truth.any(axis=0)):
        label = labels[column]
        lines = [
            _curve(name, truth[:, column], systems[name].scores[:, column], figures[name][label]) for name in systems
        ]
        charts[label] = LineChart(unit_axis("Recall"), unit_axis("Precision"), lines)
    return charts


def _curve(name: str, truth: NDArray[np.bool_], scores: NDArray, figures: dict[str, Any]) -> ChartLine:
    from sklearn.metrics import precision_recall_curve  # It takes a second to import.

    if figures["recall"] is None:
        return ChartLine(name, [], [])
    answered = ~np.isnan(scores)
    precision, recall, _ = precision_recall_curve(truth[answered], scores[answered], drop_intermediate=True)
    # In steps, as linear interpolation between two thresholds overstates precision. Points within a pixel are dropped.
    steps = np.column_stack([recall.repeat(2)[1:], precision.repeat(2)[:-1]]).round(2)
    points = steps[np.r_[True, np.diff(steps, axis=0).any(axis=1)]]
    return ChartLine(name, points.tolist(), [(figures["recall"], figures["precision"])])
