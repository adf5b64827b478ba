"""The two models that come with smallprint, run by the light encoder."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray
from torch.nn.utils.rnn import pad_sequence

from finetune.models.hardware import cpu_dtype
from finetune.models.head import LabelHead
from finetune.models.light_encoder import LightEncoder
from finetune.models.span_head import SpanHead
from finetune.models.windows import phrases_in
from finetune.phrases import without_overlaps
from finetune.spec import ModelSpec

Spans = Sequence[tuple[int, int]]


class SentenceClassifier:
    def __init__(self, folder: Path, dtype: torch.dtype | None = None) -> None:
        spec = ModelSpec.load(folder)
        self._encoder = LightEncoder(folder, spec, dtype or cpu_dtype())
        self._head = LabelHead(self._encoder.hidden_size, spec.factors, len(spec.extra_facts))
        self._head.load_state_dict(self._encoder.head_weights)
        self._labels = len(spec.labels)

    @torch.inference_mode()
    def __call__(self, texts: Sequence[str], sentences: Sequence[Spans]) -> list[NDArray]:
        """For each text, a probability per label: first for the whole text, then for each of its sentences.

        The encoder reads a text once. The head then looks at one sentence's tokens at a time.
        """
        scores = [np.zeros((1 + len(spans), self._labels)) for spans in sentences]
        for windows, states in self._encoder(texts):
            for window, hidden in zip(windows, states, strict=True):
                starts, ends = torch.tensor(window.offsets).T
                first, last = torch.tensor(sentences[window.text]).view(-1, 2, 1).unbind(dim=1)
                masks = torch.cat([torch.ones(1, len(hidden), dtype=torch.bool), (ends > first) & (starts < last)])
                present = masks.any(dim=1).numpy()
                found = self._head(hidden[None], masks[present]).log_probabilities.exp().numpy()
                scores[window.text][present] = np.maximum(scores[window.text][present], found)
        return scores


class Tagger:
    def __init__(self, folder: Path, dtype: torch.dtype | None = None) -> None:
        spec = ModelSpec.load(folder)
        self._encoder = LightEncoder(folder, spec, dtype or cpu_dtype())
        self._head = SpanHead(self._encoder.hidden_size, len(spec.labels))
        self._head.load_state_dict(self._encoder.head_weights)

    @torch.inference_mode()
    def __call__(self, texts: Sequence[str]) -> NDArray:
        """The phrases in `texts`, in the form of `finetune.phrases`."""
        return without_overlaps(
            phrase
            for windows, states in self._encoder(texts)
            for phrase in phrases_in(windows, self._head(pad_sequence(states, batch_first=True), None).potentials)
        )
