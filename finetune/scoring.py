"""Scorers: texts in, one probability per text and label out. A tagger gives phrases instead."""

import gc
import logging
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray

from data_prep.flows.labelled import line_rows, lines_of
from data_prep.rows import Row, annotated_matrix, label_matrix
from finetune.evaluation.linear import LinearLabels
from finetune.evaluation.linear_tagger import LinearTagger, Words
from finetune.models.hardware import choose_dtype, device_memories, dtype_name
from finetune.models.loading import load_config, load_tokenizer, load_weights
from finetune.models.lora import ADAPTER_FILES, fuse_lora, load_adapter
from finetune.models.memory import scoring_bytes, streamed_tokens
from finetune.models.shards import fetch_shards
from finetune.models.streaming import load_streamed
from finetune.objectives import OBJECTIVES, objective_for
from finetune.objectives.completion import Completion
from finetune.objectives.tagging import Tagging
from finetune.run import is_unchecked_merge
from finetune.spec import ModelSpec

Scorer = Callable[[Sequence[str]], NDArray]

log = logging.getLogger(__name__)


def fits_unquantised(spec: ModelSpec, config: Any, dtype: torch.dtype | None = None) -> bool:
    needed = scoring_bytes(OBJECTIVES[spec.objective].auto_class, config, dtype or choose_dtype(spec.dtype), False)
    return needed <= 0.9 * sum(device_memories())


def tuned_scorer(folder: Path, progress: str | None = None) -> Scorer:
    objective, model = load_tuned(folder)
    return lambda texts: objective.scores(model, texts, progress)


def load_tuned(folder: Path) -> tuple[Any, Any]:
    """An adapter on its base, or a merged model. That is never quantised or rounded, which would erase the adapter."""
    spec = ModelSpec.load(folder)
    if any((folder / name).exists() for name in ADAPTER_FILES):
        objective, base = load_model(spec, spec.base_model, spec.base_revision, spec.load_in_4bit)
        model = load_adapter(base, folder)
        fuse_lora(model)
        return objective, model
    saved_in = load_config(str(folder))[0].dtype or torch.float32
    if is_unchecked_merge(folder):
        log.warning("%s was merged in 16 bits by release 0.2, and may have lost its adapter: merge it again.", folder)
    dtype = torch.promote_types(saved_in, choose_dtype(spec.dtype))
    objective, model = load_model(spec, str(folder), None, in_4bit=False, dtype=dtype)
    objective.restore(model, folder)
    return objective, model


def base_scorer(
    spec: ModelSpec, in_4bit: bool, training_rows: Sequence[Row], embedded: dict[str, NDArray], progress: str
) -> Scorer:
    """The base with the same prompts. It has no head, so for the other objectives it gets a linear one, frozen itself.

    `embedded` keeps its embedding of each text, which every fold of a cross-validation needs again.
    """
    objective, model = load_model(spec, spec.base_model, spec.base_revision, in_4bit)
    if isinstance(objective, Tagging):
        return LinearTagger(partial(_token_states, objective, model, progress), training_rows, spec.labels)
    if isinstance(objective, Completion):
        objective.any_spelling = True
        return lambda texts: objective.scores(model, texts, progress)

    is_by_line = spec.objective == "flows"
    training_rows = line_rows(training_rows) if is_by_line else training_rows

    def features(texts: Sequence[str]) -> NDArray:
        new = [text for text in dict.fromkeys(texts) if text not in embedded]
        embedded.update(zip(new, objective.embeddings(model, new, progress), strict=True))
        return np.stack([embedded[text] for text in texts])

    truth, annotated = label_matrix(training_rows, spec.labels), annotated_matrix(training_rows, spec.labels)
    probe = LinearLabels(features([row["text"] for row in training_rows]), truth, annotated)
    return lambda texts: probe(features(lines_of(texts) if is_by_line else texts))


def _token_states(objective: Tagging, model: Any, progress: str, texts: Sequence[str]) -> Words:
    states = {
        (window.text, start, end): state
        for window, hidden in objective.token_states(model, texts, progress)
        for (start, end), state in zip(window.offsets, hidden, strict=True)
        if start < end
    }
    places = sorted(states)
    return places, np.stack([states[place] for place in places])


def free_memory() -> None:
    """Models hold reference cycles, and the next one may need their room."""
    gc.collect()
    torch.cuda.empty_cache()


def load_model(
    spec: ModelSpec, name: str, revision: str | None, in_4bit: bool, dtype: torch.dtype | None = None
) -> tuple[Any, Any]:
    """The objective and the model: on one device, spread over the GPUs, or else read from disk a layer at a time."""
    free_memory()
    config, _ = load_config(name, revision)
    objective = objective_for(spec, load_tokenizer(name, revision), config)
    auto_class, dtype, memory = objective.auto_class, dtype or choose_dtype(spec.dtype), device_memories()[0]
    fetch_shards(name, revision)
    if in_4bit or fits_unquantised(spec, config, dtype):
        spread = scoring_bytes(auto_class, config, dtype, in_4bit) > 0.9 * memory
        return objective, objective.prepare(load_weights(auto_class, name, revision, dtype, in_4bit, spread))
    log.info("The model does not fit in memory in %s, so it is read a layer at a time.", dtype_name(dtype))
    objective.scoring_tokens = max(objective.scoring_tokens, streamed_tokens(config, dtype, memory))
    return objective, objective.prepare(load_streamed(auto_class, name, revision, dtype))
