"""One system's answers on one split, and the decisions and figures that follow from them."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from data_prep.rows import Row, label_matrix, policy_groups
from finetune.endpoints.answers import read_answers
from finetune.endpoints.exchange import Reply, Request
from finetune.evaluation.metrics import Predictions, summarise
from finetune.evaluation.thresholds import choose_thresholds

THRESHOLD_FOLDS = 5


@dataclass(frozen=True)
class Trial:
    rows: Sequence[Row]
    labels: list[str]
    # Rows x labels, NaN where there is no answer.
    scores: NDArray
    # Whether the scores are probabilities, which need thresholds, rather than answers.
    is_graded: bool = True
    # The same system's validation trial, if this is its test.
    chosen_on: "Trial | None" = None
    replies: Sequence[Reply] = ()
    problems: Sequence[str | None] = ()

    @classmethod
    def of_replies(
        cls,
        rows: Sequence[Row],
        labels: list[str],
        requests: Sequence[Request],
        replies: Sequence[Reply],
        chosen_on: "Trial | None",
    ) -> Self:
        per_row = len(requests) // len(rows)
        answers = [
            answer
            for index, (request, reply) in enumerate(zip(requests, replies, strict=True))
            for answer in read_answers(reply, request.form, rows[index // per_row]["text"])
        ]
        scores = np.array([answer.score for answer in answers]).reshape(len(rows), len(labels))
        # A server may ignore the request for logprobs.
        is_graded = any(reply.probability is not None for reply in (chosen_on.replies if chosen_on else replies))
        return cls(rows, labels, scores, is_graded, chosen_on, replies, [answer.problem for answer in answers])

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
        folds = policy_groups(self.rows) % THRESHOLD_FOLDS
        scores = self._wrong_where_missing
        by_fold = [
            choose_thresholds(self.truth[folds != each], scores[folds != each]) for each in range(THRESHOLD_FOLDS)
        ]
        return np.array(by_fold)[folds]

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
