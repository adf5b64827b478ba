"""Texts as windows of tokens that remember their characters, and a tagging head's output as phrases in them."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import torch
from torch import Tensor

from data_prep.token_windows import WindowTokenizer
from finetune.models.span_head import likely_phrases
from finetune.phrases import Candidate


class Window(NamedTuple):
    text: int
    tokens: list[int]
    offsets: list[tuple[int, int]]
    # A phrase that touches an edge where the text goes on may be cut off. The next window holds it whole.
    whole: range


class Windows(WindowTokenizer):
    def __call__(self, number: int, text: str) -> list[Window]:
        parts, windows = self.encode(text), []
        for index, (tokens, offsets) in enumerate(parts):
            first = min((start for start, end in offsets if end > start), default=0) + 1 if index else 0
            last = max(end for _, end in offsets) - 1 if index < len(parts) - 1 else len(text)
            windows.append(Window(number, tokens, offsets, range(first, last + 1)))
        return windows


def padded_offsets(windows: Sequence[Window], width: int) -> Tensor:
    return torch.tensor([window.offsets + [(0, 0)] * (width - len(window.offsets)) for window in windows])


def phrases_in(windows: Sequence[Window], potentials: Tensor) -> Iterator[Candidate]:
    for index, first, last, label, probability in likely_phrases(
        potentials.cpu(), padded_offsets(windows, potentials.shape[1])
    ):
        window = windows[index]
        start, end = window.offsets[first][0], window.offsets[last][1]
        if start in window.whole and end in window.whole:
            yield Candidate(window.text, start, end, label, probability)
