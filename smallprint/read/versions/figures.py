"""Periods, numbers and negations, which are compared by their words: a model reads "30 days" and "30 years" alike."""

import re
from collections import Counter

from smallprint.read.versions.words import words_of

_SMALL = "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen"
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_VALUES = {word: value for value, word in enumerate(f"{_SMALL} eighteen nineteen".split(), start=1)}
_VALUES |= {word: 10 * value for value, word in enumerate(_TENS.split(), start=2)}
_SPELLED = rf"(?:{'|'.join(_VALUES)})\b"
_PERIOD = re.compile(
    rf"\b(?<!\bage of )(?P<count>\d+(?:[.,]\d+)?|{_SPELLED}(?:[ -]{_SPELLED})?|an?\b)(?: ?\((?P<digits>\d+)\))?[ -]?"
    r"(?:(?:business|calendar|working|consecutive) )?(?P<unit>minute|hour|day|week|month|year|decade)s?\b"
    r"(?![ -](?:old|of[ -]age))",
    re.I,
)
# A number that points into the policy or a law, or is a year, changes whenever the policy does.
_REFERENCE = re.compile(
    r"(?:\b(?:sections?|articles?|art\.|parts?|clauses?|chapters?|paragraphs?)|§) ?\d[\d.]*|\b(?:19|20)\d\d\b", re.I
)
_NEGATION = re.compile(r"\b(?:not|no|never|neither|cannot)\b|n['\u2019]t\b|[✗✘❌]", re.I)


def periods_in(text: str) -> dict[str, str]:
    """Each period as it is written, by a key that "thirty (30) days" and "30 days" share."""
    return {f"{_count(found)} {found['unit'].lower()}": found[0] for found in _PERIOD.finditer(text)}


def _count(period: re.Match[str]) -> str:
    count = period["digits"] or period["count"].lower()
    return count if count[0].isdigit() else str(sum(_VALUES.get(word, 1) for word in re.split("[ -]", count)))


def numbers_in(text: str) -> Counter[str]:
    """Those that are no period and no reference."""
    words = words_of(_REFERENCE.sub(" ", _PERIOD.sub(" ", text)))
    return Counter(word.folded for word in words if word.folded[0].isdigit())


def negations_in(text: str) -> int:
    return len(_NEGATION.findall(text))
