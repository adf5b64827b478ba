"""`smallprint plan`'s peak memory beside the measured peak of short training runs on a CPU, as JSON.

python -m benchmarks.plan_accuracy
"""

import json
import tempfile

from benchmarks.processes import machine, run_smallprint
from finetune.plan import plan
from finetune.recipe import load_recipe

_SMOLLM2 = "model_name_or_path=HuggingFaceTB/SmolLM2-135M-Instruct"
CASES = [
    ["smollm2_sample"],
    ["smollm2_sample", "lora_layer_share=1", "per_device_train_batch_size=48"],
    ["smollm2_sample", "lora_layer_share=1", "per_device_train_batch_size=48", "activation_checkpointing=true"],
    ["smollm2_sample", "lora_layer_share=1", "dtype=float32"],
    ["mixtral_cookies", _SMOLLM2, "dataset=sample"],
    ["encoder_opp115", "dataset=sample", "per_device_train_batch_size=128"],
]


def planned_gib(name: str, overrides: list[str]) -> float:
    return plan(load_recipe(name, overrides)).peak_gib


def main() -> None:
    results = []
    for name, *changes in CASES:
        with tempfile.TemporaryDirectory() as folder:
            overrides = [*changes, "max_steps=3", "report_to=none", f"output_dir={folder}/run"]
            planned, (_, measured) = planned_gib(name, overrides), run_smallprint("train", name, *overrides)
        figures = {"planned_gib": planned, "measured_gib": measured, "error": planned / measured - 1}
        results.append({"case": " ".join([name, *changes]), **{key: round(each, 2) for key, each in figures.items()}})
    print(json.dumps({"machine": machine(), "cases": results}, indent=2))


if __name__ == "__main__":
    main()
