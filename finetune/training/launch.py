"""What differs under `accelerate launch`."""

import os
from collections.abc import Callable
from typing import Any

import psutil
import torch
from accelerate.utils import broadcast_object_list

from data_prep.errors import InputError


def reclaim_threads() -> None:
    """`accelerate launch` gives a lone CPU process one thread, unless told otherwise by OMP_NUM_THREADS or a flag."""
    launcher = psutil.Process().parent()
    if launcher is None or os.environ.get("OMP_NUM_THREADS") != "1" or os.environ.get("WORLD_SIZE", "1") != "1":
        return
    try:
        command, variables = " ".join(launcher.cmdline()), launcher.environ()
    except psutil.Error:
        return
    if "accelerate" in command and "threads" not in command and "OMP_NUM_THREADS" not in variables:
        usable = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
        torch.set_num_threads(min(usable, psutil.cpu_count(logical=False) or usable))


def on_first_process(state: Any, action: Callable[[], object]) -> None:
    """Act once, when all processes are ready. An `InputError` is raised in all of them, so that none hangs."""
    state.wait_for_everyone()
    refusal: list[str | None] = [None]
    if state.is_main_process:
        try:
            action()
        except InputError as error:
            refusal = [str(error)]
    if (message := broadcast_object_list(refusal)[0]) is not None:
        raise InputError(message)
