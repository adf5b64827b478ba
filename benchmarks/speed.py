"""Answers per second and peak memory, beside stock SFTTrainer and stock `generate` with their best settings.

python -m benchmarks.speed [--json] [--segments N] [key=value ...]
"""

import argparse
import json
import sys
import tempfile
from pathlib import Path
from typing import Any

import torch

if not __package__:  # Run as a file.
    sys.path[0] = str(Path(__file__).parent.parent)

from benchmarks import speed_peer
from benchmarks.processes import in_new_process, machine
from benchmarks.speed_workload import Workload, measured, timed
from data_prep.prepare import Prepared
from finetune.console import user_facing
from finetune.internals.lora_layers import fuse_lora
from finetune.models.hardware import choose_dtype, on_gpu
from finetune.models.loading import load_config, load_weights
from finetune.models.memory import meta_model
from finetune.models.trained_weights import add_lora
from finetune.objectives.completion import Completion
from finetune.recipe import load_recipe, prepare_data
from finetune.run import Run
from finetune.training.arguments import training_arguments
from finetune.training.progress import ProgressCallback
from finetune.training.schedule import Schedule
from finetune.training.trainer import build_trainer

_BATCH_SCALE = 8 if on_gpu() else 1
# name: overrides, our batch in answers, and how many times more segments it gets to be worth timing
WORKLOADS = {
    "all_attributes": (["negative_share=1"], 30 * _BATCH_SCALE, 1),
    "30_percent_negatives": (["negative_share=0.3"], 16 * _BATCH_SCALE, 2),
    "one_attribute": (["negative_share=1", "attributes=cookies"], 4 * _BATCH_SCALE, 4),
}
_EVERY_ANSWER_ONCE = ["hard_negative_share=null", "weighted_sampling=false", "num_train_epochs=1"]


def workload(name: str, segments: int, overrides: list[str]) -> Workload:
    """Segments at even steps through the corpus's lengths, so that a few stand for all."""
    changes, batch, multiple = WORKLOADS[name]
    size = f"per_device_train_batch_size={batch}"
    recipe = load_recipe("smollm2_opp115", [*_EVERY_ANSWER_ONCE, *changes, size, *overrides])
    data, count = prepare_data(recipe), segments * multiple
    by_length = sorted(data.splits["train"], key=lambda row: len(row["text"]))
    steps = [(2 * index + 1) * len(by_length) // (2 * count) for index in range(count)]
    rows = [by_length[step] for step in steps]
    return Workload(recipe, Prepared({"train": rows}, data.licence))


def _load(work: Workload) -> tuple[Completion, Any]:
    objective, recipe = work.objective(), work.recipe
    dtype = choose_dtype(recipe.dtype)
    model = load_weights(objective.auto_class, recipe.model_name_or_path, None, dtype, recipe.load_in_4bit)
    return objective, objective.prepare(model)


def _distinct_tokens(sequences: list[list[int]]) -> int:
    return len({tuple(tokens[:end]) for tokens in sequences for end in range(1, len(tokens) + 1)})


def train(work: Workload) -> dict[str, float]:
    """The product's own trainer, tokenising as it goes, less validation and saving."""
    objective, model = _load(work)
    model = add_lora(model, work.recipe)
    fuse_lora(model)

    def seconds(**changes: Any) -> float:
        with tempfile.TemporaryDirectory() as folder:
            schedule = Schedule(work.recipe.model_copy(update={"output_dir": folder, **changes}), work.schedule.rows)
            arguments = training_arguments(schedule.recipe, schedule, checkpoint_activations=False)
            arguments.save_strategy = "no"
            trainer = build_trainer(model, arguments, objective, Run(Path(folder)), schedule)
            trainer.remove_callback(ProgressCallback)
            return timed(trainer.train)

    seconds(max_steps=1)
    elapsed, answers = seconds(), work.schedule.dataset()
    tokens = 0
    for batch in answers.iter(work.recipe.per_device_train_batch_size):
        examples = [(work.schedule.rows[row], asked) for row, asked in zip(batch["row"], batch["asked"], strict=True)]
        tokens += _distinct_tokens(objective.collate(examples)["sequences"])
    return measured(len(answers), tokens, elapsed)


def score(work: Workload) -> dict[str, float]:
    objective, model = _load(work)
    texts = [row["text"] for row in work.schedule.rows]
    objective.scores(model, texts[:4])
    elapsed = timed(lambda: objective.scores(model, texts))
    batches = objective.scoring_batches(enumerate(sorted(texts, key=len, reverse=True)))
    tokens = sum(_distinct_tokens([prompt for window in windows for prompt in window]) for _, windows in batches)
    return measured(len(texts) * len(objective.spec.labels), tokens, elapsed)


def matmul_gflops(dtype: torch.dtype) -> float:
    size = 8192 if on_gpu() else 1536
    square = torch.randn(size, size, dtype=dtype, device="cuda" if on_gpu() else "cpu")
    return 2 * size**3 / min(timed(lambda: square @ square.T) for _ in range(20)) / 1e9


def benchmark(segments: int, overrides: list[str]) -> dict[str, Any]:
    works = {name: workload(name, segments, overrides) for name in WORKLOADS}
    recipe = works["all_attributes"].recipe
    dtype = choose_dtype(recipe.dtype)
    rate = in_new_process(matmul_gflops, dtype)
    config = load_config(recipe.model_name_or_path)[0]
    weights = meta_model(Completion.auto_class, config).get_decoder().num_parameters(exclude_embeddings=True)
    result: dict[str, Any] = {"machine": machine(), "dtype": str(dtype), "matmul_gflops": round(rate)}
    # A token costs two operations a weight, and as many again on the way back, since the base is frozen.
    stages = (
        ("train", train, speed_peer.train, speed_peer.TRAIN_CHOICES, 4),
        ("score", score, speed_peer.score, speed_peer.SCORE_CHOICES, 2),
    )
    for stage, ours, peer, choices, operations in stages:
        trials = in_new_process(speed_peer.tried_settings, peer, choices, works["all_attributes"])
        result[stage] = {"peer_settings_tried": trials}
        for name, work in works.items():
            if stage == "score" and name == "30_percent_negatives":
                continue  # Scoring asks every question.
            sides = {"peer": in_new_process(peer, work, trials[0]), "ours": in_new_process(ours, work)}
            for side in sides.values():
                side["matmul_share"] = round(side["tokens_per_second"] * weights * operations / 1e9 / rate, 2)
            speedup = sides["ours"]["answers_per_second"] / sides["peer"]["answers_per_second"]
            result[stage][name] = {"speedup": round(speedup, 2), **sides}
            print(stage, name, result[stage][name], file=sys.stderr)
        result[f"{stage}_speedup"] = result[stage]["all_attributes"]["speedup"]
    return result


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("overrides", nargs="*", help="changes to the smollm2_opp115 recipe, such as dataset=sample")
    parser.add_argument("--segments", type=int, default=8 * _BATCH_SCALE)
    parser.add_argument("--json", action="store_true")
    options = parser.parse_args()
    with user_facing():
        result = benchmark(options.segments, options.overrides)
    summary = f"training {result['train_speedup']}x, scoring {result['score_speedup']}x the peer's answers per second"
    print(json.dumps(result, indent=2) if options.json else summary)


if __name__ == "__main__":
    main()
