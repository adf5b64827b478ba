"""A segment as sentences, with all that the models and the rules found in each."""

import re
from dataclasses import dataclass, replace

from smallprint.read.denials import Denial, denials
from smallprint.read.documents.document import BULLET
from smallprint.read.lexicon import mentions
from smallprint.read.reading import Phrase
from smallprint.read.sentences import ends_like_a_sentence, is_heading
from smallprint.read.tables import RowAnswers, row_answers

Span = tuple[int, int]
_STARTS_OF_PROSE = ("We ", "You ", "If ", "This ", "However")
# With no colon: the heading "What we never collect", or "We do not collect any of the following."
_ANNOUNCES_A_LIST = re.compile(
    r"\w[\w ]{0,40} we (?:do not|don['\u2019]t|(?:will )?never)(?: \w+){1,3}|.* the following.{0,40}", re.I
)


@dataclass(frozen=True)
class Sentence:
    segment: int
    start: int
    end: int
    text: str
    # Each label's probability over its threshold, so that 1 or more is a yes: in this sentence, and in its segment.
    strength: dict[str, float]
    segment_strength: dict[str, float]
    # Offsets count from the start of the sentence.
    phrases: list[Phrase]
    mentions: list[tuple[str, int, int]]
    denials: list[Denial]
    row: RowAnswers
    is_heading: bool

    def is_denied(self, start: int, end: int) -> bool:
        return any(denial.start < end and start < denial.end for denial in self.denials)

    @property
    def only_denies(self) -> bool:
        """Whether denials with no exception are about all that it says."""
        affirmed = (phrase for phrase in self.phrases if not phrase["label"].startswith("not_"))
        return any(not denial.has_exception for denial in self.denials) and all(
            self.is_denied(phrase["start"], phrase["end"]) for phrase in affirmed
        )


def with_their_items(text: str, spans: list[Span]) -> list[list[Span]]:
    """The sentences in groups: each alone, or with the list that it introduces."""
    groups: list[list[Span]] = []
    for start, end in spans:
        is_introduced = bool(groups) and _introduces(text[slice(*groups[-1][0])], text, start, end)
        if is_introduced and text[end - 1] != ":" and not text.startswith(_STARTS_OF_PROSE, start):
            groups[-1].append((start, end))
        else:
            groups.append([(start, end)])
    return groups


def _introduces(first: str, text: str, start: int, end: int) -> bool:
    item = text[start:end]
    is_item = text[start - 1] == "\n" and (BULLET.match(item) or not ends_like_a_sentence(item))
    return first.endswith(":") or bool(is_item and _ANNOUNCES_A_LIST.fullmatch(first))


def sentences_of(
    segment: int, text: str, spans: list[Span], strengths: list[dict[str, float]], phrases: list[Phrase]
) -> list[Sentence]:
    """`strengths` is for the segment and then for each sentence."""
    sentences: list[Sentence] = []
    for group in with_their_items(text, spans):
        (first, last), before = group[0], sentences[-1].text if sentences else ""
        introduced = denials(text[first:last], before, text[last : group[-1][1]])
        for start, end in group:
            own = text[start:end]
            found = introduced
            if start != first:  # The items under "We never share:" are denied too.
                whole = [each for each in introduced if not each.has_exception]
                found = denials(own) + [replace(each, types=[], start=0, end=len(own)) for each in whole]
            inside: list[Phrase] = [
                {"start": each["start"] - start, "end": each["end"] - start, "label": each["label"]}
                for each in phrases
                if start <= each["start"] < end
            ]
            strength, row = strengths[len(sentences) + 1], row_answers(text, start, end)
            findings = inside, mentions(own), found + row.denials, row, is_heading(text, end)
            sentences.append(Sentence(segment, start, end, own, strength, strengths[0], *findings))
    return sentences
