"""Classification with transformers' standard head, so that plain PEFT and `pipeline` can run the model."""

import logging
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn
from transformers import MODEL_FOR_SEQUENCE_CLASSIFICATION_MAPPING, AutoModelForSequenceClassification

from data_prep.errors import InputError
from data_prep.rows import Row, label_matrix
from data_prep.tasks import Label
from finetune.models.head import is_within, mean_state, normalised, standard_head
from finetune.models.memory import meta_model
from finetune.models.trained_weights import adapter_weights
from finetune.objectives.classification import Classification
from finetune.objectives.with_head import KEPT_HEAD, NEW_HEAD
from finetune.spec import ModelSpec

log = logging.getLogger(__name__)


class SequenceClassification(Classification):
    """Windows, targets and thresholds are those of `Classification`. Only the labels are learnt, and no other facts."""

    auto_class = AutoModelForSequenceClassification

    def __init__(self, spec: ModelSpec, tokenizer: Any, config: Any) -> None:
        super().__init__(spec, tokenizer, config)
        # A base that is such a classifier already brings its head along.
        is_classifier = any(name.endswith("ForSequenceClassification") for name in config.architectures or [])
        self._base_labels = [label for _, label in sorted(config.id2label.items())] if is_classifier else None
        tokenizer.pad_token = tokenizer.pad_token or tokenizer.eos_token

    @property
    def config_changes(self) -> dict[str, Any]:
        return {
            "id2label": dict(enumerate(self.spec.labels)),
            "label2id": {label: index for index, label in enumerate(self.spec.labels)},
            "problem_type": "multi_label_classification",
            # A causal model's head reads the last token that is not padding.
            "pad_token_id": self.tokenizer.pad_token_id,
        }

    @classmethod
    def check_model(cls, spec: ModelSpec, config: Any) -> None:
        super().check_model(spec, config)
        if type(config) in MODEL_FOR_SEQUENCE_CLASSIFICATION_MAPPING:
            model = meta_model(cls.auto_class, config)
            known = [model.base_model_prefix, *standard_head(model)]
            if all(is_within(name, known) for name, _ in model.named_parameters()):
                return
        raise InputError(f"{spec.base_model} has no standard head that can be trained: use objective=classification")

    @classmethod
    def with_new_weights(cls, spec: ModelSpec, model: Any) -> Any:
        """The model came with its head. That is trained and run in fp32, whatever the layers are in."""
        for module in standard_head(model).values():
            module.float().register_forward_pre_hook(_in_fp32)
        return model

    @torch.no_grad()
    def start(self, model: Any, rows: Sequence[Row], labels: list[Label], adapter: Path | None = None) -> None:
        source, earlier = adapter or self.spec.base_model, self._earlier_spec(adapter)
        if self.spec.labels == (earlier.labels if earlier and adapter else self._base_labels):
            if adapter:
                model.load_state_dict(adapter_weights(adapter, standard_head(model)), strict=False)
            log.info(KEPT_HEAD, source, "")
            return
        if earlier and earlier.objective != self.spec.objective:
            log.info(NEW_HEAD, source, f"for {earlier.objective}")
        elif earlier or self._base_labels:
            log.info(NEW_HEAD, source, "on other labels")
        # Begin at each label's base rate.
        *_, output = (each for each in model.modules() if isinstance(each, nn.Linear))
        output.weight.normal_(std=0.002)
        if output.bias is not None:
            output.bias.copy_(torch.from_numpy(label_matrix(rows, self.spec.labels).mean(axis=0)).logit(1e-4))

    def restore(self, model: Any, merged: Path) -> None:
        """The head is among the model's own weights."""

    def exported(self, model: Any, inputs: dict[str, Tensor]) -> dict[str, Tensor]:
        return {"logits": model(**inputs).logits}

    def loss(self, model: Any, batch: dict[str, Any]) -> Tensor:
        logits = self._run(model, self._masked(model, batch["inputs"])).logits
        return self._binary_loss(logits, batch) / logits.shape[1]

    def _margins(self, model: Any, inputs: dict[str, Tensor]) -> Tensor:
        return self._run(model, inputs).logits

    def _mean_hidden(self, model: Any, inputs: dict[str, Tensor]) -> Tensor:
        hidden = normalised(self._run(model.base_model, inputs).last_hidden_state)
        return mean_state(hidden, inputs["attention_mask"].to(hidden.device))


def _in_fp32(_: nn.Module, inputs: tuple[Tensor, ...]) -> tuple[Tensor, ...]:
    return inputs[0].float(), *inputs[1:]
