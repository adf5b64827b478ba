"""Decision thresholds, chosen on validation scores."""

from collections.abc import Hashable, Iterable, Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit, logit

# A label with this many validation positives gets a threshold halfway between its own and the shared one.
SHRINKAGE_POSITIVES = 10
# F1 is smoothed over this share of the spread of a label's positives, in log odds. It was chosen on validation rows.
_SMOOTHING = 0.1
_CANDIDATES = 512
# A group's positives are correlated, as one sentence gives several, so it needs more of them.
_GROUP_SHRINKAGE_POSITIVES = 50
# The validation F1 that a tagger may give up for recall.
_F1_FOR_RECALL = 0.005
_FOLDS = 5


def choose_thresholds(truth: NDArray[np.bool_], scores: NDArray, smooth: bool = False) -> NDArray:
    """One threshold per label. A score at or above it is a YES."""
    margins = _margins(scores)
    positives = truth.sum(axis=0)
    if not positives.any():
        return np.full(truth.shape[1], 0.5)
    own_weight = positives / (positives + SHRINKAGE_POSITIVES)
    if smooth:
        candidates, f1 = _smoothed_f1(truth, margins)
        shared, *own = (_middle_of_best(candidates, each) for each in (own_weight @ f1, *f1))
    else:
        shared = _best_threshold(truth, margins, own_weight)
        own = [
            _best_threshold(truth[:, [i]], margins[:, [i]], [1]) if count else shared
            for i, count in enumerate(positives)
        ]
    return expit(own_weight * np.array(own) + (1 - own_weight) * shared)


def choose_shared_threshold(truth: NDArray[np.bool_], scores: NDArray, smooth: bool = False) -> NDArray:
    """The same threshold for every label, for the best micro F1."""
    return choose_thresholds(truth.reshape(-1, 1), scores.reshape(-1, 1), smooth).repeat(truth.shape[1])


def out_of_fold_thresholds(truth: NDArray[np.bool_], scores: NDArray, groups: NDArray[np.intp]) -> NDArray:
    """By row and label, for judging the validation rows themselves: each row's are chosen on other groups' rows."""
    folds = groups % _FOLDS
    return np.array([choose_thresholds(truth[folds != each], scores[folds != each]) for each in range(_FOLDS)])[folds]


def group_thresholds(truth: NDArray[np.bool_], scores: NDArray, groups: Sequence[Hashable]) -> NDArray:
    """One threshold per label, the same within each group, for the best micro F1."""
    margins = _margins(scores)
    if not truth.any():
        return np.full(truth.shape[1], 0.5)

    def pooled_threshold(columns: list[int] | slice) -> float:
        return _best_threshold(truth[:, columns].reshape(-1, 1), margins[:, columns].reshape(-1, 1), [1])

    shared = pooled_threshold(slice(None))
    thresholds = np.full(len(groups), shared)
    for group in set(groups):
        columns = [column for column, each in enumerate(groups) if each == group]
        if positives := truth[:, columns].sum():
            thresholds[columns] += (
                (pooled_threshold(columns) - shared) * positives / (positives + _GROUP_SHRINKAGE_POSITIVES)
            )
    return expit(thresholds)


def high_recall_threshold(truth: NDArray[np.bool_], scores: NDArray) -> float:
    """The lowest shared threshold with nearly the best micro F1: a missed phrase costs more than a wrong one."""
    proposed = scores > 0
    if not (truth & proposed).any():
        return 0.5
    order = np.argsort(-scores[proposed])
    f1 = 2 * truth[proposed][order].cumsum() / (np.arange(1, len(order) + 1) + truth.sum())
    return float(scores[proposed][order][np.flatnonzero(f1 >= f1.max() - _F1_FOR_RECALL)[-1]]) * 0.999


def _margins(scores: NDArray) -> NDArray:
    return logit(np.clip(scores.astype(np.float64), 1e-12, 1 - 1e-12))


def _best_threshold(truth: NDArray[np.bool_], margins: NDArray, weights: Iterable[float]) -> float:
    """The logit threshold with the best weighted mean F1 over the columns, midway between two margins."""
    levels = np.unique(margins)
    thresholds = np.concatenate([[levels[0] - 1e-6], (levels[1:] + levels[:-1]) / 2])
    f1 = np.zeros(len(thresholds))
    for is_positive, column, weight in zip(truth.T, margins.T, weights, strict=True):
        if is_positive.any():
            predicted = len(column) - np.searchsorted(np.sort(column), thresholds)
            hits = is_positive.sum() - np.searchsorted(np.sort(column[is_positive]), thresholds)
            f1 += weight * 2 * hits / (predicted + is_positive.sum())
    return _middle_of_best(thresholds, f1)


def _smoothed_f1(truth: NDArray[np.bool_], margins: NDArray) -> tuple[NDArray, NDArray]:
    """Candidate logit thresholds, and F1 by label and candidate. A margin near a threshold counts partly on each side.

    Exact F1 jumps at each of a few positives, and its highest peak is mostly chance.
    """
    edges = np.histogram_bin_edges(margins, _CANDIDATES)
    centres, step = (edges[1:] + edges[:-1]) / 2, edges[1] - edges[0]
    of_positives = [column[is_positive] for column, is_positive in zip(margins.T, truth.T, strict=True)]
    spread = np.concatenate([each - each.mean() for each in of_positives if each.size]).std()
    width = max(_SMOOTHING * spread, step / 2)
    # The first says YES to everything.
    candidates = np.concatenate([[edges[0] - 10 * width], centres])
    accepted = expit((centres[:, None] - candidates) / width)
    predicted, hits = (
        np.array([np.histogram(each, edges)[0] for each in by_label]) @ accepted
        for by_label in (margins.T, of_positives)
    )
    return candidates, 2 * hits / (predicted + truth.sum(axis=0)[:, None]).clip(min=1e-9)


def _middle_of_best(thresholds: NDArray, f1: NDArray) -> float:
    best = np.flatnonzero(f1 >= f1.max() - 1e-12)
    return float(thresholds[best[len(best) // 2]])
