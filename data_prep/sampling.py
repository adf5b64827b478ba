"""Downsampling and weighted sampling of training answers. An answer is one row's YES or NO for one label."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import count

import numpy as np
from numpy.typing import NDArray

from data_prep.rows import Row, annotated_matrix, label_matrix, label_of, membership

# A row's index, and the labels that it is asked about at one time. A label drawn twice is there twice.
Visit = tuple[int, list[int]]
# From this soft label up, a teacher's NO is a hard one.
_UNSURE = 0.1


@dataclass(frozen=True)
class Sampling:
    negative_share: float = 0.3
    hard_negative_share: float | None = None
    redraw_negatives: bool = False
    weighted: bool = True
    power: float = 1.0
    seed: int = 0


def downsample(candidates: NDArray[np.bool_], share: float, random: np.random.Generator) -> NDArray[np.bool_]:
    """Keep `share` of each label's candidates, and at least one."""
    kept = np.zeros_like(candidates)
    for label, column in enumerate(candidates.T):
        rows = np.flatnonzero(column)
        kept[random.permutation(rows)[: max(1, round(share * len(rows)))], label] = True
    return kept


def hard_cases(rows: Sequence[Row], labels: Sequence[str]) -> NDArray[np.bool_]:
    """Where a NO is not obvious: the row has some label, speaks of this one in another role, or its teacher wavered."""
    mentions = [
        {label_of(fact) for fact in row.get("votes", {})}
        | {label for label, soft in row.get("soft_labels", {}).items() if soft >= _UNSURE}
        for row in rows
    ]
    return membership(mentions, labels) | np.array([[bool(row["labels"])] for row in rows])


def weighted_draws(
    truth: NDArray[np.bool_], kept: NDArray[np.bool_], power: float, random: np.random.Generator
) -> NDArray[np.int_]:
    """How often each answer comes up in as many draws as were kept. At power 1, YES and NO are equally likely."""
    frequency = np.where(truth, (kept & truth).sum(axis=0), (kept & ~truth).sum(axis=0))
    weights = kept / np.maximum(frequency, 1) ** power
    return random.multinomial(kept.sum(), weights.ravel() / weights.sum()).reshape(truth.shape)


def epochs(rows: Sequence[Row], labels: Sequence[str], sampling: Sampling) -> Iterator[list[Visit]]:
    """One shuffled epoch after another, without end."""
    truth = label_matrix(rows, labels)
    is_no = annotated_matrix(rows, labels) & ~truth
    tiers = [(is_no, sampling.negative_share)]
    if sampling.hard_negative_share is not None:
        hard = hard_cases(rows, labels)
        tiers = [(is_no & ~hard, sampling.negative_share), (is_no & hard, sampling.hard_negative_share)]
    random = np.random.default_rng(sampling.seed)
    for epoch in count():
        if epoch == 0 or sampling.redraw_negatives:
            kept = np.any([truth, *(downsample(negatives, share, random) for negatives, share in tiers)], axis=0)
        draws = weighted_draws(truth, kept, sampling.power, random) if sampling.weighted else kept.astype(int)
        yield _visits(draws, random)


def _visits(draws: NDArray[np.int_], random: np.random.Generator) -> list[Visit]:
    """A row's answers stay together, so that it is encoded once.

    A visit holds no more answers than there are labels: a rare positive drawn fifty times would fill whole batches,
    and with one label every draw stands alone, as in plain weighted sampling.
    """
    width = draws.shape[1]
    visits = []
    for row, counts in enumerate(draws):
        asked = random.permutation(np.repeat(np.arange(width), counts)).tolist()
        visits += [(row, asked[start : start + width]) for start in range(0, len(asked), width)]
    return [visits[index] for index in random.permutation(len(visits))]
