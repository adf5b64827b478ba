"""Decision thresholds, chosen on validation scores."""

from collections.abc import Hashable, Iterable, Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit, logit

# A label with this many validation positives gets a threshold halfway between its own and the shared one.
SHRINKAGE_POSITIVES = 10
# A sentence gives a group several positives at once, so each tells less.
_GROUP_SHRINKAGE_POSITIVES = 50
# The validation F1 that a tagger may give up for recall.
_F1_FOR_RECALL = 0.005
_FOLDS = 5


def choose_thresholds(truth: NDArray[np.bool_], scores: NDArray) -> NDArray:
    """One threshold per label. A score at or above it is a YES."""
    margins = _margins(scores)
    positives = truth.sum(axis=0)
    if not positives.any():
        return np.full(truth.shape[1], 0.5)
    trust = positives / (positives + SHRINKAGE_POSITIVES)
    shared = _best_cut(truth, margins, trust)
    own = [_best_cut(truth[:, [i]], margins[:, [i]], [1]) if count else shared for i, count in enumerate(positives)]
    return expit(trust * np.array(own) + (1 - trust) * shared)


def out_of_fold_thresholds(truth: NDArray[np.bool_], scores: NDArray, groups: NDArray[np.intp]) -> NDArray:
    """By row and label, for judging the validation rows themselves: each row's are chosen on other groups' rows."""
    folds = groups % _FOLDS
    return np.array([choose_thresholds(truth[folds != each], scores[folds != each]) for each in range(_FOLDS)])[folds]


def group_thresholds(truth: NDArray[np.bool_], scores: NDArray, groups: Sequence[Hashable]) -> NDArray:
    """One threshold per label, the same within each group, for the best micro F1."""
    margins = _margins(scores)
    if not truth.any():
        return np.full(truth.shape[1], 0.5)

    def pooled_cut(columns: list[int] | slice) -> float:
        return _best_cut(truth[:, columns].reshape(-1, 1), margins[:, columns].reshape(-1, 1), [1])

    shared = pooled_cut(slice(None))
    cuts = np.full(len(groups), shared)
    for group in set(groups):
        columns = [column for column, each in enumerate(groups) if each == group]
        if positives := truth[:, columns].sum():
            cuts[columns] += (pooled_cut(columns) - shared) * positives / (positives + _GROUP_SHRINKAGE_POSITIVES)
    return expit(cuts)


def generous_threshold(truth: NDArray[np.bool_], scores: NDArray) -> float:
    """The lowest cut for all labels whose micro F1 is about the best: a missed phrase hurts more than a wrong one."""
    proposed = scores > 0
    if not (truth & proposed).any():
        return 0.5
    order = np.argsort(-scores[proposed])
    f1 = 2 * truth[proposed][order].cumsum() / (np.arange(1, len(order) + 1) + truth.sum())
    return float(scores[proposed][order][np.flatnonzero(f1 >= f1.max() - _F1_FOR_RECALL)[-1]]) * 0.999


def _margins(scores: NDArray) -> NDArray:
    return logit(np.clip(scores.astype(np.float64), 1e-12, 1 - 1e-12))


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
