"""One system's answers on one split, the figures that follow from them, and each factor's effect on those."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from data_prep.rows import Row, label_matrix, policy_groups
from finetune.ablation.definition import FACTORS, PromptSetting, show_level
from finetune.endpoints.exchange import Reply
from finetune.endpoints.scorer import ScoredReplies
from finetune.evaluation.intervals import Estimate
from finetune.evaluation.metrics import Predictions, summarise
from finetune.evaluation.thresholds import choose_thresholds, out_of_fold_thresholds

_REPLY_ORDER = ("probability", "constrained", "free")


@dataclass(frozen=True)
class AblationTrial:
    rows: Sequence[Row]
    labels: list[str]
    # Rows x labels, NaN where there is no answer.
    scores: NDArray
    # Whether the scores are probabilities, which need thresholds, rather than answers.
    is_graded: bool = True
    # The same system's validation trial, if this is its test.
    chosen_on: "AblationTrial | None" = None
    replies: Sequence[Reply] = ()
    problems: Sequence[str | None] = ()

    @classmethod
    def of_replies(
        cls, rows: Sequence[Row], labels: list[str], answered: ScoredReplies, chosen_on: "AblationTrial | None"
    ) -> Self:
        scores, replies, problems = answered
        # A server may ignore the request for logprobs.
        is_graded = any(reply.probability is not None for reply in (chosen_on.replies if chosen_on else replies))
        return cls(rows, labels, scores, is_graded, chosen_on, replies, problems)

    @cached_property
    def truth(self) -> NDArray[np.bool_]:
        return label_matrix(self.rows, self.labels)

    @cached_property
    def predictions(self) -> Predictions:
        """A missing answer counts as the wrong one. Left out, it would let a setting win by failing on hard rows."""
        missing = np.isnan(self.scores)
        return Predictions(self._wrong_where_missing, np.where(missing, ~self.truth, self.scores >= self.thresholds))

    @property
    def _wrong_where_missing(self) -> NDArray:
        return np.where(np.isnan(self.scores), ~self.truth, self.scores)

    @cached_property
    def thresholds(self) -> NDArray:
        """One per label for a test. On validation, each row's come from other policies: a threshold fitted to the
        rows that it is judged on would favour probabilities over generated answers."""
        if not self.is_graded:
            return np.full(len(self.labels), 0.5)
        if self.chosen_on:
            return choose_thresholds(self.chosen_on.truth, self.chosen_on._wrong_where_missing)
        return out_of_fold_thresholds(self.truth, self._wrong_where_missing, policy_groups(self.rows))

    @cached_property
    def macro_f1(self) -> float:
        return summarise(self.truth, self.predictions, self.labels)["macro_f1"]

    def completed(self, summary: dict[str, Any]) -> dict[str, Any]:
        """A summary of `predictions`, with what was missing and what a prompt cost."""
        answered = summarise(self.truth, Predictions(self.scores, self.predictions.predicted), self.labels)
        for label, figures in summary["attributes"].items():
            figures["failed"] = answered["attributes"][label]["failed"]
        return {
            **summary,
            "answers": self.scores.size,
            "failed": answered["failed"],
            "problems": dict(Counter(filter(None, self.problems))),
            "macro_f1_of_answered": answered["macro_f1"],
            "prompts": len(self.replies),
            "per_prompt": {cost: self._mean(cost) for cost in ("seconds", "prompt_tokens", "reply_tokens")},
        }

    def _mean(self, cost: str) -> float | None:
        known = [value for reply in self.replies if (value := getattr(reply, cost)) is not None]
        return float(np.mean(known)) if known else None


def factor_effects(trials: Mapping[PromptSetting, AblationTrial]) -> Iterator[dict[str, Any]]:
    """The mean change in macro F1 for each level, with a 95% interval from the same resamples of policies."""
    groups = policy_groups(next(iter(trials.values())).rows)
    estimates = {setting: Estimate.of(trial.truth, trial.predictions, groups) for setting, trial in trials.items()}
    for factor in FACTORS:
        for level, reference, pairs in _comparisons(list(trials), factor):
            effect = Estimate.mean([estimates[after] - estimates[before] for before, after in pairs])
            levels = {"factor": factor, "from": show_level(reference), "to": show_level(level)}
            yield {**levels, "pairs": len(pairs), **effect.figures(["macro_f1"])}


def _comparisons(
    settings: list[PromptSetting], factor: str
) -> Iterator[tuple[Any, Any, list[tuple[PromptSetting, PromptSetting]]]]:
    """Each level against the one nearest the default that it has a pair with."""
    default = PromptSetting.model_fields[factor].default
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
