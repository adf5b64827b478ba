"""Whether the large recipes work on this machine: a few layers of each, at real width, with random weights.

python -m benchmarks.gpu_check [RECIPE ...] [--layers N] [--steps N] [--tiny] [--json] [--set key=value]

Each is trained, merged and evaluated on the bundled sample, with no network. Its peak memory is compared with `plan`,
and its speed with stock TRL. It needs Linux, and up to 25 GiB under TMPDIR.
"""

import argparse
import json
import sys
import tempfile
import traceback
from contextlib import redirect_stdout
from pathlib import Path
from typing import Any

import torch
from rich.console import Console
from rich.table import Table

if not __package__:  # Run as a file.
    sys.path[0] = str(Path(__file__).parent.parent)

from benchmarks import speed, speed_peer
from benchmarks.processes import machine, resident_mib
from benchmarks.random_models import SMALL_VOCABULARY, with_random_model
from benchmarks.speed_workload import Workload
from data_prep.files import read_json, read_yaml
from finetune.console import user_facing
from finetune.display.terminal import plain
from finetune.evaluation.runs import evaluate
from finetune.merge import merge
from finetune.models.hardware import GIB, on_gpu
from finetune.plan import KNOWN_MODELS, plan
from finetune.recipe import SHIPPED, Recipe, prepare_data
from finetune.scoring import free_memory
from finetune.train import train

_TINY = {
    "hidden_size": 64,
    "intermediate_size": 64,
    "num_attention_heads": 4,
    "num_key_value_heads": 2,
    "vocab_size": SMALL_VOCABULARY,
}
_COLUMNS = {
    "dtype": ("dtype", "{}"),
    "planned_gib": ("planned GiB", "{:.1f}"),
    "peak_gib": ("peak GiB", "{:.1f}"),
    "answers_per_second": ("answers/s", "{:.1f}"),
    "stock_answers_per_second": ("stock TRL", "{:.1f}"),
    "margin_error": ("merge error", "{:.1e}"),
    "scored": ("evaluated as", "{}"),
    "problem": ("problem", "{}"),
}


def large_recipes() -> list[str]:
    large = read_yaml(KNOWN_MODELS)
    return [file.stem for file in sorted(SHIPPED.glob("*.yaml")) if read_yaml(file)["model_name_or_path"] in large]


def check(name: str, overrides: list[str], sizes: dict[str, int]) -> dict[str, Any]:
    """The figures of each stage that was reached. One recipe's failure does not stop the others."""
    figures: dict[str, Any] = {}
    with tempfile.TemporaryDirectory() as folder:
        try:
            _run_stages(with_random_model(name, Path(folder), overrides, **sizes), figures)
        except Exception as error:
            traceback.print_exc()
            figures["problem"] = f"{type(error).__name__}: {error}"
    return figures


def _run_stages(recipe: Recipe, figures: dict[str, Any]) -> None:
    planned = plan(recipe)
    figures |= {"dtype": planned.dtype, "planned_gib": planned.peak_gib}
    _forget_peak()
    run = train(recipe)
    figures["peak_gib"] = _peak_gib()
    figures["margin_error"] = read_json(merge(run) / "merge.json")["margin_error"]
    is_adapter = any("plus the adapter" in note for note in evaluate(run)["notes"])
    figures["scored"] = "base plus adapter" if is_adapter else "merged"
    if recipe.kind.has_head:  # TRL trains no head.
        return
    # Both sides step after every batch, and neither checkpoints activations.
    work = Workload(recipe.model_copy(update={"gradient_accumulation_steps": 1}), prepare_data(recipe))
    stock = {"attention": "sdpa", "bf16": True, "batch": recipe.per_device_train_batch_size, "packing": False}
    free_memory()
    figures["answers_per_second"] = speed.train(work)["answers_per_second"]
    free_memory()
    figures["stock_answers_per_second"] = speed_peer.train(work, stock)["answers_per_second"]


def _forget_peak() -> None:
    free_memory()
    if on_gpu():
        torch.cuda.reset_peak_memory_stats()
    else:
        Path("/proc/self/clear_refs").write_text("5")


def _peak_gib() -> float:
    """On a GPU, with what torch's allocator does not count: the CUDA context, and any other program's memory."""
    if not on_gpu():
        return resident_mib() / 1024
    free, total = torch.cuda.mem_get_info()
    return (torch.cuda.max_memory_reserved() + total - free - torch.cuda.memory_reserved()) / GIB


def _table(results: dict[str, dict[str, Any]]) -> Table:
    table = Table("recipe", *(title for title, _ in _COLUMNS.values()), title=machine())
    for name, figures in results.items():
        cells = (form.format(figures[key]) if key in figures else "" for key, (_, form) in _COLUMNS.items())
        table.add_row(name, *map(plain, cells))
    return table


def main(arguments: list[str]) -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("recipes", nargs="*", default=large_recipes())
    parser.add_argument("--layers", type=int, default=2)
    parser.add_argument("--steps", type=int, default=20)
    parser.add_argument("--tiny", action="store_true", help="a width of 64, which is all that a CPU has time for")
    parser.add_argument("--set", action="append", default=[], metavar="KEY=VALUE", help="a change to every recipe")
    parser.add_argument("--json", action="store_true")
    options = parser.parse_args(arguments)
    if not (options.tiny or on_gpu()):
        parser.error("there is no CUDA GPU here: add --tiny to try the check on a CPU")
    sizes = {"num_hidden_layers": options.layers} | (_TINY if options.tiny else {})
    overrides = [f"max_steps={options.steps}", f"eval_steps={options.steps}", *options.set]
    with redirect_stdout(sys.stderr):
        results = {name: check(name, overrides, sizes) for name in options.recipes}
    if options.json:
        print(json.dumps({"machine": machine(), "layers": options.layers, "recipes": results}, indent=2))
    else:
        Console(width=140).print(_table(results))
    return int(any("problem" in figures for figures in results.values()))


if __name__ == "__main__":
    with user_facing():
        sys.exit(main(sys.argv[1:]))
