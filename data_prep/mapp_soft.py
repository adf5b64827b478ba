"""MAPP with soft labels: each training row's target is between its annotators' marks and a large model's estimate.

MAPP keeps a mark only where two of three annotators made it, so many like segments have unlike labels. The estimates
are consistent, and say how clear a case is. Segments from elsewhere, with estimates alone, add to the training rows.
Validation and test rows are `mapp`'s, unchanged.
"""

import gzip
import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from data_prep import mapp
from data_prep.flows import corpus as flows
from data_prep.jsonl import read_objects
from data_prep.rows import Row
from data_prep.split import Splits, complete_splits

LICENCE = (
    f"{mapp.LICENCE} Its soft labels and the further training segments are model-labelled. Most of those segments are "
    f"from the flows corpus. {flows.LICENCE}"
)
LABELS = Path(__file__).parent / "mapp_labels"
_ANNOTATORS_SHARE = 0.3
# Where nobody has marked a segment, its labels are those with this estimate: about the best cut for F1 on real ones.
_LIKELY = 0.3

# In tenths: `third_party`, `first_party`, and each type of data, given that the segment has a practice.
Estimate = dict[str, int]


def with_soft_labels(published: Splits, labels: Sequence[str]) -> Splits:
    splits = complete_splits(published, labels)
    records = map(json.loads, gzip.decompress((LABELS / "estimates.jsonl.gz").read_bytes()).splitlines())
    estimates = {(record["policy_id"], record["segment_id"]): record["tenths"] for record in records}
    own = [_softened(row, estimates.get((row["policy_id"], row["segment_id"]), {})) for row in splits["train"]]
    further = [*flows.with_texts(LABELS / "passages.jsonl.gz").values()]
    further += [{"policy_id": "written", **record} for _, record in read_objects(LABELS / "written.jsonl")]
    return splits | {"train": own + [_further_row(number, record, labels) for number, record in enumerate(further)]}


def _probabilities(estimate: Estimate) -> dict[str, float]:
    """By the names of a row's `votes`."""
    types = {name: tenths / 10 for name, tenths in estimate.items()}
    # Annotators mark a third party less often than estimated. On the training rows, the square matches their rate.
    third, first = types.pop("third_party", 0) ** 2, types.pop("first_party", 0)
    facts = {"category:third_party": third, "category:first_party": first}
    for name, probability in types.items():
        facts |= {name: third * probability, f"collected:{name}": first * probability}
    return {fact: round(probability, 3) for fact, probability in facts.items() if probability}


def _softened(row: Row, estimate: Estimate) -> Row:
    estimated, marked = _probabilities(estimate), row["votes"]
    soft_labels = {
        fact: round(_ANNOTATORS_SHARE * (fact in marked) + (1 - _ANNOTATORS_SHARE) * estimated.get(fact, 0), 3)
        for fact in sorted({*estimated, *marked})
    }
    return {**row, "soft_labels": soft_labels}


def _further_row(number: int, record: dict[str, Any], labels: Sequence[str]) -> Row:
    estimated = _probabilities(record["tenths"])
    return {
        "policy_id": record["policy_id"],
        "segment_id": number,
        "text": record["text"],
        "labels": [label for label in labels if estimated.get(label, 0) >= _LIKELY],
        # This keeps it out of any split that a model is judged on.
        "teacher": "a large model",
        "soft_labels": estimated,
    }
