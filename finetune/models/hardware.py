"""What this machine offers: a device, its fastest safe dtype, and memory."""

import ctypes
import os
import platform
from collections.abc import Iterator
from contextlib import contextmanager
from functools import wraps
from pathlib import Path
from typing import Any

import psutil
import torch

from data_prep.errors import InputError

GIB = 2**30
_CONTAINER_LIMITS = (Path("/sys/fs/cgroup/memory.max"), Path("/sys/fs/cgroup/memory/memory.limit_in_bytes"))
# CUDA's words outside torch's allocator, and transformers' for a 4-bit model that overflows the GPUs.
_ON_THE_GPU = ("CUDA error: out of memory", "dispatched on the CPU or the disk")


def on_gpu() -> bool:
    return torch.cuda.is_available() and os.environ.get("ACCELERATE_USE_CPU", "").lower() not in ("1", "true")


def under_fsdp() -> bool:
    return os.environ.get("ACCELERATE_USE_FSDP", "").lower() == "true"


def choose_dtype(name: str = "auto") -> torch.dtype:
    """bf16 is several times faster than fp32 where the hardware has it, and several times slower where not."""
    if name != "auto":
        return getattr(torch, name)
    if on_gpu():
        return torch.bfloat16 if torch.cuda.is_bf16_supported(including_emulation=False) else torch.float32
    return cpu_dtype()


def dtype_name(dtype: torch.dtype) -> str:
    return str(dtype).removeprefix("torch.")


def cpu_dtype() -> torch.dtype:
    capabilities = torch.cpu.get_capabilities()
    return torch.bfloat16 if capabilities.get("avx512_bf16") or capabilities.get("amx_tile") else torch.float32


def train_in_mixed_precision(model: Any) -> None:
    """Run the layers of an fp32 model in bf16 while it trains. Its weights, its head and its scores stay in fp32."""
    layers = model.base_model
    in_fp32 = layers.forward

    @wraps(in_fp32)
    def forward(*args: Any, **kwargs: Any) -> Any:
        with torch.autocast("cuda" if on_gpu() else "cpu", torch.bfloat16, enabled=layers.training):
            return in_fp32(*args, **kwargs)

    layers.forward = forward


def input_device(model: Any) -> torch.device:
    """Where a model takes its inputs. An offloaded weight is on the meta device, and its module moves them itself."""
    return next((weight.device for weight in model.parameters() if not weight.is_meta), torch.device("cpu"))


def keep_freed_memory() -> None:
    """glibc hands large blocks back to the kernel, and faulting them in again takes a fifth of a CPU's time."""
    if platform.libc_ver()[0] == "glibc":
        trim_threshold, mmap_threshold = -1, -3
        ctypes.CDLL(None).mallopt(trim_threshold, GIB)
        ctypes.CDLL(None).mallopt(mmap_threshold, 32 * 2**20)


def host_memory() -> int:
    limits = [file.read_text().strip() for file in _CONTAINER_LIMITS if file.exists()]
    return min([psutil.virtual_memory().total, *(int(limit) for limit in limits if limit.isdigit())])


def device_memories() -> list[int]:
    """Bytes on each GPU, or on the host where there is none."""
    if on_gpu():
        return [torch.cuda.get_device_properties(index).total_memory for index in range(torch.cuda.device_count())]
    return [host_memory()]


@contextmanager
def reporting_out_of_memory(task: str, remedy: str) -> Iterator[None]:
    """Report running out of memory in one line that says what was being done, and what would help."""
    try:
        yield
    except (RuntimeError, MemoryError, ValueError) as error:
        on_the_gpu = isinstance(error, torch.OutOfMemoryError) or any(words in str(error) for words in _ON_THE_GPU)
        if not (on_the_gpu or isinstance(error, MemoryError) or "allocate memory" in str(error)):
            raise
        raise InputError(f"{'the GPU' if on_the_gpu else 'this machine'} ran out of memory {task}: {remedy}") from None
