"""What the objectives that put a new head on an encoder or a causal model have in common."""

import logging
from abc import abstractmethod
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, ClassVar

import torch
from safetensors.torch import load_file
from torch import Tensor, nn
from transformers import AutoModel

from data_prep.rows import Row
from data_prep.tasks import Label
from finetune.models.hardware import input_device, on_gpu
from finetune.models.head import HEAD
from finetune.models.model_files import OutOfReach, model_file, reading_weights
from finetune.models.prefix_tree import ROUND_TO
from finetune.models.trained_weights import adapter_head
from finetune.objectives.base import Objective, ScoringBatch, unwrapped
from finetune.prompts import Tokens
from finetune.spec import SPEC_FILE, ModelSpec

log = logging.getLogger(__name__)


class Headed(Objective):
    auto_class = AutoModel
    masked_share: ClassVar[float]

    def __init__(self, spec: ModelSpec, tokenizer: Any, config: Any) -> None:
        super().__init__(spec, tokenizer, config)
        self.max_length = min(self.max_length, tokenizer.model_max_length)

    @classmethod
    @abstractmethod
    def new_head(cls, spec: ModelSpec, hidden_size: int) -> nn.Module: ...

    @classmethod
    def head_outputs(cls, spec: ModelSpec) -> dict[str, list[Hashable]]:
        """A name for each output of each of the head's layers, by which it is kept when the labels change."""
        return {}

    @classmethod
    def with_new_weights(cls, spec: ModelSpec, model: Any) -> Any:
        model.add_module(HEAD, cls.new_head(spec, model.config.hidden_size).to(input_device(model)))
        return model

    def prepare(self, model: Any) -> Any:
        for module in model.modules():
            # Drawing dropout masks is slow on a CPU. Masking tokens regularises for far less.
            if isinstance(module, nn.Dropout):
                module.p = 0.0
        if not on_gpu():  # The fused kernel's backward pass is the slower one on a CPU.
            model.set_attn_implementation("eager")
        model.config.use_cache = False
        # As a hook, the head runs inside whatever wraps the model for several processes.
        model.register_forward_hook(_apply_head, with_kwargs=True)
        return self.with_new_weights(self.spec, model)

    @abstractmethod
    def start_head(self, model: Any, rows: Sequence[Row], labels: list[Label]) -> None:
        """The first values of a head that has learnt nothing yet."""

    def start(self, model: Any, rows: Sequence[Row], labels: list[Label], adapter: Path | None = None) -> None:
        self.start_head(model, rows, labels)
        if adapter:
            self._keep_head(getattr(model, HEAD), adapter, ModelSpec.load(adapter), adapter_head(adapter))
            return
        base, revision = self.spec.base_model, self.spec.base_revision
        try:
            file = model_file(base, SPEC_FILE, revision)
        except OutOfReach:
            return
        if file.exists():
            earlier, weights = ModelSpec.load(file.parent), {}
            if earlier.objective == self.spec.objective:
                with reading_weights(base):
                    weights = load_file(model_file(base, f"{HEAD}.safetensors", revision))
            self._keep_head(getattr(model, HEAD), base, earlier, weights)

    @torch.no_grad()
    def _keep_head(self, head: nn.Module, source: object, earlier: ModelSpec, weights: dict[str, Tensor]) -> None:
        outputs, earlier_outputs = self.head_outputs(self.spec), self.head_outputs(earlier)
        if earlier.objective != self.spec.objective:
            log.info("%s was trained for %s: its layers are kept, and the head is new.", source, earlier.objective)
            return
        if set(earlier.labels).isdisjoint(self.spec.labels) or (not outputs and earlier.labels != self.spec.labels):
            log.info("%s was trained on other labels: its layers are kept, and the head is new.", source)
            return
        if not outputs:
            head.load_state_dict(weights)
        for layer, names in outputs.items():
            kept = [index for index, name in enumerate(names) if name in earlier_outputs[layer]]
            sources = [earlier_outputs[layer].index(names[index]) for index in kept]
            for name, weight in head.get_submodule(layer).named_parameters(layer):
                weight[kept] = weights[name][sources].to(weight)
        new = ", ".join(label for label in self.spec.labels if label not in earlier.labels)
        log.info("Going on from the head of %s.%s", source, f" New labels: {new}." if new else "")

    def restore(self, model: Any, merged: Path) -> None:
        with reading_weights(file := merged / f"{HEAD}.safetensors"):
            getattr(model, HEAD).load_state_dict(load_file(file))

    def _batched(self, windows: Iterable[tuple[int, Any]], length: Callable[[Any], int]) -> Iterator[ScoringBatch]:
        owners: list[int] = []
        batch: list[Any] = []
        for owner, window in windows:
            owners.append(owner)
            batch.append(window)
            if len(batch) * max(ROUND_TO, *map(length, batch)) >= self.scoring_tokens:
                yield owners, batch
                owners, batch = [], []
        if owners:
            yield owners, batch

    def _padded(self, sequences: list[Tokens]) -> dict[str, Tensor]:
        # An empty text has no tokens in some tokenizers; it gets one, as attention needs somewhere to look.
        lengths = torch.tensor([max(len(sequence), 1) for sequence in sequences])
        width = min(-(-int(lengths.max()) // ROUND_TO) * ROUND_TO, self.max_length)
        filler = self.tokenizer.pad_token_id or 0
        input_ids = torch.tensor([sequence + [filler] * (width - len(sequence)) for sequence in sequences])
        return {"input_ids": input_ids, "attention_mask": (torch.arange(width) < lengths[:, None]).long()}

    def _masked(self, model: Any, inputs: dict[str, Tensor]) -> dict[str, Tensor]:
        if (mask_token := self.tokenizer.mask_token_id) is None or not unwrapped(model).training:
            return inputs
        masked = torch.rand(inputs["input_ids"].shape) < self.masked_share
        return inputs | {"input_ids": inputs["input_ids"].masked_fill(masked, mask_token)}

    def _run(self, model: Any, inputs: dict[str, Tensor]) -> Any:
        device = input_device(model)
        return model(**{key: value.to(device) for key, value in inputs.items()})


def _apply_head(model: Any, _: Any, inputs: dict[str, Tensor], output: Any) -> Any:
    pooled_over = inputs["line_mask"] if "line_mask" in inputs else inputs["attention_mask"].bool()
    return getattr(model, HEAD)(output.last_hidden_state.to(pooled_over.device), pooled_over)
