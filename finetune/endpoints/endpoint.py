"""An endpoint as the user describes it, and the body of each request to it."""

import ipaddress
import os
import re
from collections.abc import Mapping
from contextlib import closing, suppress
from typing import Any, Self
from urllib.parse import urlsplit

from pydantic import BaseModel, ConfigDict, Field, JsonValue, model_validator

from data_prep.errors import InputError, unknown
from finetune.endpoints.exchange import (
    SAMPLING_KEYS,
    ModelIdentity,
    ReplyFormat,
    ReplyHandler,
    ReplyKind,
    Request,
    digest,
)
from finetune.endpoints.providers import PROVIDERS, Provider

# Asked of a server that gives logprobs, to recognise its model. They hold nothing of any policy.
_PROBES = (
    "We pass your email address to advertisers.\nAnswer YES or NO. Do third parties receive contact details?",
    "Name one thing that a website can learn about its visitors.",
)
# Hosted models may think unasked, and their limit counts those tokens too.
HOSTED_THINKING_TOKENS = 4096
# Room for markup, such as `**`, before the word whose odds are read.
_PROBABILITY_TOKENS = 4
# A server reads control tokens in a message, and its tokenizer is not at hand: these are the shapes that they take.
_CONTROL_TOKEN = re.compile(r"<(?=[|\uff5c]|/?\w{1,40}>)|\[(?=/?[A-Z_]{1,40}\])")


class Endpoint(BaseModel):
    """Every key is explained in docs/endpoints.md."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False, coerce_numbers_to_str=True)

    provider: str
    model: str = Field(min_length=1)
    title: str | None = None
    url: str | None = None
    key_variable: str | None = Field(default=None, pattern=r"^[A-Z][A-Z0-9_]*$")
    logprobs: bool | None = None
    thinking_tokens: int | None = Field(default=None, ge=0)
    concurrency: int = Field(default=4, ge=1, le=256)
    timeout: float = Field(default=120, gt=0)
    retries: int = Field(default=5, ge=0, le=20)
    extra_body: dict[str, JsonValue] = {}

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.provider not in PROVIDERS:
            raise ValueError(unknown("provider", self.provider, PROVIDERS))
        address = urlsplit(self.address)
        if address.scheme not in ("http", "https") or not address.hostname or address.port == 0:
            raise ValueError("needs a url like http://127.0.0.1:8000/v1")
        if "@" in address.netloc or address.query:
            raise ValueError("the url must hold no password or query: put the key in a variable, named by key_variable")
        return self

    @property
    def preset(self) -> Provider:
        return PROVIDERS[self.provider]

    @property
    def name(self) -> str:
        return self.title or self.model

    @property
    def address(self) -> str:
        return (self.url or self.preset.url or "").rstrip("/")

    @property
    def is_loopback(self) -> bool:
        host = urlsplit(self.address).hostname or ""
        try:
            return ipaddress.ip_address(host).is_loopback
        except ValueError:
            return host == "localhost"

    @property
    def key_source(self) -> str | None:
        """The variable that holds the key. A provider's own goes to its own address alone."""
        return self.key_variable or (self.preset.key_variable if self.address == self.preset.url else None)

    def read_key(self) -> str:
        if not self.key_source:
            return ""
        key = os.environ.get(self.key_source, "").strip()
        if not re.fullmatch(r"[!-~]+", key):
            raise InputError(f"{self.name} needs its key, and nothing else, in the variable {self.key_source}")
        return key

    @property
    def kinds(self) -> tuple[ReplyKind, ...]:
        offered: dict[ReplyKind, bool] = {
            "probability": self.preset.logprobs if self.logprobs is None else self.logprobs,
            "constrained": self.preset.constrains,
            "free": True,
        }
        return tuple(kind for kind, is_offered in offered.items() if is_offered)

    def key(self, request: Request) -> str:
        # Two settings never share a reply, even where `extra_body` makes their requests alike.
        plain = Request(request.prompt, request.form)
        overridden = [
            float(vars(request)[key]) for key in sorted(self.fixed_sampling) if vars(request)[key] != vars(plain)[key]
        ]
        return digest(self.address, self.body(request), *overridden)

    @property
    def fixed_sampling(self) -> frozenset[str]:
        return SAMPLING_KEYS.intersection(self.extra_body)

    @property
    def place(self) -> str:
        return digest(self.address, self.model)

    def identity(self) -> ModelIdentity | None:
        if self.preset.is_hosted:
            return None
        probes = _PROBES if self.preset.logprobs and "probability" in self.kinds else ()
        bodies = [self.body(Request(probe, ReplyFormat(("probe",)))) | {self.preset.token_limit: 1} for probe in probes]
        # A missing key is reported if the model has to be asked something.
        with suppress(InputError), closing(self._connect()) as client:
            # Other servers give the time of asking as `created`.
            return client.identify(self.model, bodies, is_dated=self.provider == "ollama")
        return None

    def max_tokens(self, request: Request) -> int:
        thinking = HOSTED_THINKING_TOKENS if self.preset.is_hosted else 0
        answer = _PROBABILITY_TOKENS if request.kind == "probability" else request.form.max_tokens
        return answer + (thinking if self.thinking_tokens is None else self.thinking_tokens)

    def body(self, request: Request) -> dict[str, Any]:
        body = {
            "model": self.model,
            "messages": [{"role": "user", "content": _CONTROL_TOKEN.sub(r"\g<0> ", request.prompt)}],
            self.preset.token_limit: self.max_tokens(request),
            **self._sampling(request),
            **self._format(request),
            **self.preset.extra_body,
            **self.extra_body,
        }
        return {key: value for key, value in body.items() if value is not None}

    def _sampling(self, request: Request) -> dict[str, Any]:
        sampling = {"temperature": float(request.temperature), "top_p": float(request.top_p)}
        if not self.preset.takes_temperature_with_top_p:
            if request.top_p < 1 and request.temperature != 1:
                raise InputError(f"{self.name} takes a top_p below 1 only at temperature 1: give it a file of its own")
            del sampling["temperature" if request.top_p < 1 else "top_p"]
        if request.temperature and self.preset.takes_seed:
            sampling["seed"] = request.own_seed
        return sampling

    def _format(self, request: Request) -> dict[str, Any]:
        if request.kind == "probability":
            return {"logprobs": True, "top_logprobs": self.preset.top_logprobs}
        if request.kind == "free":
            return {}
        if request.form.is_word and self.preset.word_constraint:
            return self.preset.word_constraint
        # Hosted services each accept their own subset of JSON Schema.
        schema = request.form.schema(limit_quotes=not self.preset.is_hosted)
        named = {"name": "answers", "strict": True, "schema": schema}
        return {"response_format": {"type": "json_schema", "json_schema": named}}

    def answer(self, requests: Mapping[str, Request], keep: ReplyHandler) -> None:
        with closing(self._connect()) as client:
            # llama.cpp answers to any name, so another model's replies would be stored under this one's.
            if self.provider == "llama.cpp":
                client.require_served(self.model)
            client.send_all({key: self.body(request) for key, request in requests.items()}, keep, self.concurrency)

    def _connect(self) -> Any:
        from finetune.endpoints.client import ChatClient  # It takes a second to import, and plans need none.

        key = self.read_key()
        return ChatClient(self.name, self.address, key, self.key_source, self.timeout, self.retries, self.is_loopback)
