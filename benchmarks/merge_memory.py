"""Peak memory of merging a synthetic model of about 1 GiB, against the size of its shards. Linux only.

python -m benchmarks.merge_memory [--json]
"""

import argparse
import json
import tempfile
from pathlib import Path

import torch
from peft import LoraConfig, get_peft_model
from transformers import AutoModelForCausalLM, LlamaConfig

from benchmarks.processes import in_new_process, resident_mib
from finetune.models.merging import merge_adapter

CONFIG = LlamaConfig(hidden_size=1024, intermediate_size=3584, num_hidden_layers=32, num_attention_heads=8)


def save_base_and_adapter(folder: Path) -> None:
    with torch.device("meta"):
        model = AutoModelForCausalLM.from_config(CONFIG, dtype=torch.bfloat16)
    for weight in model.to_empty(device="cpu").parameters():
        weight.data.fill_(0.01)
    model.save_pretrained(folder / "base", max_shard_size="200MB")
    lora = LoraConfig(task_type="CAUSAL_LM", r=4, target_modules="all-linear", init_lora_weights=False)
    get_peft_model(model, lora).save_pretrained(folder / "adapter")


def measure_merge(folder: Path, dtype: str) -> dict[str, int]:
    before = resident_mib("VmRSS")
    with tempfile.TemporaryDirectory(dir=folder) as out:
        merge_adapter(str(folder / "base"), folder / "adapter", Path(out), getattr(torch, dtype))
    peak = resident_mib("VmHWM")
    return {"after_imports_mib": before, "peak_mib": peak, "growth_mib": peak - before}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--json", action="store_true", help="print JSON instead of text")
    as_json = parser.parse_args().json

    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        save_base_and_adapter(folder)
        shards = [file.stat().st_size for file in (folder / "base").glob("*.safetensors")]
        merges = {dtype: in_new_process(measure_merge, folder, dtype) for dtype in ("bfloat16", "float32")}

    model_mib, shard_mib = sum(shards) // 2**20, max(shards) // 2**20
    if as_json:
        base = {"dtype": "bfloat16", "size_mib": model_mib, "shards": len(shards), "largest_shard_mib": shard_mib}
        print(json.dumps({"base": base, "merged_into": merges}, indent=2))
        return
    print(f"{model_mib} MiB in bfloat16, in {len(shards)} shards of up to {shard_mib} MiB")
    for dtype, memory in merges.items():
        growth = memory["growth_mib"]
        print(f"into {dtype}: peak {memory['peak_mib']} MiB, {growth} above imports ({growth / shard_mib:.1f} shards)")


if __name__ == "__main__":
    main()
