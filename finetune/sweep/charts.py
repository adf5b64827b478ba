"""Where the dashboard's axes and lines lie, each place a share from 0 to 1. The page draws them."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

from finetune.sweep.results import Sweep, Trial, show_setting

_MAX_LISTED_VALUES = 8
_LOGARITHMIC_RATIO = 20


class Axis(NamedTuple):
    title: str
    ticks: list[tuple[float, str]]
    places: list[float]


class LineChart(NamedTuple):
    across: Axis
    up: Axis
    lines: list[list[tuple[float, float]]]


def parallel_axes(sweep: Sweep) -> list[Axis]:
    """An axis for each varied key and one for the score, with a place on each for every ranked trial."""
    trials = sweep.ranked
    axes = [_setting_axis(key, [getattr(each.recipe, key) for each in trials]) for key in sweep.definition.varied]
    return [*axes, _linear_axis(sweep.definition.metric.name, [sweep.score(trial) for trial in trials])]


def line_chart(trials: Sequence[Trial], metric: str) -> LineChart:
    series = [[entry for entry in trial.history if metric in entry] for trial in trials]
    entries = [entry for each in series for entry in each]
    across = _linear_axis("epoch", [entry["epoch"] for entry in entries], from_zero=True)
    up = _linear_axis(metric, [entry[metric] for entry in entries])
    points = zip(across.places, up.places, strict=True)
    return LineChart(across, up, [[next(points) for _ in each] for each in series])


def _setting_axis(title: str, values: list[Any]) -> Axis:
    numeric = all(isinstance(value, int | float) for value in values)
    keys: list[Any] = values if numeric else [show_setting(value) for value in values]
    distinct = sorted(set(keys))
    if not numeric or len(distinct) <= _MAX_LISTED_VALUES:
        places = {key: (index + 0.5) / len(distinct) for index, key in enumerate(distinct)}
        return Axis(title, [(places[key], show_setting(key)) for key in distinct], [places[key] for key in keys])
    low, high = distinct[0], distinct[-1]
    if low <= 0 or high / low < _LOGARITHMIC_RATIO:
        return _linear_axis(title, values)
    ticks = [(step / 4, f"{low * (high / low) ** (step / 4):.2g}") for step in range(5)]
    return Axis(f"{title} (log)", ticks, [math.log(value / low, high / low) for value in values])


def _linear_axis(title: str, values: list[Any], from_zero: bool = False) -> Axis:
    from matplotlib.ticker import MaxNLocator  # Imported here so that a mistake in the file is reported at once.

    low, high = 0 if from_zero else min(values), max(values)
    if math.isclose(low, high, abs_tol=1e-9):
        low, high = max(low - 0.05, 0), high + 0.05
    ticks = [float(tick) for tick in MaxNLocator(5, steps=[1, 2, 5, 10]).tick_values(low, high)]
    start, span = ticks[0], ticks[-1] - ticks[0]
    labelled = [((tick - start) / span, f"{tick:g}") for tick in ticks]
    return Axis(title, labelled, [(value - start) / span for value in values])
