"""Running a sweep's trials in turn. Each has a process of its own, so that running out of memory ends only that one."""

import codecs
import logging
import os
import signal
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

import yaml

from data_prep.errors import InputError
from data_prep.files import hold_lock, is_vacant, read_versioned, write_json, write_text
from finetune.sweep.dashboard import render_dashboard
from finetune.sweep.planning import plan_sweep
from finetune.sweep.results import FORMAT_VERSION, Sweep, Trial

_INTERRUPTED = (130, -signal.SIGINT)
_AGENT_VARIABLES = ("WANDB_SWEEP_ID", "WANDB_RUN_ID", "WANDB_SWEEP_PARAM_PATH")
_TAIL_CHARACTERS = 4096

log = logging.getLogger(__name__)


def run_sweep(name: str, overrides: Sequence[str] = (), out: Path | None = None, count: int | None = None) -> Sweep:
    """Train those trials of the sweep `name` that have not finished, with `key=value` overrides on each."""
    sweep = plan_sweep(name, overrides, out, count)
    _claim(sweep.folder)
    with hold_lock(sweep.folder / ".lock", f"{sweep.folder} is being swept by another process"):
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


def train_in_child(sweep: Sweep, trial: Trial) -> str | None:
    """Train, showing and logging what the trainer says. Returns why it failed, if it did."""
    recipe_file = trial.run.folder.with_suffix(".yaml")
    write_text(recipe_file, yaml.safe_dump(trial.recipe.model_dump(), sort_keys=False))
    # -P keeps a file in the working folder from shadowing a library.
    command = [sys.executable, "-P", "-m", "finetune.train", str(recipe_file.resolve())]
    decoder, tail = codecs.getincrementaldecoder("utf-8")("replace"), ""
    with (
        recipe_file.with_suffix(".log").open("ab", buffering=0) as log_file,
        subprocess.Popen(command, stderr=subprocess.PIPE, env=_environment(sweep), bufsize=0) as child,
    ):
        assert child.stderr
        try:
            while chunk := child.stderr.read(_TAIL_CHARACTERS):
                log_file.write(chunk)
                text = decoder.decode(chunk)
                print(text, end="", file=sys.stderr, flush=True)
                tail = (tail + text)[-_TAIL_CHARACTERS:]
        except BaseException:
            # Checkpoints are published whole, so a trial may be ended at any moment.
            child.kill()
            child.wait()
            raise
    if child.returncode in _INTERRUPTED:
        raise KeyboardInterrupt
    return None if trial.run.is_finished else _reason(child.returncode, tail)


def _environment(sweep: Sweep) -> dict[str, str]:
    definition = sweep.definition
    named = {"WANDB_RUN_GROUP": sweep.name, "WANDB_PROJECT": definition.project, "WANDB_ENTITY": definition.entity}
    return {
        key: value for key, value in (named | os.environ).items() if value is not None and key not in _AGENT_VARIABLES
    }


def _reason(exit_code: int, output: str) -> str:
    if exit_code < 0:
        hint = ", which is how the system ends a process when memory runs out" if exit_code == -9 else ""
        return f"killed by signal {-exit_code}{hint}"
    lines = [line for line in output.splitlines() if line.strip()]
    errors = [line for line in lines if "error: " in line.lower()]
    return (errors or lines or [f"exit code {exit_code}"])[-1].split("error: ", 1)[-1].strip()
