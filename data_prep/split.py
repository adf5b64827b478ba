"""Stratified splits that keep groups of rows together."""

from collections.abc import Sequence
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from data_prep.errors import InputError
from data_prep.rows import Row, label_matrix, policy_groups

SplitBy = Literal["policy", "segment"]
Splits = dict[str, list[Row]]

SHARES = {"train": 0.6, "validation": 0.2, "test": 0.2}
_SWAP_CANDIDATES = 256
_MAX_SWEEPS = 20


def split_rows(rows: Sequence[Row], labels: Sequence[str], by: SplitBy = "policy", seed: int = 0) -> Splits:
    parts = partition(rows, labels, list(SHARES.values()), by, seed)
    return dict(zip(SHARES, parts, strict=True))


def complete_splits(given: Splits, labels: Sequence[str], by: SplitBy = "policy", seed: int = 0) -> Splits:
    """Keep the splits that came with the data, and take those that are missing out of its training rows."""
    missing = [name for name in SHARES if name != "train" and not given.get(name)]
    if len(missing) == 2:
        return split_rows(given["train"], labels, by, seed)
    if missing:
        train, carved = partition(given["train"], labels, [0.8, 0.2], by, seed)
        given = given | {"train": train, missing[0]: carved}
    return {name: given[name] for name in SHARES}


def fold_splits(rows: Sequence[Row], labels: Sequence[str], folds: int, by: SplitBy, seed: int) -> list[Splits]:
    """Each row is tested once. A fifth of each fold's other rows is its validation set."""
    tests = partition(rows, labels, [1 / folds] * folds, by, seed)
    splits = []
    for test in tests:
        others = [row for part in tests if part is not test for row in part]
        train, validation = partition(others, labels, [0.8, 0.2], by, seed)
        splits.append({"train": train, "validation": validation, "test": test})
    return splits


def partition(
    rows: Sequence[Row], labels: Sequence[str], shares: Sequence[float], by: SplitBy, seed: int
) -> list[list[Row]]:
    """Parts that hold their share of the rows, and of every label's positives as far as the groups allow."""
    groups = policy_groups(rows) if by == "policy" else np.arange(len(rows))
    group_count = len(set(groups.tolist()))
    if group_count < len(shares):
        raise InputError(f"cannot split by {by} into {len(shares)} parts: the data has only {group_count}")
    # One column per label, then rows and groups, each as a share of its total, so that rare labels count equally.
    counts = np.zeros((group_count, len(labels) + 2))
    np.add.at(counts[:, :-1], groups, np.column_stack([label_matrix(rows, labels), np.ones(len(rows))]))
    counts[:, -1] = 1
    counts /= np.maximum(counts.sum(axis=0), 1)
    counts[:, -2] *= 2 * np.sqrt(len(labels))
    part_of_row = _balance(counts, np.asarray(shares), np.random.default_rng(seed))[groups]
    return [[rows[index] for index in np.flatnonzero(part_of_row == part).tolist()] for part in range(len(shares))]


def _balance(counts: NDArray, shares: NDArray, random: np.random.Generator) -> NDArray:
    """Deal the groups at random, then move and swap them while the squared distance from the shares falls."""
    group_count, part_count = len(counts), len(shares)
    parts = np.searchsorted(np.cumsum(shares), (np.arange(group_count) + 0.5) / group_count)
    if len(set(parts.tolist())) < part_count:
        parts = np.arange(group_count) % part_count
    parts = random.permutation(parts)
    sizes = np.bincount(parts)
    surplus = np.stack([counts[parts == part].sum(axis=0) for part in range(part_count)])
    surplus -= np.outer(shares, counts.sum(axis=0))

    for _ in range(_MAX_SWEEPS):
        improved = False
        for group in random.permutation(group_count):
            home = parts[group]
            partners = random.integers(group_count, size=_SWAP_CANDIDATES)
            # The first candidates are plain moves, with nothing coming back.
            away = np.concatenate([np.arange(part_count), parts[partners]])
            moved = counts[group] - np.concatenate([np.zeros_like(surplus), counts[partners]])
            change = (moved * (surplus[away] - surplus[home] + moved)).sum(axis=1)
            change[away == home] = 0
            if sizes[home] == 1:
                change[:part_count] = 0
            best = int(change.argmin())
            if change[best] > -1e-12:
                continue
            improved = True
            surplus[home] -= moved[best]
            surplus[away[best]] += moved[best]
            parts[group] = away[best]
            if best >= part_count:
                parts[partners[best - part_count]] = home
            else:
                sizes[home] -= 1
                sizes[best] += 1
        if not improved:
            break
    return parts
