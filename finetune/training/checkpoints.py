"""A run's checkpoints. Each appears and disappears by one rename, so whatever has a checkpoint's name is whole."""

import shutil
from pathlib import Path
from typing import Any
from zipfile import is_zipfile

from data_prep.errors import InputError
from data_prep.files import staged_folder
from finetune.models.lora import ADAPTER_FILES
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


def export_adapter(run: Run, step: int, tokenizer: Any) -> None:
    """Make that step's weights the run's adapter, which marks the run as finished."""
    with staged_folder(run.adapter) as staging:
        for name in (*ADAPTER_FILES, THRESHOLDS_FILE):
            shutil.copy(checkpoint(run.folder, step) / name, staging)
        tokenizer.save_pretrained(staging)
        run.spec.save(staging, "adapter")
