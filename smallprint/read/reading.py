"""What reading a policy yields. It is plain JSON, and every offset counts code points of one segment's text."""

from typing import Literal

from typing_extensions import TypedDict  # pydantic needs this one before Python 3.12

Practice = Literal["collected", "shared", "denied", "not_collected"]
PhraseLabel = Literal["collect", "share", "not_collect", "not_share"]
Grade = Literal["A", "B", "C"]


class Phrase(TypedDict):
    start: int
    end: int
    label: PhraseLabel


class Statement(TypedDict):
    """One sentence's claim about one type of data. `shared` includes what a third party collects by itself."""

    practice: Practice
    data_type: str
    segment: int
    start: int
    end: int
    purposes: list[str]
    # A denial that has exceptions or covers only some uses: "except to ...", "for marketing", or selling alone.
    qualified: bool


class Segment(TypedDict):
    text: str
    shared: list[str]
    collected: list[str]
    denied: list[str]
    not_collected: list[str]
    # Why the segment's data is shared, and why it is collected.
    shared_for: list[str]
    collected_for: list[str]
    phrases: list[Phrase]
    # What a user's own model found, of labels that are none of the above.
    labels: list[str]


class Answer(TypedDict):
    value: bool
    # False where the policy is silent. `value` is then False too.
    stated: bool
    evidence: list[int]


class Readability(TypedDict):
    words: int
    sentences: int
    minutes: float
    ari: float
    coleman_liau: float
    flesch_kincaid: float
    flesch_reading_ease: float
    gunning_fog: float
    smog: float


class Reading(TypedDict):
    source: str
    title: str
    segments: list[Segment]
    statements: list[Statement]
    # The policy's types of data by practice.
    shared: list[str]
    collected: list[str]
    denied: list[str]
    not_collected: list[str]
    # Every type that it names, in any role.
    mentioned: list[str]
    answers: dict[str, Answer]
    grade: Grade
    points: int
    readability: Readability
