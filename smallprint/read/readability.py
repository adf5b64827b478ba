"""Reading time and six readability scores, with syllables counted from spelling so that nothing is downloaded."""

import math
import re
from collections.abc import Iterator, Sequence

from smallprint.read.reading import Readability
from smallprint.read.sentences import sentence_spans

WORDS_A_MINUTE = 250

_VOWELS = re.compile(r"[aeiouy]+")
_SILENT_E = re.compile(
    r"(?:[^aeiouyl]|[aeiouylr]l|[gq]u)e(?:ly|ments?|ful|less|ness)?$"  # share, solely, unique; not table
    r"|(?:[^aeiouyltd]|[aeiouylr]l)ed$"  # shared; not collected or enabled
    r"|(?:[^aeiouylcgsxzh]|[aeiouylr]l|th)es$"  # shares; not services or tables
    r"|^(?:some|there|where|life|time|safe|home)(?=[^aeiouyrds]..)"
)
_VOWELS_SAID_APART = re.compile(
    r"[^ctsg]i[ao]|[ct]iat|[^gq]ua|iu|[aeiouy]ing|[aeiou]y[aeo][^ds]|eo(?![pu])|ie(?:r|st|t)|[^ct]ien[tc]|creat|..ea$|ism$"
)


def syllables(word: str) -> int:
    """An estimate, and at least 1."""
    parts = re.findall(r"[a-z]+", re.sub("['\u2019]", "", word.lower()))
    return max(1, sum(_syllables_of_letters(part) for part in parts))


def _syllables_of_letters(letters: str) -> int:
    added, silent = len(_VOWELS_SAID_APART.findall(letters)), len(_SILENT_E.findall(letters))
    return max(1, len(_VOWELS.findall(letters)) + added - silent)


def readability(segments: Sequence[str]) -> Readability:
    """A heading, a list item and a table row each count as a sentence. A text with no words scores 0."""
    sentences = [
        words
        for line in _lines_as_read(segments)
        for start, end in sentence_spans(line)
        if (words := [word for word in line[start:end].split() if any(map(str.isalnum, word))])
    ]
    words = [word for sentence in sentences for word in sentence]
    counts = [syllables(word) for word in words]
    long_words = sum(count >= 3 for count in counts)
    sentence_length = len(words) / max(1, len(sentences))
    word_length = sum(character.isalnum() for word in words for character in word) / max(1, len(words))
    word_syllables = sum(counts) / max(1, len(words))

    def score(value: float) -> float:
        return round(value, 1) if words else 0.0

    return {
        "words": len(words),
        "sentences": len(sentences),
        "minutes": round(len(words) / WORDS_A_MINUTE, 1),
        "ari": score(4.71 * word_length + 0.5 * sentence_length - 21.43),
        "coleman_liau": score(5.88 * word_length - 29.6 / max(1, sentence_length) - 15.8),
        "flesch_kincaid": score(0.39 * sentence_length + 11.8 * word_syllables - 15.59),
        "flesch_reading_ease": score(206.835 - 1.015 * sentence_length - 84.6 * word_syllables),
        "gunning_fog": score(0.4 * (sentence_length + 100 * long_words / max(1, len(words)))),
        "smog": score(1.043 * math.sqrt(30 * long_words / max(1, len(sentences))) + 3.1291),
    }


def _lines_as_read(segments: Sequence[str]) -> Iterator[str]:
    """Each part of a long list repeats its introduction, which a reader meets only once."""
    previous = ""
    for segment in segments:
        lines = segment.split("\n")
        repeated = 0
        while repeated < len(lines) - 1 and f"{lines[repeated]}\n" in previous:
            repeated += 1
        yield from lines[repeated:]
        previous = segment
