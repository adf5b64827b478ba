"""A reading in the words that the extension shows, so that they are the same as in every other output."""

from typing_extensions import TypedDict  # pydantic needs this one before Python 3.12

from smallprint.read.reading import Phrase, Reading
from smallprint.read.vocabulary import PHRASES
from smallprint.report.view import View, view


class MarkedSegment(TypedDict):
    text: str
    phrases: list[Phrase]


class Explanation(View):
    """A reading in display words. Offsets count code points of a segment's text."""

    legend: dict[str, str]
    segments: list[MarkedSegment]


def explain(reading: Reading) -> Explanation:
    segments = [MarkedSegment(text=each["text"], phrases=each["phrases"]) for each in reading["segments"]]
    return Explanation(**view(reading), legend=PHRASES, segments=segments)
