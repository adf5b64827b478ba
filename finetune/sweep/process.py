"""A trial in a process of its own, so that running out of memory ends only that trial."""

import codecs
import os
import signal
import subprocess
import sys

import yaml

from data_prep.files import write_text
from finetune.sweep.results import Sweep, Trial

_INTERRUPTED = (130, -signal.SIGINT)
_AGENT_VARIABLES = ("WANDB_SWEEP_ID", "WANDB_RUN_ID", "WANDB_SWEEP_PARAM_PATH")
_TAIL_CHARACTERS = 4096


def train_in_child(sweep: Sweep, trial: Trial) -> str | None:
    """Train, showing and logging what the trainer says. Returns why it failed, if it did."""
    recipe_file = trial.run.folder.with_suffix(".yaml")
    write_text(recipe_file, yaml.safe_dump(trial.recipe.model_dump(), sort_keys=False))
    # -P keeps a file in the working folder from shadowing a library.
    command = [sys.executable, "-P", "-m", "finetune.train", str(recipe_file.resolve())]
    decoder, tail = codecs.getincrementaldecoder("utf-8")("replace"), ""
    with (
        recipe_file.with_suffix(".log").open("ab", buffering=0) as log,
        subprocess.Popen(command, stderr=subprocess.PIPE, env=_environment(sweep), bufsize=0) as child,
    ):
        assert child.stderr
        try:
            while chunk := child.stderr.read(_TAIL_CHARACTERS):
                log.write(chunk)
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
