"""Loading a tuned model or its base as a scorer."""

import gc
import logging
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
from numpy.typing import NDArray

from data_prep.rows import Row
from finetune.evaluation.cases import Scorer
from finetune.internals.lora_layers import fuse_lora
from finetune.models.hardware import choose_dtype, device_memories, dtype_name
from finetune.models.loading import load_config, load_tokenizer, load_weights
from finetune.models.memory import scoring_bytes, streamed_tokens
from finetune.models.model_files import fetch_shards
from finetune.models.streaming import load_streamed
from finetune.models.trained_weights import ADAPTER_FILES, load_adapter
from finetune.objectives import objective_for
from finetune.run import is_unchecked_merge
from finetune.spec import ModelSpec

log = logging.getLogger(__name__)


def fits_unquantised(spec: ModelSpec, config: Any, dtype: torch.dtype | None = None) -> bool:
    auto_class = spec.kind.objective_class.auto_class
    needed = scoring_bytes(auto_class, config, dtype or choose_dtype(spec.dtype), False)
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
    return load_merged(spec, folder, dtype)


def load_merged(spec: ModelSpec, folder: Path, dtype: torch.dtype) -> tuple[Any, Any]:
    """The objective, and a standalone model with its head."""
    objective, model = load_model(spec, str(folder), None, in_4bit=False, dtype=dtype)
    objective.restore(model, folder)
    return objective, model


def base_scorer(
    spec: ModelSpec, in_4bit: bool, training_rows: Sequence[Row], embedded: dict[str, NDArray], progress: str
) -> Scorer:
    """The base model as a baseline. `embedded` caches each text's embedding, for the next fold."""
    objective, model = load_model(spec, spec.base_model, spec.base_revision, in_4bit)
    return objective.base_scorer(model, training_rows, embedded, progress)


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
        model = load_weights(auto_class, name, revision, dtype, in_4bit, spread, objective.config_changes)
        return objective, objective.prepare(model)
    log.info("The model does not fit in memory in %s, so it is read a layer at a time.", dtype_name(dtype))
    objective.scoring_tokens = max(objective.scoring_tokens, streamed_tokens(config, dtype, memory))
    return objective, objective.prepare(load_streamed(auto_class, name, revision, dtype, objective.config_changes))
