"""The classification objective: a head with one output per label, on an encoder or a causal model."""

import logging
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from functools import partial
from typing import Any, NamedTuple

import torch
from numpy.typing import NDArray
from scipy.special import expit
from torch import Tensor
from torch.nn import functional

from data_prep.flows.vocabulary import Outputs
from data_prep.rows import Row, label_of
from data_prep.tasks import Label
from finetune.evaluation.cases import Scorer
from finetune.evaluation.linear import LinearProbe
from finetune.models.hardware import under_fsdp
from finetune.models.head import HEAD, LabelHead, log_odds
from finetune.objectives.base import Example, ScoringBatch
from finetune.objectives.with_head import ObjectiveWithHead
from finetune.prompts import TextGuard, Tokens, evidence_windows, overlapping_windows
from finetune.spec import ModelSpec

# The target for a fact with no vote, one, and more. A label with no count of votes is undisputed, and as sure as any.
_TARGET_BY_VOTES = (0.0, 0.75, 1.0)
_POSITIVE_WEIGHT = 2.0
_SPAN_WEIGHT = 0.4
_DEFINITION_LOGIT = 4.0

log = logging.getLogger(__name__)


class _Window(NamedTuple):
    text: str
    tokens: Tokens
    # By token: its first character in the whole text, and the one after its last.
    offsets: Tensor


