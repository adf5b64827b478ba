"""New passages made from the parts of labelled ones, for a teacher to show a student far more than was labelled.

"We never sell your name" and "We pass your location to advertisers" give "We never sell your location to advertisers".
Nothing of the old labels can be trusted in the result, so it is unlabelled.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from random import Random
from typing import Any

from data_prep.flows.units import CELL_SEPARATOR, LabelledUnit, Unit

# Copies of a passage. Denials and sales are rare, and weigh most in a grade.
_COPIES, _COPIES_WITH_A_RARE_PRACTICE = 3, 8
_COMMON_PRACTICES = {"collected", "shared"}
_SHARE_OF_PHRASES_REPLACED, _SHARE_OF_SENTENCES_SPLICED = 0.4, 0.6


def unlabelled(unit: Unit, policy_id: str, passage: int) -> dict[str, Any]:
    own = {"text": unit["text"], "kind": unit["kind"], "level": unit["level"], "block": unit["block"]}
    return {"policy_id": policy_id, "passage": passage, **own, "given" if unit.get("given") else "unlabelled": True}


def recombined(units: Sequence[LabelledUnit], seed: int = 0) -> Iterator[dict[str, Any]]:
    parts, number = _Parts(units, Random(seed)), 0
    for (policy_id, _), group in groupby(units, key=lambda unit: (unit["policy_id"], unit["passage"])):
        passage = list(group)
        practices = {flow["practice"] for unit in passage for flow in unit["flows"]}
        for _ in range(_COPIES if practices <= _COMMON_PRACTICES else _COPIES_WITH_A_RARE_PRACTICE):
            number += 1
            for unit in passage:
                yield unlabelled(unit, policy_id, number) | {"text": parts.varied(unit)}


class _Parts:
    def __init__(self, units: Sequence[LabelledUnit], random: Random) -> None:
        self._random = random
        phrases: dict[str, list[str]] = defaultdict(list)
        # By a pair of neighbouring words, and by the second alone: each sentence that has it, and where it ends.
        self._joints: dict[tuple[str, ...], list[tuple[list[str], int]]] = defaultdict(list)
        for unit in units:
            for name, start, end in _data_phrases(unit):
                phrases[name].append(unit["text"][start:end])
            if _is_prose(unit) and (unit["flows"] or unit["topics"]):
                words = unit["text"].split()
                for end, pair in enumerate(pairwise(map(str.lower, words[:-1])), start=2):
                    self._joints[pair].append((words, end))
                    self._joints[pair[1:]].append((words, end))
        self._phrases_by_type = list(phrases.values())

    def varied(self, unit: LabelledUnit) -> str:
        text = self._with_other_data(unit)
        is_spliced = _is_prose(unit) and self._random.random() < _SHARE_OF_SENTENCES_SPLICED
        return self._spliced(text) if is_spliced else text

    def _with_other_data(self, unit: LabelledUnit) -> str:
        """Every type is drawn equally often, which gives the rare ones many more contexts."""
        text, changed_from = unit["text"], len(unit["text"])
        for start, end in sorted({(start, end) for _, start, end in _data_phrases(unit)}, reverse=True):
            if end <= changed_from and self._random.random() < _SHARE_OF_PHRASES_REPLACED:
                other = self._random.choice(self._random.choice(self._phrases_by_type))
                text, changed_from = text[:start] + other + text[end:], start
        return text

    def _spliced(self, text: str) -> str:
        """One half is kept, and the other is from a sentence that has the same words at the cut, so it still reads."""
        words = text.split()
        if len(words) < 3:
            return text
        cut = self._random.randrange(2, len(words))
        pair = (words[cut - 2].lower(), words[cut - 1].lower())
        # A pair that occurs once is this sentence's own.
        if not (joints := self._joints[pair] if len(self._joints[pair]) > 1 else self._joints[pair[1:]]):
            return text
        other, other_cut = self._random.choice(joints)
        return " ".join(self._random.choice([words[:cut] + other[other_cut:], other[:other_cut] + words[cut:]]))


def _data_phrases(unit: LabelledUnit) -> Iterator[tuple[str, int, int]]:
    """Each with its type. One that crosses a table's cells is left out, as it would change their number."""
    for flow in unit["flows"]:
        for name, spans in flow["types"].items():
            yield from ((name, start, end) for start, end in spans if _is_one_cell(unit["text"][start:end]))


def _is_prose(unit: Unit) -> bool:
    return unit["kind"] in ("paragraph", "item") and _is_one_cell(unit["text"])


def _is_one_cell(text: str) -> bool:
    return CELL_SEPARATOR.strip() not in text
