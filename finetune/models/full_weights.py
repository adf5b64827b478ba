"""Fine-tuning without an adapter (`use_peft: false`): the layers' own weights are trained."""

from pathlib import Path
from typing import Any

from safetensors.torch import load_file, save_file
from torch import Tensor

from finetune.models.head import HEAD
from finetune.models.loading import reading_weights
from finetune.models.lora import is_adapted
from finetune.recipe import Recipe

TRAINED_WEIGHTS = "trained_weights.safetensors"


def unfreeze_layers(model: Any, recipe: Recipe) -> Any:
    """Embeddings stay as they are, so that a word which training never saw keeps its place among those that it did."""
    for name, weight in model.named_parameters():
        weight.requires_grad_(_is_trained(name, model.config, recipe))
    return model


def _is_trained(name: str, config: Any, recipe: Recipe) -> bool:
    return name.startswith(HEAD) or is_adapted(name, config, recipe)


def save_trained(weights: dict[str, Tensor], config: Any, recipe: Recipe, checkpoint: Path) -> None:
    checkpoint.mkdir(parents=True, exist_ok=True)
    trained = {name: each.contiguous() for name, each in weights.items() if _is_trained(name, config, recipe)}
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
