"""A run's folder: what is in it, and when it may be written to."""

import secrets
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from functools import cached_property
from importlib.metadata import version
from pathlib import Path
from typing import Any, Self

import yaml

from data_prep.errors import InputError
from data_prep.files import (
    hold_lock,
    is_vacant,
    read_json,
    read_versioned,
    read_yaml,
    staged_folder,
    write_json,
    write_text,
)
from data_prep.prepare import Prepared, load_prepared
from data_prep.tasks import load_task
from data_prep.training_record import TrainingRecord
from finetune.recipe import Recipe
from finetune.spec import ModelSpec

FORMAT_VERSION = 1
# In a run's history, the figures that choose its checkpoint.
F1, AVERAGE_PRECISION = "validation/macro_f1", "validation/macro_average_precision"
_LIBRARIES = ("smallprint", "torch", "transformers", "peft", "trl", "bitsandbytes", "accelerate", "datasets")
# These change neither the weights nor which checkpoint wins. The data and task are compared by content instead.
FREE_ON_RESUME = {
    "output_dir",
    "resume_from_checkpoint",
    "activation_checkpointing",
    "check_memory",
    "dataloader_num_workers",
    "save_steps",
    "logging_steps",
    "logging_first_step",
    "torch_empty_cache_steps",
    "report_to",
    "run_name",
    "log_policy_text",
    "dataset",
    "task",
}


def best_validation(history: list[dict[str, float]]) -> dict[str, float] | None:
    """The log entry with the best validation F1; ties go to the best average precision."""
    validated = [entry for entry in history if F1 in entry]
    return max(validated, key=lambda entry: (entry[F1], entry[AVERAGE_PRECISION]), default=None)


def is_unchecked_merge(model: Path) -> bool:
    """Release 0.2 saved large merges in 16 bits, with a check that passed those which had lost the adapter."""
    receipt = model / "merge.json"
    if not receipt.exists() or "margin_error" in read_json(receipt):
        return False
    return read_json(model / "config.json").get("dtype") != "float32"


@dataclass(frozen=True)
class Run:
    folder: Path

    @classmethod
    def open(cls, folder: Self | str | Path) -> Self:
        if not isinstance(folder, str | Path):
            return folder
        run = cls(Path(folder))
        if not run.exists:
            SeedRuns(run.folder).refuse_as_one_run()
            raise InputError(f"{folder} is not a run: it has no run.json")
        read_versioned(run.folder / "run.json", FORMAT_VERSION)
        return run

    @property
    def exists(self) -> bool:
        return (self.folder / "run.json").is_file()

    @cached_property
    def manifest(self) -> dict[str, Any]:
        return read_versioned(self.folder / "run.json", FORMAT_VERSION)

    @cached_property
    def recipe(self) -> Recipe:
        return Recipe.model_validate(read_yaml(self.folder / "recipe.yaml"))

    @cached_property
    def spec(self) -> ModelSpec:
        return ModelSpec.model_validate(self.manifest["model"])

    @cached_property
    def data(self) -> Prepared:
        data = load_prepared(self.folder / "data", load_task(str(self.folder / "task.yaml")).names)
        if data.fingerprints != self.manifest["data"]:
            raise InputError(f"{self.folder / 'data'} has changed since the run was trained")
        return data

    @property
    def adapter(self) -> Path:
        return self.folder / "adapter"

    @property
    def trained(self) -> Path:
        """What training leaves: the adapter or, without one, the whole model."""
        return self.adapter if self.recipe.use_peft else self.folder / "model"

    @property
    def is_finished(self) -> bool:
        return self.exists and self.trained.is_dir()

    def require_finished(self) -> None:
        if not self.is_finished:
            raise InputError(f"{self.folder} has not finished training: train it with resume_from_checkpoint=true")

    @property
    def merged(self) -> Path | None:
        """The standalone model: the latest merge, which may lie outside the run, or a full fine-tune."""
        pointer = self.folder / "merged.json"
        recorded = [Path(read_json(pointer)["folder"])] if pointer.exists() else []
        candidates = (self.folder / folder for folder in [*recorded, Path("merged"), Path("model")])
        return next((folder for folder in candidates if self._is_own_merge(folder)), None)

    def _is_own_merge(self, model: Path) -> bool:
        receipt = model / "merge.json"
        return receipt.exists() and read_json(receipt)["run"] == self.manifest["id"]

    def record_merge(self, model: Path) -> None:
        model, here = model.resolve(), self.folder.resolve()
        write_json(
            self.folder / "merged.json", {"folder": str(model.relative_to(here) if here in model.parents else model)}
        )

    @property
    def history(self) -> list[dict[str, float]]:
        """What was logged at each step, up to the last checkpoint."""
        return read_json(self.folder / "history.json")

    def check_can_train(self, recipe: Recipe, data: Prepared, processes: int | None = None) -> None:
        """Refuse to touch a folder that holds anything but this same run, and that only when asked to resume."""
        if is_vacant(self.folder):
            return
        if not (recipe.resume_from_checkpoint and self.exists):
            resume = "continue it with resume_from_checkpoint=true, or " if self.exists else ""
            raise InputError(f"{self.folder} already exists: {resume}choose another output_dir")
        was, now = (each.model_dump(exclude=FREE_ON_RESUME) for each in (self.recipe, recipe))
        changes = [f"{key} was {was[key]}, not {now[key]}" for key in was if was[key] != now[key]]
        if data.fingerprints != self.manifest["data"]:
            changes.append("the data has changed")
        if recipe.loaded_task != load_task(str(self.folder / "task.yaml")):
            changes.append("the task has changed")
        if not self.is_finished and processes not in (None, self.manifest["processes"]):
            changes.append(f"it ran on {self.manifest['processes']} processes, not {processes}")
        if changes:
            raise InputError(f"cannot resume {self.folder}: {'; '.join(changes)}")

    def create(self, recipe: Recipe, data: Prepared, spec: ModelSpec, earlier: TrainingRecord, processes: int) -> None:
        """`earlier` is the record of the model that it starts from."""
        resolved = recipe.model_dump(exclude={"resume_from_checkpoint"})
        with staged_folder(self.folder) as staging:
            write_text(staging / "recipe.yaml", yaml.safe_dump(resolved, sort_keys=False))
            write_text(staging / "task.yaml", yaml.safe_dump(recipe.loaded_task.model_dump(), sort_keys=False))
            replace(data, task=recipe.loaded_task).save(staging / "data")
            (earlier | TrainingRecord.of(data.splits["train"])).save(staging)
            manifest = {
                "format_version": FORMAT_VERSION,
                "id": secrets.token_hex(6),
                "data": data.fingerprints,
                "processes": processes,
                "versions": {library: version(library) for library in _LIBRARIES},
                "model": spec.model_dump(),
            }
            write_json(staging / "run.json", manifest)

    def locked(self) -> AbstractContextManager:
        return hold_lock(self.folder / ".lock", f"{self.folder} is being trained by another process")


