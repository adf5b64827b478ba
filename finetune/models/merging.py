"""Merging a LoRA adapter into its base model without ever holding the model in memory."""

import re
import shutil
import zlib
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import torch
from huggingface_hub.constants import HF_HUB_CACHE
from safetensors.torch import save_file
from transformers import PreTrainedModel
from transformers.utils import GENERATION_CONFIG_NAME, cached_file, has_file

from data_prep.errors import InputError
from finetune.internals.pretrained import fp32_weight_patterns, text_weight_name
from finetune.internals.stored_layout import StoredLayout
from finetune.models.adapter_changes import AUTO_CLASSES, AdapterChanges, mismatch, read_changes, read_lora_config
from finetune.models.head import standard_head
from finetune.models.loading import load_config
from finetune.models.model_files import (
    bytes_to_download,
    fetch_shards,
    locate_tensors,
    read_tensor,
    shard_names,
    write_shards,
)

MAX_SHARD_BYTES = 2 * 2**30


def merge_adapter(
    base: str,
    adapter: Path,
    out: Path,
    dtype: torch.dtype | None,
    revision: str | None = None,
    config_changes: dict[str, Any] | None = None,
) -> None:
    """Fill the empty folder `out` with `base` plus `adapter`, added in fp32 and saved in `dtype`.

    With no `dtype` nothing is rounded: it is an fp32 model, whose unchanged weights are stored as the base stores them.
    Weights keep the layout that they have in the base's files, which is the one that serving engines expect.
    A saved module that the base lacks goes, in the dtype it was trained in, to `<module name>.safetensors`.
    """
    lora_config = read_lora_config(adapter)
    config, _ = load_config(base, revision, config_changes)
    unchanged_dtype = dtype or config.dtype or torch.float32
    with torch.device("meta"):
        model = AUTO_CLASSES[lora_config.task_type].from_config(config, dtype=dtype or torch.float32)
    changes = read_changes(adapter, lora_config, model)

    # Adding to a shared tensor, as PEFT's merge does, would also change the layer that was trained without it.
    ties = model.all_tied_weights_keys
    untie = any(map(changes.touches, [*ties, *ties.values()]))
    twins = ties | {source: target for target, source in ties.items()} if untie else {}

    names = shard_names(base, revision)
    merged_bytes = sum(
        weight.nbytes if changes.touches(name) else weight.numel() * unchanged_dtype.itemsize
        for name, weight in model.named_parameters(remove_duplicate=not untie)
    )
    _require_free_disk({out: merged_bytes, Path(HF_HUB_CACHE): bytes_to_download(base, names, revision)})
    files = fetch_shards(base, revision)
    locations = locate_tensors(files)
    layout = StoredLayout(model, locations)

    stored = {name for group in layout.groups for name in group}
    copies = {name: layout.groups[twin,][0] for name, twin in twins.items() if name not in stored and twin in stored}
    _require_match(adapter, changes, layout, available={*stored, *copies, *changes.replacements})

    tensors = _merged_tensors(model, changes, layout, locations, copies)
    kept_in_fp32 = fp32_weight_patterns(model, dtype or torch.float32)
    write_shards(
        ((key, _cast(key, each, changed, dtype, kept_in_fp32)) for key, each, changed in tensors),
        out,
        shard_bytes=min(MAX_SHARD_BYTES, max(file.stat().st_size for file in files)),
    )
    for module, weights in changes.new_modules.items():
        save_file(weights, out / f"{module}.safetensors", metadata={"format": "pt"})
    if model.can_generate() and has_file(base, GENERATION_CONFIG_NAME, revision=revision):
        shutil.copyfile(cached_file(base, GENERATION_CONFIG_NAME, revision=revision), out / GENERATION_CONFIG_NAME)
    if untie:
        model.config.tie_word_embeddings = False
    model.config.architectures = [type(model).__name__]
    model.config.save_pretrained(out)


