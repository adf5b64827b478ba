"""The classification objective: a head on an encoder or a causal model, with one output per label.

Beside each label the head learns easier things that imply it: that the label is spoken of in any role, and that the
row has any label at all. A label's score is the geometric mean of its own output and the product of those two.
"""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from safetensors.torch import load_file
from torch import Tensor
from torch.nn import functional
from transformers import AutoModel

from data_prep.rows import Row, label_of
from data_prep.tasks import Label
from finetune.models.head import HEAD, AttentionHead, normalised
from finetune.models.tree import ROUND_TO
from finetune.objectives.base import Example, Objective, ScoringBatch, unwrapped
from finetune.prompts import TextGuard, Tokens, overlapping_windows
from finetune.spec import ModelSpec

# The target for a fact with one vote, two, and more. A label with no count of votes is certain.
_TARGET_BY_VOTES = (0.0, 0.75, 0.95, 1.0)
_POSITIVE_WEIGHT = 2.0
_SPAN_WEIGHT = 0.3
_MASKED_SHARE = 0.05


class Classification(Objective):
    auto_class = AutoModel

    def __init__(self, spec: ModelSpec, tokenizer: Any, config: Any) -> None:
        super().__init__(spec, tokenizer, config)
        self.max_length = min(self.max_length, tokenizer.model_max_length)
        self._guard = TextGuard(tokenizer)
        # The outputs: each label, each label in any role, any label, then the extra facts.
        self._any_label = 2 * len(spec.labels)
        self._outputs = _output_count(spec)

    @classmethod
    def with_new_weights(cls, spec: ModelSpec, model: Any) -> Any:
        if getattr(model, "pooler", None) is not None:
            model.pooler = None
        model.add_module(HEAD, AttentionHead(model.config.hidden_size, _output_count(spec)).to(model.device))
        return model

    def prepare(self, model: Any) -> Any:
        for module in model.modules():
            # Drawing dropout masks takes a third of a CPU's time. Masking tokens regularises for far less.
            if isinstance(module, torch.nn.Dropout):
                module.p = 0.0
        model.config.use_cache = False
        # As a hook, the head runs inside whatever wraps the model for several processes.
        model.register_forward_hook(_apply_head, with_kwargs=True)
        return self.with_new_weights(self.spec, model)

    def restore(self, model: Any, merged: Path) -> None:
        getattr(model, HEAD).load_state_dict(load_file(merged / f"{HEAD}.safetensors"))

    @torch.no_grad()
    def start(self, model: Any, rows: Sequence[Row], labels: list[Label]) -> None:
        """Begin at each output's base rate."""
        head = getattr(model, HEAD)
        head.attention.weight.mul_(0.04)
        head.evidence.weight.mul_(0.04)
        head.evidence.bias.copy_(torch.stack([self._targets(row) for row in rows]).mean(dim=0).logit(1e-4))

    def _columns(self, fact: str) -> list[int]:
        """The outputs for which `fact` is a positive."""
        labels, extra = self.spec.labels, self.spec.extra_facts
        if fact in labels:
            return [labels.index(fact), len(labels) + labels.index(fact), self._any_label]
        if label_of(fact) in labels:
            return [len(labels) + labels.index(label_of(fact))]
        return [self._any_label + 1 + extra.index(fact)] if fact in extra else []

    def _targets(self, row: Row) -> Tensor:
        votes = row.get("votes", {})
        # The row's labels decide: a label with votes that the row does not list was outvoted.
        facts = {fact: count for fact, count in votes.items() if fact not in self.spec.labels}
        facts |= {label: votes.get(label) or len(_TARGET_BY_VOTES) for label in row["labels"]}
        targets = [0.0] * self._outputs
        for fact, count in facts.items():
            for column in self._columns(fact):
                targets[column] = max(targets[column], _TARGET_BY_VOTES[min(max(count, 0), 3)])
        return torch.tensor(targets)

    def collate(self, examples: Sequence[Example]) -> dict[str, Any]:
        texts = [self._guard(row["text"]) for row, _ in examples]
        encoded = self.tokenizer(texts, truncation=True, max_length=self.max_length, return_offsets_mapping=True)
        batch = self._padded(encoded.input_ids)
        weights = torch.ones(len(examples), self._outputs)
        spans = torch.zeros(*batch["input_ids"].shape, self._outputs, dtype=torch.bool)
        for index, (row, asked) in enumerate(examples):
            weights[index, : len(self.spec.labels)] = torch.tensor(asked).bincount(minlength=len(self.spec.labels))
            offsets = torch.tensor(encoded.offset_mapping[index]).view(-1, 2)
            for span in row.get("spans", []) if texts[index] == row["text"] else []:
                inside = (offsets[:, 1] > span["start"]) & (offsets[:, 0] < span["end"])
                spans[index, : len(offsets), self._columns(span["label"])] |= inside[:, None]
        targets = torch.stack([self._targets(row) for row, _ in examples])
        return {"inputs": batch, "targets": targets, "weights": weights, "spans": spans, "count": len(examples)}

    def logits(self, model: Any, batch: dict[str, Any]) -> Tensor:
        return self._run(model, batch["inputs"])[0]

    def loss(self, model: Any, batch: dict[str, Any]) -> Tensor:
        inputs = batch["inputs"]
        if (mask_token := self.tokenizer.mask_token_id) is not None and unwrapped(model).training:
            masked = torch.rand(inputs["input_ids"].shape) < _MASKED_SHARE
            inputs = inputs | {"input_ids": inputs["input_ids"].masked_fill(masked, mask_token)}
        logits, attention, _ = self._run(model, inputs)
        targets, weights, spans = (batch[key].to(logits.device) for key in ("targets", "weights", "spans"))
        errors = functional.binary_cross_entropy_with_logits(
            logits, targets, weights, pos_weight=logits.new_tensor(_POSITIVE_WEIGHT), reduction="sum"
        )
        # Where the annotators marked the words, attention should fall on them.
        attention_on_spans = (attention.masked_fill(~spans, -1e4).logsumexp(dim=1) * spans.any(dim=1)).sum()
        return (errors - _SPAN_WEIGHT * attention_on_spans) / self._outputs

    def scoring_batches(self, texts: Iterable[tuple[int, str]]) -> Iterator[ScoringBatch]:
        size = self.max_length - self.tokenizer.num_special_tokens_to_add()
        owners: list[int] = []
        windows: list[Tokens] = []
        for owner, text in texts:
            for stretch in overlapping_windows(self.tokenizer, self._guard(text), size):
                owners.append(owner)
                windows.append(self.tokenizer(stretch, truncation=True, max_length=self.max_length).input_ids)
                if len(windows) * max(ROUND_TO, *map(len, windows)) >= self.scoring_tokens:
                    yield owners, windows
                    owners, windows = [], []
        if owners:
            yield owners, windows

    def margins(self, model: Any, windows: list[Tokens]) -> Tensor:
        logs = functional.logsigmoid(self._run(model, self._padded(windows))[0].double())
        own, in_any_role = logs[:, : self._any_label].chunk(2, dim=1)
        return ((own + in_any_role + logs[:, self._any_label, None]) / 2).exp().logit(1e-15)

    def embeddings(self, model: Any, texts: Sequence[str], progress: str | None = None) -> NDArray:
        """Each text's mean hidden state, which does not involve the head."""
        pooled = self.highest(lambda windows: self._run(model, self._padded(windows))[2], model, texts, progress)
        return pooled / np.sqrt(pooled.shape[1])

    def _padded(self, sequences: list[Tokens]) -> dict[str, Tensor]:
        # An empty text has no tokens in some tokenizers; it gets one, as attention needs somewhere to look.
        lengths = torch.tensor([max(len(sequence), 1) for sequence in sequences])
        width = min(-(-int(lengths.max()) // ROUND_TO) * ROUND_TO, self.max_length)
        filler = self.tokenizer.pad_token_id or 0
        input_ids = torch.tensor([sequence + [filler] * (width - len(sequence)) for sequence in sequences])
        return {"input_ids": input_ids, "attention_mask": (torch.arange(width) < lengths[:, None]).long()}

    def _run(self, model: Any, inputs: dict[str, Tensor]) -> tuple[Tensor, Tensor, Tensor]:
        device = unwrapped(model).get_input_embeddings().weight.device
        return model(**{key: value.to(device) for key, value in inputs.items()})


def _output_count(spec: ModelSpec) -> int:
    return 2 * len(spec.labels) + 1 + len(spec.extra_facts)


def _apply_head(model: Any, _: Any, inputs: dict[str, Tensor], output: Any) -> tuple[Tensor, Tensor, Tensor]:
    hidden = output.last_hidden_state.to(inputs["attention_mask"].device)
    real = inputs["attention_mask"].bool()
    mean = (normalised(hidden.detach()) * real[..., None]).sum(dim=1) / real.sum(dim=1, keepdim=True)
    return *getattr(model, HEAD)(hidden, real), mean
