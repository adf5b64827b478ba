"""A sweep's ranking, in the terminal and as one self-contained page."""

from functools import partial
from pathlib import Path

from rich.console import Console

from finetune.display.charts import ChartLine, LineChart, ParallelChart, linear_axis, setting_axis
from finetune.display.results import render_results, show_setting
from finetune.display.terminal import plain, plain_table
from finetune.run import F1
from finetune.sweep.results import Sweep, Trial

_CURVES = {"Training loss": "loss", "Validation macro F1": F1}
# A longer curve has its symbol at its end alone.
_MAX_MARKED_POINTS = 12
_FOOTNOTE = (
    "No trial has seen the test split. The best validation score is optimistic, as it chose the thresholds, the "
    "checkpoint and the trial: evaluate that run, and report its test score. Each trial is one seed, so a "
    "small gap may be chance."
)


def print_trials(sweep: Sweep, console: Console) -> None:
    metric, varied = sweep.definition.metric, sweep.definition.varied
    console.print(plain(f"{sweep.name}: {metric.goal} {metric.name}", "bold"))
    rows = []
    for rank, trial in sweep.standings:
        scores = _show_score(sweep.score(trial)), _show_score(trial.average_precision)
        rows.append([str(rank or ""), trial.name, *map(trial.setting, varied), *scores, trial.status])
    console.print(plain_table(["rank", "trial", *varied, "score", "AP", "status"], rows))
    for failure in _failures(sweep):
        console.print(plain(failure))
    if ranked := sweep.ranked:
        console.print(plain(f"Best run: {ranked[0].run.folder}"), soft_wrap=True)
        console.print(plain(f"To train it again: {ranked[0].command}"), soft_wrap=True)
    console.print(plain(f"Dashboard: {sweep.dashboard}"), soft_wrap=True)


def render_dashboard(sweep: Sweep) -> str:
    ranked, method, metric = sweep.ranked, sweep.definition.method, sweep.definition.metric
    titles = [f"Rank {rank}: {_settings(sweep, trial)}" for rank, trial in enumerate(ranked, start=1)]
    return render_results(
        Path(__file__).with_name("dashboard.html.jinja"),
        sweep=sweep,
        title=sweep.name,
        kind=f"{method} sweep to {metric.goal} {metric.name}: {len(ranked)} of {len(sweep.trials)} trials scored",
        notes=_failures(sweep),
        footnotes=[_FOOTNOTE],
        settings=partial(_settings, sweep),
        show_score=_show_score,
        parallel=ranked and _parallel_chart(sweep, titles),
        curves={title: _curves(ranked, titles, name) for title, name in _CURVES.items() if ranked},
    )


def _failures(sweep: Sweep) -> list[str]:
    return [f"{trial.name} failed: {trial.failure}" for trial in sweep.trials if trial.failure]


def _settings(sweep: Sweep, trial: Trial) -> str:
    return ", ".join(f"{key} {trial.setting(key)}" for key in sweep.definition.varied) or trial.name


def _show_score(score: float | None) -> str:
    return "" if score is None else f"{score:.3f}"


def _parallel_chart(sweep: Sweep, titles: list[str]) -> ParallelChart:
    varied = sweep.definition.varied
    lines = [[*map(trial.value, varied), sweep.score(trial)] for trial in sweep.ranked]
    *settings, scores = zip(*lines, strict=True)
    axes = [setting_axis(key, values, show_setting) for key, values in zip(varied, settings, strict=True)]
    axes.append(linear_axis(sweep.definition.metric.name, scores))
    return ParallelChart(axes, list(zip(titles, lines, strict=True)))


def _curves(trials: list[Trial], titles: list[str], metric: str) -> LineChart:
    lines = []
    for trial, title in zip(trials, titles, strict=True):
        points = [(entry["epoch"], entry[metric]) for entry in trial.history if metric in entry]
        lines.append(ChartLine(title, points, points if len(points) <= _MAX_MARKED_POINTS else points[-1:]))
    epochs, values = zip(*(point for line in lines for point in line.points), strict=True)
    return LineChart(linear_axis("epoch", [0, *epochs]), linear_axis("", values), lines)
