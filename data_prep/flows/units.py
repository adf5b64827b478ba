"""Units: a policy's sentences, headings and table rows, each with its flows and topics. See docs/labelling.md."""

from typing import Literal, NotRequired

from typing_extensions import TypedDict  # pydantic needs this one before Python 3.12

from data_prep.flows.vocabulary import DETAIL_SIGNS, TOPIC_SIGN, TYPE_SIGN

Kind = Literal["heading", "paragraph", "item", "header_row", "row"]
# The start and end of each quoted phrase.
Spans = list[list[int]]
CELL_SEPARATOR = " | "


class Flow(TypedDict):
    practice: str
    types: dict[str, Spans]
    recipients: list[str]
    names: Spans
    purposes: list[str]
    marks: list[str]


class Labelling(TypedDict):
    flows: list[Flow]
    topics: dict[str, Spans]


class Unit(TypedDict):
    text: str
    kind: Kind
    # Larger is deeper, among list items.
    level: int
    # The sentences of one paragraph or item share a block.
    block: int


class LabelledUnit(Unit, Labelling):
    policy_id: str
    # A unit is read in the light of those before it in the same passage.
    passage: int
    # Context for what follows, with no labels of its own.
    given: NotRequired[bool]
    # A line of its passage like any other, but with no labels to learn or to be judged by.
    unlabelled: NotRequired[bool]
    # The model whose guesses these are.
    teacher: NotRequired[str]


def details_of(flow: Flow) -> list[str]:
    """Its recipients, purposes and marks, each after its sign."""
    named = {"recipients": flow["recipients"], "purposes": flow["purposes"], "marks": flow["marks"]}
    return [DETAIL_SIGNS[key] + name for key, names in named.items() for name in names]


def labels_of(labelling: Labelling) -> list[str]:
    labels = [
        flow["practice"] + subject
        for flow in labelling["flows"]
        for subject in [*(TYPE_SIGN + name for name in flow["types"]), *details_of(flow)]
    ]
    return list(dict.fromkeys([*labels, *(TOPIC_SIGN + topic for topic in labelling["topics"])]))
