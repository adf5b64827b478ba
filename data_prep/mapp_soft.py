"""MAPP with soft labels: each training row's target is between its annotators' marks and a large model's estimate.

MAPP keeps a mark only where two of three annotators made it, so many like segments have unlike labels. The estimates
are consistent, and say how clear a case is. Validation and test rows are `mapp`'s, unchanged.
"""

import gzip
import json
from collections.abc import Sequence
from pathlib import Path

from data_prep import mapp
from data_prep.jsonl import read_objects
from data_prep.rows import Row
from data_prep.split import Splits, complete_splits

LICENCE = f"{mapp.LICENCE} The estimates and written segments beside it are model-labelled, under the MIT licence."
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
    real = [_softened(row, estimates.get((row["policy_id"], row["segment_id"]), {})) for row in splits["train"]]
    written = [
        _written_row(number, record["text"], record["tenths"], labels)
        for number, (_, record) in enumerate(read_objects(LABELS / "written.jsonl"))
    ]
    return splits | {"train": real + written}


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


def _written_row(number: int, text: str, estimate: Estimate, labels: Sequence[str]) -> Row:
    estimated = _probabilities(estimate)
    return {
        "policy_id": "written",
        "segment_id": number,
        "text": text,
        "labels": [label for label in labels if estimated.get(label, 0) >= _LIKELY],
        # This keeps it out of any split that a model is judged on.
        "teacher": "a large model",
        "soft_labels": estimated,
    }
