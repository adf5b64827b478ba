"""The answers that both sides of the speed benchmark train on and score."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import torch

from benchmarks.processes import resident_mib
from data_prep.prepare import Prepared
from finetune.models.loading import load_config, load_tokenizer
from finetune.objectives.completion import Completion
from finetune.recipe import Recipe
from finetune.spec import ModelSpec
from finetune.training.schedule import Schedule


@dataclass(frozen=True)
class Workload:
    recipe: Recipe
    data: Prepared

    @property
    def schedule(self) -> Schedule:
        return Schedule(self.recipe, self.data.splits["train"])

    def objective(self) -> Completion:
        name = self.recipe.model_name_or_path
        return Completion(ModelSpec.of(self.recipe, self.data), load_tokenizer(name), load_config(name)[0])


def timed(work: Callable[[], Any]) -> float:
    start = time.perf_counter()
    work()
    if torch.cuda.is_available():
        torch.cuda.synchronize()
    return time.perf_counter() - start


def measured(answers: int, tokens: int, seconds: float) -> dict[str, float]:
    """`tokens` is how many the side has to compute, without padding."""
    peak = torch.cuda.max_memory_allocated() // 2**20 if torch.cuda.is_available() else resident_mib()
    return {
        "answers": answers,
        "answers_per_second": round(answers / seconds, 2),
        "tokens_per_second": round(tokens / seconds),
        "peak_mib": peak,
    }
