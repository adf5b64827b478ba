"""A passage as a model's inputs, the same in training and in an exported model."""

from bisect import bisect_right
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from data_prep.flows.passages import line_spans

_NO_LINE = -1


class PassageWindow(NamedTuple):
    """A passage, or a part of one that is longer than the model takes."""

    tokens: list[int]
    offsets: list[tuple[int, int]]
    # The unit that each token belongs to, from 0 in each passage. The lead's belong to none.
    lines: list[int]


class PassageTokenizer:
    def __init__(self, tokenizer: Tokenizer, max_length: int) -> None:
        self._tokenizer = Tokenizer.from_str(tokenizer.to_str())
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(max_length, stride=max_length // 4)
        # `[SEP]` in a policy stays text.
        self._tokenizer.encode_special_tokens = True

    def __call__(self, text: str) -> list[PassageWindow]:
        starts, encoded = [start for start, _ in line_spans(text)], self._tokenizer.encode(text)
        windows = []
        for part in [encoded, *encoded.overflowing]:
            # Some tokenizers count the space before a word as part of it.
            offsets = [(end - len(text[start:end].lstrip()), end) for start, end in part.offsets]
            lines = [bisect_right(starts, start) - 1 if start < end else _NO_LINE for start, end in offsets]
            windows.append(PassageWindow(part.ids, offsets, lines))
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
