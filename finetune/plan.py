"""What a recipe will take, worked out from the model's configuration with no weights loaded."""

import logging
import math
import os
import shlex
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import torch
from transformers import AutoConfig

from data_prep.errors import InputError
from data_prep.files import read_yaml
from finetune.earlier_run import starting_point
from finetune.internals.quantisation import stored_bytes
from finetune.internals.tree_layers import fits_tree
from finetune.models.hardware import GIB, choose_dtype, device_memories, dtype_name, host_memory, on_gpu, under_fsdp
from finetune.models.loading import load_config
from finetune.models.memory import RUNTIME_BYTES, activation_bytes, fragmentation_bytes, meta_model, scoring_bytes
from finetune.models.model_files import HubUnavailable
from finetune.models.trained_weights import adapted_layers, add_lora, unfreeze_layers
from finetune.objectives.base import usable_length
from finetune.recipe import SHIPPED, Recipe, prepare_data
from finetune.spec import ModelSpec
from finetune.training.schedule import Schedule
from finetune.training.teacher import find_teacher

# What a program can use of each card, in GiB.
GPUS = {
    "RTX 4080 (16 GB)": 15.5,
    "L4, A10 or RTX 4090 (24 GB)": 22.0,
    "A100 (40 GB)": 39.3,
    "L40S or A6000 (48 GB)": 44.3,
    "A100 or H100 (80 GB)": 79.0,
    "H200 (141 GB)": 139.0,
}
KNOWN_MODELS = Path(__file__).parent / "models" / "known.yaml"
_FSDP_CONFIG = SHIPPED.parent / "accelerate_fsdp.yaml"
# Measured on OPP-115 with SmolLM2, whose chat template is one of the longer ones.
_CHARACTERS_PER_TOKEN = 5.0
_TEMPLATE_TOKENS, _BRANCH_TOKENS = 30, 8
# A weight, its gradient and Adam's two moments, in fp32.
_BYTES_PER_TRAINED = 16

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Plan:
    parameters: int
    trainable_parameters: int
    weights_gib: float
    peak_gib: float
    steps: int
    activation_checkpointing: bool
    dtype: str
    # The plan for each of several GPUs, if one is too small and FSDP would make the model fit.
    fsdp: "Plan | None" = None
    processes: int = 1

    @property
    def gpus(self) -> list[str]:
        return [name for name, memory in GPUS.items() if self.peak_gib <= memory]


def plan(recipe: Recipe, processes: int = 1) -> Plan:
    """The plan for this machine or, for a model that is too large for it, for a GPU."""
    recipe, data = starting_point(recipe, may_merge=False).recipe, prepare_data(recipe)
    spec, schedule = ModelSpec.of(recipe, data), Schedule(recipe, data.splits["train"], processes)
    config = _config(recipe)
    here = _plan_for_memory(min(device_memories()), spec, config, schedule, choose_dtype(recipe.weights_dtype))
    if here.peak_gib * GIB <= min(device_memories()):
        return here
    return replace(
        _plan_for_memory(0, spec, config, schedule, _gpu_dtype(recipe)), fsdp=_fsdp_plan(spec, config, schedule)
    )


def fsdp_command(processes: int, arguments: Sequence[str] = ("RECIPE",)) -> str:
    """It runs in any folder, and without a checkout."""
    options = ["--config_file", str(_FSDP_CONFIG), "--num_processes", str(processes)]
    return shlex.join(["accelerate", "launch", *options, "-m", "finetune.train", *arguments])


def _fsdp_plan(spec: ModelSpec, config: Any, schedule: Schedule) -> Plan | None:
    """With FSDP over this machine's GPUs, if it then fits, or else over as many as the schedule has processes."""
    cards, dtype = device_memories(), _gpu_dtype(schedule.recipe)
    if len(cards) > 1:
        here = _plan_for_memory(min(cards), spec, config, replace(schedule, processes=len(cards)), dtype, sharded=True)
        if here.peak_gib * GIB <= min(cards):
            return here
    return _plan_for_memory(0, spec, config, schedule, dtype, sharded=True) if schedule.processes > len(cards) else None


