"""How much of a large recipe's adapter a bf16 merge keeps, by either way of rounding, as JSON.

python -m benchmarks.merge_rounding [RECIPE ...]

The recipe trains on the bundled sample, on one random layer with attention of the real width. These recipes adapt
attention alone, so the MLP and the vocabulary are made small. The sample gives few steps, so the adapter is also
scaled up, to stand for a longer run.
"""

import json
import shutil
import sys
import tempfile
from contextlib import redirect_stdout
from pathlib import Path
from typing import Any

import torch

from benchmarks.processes import machine
from benchmarks.random_models import SMALL_VOCABULARY, with_random_model
from data_prep.files import read_json, write_json
from finetune.merge import reference_margins
from finetune.models.loading import load_tokenizer
from finetune.models.merging import merge_adapter
from finetune.run import Run, finished_runs
from finetune.scoring import load_model
from finetune.train import train

SIZES = {"num_hidden_layers": 1, "intermediate_size": 256, "vocab_size": SMALL_VOCABULARY}
# The last step's adapter is the one that is kept.
_OVERRIDES = ["dtype=float32", "eval_steps=100000", "save_steps=100000"]
_SCALES = (1, 10, 100)


def measure(name: str, folder: Path) -> dict[str, Any]:
    (run,) = finished_runs(train(with_random_model(name, folder, _OVERRIDES, **SIZES)))
    file = run.adapter / "adapter_config.json"
    config, by_scale = read_json(file), {}
    for scale in _SCALES:
        write_json(file, config | {"lora_alpha": scale * config["lora_alpha"]})
        by_scale[scale] = _roundings(run, folder / f"merged-{scale}")
    return {"steps": run.history[-1]["step"], "by_scale": by_scale}


def _roundings(run: Run, merged: Path) -> dict[str, Any]:
    reference = reference_margins(run)
    effect = (reference.adapted - reference.base).ravel()
    result: dict[str, Any] = {"effect_in_log_odds": round(float(effect @ effect / len(effect)) ** 0.5, 4)}
    for rounding, dtype in (("nearest", None), ("stochastic", torch.bfloat16)):
        load_tokenizer(str(run.adapter)).save_pretrained(merged)
        merge_adapter(run.spec.base_model, run.adapter, merged, dtype)
        objective, model = load_model(run.spec, str(merged), None, in_4bit=False)
        for weight in model.parameters():  # As loading in 16 bits does.
            weight.data = weight.bfloat16().float()
        margins = objective.answer_margins(model, reference.texts)
        kept = (margins - reference.base).ravel() @ effect / (effect @ effect)
        result[rounding] = {"margin_error": round(reference.margin_error(margins), 3), "kept": round(float(kept), 3)}
        shutil.rmtree(merged)
    return result


def main() -> None:
    results = {}
    for name in sys.argv[1:] or ["deepseek_cookies", "llama_cookies"]:
        with tempfile.TemporaryDirectory() as folder, redirect_stdout(sys.stderr):
            results[name] = measure(name, Path(folder))
    print(json.dumps({"machine": machine(), "recipes": results}, indent=2))


if __name__ == "__main__":
    main()
