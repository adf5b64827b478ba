"""A Hugging Face model on this machine, asked as an endpoint is."""

import time
from collections.abc import Callable, Iterator, Mapping
from dataclasses import astuple, replace
from functools import cached_property, partial
from pathlib import Path
from typing import Any

import llguidance.hf
import numpy as np
import torch
from scipy.special import expit

from data_prep.errors import InputError
from finetune.ablation.definition import LocalSource
from finetune.ablation.generation import PartialReply, Sampler, generate
from finetune.endpoints.exchange import NO, YES, Reply, ReplyHandler, ReplyKind, Request, digest
from finetune.models.hardware import choose_dtype, device_memories
from finetune.models.loading import load_config, load_tokenizer, load_weights
from finetune.models.memory import scoring_bytes
from finetune.models.prefix_tree import shared_length
from finetune.objectives.completion import Completion
from finetune.prompts import Tokens
from finetune.scoring import free_memory
from finetune.spec import SPEC_FILE, ModelSpec, Question

MAX_LENGTH = 32_768
# Prompt and reply tokens in one batch of generation.
GENERATION_TOKENS = 8192
Batch = list[tuple[str, Request, Tokens]]


class LocalModel:
    kinds: tuple[ReplyKind, ...] = ("probability", "constrained", "free")

    def __init__(self, source: LocalSource) -> None:
        self.name, self._source = source.name, source
        self.place = self._path = str(Path(source.model_name_or_path).expanduser())
        if any(Path(self._path, name).exists() for name in (SPEC_FILE, "run.json")):
            raise InputError(f"{self._path} is a tuned model: list its run under `runs`, where its split is checked")
        self._config, self._revision = load_config(self._path, source.model_revision)
        self._dtype = choose_dtype(source.dtype)
        # One question that adds nothing: each prompt is given to it whole.
        spec = ModelSpec(
            objective="completion",
            base_model=self._path,
            base_revision=self._revision,
            load_in_4bit=source.load_in_4bit,
            dtype=source.dtype,
            max_length=MAX_LENGTH,
            labels=["prompt"],
            meaning="",
            licence="",
            questions={"prompt": Question(before="", after="")},
        )
        self._objective = Completion(spec, load_tokenizer(self._path, self._revision), self._config)
        self._objective.any_spelling = True
        files = [(file.name, file.stat().st_size, file.stat().st_mtime_ns) for file in Path(self._path).glob("*")]
        self._identity = digest(self._revision or sorted(files), str(self._dtype), source.load_in_4bit)

    def key(self, request: Request) -> str:
        sampling = float(request.temperature), float(request.top_p), request.seed
        return digest(self._identity, request.prompt, astuple(request.form), request.kind, sampling)

    def identity(self) -> None:
        """Its keys name its weights already."""

    def max_tokens(self, request: Request) -> int:
        return 1 if _takes_one_pass(request) else request.form.max_tokens

    def answer(self, requests: Mapping[str, Request], keep: ReplyHandler) -> None:
        chosen: Batch = []
        written: Batch = []
        too_long = []
        for key, request in requests.items():
            (tokens,), *further = self._objective.prompter.windows(request.prompt, [0])
            if further or len(tokens) + self.max_tokens(request) > self._objective.max_length:
                too_long.append(key)
            else:
                (chosen if _takes_one_pass(request) else written).append((key, request, tokens))
        _run(partial(self._choose, self._model), self._trees(chosen), keep)
        _run(partial(self._write, self._model), _similar_lengths(written), keep)
        for key in too_long:  # Last, or a run of them would look like a model that answers nothing.
            keep(key, Reply(error=f"longer than the model's {self._objective.max_length:,} tokens"))

    def unload(self) -> None:
        vars(self).pop("_model", None)
        free_memory()

    @cached_property
    def _model(self) -> Any:
        auto_class, in_4bit = Completion.auto_class, self._source.load_in_4bit
        spread = scoring_bytes(auto_class, self._config, self._dtype, in_4bit) > 0.9 * device_memories()[0]
        weights = load_weights(auto_class, self._path, self._revision, self._dtype, in_4bit, spread)
        return self._objective.prepare(weights).eval()

    @cached_property
    def _vocabulary(self) -> Any:
        try:
            return llguidance.hf.from_tokenizer(self._objective.tokenizer)
        except ValueError as error:
            raise InputError(
                f"{self.name}: its tokenizer does not support constrained JSON, so use `reply: free`. {error}"
            ) from None

    def _trees(self, items: Batch) -> Iterator[Batch]:
        """Sorted, so that prompts which start alike meet in one prefix tree."""
        batch: Batch = []
        size = 0
        for item in sorted(items, key=lambda item: item[2]):
            shared = shared_length(batch[-1][2], item[2]) if batch and self._objective.uses_tree else 0
            if size >= 2 * self._objective.scoring_tokens:
                yield batch
                batch, size, shared = [], 0, 0
            batch.append(item)
            size += len(item[2]) - shared
        if batch:
            yield batch

    @torch.no_grad()
    def _choose(self, model: Any, batch: Batch) -> list[Reply]:
        margins = self._objective.margins(model, [[tokens] for _, _, tokens in batch])[:, 0].tolist()
        return [
            Reply(probability=float(expit(margin)), reply_tokens=1)
            if request.kind == "probability"
            else Reply((NO, YES)[Sampler(request)(np.array([0, margin]))], reply_tokens=1)
            for (_, request, _), margin in zip(batch, margins, strict=True)
        ]

    def _write(self, model: Any, batch: Batch) -> list[Reply]:
        tokenizer = self._objective.tokenizer
        ends = {tokenizer.eos_token_id, *np.ravel(model.generation_config.eos_token_id).tolist()}
        drafts = [
            PartialReply(each, ends, self._vocabulary if each.kind == "constrained" else None) for _, each, _ in batch
        ]
        generate(model, [tokens for _, _, tokens in batch], drafts)
        return [
            Reply(
                tokenizer.decode([token for token in draft.tokens if token not in ends]),
                cut_off=not draft.is_complete,
                reply_tokens=len(draft.tokens),
            )
            for draft in drafts
        ]


def _run(work: Callable[[Batch], list[Reply]], batches: Iterator[Batch], keep: ReplyHandler) -> None:
    for batch in batches:
        start = time.perf_counter()
        replies = work(batch)
        seconds = (time.perf_counter() - start) / len(batch)
        for (key, _, tokens), reply in zip(batch, replies, strict=True):
            keep(key, replace(reply, prompt_tokens=len(tokens), seconds=seconds))


def _takes_one_pass(request: Request) -> bool:
    """A constrained YES or NO is decided by its first token, so it too is drawn from those two words' logits."""
    return request.form.is_word and request.kind != "free"


def _similar_lengths(items: Batch) -> Iterator[Batch]:
    waiting = sorted(items, key=lambda item: len(item[2]))
    while waiting:
        _, request, longest = waiting[-1]
        count = max(1, GENERATION_TOKENS // (len(longest) + request.form.max_tokens))
        yield waiting[-count:]
        del waiting[-count:]
