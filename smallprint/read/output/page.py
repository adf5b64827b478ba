"""A reading as one self-contained page. It has no scripts: each finding is a link to its sentence."""

from collections import defaultdict
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from finetune.pages import templates
from smallprint.read import vocabulary
from smallprint.read.output import wording
from smallprint.read.predicates import purposes_of
from smallprint.read.reading import Reading, Segment, Statement
from smallprint.read.tosdr import Crowd

_GENERATOR = b'<meta name="generator" content="smallprint">'


class Run(NamedTuple):
    """Characters that lie in the same phrases."""

    text: str
    labels: list[str]
    # The labels whose phrase ends here, which are then named in words.
    ending: list[str]


class Stretch(NamedTuple):
    """A sentence that findings cite, or the text between two of them."""

    start: int
    is_cited: bool
    runs: list[Run]


def render_page(reading: Reading, crowd: Crowd | None = None) -> str:
    cited = defaultdict(list)
    for statement in reading["statements"]:
        cited[statement["segment"]].append(statement)
    page = templates(Path(__file__).parent).get_template("page.html.jinja")
    return page.render(
        reading=reading,
        crowd=crowd,
        stretches=[_stretches(segment, cited[number]) for number, segment in enumerate(reading["segments"])],
        cited=cited,
        wording=wording,
        vocabulary=vocabulary,
        purposes_of=purposes_of,
    )


def may_replace(page: Path) -> bool:
    """Only an earlier report may be written over: `read policy.html --html policy.html` would lose the policy."""
    if not page.exists():
        return True
    with page.open("rb") as file:
        return _GENERATOR in file.read(1024)


def _stretches(segment: Segment, statements: list[Statement]) -> list[Stretch]:
    sentences = {(each["start"], each["end"]) for each in statements}
    cuts = sorted({0, len(segment["text"]), *(edge for sentence in sentences for edge in sentence)})
    return [Stretch(start, (start, end) in sentences, _runs(segment, start, end)) for start, end in pairwise(cuts)]


def _runs(segment: Segment, first: int, last: int) -> list[Run]:
    phrases = segment["phrases"]
    edges = {edge for each in phrases for edge in (each["start"], each["end"]) if first < edge < last}
    return [
        Run(
            segment["text"][start:end],
            [each["label"] for each in phrases if each["start"] <= start and end <= each["end"]],
            [each["label"] for each in phrases if each["end"] == end],
        )
        for start, end in pairwise(sorted({first, last, *edges}))
    ]
