"""How closely a run's merged SmolLM2, converted to GGUF and served by llama.cpp, gives smallprint's scores, as JSON.

python -m benchmarks.gguf_scores RUN [--rows N]
"""

import argparse
import json
import subprocess
import tempfile
from pathlib import Path

import numpy as np
import torch
from scipy.special import logit

from benchmarks.gguf_export import llama_server, write_gguf
from benchmarks.processes import machine
from finetune.ablation.study import sample_rows
from finetune.endpoints.endpoint import Endpoint
from finetune.endpoints.scorer import endpoint_scorer
from finetune.run import Run
from finetune.scoring import base_scorer
from finetune.spec import ModelSpec, load_thresholds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("run")
    parser.add_argument("--rows", type=int, default=40)
    options = parser.parse_args()
    run = Run.open(options.run)
    if not (merged := run.merged):
        raise SystemExit(f"run `smallprint evaluate {options.run}` first")
    spec = ModelSpec.load(merged)
    texts = [row["text"] for row in sample_rows(run.data.splits["validation"], spec.labels, options.rows, 0.5, 0)]

    # In float32 on both sides, so that a difference is the conversion's and not bfloat16's.
    exact = spec.model_copy(update={"base_model": str(merged), "base_revision": None, "dtype": "float32"})
    ours = base_scorer(exact, False, [], {}, "Scoring")(texts)
    with tempfile.TemporaryDirectory() as folder:
        write_gguf(merged, Path(folder, "tuned.gguf"), "smollm")
        with llama_server(Path(folder, "tuned.gguf"), "--threads", str(torch.get_num_threads())) as url:
            endpoint = Endpoint(provider="llama.cpp", model="tuned", url=url, concurrency=1)
            served = endpoint_scorer(endpoint, spec.questions)(texts)

    thresholds = load_thresholds(merged, spec.labels)
    version = subprocess.run(["llama-server", "--version"], capture_output=True, text=True, check=True).stderr
    result = {
        "machine": machine(),
        "llama_cpp": version.splitlines()[0],
        "run": options.run,
        "answers": ours.size,
        "yes_answers": int((ours >= thresholds).sum()),
        "failed": int(np.isnan(served).sum()),
        "same_decisions": int(((ours >= thresholds) == (served >= thresholds)).sum()),
        "largest_difference_in_probability": float(np.abs(ours - served).max()),
        "largest_difference_in_log_odds": float(np.abs(logit(ours) - logit(served)).max()),
    }
    print(json.dumps(result, indent=2))


if __name__ == "__main__":
    main()
