"""The ways to teach a model the labels. Training, merging and scoring are written once, against two classes.

`ObjectiveKind` says what an objective needs and how it is judged, with no torch. `Objective` runs the model.
"""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from finetune.objectives.base import Objective
    from finetune.spec import ModelSpec


def objective_for(spec: "ModelSpec", tokenizer: Any, config: Any) -> "Objective":
    return spec.kind.objective_class(spec, tokenizer, config)
