"""Adding, loading and running LoRA adapters."""

import re
from copy import copy
from pathlib import Path
from types import MethodType
from typing import Any

from peft import LoraConfig, PeftModel, get_peft_model, get_peft_model_state_dict, set_peft_model_state_dict
from peft.tuners.lora import Linear
from safetensors import safe_open
from safetensors.torch import load_file, save_file
from torch import Tensor, nn
from transformers.pytorch_utils import Conv1D

from data_prep.errors import InputError, unknown
from finetune.models.adapter_changes import read_lora_config
from finetune.models.hardware import under_fsdp
from finetune.models.head import HEAD
from finetune.models.loading import reading_weights
from finetune.recipe import Recipe

ADAPTER_FILES = ("adapter_config.json", "adapter_model.safetensors")


def adapted_layers(config: Any, recipe: Recipe) -> int:
    """How many layers, from the top, get an adapter. Those below need no backward pass."""
    return max(1, round(recipe.lora_layer_share * config.num_hidden_layers))


def is_adapted(name: str, config: Any, recipe: Recipe) -> bool:
    """Whether the module or weight of this name is in one of those layers."""
    layer = re.search(r"(?:^|\.)(\d+)\.", name)
    return layer is not None and int(layer[1]) >= config.num_hidden_layers - adapted_layers(config, recipe)


def add_lora(model: Any, recipe: Recipe) -> Any:
    has_head = hasattr(model, HEAD)
    config = LoraConfig(
        r=recipe.lora_r,
        lora_alpha=recipe.lora_alpha,
        lora_dropout=recipe.lora_dropout,
        target_modules=_targets(model, recipe),
        fan_in_fan_out=any(isinstance(module, Conv1D) for module in model.modules()),
        task_type=None if has_head else "CAUSAL_LM",
        modules_to_save=[HEAD] if has_head else None,
    )
    return get_peft_model(model, config)


def _targets(model: Any, recipe: Recipe) -> list[str]:
    """Linear modules of the top layers. Experts are left out: they are fused, and too many to adapt."""
    linear = [
        name
        for name, module in model.named_modules()
        if isinstance(module, nn.Linear | Conv1D)
        and is_adapted(name, model.config, recipe)
        and "experts" not in name.split(".")
    ]
    if recipe.lora_target_modules == ["all-linear"]:
        return linear
    for target in recipe.lora_target_modules:
        if not any(name.endswith(f".{target}") for name in linear):
            choices = {name.rpartition(".")[2] for name in linear}
            raise InputError(f"lora_target_modules: {unknown('linear layer', target, choices)}")
    return [name for name in linear if name.endswith(tuple(f".{target}" for target in recipe.lora_target_modules))]


def save_adapter(config: LoraConfig, weights: dict[str, Tensor], folder: Path) -> None:
    """What PEFT's `save_pretrained` writes. That reads the live model too, which deadlocks if the model is sharded."""
    trained = {
        name.replace(".modules_to_save", "").replace(".default.", "."): weight.contiguous()
        for name, weight in weights.items()
        if ".default." in name
    }
    stored = copy(config)
    stored.inference_mode = True
    stored.save_pretrained(folder)
    save_file(trained, folder / ADAPTER_FILES[1], metadata={"format": "pt"})


def load_adapter(model: Any, adapter: Path) -> Any:
    mismatch = f"{adapter} does not belong to {model.name_or_path}"
    read_lora_config(adapter)
    try:
        with reading_weights(adapter):
            adapted = PeftModel.from_pretrained(model, adapter, torch_device="cpu")
    except (ValueError, RuntimeError, KeyError) as error:
        raise InputError(f"{mismatch}: {str(error)[:200]}") from None
    # PEFT only warns of keys that do not match, and would answer as the base model.
    with safe_open(adapter / ADAPTER_FILES[1], "pt") as file:
        stored = set(file.keys())
    expected = set(get_peft_model_state_dict(adapted, save_embedding_layers=False))
    if strays := expected ^ stored:
        raise InputError(f"{mismatch}: {len(strays)} weights have no counterpart, such as {min(strays)}")
    return adapted


def adapter_head(adapter: Path) -> dict[str, Tensor]:
    """The head's weights in a saved adapter, by their names in the head."""
    with reading_weights(adapter):
        weights = load_file(adapter / ADAPTER_FILES[1])
    return {name.partition(f".{HEAD}.")[2]: each for name, each in weights.items() if f".{HEAD}." in name}


def continue_adapter(model: Any, adapter: Path) -> None:
    """Give a new adapter the values of a saved one of the same shape. The head is left as it is."""
    with reading_weights(adapter):
        saved = {name: each for name, each in load_file(adapter / ADAPTER_FILES[1]).items() if ".lora_" in name}
    current = get_peft_model_state_dict(model, save_embedding_layers=False)
    if strays := saved.keys() ^ {name for name in current if ".lora_" in name}:
        raise InputError(f"{adapter} does not belong to {model.name_or_path}: {min(strays)} has no counterpart")
    set_peft_model_state_dict(model, current | saved)


def fuse_lora(model: Any) -> None:
    """Run plain LoRA layers in the base's dtype, adding into its output in place. The weights stay in fp32."""
    if under_fsdp():  # It gathers an adapter's weights only when their own module is called.
        return
    for module in model.modules():
        if type(module) is Linear and type(module.base_layer) is nn.Linear and "forward" not in vars(module):
            module.forward = MethodType(_fused_forward, module)


def _fused_forward(self: Any, inputs: Tensor) -> Tensor:
    if self.disable_adapters or self.merged:
        return Linear.forward(self, inputs)
    rows = inputs.flatten(0, -2)
    down, up = (each["default"].weight.to(rows.dtype) for each in (self.lora_A, self.lora_B))
    low_rank = self.lora_dropout["default"](rows) @ down.T
    outputs = self.base_layer(rows).addmm_(low_rank, up.T, alpha=self.scaling["default"])
    return outputs.view(*inputs.shape[:-1], -1)
