"""MAPP with soft labels: each training row's target is between its annotators' marks and a large model's estimate.

MAPP keeps a mark only where two of three annotators made it, so many like segments have unlike labels. The estimates
are consistent, and say how clear a case is. Segments from elsewhere, with estimates alone, add to the training rows.
Validation and test rows are MAPP's own, unchanged.
"""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from data_prep import mapp
from data_prep.flows import corpus as flows
from data_prep.jsonl import read_objects, read_shipped_labels
from data_prep.rows import Row
from data_prep.split import Splits, complete_splits

LICENCE = (
    f"{mapp.LICENCE} Its soft labels and the further training segments are model-labelled. The English ones are "
    f"from the flows corpus. {flows.LICENCE}"
)
LABELS = Path(__file__).parent / "mapp_labels"
_ANNOTATORS_SHARE = 0.3
# Where nobody has marked a segment, its labels are those with this estimate: about the best cut for F1 on real ones.
_LIKELY = 0.3

# In tenths: `third_party`, `first_party`, and each type of data, given that the segment has a practice.
Estimate = dict[str, int]


def read_both_languages(archive: Path, labels: Sequence[str]) -> Splits:
    splits = _default_splits(archive, labels)
    further = [*flows.with_texts(LABELS / "passages.jsonl.gz").values(), *_written("written")]
    return splits | {"train": _training_rows(splits["train"], further, labels)}


def read_german(archive: Path, labels: Sequence[str]) -> Splits:
    """It holds out the same policies as both languages do, so a run on it can go on from a run on those."""
    held_out = {row["policy_id"] for row in _default_splits(archive, labels)["validation"]}
    published = mapp.read_mapp(archive, ["German"])
    own = [row for row in published["train"] if row["policy_id"] not in held_out]
    return {
        "train": _training_rows(own, [*_written("written"), *_written("written_contrasts")], labels),
        "validation": [row for row in published["train"] if row["policy_id"] in held_out],
        "test": published["test"],
    }


def _default_splits(archive: Path, labels: Sequence[str]) -> Splits:
    return complete_splits(mapp.read_mapp(archive, ["English", "German"]), labels)


def _written(name: str) -> list[dict[str, Any]]:
    return [{"policy_id": "written", **record} for _, record in read_objects(LABELS / f"{name}.jsonl")]


def _training_rows(own: Sequence[Row], further: Sequence[dict[str, Any]], labels: Sequence[str]) -> list[Row]:
    records = read_shipped_labels(LABELS / "estimates.jsonl.gz")
    estimates = {(record["policy_id"], record["segment_id"]): record["tenths"] for record in records}
    softened = [_softened(row, estimates.get((row["policy_id"], row["segment_id"]), {})) for row in own]
    rows = softened + [_further_row(number, record, labels) for number, record in enumerate(further)]
    # In an added data set, a label with no soft label would count as not annotated.
    return [{**row, "soft_labels": dict.fromkeys(labels, 0.0) | row["soft_labels"]} for row in rows]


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
