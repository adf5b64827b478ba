"""A sentence as its words, for comparing two versions of it. Formatting and links are no words."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from difflib import SequenceMatcher
from functools import lru_cache
from typing import NamedTuple

# An address, a number with its decimals, a word, or any other single character.
_TOKEN = re.compile(r"(?P<link>(?:https?://|www\.)[^\s|<>]+)|\d+(?:[.,]\d+)+|[^\W_]+|\S")
_NUMBERING = re.compile(
    r"\(?(?:\d{1,2}(?:\.\d{1,2})*|[a-zA-Z]|[ivx]{1,4}|[IVX]{1,4})[.)]\s+|\d{1,2}(?:\.\d{1,2})+\s+(?=[A-Z])"
)
# Words that can come and go in a rewording without changing what is done with whose data.
_FILLERS = frozenset(
    """a about also an and any are as at be been being by can certain could do does e example for from g has
    have here however i in include includes including into is it its like may might more of on or other our please s
    shall so some such than that the their them then there these they this those through to upon us via was we were
    when where which will with would you your""".split()  # noqa: SIM905
)
# Enough letters to tell most words apart, and few enough for "advertise" to be "advertising".
_STEM_LETTERS = 5
# Comparing costs the square of the length, and a longer "sentence" is a list that has no full stops.
_MOST_WORDS_COMPARED = 1000


class Word(NamedTuple):
    start: int
    end: int
    folded: str


# A run of one text's words, and the run that another text has in its place.
Replacement = tuple[list[Word], list[Word]]


@lru_cache(maxsize=4096)
def words_of(text: str) -> list[Word]:
    """Words, numbers and signs such as a table's ticks; no punctuation, link or numbering."""
    numbering = _NUMBERING.match(text)
    return [
        Word(*token.span(), "and" if token[0] == "&" else unicodedata.normalize("NFKC", token[0]).casefold())
        for token in _TOKEN.finditer(text, numbering.end() if numbering else 0)
        if not token["link"] and _has_meaning(token[0][0])
    ]


def _has_meaning(character: str) -> bool:
    return character.isalnum() or character in "%&" or unicodedata.category(character) in ("So", "Sc")


def joined(words: Sequence[Word]) -> str:
    """Without spaces, so that "e-mail" is "email"; but numbers stay apart, so that "1-5" is not "15"."""
    return "".join(f"<{word.folded}>" if word.folded[0].isdigit() else word.folded for word in words)


def stems(words: Iterable[Word]) -> set[str]:
    """Of the words that carry content."""
    return {word.folded.removesuffix("s")[:_STEM_LETTERS] for word in words if word.folded not in _FILLERS}


def replacements(old: str, new: str) -> list[Replacement]:
    """Each run of the old text's words that is gone, with the run that stands in its place. Either may be empty."""
    before, after = words_of(old), words_of(new)
    was, now = ([word.folded for word in words] for words in (before, after))
    matcher = SequenceMatcher(None, was, now, autojunk=len(after) > _MOST_WORDS_COMPARED)
    runs = [(before[first:last], after[start:end]) for _, first, last, start, end in matcher.get_opcodes()]
    return [(gone, came) for gone, came in runs if joined(gone) != joined(came)]
