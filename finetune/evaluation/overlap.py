"""How far the rows that are scored are known to be apart from those that were trained on."""

from collections.abc import Sequence
from typing import Any

from data_prep.rows import Row


def overlap_facts(folds: Sequence[tuple[Sequence[Row], Sequence[Row]]]) -> dict[str, Any]:
    """Each fold is its training rows and its scored rows."""
    rows = [row for _, scored in folds for row in scored]
    texts_seen = 0
    is_apart = True
    for training, scored in folds:
        texts = {row["text"] for row in training}
        texts_seen += sum(row["text"] in texts for row in scored)
        ours, theirs = _policies(training), _policies(scored)
        is_apart &= None not in ours | theirs and ours.isdisjoint(theirs)
    return {
        "by": "policy" if is_apart else "segment",
        "folds": len(folds) if len(folds) > 1 else None,
        "test_rows": len(rows),
        "test_policies": len(_policies(rows) - {None}),
        "test_rows_without_policy": sum(row["policy_id"] is None for row in rows),
        "test_texts_in_training": texts_seen,
    }


def _policies(rows: Sequence[Row]) -> set[str | None]:
    return {row["policy_id"] and row["policy_id"].casefold() for row in rows}
