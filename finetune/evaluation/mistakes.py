"""The wrong answers that a system was surest of."""

from collections.abc import Sequence
from itertools import zip_longest
from typing import Any

import numpy as np

from data_prep.rows import Row, label_matrix
from finetune.evaluation.metrics import Predictions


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
