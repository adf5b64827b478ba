"""How the tensors in a checkpoint's files correspond to a model's weights in memory."""

from collections.abc import Iterable
from copy import deepcopy

import torch
from transformers import PreTrainedModel
from transformers.conversion_mapping import get_model_conversion_mapping
from transformers.core_model_loading import (
    WeightConverter,
    WeightRenaming,
    apply_renamings,
    dot_natural_key,
    rename_source_key,
    revert_weight_conversion,
)

from finetune.internals.pretrained import text_weight_name


class StoredLayout:
    """`groups` maps names in memory to the stored keys that they load from: one to one, unless fused or split.

    Stored tensors that the model would ignore, such as another task's head, are in no group.
    """

    def __init__(self, model: PreTrainedModel, keys: Iterable[str]) -> None:
        transforms = get_model_conversion_mapping(model)
        self._model = model
        self._renamings = [transform for transform in transforms if isinstance(transform, WeightRenaming)]
        converters = [transform for transform in transforms if isinstance(transform, WeightConverter)]
        targets = {source: each.target_patterns for each in converters for source in each.source_patterns}
        weights = model.state_dict()

        self.groups: dict[tuple[str, ...], list[str]] = {}
        self._converted: set[str] = set()
        self._converters = {source: each for each in converters for source in each.source_patterns}
        self._patterns: dict[str, str] = {}
        for key in keys:
            name, pattern = rename_source_key(
                text_weight_name(key), self._renamings, converters, model.base_model_prefix, weights
            )
            if name not in weights and key in weights:
                name, pattern = key, None
            if name not in weights:
                continue
            group: tuple[str, ...] = (name,)
            if pattern:
                group = tuple(name.replace(targets[pattern][0], target) for target in targets[pattern])
                self._converted.update(group)
                self._patterns[key] = pattern
            self.groups.setdefault(group, []).append(key)

    def as_loaded(self, group: tuple[str, ...], stored: dict[str, torch.Tensor]) -> dict[str, torch.Tensor]:
        """Fuse or split one group's stored tensors, as loading the model would."""
        keys = sorted(stored, key=dot_natural_key)
        if group[0] not in self._converted:
            return {group[0]: stored[keys[0]]}
        converter = deepcopy(self._converters[self._patterns[keys[0]]])
        for key in keys:
            converter.add_tensor(group[0], key, self._patterns[key], stored[key])
        loaded = converter.convert(group[0], model=self._model, config=self._model.config)
        return {name: each[0] if isinstance(each, list) else each for name, each in loaded.items()}

    def as_stored(self, tensors: dict[str, torch.Tensor]) -> dict[str, torch.Tensor]:
        """Rearrange one group's tensors, given in the group's order, as its stored tensors are arranged."""
        group = tuple(tensors)
        if group[0] not in self._converted:
            return dict.fromkeys(self.groups[group], tensors[group[0]])
        pieces = revert_weight_conversion(self._model, tensors)
        by_spelling = {self._common_spelling(key): piece for key, piece in pieces.items()}
        return {key: by_spelling[self._common_spelling(key)] for key in self.groups[group]}

    def _common_spelling(self, key: str) -> str:
        return apply_renamings(text_weight_name(key), self._renamings).removeprefix(f"{self._model.base_model_prefix}.")
