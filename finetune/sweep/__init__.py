"""W&B sweep files, run on this machine with no account."""

from finetune.sweep.results import Sweep, Trial
from finetune.sweep.runner import run_sweep
from finetune.sweep.terminal import print_trials

__all__ = ["Sweep", "Trial", "print_trials", "run_sweep"]