def fit_to_machine(spec: ModelSpec, config: Any, schedule: Schedule) -> Plan:
    """The plan that training follows here, or a refusal that says what would fit."""
    recipe, dtype = schedule.recipe, choose_dtype(schedule.recipe.weights_dtype)
    memory = min(device_memories()) if on_gpu() else host_memory() // int(os.environ.get("LOCAL_WORLD_SIZE", 1))
    chosen = _plan_for_memory(memory, spec, config, schedule, dtype)
    if chosen.peak_gib * GIB <= memory or not recipe.check_memory:
        return chosen

    sharded = None if under_fsdp() else _fsdp_plan(spec, config, replace(schedule, processes=1))
    remedies = [f"all {sharded.processes} GPUs, with `{fsdp_command(sharded.processes)}`"] if sharded else []
    changes: dict[str, Any] = {}
    smaller_batches = {
        "per_device_train_batch_size": 1,
        "gradient_accumulation_steps": recipe.per_device_train_batch_size * recipe.gradient_accumulation_steps,
    }
    for change in ({"activation_checkpointing": True}, smaller_batches, {"load_in_4bit": True, "use_peft": True}):
        changes |= {key: value for key, value in change.items() if getattr(recipe, key) != value}
        lighter = Schedule(recipe.model_copy(update=changes), schedule.rows, schedule.processes)
        if _plan_for_memory(memory, spec, config, lighter, dtype).peak_gib * GIB <= memory:
            remedies.append(" ".join(f"{key}={str(value).lower()}" for key, value in changes.items()))
            break
    gpus = _plan_for_memory(0, spec, config, schedule, _gpu_dtype(recipe)).gpus
    remedies += [f"one {gpus[0]}" if gpus else "several GPUs with accelerate_fsdp.yaml", "a smaller model_name_or_path"]
    raise InputError(
        f"{recipe.model_name_or_path} needs about {chosen.peak_gib:.1f} GiB and this machine has "
        f"{memory / GIB:.1f} GiB {'per GPU' if on_gpu() else 'and no GPU'}. What would fit: {'; or '.join(remedies)}"
    )


def _gpu_dtype(recipe: Recipe) -> torch.dtype:
    return torch.bfloat16 if recipe.weights_dtype == "auto" else choose_dtype(recipe.weights_dtype)


def _config(recipe: Recipe) -> Any:
    try:
        return load_config(recipe.model_name_or_path, recipe.model_revision)[0]
    except HubUnavailable as error:
        known = read_yaml(KNOWN_MODELS)
        if recipe.model_name_or_path not in known:
            raise
        log.info("Planning from the model's published dimensions. Before training: %s", error)
        return AutoConfig.for_model(**known[recipe.model_name_or_path])


