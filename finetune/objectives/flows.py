"""The flows objective: for each line of a passage, its flows and topics, and the words that name them."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from scipy.special import expit
from torch import Tensor
from torch.nn import functional

from data_prep.flows.labelled import line_rows, lines_of
from data_prep.flows.passages import line_spans
from data_prep.flows.tokens import PassageTokenizer, PassageWindow, model_inputs
from data_prep.flows.units import Labelling, Spans, details_of, labels_of
from data_prep.flows.vocabulary import NAME_TAG, PERIOD_TAG, FlowLabel, Outputs
from data_prep.rows import Row
from data_prep.tasks import Label
from finetune.evaluation.cases import Scorer
from finetune.evaluation.linear import LinearProbe
from finetune.models.flow_head import FlowHead, FlowOutput
from finetune.models.head import HEAD
from finetune.objectives.base import Example, ScoringBatch
from finetune.objectives.distillation import distillation_losses
from finetune.objectives.with_head import ObjectiveWithHead
from finetune.spec import ModelSpec

_POSITIVE_WEIGHT = 1.5
# Tags and names are per token.
_LOSS_WEIGHTS = {"labels": 1.0, "facts": 0.7, "links": 0.7, "tags": 0.15, "names": 0.2, "attention": 0.3}
# Few tokens name any one type of data.
_FIRST_TAG_SCORE = -6.0
# A target that is masked out of the loss.
_IGNORED = -1.0


class Flows(ObjectiveWithHead):
    masked_share = 0.04

    def __init__(self, spec: ModelSpec, tokenizer: Any, config: Any) -> None:
        super().__init__(spec, tokenizer, config)
        self._windows = PassageTokenizer(tokenizer.backend_tokenizer, self.max_length)
        self._outputs = Outputs(spec.labels)
        self._label_columns = {label: column for column, label in enumerate(spec.labels)}
        facts = [*self._outputs.subjects, *self._outputs.practices]
        self._fact_columns = {fact: column for column, fact in enumerate(facts)}

    @classmethod
    def new_head(cls, spec: ModelSpec, hidden_size: int) -> FlowHead:
        return FlowHead(hidden_size, Outputs(spec.labels))

    @torch.no_grad()
    def start_head(self, model: Any, rows: Sequence[Row], labels: list[Label]) -> None:
        """Begin at each fact's base rate, and with all of a line's details belonging to all of its types."""
        head, lines = getattr(model, HEAD), line_rows(rows)
        for layer in (head.attention, head.evidence, head.practice, head.tag):
            layer.weight.mul_(0.1)
        counts = np.bincount([fact for line in lines for fact in self._facts(line["labels"])], minlength=1)
        rates = functional.pad(torch.tensor(counts / len(lines)), (0, len(self._fact_columns) - len(counts)))
        head.evidence.bias.copy_(rates.logit(1e-4))
        head.tag.bias.fill_(_FIRST_TAG_SCORE)
        head.link.bias.fill_(0.7)

    def _facts(self, labels: Iterable[str]) -> set[int]:
        parts = (part for label in map(FlowLabel.parse, labels) for part in (label.subject, label.practice))
        return {self._fact_columns[part] for part in parts if part in self._fact_columns}

    def collate(self, examples: Sequence[Example]) -> dict[str, Any]:
        """Every label is learnt whenever a row is visited. A line that a window cuts off is not learnt from it."""
        parts = [(row, window) for row, _ in examples for window in self._windows(row["text"])]
        inputs = self._inputs([window for _, window in parts])
        count, lines, width = inputs["line_mask"].shape
        types, details = len(self._outputs.types), len(self._outputs.details)
        targets = {
            "labels": np.full((count, lines, len(self.spec.labels)), _IGNORED, dtype=np.float32),
            "facts": np.full((count, lines, len(self._fact_columns)), _IGNORED, dtype=np.float32),
            "links": np.full((count, lines, types, details), _IGNORED, dtype=np.float32),
            "tags": np.full((count, width, len(self._outputs.tags)), _IGNORED, dtype=np.float32),
            "names": np.full((count, width, types), _IGNORED, dtype=np.float32),
        }
        for index, (row, window) in enumerate(parts):
            own = {name: target[index] for name, target in targets.items()}
            for line, (start, end) in enumerate(line_spans(row["text"])):
                shown = [offset for offset, number in zip(window.offsets, window.lines, strict=True) if number == line]
                is_whole = shown and not (row["text"][start : shown[0][0]] + row["text"][shown[-1][1] : end]).strip()
                if is_whole and (labelling := row["lines"][line]):
                    self._fill(own, window, line, labelling)
        return {
            "inputs": inputs,
            "count": len(examples),
            **{name: torch.from_numpy(each) for name, each in targets.items()},
        }

    def _fill(self, targets: dict[str, NDArray], window: PassageWindow, line: int, labelling: Labelling) -> None:
        outputs, labels = self._outputs, labels_of(labelling)
        targets["labels"][line] = targets["facts"][line] = 0
        targets["labels"][line, [self._label_columns[each] for each in labels if each in self._label_columns]] = 1
        targets["facts"][line, list(self._facts(labels))] = 1
        tags = targets["tags"]
        tags[np.flatnonzero(np.array(window.lines) == line)] = 0
        tags[_tokens_in(window, labelling["topics"].get(PERIOD_TAG, [])), outputs.tags.index(PERIOD_TAG)] = 1

        flows = [
            (
                [outputs.types.index(name) for name in flow["types"] if name in outputs.types],
                [outputs.details.index(name) for name in details_of(flow) if name in outputs.details],
                _tokens_in(window, flow["names"]),
            )
            for flow in labelling["flows"]
        ]
        every_type = [each for types, _, _ in flows for each in types]
        for _, details, names in flows:
            targets["links"][line][np.ix_(every_type, details)] = 0
            targets["names"][np.ix_(names, every_type)] = 0
        for flow, (types, details, names) in zip(labelling["flows"], flows, strict=True):
            targets["links"][line][np.ix_(types, details)] = 1
            targets["names"][np.ix_(names, types)] = 1
            tags[names, outputs.tags.index(NAME_TAG)] = 1
            for each in types:
                tags[_tokens_in(window, flow["types"][outputs.types[each]]), each] = 1

    def loss(self, model: Any, batch: dict[str, Any]) -> Tensor:
        inputs = self._masked(model, batch["inputs"])
        output = self._run(model, inputs)
        line_mask = inputs["line_mask"].to(output.logits.device)
        losses = [self._labelled_losses(output, batch, line_mask)]
        if self.teacher is not None:
            with torch.no_grad():
                taught = self._run(self.teacher, inputs)
            losses.append(distillation_losses(output, taught, line_mask, self._outputs))
        return torch.stack([_LOSS_WEIGHTS[name] * loss for each in losses for name, loss in each.items()]).sum()

    def _labelled_losses(self, output: FlowOutput, batch: dict[str, Any], line_mask: Tensor) -> dict[str, Tensor]:
        types = len(self._outputs.types)
        # Where the words for a type were quoted, its attention should fall on them.
        quoted = (batch["tags"].to(line_mask.device)[:, :, :types] == 1).float()
        on_quotes = line_mask @ (output.attention[:, :, :types] * quoted)
        return {
            "labels": _binary_loss(output.logits, batch["labels"], _POSITIVE_WEIGHT),
            "facts": _binary_loss(output.fact_logits, batch["facts"], _POSITIVE_WEIGHT),
            "links": _binary_loss(output.link_logits, batch["links"]),
            "tags": _binary_loss(output.tag_logits, batch["tags"]),
            "names": _binary_loss(output.name_logits, batch["names"]),
            "attention": -on_quotes[line_mask @ quoted > 0].log().sum(),
        }

    def scoring_batches(self, texts: Iterable[tuple[int, str]]) -> Iterator[ScoringBatch]:
        windows = ((number, window) for number, text in texts for window in self._windows(text))
        return self._batched(windows, lambda window: len(window.tokens))

    def scores(self, model: Any, texts: Sequence[str], progress: str | None = None) -> NDArray:
        """A probability for each line of these passages, in order, and each label."""

        def margins(windows: list[PassageWindow]) -> NDArray:
            inputs = self._inputs(windows)
            logits = self._run(model, inputs).logits.double().cpu()
            return logits.masked_fill(~inputs["line_mask"].bool().any(dim=2, keepdim=True), -np.inf).numpy()

        highest = [np.full((len(line_spans(text)), len(self.spec.labels)), -np.inf) for text in texts]
        for text_indices, batch in self.run_in_batches(margins, model, texts, progress):
            for text_index, by_line in zip(text_indices, batch, strict=True):
                shown = highest[text_index][: len(by_line)]
                np.maximum(shown, by_line[: len(shown)], out=shown)
        return expit(np.concatenate(highest))

    @torch.no_grad()
    def outputs(self, model: Any, inputs: dict[str, NDArray]) -> dict[str, NDArray]:
        """All that the head says of these passages, as an exported model would give it."""
        output = self._run(model.eval(), {name: torch.from_numpy(each) for name, each in inputs.items()})
        return {name: each.cpu().numpy() for name, each in output.exported().items()}

    def base_scorer(
        self, model: Any, training_rows: Sequence[Row], embedded: dict[str, NDArray], progress: str | None
    ) -> Scorer:
        embed = partial(self.embeddings, model, progress=progress)
        probe = LinearProbe(embed, embedded, line_rows(training_rows), self.spec.labels)
        return lambda texts: probe(lines_of(texts))

    def embeddings(self, model: Any, texts: Sequence[str], progress: str | None = None) -> NDArray:
        """The mean hidden state of each of these single lines, at unit length, which does not involve the head."""

        def embed(windows: list[PassageWindow]) -> Tensor:
            inputs = self._inputs(windows)
            hidden = self._run(model, inputs).hidden
            return functional.normalize((inputs["line_mask"].to(hidden.device) @ hidden)[:, 0])

        return self.max_over_windows(embed, model, texts, progress)

    def _inputs(self, windows: list[PassageWindow]) -> dict[str, Tensor]:
        inputs = model_inputs(windows, self.tokenizer.pad_token_id or 0)
        return {name: torch.from_numpy(each) for name, each in inputs.items()}


def _tokens_in(window: PassageWindow, spans: Spans) -> list[int]:
    return [
        index
        for start, end in spans
        for index, (first, last) in enumerate(window.offsets)
        if max(first, start) < min(last, end)
    ]


def _binary_loss(logits: Tensor, targets: Tensor, positive_weight: float = 1.0) -> Tensor:
    targets = targets.to(logits.device)
    return functional.binary_cross_entropy_with_logits(
        logits,
        targets.clamp(min=0),
        (targets != _IGNORED).float(),
        pos_weight=logits.new_tensor(positive_weight),
        reduction="sum",
    )