def _require_free_disk(bytes_by_folder: dict[Path, int]) -> None:
    needed_by_disk: Counter[int] = Counter()
    for folder, size in bytes_by_folder.items():
        existing = next(path for path in (folder, *folder.parents) if path.exists())
        disk = existing.stat().st_dev
        needed_by_disk[disk] += size
        if (needed := needed_by_disk[disk]) > (free := shutil.disk_usage(existing).free):
            raise InputError(
                f"merging needs {needed / 2**30:.1f} GiB on the disk of {existing}, "
                f"which has {free / 2**30:.1f} GiB free"
            )


def _require_match(adapter: Path, changes: AdapterChanges, layout: StoredLayout, available: set[str]) -> None:
    for name in changes.lora_layers.keys() - available:
        # An unused layer, such as the pooler that a masked-LM checkpoint lacks, can be targeted but learns nothing.
        if changes.low_rank(name).any():
            raise mismatch(adapter, f"the base's files hold no {name}")
    if unsaved := changes.targeted_but_unsaved & available:
        raise mismatch(adapter, f"it targets {min(unsaved)} but holds nothing for it")
    for group, keys in layout.groups.items():
        if len({name in changes.replacements for name in group}) > 1:
            raise mismatch(adapter, f"it replaces only a part of {keys[0]}")


def _merged_tensors(
    model: PreTrainedModel,
    changes: AdapterChanges,
    layout: StoredLayout,
    locations: dict[str, Path],
    copies: dict[str, str],
) -> Iterator[tuple[str, torch.Tensor, bool]]:
    """Each key to store, its tensor, and whether the adapter changed it."""

    # A bare encoder's weights lack the prefix that they have in a classifier.
    prefix = f"{model.base_model_prefix}." if standard_head(model) else ""
    for group, keys in layout.groups.items():
        if group[0] in changes.replacements:
            continue
        adapted = any(map(changes.touches, group))
        deltas = layout.as_stored(_deltas(model, changes, layout, locations, group)) if adapted else {}
        for key in keys:
            tensor, saved_as = read_tensor(locations[key], key), prefix + text_weight_name(key).removeprefix(prefix)
            yield saved_as, tensor.float().add_(deltas.pop(key)) if adapted else tensor, adapted

    for name in sorted({*copies, *changes.replacements}):
        if name in changes.replacements:
            tensor = changes.replacements[name]
        else:
            tensor = read_tensor(locations[copies[name]], copies[name])
        merged = changes.delta(name, tensor).add_(tensor) if name in changes.lora_layers else tensor
        yield name, merged, changes.touches(name)


def _deltas(
    model: PreTrainedModel,
    changes: AdapterChanges,
    layout: StoredLayout,
    locations: dict[str, Path],
    group: tuple[str, ...],
) -> dict[str, torch.Tensor]:
    """What the adapter adds to each weight of one group."""
    base = {}
    if changes.is_dora:
        base = layout.as_loaded(group, {key: read_tensor(locations[key], key) for key in layout.groups[group]})
    adapted = {name: changes.delta(name, base.get(name)) for name in group if name in changes.lora_layers}
    return {name: adapted[name] if name in adapted else torch.zeros(model.get_parameter(name).shape) for name in group}


def _cast(
    key: str, tensor: torch.Tensor, is_changed: bool, dtype: torch.dtype | None, kept_in_fp32: list[str]
) -> torch.Tensor:
    if dtype is None or not tensor.is_floating_point():
        return tensor
    if any(re.search(pattern, key) for pattern in kept_in_fp32):
        return tensor.float()
    if is_changed and dtype == torch.bfloat16:
        return round_stochastically(tensor.float(), seed=zlib.crc32(key.encode()))
    return tensor.to(dtype)


def round_stochastically(weights: torch.Tensor, seed: int) -> torch.Tensor:
    """From fp32 to bf16, up or down with the odds that keep the mean.

    Rounding to the nearest would take each weight that moved by less than half a step back to the base's value.
    """
    # bf16 is the upper half of fp32. Random lower bits carry into it as often as they should.
    generator = torch.Generator().manual_seed(seed)
    bits = torch.randint(2**16, weights.shape, dtype=torch.int32, generator=generator)
    return bits.add_(weights.view(torch.int32)).bitwise_and_(-(2**16)).view(torch.float32).bfloat16()
