"""Loading a model in 4 bits for QLoRA, and the memory that its weights will take."""

import math
import os
from typing import Any

import torch
from bitsandbytes.nn import Linear4bit, Params4bit
from torch import nn
from transformers import BitsAndBytesConfig, PreTrainedModel
from transformers.integrations.bitsandbytes import Bnb4bitQuantize
from transformers.pytorch_utils import Conv1D
from transformers.quantizers.auto import AUTO_QUANTIZER_MAPPING
from transformers.quantizers.quantizer_bnb_4bit import Bnb4BitHfQuantizer
from transformers.quantizers.quantizers_utils import get_module_from_name, should_convert_module

from data_prep.errors import InputError
from finetune.models.hardware import under_fsdp
from finetune.models.pretrained import load_pretrained
from finetune.models.quantised_experts import QuantisedExperts, is_fused_experts

_METHOD = "bitsandbytes_4bit"
# A router's rounding would change which experts run. Masked-LM checkpoints have no pooler to quantise.
_NEVER_QUANTISED = [".gate", ".router", "pooler"]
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
        model, _NEVER_QUANTISED, model._keep_in_fp32_modules, add_default_skips=True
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
