"""The tagging objective: a head that marks the exact words for each label."""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from functools import partial
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from data_prep.rows import Row, Span, annotated_matrix
from data_prep.tasks import Label
from finetune.evaluation.cases import Scorer
from finetune.evaluation.linear import LinearTagger, WordFeatures
from finetune.models.head import HEAD
from finetune.models.span_head import (
    SpanHead,
    TaggingTokenizer,
    TaggingWindow,
    log_likelihood,
    padded_offsets,
    phrases_in,
)
from finetune.objectives.base import Example, ScoringBatch
from finetune.objectives.with_head import ObjectiveWithHead
from finetune.phrases import without_overlaps
from finetune.spec import ModelSpec

# Few tokens start a phrase.
_FIRST_START_SCORE = -4.0


class Tagging(ObjectiveWithHead):
    masked_share = 0.08

    def __init__(self, spec: ModelSpec, tokenizer: Any, config: Any) -> None:
        super().__init__(spec, tokenizer, config)
        self._windows = TaggingTokenizer(tokenizer.backend_tokenizer, self.max_length)

    @classmethod
    def new_head(cls, spec: ModelSpec, hidden_size: int) -> SpanHead:
        return SpanHead(hidden_size, len(spec.labels))

    @classmethod
    def head_outputs(cls, spec: ModelSpec) -> dict[str, list[Hashable]]:
        parts: list[Hashable] = ["start", "inside", "end"]
        # The last field is that of any label.
        return {"shared": parts, "own": [(label, part) for label in [*spec.labels, None] for part in parts]}

    @torch.no_grad()
    def start_head(self, model: Any, rows: Sequence[Row], labels: list[Label]) -> None:
        head = getattr(model, HEAD)
        for weight in head.parameters():
            weight.mul_(0.1)
        head.shared.bias.copy_(torch.tensor([_FIRST_START_SCORE, -1.0, 0.0]))

    def collate(self, examples: Sequence[Example]) -> dict[str, Any]:
        """Every label that a row was annotated for is learnt whenever it is visited, from all of the row's windows."""
        windows = [window for number, (row, _) in enumerate(examples) for window in self._windows(number, row["text"])]
        inputs = self._padded([window.tokens for window in windows])
        offsets = padded_offsets(windows, inputs["input_ids"].shape[1])
        fields = [*([label] for label in self.spec.labels), self.spec.labels]
        marks = torch.zeros(*offsets.shape[:2], len(fields), 3, dtype=torch.bool)
        for index, window in enumerate(windows):
            spans = examples[window.text][0].get("spans", [])
            for field, labels in enumerate(fields):
                _mark(marks[index, :, field], window, [span for span in spans if span["label"] in labels])
        known = torch.from_numpy(annotated_matrix([examples[window.text][0] for window in windows], self.spec.labels))
        learnt = torch.cat([known, known.all(dim=1, keepdim=True)], dim=1)
        return {"inputs": inputs, "offsets": offsets, "marks": marks, "learnt": learnt, "count": len(examples)}

    def loss(self, model: Any, batch: dict[str, Any]) -> Tensor:
        potentials = self._run(model, self._masked(model, batch["inputs"])).potentials
        offsets, marks, learnt = (batch[key].to(potentials.device) for key in ("offsets", "marks", "learnt"))
        return -(log_likelihood(potentials, offsets, marks) * learnt).sum()

    def scoring_batches(self, texts: Iterable[tuple[int, str]]) -> Iterator[ScoringBatch]:
        windows = ((number, window) for number, text in texts for window in self._windows(number, text))
        return self._batched(windows, lambda window: len(window.tokens))

    def scores(self, model: Any, texts: Sequence[str], progress: str | None = None) -> NDArray:
        """The phrases in `texts`, in the form of `finetune.phrases`."""

        def tag(windows: list[TaggingWindow]) -> list[Any]:
            return list(phrases_in(windows, self._encoded(model, windows).potentials))

        return without_overlaps(each for _, found in self.run_in_batches(tag, model, texts, progress) for each in found)

    def answer_margins(self, model: Any, texts: Sequence[str], progress: str | None = None) -> NDArray:
        """Which phrases are proposed depends on the weights, so these are each token's potentials."""

        def potentials(windows: list[TaggingWindow]) -> list[Tensor]:
            padded = self._encoded(model, windows).potentials.cpu()
            return [each[: len(window.tokens)] for window, each in zip(windows, padded, strict=True)]

        batches = self.run_in_batches(potentials, model, texts, progress)
        return torch.cat([each for _, batch in batches for each in batch]).numpy()

    def base_scorer(
        self, model: Any, training_rows: Sequence[Row], embedded: dict[str, NDArray], progress: str | None
    ) -> Scorer:
        return LinearTagger(partial(self._token_states, model, progress), training_rows, self.spec.labels)

    def _token_states(self, model: Any, progress: str | None, texts: Sequence[str]) -> WordFeatures:
        """Each token's place and hidden state, which does not involve the head."""

        def embed(windows: list[TaggingWindow]) -> list[tuple[TaggingWindow, NDArray]]:
            states = self._encoded(model, windows).hidden.cpu().numpy()
            return [(window, each[: len(window.tokens)]) for window, each in zip(windows, states, strict=True)]

        states = {
            (window.text, start, end): state
            for _, batch in self.run_in_batches(embed, model, texts, progress)
            for window, hidden in batch
            for (start, end), state in zip(window.offsets, hidden, strict=True)
            if start < end
        }
        places = sorted(states)
        return places, np.stack([states[place] for place in places])

    def _encoded(self, model: Any, windows: list[TaggingWindow]) -> Any:
        return self._run(model, self._padded([window.tokens for window in windows]))


def _mark(marks: Tensor, window: TaggingWindow, spans: list[Span]) -> None:
    """Set the start, inside and end of each span. Of two that overlap, the longer is learnt."""
    for span in sorted(spans, key=lambda span: span["start"] - span["end"]):
        tokens = [
            index
            for index, (start, end) in enumerate(window.offsets)
            if max(start, span["start"]) < min(end, span["end"])
        ]
        # A token that covers no characters cannot be inside a phrase.
        if tokens and tokens[-1] - tokens[0] == len(tokens) - 1 and not marks[tokens].any():
            marks[tokens[0], 0] = marks[tokens, 1] = marks[tokens[-1], 2] = True
