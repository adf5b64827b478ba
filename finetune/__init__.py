"""Recipes, prompts, models, training, merging, scoring, metrics and reports."""

import os
from pathlib import Path

# Only a model's own files are fetched. Left alone, transformers downloads and runs kernels from the hub, and so does
# importing bitsandbytes on a CPU with AVX-512. That has no switch, so it is pointed at an empty local copy.
os.environ.setdefault("USE_HUB_KERNELS", "NO")
os.environ.setdefault("LOCAL_KERNELS", f"kernels-community/quantization-bitsandbytes={os.devnull}")
# ONNX Runtime's official builds report to Microsoft unless this is set before they load.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
# On a CPU, torch takes each large tensor fresh from the kernel. In small pages, that can take a quarter of the time.
if Path("/sys/kernel/mm/transparent_hugepage").is_dir():
    os.environ.setdefault("THP_MEM_ALLOC_ENABLE", "1")
