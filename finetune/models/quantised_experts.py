"""4-bit storage for the fused experts of models such as Mixtral, which transformers leaves in 16 bits.

Each expert's matrices are quantised separately and multiplied as Linear4bit does it, so a step dequantises one
matrix at a time and keeps none for backward. bitsandbytes' replace_parameter_4bit would dequantise all of a layer's
experts at once and keep them for backward, and it stores uint8, which FSDP cannot shard with the other weights.
"""

from typing import Any

import torch
from bitsandbytes import matmul_4bit
from bitsandbytes.nn import Params4bit
from torch import nn

_PROJECTIONS = {"gate_up_proj": "gate_up", "down_proj": "down"}


def is_fused_experts(module: nn.Module) -> bool:
    """Whether `module` is laid out as Mixtral's experts are: gated, without biases, as (expert, out, in)."""
    ranks = {name: weight.ndim for name, weight in module.named_parameters()}
    return ranks == dict.fromkeys(_PROJECTIONS, 3) and not getattr(module, "is_transposed", True)


class PackedMatrix(nn.Module):
    """Not a Linear4bit, or PEFT's "all-linear" would train adapters that the unquantised model has no place for."""

    def __init__(self, weight: Params4bit) -> None:
        super().__init__()
        self.weight = weight
        # FSDP swaps the weight for a plain tensor, which has no quant_state.
        self.quant_state = weight.quant_state

    def forward(self, inputs: torch.Tensor) -> torch.Tensor:
        return matmul_4bit(inputs.to(self.quant_state.dtype), self.weight, self.quant_state)


class QuantisedExperts(nn.Module):
    """Keeps the fused weights' names on the meta device until each is loaded, so any stored layout finds them."""

    gate_up: nn.ModuleList
    down: nn.ModuleList

    def __init__(self, fused: Any) -> None:
        super().__init__()
        self._apply_gate = fused._apply_gate
        for name, placeholder in fused.named_parameters():
            self.register_parameter(name, placeholder)

    def fill(self, fused_name: str, weights: list[Params4bit]) -> None:
        delattr(self, fused_name)
        self.add_module(_PROJECTIONS[fused_name], nn.ModuleList(map(PackedMatrix, weights)))

    def forward(
        self, hidden_states: torch.Tensor, top_k_index: torch.Tensor, top_k_weights: torch.Tensor
    ) -> torch.Tensor:
        mixed = torch.zeros_like(hidden_states)
        for expert in top_k_index.unique().tolist():
            tokens, choice = torch.where(top_k_index == expert)
            output = self.down[expert](self._apply_gate(self.gate_up[expert](hidden_states[tokens])))
            mixed.index_add_(0, tokens, (output * top_k_weights[tokens, choice, None]).to(mixed.dtype))
        return mixed
