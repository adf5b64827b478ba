"""Decoder layers of the Llama family, run over a prefix tree with their own weights and submodules."""

from functools import cache
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.functional import scaled_dot_product_attention

from finetune.models.prefix_tree import Blocks, Tree

# Each of these is tested against separate prompts. Any other architecture is given separate prompts.
TREE_ARCHITECTURES = {"llama", "mistral", "mixtral", "qwen2", "qwen3"}


def fits_tree(config: Any, max_length: int) -> bool:
    window = getattr(config, "sliding_window", None)
    return (
        config.model_type in TREE_ARCHITECTURES
        and (window is None or window >= max_length)
        and not config.attention_dropout
    )


def enable_tree(model: Any, max_length: int) -> bool:
    """Let `model` take a `tree` argument, if that is exact for it. Without the argument it runs as before."""
    if not fits_tree(model.config, max_length):
        return False
    layers = model.get_decoder().layers
    # A model spread over several devices has each layer's forward bound by accelerate's hooks.
    if any("forward" in vars(layer) for layer in layers):
        return False
    for layer in layers:
        if not hasattr(layer, "is_last"):
            layer.__class__ = _tree_class(layer.__class__)
            layer.is_last = layer is layers[-1]
    return True


@cache
def _tree_class(stock: Any) -> type:
    """A subclass of the same name, which keeps activation checkpointing and FSDP's wrapping by name."""

    def forward(self: Any, hidden_states: Tensor, *args: Any, tree: Tree | None = None, **kwargs: Any) -> Tensor:
        if tree is None:
            return stock.forward(self, hidden_states, *args, **kwargs)
        return _layer(self, hidden_states[0], tree, *kwargs["position_embeddings"])[None]

    return type(stock.__name__, (stock,), {"forward": forward})


def _layer(layer: Any, hidden: Tensor, tree: Tree, cos: Tensor, sin: Tensor) -> Tensor:
    attention = layer.self_attn
    width = attention.head_dim
    cos, sin = cos[0, :, None], sin[0, :, None]
    normed = _rms_norm(layer.input_layernorm, hidden)
    keys = _rotate(_heads(attention.k_proj(normed), width, getattr(attention, "k_norm", None)), cos, sin)
    values = _heads(attention.v_proj(normed), width)
    blocks = tree.blocks
    if layer.is_last:
        hidden, normed, cos, sin = (each[tree.wanted] for each in (hidden, normed, cos, sin))
        blocks = tree.wanted_blocks
    queries = _heads(attention.q_proj(normed), width, getattr(attention, "q_norm", None))
    attended = _attend(_rotate(queries, cos, sin), keys, values, blocks, attention.scaling)
    hidden = hidden + attention.o_proj(attended)
    return hidden + layer.mlp(_rms_norm(layer.post_attention_layernorm, hidden)[None])[0]


def _heads(projected: Tensor, width: int, norm: nn.Module | None = None) -> Tensor:
    heads = projected.unflatten(-1, (-1, width))
    return norm(heads) if norm else heads


def _rms_norm(norm: Any, hidden: Tensor) -> Tensor:
    return _UnitRms.apply(hidden, norm.variance_epsilon) * norm.weight


class _UnitRms(torch.autograd.Function):
    """Sums in fp32, but makes and keeps none of the fp32 copies that the stock norm does."""

    @staticmethod
    def forward(context: Any, hidden: Tensor, epsilon: float) -> Tensor:
        length = torch.linalg.vector_norm(hidden, dim=-1, keepdim=True, dtype=torch.float32)
        scale = (length.square() / hidden.shape[-1] + epsilon).rsqrt()
        unit = torch.mul(hidden, scale, out=torch.empty_like(hidden))
        context.save_for_backward(unit, scale)
        return unit

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor, None]:
        unit, scale = context.saved_tensors
        along = (gradient * unit).mean(dim=-1, keepdim=True)
        return torch.addcmul(gradient, unit, along, value=-1).mul_(scale), None


def _rotate(heads: Tensor, cos: Tensor, sin: Tensor) -> Tensor:
    first, second = heads.chunk(2, dim=-1)
    return torch.addcmul(heads * cos, torch.cat([-second, first], dim=-1), sin)


def _attend(queries: Tensor, keys: Tensor, values: Tensor, blocks: Blocks, scale: float) -> Tensor:
    """Query heads that share a key head are rows of one product, so keys and values are never repeated.

    SDPA keeps its logits in fp32. Qwen2's reach the hundreds, where bf16 has steps of 1 and more.
    """
    tokens, _, width = queries.shape
    key_heads = keys.shape[1]
    queries = queries.view(tokens, key_heads, -1, width).transpose(0, 1).reshape(key_heads, -1, width)
    # Gathered as flat rows, whose gradient is the quicker to add up.
    keys, values = (
        each.flatten(1).index_select(0, blocks.keys).view(-1, key_heads, width).transpose(0, 1)
        for each in (keys, values)
    )
    outputs = [
        scaled_dot_product_attention(query[None], key[None], value[None], mask, scale=scale)[0]
        for mask, query, key, value in zip(
            blocks.masks,
            queries.split(blocks.query_counts, dim=1),
            keys.split(blocks.key_counts, dim=1),
            values.split(blocks.key_counts, dim=1),
            strict=True,
        )
    ]
    return torch.cat(outputs, dim=1).view(key_heads, tokens, -1).transpose(0, 1).reshape(tokens, -1)
