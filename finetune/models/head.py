"""The classification head. A label holds if its subject is spoken of, and in the role that the task asks about.

Being spoken of is learnt from mentions in any role, which are several times as many as the label's positives. The
role is judged by weights that all labels share, so a rare label gains from the common ones.
"""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

HEAD = "label_head"


class HeadOutput(NamedTuple):
    # By text and label.
    log_probabilities: Tensor
    # By text and fact: each label's subject is spoken of, the text has some label, then the extra facts.
    fact_logits: Tensor
    # By text, token and fact.
    log_attention: Tensor
    # By text, without the head.
    mean_hidden: Tensor


class LabelHead(nn.Module):
    def __init__(self, hidden_size: int, labels: int, extra_facts: int) -> None:
        super().__init__()
        self.labels = labels
        self.attention = nn.Linear(hidden_size, labels + 1 + extra_facts, bias=False)
        self.evidence = nn.Linear(hidden_size, labels + 1 + extra_facts)
        self.role = nn.Linear(hidden_size, 1)

    def forward(self, hidden: Tensor, real: Tensor) -> HeadOutput:
        # Hidden states differ a hundredfold in size between models; this brings them to the same length.
        hidden = functional.layer_norm(hidden.to(torch.float32), hidden.shape[-1:]) * (8 / hidden.shape[-1] ** 0.5)
        log_attention = self.attention(hidden).masked_fill(~real[..., None], -1e4).log_softmax(dim=1)
        attention = log_attention.exp()
        facts = (attention * self.evidence(hidden)).sum(dim=1)
        # The text's role as a whole, corrected by the words where each label's attention falls.
        roles = facts[:, self.labels, None] + (attention[..., : self.labels] * self.role(hidden)).sum(dim=1)
        log_probabilities = functional.logsigmoid(facts[:, : self.labels]) + functional.logsigmoid(roles)
        mean = (hidden.detach() * real[..., None]).sum(dim=1) / real.sum(dim=1, keepdim=True)
        return HeadOutput(log_probabilities, facts, log_attention, mean)