@dataclass(frozen=True)
class SeedRuns:
    """The folder of a recipe that lists several seeds. It holds an ordinary run for each."""

    folder: Path

    @property
    def exists(self) -> bool:
        return (self.folder / "seeds.json").is_file()

    @property
    def seeds(self) -> list[int]:
        return read_versioned(self.folder / "seeds.json", FORMAT_VERSION)["seeds"]

    @property
    def runs(self) -> list[Run]:
        return [self.run(seed) for seed in self.seeds]

    def run(self, seed: int) -> Run:
        return Run(self.folder / f"seed-{seed}")

    def recipe_for(self, seed: int, recipe: Recipe) -> Recipe:
        return recipe.model_copy(update={"seed": seed, "output_dir": str(self.run(seed).folder)})

    def check_can_train(self, recipe: Recipe, data: Prepared) -> None:
        """A resumed recipe may list other seeds than before. It must match every run that is here in all else."""
        if not (self.exists or is_vacant(self.folder)):
            raise InputError(f"{self.folder} already exists, and not for several seeds: choose another output_dir")
        for manifest in sorted(self.folder.glob("seed-*/run.json")):
            run = Run(manifest.parent)
            run.check_can_train(self.recipe_for(run.recipe.seeds[0], recipe), data)

    def record(self, seeds: list[int]) -> None:
        self.folder.mkdir(parents=True, exist_ok=True)
        write_json(self.folder / "seeds.json", {"format_version": FORMAT_VERSION, "seeds": seeds})

    def refuse_as_one_run(self) -> None:
        if self.exists:
            raise InputError(f"{self.folder} holds a run for each seed: name one, such as {self.runs[0].folder}")


def finished_runs(source: Run | SeedRuns | str | Path) -> list[Run]:
    """The run in a folder, or each seed's."""
    folder = Path(source) if isinstance(source, str | Path) else source.folder
    runs = SeedRuns(folder).runs if SeedRuns(folder).exists else [Run.open(folder)]
    for run in runs:
        run.require_finished()
    return runs
