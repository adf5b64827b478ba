"""The weights that a run trains: a LoRA adapter or, with `use_peft: false`, the layers' own; and the head."""

import re
from collections.abc import Collection, Iterable
from pathlib import Path
from typing import Any

from peft import LoraConfig, PeftModel, get_peft_model, get_peft_model_state_dict, set_peft_model_state_dict
from safetensors import safe_open
from safetensors.torch import load_file, save_file
from torch import Tensor, nn
from transformers.pytorch_utils import Conv1D

from data_prep.errors import InputError, unknown
from finetune.models.adapter_changes import read_lora_config, weight_name
from finetune.models.head import HEAD, head_paths, is_within
from finetune.models.model_files import reading_weights
from finetune.recipe import LORA_OPTIONS, Recipe

ADAPTER_FILES = ("adapter_config.json", "adapter_model.safetensors")
TRAINED_WEIGHTS = "trained_weights.safetensors"


def adapted_layers(config: Any, recipe: Recipe) -> int:
    """How many layers, from the top, get an adapter. Those below need no backward pass."""
    return max(1, round(recipe.lora_layer_share * config.num_hidden_layers))


def is_adapted(name: str, config: Any, recipe: Recipe) -> bool:
    """Whether the module or weight of this name is in one of those layers."""
    layer = re.search(r"(?:^|\.)(\d+)\.", name)
    return layer is not None and int(layer[1]) >= config.num_hidden_layers - adapted_layers(config, recipe)


def add_lora(model: Any, recipe: Recipe) -> Any:
    targets = _targets(model, recipe)
    for key in ("rank_pattern", "alpha_pattern"):
        _require_matches(key, getattr(recipe, key), targets)
    config = LoraConfig(
        r=recipe.lora_r,
        lora_alpha=recipe.lora_alpha,
        lora_dropout=recipe.lora_dropout,
        target_modules=targets,
        fan_in_fan_out=any(isinstance(module, Conv1D) for module in model.modules()),
        task_type=recipe.kind.peft_task_type,
        modules_to_save=head_paths(model) or None,
        **recipe.model_dump(include=LORA_OPTIONS),
    )
    return get_peft_model(model, config)


def _require_matches(key: str, patterns: Iterable[str], targets: list[str]) -> None:
    """PEFT takes a pattern as a regular expression for the end of a name, and passes over one that matches nothing."""
    for pattern in patterns:
        try:
            if not any(re.fullmatch(rf"(.*\.)?({pattern})", name) for name in targets):
                raise InputError(f"{key}: {pattern!r} matches no adapted layer, such as {targets[0]}")
        except re.error as error:
            raise InputError(f"{key}: {pattern!r} is not a regular expression: {error.msg}") from None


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


def adapter_weights(adapter: Path, modules: Collection[str]) -> dict[str, Tensor]:
    """The weights of these modules, which a saved adapter holds whole, by their names in the model."""
    with reading_weights(adapter):
        weights = {weight_name(key): each for key, each in load_file(adapter / ADAPTER_FILES[1]).items()}
    return {name: each for name, each in weights.items() if is_within(name, modules)}


def continue_adapter(model: Any, adapter: Path) -> None:
    """Give a new adapter the values of a saved one of the same shape. The head is left as it is."""
    with reading_weights(adapter):
        saved = {name: each for name, each in load_file(adapter / ADAPTER_FILES[1]).items() if ".lora_" in name}
    current = get_peft_model_state_dict(model, save_embedding_layers=False)
    if strays := saved.keys() ^ {name for name in current if ".lora_" in name}:
        raise InputError(f"{adapter} does not belong to {model.name_or_path}: {min(strays)} has no counterpart")
    set_peft_model_state_dict(model, current | saved)


def unfreeze_layers(model: Any, recipe: Recipe) -> Any:
    """Embeddings stay as they are, so that a word which training never saw keeps its place among those that it did."""
    head = head_paths(model)
    for name, weight in model.named_parameters():
        weight.requires_grad_(is_within(name, head) or is_adapted(name, model.config, recipe))
    return model


def save_trained(weights: dict[str, Tensor], names: Iterable[str], checkpoint: Path) -> None:
    checkpoint.mkdir(parents=True, exist_ok=True)
    trained = {name: weights[name].contiguous() for name in names}
    save_file(trained, checkpoint / TRAINED_WEIGHTS, metadata={"format": "pt"})


def load_trained(model: Any, checkpoint: Path) -> None:
    with reading_weights(checkpoint):
        model.load_state_dict(load_file(checkpoint / TRAINED_WEIGHTS), strict=False)


def save_whole(model: Any, folder: Path) -> None:
    """In the layout of a merged model, with the head in a file of its own."""
    if head := getattr(model, HEAD, None):
        save_file(head.state_dict(), folder / f"{HEAD}.safetensors", metadata={"format": "pt"})
        delattr(model, HEAD)
    model.save_pretrained(folder)
