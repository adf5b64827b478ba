"""A sweep as one self-contained page."""

from pathlib import Path

from finetune import evaluation
from finetune.display.pages import templates
from finetune.evaluation.curves import STYLES
from finetune.sweep.charts import line_chart, parallel_axes
from finetune.sweep.results import F1, Sweep, show_score

_CURVES = {"Training loss": "loss", "Validation macro F1": F1}


def render_dashboard(sweep: Sweep) -> str:
    pages = templates(Path(__file__).parent, Path(evaluation.__file__).parent)
    ranked = sweep.ranked
    return pages.get_template("dashboard.html.jinja").render(
        sweep=sweep,
        definition=sweep.definition,
        ranked=ranked,
        styles=STYLES,
        show_score=show_score,
        axes=parallel_axes(sweep) if ranked else [],
        curves={title: line_chart(ranked, metric) for title, metric in _CURVES.items() if ranked},
    )
