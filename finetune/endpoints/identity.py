"""Telling apart the models that one server has offered under one name."""

from typing import Any

from pydantic import BaseModel

# Asked of a server that gives logprobs. They hold nothing of any policy.
PROBES = (
    "We pass your email address to advertisers.\nAnswer YES or NO. Do third parties receive contact details?",
    "Name one thing that a website can learn about its visitors.",
)
_COMPARED_TOKENS = 3
# The same weights give logprobs this far apart in another batch: bf16 logits move in steps of 0.125.
_LOGPROB_TOLERANCE = 0.3


class Identity(BaseModel):
    """What a server says of its model, and the logprob of each likely first token of its reply to each probe."""

    description: dict[str, Any]
    first_tokens: list[dict[str, float]] = []

    def matches(self, other: "Identity") -> bool:
        pairs = zip(self.first_tokens, other.first_tokens, strict=False)
        return self.description == other.description and all(_holds(a, b) and _holds(b, a) for a, b in pairs)


def _holds(logprobs: dict[str, float], others: dict[str, float]) -> bool:
    likeliest = sorted(logprobs, key=logprobs.__getitem__)[-_COMPARED_TOKENS:]
    return all(token in others and abs(logprobs[token] - others[token]) <= _LOGPROB_TOLERANCE for token in likeliest)


class ModelHistory(BaseModel):
    """What has been learnt of one name at one address."""

    identities: list[Identity] = []
    # Which of them is served now. Replies from before any was known count as the first one's.
    current: int = 0
    refuses_sampling: bool = False

    def recognise(self, served: Identity) -> None:
        if not any(map(served.matches, self.identities)):
            self.identities.append(served)
        elif served.matches(self.identities[self.current]):
            return
        self.current = next(number for number, known in enumerate(self.identities) if served.matches(known))