def _plan_for_memory(
    memory: int, spec: ModelSpec, config: Any, schedule: Schedule, dtype: torch.dtype, sharded: bool = False
) -> Plan:
    """Activations are checkpointed, which costs a third more time, only if `memory` calls for it."""
    recipe = schedule.recipe
    objective = spec.kind.objective_class
    objective.check_model(spec, config)
    model = meta_model(objective.auto_class, config)
    parameters = model.num_parameters()
    weights = stored_bytes(model, dtype, recipe.load_in_4bit)
    # In 4 bits, a weight is read whole and stacked before it is quantised, and a matrix is expanded for each product.
    shapes = [each.shape for each in model.parameters() if recipe.load_in_4bit and config.vocab_size not in each.shape]
    loading = 2 * max((shape.numel() for shape in shapes), default=0) * dtype.itemsize
    working = 2 * max((shape[-2:].numel() for shape in shapes), default=0) * dtype.itemsize
    # FSDP gathers a whole layer, prefetches the next and lets go of the last.
    shard = weights / schedule.processes + 3 * weights / config.num_hidden_layers
    held = shard if sharded or under_fsdp() else weights
    model = objective.with_new_weights(spec, model)
    with torch.device("meta"):
        make_trainable = add_lora if recipe.use_peft else unfreeze_layers
        adapted = make_trainable(model, recipe)
    trained = sum(each.numel() for each in adapted.parameters() if each.requires_grad)

    tokens, context = _heaviest_batch(spec, config, schedule)
    # Three answer tokens, each with fp32 logits, log probabilities and their gradients.
    logits = 0 if spec.kind.has_head else recipe.per_device_train_batch_size * 3 * config.vocab_size * 12
    fixed = RUNTIME_BYTES + fragmentation_bytes(schedule.steps) + held + working + trained * _BYTES_PER_TRAINED + logits
    fixed += _teacher_bytes(recipe)
    copied_share = 0.0
    if recipe.lora_dropout:
        copied_share += 1 if recipe.lora_target_modules == ["all-linear"] else 0.4
    if recipe.use_dora:  # It is not fused: it keeps each adapted layer's input and output in fp32.
        copied_share += 2
    choices = [False, True] if recipe.activation_checkpointing == "auto" else [bool(recipe.activation_checkpointing)]
    for checkpointing in choices:
        peak = fixed + activation_bytes(
            config, adapted_layers(config, recipe), tokens, context, dtype, checkpointing, copied_share
        )
        # The estimate can be about 20% too low, so that much is kept free: checkpointing costs only time.
        if peak <= 0.8 * memory:
            break
    peak = max(peak, RUNTIME_BYTES + held + loading)
    sizes = parameters, trained, weights / GIB, peak / GIB
    return Plan(*sizes, schedule.steps, checkpointing, dtype_name(dtype), processes=schedule.processes)


def _teacher_bytes(recipe: Recipe) -> int:
    if not recipe.teacher:
        return 0
    spec = find_teacher(recipe.teacher).spec
    config, _ = load_config(spec.base_model, spec.base_revision)
    return scoring_bytes(spec.kind.objective_class.auto_class, config, choose_dtype(), False) - RUNTIME_BYTES


def _heaviest_batch(spec: ModelSpec, config: Any, schedule: Schedule) -> tuple[float, float]:
    """The most tokens in one of the first epoch's batches, and its longest prompt, estimated from characters."""
    size, limit = schedule.recipe.per_device_train_batch_size, usable_length(config, spec.max_length)
    examples = schedule.first_epoch[: schedule.steps * schedule.update_size]
    questions = list(spec.questions.values())
    uses_tree = bool(questions) and fits_tree(config, limit) and schedule.recipe.neftune_noise_alpha is None
    heaviest = (0.0, 0.0)
    for start in range(0, len(examples), size):
        lengths, parts = [], {}
        for row, (label, *_) in examples[start : start + size]:
            text = len(schedule.rows[row]["text"])
            before, after = (questions[label].before, questions[label].after) if questions else ("", "")
            framing: float = _TEMPLATE_TOKENS + _BRANCH_TOKENS if questions else 2
            framing += (len(before) + len(after)) / _CHARACTERS_PER_TOKEN
            # A long text is learnt from all of its windows, which overlap by a quarter.
            room = max(limit - framing, 1)
            windows = max(1, math.ceil((text / _CHARACTERS_PER_TOKEN - room / 4) / (room * 3 / 4)))
            lengths += [min(text / _CHARACTERS_PER_TOKEN + framing, limit)] * windows
            # On the tree, an opening counts once, and so does each row under it.
            parts[before, -1] = _TEMPLATE_TOKENS + len(before) / _CHARACTERS_PER_TOKEN
            parts[before, row] = windows * min((text + len(after)) / _CHARACTERS_PER_TOKEN, limit)
        tokens = len(lengths) * max(lengths)
        if uses_tree:
            tokens = sum(parts.values()) + _BRANCH_TOKENS * len(lengths)
        heaviest = max(heaviest, (tokens, max(lengths)))
    return heaviest
