"""Running a model that does not fit in memory, by reading each layer from its files as it is reached.

accelerate's disk offload would first write a second copy of every fused expert, and PEFT a third of the whole model.
"""

import re
from collections import defaultdict
from functools import partial
from typing import Any

import torch
from accelerate import init_empty_weights
from torch import Tensor, nn

from data_prep.errors import InputError
from finetune.internals.pretrained import loading_into_memory
from finetune.internals.stored_layout import StoredLayout
from finetune.models.hardware import on_gpu
from finetune.models.head import is_within, standard_head
from finetune.models.loading import load_config
from finetune.models.model_files import fetch_shards, locate_tensors, read_tensor

# The start of a weight's name, up to its layer's number.
_LAYER = re.compile(r"(?:\w+\.)*?\d+(?=\.)")


def load_streamed(
    auto_class: Any, name: str, revision: str | None, dtype: torch.dtype, config_changes: dict[str, Any] | None = None
) -> Any:
    """For scoring only. Embeddings and the output layer stay in memory, and one layer at a time joins them."""
    device = torch.device("cuda" if on_gpu() else "cpu")
    model = _weightless_model(auto_class, load_config(name, revision, config_changes)[0], dtype, device)
    locations = locate_tensors(fetch_shards(name, revision))
    layout = StoredLayout(model, locations)
    # Held as objects, which an adapter leaves in place though it changes their names.
    weights = model.state_dict(keep_vars=True)

    stored = {id(weights[each]) for group in layout.groups for each in group}
    head = standard_head(model)
    for key, weight in model.named_parameters():
        if is_within(key, head):  # An adapter will fill it, if the files do not.
            weight.data = weight.data.contiguous()
        elif id(weight) not in stored and "pooler" not in key.split("."):
            raise InputError(f"{name} lacks {key}")

    def fill(groups: list[tuple[str, ...]], *_: Any) -> None:
        for group in groups:
            tensors = {key: read_tensor(locations[key], key) for key in layout.groups[group]}
            for key, tensor in layout.as_loaded(group, tensors).items():
                if is_within(key, head) and tensor.shape != weights[key].shape:  # It is for other labels.
                    continue
                weights[key].data = tensor.to(device).to(weights[key].dtype)

    def empty(groups: list[tuple[str, ...]], *_: Any) -> None:
        for weight in (weights[key] for group in groups for key in group):
            weight.data = _placeholder(weight, device)

    by_layer = defaultdict(list)
    for group in layout.groups:
        layer = _LAYER.match(group[0])
        by_layer[layer[0] if layer else ""].append(group)
    with loading_into_memory(name):
        fill(by_layer.pop("", []))
    for path, groups in by_layer.items():
        model.get_submodule(path).register_forward_pre_hook(partial(fill, groups))
        model.get_submodule(path).register_forward_hook(partial(empty, groups))
    return model


def _weightless_model(auto_class: Any, config: Any, dtype: torch.dtype, device: torch.device) -> Any:
    """With real buffers, such as the rotary frequencies, which no file holds."""
    with init_empty_weights(include_buffers=False):
        model = auto_class.from_config(config, dtype=dtype)
    for module in model.modules():
        for name, weight in list(module.named_parameters(recurse=False)):
            module.register_parameter(name, nn.Parameter(_placeholder(weight, device), requires_grad=False))
    model.tie_weights()
    return model.to(device).eval()


def _placeholder(weight: Tensor, device: torch.device) -> Tensor:
    """Of that shape and dtype, in no memory. Unlike a meta tensor, it tells PEFT where an adapter belongs."""
    return torch.zeros((), dtype=weight.dtype, device=device).expand(weight.shape)
