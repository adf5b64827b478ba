"""Precision, recall, F1 and average precision, under many weightings of policies at once; and the worst mistakes."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import zip_longest
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from data_prep.rows import Row, label_matrix

Floats = NDArray[np.float64]
MIN_POSITIVES = 10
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
    figures = measure(tally_labels(truth, predictions, one_group), np.ones((1, 1)))
    support, failed = truth.sum(axis=0), np.isnan(predictions.scores).sum(axis=0)
    return {
        **{name: defined(figures[name][0]) for name in OVERALL_FIGURES},
        "failed": int(failed.sum()),
        "attributes": {
            label: {
                **{name: defined(figures[name][0, column]) for name in LABEL_FIGURES},
                "support": int(support[column]),
                "thin": bool(support[column] < MIN_POSITIVES),
                "failed": int(failed[column]),
            }
            for column, label in enumerate(labels)
        },
    }


def defined(value: float) -> float | None:
    return None if np.isnan(value) else float(value)


def worst_mistakes(
    rows: Sequence[Row], labels: Sequence[str], predictions: Predictions, limit: int
) -> list[dict[str, Any]]:
    """Up to `limit` mistakes, false positives and misses in turn, each kind from its most confident down.

    One ranking for both would show only misses wherever thresholds are low.
    """
    truth, scores = label_matrix(rows, labels), predictions.scores
    wrong = (predictions.predicted != truth) & ~np.isnan(scores)
    false_positives = np.argwhere(wrong & ~truth)[np.argsort(-scores[wrong & ~truth], kind="stable")[:limit]]
    misses = np.argwhere(wrong & truth)[np.argsort(scores[wrong & truth], kind="stable")[:limit]]
    cells = [cell for pair in zip_longest(false_positives, misses) for cell in pair if cell is not None]
    return [
        {
            "policy_id": rows[row]["policy_id"],
            "segment_id": rows[row]["segment_id"],
            "label": labels[column],
            "truth": bool(truth[row, column]),
            "score": float(scores[row, column]),
            "text": rows[row]["text"],
        }
        for row, column in cells[:limit]
    ]


@dataclass(frozen=True)
class LabelTally:
    """One label's answers counted per group, so that weighting the groups is a matrix product.

    A level is a distinct score of a positive row, highest first: recall changes nowhere else.
    """

    outcomes: csr_array  # (hits, flagged, positives) x groups
    positives_by_level: csr_array  # levels x groups
    rows_by_level: csr_array  # levels x groups, each row at the first level that it reaches


def tally_labels(truth: NDArray[np.bool_], predictions: Predictions, groups: NDArray[np.intp]) -> list[LabelTally]:
    columns = zip(truth.T, predictions.scores.T, predictions.predicted.T, strict=True)
    return [_tally_label(actual, scores, predicted, groups) for actual, scores, predicted in columns]


def _tally_label(
    truth: NDArray[np.bool_], scores: NDArray[np.floating], predicted: NDArray[np.bool_], groups: NDArray[np.intp]
) -> LabelTally:
    group_count = int(groups.max(initial=0)) + 1
    answered = ~np.isnan(scores)
    positive, flagged = truth & answered, predicted & answered
    levels = np.unique(-scores[positive])
    level_of_row = np.searchsorted(levels, -scores)

    def count(lines: NDArray[np.intp], rows: NDArray[np.intp], height: int) -> csr_array:
        return csr_array((np.ones(len(rows)), (lines, groups[rows])), shape=(height, group_count))

    def count_by_level(chosen: NDArray[np.bool_]) -> csr_array:
        return count(level_of_row[chosen], np.flatnonzero(chosen), len(levels))

    outcome, rows = np.nonzero([positive & flagged, flagged, positive])
    return LabelTally(
        outcomes=count(outcome, rows, 3),
        positives_by_level=count_by_level(positive),
        rows_by_level=count_by_level(answered & (level_of_row < len(levels))),
    )


def measure(tallies: list[LabelTally], weights: Floats) -> dict[str, Floats]:
    """Every figure under each column of `weights` (groups x weightings, whole numbers), NaN where it is undefined.

    Per-label figures are weightings x labels; macro and micro figures are one per weighting.
    """
    hits, flagged, positives = np.stack([tally.outcomes @ weights for tally in tallies], axis=-1)
    f1 = _f1(hits, flagged, positives)
    average_precision = _ratio(np.stack([_precision_sum(tally, weights) for tally in tallies], axis=-1), positives)
    return {
        "macro_f1": _mean_of_defined(f1),
        "micro_f1": _f1(hits.sum(axis=1), flagged.sum(axis=1), positives.sum(axis=1)),
        "macro_average_precision": _mean_of_defined(average_precision),
        "f1": f1,
        # Flagging nothing when there was something to find scores 0, as in scikit-learn.
        "precision": np.where(flagged + positives > 0, hits / np.maximum(flagged, 1), np.nan),
        "recall": _ratio(hits, positives),
        "average_precision": average_precision,
    }


def _precision_sum(tally: LabelTally, weights: Floats) -> Floats:
    found = tally.positives_by_level @ weights
    ranked_so_far = (tally.rows_by_level @ weights).cumsum(axis=0)
    return (found * found.cumsum(axis=0) / np.maximum(ranked_so_far, 1)).sum(axis=0)


def _f1(hits: Floats, flagged: Floats, positives: Floats) -> Floats:
    return np.where(positives > 0, _ratio(2 * hits, flagged + positives), np.nan)


def _mean_of_defined(per_label: Floats) -> Floats:
    return _ratio(np.nansum(per_label, axis=1), np.isfinite(per_label).sum(axis=1))


def _ratio(above: Floats, below: Floats) -> Floats:
    return np.divide(above, below, out=np.full(above.shape, np.nan), where=below > 0)
