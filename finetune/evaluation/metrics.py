"""How good each system is, how sure that is, and whether the first beats the others."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from data_prep.rows import Row, label_matrix, policy_groups
from finetune.evaluation.measures import Floats, LabelTally, measure, tally_label

MIN_POSITIVES = 10
RESAMPLES = 1000
MAX_BATCH_CELLS = 2_000_000
OVERALL_FIGURES = ("macro_f1", "micro_f1", "macro_average_precision")
LABEL_FIGURES = ("f1", "precision", "recall", "average_precision")


@dataclass(frozen=True)
class Predictions:
    """A system's answers, rows x labels. A NaN score is a failed request or an unreadable reply."""

    scores: NDArray[np.floating]
    predicted: NDArray[np.bool_]


def summarise(truth: NDArray[np.bool_], predictions: Predictions, labels: Sequence[str]) -> dict[str, Any]:
    """Point estimates, None where undefined. Failed answers are counted, and left out of every figure."""
    one_group = np.zeros(len(truth), dtype=np.intp)
    figures = measure(_tally(truth, predictions, one_group), np.ones((1, 1)))
    support, failed = truth.sum(axis=0), np.isnan(predictions.scores).sum(axis=0)
    return {
        **{name: _number(figures[name][0]) for name in OVERALL_FIGURES},
        "failed": int(failed.sum()),
        "attributes": {
            label: {
                **{name: _number(figures[name][0, column]) for name in LABEL_FIGURES},
                "support": int(support[column]),
                "thin": bool(support[column] < MIN_POSITIVES),
                "failed": int(failed[column]),
            }
            for column, label in enumerate(labels)
        },
    }


def compare(
    rows: Sequence[Row], labels: Sequence[str], systems: dict[str, Predictions], seed: int = 0
) -> dict[str, Any]:
    """Each system's summary with 95% intervals, and the first system's paired F1 difference from each other one."""
    truth = label_matrix(rows, labels)
    summaries = {name: summarise(truth, predictions, labels) for name, predictions in systems.items()}
    resampled = {
        name: _resample(truth, predictions, policy_groups(rows), seed) for name, predictions in systems.items()
    }
    for name, summary in summaries.items():
        summary.update({f"{figure}_interval": _interval(resampled[name][figure]) for figure in OVERALL_FIGURES})
        for column, label in enumerate(labels):
            for figure in LABEL_FIGURES:
                summary["attributes"][label][f"{figure}_interval"] = _interval(resampled[name][figure][:, column])

    first, *others = systems
    differences = {}
    for other in others:
        ours, theirs = summaries[first], summaries[other]
        gaps = {figure: values - resampled[other][figure] for figure, values in resampled[first].items()}
        differences[f"{first}-{other}"] = {
            **_difference("macro_f1", ours, theirs, gaps["macro_f1"]),
            **_difference("micro_f1", ours, theirs, gaps["micro_f1"]),
            "attributes": {
                label: _difference("f1", ours["attributes"][label], theirs["attributes"][label], gaps["f1"][:, column])
                for column, label in enumerate(labels)
            },
        }
    return {"systems": summaries, "differences": differences}


def _tally(truth: NDArray[np.bool_], predictions: Predictions, groups: NDArray[np.intp]) -> list[LabelTally]:
    columns = zip(truth.T, predictions.scores.T, predictions.predicted.T, strict=True)
    return [tally_label(actual, scores, predicted, groups) for actual, scores, predicted in columns]


def _resample(
    truth: NDArray[np.bool_], predictions: Predictions, groups: NDArray[np.intp], seed: int
) -> dict[str, Floats]:
    """Every figure in every resample. One seed gives every system the same resamples, which pairs them."""
    tallies = _tally(truth, predictions, groups)
    batches = [measure(tallies, weights) for weights in _draw_groups(groups, seed)]
    return {figure: np.concatenate([batch[figure] for batch in batches]) for figure in batches[0]}


def _draw_groups(groups: NDArray[np.intp], seed: int) -> Iterator[Floats]:
    """How often each group is drawn, groups x resamples, in batches of bounded size."""
    count = int(groups.max(initial=0)) + 1
    if count == 1:
        # One policy says nothing of how policies vary: an empty resample leaves every interval undefined.
        yield np.zeros((1, 1))
        return
    random = np.random.default_rng(seed)
    batch_size = max(1, MAX_BATCH_CELLS // len(groups))
    for start in range(0, RESAMPLES, batch_size):
        draws = random.integers(count, size=(min(batch_size, RESAMPLES - start), count))
        yield np.stack([np.bincount(draw, minlength=count) for draw in draws], axis=1, dtype=np.float64)


def _difference(figure: str, ours: dict[str, Any], theirs: dict[str, Any], gaps: Floats) -> dict[str, Any]:
    gap = None if ours[figure] is None or theirs[figure] is None else ours[figure] - theirs[figure]
    return {figure: gap, f"{figure}_interval": _interval(gaps)}


def _interval(values: Floats) -> list[float] | None:
    # A resample that drew none of a rare label's positives has no F1 for it. Calling that 0 would drag the interval.
    defined = values[~np.isnan(values)]
    return np.percentile(defined, [2.5, 97.5]).tolist() if len(defined) else None


def _number(value: float) -> float | None:
    return None if np.isnan(value) else float(value)
