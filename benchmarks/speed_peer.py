"""The peer: stock SFTTrainer and stock `generate`, on the same prompts, answers and LoRA."""

import tempfile
from collections.abc import Callable
from typing import Any

import torch
from datasets import Dataset
from transformers import AutoModelForCausalLM, BitsAndBytesConfig, PrinterCallback
from trl import SFTConfig, SFTTrainer

from benchmarks.speed_workload import Workload, measured, timed
from finetune.models.hardware import choose_dtype, on_gpu
from finetune.models.trained_weights import add_lora

Settings = dict[str, Any]

_SIZES = [8, 32, 128] if on_gpu() else [4, 8, 16]
# The first value of each is the start. `bf16` is autocast; the weights are in the same dtype as ours either way.
TRAIN_CHOICES: dict[str, list[Any]] = {
    "attention": ["sdpa", "eager"],
    "bf16": [True, False],
    "batch": [_SIZES[1], _SIZES[0], _SIZES[2]],
    "packing": [False, True],
}
SCORE_CHOICES: dict[str, list[Any]] = {"attention": ["sdpa", "eager"], "batch": [_SIZES[1], _SIZES[0], _SIZES[2]]}
_TUNING_ANSWERS = _SIZES[2]


def tried_settings(
    measure: Callable[..., dict[str, float]], choices: dict[str, list[Any]], work: Workload
) -> list[Settings]:
    """Change one choice at a time from the fastest so far, on answers of middling length. The fastest comes first."""

    def trial(settings: Settings) -> Settings:
        return settings | {"tokens_per_second": measure(work, settings, _TUNING_ANSWERS)["tokens_per_second"]}

    trials = [trial({name: values[0] for name, values in choices.items()})]
    for name, values in choices.items():
        for value in values[1:]:
            trials.append(trial(trials[0] | {name: value}))
            trials.sort(key=lambda each: -each["tokens_per_second"])
    return trials


def _middle(by_length: list[Any], limit: int | None) -> list[Any]:
    return by_length if limit is None else by_length[max(0, len(by_length) - limit) // 2 :][:limit]


def _load(work: Workload, settings: Settings) -> Any:
    dtype = choose_dtype(work.recipe.dtype)
    nf4 = BitsAndBytesConfig(
        load_in_4bit=True, bnb_4bit_quant_type="nf4", bnb_4bit_use_double_quant=True, bnb_4bit_compute_dtype=dtype
    )
    return AutoModelForCausalLM.from_pretrained(
        work.recipe.model_name_or_path,
        dtype=dtype,
        attn_implementation=settings["attention"],
        quantization_config=nf4 if work.recipe.load_in_4bit else None,
        device_map="cuda" if on_gpu() else "cpu",
    )


def train(work: Workload, settings: Settings, limit: int | None = None) -> dict[str, float]:
    objective, schedule = work.objective(), work.schedule
    records = []
    for item in schedule.dataset():
        row, (label,) = schedule.rows[item["row"]], item["asked"]
        (prompt,) = next(objective.prompter.windows(row["text"], [label]))
        answer = objective.prompter.answers[objective.spec.labels[label] in row["labels"]]
        records.append({"input_ids": prompt + answer, "completion_mask": [0] * len(prompt) + [1] * len(answer)})
    model = add_lora(_load(work, settings), work.recipe)
    # Sorted, which is ideal length grouping: the stock sampler needs far more rows than these to come near it.
    records = _middle(sorted(records, key=lambda record: -len(record["input_ids"])), limit)
    pack_size = max(len(records[0]["input_ids"]), settings["batch"] * len(records[len(records) // 2]["input_ids"]))

    def seconds(examples: list[dict[str, list[int]]]) -> float:
        with tempfile.TemporaryDirectory() as folder:
            arguments = SFTConfig(
                folder,
                num_train_epochs=1,
                per_device_train_batch_size=1 if settings["packing"] else settings["batch"],
                packing=settings["packing"],
                max_length=pack_size,
                train_sampling_strategy="sequential",
                pad_to_multiple_of=None,
                completion_only_loss=True,
                activation_checkpointing=False,
                bf16=settings["bf16"] and choose_dtype(work.recipe.dtype) == torch.bfloat16,
                use_cpu=not on_gpu(),
                save_strategy="no",
                report_to="none",
                disable_tqdm=True,
            )
            data = Dataset.from_list(examples)
            trainer = SFTTrainer(model, arguments, train_dataset=data, processing_class=objective.tokenizer)
            trainer.remove_callback(PrinterCallback)
            return timed(trainer.train)

    seconds(records[: settings["batch"]])
    return measured(len(records), sum(len(record["input_ids"]) for record in records), seconds(records))


def score(work: Workload, settings: Settings, limit: int | None = None) -> dict[str, float]:
    """One new token per prompt, which is the least that `generate` can do, on prompts sorted by length."""
    objective, model = work.objective(), _load(work, settings)
    labels = range(len(objective.spec.labels))
    prompts = [prompt for row in work.schedule.rows for prompt in next(objective.prompter.windows(row["text"], labels))]
    prompts = _middle(sorted(prompts, key=len, reverse=True), limit)
    objective.tokenizer.padding_side = "left"

    def generate(some: list[list[int]]) -> None:
        for start in range(0, len(some), settings["batch"]):
            batch = objective.tokenizer.pad({"input_ids": some[start : start + settings["batch"]]}, return_tensors="pt")
            model.generate(**batch.to(model.device), max_new_tokens=1, do_sample=False, use_cache=False)

    generate(prompts[: settings["batch"]])
    return measured(len(prompts), sum(map(len, prompts)), timed(lambda: generate(prompts)))
