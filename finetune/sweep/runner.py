"""Running a sweep's trials, one after another."""

import logging
from collections.abc import Sequence
from pathlib import Path

from filelock import FileLock, Timeout

from data_prep.errors import InputError
from data_prep.files import is_vacant, read_versioned, write_json, write_text
from finetune.sweep.dashboard import render_dashboard
from finetune.sweep.planning import plan_sweep
from finetune.sweep.process import train_in_child
from finetune.sweep.results import FORMAT_VERSION, Sweep

log = logging.getLogger(__name__)


def run_sweep(name: str, overrides: Sequence[str] = (), out: Path | None = None, count: int | None = None) -> Sweep:
    """Train those trials of the sweep `name` that have not finished, with `key=value` overrides on each."""
    sweep = plan_sweep(name, overrides, out, count)
    _claim(sweep.folder)
    try:
        held = FileLock(sweep.folder / ".lock").acquire(blocking=False)
    except Timeout:
        raise InputError(f"{sweep.folder} is being swept by another process") from None
    with held:
        _publish(sweep)
        _train_unfinished(sweep)
    if all(trial.failure for trial in sweep.trials):
        raise InputError(f"every trial failed (see {sweep.dashboard}); the first: {sweep.trials[0].failure}")
    return sweep


def _claim(folder: Path) -> None:
    if (folder / "sweep.json").exists():
        read_versioned(folder / "sweep.json", FORMAT_VERSION)
    elif is_vacant(folder):
        folder.mkdir(parents=True, exist_ok=True)
        write_json(folder / "sweep.json", {"format_version": FORMAT_VERSION})
    else:
        raise InputError(f"{folder} already exists and is not a sweep: choose another folder")
    (folder / "trials").mkdir(exist_ok=True)


def _train_unfinished(sweep: Sweep) -> None:
    for number, trial in enumerate(sweep.trials, 1):
        settings = " ".join(f"{key}={trial.setting(key)}" for key in sweep.definition.varied)
        title = f"Trial {number} of {len(sweep.trials)} ({settings or trial.name})"
        if trial.run.is_finished:
            log.info("%s has already finished.", title)
            continue
        if sweep.reached_target:
            log.info("The metric's target is reached, so no more trials start.")
            return
        log.info("%s", title)
        try:
            trial.failure = train_in_child(sweep, trial)
        except KeyboardInterrupt:
            log.info("\nThe same command continues the sweep.")
            raise
        finally:
            _publish(sweep)
        if trial.failure:
            log.warning("%s failed: %s", title, trial.failure)


def _publish(sweep: Sweep) -> None:
    write_json(sweep.folder / "sweep.json", sweep.summary())
    write_text(sweep.dashboard, render_dashboard(sweep))