class Classification(ObjectiveWithHead):
    masked_share = 0.05

    def __init__(self, spec: ModelSpec, tokenizer: Any, config: Any) -> None:
        super().__init__(spec, tokenizer, config)
        self._guard = TextGuard(tokenizer)
        self._subjects = spec.subjects
        self._first_extra = len(self._subjects) + len(spec.roles)
        self._facts = self._first_extra + len(spec.extra_facts)
        self._label_columns = {
            label: [subject, len(self._subjects) + role]
            for label, (subject, role) in zip(spec.labels, spec.factors, strict=True)
        }

    @classmethod
    def new_head(cls, spec: ModelSpec, hidden_size: int) -> LabelHead:
        return LabelHead(hidden_size, spec.factors, len(spec.extra_facts))

    @classmethod
    def head_outputs(cls, spec: ModelSpec) -> dict[str, list[Hashable]]:
        roles: list[Hashable] = [("role", role) for role in spec.roles]
        facts = [*(("subject", subject) for subject in spec.subjects), *roles, *spec.extra_facts]
        return {"attention": facts, "evidence": facts, "role": roles}

    @torch.no_grad()
    def start_head(self, model: Any, rows: Sequence[Row], labels: list[Label]) -> None:
        """Initialise biases at each fact's base rate, and attention from the embedding of each definition."""
        head = getattr(model, HEAD)
        for weight in head.parameters():
            weight.mul_(0.1)
        head.evidence.bias.copy_(torch.stack([self._targets(row)[1] for row in rows]).mean(dim=0).logit(1e-4))
        labels = [labels[head.subject_of.index(subject)] for subject in range(head.subjects)]
        # A sharded model is not on its device yet, and one subject has no others to differ from.
        if len(labels) > 1 and not under_fsdp():
            definitions = [self._guard(f"{label.question.rstrip('?')}: {label.definition}") for label in labels]
            tokens = self.tokenizer(definitions, truncation=True, max_length=self.max_length).input_ids
            means = self._mean_hidden(model, self._padded(tokens))
            directions = means - means.mean(dim=0)
            directions *= _DEFINITION_LOGIT / directions.square().sum(dim=1, keepdim=True).clamp(min=1)
            head.attention.weight[: len(labels)] = directions
            head.evidence.weight[: len(labels)] = directions / 2

    @torch.no_grad()
    def borrow_from_head(self, head: LabelHead, earlier: ModelSpec, load: Callable[[], dict[str, Tensor]]) -> None:
        """A flows head finds mentions of a type of data as this one does. What a label says of it is learnt afresh."""
        if earlier.objective != "flows":
            return
        types = Outputs(earlier.labels).types
        if known := [subject for subject in self._subjects if subject in types]:
            rows, sources = [self._subjects.index(each) for each in known], [types.index(each) for each in known]
            weights = load()
            for name in ("attention.weight", "evidence.weight", "evidence.bias"):
                own = head.get_parameter(name)
                own[rows] = weights[name][sources].to(own)
            log.info("It starts out knowing the words for: %s.", ", ".join(known))

    def _columns(self, fact: str) -> list[int]:
        """The head's facts that follow from a row's label, or from a name in its votes or spans."""
        if fact in self._label_columns:
            return self._label_columns[fact]
        if label_of(fact) in self._subjects:
            return [self._subjects.index(label_of(fact))]
        return [self._first_extra + self.spec.extra_facts.index(fact)] if fact in self.spec.extra_facts else []

    def _targets(self, row: Row) -> tuple[Tensor, Tensor]:
        """Targets for the labels and for the head's facts."""
        votes = row.get("votes", {})
        # The row's labels decide: a label with votes that the row does not list was outvoted.
        counts = {fact: count for fact, count in votes.items() if fact not in self.spec.labels}
        counts |= {label: votes.get(label) or 2 for label in row["labels"]}
        targets = {fact: _TARGET_BY_VOTES[min(max(count, 0), 2)] for fact, count in counts.items()}
        targets |= row.get("soft_labels", {})
        facts = [0.0] * self._facts
        for fact, target in targets.items():
            for column in self._columns(fact):
                facts[column] = max(facts[column], target)
        return torch.tensor([targets.get(label, 0.0) for label in self.spec.labels]), torch.tensor(facts)

    def _known_facts(self, row: Row) -> Tensor:
        """The facts that count in the loss. An added data set has no negatives for those that it does not annotate."""
        known = torch.ones(self._facts, dtype=torch.bool)
        if "not_annotated" not in row:
            return known
        known[self._first_extra :] = False
        known[[column for label in row["not_annotated"] for column in self._columns(label)]] = False
        return known | (self._targets(row)[1] >= 0.5)

    def collate(self, examples: Sequence[Example]) -> dict[str, Any]:
        by_row = [(row, self._windows(row["text"])) for row, _ in examples]
        parts = [(row, window) for row, windows in by_row for window in windows]
        batch = self._padded([window.tokens for _, window in parts])
        spans = torch.zeros(*batch["input_ids"].shape, self._facts, dtype=torch.bool)
        for index, (row, window) in enumerate(parts):
            for span in row.get("spans", []) if self._guard(row["text"]) == row["text"] else []:
                inside = (window.offsets[:, 1] > span["start"]) & (window.offsets[:, 0] < span["end"])
                spans[index, : len(inside), self._columns(span["label"])] |= inside[:, None]
        targets = [torch.cat(self._targets(row)) for row, _ in examples]
        # A label counts as often as it was drawn. The facts count whenever the row is visited.
        draws = [torch.tensor(asked).bincount(minlength=len(self.spec.labels)) for _, asked in examples]
        weights = torch.cat([torch.stack(draws), torch.stack([self._known_facts(row) for row, _ in examples])], dim=1)
        return {
            "inputs": batch,
            "targets": torch.stack(targets),
            "weights": weights,
            "spans": spans,
            "deciding": [self._deciding(row, windows) for row, windows in by_row],
            "count": len(examples),
        }

    def _windows(self, text: str) -> list[_Window]:
        text, size = self._guard(text), self.max_length - self.tokenizer.num_special_tokens_to_add()
        windows = []
        for start, end in overlapping_windows(self.tokenizer, text, size):
            part = self.tokenizer(
                text[start:end], truncation=True, max_length=self.max_length, return_offsets_mapping=True
            )
            offsets = torch.tensor(part.offset_mapping).view(-1, 2)
            # A control token ends at 0, and so stays outside every span.
            windows.append(_Window(text[start:end], part.input_ids, offsets + start * (offsets[:, 1:] > 0)))
        return windows

    def _deciding(self, row: Row, windows: list[_Window]) -> Tensor:
        """By window, and by label and then fact: whether that window may decide the row's score."""
        deciding = torch.ones(len(windows), len(self.spec.labels) + self._facts, dtype=torch.bool)
        for column, label in enumerate(self.spec.labels):
            if len(windows) > 1 and label in row["labels"]:
                deciding[:, column] = torch.tensor(
                    evidence_windows([each.text for each in windows], row, label, self._guard)
                )
        return deciding

    def loss(self, model: Any, batch: dict[str, Any]) -> Tensor:
        output = self._run(model, self._masked(model, batch["inputs"]))
        by_window = torch.cat([log_odds(output.log_probabilities), output.fact_logits], dim=1)
        spans = batch["spans"].to(by_window.device)
        # Where the annotators marked the words, attention should fall on them.
        attention_on_spans = (output.log_attention.masked_fill(~spans, -1e4).logsumexp(dim=1) * spans.any(dim=1)).sum()
        return (self._binary_loss(by_window, batch) - _SPAN_WEIGHT * attention_on_spans) / by_window.shape[1]

    def _binary_loss(self, by_window: Tensor, batch: dict[str, Any]) -> Tensor:
        """The summed loss of logits for the labels and, if they follow, for the facts."""
        deciding, targets, weights = (
            each[:, : by_window.shape[1]].to(by_window.device)
            for each in (torch.cat(batch["deciding"]), batch["targets"], batch["weights"])
        )
        # Max pooling over windows, as in scoring: the label belongs to the whole text, not to each window.
        by_row = by_window.masked_fill(~deciding, -torch.inf).split(list(map(len, batch["deciding"])))
        logits = torch.stack([own.amax(dim=0) for own in by_row])
        return functional.binary_cross_entropy_with_logits(
            logits, targets, weights, pos_weight=logits.new_tensor(_POSITIVE_WEIGHT), reduction="sum"
        )

    def export_settings(self) -> dict[str, Any]:
        return super().export_settings() | {"control_tokens": self._guard.markers}

    def scoring_batches(self, texts: Iterable[tuple[int, str]]) -> Iterator[ScoringBatch]:
        return self._batched(
            ((text_index, window.tokens) for text_index, text in texts for window in self._windows(text)), len
        )

    def scores(self, model: Any, texts: Sequence[str], progress: str | None = None) -> NDArray:
        return expit(
            self.max_over_windows(lambda windows: self._margins(model, self._padded(windows)), model, texts, progress)
        )

    def _margins(self, model: Any, inputs: dict[str, Tensor]) -> Tensor:
        return log_odds(self._run(model, inputs).log_probabilities)

    def _mean_hidden(self, model: Any, inputs: dict[str, Tensor]) -> Tensor:
        return self._run(model, inputs).mean_hidden

    def base_scorer(
        self, model: Any, training_rows: Sequence[Row], embedded: dict[str, NDArray], progress: str | None
    ) -> Scorer:
        embed = partial(self.embeddings, model, progress=progress)
        return LinearProbe(embed, embedded, training_rows, self.spec.labels)

    def embeddings(self, model: Any, texts: Sequence[str], progress: str | None = None) -> NDArray:
        """Each text's mean hidden state at unit length, which does not involve the head."""

        def embed(windows: list[Tokens]) -> Tensor:
            return functional.normalize(self._mean_hidden(model, self._padded(windows)))

        return self.max_over_windows(embed, model, texts, progress)
