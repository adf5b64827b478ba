"""Running out of memory, as one line that says what was being done and what would help."""

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext

import torch
from transformers import core_model_loading

from data_prep.errors import InputError

# CUDA's words outside torch's allocator, and transformers' for a 4-bit model that overflows the GPUs.
_ON_THE_GPU = ("CUDA error: out of memory", "dispatched on the CPU or the disk")


@contextmanager
def needing_memory(task: str, remedy: str) -> Iterator[None]:
    try:
        yield
    except (RuntimeError, MemoryError, ValueError) as error:
        on_the_gpu = isinstance(error, torch.OutOfMemoryError) or any(words in str(error) for words in _ON_THE_GPU)
        if not (on_the_gpu or isinstance(error, MemoryError) or "allocate memory" in str(error)):
            raise
        raise InputError(f"{'the GPU' if on_the_gpu else 'this machine'} ran out of memory {task}: {remedy}") from None


@contextmanager
def loading_into_memory(name: str) -> Iterator[None]:
    """transformers would swallow an error in stacking or quantising a weight, and raise one that names no cause."""
    stock = core_model_loading.log_conversion_errors
    core_model_loading.log_conversion_errors = lambda *_, **__: nullcontext()
    try:
        with needing_memory(f"loading {name}", "end the other programs that use it, or see `smallprint plan`"):
            yield
    finally:
        core_model_loading.log_conversion_errors = stock
