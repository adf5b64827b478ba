"""The tagger's phrases, brought into line with the denials that the rules found."""

from collections.abc import Iterator, Sequence

from smallprint.read.negation import words
from smallprint.read.reading import Phrase, PhraseLabel
from smallprint.read.sentence_view import Sentence
from smallprint.read.statements import ROLES

_NEGATION = words(r"not?|never|nor|neither|none|cannot|without|\w+n['\u2019]t")


def reconciled_phrases(sentences: Sequence[Sentence]) -> list[Phrase]:
    """With offsets in their segment."""
    found = {
        (sentence.start + start, sentence.start + end, label)
        for sentence in sentences
        for start, end, label in _phrases(sentence)
    }
    return [{"start": start, "end": end, "label": label} for start, end, label in sorted(found)]


def _phrases(sentence: Sentence) -> Iterator[tuple[int, int, PhraseLabel]]:
    is_negated = sentence.denials or _NEGATION.search(sentence.text)
    kept = []
    for phrase in sentence.phrases:
        start, end, label = phrase["start"], phrase["end"], phrase["label"]
        around = [each for each in sentence.denials if each.start <= start < each.end and not each.has_exception]
        if label in (ROLES[practice][1] for practice in sentence.row.affirmed):
            kept.append((start, end, label))
        elif around and not label.startswith("not_"):
            kept += [(start, end, ROLES[each.practice][1]) for each in around]
        elif is_negated or not label.startswith("not_"):
            kept.append((start, end, label))
    yield from kept
    # The tagger has seen few denials, and misses some that plainly name their data.
    for denial in sentence.denials:
        label = ROLES[denial.practice][1]
        for name, start, end in sentence.mentions:
            is_marked = any(first < end and start < last and other == label for first, last, other in kept)
            if name in denial.types and denial.start <= start < denial.end and not is_marked:
                yield start, end, label
