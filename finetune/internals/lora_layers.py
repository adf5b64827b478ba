"""PEFT's LoRA layers from the inside: a faster forward pass, and saving their weights when they are sharded."""

import dataclasses
from copy import copy
from pathlib import Path
from types import MethodType
from typing import Any

from peft import LoraConfig
from peft.tuners.lora import Linear
from peft.utils import SAFETENSORS_WEIGHTS_NAME
from safetensors.torch import save_file
from torch import Tensor, nn

from finetune.models.hardware import under_fsdp

# The options that make a layer compute something else than base plus a low-rank product.
LORA_VARIANTS = [option.name for option in dataclasses.fields(LoraConfig) if option.metadata.get("is_lora_variant")]


def fuse_lora(model: Any) -> None:
    """Run plain LoRA layers in the base's dtype, adding into its output in place. The weights stay in fp32."""
    if under_fsdp():  # It gathers an adapter's weights only when their own module is called.
        return
    for module in model.modules():
        # A variant, such as DoRA, computes something else, and keeps PEFT's own forward pass.
        is_plain = type(module) is Linear and not module.lora_variant
        if is_plain and type(module.base_layer) is nn.Linear and "forward" not in vars(module):
            module.forward = MethodType(_fused_forward, module)


def _fused_forward(self: Any, inputs: Tensor) -> Tensor:
    if self.disable_adapters or self.merged:
        return Linear.forward(self, inputs)
    rows = inputs.flatten(0, -2)
    down, up = (each["default"].weight.to(rows.dtype) for each in (self.lora_A, self.lora_B))
    low_rank = self.lora_dropout["default"](rows) @ down.T
    # In mixed precision the products are in bf16, and autocast does not cast for an operation in place.
    outputs = self.base_layer(rows).addmm_(low_rank, up.T.to(low_rank.dtype), alpha=self.scaling["default"])
    return outputs.view(*inputs.shape[:-1], -1)


def save_adapter(config: LoraConfig, weights: dict[str, Tensor], folder: Path) -> None:
    """What PEFT's `save_pretrained` writes. That reads the live model too, which deadlocks if the model is sharded."""
    trained = {_saved_name(name): weight.contiguous() for name, weight in weights.items() if ".default." in name}
    stored = copy(config)
    stored.inference_mode = True
    stored.save_pretrained(folder)
    save_file(trained, folder / SAFETENSORS_WEIGHTS_NAME, metadata={"format": "pt"})


def _saved_name(name: str) -> str:
    """Without the adapter's name. A DoRA magnitude is saved without `.weight` too."""
    name = name.replace("lora_magnitude_vector.default.weight", "lora_magnitude_vector")
    return name.replace(".modules_to_save", "").replace(".default.", ".")
