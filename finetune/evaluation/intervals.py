"""Bootstrap intervals from resampling policies: for a system's figures, and for paired differences between systems."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from data_prep.rows import Row, label_matrix, policy_groups
from finetune.evaluation.metrics import (
    LABEL_FIGURES,
    OVERALL_FIGURES,
    Floats,
    Predictions,
    defined,
    measure,
    summarise,
    tally_labels,
)

RESAMPLES = 1000
MAX_BATCH_CELLS = 2_000_000


@dataclass(frozen=True)
class Estimate:
    """Every figure, on the rows as they are and then in each resample. Per-label figures have a column per label."""

    values: dict[str, Floats]

    @classmethod
    def of(cls, truth: NDArray[np.bool_], predictions: Predictions, groups: NDArray[np.intp], seed: int = 0) -> Self:
        """One seed gives every system the same resamples, which pairs them."""
        tallies = tally_labels(truth, predictions, groups)
        batches = [measure(tallies, weights) for weights in _group_weights(groups, seed)]
        return cls({name: np.concatenate([batch[name] for batch in batches]) for name in batches[0]})

    @classmethod
    def mean(cls, estimates: Sequence[Self]) -> Self:
        return cls({name: np.mean([each.values[name] for each in estimates], axis=0) for name in estimates[0].values})

    @classmethod
    def mean_over_seeds(cls, estimates: Sequence[Self], random: np.random.Generator) -> Self:
        """Each resample also draws its seeds anew, so that the interval covers the variance between seeds too."""
        count, length = len(estimates), len(estimates[0].values["macro_f1"])
        drawn = random.integers(count, size=(count, length))
        drawn[:, 0] = range(count)
        stacked = {name: np.stack([each.values[name] for each in estimates]) for name in estimates[0].values}
        return cls({name: values[drawn, np.arange(length)].mean(axis=0) for name, values in stacked.items()})

    def __sub__(self, other: Self) -> Self:
        return type(self)({name: values - other.values[name] for name, values in self.values.items()})

    def figures(self, names: Sequence[str], column: int | None = None) -> dict[str, Any]:
        """Each named figure, and its 95% interval as `NAME_interval`. What is undefined is None."""
        figures: dict[str, Any] = {}
        for name in names:
            values = self.values[name] if column is None else self.values[name][:, column]
            # A resample that drew none of a rare label's positives has no F1 for it. A 0 would drag the interval down.
            resampled = values[1:][~np.isnan(values[1:])]
            figures[name] = defined(values[0])
            figures[f"{name}_interval"] = np.percentile(resampled, [2.5, 97.5]).tolist() if len(resampled) else None
        return figures


def compare_systems(
    rows: Sequence[Row], labels: Sequence[str], systems: Mapping[str, Sequence[Predictions]], seed: int = 0
) -> dict[str, Any]:
    """Each system's figures with their intervals, and the first system's paired F1 difference from each other one.

    A system has predictions for each seed that it was trained with. Its figures are their means.
    """
    truth, groups = label_matrix(rows, labels), policy_groups(rows)
    seed_draws = np.random.default_rng([seed, 1])
    summaries, estimates = {}, {}
    for name, by_seed in systems.items():
        estimate = Estimate.mean_over_seeds([Estimate.of(truth, each, groups, seed) for each in by_seed], seed_draws)
        own = [summarise(truth, each, labels) for each in by_seed]
        attributes = {
            label: own[0]["attributes"][label]
            | estimate.figures(LABEL_FIGURES, column)
            | _spread([each["attributes"][label] for each in own], ["f1"])
            for column, label in enumerate(labels)
        }
        overall = estimate.figures(OVERALL_FIGURES) | _spread(own, OVERALL_FIGURES)
        summaries[name], estimates[name] = own[0] | overall | {"attributes": attributes}, estimate

    first, *others = systems
    differences = {}
    for other in others:
        gap = estimates[first] - estimates[other]
        attributes = {label: gap.figures(["f1"], column) for column, label in enumerate(labels)}
        differences[f"{first}-{other}"] = gap.figures(["macro_f1", "micro_f1"]) | {"attributes": attributes}
    return {"systems": summaries, "differences": differences}


def _spread(by_seed: list[dict[str, Any]], names: Sequence[str]) -> dict[str, Any]:
    spread: dict[str, Any] = {}
    for name in names if len(by_seed) > 1 else ():
        spread[f"{name}_by_seed"] = values = [each[name] for each in by_seed]
        spread[f"{name}_sd"] = None if None in values else float(np.std(values, ddof=1))
    return spread


def _group_weights(groups: NDArray[np.intp], seed: int) -> Iterator[Floats]:
    """How often each group counts, groups x weightings: once each, and then as drawn, in batches of bounded size."""
    count = int(groups.max(initial=0)) + 1
    yield np.ones((count, 1))
    if count == 1:  # One policy says nothing of how policies vary.
        return
    random = np.random.default_rng(seed)
    batch_size = max(1, MAX_BATCH_CELLS // len(groups))
    for start in range(0, RESAMPLES, batch_size):
        draws = random.integers(count, size=(min(batch_size, RESAMPLES - start), count))
        yield np.stack([np.bincount(draw, minlength=count) for draw in draws], axis=1, dtype=np.float64)
