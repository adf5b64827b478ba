"""What reading a policy yields. It is plain JSON, and every offset counts code points of one segment's text."""

from typing import Literal

from typing_extensions import TypedDict  # pydantic needs this one before Python 3.12

from data_prep.flows.units import Kind, Spans

Practice = Literal["collected", "shared", "sold", "not_collected", "denied", "not_sold"]
PhraseLabel = Literal["collect", "share", "not_collect", "not_share"]
Grade = Literal["A", "B", "C", "D", "E"]


class Quote(TypedDict):
    """Where a sentence stands."""

    segment: int
    start: int
    end: int


class Statement(Quote):
    """One sentence's claim about one type of data. `shared` includes what a third party collects by itself."""

    practice: Practice
    data_type: str
    # For a denial, these are the recipients and purposes that it is limited to.
    recipients: list[str]
    purposes: list[str]
    # The companies that the sentence names as getting this data.
    names: list[str]
    marks: list[str]
    # A denial that has an exception or a condition. `marks` says so too, and whether the exception is open-ended.
    qualified: bool
    # The words that name the data. There are none where the sentence only points to it.
    spans: Spans
    score: float


class Disclosure(Quote):
    """A sentence about retention, security, a right or another topic. `spans` are the words that give a period."""

    topic: str
    spans: Spans
    score: float


class Stance(Quote):
    """A sentence that may allow or rule out trackers on the site. Unsure ones are listed too."""

    stance: str
    score: float


class Phrase(TypedDict):
    start: int
    end: int
    label: PhraseLabel


class Sentence(TypedDict):
    """A sentence, a heading or a table's row. The sentences of one paragraph or item share a block."""

    start: int
    end: int
    kind: Kind
    level: int
    block: int


class Segment(TypedDict):
    text: str
    # A part of a long list repeats the list's introduction in its text, but not among its sentences.
    sentences: list[Sentence]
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
    # The segments that say so, and the sentence that says it best.
    evidence: list[int]
    best: Quote | None


class Reason(Quote):
    """A rule of the rubric that applies, the best grade that it allows, and the sentence that it rests on."""

    rule: str
    grade: Grade
    text: str


class Privee(TypedDict):
    grade: Literal["A", "B", "C"]
    points: int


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
    # What of the document could not be read, such as pages that are pictures.
    notes: list[str]
    segments: list[Segment]
    statements: list[Statement]
    disclosures: list[Disclosure]
    # Empty with a flows model that has no head for them.
    stances: list[Stance]
    # The policy's types of data by practice. `shared` includes what is sold.
    shared: list[str]
    sold: list[str]
    collected: list[str]
    denied: list[str]
    not_sold: list[str]
    not_collected: list[str]
    # Every type that it names, in any role.
    mentioned: list[str]
    answers: dict[str, Answer]
    grade: Grade
    # The worst comes first.
    reasons: list[Reason]
    privee: Privee
    readability: Readability


def place_of(quote: Quote) -> Quote:
    return {"segment": quote["segment"], "start": quote["start"], "end": quote["end"]}


def quoted(reading: Reading, quote: Quote) -> str:
    return reading["segments"][quote["segment"]]["text"][quote["start"] : quote["end"]]
