"""An endpoint as a scorer."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from finetune.endpoints.answers import read_answers
from finetune.endpoints.cache import ReplyCache, ask
from finetune.endpoints.exchange import Form, Model, Request
from finetune.spec import Question


def endpoint_scorer(
    endpoint: Model, questions: Mapping[str, Question], cache: ReplyCache | None = None
) -> Callable[[Sequence[str]], NDArray]:
    """Texts in, a probability per text and question out: 0 or 1 without logprobs, and NaN for no answer."""
    replies = cache or ReplyCache()

    def scores(texts: Sequence[str]) -> NDArray:
        requests = [
            Request((question.before + text.strip() + question.after).strip(), Form((label,)), endpoint.kinds[0])
            for text in texts
            for label, question in questions.items()
        ]
        answered = zip(requests, ask(endpoint, requests, replies), strict=True)
        found = [read_answers(reply, request.form, "")[0].score for request, reply in answered]
        return np.array(found).reshape(len(texts), len(questions))

    return scores
