"""Axes and lines for charts. The macros in `results_parts.html.jinja` draw them as inline SVG."""

import math
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

# The first few series each have a symbol, a colour and a dash pattern, so that colour is never the only signal.
SYMBOLS = "●■▲◆▼★"
_MAX_LISTED_VALUES = 8
_LOGARITHMIC_RATIO = 20
_MAX_STEPS = 5

Point = tuple[float, float]


class Axis(NamedTuple):
    title: str
    # The value and the text of each tick.
    ticks: list[tuple[Any, str]]
    # Where a value lies, from 0 to 1.
    place: Callable[[Any], float]


class ChartLine(NamedTuple):
    # Shown when the pointer is on it.
    title: str
    points: Sequence[Point]
    # The points that get the series' symbol.
    marks: Sequence[Point]


class LineChart(NamedTuple):
    x: Axis
    y: Axis
    lines: list[ChartLine]


class ParallelChart(NamedTuple):
    """Parallel coordinates: each line has a title, and a value for each axis."""

    axes: list[Axis]
    lines: list[tuple[str, list[Any]]]


def linear_axis(title: str, values: Sequence[float]) -> Axis:
    """It spans the values, in steps of 1, 2 or 5 times a power of ten."""
    low, high = min(values), max(values)
    if math.isclose(low, high, abs_tol=1e-9):
        low, high = max(low - 0.05, 0), high + 0.05
    power = 10 ** math.floor(math.log10((high - low) / _MAX_STEPS))
    step = next(power * factor for factor in (1, 2, 5, 10) if power * factor * _MAX_STEPS >= (high - low) * 0.999)
    counts = range(math.floor(round(low / step, 6)), math.ceil(round(high / step, 6)) + 1)
    ticks = [count * step for count in counts]
    start, span = ticks[0], ticks[-1] - ticks[0]
    return Axis(title, [(tick, f"{tick:g}") for tick in ticks], lambda value: (value - start) / span)


def unit_axis(title: str) -> Axis:
    return Axis(title, [(0, "0"), (0.5, "0.5"), (1, "1")], float)


def setting_axis(title: str, values: Sequence[Any], show: Callable[[Any], str]) -> Axis:
    """A few values are each listed. Many numbers get a scale, which is logarithmic if they span a wide range."""
    is_numeric = all(isinstance(value, int | float) for value in values)
    ordered = sorted(values) if is_numeric else sorted(values, key=show)
    listed = {show(value): value for value in ordered}
    if not is_numeric or len(listed) <= _MAX_LISTED_VALUES:
        places = {text: (index + 0.5) / len(listed) for index, text in enumerate(listed)}
        return Axis(title, [(value, text) for text, value in listed.items()], lambda value: places[show(value)])
    low, high = ordered[0], ordered[-1]
    if low <= 0 or high / low < _LOGARITHMIC_RATIO:
        return linear_axis(title, values)
    ticks = [low * (high / low) ** (step / 4) for step in range(5)]
    return Axis(
        f"{title} (log)", [(tick, f"{tick:.2g}") for tick in ticks], lambda value: math.log(value / low, high / low)
    )
