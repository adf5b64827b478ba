"""Measuring work in a process of its own, since a process's peak memory never falls."""

import multiprocessing
import os
import re
import subprocess
import sys
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any


def resident_mib(field: str = "VmHWM") -> int:
    """This process's peak memory, or with VmRSS its present memory."""
    return int(re.findall(rf"{field}:\s+(\d+)", Path("/proc/self/status").read_text())[0]) // 1024


def in_new_process(function: Callable[..., Any], *arguments: Any) -> Any:
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()


def run_smallprint(*arguments: object) -> tuple[float, float]:
    """Seconds and peak GiB of one command."""
    start = time.perf_counter()
    child = subprocess.Popen([sys.executable, "-m", "smallprint", *map(str, arguments)], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(child.pid, 0)
    if status:
        sys.exit(f"failed: smallprint {arguments}")
    return time.perf_counter() - start, usage.ru_maxrss / 2**20


def machine() -> str:
    import torch  # Late, as a child process starts with the peak memory of its parent.

    if torch.cuda.is_available():
        return torch.cuda.get_device_name()
    names = re.findall(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text()) or ["CPU"]
    return f"{names[0]}, {torch.get_num_threads()} threads"
