"""What the objectives that put a new head on an encoder or a causal model have in common."""

import logging
from abc import abstractmethod
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any, ClassVar

import torch
from safetensors.torch import load_file
from torch import Tensor, nn
from transformers import AutoModel

from data_prep.rows import Row
from data_prep.tasks import Label
from finetune.internals.pretrained import refusing_pipelines
from finetune.models.hardware import input_device, on_gpu
from finetune.models.head import HEAD
from finetune.models.model_files import model_file, model_folder, reading_weights
from finetune.models.prefix_tree import ROUND_TO
from finetune.models.trained_weights import adapter_weights
from finetune.objectives.base import Objective, ScoringBatch, unwrapped
from finetune.prompts import Tokens
from finetune.spec import SPEC_FILE, ModelSpec

KEPT_HEAD = "Continuing from the head of %s.%s"
NEW_HEAD = "%s was trained %s: its layers are kept, and the head is new."

log = logging.getLogger(__name__)


class ObjectiveWithHead(Objective):
    auto_class = AutoModel
    masked_share: ClassVar[float]

    def __init__(self, spec: ModelSpec, tokenizer: Any, config: Any) -> None:
        super().__init__(spec, tokenizer, config)
        self.max_length = min(self.max_length, tokenizer.model_max_length)

    @property
    def config_changes(self) -> dict[str, Any]:
        return refusing_pipelines(f"run it with `smallprint {self.spec.kind.usage}`")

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
        # As a hook, the head runs inside whatever wraps the model for several processes.
        model.register_forward_hook(_apply_head, with_kwargs=True)
        return model

    def prepare(self, model: Any) -> Any:
        for module in model.modules():
            # Drawing dropout masks is slow on a CPU. Masking tokens regularises for far less.
            if isinstance(module, nn.Dropout):
                module.p = 0.0
        if not on_gpu():  # The fused kernel's backward pass is the slower one on a CPU.
            model.set_attn_implementation("eager")
        model.config.use_cache = False
        return self.with_new_weights(self.spec, model)

    @abstractmethod
    def start_head(self, model: Any, rows: Sequence[Row], labels: list[Label]) -> None:
        """Initialise a new head."""

    def start(self, model: Any, rows: Sequence[Row], labels: list[Label], adapter: Path | None = None) -> None:
        self.start_head(model, rows, labels)
        if (earlier := self._earlier_spec(adapter)) is None:
            return
        source, outputs = adapter or self.spec.base_model, self.head_outputs(self.spec)
        # Without a name for each output, a head can be kept only for exactly the same labels.
        fits = not set(earlier.labels).isdisjoint(self.spec.labels) if outputs else earlier.labels == self.spec.labels
        if earlier.objective != self.spec.objective:
            log.info(NEW_HEAD, source, f"for {earlier.objective}")
            self.borrow_from_head(getattr(model, HEAD), earlier, partial(self._earlier_head, adapter))
        elif not fits:
            log.info(NEW_HEAD, source, "on other labels")
        else:
            self._keep_head(getattr(model, HEAD), earlier, self._earlier_head(adapter))
            new = ", ".join(label for label in self.spec.labels if label not in earlier.labels)
            log.info(KEPT_HEAD, source, f" New labels: {new}." if new else "")

    def borrow_from_head(self, head: Any, earlier: ModelSpec, load: Callable[[], dict[str, Tensor]]) -> None:
        """Start a new head from what is of use in the weights of another objective's."""

    def _earlier_spec(self, adapter: Path | None) -> ModelSpec | None:
        """The spec of the earlier adapter, or of the base if smallprint trained it."""
        folder = adapter or model_folder(self.spec.base_model, self.spec.base_revision, SPEC_FILE)
        return ModelSpec.load(folder) if (folder / SPEC_FILE).exists() else None

    def _earlier_head(self, adapter: Path | None) -> dict[str, Tensor]:
        if adapter:
            return {name.removeprefix(f"{HEAD}."): each for name, each in adapter_weights(adapter, [HEAD]).items()}
        with reading_weights(self.spec.base_model):
            return load_file(model_file(self.spec.base_model, f"{HEAD}.safetensors", self.spec.base_revision))

    @torch.no_grad()
    def _keep_head(self, head: nn.Module, earlier: ModelSpec, weights: dict[str, Tensor]) -> None:
        outputs, earlier_outputs = self.head_outputs(self.spec), self.head_outputs(earlier)
        if not outputs:
            head.load_state_dict(weights)
        for layer, names in outputs.items():
            kept = [index for index, name in enumerate(names) if name in earlier_outputs[layer]]
            sources = [earlier_outputs[layer].index(names[index]) for index in kept]
            for name, weight in head.get_submodule(layer).named_parameters(layer):
                weight[kept] = weights[name][sources].to(weight)

    def restore(self, model: Any, merged: Path) -> None:
        with reading_weights(file := merged / f"{HEAD}.safetensors"):
            getattr(model, HEAD).load_state_dict(load_file(file))

    def exported(self, model: Any, inputs: dict[str, Tensor]) -> dict[str, Tensor]:
        """The outputs of the model as ONNX, by name."""
        return model(**inputs).exported()

    def export_settings(self) -> dict[str, Any]:
        """What a program needs, beside the tokenizer, to give the exported model the inputs that it was trained on."""
        return {"max_length": self.max_length}

    def _batched(self, windows: Iterable[tuple[int, Any]], length: Callable[[Any], int]) -> Iterator[ScoringBatch]:
        text_indices: list[int] = []
        batch: list[Any] = []
        for text_index, window in windows:
            text_indices.append(text_index)
            batch.append(window)
            if len(batch) * max(ROUND_TO, *map(length, batch)) >= self.scoring_tokens:
                yield text_indices, batch
                text_indices, batch = [], []
        if text_indices:
            yield text_indices, batch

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
        masked &= inputs["attention_mask"].bool()
        return inputs | {"input_ids": inputs["input_ids"].masked_fill(masked, mask_token)}

    def _run(self, model: Any, inputs: dict[str, Tensor]) -> Any:
        device = input_device(model)
        return model(**{key: value.to(device) for key, value in inputs.items()})


def _apply_head(model: Any, _: Any, inputs: dict[str, Tensor], output: Any) -> Any:
    pooled_over = inputs["line_mask"] if "line_mask" in inputs else inputs["attention_mask"].bool()
    return getattr(model, HEAD)(output.last_hidden_state.to(pooled_over.device), pooled_over)
