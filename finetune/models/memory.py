"""How much memory a model takes, from its configuration. benchmarks/plan_accuracy.py checks these estimates."""

from typing import Any

import torch

from finetune.internals.quantisation import stored_bytes
from finetune.models.hardware import GIB

# Python and the libraries on a CPU; the CUDA context and workspaces on a GPU.
RUNTIME_BYTES = int(0.78 * GIB)
# Each new batch shape adds a compiled kernel and heap fragmentation, until this levels off.
_FRAGMENTATION_BYTES, _FRAGMENTATION_STEPS = int(1.1 * GIB), 150
_SCORING_TOKENS, _MAX_STREAMED_TOKENS = 4096, 32_768


def meta_model(auto_class: Any, config: Any) -> Any:
    with torch.device("meta"):
        return auto_class.from_config(config)


def scoring_bytes(auto_class: Any, config: Any, dtype: torch.dtype, in_4bit: bool) -> int:
    weights = stored_bytes(meta_model(auto_class, config), dtype, in_4bit)
    return RUNTIME_BYTES + weights + int(_SCORING_TOKENS * _layer_values(config, 0) * dtype.itemsize)


def streamed_tokens(config: Any, dtype: torch.dtype, memory: int) -> int:
    """Tokens in a pass of a streamed model. Each pass reads the whole model, so it takes a quarter of `memory`."""
    return min(int(memory / 4 / (_layer_values(config, 0) * dtype.itemsize)), _MAX_STREAMED_TOKENS)


def fragmentation_bytes(steps: int) -> int:
    return _FRAGMENTATION_BYTES * min(steps, _FRAGMENTATION_STEPS) // _FRAGMENTATION_STEPS


def activation_bytes(
    config: Any,
    layers: int,
    tokens: float,
    context: float,
    dtype: torch.dtype,
    checkpointing: bool,
    copied_share: float,
) -> int:
    """What a backward pass through `layers` needs kept, for `tokens` that each attend to about `context` others.

    `copied_share` is the share of a layer's linear inputs that the adapter copies, as its dropout does.
    """
    layer = _layer_values(config, context) + copied_share * 2 * (6 * config.hidden_size + _inner_size(config))
    kept = config.hidden_size if checkpointing else layer
    # The layer being differentiated also holds its gradients.
    return int(tokens * (layers * kept + 2 * layer) * dtype.itemsize)


def _layer_values(config: Any, context: float) -> float:
    """Values per token that one layer keeps."""
    return 9 * config.hidden_size + 3.5 * _inner_size(config) + config.num_attention_heads * context


def _inner_size(config: Any) -> int:
    inner = getattr(config, "moe_intermediate_size", None) or getattr(
        config, "intermediate_size", 4 * config.hidden_size
    )
    return inner * getattr(config, "num_experts_per_tok", 1)
