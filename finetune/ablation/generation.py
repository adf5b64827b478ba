"""Generating a batch of replies from a local model, each with its own grammar and its own seed."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from llguidance import LLMatcher, LLTokenizer
from numpy.typing import NDArray
from scipy.special import softmax
from torch.nn.utils.rnn import pad_sequence

from data_prep.errors import InputError
from finetune.endpoints.exchange import Request
from finetune.prompts import Tokens


class Sampler:
    """Temperature and top-p alone. A model's own generation settings would add penalties and top-k."""

    def __init__(self, request: Request) -> None:
        self._request, self._random = request, np.random.default_rng(request.own_seed)

    def __call__(self, logits: NDArray) -> int:
        if not self._request.temperature:
            return int(logits.argmax())
        order = np.argsort(-logits)
        chances = softmax(logits[order].astype(np.float64) / self._request.temperature)
        nucleus = chances[: np.searchsorted(chances.cumsum(), self._request.top_p) + 1]
        return int(order[self._random.choice(len(nucleus), p=nucleus / nucleus.sum())])


class PartialReply:
    """A reply that is being generated."""

    def __init__(self, request: Request, ends: set[int], vocabulary: LLTokenizer | None) -> None:
        self.tokens: Tokens = []
        self.is_complete = False
        self._limit, self._ends, self._sample = request.form.max_tokens, ends, Sampler(request)
        self._grammar = None
        if vocabulary:
            spacing: Any = {"whitespace_flexible": False, "item_separator": ", ", "key_separator": ": "}
            grammar = LLMatcher.grammar_from_json_schema(request.form.schema(limit_quotes=True), overrides=spacing)
            self._grammar = LLMatcher(vocabulary, grammar)

    @property
    def is_open(self) -> bool:
        return not self.is_complete and len(self.tokens) < self._limit

    def extend(self, logits: NDArray) -> None:
        if self._grammar:
            allowed = np.frombuffer(self._grammar.compute_logit_bias(), np.uint8)[: len(logits)]
            logits = np.where(allowed, logits[: len(allowed)], -np.inf)
        self.tokens.append(token := self._sample(logits))
        if self._grammar and not self._grammar.consume_token(token):
            raise InputError(
                f"this tokenizer does not support constrained JSON: use `reply: free`. {self._grammar.get_error()}"
            )
        self.is_complete = self._grammar.is_accepting() if self._grammar else token in self._ends


@torch.no_grad()
def generate(model: Any, prompts: Sequence[Tokens], drafts: Sequence[PartialReply]) -> None:
    """Finish the drafts. One that is done leaves the batch."""
    device = model.get_input_embeddings().weight.device
    tensors = [torch.tensor(prompt, device=device) for prompt in prompts]
    tokens = pad_sequence(tensors, batch_first=True, padding_side="left")
    mask = pad_sequence([torch.ones_like(each) for each in tensors], batch_first=True, padding_side="left")
    past = None
    while True:
        positions = (mask.cumsum(dim=1) - 1).clamp(min=0)[:, -tokens.shape[1] :]
        output = model(
            tokens, attention_mask=mask, position_ids=positions, cache=past, use_cache=True, logits_to_keep=1
        )
        for draft, logits in zip(drafts, output.logits[:, -1].float().cpu().numpy(), strict=True):
            draft.extend(logits)
        staying = [index for index, draft in enumerate(drafts) if draft.is_open]
        if not staying:
            return
        past = output.cache
        if len(staying) < len(drafts):
            past.reorder_cache(torch.tensor(staying, device=device))
        drafts = [drafts[index] for index in staying]
        tokens = torch.tensor([draft.tokens[-1:] for draft in drafts], device=device)
        mask = torch.cat([mask[staying], torch.ones_like(tokens)], dim=1)
