"""The flows head. It judges each line of a passage from that line's tokens, which the encoder read in context.

A label holds if its subject, such as a type of data or a recipient, is spoken of, and under the label's practice. So a
rare label like `sold:health` learns from every mention of health and from every sale.
"""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from data_prep.flows.vocabulary import Outputs
from finetune.models.head import log_odds, normalised

_LINK_SIZE = 16
# Bounding the attention scores lets every line's softmax be taken by one matrix product, with no overflow.
_SCORE_BOUND = 12.0


class FlowOutput(NamedTuple):
    # By passage, line and label.
    logits: Tensor
    # By passage, line, type and detail: if the line has both, that they are in the same flow.
    link_logits: Tensor
    # By passage, token and tag: that the token names a type of data, a company or a period.
    tag_logits: Tensor
    # By passage, token and type: if the token names a company, that it gets this type.
    name_logits: Tensor
    # By passage, line and fact: each subject is spoken of, then each practice.
    fact_logits: Tensor
    # By passage, token and fact. They sum to 1 over each line.
    attention: Tensor
    # By passage and token, without the head. The head of stances reads it too.
    hidden: Tensor

    def exported(self) -> dict[str, Tensor]:
        return {name: getattr(self, name) for name in ("logits", "link_logits", "tag_logits", "name_logits", "hidden")}


def attention_weights(scores: Tensor) -> Tensor:
    return (_SCORE_BOUND * torch.tanh(scores / _SCORE_BOUND)).exp()


class FlowHead(nn.Module):
    def __init__(self, hidden_size: int, outputs: Outputs) -> None:
        super().__init__()
        self.types, self.details, self.subjects = len(outputs.types), len(outputs.details), len(outputs.subjects)
        self.subject_of = [outputs.subjects.index(label.subject) for label in outputs.labels]
        # In the table of subject by practice. A last column, which always holds, is for the topics.
        columns = [*outputs.practices, ""]
        self.cell_of = [
            subject * len(columns) + columns.index(label.practice)
            for subject, label in zip(self.subject_of, outputs.labels, strict=True)
        ]
        facts = self.subjects + len(outputs.practices)
        self.attention = nn.Linear(hidden_size, facts, bias=False)
        self.evidence = nn.Linear(hidden_size, facts)
        self.practice = nn.Linear(hidden_size, len(outputs.practices))
        self.link = nn.Linear(hidden_size, 2 * _LINK_SIZE)
        self.tag = nn.Linear(hidden_size, len(outputs.tags))

    def forward(self, hidden: Tensor, line_mask: Tensor) -> FlowOutput:
        hidden = normalised(hidden)
        weights = attention_weights(self.attention(hidden))
        totals = (line_mask @ weights).clamp(min=1e-9)
        attention = weights * (line_mask.transpose(1, 2) @ totals.reciprocal())
        facts = line_mask @ (attention * self.evidence(hidden))

        def pooled(values: Tensor, first: int, last: int) -> Tensor:
            """By passage, line and subject: the mean of `values` where that subject's attention falls."""
            spread = attention[:, :, first:last, None] * values[:, :, None]
            return (line_mask @ spread.flatten(2)).unflatten(2, (last - first, values.shape[2]))

        # The line's practices as a whole, corrected by the words that name each subject.
        practices = facts[:, :, None, self.subjects :] + pooled(self.practice(hidden), 0, self.subjects)
        table = functional.pad(functional.logsigmoid(practices), (0, 1)).flatten(2)
        log_probabilities = functional.logsigmoid(facts)[:, :, self.subject_of] + table[:, :, self.cell_of]

        as_type, as_detail = self.link(hidden).chunk(2, dim=2)
        type_keys = pooled(as_type, 0, self.types)
        links = type_keys @ pooled(as_detail, self.types, self.types + self.details).transpose(2, 3)
        keys_by_token = (line_mask.transpose(1, 2) @ type_keys.flatten(2)).unflatten(2, (self.types, _LINK_SIZE))
        names = (keys_by_token * as_detail[:, :, None]).sum(dim=3)
        logits, scale = log_odds(log_probabilities), _LINK_SIZE**-0.5
        return FlowOutput(logits, links * scale, self.tag(hidden), names * scale, facts, attention, hidden)
