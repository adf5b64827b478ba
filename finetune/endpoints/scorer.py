"""A prompted model as a `Scorer`, whether it is behind an endpoint or on this machine."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from finetune.endpoints.cache import ReplyCache, ask
from finetune.endpoints.exchange import ChatModel, Reply, ReplyFormat, ReplyKind, Request
from finetune.endpoints.replies import read_answers
from finetune.spec import Question


@dataclass(frozen=True)
class Prompting:
    """What is asked about each text, and how the replies are decoded."""

    questions: Mapping[ReplyFormat, Question]
    kind: ReplyKind
    temperature: float = 0
    top_p: float = 1
    seed: int = 0

    def requests(self, texts: Sequence[str]) -> list[Request]:
        """Text by text, and in the questions' order."""
        decoding = self.kind, self.temperature, self.top_p, self.seed
        return [
            Request((question.before + text.strip() + question.after).strip(), form, *decoding)
            for text in texts
            for form, question in self.questions.items()
        ]


class ScoredReplies(NamedTuple):
    # Texts x labels: a probability, 0 or 1 without logprobs, and NaN for no answer.
    scores: NDArray
    replies: Sequence[Reply]
    # Why each score is missing, if it is, in the order of the flattened scores.
    problems: Sequence[str | None]


@dataclass(frozen=True)
class PromptedScorer:
    model: ChatModel
    prompting: Prompting
    cache: ReplyCache

    def __call__(self, texts: Sequence[str]) -> NDArray:
        return self.ask(texts).scores

    def ask(self, texts: Sequence[str], progress: str | None = None) -> ScoredReplies:
        return self._read(texts, ask(self.model, self.prompting.requests(texts), self.cache, progress))

    def from_cache(self, texts: Sequence[str]) -> ScoredReplies:
        """Nothing is sent. What the cache lacks counts as a failed request."""
        keys = self.cache.keys(self.model, self.prompting.requests(texts))
        return self._read(texts, [self.cache.get(key) or Reply(error="not asked") for key in keys])

    def _read(self, texts: Sequence[str], replies: list[Reply]) -> ScoredReplies:
        forms = list(self.prompting.questions)
        asked = zip(replies, ((form, text) for text in texts for form in forms), strict=True)
        answers = [answer for reply, (form, text) in asked for answer in read_answers(reply, form, text)]
        scores = np.array([each.score for each in answers]).reshape(len(texts), sum(len(form.labels) for form in forms))
        return ScoredReplies(scores, replies, [each.problem for each in answers])


def endpoint_scorer(
    endpoint: ChatModel, questions: Mapping[str, Question], cache: ReplyCache | None = None
) -> PromptedScorer:
    """One request per label, for the most informative kind of reply that the endpoint offers."""
    prompting = Prompting({ReplyFormat((label,)): question for label, question in questions.items()}, endpoint.kinds[0])
    return PromptedScorer(endpoint, prompting, cache or ReplyCache())
