"""The classification head. A label holds if its subject is mentioned, and in the role that the label asks about.

The first factor is learnt from mentions in any role, which are several times as many as the label's positives. A
role is judged by weights that all of its labels share, so a rare label gains from the common ones.
"""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

HEAD = "label_head"
# What transformers' classes for sequence classification put after their layers.
_STANDARD_HEAD = {"pooler", "pre_classifier", "head", "classifier", "score"}


class HeadOutput(NamedTuple):
    # By text and label.
    log_probabilities: Tensor
    # By text and fact: each subject is mentioned, the text has some label in each role, then the extra facts.
    fact_logits: Tensor
    # By text, token and fact.
    log_attention: Tensor
    # By text, without the head.
    mean_hidden: Tensor

    def exported(self) -> dict[str, Tensor]:
        return {"logits": log_odds(self.log_probabilities)}


class LabelHead(nn.Module):
    def __init__(self, hidden_size: int, factors: Sequence[tuple[int, int]], extra_facts: int) -> None:
        """`factors` holds the number of each label's subject and of its role."""
        super().__init__()
        self.subject_of, self.role_of = (list(numbers) for numbers in zip(*factors, strict=True))
        self.subjects, roles = max(self.subject_of) + 1, max(self.role_of) + 1
        self.attention = nn.Linear(hidden_size, self.subjects + roles + extra_facts, bias=False)
        self.evidence = nn.Linear(hidden_size, self.subjects + roles + extra_facts)
        self.role = nn.Linear(hidden_size, roles)

    def forward(self, hidden: Tensor, real: Tensor) -> HeadOutput:
        hidden = normalised(hidden)
        log_attention = self.attention(hidden).masked_fill(~real[..., None], -1e4).log_softmax(dim=1)
        attention = log_attention.exp()
        facts = (attention * self.evidence(hidden)).sum(dim=1)
        # The text's roles as a whole, corrected by the words where each subject's attention falls.
        corrections = (attention.mT @ self.role(hidden))[:, self.subject_of, self.role_of]
        roles = facts[:, self.subjects :][:, self.role_of] + corrections
        log_probabilities = functional.logsigmoid(facts[:, self.subject_of]) + functional.logsigmoid(roles)
        return HeadOutput(log_probabilities, facts, log_attention, mean_state(hidden.detach(), real))


def standard_head(model: Any) -> dict[str, nn.Module]:
    """The modules of transformers' own classification head by their paths, if the model has one."""
    if not type(model).__name__.endswith("ForSequenceClassification"):
        return {}
    backbone = f"{model.base_model_prefix}."
    return {path: module for path, module in model.named_modules() if path.removeprefix(backbone) in _STANDARD_HEAD}


def head_paths(model: Any) -> list[str]:
    """The modules that are trained whole, whichever head the model has."""
    return [HEAD] if hasattr(model, HEAD) else list(standard_head(model))


def is_within(name: str, paths: Iterable[str]) -> bool:
    return any(name.startswith(f"{path}.") for path in paths)


def mean_state(hidden: Tensor, real: Tensor) -> Tensor:
    return (hidden * real[..., None]).sum(dim=1) / real.sum(dim=1, keepdim=True)


def log_odds(log_probabilities: Tensor) -> Tensor:
    return log_probabilities - log_probabilities.clamp(max=-1e-12).expm1().neg().log()


def normalised(hidden: Tensor) -> Tensor:
    """Hidden states differ a hundredfold in size between models; this brings them to the same length."""
    return functional.layer_norm(hidden.to(torch.float32), hidden.shape[-1:]) * (8 / hidden.shape[-1] ** 0.5)
