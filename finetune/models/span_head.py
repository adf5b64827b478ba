"""The tagging head: for each label, a conditional random field over the ways to mark phrases that do not overlap.

A phrase scores its first token as a start, its last as an end, and all of them as inside. Each label has a field of
its own, so labels overlap freely, but they share most of those scores, so a rare label need not learn where phrases
begin and end. One more field learns the phrases of any label.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn

from data_prep.token_windows import WindowTokenizer
from finetune.models.head import normalised
from finetune.phrases import Candidate

_IMPOSSIBLE = -1e4
_MIN_PROBABILITY = 0.02


class SpanOutput(NamedTuple):
    # By text, token and field: the scores for a start, for being inside, and for an end.
    potentials: Tensor
    # By text and token, without the head.
    hidden: Tensor

    def exported(self) -> dict[str, Tensor]:
        return {"logits": self.potentials[:, :, :-1]}


class SpanHead(nn.Module):
    def __init__(self, hidden_size: int, labels: int) -> None:
        super().__init__()
        self.shared = nn.Linear(hidden_size, 3)
        self.own = nn.Linear(hidden_size, (labels + 1) * 3)

    def forward(self, hidden: Tensor, real: Tensor) -> SpanOutput:
        hidden = normalised(hidden)
        return SpanOutput(self.shared(hidden)[:, :, None] + self.own(hidden).unflatten(-1, (-1, 3)), hidden.detach())


def log_likelihood(potentials: Tensor, offsets: Tensor, marks: Tensor) -> Tensor:
    """By text and field. `marks` has the shape of `potentials`, and says which of them the true phrases use."""
    return (potentials * marks).sum(dim=(1, 3)) - _before(_within_text(potentials, offsets))[:, -1]


def likely_phrases(potentials: Tensor, offsets: Tensor) -> Iterator[tuple[int, int, int, int, float]]:
    """The text, first and last token, label and exact probability of every phrase that is likely enough."""
    potentials = _within_text(potentials[:, :, :-1].double(), offsets)
    start, inside, end = potentials.unbind(dim=-1)
    before, after = _before(potentials), _before(potentials.flip(1, 3)).flip(1)
    so_far = inside.cumsum(dim=1)
    opening = before[:, :-1] + start + inside - so_far - before[:, -1:]
    closing = after[:, 1:] + end + so_far
    # Few tokens are likely to start a phrase at all, which keeps the pairs of tokens few.
    starts = (opening + closing.flip(1).logcumsumexp(dim=1).flip(1)).exp() >= _MIN_PROBABILITY
    for text, first, label in starts.nonzero().tolist():
        probabilities = (opening[text, first, label] + closing[text, first:, label]).exp()
        for length in (probabilities >= _MIN_PROBABILITY).nonzero()[:, 0].tolist():
            yield text, first, first + length, label, min(float(probabilities[length]), 1.0)


def _within_text(potentials: Tensor, offsets: Tensor) -> Tensor:
    """Padding and control tokens cover no characters, and can be in no phrase."""
    return potentials.masked_fill((offsets[..., 1] <= offsets[..., 0])[..., None, None], _IMPOSSIBLE)


def _before(potentials: Tensor) -> Tensor:
    """For each gap between tokens, the log of the summed weight of all ways to mark the tokens before it."""
    closed = [potentials.new_zeros(potentials[:, 0, :, 0].shape)]
    unclosed = closed[0] + _IMPOSSIBLE
    for start, inside, end in potentials.permute(1, 3, 0, 2):
        unclosed = torch.logaddexp(closed[-1] + start, unclosed) + inside
        closed.append(torch.logaddexp(closed[-1], unclosed + end))
    return torch.stack(closed, dim=1)


class TaggingWindow(NamedTuple):
    text: int
    tokens: list[int]
    offsets: list[tuple[int, int]]
    # A phrase that touches an edge where the text goes on may be cut off. The next window holds it whole.
    whole: range


class TaggingTokenizer(WindowTokenizer):
    def __call__(self, number: int, text: str) -> list[TaggingWindow]:
        parts, windows = self.encode(text), []
        for index, (tokens, offsets) in enumerate(parts):
            first = min((start for start, end in offsets if end > start), default=0) + 1 if index else 0
            last = max(end for _, end in offsets) - 1 if index < len(parts) - 1 else len(text)
            windows.append(TaggingWindow(number, tokens, offsets, range(first, last + 1)))
        return windows


def padded_offsets(windows: Sequence[TaggingWindow], width: int) -> Tensor:
    return torch.tensor([window.offsets + [(0, 0)] * (width - len(window.offsets)) for window in windows])


def phrases_in(windows: Sequence[TaggingWindow], potentials: Tensor) -> Iterator[Candidate]:
    for index, first, last, label, probability in likely_phrases(
        potentials.cpu(), padded_offsets(windows, potentials.shape[1])
    ):
        window = windows[index]
        start, end = window.offsets[first][0], window.offsets[last][1]
        if start in window.whole and end in window.whole:
            yield Candidate(window.text, start, end, label, probability)
