"""Loading a model in 4 bits for QLoRA, with the fused experts that transformers leaves in 16 bits.

Each expert's matrices are quantised separately and multiplied as Linear4bit does it, so a step dequantises one
matrix at a time and keeps none for backward. bitsandbytes' replace_parameter_4bit would dequantise all of a layer's
experts at once and keep them for backward, and it stores uint8, which FSDP cannot shard with the other weights.
"""

import math
import os
from typing import Any

import torch
from bitsandbytes import matmul_4bit
from bitsandbytes.nn import Linear4bit, Params4bit
from torch import nn
from transformers import BitsAndBytesConfig, PreTrainedModel
from transformers.integrations.bitsandbytes import Bnb4bitQuantize
from transformers.pytorch_utils import Conv1D
from transformers.quantizers.auto import AUTO_QUANTIZER_MAPPING
from transformers.quantizers.quantizer_bnb_4bit import Bnb4BitHfQuantizer
from transformers.quantizers.quantizers_utils import get_module_from_name, should_convert_module

from data_prep.errors import InputError
from finetune.internals.pretrained import load_pretrained
from finetune.models.hardware import under_fsdp
from finetune.models.head import standard_head

_METHOD = "bitsandbytes_4bit"
# A router's rounding would change which experts run. Masked-LM checkpoints have no pooler to quantise.
_NEVER_QUANTISED = [".gate", ".router", "pooler"]
_PROJECTIONS = {"gate_up_proj": "gate_up", "down_proj": "down"}
_WEIGHTS_PER_SCALE = 64
_SCALES_PER_SECOND_SCALE = 256
_CODE_BOOK_BYTES = 4 * (16 + 256 + 1)


def load_4bit(auto_class: Any, name: str, dtype: torch.dtype, **from_pretrained_kwargs: Any) -> PreTrainedModel:
    """NF4 with double quantisation, computed and stored as `dtype` so that FSDP can shard it.

    Under FSDP pass `device_map="cpu"`: weights are then quantised on the GPU and wait in RAM to be sharded.
    """
    _refuse_fsdp2(dtype)
    config = BitsAndBytesConfig(
        load_in_4bit=True,
        bnb_4bit_quant_type="nf4",
        bnb_4bit_use_double_quant=True,
        bnb_4bit_compute_dtype=dtype,
        bnb_4bit_quant_storage=dtype,
    )
    # Registering a method under a new name would hide the model from every library's checks for bitsandbytes.
    AUTO_QUANTIZER_MAPPING[_METHOD] = _QuantiserWithExperts
    try:
        model = load_pretrained(auto_class, name, dtype=dtype, quantization_config=config, **from_pretrained_kwargs)
    finally:
        AUTO_QUANTIZER_MAPPING[_METHOD] = Bnb4BitHfQuantizer
    for module in model.modules():
        if isinstance(module, Linear4bit):
            # Or the first validation pass repacks the weights for a kernel that has no backward.
            module.support_avx512bf16_for_cpu = False
    return model


def stored_bytes(meta_model: PreTrainedModel, dtype: torch.dtype, quantised: bool) -> int:
    """What the weights will take once loaded in `dtype`, with `load_4bit` if `quantised`."""
    skipped = _skipped_modules(meta_model)
    total = 0
    for name, weight in meta_model.named_parameters():
        path, _, attribute = name.rpartition(".")
        module = meta_model.get_submodule(path)
        is_linear = type(module) is nn.Linear or isinstance(module, Conv1D)
        if quantised and is_fused_experts(module):
            total += len(weight) * _packed_bytes(weight[0].numel())
        elif quantised and is_linear and attribute == "weight" and should_convert_module(path, skipped):
            total += _packed_bytes(weight.numel())
        else:
            total += weight.numel() * dtype.itemsize
    return total


def _packed_bytes(values: int) -> int:
    scales = math.ceil(values / _WEIGHTS_PER_SCALE)
    return math.ceil(values / 2) + scales + 4 * math.ceil(scales / _SCALES_PER_SECOND_SCALE) + _CODE_BOOK_BYTES


def _skipped_modules(model: PreTrainedModel) -> list[str]:
    return Bnb4BitHfQuantizer.get_modules_to_not_convert(
        model, [*_NEVER_QUANTISED, *standard_head(model)], model._keep_in_fp32_modules, add_default_skips=True
    )


def _refuse_fsdp2(dtype: torch.dtype) -> None:
    # FSDP2 copies 16-bit shards through fp32 on CUDA, which rewrites packed bytes that happen to spell NaN:
    # https://github.com/bitsandbytes-foundation/bitsandbytes/issues/1945
    uses_fsdp2 = under_fsdp() and os.environ.get("FSDP_VERSION") == "2"
    if uses_fsdp2 and dtype != torch.float32 and torch.cuda.is_available():
        raise InputError("FSDP2 corrupts 4-bit weights on CUDA: set fsdp_version to 1 in the accelerate configuration")


class _QuantiserWithExperts(Bnb4BitHfQuantizer):
    def _process_model_before_weight_loading(self, model: PreTrainedModel, **kwargs: Any) -> None:
        if self.pre_quantized:
            raise InputError(f"{model.name_or_path} is already quantised: use the original model")
        self.quantization_config.llm_int8_skip_modules = _skipped_modules(model)
        super()._process_model_before_weight_loading(model, **kwargs)
        for path, module in list(model.named_modules()):
            if is_fused_experts(module):
                model.set_submodule(path, QuantisedExperts(module))

    def param_needs_quantization(self, model: PreTrainedModel, param_name: str, **kwargs: Any) -> bool:
        module, _ = get_module_from_name(model, param_name)
        return isinstance(module, QuantisedExperts) or super().param_needs_quantization(model, param_name, **kwargs)

    def get_quantize_ops(self) -> Bnb4bitQuantize:
        return _QuantiseAsLoaded(self)


class _QuantiseAsLoaded(Bnb4bitQuantize):
    """Called with each weight as soon as it is read."""

    def convert(
        self, input_dict: dict[str, Any], model: PreTrainedModel, missing_keys: set[str], **_: Any
    ) -> dict[str, torch.Tensor]:
        linear_weights = {}
        for name, value in input_dict.items():
            weight = value[0] if isinstance(value, list) else value
            module, attribute = get_module_from_name(model, name)
            if isinstance(module, QuantisedExperts):
                module.fill(attribute, [self._quantise(_on_gpu(matrix)).to(weight.device) for matrix in weight])
                missing_keys.discard(name)
            else:
                linear_weights[name] = super().convert({name: _on_gpu(weight)}, model=model)[name].to(weight.device)
        return linear_weights

    def _quantise(self, matrix: torch.Tensor) -> Params4bit:
        storage = self.hf_quantizer.quantization_config.bnb_4bit_quant_storage
        return Params4bit(matrix, quant_type="nf4", compress_statistics=True, quant_storage=storage).to(matrix.device)


def _on_gpu(weight: torch.Tensor) -> torch.Tensor:
    return weight.cuda() if weight.is_cpu and torch.cuda.is_available() else weight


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
