"""The loss by which a flows model learns all that a teacher's head says of the same batch."""

from torch import Tensor
from torch.nn import functional

from data_prep.flows.vocabulary import NAME_TAG, Outputs
from finetune.models.flow_head import FlowOutput

# A trained teacher is nearly always sure. Halving its log odds shows the student which wrong answers were close.
_TEMPERATURE = 2.0


def distillation_losses(
    student: FlowOutput, teacher: FlowOutput, line_mask: Tensor, order: Outputs
) -> dict[str, Tensor]:
    """By output of the head. Each is zero where the two models agree."""
    is_line, is_token = line_mask.amax(dim=2)[..., None], line_mask.amax(dim=1)[..., None]
    type_count, detail_count = len(order.types), len(order.details)
    # Links, names and attention mean something only where the teacher finds what they are about.
    facts = teacher.fact_logits.sigmoid() * is_line
    types, details = facts[..., :type_count], facts[..., type_count : type_count + detail_count]
    facts_by_token = line_mask.transpose(1, 2) @ facts
    names = teacher.tag_logits[..., order.tags.index(NAME_TAG), None].sigmoid() * facts_by_token[..., :type_count]
    log_ratio = teacher.attention.clamp(min=1e-12).log() - student.attention.clamp(min=1e-12).log()
    return {
        "labels": _divergence(student.logits, teacher.logits, is_line),
        "facts": _divergence(student.fact_logits, teacher.fact_logits, is_line),
        "links": _divergence(student.link_logits, teacher.link_logits, types[..., None] * details[:, :, None]),
        "tags": _divergence(student.tag_logits, teacher.tag_logits, is_token),
        "names": _divergence(student.name_logits, teacher.name_logits, names),
        "attention": (facts_by_token * teacher.attention * log_ratio).sum(),
    }


def _divergence(student: Tensor, teacher: Tensor, weights: Tensor) -> Tensor:
    """Kullback-Leibler, between the softened probabilities, and scaled to keep the gradient's size."""
    targets = (teacher / _TEMPERATURE).sigmoid()
    cross_entropy, entropy = (
        functional.binary_cross_entropy_with_logits(logits / _TEMPERATURE, targets, reduction="none")
        for logits in (student, teacher)
    )
    return _TEMPERATURE * (weights * (cross_entropy - entropy)).sum()
