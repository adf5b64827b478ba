"""A tagger's scores: an array with a line for each phrase that it considered."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray


class Candidate(NamedTuple):
    text: int
    start: int
    end: int
    label: int
    probability: float


def candidates(scores: NDArray) -> list[Candidate]:
    return [Candidate(int(text), int(start), int(end), int(label), p) for text, start, end, label, p in scores.tolist()]


def without_overlaps(found: Iterable[Candidate]) -> NDArray:
    """Of one label's phrases that overlap, the likeliest stays."""
    taken: dict[tuple[int, int], set[int]] = defaultdict(set)
    kept = []
    for each in sorted(found, key=lambda each: -each.probability):
        characters = range(each.start, each.end)
        if characters and taken[each.text, each.label].isdisjoint(characters):
            taken[each.text, each.label].update(characters)
            kept.append(each)
    return np.array(sorted(kept), dtype=np.float64).reshape(-1, len(Candidate._fields))


def phrases_by_text(scores: NDArray, texts: int, labels: Sequence[str], thresholds: NDArray) -> list[list[Any]]:
    phrases: list[list[Any]] = [[] for _ in range(texts)]
    for text, start, end, label, probability in candidates(scores):
        if probability >= thresholds[label]:
            phrases[text].append({"start": start, "end": end, "label": labels[label], "score": probability})
    return phrases


def highest_by_text(scores: NDArray, texts: int, labels: int) -> NDArray:
    highest = np.zeros((texts, labels))
    for each in candidates(scores):
        highest[each.text, each.label] = max(highest[each.text, each.label], each.probability)
    return highest
