"""The head of stances: what each line means for a site's trackers, from a finished flows model's outputs.

A stance holds if two things do, such as that the line is a promise and that the promise covers the whole site. Each is
judged from the line's tokens, by an attention pooling of its own, and from the line's flows.
"""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional

from data_prep.flows.vocabulary import STANCES
from finetune.models.flow_head import attention_weights
from finetune.models.head import log_odds

_FACTORS = 2


class StanceHead(nn.Module):
    def __init__(self, hidden_size: int, flow_labels: int) -> None:
        super().__init__()
        factors = _FACTORS * len(STANCES)
        self.dropout = nn.Dropout(0.1)
        self.attention = nn.Linear(hidden_size, factors, bias=False)
        self.evidence = nn.Linear(hidden_size, factors)
        self.flows = nn.Linear(flow_labels, factors)
        nn.init.constant_(self.evidence.bias, -1.0)
        nn.init.zeros_(self.flows.weight)

    def forward(self, hidden: Tensor, logits: Tensor, line_mask: Tensor) -> Tensor:
        """Logits by passage, line and stance."""
        hidden = self.dropout(hidden)
        weights = attention_weights(self.attention(hidden))
        pooled = (line_mask @ (weights * self.evidence(hidden))) / (line_mask @ weights).clamp(min=1e-9)
        # Halving the log odds keeps a flow that narrowly missed its threshold in view.
        factors = pooled + self.flows(torch.sigmoid(logits / 2))
        return log_odds(functional.logsigmoid(factors).unflatten(2, (len(STANCES), _FACTORS)).sum(dim=3))


class AveragedHeads(nn.Module):
    """Heads that differ only in their seed disagree on close calls, and one such sentence can decide an audit."""

    def __init__(self, heads: Sequence[StanceHead]) -> None:
        super().__init__()
        self.heads = nn.ModuleList(heads)

    def forward(self, hidden: Tensor, logits: Tensor, line_mask: Tensor) -> Tensor:
        return torch.stack([head(hidden, logits, line_mask) for head in self.heads]).mean(dim=0)
