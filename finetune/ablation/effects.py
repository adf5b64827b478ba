"""What each factor does, from pairs of settings that differ in it alone."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from data_prep.rows import policy_groups
from finetune.ablation.settings import FACTORS, Setting, show_level
from finetune.ablation.trials import Trial
from finetune.evaluation.measures import Floats, measure, tally_label
from finetune.evaluation.metrics import RESAMPLES

_REPLY_ORDER = ("probability", "constrained", "free")


def factor_effects(trials: Mapping[Setting, Trial]) -> Iterator[dict[str, Any]]:
    """The mean change in macro F1 for each level, with a 95% interval from the same resamples of policies."""
    groups = policy_groups(next(iter(trials.values())).rows)
    count = groups.max() + 1
    weights = np.random.default_rng(0).multinomial(count, np.full(count, 1 / count), RESAMPLES).T.astype(np.float64)
    resampled = {setting: _macro_f1(trial, groups, weights) for setting, trial in trials.items()}
    for factor in FACTORS:
        for level, reference, pairs in _comparisons(list(trials), factor):
            gaps = np.mean([resampled[after] - resampled[before] for before, after in pairs], axis=0)
            yield {
                "factor": factor,
                "from": show_level(reference),
                "to": show_level(level),
                "pairs": len(pairs),
                "macro_f1": float(
                    np.mean([trials[after].macro_f1 - trials[before].macro_f1 for before, after in pairs])
                ),
                "macro_f1_interval": np.nanpercentile(gaps, [2.5, 97.5]).tolist() if count > 1 else None,
            }


def _comparisons(settings: list[Setting], factor: str) -> Iterator[tuple[Any, Any, list[tuple[Setting, Setting]]]]:
    """Each level against the one nearest the default that it has a pair with."""
    default = Setting.model_fields[factor].default
    distance: Any = _REPLY_ORDER.index if factor == "reply" else lambda level: abs(level - default)
    levels = sorted({getattr(setting, factor) for setting in settings}, key=distance)
    known = set(settings)
    for place, level in enumerate(levels):
        for reference in levels[:place]:
            twins = [
                (each.model_copy(update={factor: reference}), each)
                for each in settings
                if getattr(each, factor) == level
            ]
            if pairs := [pair for pair in twins if pair[0] in known]:
                yield level, reference, pairs
                break


def _macro_f1(trial: Trial, groups: Any, weights: Floats) -> Floats:
    predicted = trial.predictions.predicted
    columns = zip(trial.truth.T, predicted.T.astype(np.float64), predicted.T, strict=True)
    return measure([tally_label(*column, groups) for column in columns], weights)["macro_f1"]
