"""Scorers: texts in, one probability per text and label out. A tagger gives phrases instead."""

import gc
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray

from data_prep.flows.labelled import line_rows, lines_of
from data_prep.rows import Row, label_matrix
from finetune.evaluation.linear import LinearLabels
from finetune.evaluation.linear_tagger import LinearTagger, Words
from finetune.models.hardware import choose_dtype, device_memories
from finetune.models.loading import load_config, load_tokenizer, load_weights
from finetune.models.lora import ADAPTER_FILES, fuse_lora, load_adapter
from finetune.models.memory import scoring_bytes
from finetune.objectives import OBJECTIVES, objective_for
from finetune.objectives.completion import Completion
from finetune.objectives.tagging import Tagging
from finetune.spec import ModelSpec

Scorer = Callable[[Sequence[str]], NDArray]


def fits_unquantised(spec: ModelSpec) -> bool:
    config, _ = load_config(spec.base_model, spec.base_revision)
    needed = scoring_bytes(OBJECTIVES[spec.objective].auto_class, config, choose_dtype(spec.dtype), in_4bit=False)
    return needed <= 0.9 * sum(device_memories())


def tuned_scorer(folder: Path, progress: str | None = None, in_4bit: bool = False) -> Scorer:
    objective, model = load_tuned(folder, in_4bit)
    return lambda texts: objective.scores(model, texts, progress)


def load_tuned(folder: Path, in_4bit: bool = False) -> tuple[Any, Any]:
    """A merged model, never quantised, or an adapter on its base: in 4 bits if asked, or if it was trained so."""
    spec = ModelSpec.load(folder)
    if any((folder / name).exists() for name in ADAPTER_FILES):
        objective, base = _load(spec, spec.base_model, spec.base_revision, in_4bit or spec.load_in_4bit)
        model = load_adapter(base, folder)
        fuse_lora(model)
    else:
        objective, model = _load(spec, str(folder), None, in_4bit=False)
        objective.restore(model, folder)
    return objective, model


def base_scorer(
    spec: ModelSpec, in_4bit: bool, training_rows: Sequence[Row], embedded: dict[str, NDArray], progress: str
) -> Scorer:
    """The base with the same prompts. It has no head, so for the other objectives it gets a linear one, frozen itself.

    `embedded` keeps its embedding of each text, which every fold of a cross-validation needs again.
    """
    objective, model = _load(spec, spec.base_model, spec.base_revision, in_4bit)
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

    probe = LinearLabels(features([row["text"] for row in training_rows]), label_matrix(training_rows, spec.labels))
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


def _load(spec: ModelSpec, name: str, revision: str | None, in_4bit: bool) -> tuple[Any, Any]:
    free_memory()
    config, _ = load_config(name, revision)
    objective = objective_for(spec, load_tokenizer(name, revision), config)
    dtype = choose_dtype(spec.dtype)
    spread = scoring_bytes(objective.auto_class, config, dtype, in_4bit) > 0.9 * device_memories()[0]
    return objective, objective.prepare(load_weights(objective.auto_class, name, revision, dtype, in_4bit, spread))
