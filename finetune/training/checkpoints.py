"""A run's checkpoints. Each appears and disappears by one rename, so whatever has a checkpoint's name is whole."""

import shutil
from pathlib import Path
from typing import Any
from zipfile import is_zipfile

import torch

from data_prep.errors import InputError
from data_prep.files import staged_folder, write_json
from finetune.internals.pretrained import load_pretrained
from finetune.model_card import write_model_files
from finetune.models.loading import load_config
from finetune.models.trained_weights import ADAPTER_FILES, load_trained, save_whole
from finetune.run import Run
from finetune.spec import THRESHOLDS_FILE

STAGING = ".saving"


def checkpoint(run: Path, step: int) -> Path:
    return run / f"checkpoint-{step}"


def saved_steps(run: Path) -> list[int]:
    return sorted(int(folder.name.removeprefix("checkpoint-")) for folder in run.glob("checkpoint-[0-9]*"))


def require_whole(folder: Path) -> None:
    """A checkpoint is saved whole, but a copy of it may not be. torch saves zip archives."""
    for file in folder.glob("*.pt*"):
        if not is_zipfile(file):
            raise InputError(f"{file} is damaged or cut off: remove {folder.name} to go on without it")


def clear_staging(run: Path) -> None:
    shutil.rmtree(run / STAGING, ignore_errors=True)


def publish(run: Path, step: int, best_step: int | None) -> None:
    """Move the staged checkpoint into place, and only then drop those that are neither last nor best."""
    checkpoint(run / STAGING, step).rename(checkpoint(run, step))
    for old in set(saved_steps(run)) - {step, best_step}:
        checkpoint(run, old).rename(checkpoint(run / STAGING, old))
    clear_staging(run)


def export_adapter(run: Run, step: int, objective: Any) -> None:
    """Make that step's weights the run's adapter, which marks the run as finished."""
    with staged_folder(run.adapter) as staging:
        for name in (*ADAPTER_FILES, THRESHOLDS_FILE):
            shutil.copy(checkpoint(run.folder, step) / name, staging)
        write_model_files(staging, run, "adapter", objective.tokenizer)


def export_model(run: Run, step: int, objective: Any) -> None:
    """The same for a run with no adapter. The base is loaded again, as the model in training may be sharded."""
    spec = run.spec
    config, _ = load_config(spec.base_model, spec.base_revision, objective.config_changes)
    base = load_pretrained(
        objective.auto_class, spec.base_model, revision=spec.base_revision, config=config, dtype=torch.float32
    )
    model = objective.with_new_weights(spec, base)
    load_trained(model, checkpoint(run.folder, step))
    with staged_folder(run.trained) as staging:
        save_whole(model, staging)
        shutil.copy(checkpoint(run.folder, step) / THRESHOLDS_FILE, staging)
        write_model_files(staging, run, "full fine-tune", objective.tokenizer)
        write_json(staging / "merge.json", {"run": run.manifest["id"], "id": run.manifest["id"]})
