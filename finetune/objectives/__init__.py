"""The ways to teach a model the labels. Training, merging and scoring are written once, against `Objective`."""

from typing import Any

from finetune.objectives.base import Objective
from finetune.objectives.classification import Classification
from finetune.objectives.completion import Completion
from finetune.objectives.flows import Flows
from finetune.objectives.tagging import Tagging
from finetune.spec import ModelSpec

OBJECTIVES: dict[str, type[Objective]] = {
    "completion": Completion,
    "classification": Classification,
    "tagging": Tagging,
    "flows": Flows,
}


def objective_for(spec: ModelSpec, tokenizer: Any, config: Any) -> Objective:
    return OBJECTIVES[spec.objective](spec, tokenizer, config)
