"""Precision-recall curves as inline SVG."""

import io
import re
from collections.abc import Sequence
from itertools import cycle
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray


class Style(NamedTuple):
    """How a system is drawn. Line and marker differ too, so that colour is never the only signal."""

    colour: str
    line: str
    marker: str
    symbol: str


class Curve(NamedTuple):
    scores: NDArray[np.floating]
    precision: float | None
    recall: float | None


STYLES = (
    Style("#1558b0", "solid", "o", "●"),
    Style("#b8560f", "dashed", "s", "■"),
    Style("#59626e", "dotted", "^", "▲"),
    Style("#0b7a5c", "dashed", "D", "◆"),
)
TICKS = (0, 0.5, 1)


def draw_curves(truth: NDArray[np.bool_], curves: Sequence[Curve], chart_id: str) -> str:
    """One label's chart. Names are left to the page, so nothing that a user wrote reaches matplotlib."""
    # Imported here so that a terminal report does not wait for them.
    import matplotlib.style
    from matplotlib.figure import Figure
    from sklearn.metrics import precision_recall_curve

    settings: dict[Any, Any] = {
        "svg.fonttype": "none",
        "svg.hashsalt": chart_id,
        "font.size": 9,
        "axes.edgecolor": "#9aa3ae",
    }
    with matplotlib.style.context(settings, after_reset=True):
        figure = Figure(figsize=(2.7, 2.4))
        axes = figure.add_axes((0.19, 0.18, 0.78, 0.79))
        axes.set(xlim=(-0.04, 1.04), ylim=(-0.04, 1.04), xticks=TICKS, yticks=TICKS)
        axes.set(xlabel="Recall", ylabel="Precision")
        axes.spines[["top", "right"]].set_visible(False)
        axes.tick_params(length=0)
        axes.grid(color="#e6e9ed")
        for order, (curve, style) in enumerate(zip(curves, cycle(STYLES))):
            if curve.recall is None or curve.precision is None:
                continue
            answered = ~np.isnan(curve.scores)
            precision, recall, _ = precision_recall_curve(truth[answered], curve.scores[answered])
            depth = 2 * len(curves) - order
            axes.step(recall, precision, where="post", color=style.colour, linestyle=style.line, zorder=depth)
            axes.scatter(
                curve.recall,
                curve.precision,
                60,
                style.colour,
                marker=style.marker,
                edgecolors="white",
                zorder=2 * depth,
            )
        svg = io.StringIO()
        figure.savefig(svg, format="svg", metadata=dict.fromkeys(("Creator", "Date", "Format", "Type")))
    # Every chart numbers its groups alike, and ids must be unique in a page.
    return re.sub(r'<g id="[^"]*"', "<g", svg.getvalue()[svg.getvalue().index("<svg") :])
