"""What differs under `accelerate launch`."""

import os
from collections.abc import Callable
from typing import Any

import psutil
import torch
from accelerate.utils import broadcast_object_list
from torch.distributed.fsdp.wrap import CustomPolicy

from data_prep.errors import InputError
from finetune.models.head import HEAD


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


def ready_for_fsdp(model: Any, plugin: Any, has_adapter: bool) -> None:
    """FSDP packs a unit's weights into one tensor, so they must be alike, and each must keep its dtype."""
    # For QLoRA transformers would set a policy that rounds the adapter, the head and the rotary frequencies.
    plugin.mixed_precision_policy = None
    plugin.set_mixed_precision = lambda *_, **__: None
    head = getattr(model, HEAD, None)
    if head and not has_adapter:
        # The trained head needs a unit apart from the frozen embeddings.
        plugin.auto_wrap_policy = CustomPolicy(
            lambda each: each is head or type(each).__name__ in model._no_split_modules
        )
    elif head:
        # PEFT keeps a frozen copy of the head, which is never run but is packed with the embeddings.
        head.original_module.to(model.get_input_embeddings().weight.dtype)


def on_first_process(state: Any, action: Callable[[], object]) -> None:
    """Act once, when all processes are ready. If that is refused they all stop, so that none waits for ever."""
    state.wait_for_everyone()
    refusal: list[str | None] = [None]
    if state.is_main_process:
        try:
            action()
        except InputError as error:
            refusal = [str(error)]
    if (message := broadcast_object_list(refusal)[0]) is not None:
        raise InputError(message)
