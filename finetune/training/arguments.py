"""From a recipe to transformers' training arguments and optimiser. A setting that would have no effect is refused."""

from copy import copy
from typing import Any

import torch
from transformers import Trainer, TrainingArguments, get_scheduler
from trl import SFTConfig

from data_prep.errors import InputError
from finetune.internals.trainer_hooks import use_one_device_without_autocast
from finetune.models.hardware import on_gpu, under_fsdp
from finetune.models.head import HEAD
from finetune.recipe import Recipe
from finetune.training.schedule import Schedule

# The recipe's keys that go to `TrainingArguments` as they are.
TRAINER_KEYS = {
    *("output_dir", "logging_steps", "logging_first_step", "save_steps", "seed", "full_determinism"),
    *("learning_rate", "lr_scheduler_type", "lr_scheduler_kwargs", "warmup_steps"),
    *("optim", "optim_args", "adam_beta1", "adam_beta2", "adam_epsilon", "weight_decay", "max_grad_norm"),
    *("per_device_train_batch_size", "gradient_accumulation_steps"),
    *("neftune_noise_alpha", "tf32", "torch_empty_cache_steps", "dataloader_num_workers"),
}
# A standard head's pooler or dense layer may be pretrained, so only its output layer takes the head's learning rate.
_NEW_MODULES = {HEAD, "classifier", "score"}


def training_arguments(recipe: Recipe, schedule: Schedule, checkpoint_activations: bool) -> Any:
    settings = {
        **recipe.model_dump(include=TRAINER_KEYS),
        "max_steps": schedule.steps,
        "activation_checkpointing": checkpoint_activations,
        "activation_checkpointing_kwargs": {"use_reentrant": False},
        "train_sampling_strategy": "sequential",
        "remove_unused_columns": False,
        "dataloader_pin_memory": False,
        # Forked workers share the rows and the tokenizer. Any other kind would need them pickled.
        "dataloader_multiprocessing_context": "fork" if recipe.dataloader_num_workers else None,
        "ddp_find_unused_parameters": False,
        "logging_nan_inf_filter": False,
        "use_cpu": not on_gpu(),
        # The base is already in its dtype, and with this TRL would round a QLoRA adapter to bf16.
        "bf16": False,
        "report_to": "none",
        "disable_tqdm": True,
    }
    _refuse_under_fsdp(recipe)
    try:
        if recipe.kind.has_head:
            arguments = TrainingArguments(**settings)
        else:
            arguments = SFTConfig(**settings, dataset_kwargs={"skip_prepare_dataset": True})
    except ValueError as error:
        raise InputError(f"transformers refuses the recipe: {error}") from None
    use_one_device_without_autocast(arguments)
    _check_optimiser_and_schedule(recipe, arguments)
    return arguments


def new_optimiser(model: Any, recipe: Recipe, arguments: Any) -> torch.optim.Optimizer:
    groups: dict[bool, list[torch.Tensor]] = {False: [], True: []}
    for name, weight in model.named_parameters():
        if weight.requires_grad:
            groups[not _NEW_MODULES.isdisjoint(name.split("."))].append(weight)
    rates = {False: recipe.learning_rate, True: recipe.head_learning_rate}
    optimiser_class, settings = Trainer.get_optimizer_cls_and_kwargs(arguments)
    return optimiser_class(
        [{"params": weights, "lr": rates[is_head]} for is_head, weights in groups.items() if weights],
        **{"weight_decay": recipe.weight_decay} | settings,
    )


def _refuse_under_fsdp(recipe: Recipe) -> None:
    """FSDP flattens and shards the weights, which each of these needs whole."""
    unsupported = {
        f"optim={recipe.optim}": not recipe.optim.startswith("adamw_torch"),
        "use_dora": recipe.use_dora,
        "float16": recipe.dtype == "float16",
        f"objective={recipe.objective}": not recipe.kind.supports_fsdp,
    }
    for setting, is_used in unsupported.items():
        if is_used and under_fsdp():
            raise InputError(f"{setting} is not supported with FSDP: leave it out, or use accelerate_config.yaml")


def _check_optimiser_and_schedule(recipe: Recipe, arguments: Any) -> None:
    """On one small layer, before any weights are fetched. transformers drops the settings that it has no use for."""
    try:
        optimiser = new_optimiser(torch.nn.Linear(1, 1), recipe, arguments)
    except (ValueError, TypeError) as error:
        raise InputError(f"optim={recipe.optim} with optim_args={recipe.optim_args}: {error}") from None
    for setting, reverted in _optimiser_settings(recipe).items():
        without = copy(arguments)
        vars(without).update(reverted)
        if Trainer.get_optimizer_cls_and_kwargs(without) == Trainer.get_optimizer_cls_and_kwargs(arguments):
            raise InputError(f"{setting} has no effect with optim={recipe.optim}")

    kind, extra = recipe.lr_scheduler_type, recipe.lr_scheduler_kwargs
    if extra and kind.startswith("constant"):
        raise InputError(f"lr_scheduler_kwargs has no effect with lr_scheduler_type={kind}")
    try:
        get_scheduler(kind, optimiser, arguments.get_warmup_steps(arguments.max_steps), arguments.max_steps, extra)
    except (ValueError, TypeError) as error:
        raise InputError(f"lr_scheduler_kwargs for {kind}: {error}") from None


def _optimiser_settings(recipe: Recipe) -> dict[str, dict[str, Any]]:
    """Each setting that the recipe gives its optimiser, and the training arguments that would leave it out."""
    changed = recipe.model_dump(include={"adam_beta1", "adam_beta2", "adam_epsilon"}, exclude_defaults=True)
    pairs = recipe.optim_args.split(",") if recipe.optim_args else []
    return {key: {key: Recipe.model_fields[key].default} for key in changed} | {
        f"optim_args: {pair.strip()}": {"optim_args": ",".join(other for other in pairs if other != pair)}
        for pair in pairs
    }
