"""Starting from an earlier run or an export, which a recipe names as its `model_name_or_path`."""

import logging
import os
from pathlib import Path
from typing import NamedTuple

from data_prep.errors import InputError
from data_prep.export_format import FOR_TRAINING, SHIPPED_MODEL, SHIPPED_READER, is_export
from data_prep.files import read_json
from data_prep.prepare import Prepared
from data_prep.training_record import RECORD_FILE, TrainingRecord
from finetune.recipe import LORA_OPTIONS, Recipe
from finetune.run import Run, SeedRuns
from finetune.spec import SPEC_FILE, ModelSpec

# With these unchanged, the new adapter has the same shape as the earlier one.
_ADAPTER_KEYS = {"use_peft", "objective", "lora_r", "lora_alpha", "lora_target_modules", "lora_layer_share"}
_ADAPTER_KEYS |= LORA_OPTIONS - {"init_lora_weights"}

log = logging.getLogger(__name__)


class StartingPoint(NamedTuple):
    # The recipe, with the model to load instead of the run's folder.
    recipe: Recipe
    # The earlier run, if the recipe named one.
    run: Run | None = None
    # An adapter for that model, from which training continues.
    adapter: Path | None = None


def starting_point(recipe: Recipe, may_merge: bool = True) -> StartingPoint:
    """An earlier adapter is trained further if it fits the recipe. Otherwise its run's merged model is the base.

    Without `may_merge`, the run's base stands in for a merged model that does not exist yet: it has the same size.
    Nor is an export unpacked: its configuration stands in.
    """
    named = SHIPPED_MODEL if recipe.model_name_or_path == SHIPPED_READER else Path(recipe.model_name_or_path)
    if is_export(named):
        base = {"model_name_or_path": str(_export_as_base(named, recipe, may_merge)), "model_revision": None}
        return StartingPoint(_with_saved_precision(recipe.model_copy(update=base)))
    if named.name == "adapter" and Run(named.parent).exists:
        named = named.parent
    if not Run(named).exists:
        SeedRuns(named).refuse_as_one_run()
        return StartingPoint(_with_saved_precision(recipe))
    run = Run.open(named)
    run.require_finished()
    base = {"model_name_or_path": run.spec.base_model, "model_revision": run.spec.base_revision}
    if recipe.use_peft and run.recipe.model_dump(include=_ADAPTER_KEYS) == recipe.model_dump(include=_ADAPTER_KEYS):
        return StartingPoint(_with_saved_precision(recipe.model_copy(update=base)), run, run.adapter)
    if run.merged or may_merge:
        base = {"model_name_or_path": str(whole_model(run).resolve()), "model_revision": None}
    return StartingPoint(_with_saved_precision(recipe.model_copy(update=base)), run)


def whole_model(run: Run) -> Path:
    """The folder of the run's standalone model, which is merged now if need be."""
    if run.merged:
        return run.merged
    if os.environ.get("WORLD_SIZE", "1") != "1":
        raise InputError(f"this recipe needs the merged model of {run.folder}: run `smallprint merge` on it first")
    from finetune.merge import merge

    log.info("This recipe needs the whole model of %s, so its adapter is merged.", run.folder)
    return merge(run)


def original_base(spec: ModelSpec) -> str:
    """The pretrained model behind any chain of local fine-tunes, as far back as their folders still exist."""
    bases = [spec.base_model]
    while Path(bases[-1], SPEC_FILE).is_file() and (base := ModelSpec.load(Path(bases[-1])).base_model) not in bases:
        bases.append(base)
    return bases[-1]


def with_earlier_licence(spec: ModelSpec, earlier: Path) -> ModelSpec:
    """The terms of the data behind an earlier adapter or fine-tune bind whatever is trained from it."""
    if not (earlier / SPEC_FILE).is_file() or (licence := ModelSpec.load(earlier).licence) in spec.licence:
        return spec
    combined = licence if spec.licence in licence else f"{spec.licence} From earlier training: {licence}"
    return spec.model_copy(update={"licence": combined})


def training_record(folder: Path) -> TrainingRecord:
    """What a run or a model was fine-tuned on, also through the models that it started from."""
    record, runs = TrainingRecord(), []
    # Release 0.2 kept no record, but a run has its rows and names the model that it started from.
    while not (folder / RECORD_FILE).is_file():
        run = next((run for run in (Run(folder), Run(folder.parent)) if folder.is_dir() and run.exists), None)
        if run is None or run in runs:
            is_lost = folder.is_absolute() and not folder.exists()
            return record | TrainingRecord(is_complete=not (run or is_lost or (folder / SPEC_FILE).exists()))
        runs.append(run)
        record |= TrainingRecord.of(run.data.splits["train"])
        folder = Path(run.recipe.model_name_or_path)
    return record | TrainingRecord.load(folder)


def warn_of_seen_rows(source: str, earlier: TrainingRecord, data: Prepared) -> None:
    """`earlier` is the record of the model `source`, from which training on `data` starts."""
    own, held_out = TrainingRecord.of(data.splits["train"]), [*data.splits["validation"], *data.splits["test"]]
    if count := sum(earlier.has_text(row) and not own.has_text(row) for row in held_out):
        log.warning(
            "%s was trained on %d of this run's validation and test rows: scores will be inflated.", source, count
        )
    if not earlier.is_complete:
        log.warning("%s has no full record of its training rows, so it may have seen this run's test rows.", source)


def _export_as_base(export: Path, recipe: Recipe, may_write: bool) -> Path:
    if not (export / FOR_TRAINING).is_dir():
        raise InputError(f"{export} cannot be trained further: it lacks the `{FOR_TRAINING}` folder of an export")
    if not may_write:
        return export / FOR_TRAINING
    # A later release may ship another reader than the one that an interrupted run started from.
    if (run := Run(Path(recipe.output_dir))).exists:
        return Path(run.spec.base_model)
    from finetune.exported_base import restored_base

    return restored_base(export, run.folder.parent, Path(recipe.model_name_or_path).name)


def _with_saved_precision(recipe: Recipe) -> Recipe:
    """Our fp32 models are loaded in fp32: rounding to 16 bits would erase small fine-tuning updates."""
    folder = Path(recipe.model_name_or_path)
    if not (folder / "merge.json").is_file() or read_json(folder / "config.json").get("dtype") != "float32":
        return recipe
    if recipe.load_in_4bit or recipe.dtype not in ("auto", "float32"):
        log.warning("Loading %s in fewer than 32 bits rounds away part of what it learnt.", folder)
        return recipe
    return recipe.model_copy(update={"dtype": "float32"})
