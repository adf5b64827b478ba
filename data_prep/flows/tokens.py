"""A passage as a model's inputs, the same in training and in an exported model."""

from bisect import bisect_right
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from data_prep.flows.passages import line_spans
from data_prep.token_windows import WindowTokenizer

_NO_LINE = -1


class PassageWindow(NamedTuple):
    """A passage, or a part of one that is longer than the model takes."""

    tokens: list[int]
    offsets: list[tuple[int, int]]
    # The unit that each token belongs to, from 0 in each passage. The lead's belong to none.
    lines: list[int]


class PassageTokenizer(WindowTokenizer):
    def __call__(self, text: str) -> list[PassageWindow]:
        starts = [start for start, _ in line_spans(text)]
        windows = []
        for tokens, offsets in self.encode(text):
            lines = [bisect_right(starts, start) - 1 if start < end else _NO_LINE for start, end in offsets]
            windows.append(PassageWindow(tokens, offsets, lines))
        return windows


def model_inputs(windows: Sequence[PassageWindow], pad_token: int = 0) -> dict[str, NDArray]:
    """`line_mask` is by window, line and token."""
    width = max(1, *(len(window.tokens) for window in windows))
    input_ids = np.full((len(windows), width), pad_token, dtype=np.int64)
    attention_mask, lines = np.zeros_like(input_ids), np.full_like(input_ids, _NO_LINE)
    for index, window in enumerate(windows):
        length = len(window.tokens)
        input_ids[index, :length], lines[index, :length] = window.tokens, window.lines
        attention_mask[index, : max(length, 1)] = 1
    line_mask = lines[:, None] == np.arange(max(lines.max() + 1, 1))[:, None]
    return {"input_ids": input_ids, "attention_mask": attention_mask, "line_mask": line_mask.astype(np.float32)}
