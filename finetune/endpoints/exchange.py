"""What a model is asked and what comes back, whether it runs here or behind an endpoint."""

import hashlib
import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, Literal, Protocol

from pydantic import BaseModel

# The probability of YES from logprobs, a reply from constrained decoding, or an unconstrained reply.
ReplyKind = Literal["probability", "constrained", "free"]
YES, NO = "YES", "NO"
SAMPLING_KEYS = frozenset({"temperature", "top_p"})
MAX_QUOTE_CHARACTERS = 200
_WORD_TOKENS, _QUOTE_TOKENS = 16, 100
_COMPARED_TOKENS = 3
# The same weights give logprobs this far apart in another batch: bf16 logits move in steps of 0.125.
_LOGPROB_TOLERANCE = 0.3


@dataclass(frozen=True)
class ReplyFormat:
    """The shape of a reply. One label with no quote is a bare word, and anything more is JSON."""

    labels: tuple[str, ...]
    quoted: bool = False

    @property
    def is_word(self) -> bool:
        return len(self.labels) == 1 and not self.quoted

    @property
    def max_tokens(self) -> int:
        if self.is_word:
            return _WORD_TOKENS
        quote_tokens = _QUOTE_TOKENS if self.quoted else 0
        return sum(_WORD_TOKENS + len(label.encode()) + quote_tokens for label in self.labels)

    def filled(self, answers: Mapping[str, str], quotes: Mapping[str, str]) -> str:
        """A reply as it should be written. The quote comes first, so that the answer can rest on it."""
        if self.is_word:
            return answers[self.labels[0]]
        entries = {
            label: {"quote": quotes[label], "answer": answers[label]} if self.quoted else answers[label]
            for label in self.labels
        }
        return json.dumps(entries, ensure_ascii=False)

    def schema(self, limit_quotes: bool) -> dict[str, Any]:
        entry: dict[str, Any] = {"type": "string", "enum": [YES, NO]}
        if self.is_word:
            return _object({"answer": entry})
        if self.quoted:
            limit = {"maxLength": MAX_QUOTE_CHARACTERS} if limit_quotes else {}
            entry = _object({"quote": {"type": "string", **limit}, "answer": entry})
        return _object(dict.fromkeys(self.labels, entry))


def _object(properties: dict[str, Any]) -> dict[str, Any]:
    return {"type": "object", "properties": properties, "required": list(properties), "additionalProperties": False}


@dataclass(frozen=True)
class Request:
    prompt: str
    form: ReplyFormat
    kind: ReplyKind = "probability"
    temperature: float = 0
    top_p: float = 1
    seed: int = 0

    @property
    def own_seed(self) -> int:
        """With one seed for all prompts, every answer would be drawn with the same random number."""
        return int(digest(self.seed, self.prompt)[:7], 16)


@dataclass(frozen=True)
class Reply:
    text: str = ""
    probability: float | None = None
    cut_off: bool = False
    prompt_tokens: int | None = None
    reply_tokens: int | None = None
    seconds: float | None = None
    # Why the request failed. A reply that arrived has none, even if it cannot be read.
    error: str | None = None
    # The model refused the request's temperature or top-p, and used its own.
    own_sampling: bool = False


class ModelIdentity(BaseModel):
    """Tells apart the models served under one name: by what the server says, and by logprobs on fixed prompts."""

    description: dict[str, Any]
    # For each prompt, the logprob of each likely first token of the reply.
    first_tokens: list[dict[str, float]] = []

    def matches(self, other: "ModelIdentity") -> bool:
        pairs = zip(self.first_tokens, other.first_tokens, strict=False)
        return self.description == other.description and all(
            _top_tokens_agree(a, b) and _top_tokens_agree(b, a) for a, b in pairs
        )


def _top_tokens_agree(logprobs: dict[str, float], others: dict[str, float]) -> bool:
    likeliest = sorted(logprobs, key=logprobs.__getitem__)[-_COMPARED_TOKENS:]
    return all(token in others and abs(logprobs[token] - others[token]) <= _LOGPROB_TOLERANCE for token in likeliest)


ReplyHandler = Callable[[str, Reply], None]


class ChatModel(Protocol):
    """What carries requests to a model. To score texts with one, put it in a `PromptedScorer`."""

    @property
    def name(self) -> str: ...

    @property
    def kinds(self) -> tuple[ReplyKind, ...]:
        """The kinds of reply that it can give, the most informative first."""

    def key(self, request: Request) -> str:
        """Equal for requests whose replies cannot differ."""

    @property
    def place(self) -> str:
        """Where it is found, whichever weights are there."""

    def identity(self) -> ModelIdentity | None:
        """What tells its weights from others in that place, if `key` does not and they can be asked."""

    def max_tokens(self, request: Request) -> int: ...

    def answer(self, requests: Mapping[str, Request], keep: ReplyHandler) -> None:
        """Hand each reply to `keep`, under its key, as soon as it is there."""


def digest(*parts: Any) -> str:
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()
