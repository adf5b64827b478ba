"""The rows that every setting is scored on."""

from collections.abc import Sequence
from itertools import chain, zip_longest

import numpy as np

from data_prep.rows import Row, label_matrix


def sample_rows(rows: Sequence[Row], labels: Sequence[str], size: int | None, share: float, seed: int) -> list[Row]:
    """`size` rows, a `share` of them positive as far as there are any. Labels take turns, so rare ones are not lost."""
    if size is None or size >= len(rows):
        return list(rows)
    order = np.random.default_rng(seed).permutation(len(rows))
    truth = label_matrix(rows, labels)[order]
    turns = chain.from_iterable(zip_longest(*(order[column] for column in truth.T)))
    positives = list(dict.fromkeys(index for index in turns if index is not None))
    negatives = list(order[~truth.any(axis=1)])
    chosen = positives[: max(round(size * share), size - len(negatives), 1)]
    return [rows[index] for index in sorted([*chosen, *negatives[: size - len(chosen)]])]
