"""The classification head: each output attends to the tokens that matter to it."""

import torch
from torch import Tensor, nn

HEAD = "label_head"


class AttentionHead(nn.Module):
    def __init__(self, hidden_size: int, outputs: int) -> None:
        super().__init__()
        self.attention = nn.Linear(hidden_size, outputs)
        self.evidence = nn.Linear(hidden_size, outputs)

    def forward(self, hidden: Tensor, real: Tensor) -> tuple[Tensor, Tensor]:
        """Logits by text and output, and log attention by text, token and output."""
        # Normalised, since the size of hidden states differs a hundredfold between models.
        hidden = normalised(hidden)
        attention = self.attention(hidden).masked_fill(~real[..., None], -1e4).log_softmax(dim=1)
        return (attention.exp() * self.evidence(hidden)).sum(dim=1), attention


def normalised(hidden: Tensor) -> Tensor:
    return nn.functional.layer_norm(hidden.to(torch.float32), hidden.shape[-1:])
