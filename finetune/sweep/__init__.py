"""W&B sweep files, run on this machine with no account."""

from finetune.sweep.dashboard import print_trials
from finetune.sweep.results import Sweep, Trial
from finetune.sweep.runner import run_sweep

__all__ = ["Sweep", "Trial", "print_trials", "run_sweep"]
