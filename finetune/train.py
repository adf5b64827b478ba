"""Fine-tune a model from a recipe.

accelerate launch finetune/train.py RECIPE [key=value ...]
"""

import logging
import sys
from contextlib import ExitStack
from pathlib import Path

from data_prep.errors import InputError
from data_prep.prepare import Prepared
from data_prep.training_record import RECORD_FILE
from finetune.console import user_facing
from finetune.earlier_run import starting_point, training_record, warn_of_seen_rows, with_earlier_licence
from finetune.recipe import Recipe, check_positives, load_recipe, prepare_data
from finetune.run import F1, Run, SeedRuns
from finetune.spec import SPEC_FILE, ModelSpec

log = logging.getLogger("finetune.train")


def train(recipe: Recipe, data: Prepared | None = None) -> Run | SeedRuns:
    """Train on the recipe's data, or on `data`, and keep the checkpoint with the best validation F1."""
    data = data or prepare_data(recipe)
    check_positives(recipe, data)
    if len(recipe.seeds) > 1:
        return _train_each_seed(recipe, data)
    run = Run(Path(recipe.output_dir))
    run.check_can_train(recipe, data)
    if run.is_finished:
        log.info("%s has already finished.", run.folder)
    else:
        _fit(recipe, data, run)
    return run


def _train_each_seed(recipe: Recipe, data: Prepared) -> SeedRuns:
    runs = SeedRuns(Path(recipe.output_dir))
    runs.check_can_train(recipe, data)

    from accelerate import PartialState

    from finetune.models.hardware import on_gpu
    from finetune.scoring import free_memory
    from finetune.training.launch import on_first_process

    on_first_process(PartialState(cpu=not on_gpu()), lambda: runs.record(recipe.seeds))
    for number, seed in enumerate(recipe.seeds, start=1):
        log.info("Seed %d (%d of %d)", seed, number, len(recipe.seeds))
        train(runs.recipe_for(seed, recipe), data)
        free_memory()
    return runs


def _fit(as_written: Recipe, data: Prepared, run: Run) -> None:
    # Imported late, so that a mistake in the recipe or the data is reported at once.
    from accelerate import PartialState
    from transformers import set_seed

    from finetune.internals.lora_layers import fuse_lora
    from finetune.models.hardware import choose_dtype, on_gpu, reporting_out_of_memory, train_in_mixed_precision
    from finetune.models.loading import load_config, load_tokenizer, load_weights
    from finetune.models.model_files import fetch_shards, model_folder, shard_names
    from finetune.models.trained_weights import add_lora, continue_adapter, unfreeze_layers
    from finetune.objectives import objective_for
    from finetune.plan import fit_to_machine
    from finetune.training import checkpoints
    from finetune.training.arguments import training_arguments
    from finetune.training.launch import on_first_process, reclaim_threads
    from finetune.training.schedule import Schedule
    from finetune.training.teacher import load_teacher, open_teacher
    from finetune.training.tracking import tracking
    from finetune.training.trainer import build_trainer

    reclaim_threads()
    processes = PartialState(cpu=not on_gpu())
    run.check_can_train(as_written, data, processes.num_processes)
    recipe, earlier_run, earlier_adapter = starting_point(as_written)
    rows, name = data.splits["train"], recipe.model_name_or_path

    # Every check comes before the weights are downloaded.
    config, revision = load_config(name, run.spec.base_revision if run.exists else recipe.model_revision)
    earlier = earlier_run.trained if earlier_run else model_folder(name, revision, SPEC_FILE, RECORD_FILE)
    spec = run.spec if run.exists else with_earlier_licence(ModelSpec.of(recipe, data, revision), earlier)
    earlier_record = training_record(earlier_run.folder if earlier_run else earlier)
    warn_of_seen_rows(as_written.model_name_or_path, earlier_record, data)
    schedule = Schedule(recipe, rows, processes.num_processes)
    plan = fit_to_machine(spec, config, schedule)
    shard_names(name, revision)  # Refuses a base without safetensors, which could not be merged later.
    tokenizer = load_tokenizer(name, revision)
    if teacher := open_teacher(recipe, tokenizer, data):
        spec, earlier_record = (
            with_earlier_licence(spec, teacher.trained),
            earlier_record | training_record(teacher.folder),
        )
    objective = objective_for(spec, tokenizer, config)
    arguments = training_arguments(recipe, schedule, plan.activation_checkpointing)

    fetch_shards(name, revision)
    objective.teacher = teacher and load_teacher(teacher)
    set_seed(recipe.seeds[0])
    dtype, changes = choose_dtype(spec.dtype), objective.config_changes
    model = load_weights(objective.auto_class, name, revision, dtype, recipe.load_in_4bit, config_changes=changes)
    model = objective.prepare(model)
    objective.start(model, rows, recipe.loaded_task.select(spec.labels), earlier_adapter)
    if choose_dtype(as_written.dtype) != dtype:  # The weights must be in fp32, and `auto` found bf16 to be faster.
        train_in_mixed_precision(model)
    model = add_lora(model, recipe) if recipe.use_peft else unfreeze_layers(model, recipe)
    if earlier_adapter:
        log.info("Continuing from the adapter %s.", earlier_adapter)
        continue_adapter(model, earlier_adapter)
    fuse_lora(model)
    trainer = build_trainer(model, arguments, objective, run, schedule)

    with ExitStack() as held:

        def claim() -> None:
            if not (recipe.resume_from_checkpoint and run.exists):
                run.create(as_written, data, spec, earlier_record, processes.num_processes)
            held.enter_context(run.locked())
            checkpoints.clear_staging(run.folder)
            trainer.tracker = held.enter_context(tracking(run, as_written))

        on_first_process(processes, claim)
        try:
            with reporting_out_of_memory(
                "in training", "set activation_checkpointing=true, or accumulate smaller batches"
            ):
                trainer.fit()
        except KeyboardInterrupt:
            log.info("\nContinue from the last checkpoint by adding resume_from_checkpoint=true.")
            raise
        best = trainer.best
        keep = checkpoints.export_adapter if recipe.use_peft else checkpoints.export_model
        on_first_process(processes, lambda: keep(run, best["step"], objective))
    log.info("Kept step %d, with validation macro F1 %.3f, in %s", best["step"], best[F1], run.trained)


def main(arguments: list[str]) -> None:
    with user_facing():
        if not arguments or arguments[0] in ("-h", "--help"):
            raise InputError("usage: accelerate launch finetune/train.py RECIPE [key=value ...]")
        train(load_recipe(arguments[0], arguments[1:]))


if __name__ == "__main__":
    main(sys.argv[1:])
