"""Decision thresholds, chosen on validation scores."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit, logit

# A label with this many validation positives gets a threshold halfway between its own and the shared one.
SHRINKAGE_POSITIVES = 10
# The validation F1 that a tagger may give up for recall.
_F1_FOR_RECALL = 0.005


def choose_thresholds(truth: NDArray[np.bool_], scores: NDArray) -> NDArray:
    """One threshold per label. A score at or above it is a YES."""
    margins = logit(np.clip(scores.astype(np.float64), 1e-12, 1 - 1e-12))
    positives = truth.sum(axis=0)
    if not positives.any():
        return np.full(truth.shape[1], 0.5)
    trust = positives / (positives + SHRINKAGE_POSITIVES)
    shared = _best_cut(truth, margins, trust)
    own = [_best_cut(truth[:, [i]], margins[:, [i]], [1]) if count else shared for i, count in enumerate(positives)]
    return expit(trust * np.array(own) + (1 - trust) * shared)


def generous_threshold(truth: NDArray[np.bool_], scores: NDArray) -> float:
    """The lowest cut for all labels whose micro F1 is about the best: a missed phrase hurts more than a wrong one."""
    proposed = scores > 0
    if not (truth & proposed).any():
        return 0.5
    order = np.argsort(-scores[proposed])
    f1 = 2 * truth[proposed][order].cumsum() / (np.arange(1, len(order) + 1) + truth.sum())
    return float(scores[proposed][order][np.flatnonzero(f1 >= f1.max() - _F1_FOR_RECALL)[-1]]) * 0.999


def _best_cut(truth: NDArray[np.bool_], margins: NDArray, weights: Iterable[float]) -> float:
    """The cut with the best weighted mean F1 over the columns, midway between two margins."""
    levels = np.unique(margins)
    cuts = np.concatenate([[levels[0] - 1e-6], (levels[1:] + levels[:-1]) / 2])
    f1 = np.zeros(len(cuts))
    for is_positive, column, weight in zip(truth.T, margins.T, weights, strict=True):
        if is_positive.any():
            predicted = len(column) - np.searchsorted(np.sort(column), cuts)
            hits = is_positive.sum() - np.searchsorted(np.sort(column[is_positive]), cuts)
            f1 += weight * 2 * hits / (predicted + is_positive.sum())
    best = np.flatnonzero(f1 >= f1.max() - 1e-12)
    return float(cuts[best[len(best) // 2]])
