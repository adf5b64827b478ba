"""The wording that tells a privacy policy from terms of service and from other prose."""

import re
from collections.abc import Iterable

from smallprint.read.sentences import sentence_spans

PRIVACY_TITLE = re.compile(
    r"(?:\S+ ){0,4}\S{0,6}?(?:(?:privacy|data protection) (?:policy|statement|notice)|notice of privacy practices)\W*",
    re.I,
)
TERMS_TITLE = re.compile(
    r"(?:\S+ ){0,4}\S{0,6}?(?:(?:terms|conditions) of (?:use|service|sale)|terms (?:and|&) conditions(?: of use)?"
    r"|(?:user|license|visitor) agreement)\W*",
    re.I,
)
FIRST_PERSON = re.compile(r"\b(?:we|our|us|i|this (?:site|website|app|application|extension|service))\b")
_PERSON = re.compile(r"\b(?:you|your|users?|visitors?|customers?|members?|personal(?:ly)?|third.part(?:y|ies))\b")
_DATA = re.compile(
    r"\b(?:information|data|cookies?|e-?mails?|address(?:es)?|names?|(?:geo)?locations?|details|identifiers?"
    r"|history|(?:phone|card|security) numbers?|birth|contacts|photos|records|logs|analytics"
    r"|clicks|pages you|browser type|recordings)\b"
)
_HANDLING = re.compile(
    r"\b(?:collect|gather|shar(?:e|ing)|disclos|sell|sold|rents?\b|stor(?:e[ds]?|ing)\b|retain|process|track|protect"
    r"|transfer|delet|keep|kept|obtain|encrypt|releas|receiv|used (?:to|for|by|only)\b|uses\b|use of (?:cookies|your)"
    r"|transmit|supplied|passed (?:on|to)|(?:sent|given|handed) to|made available|(?:place|set)s? (?:a )?cookie"
    r"|(?:we|may|will|not|also|only|never|partners|parties|advertisers) "
    r"(?:use|ask|record|log|give|send|provide|save)\b)"
)
_OF_IT = re.compile(r"\bwe (?:\S+ ){0,3}(?:collect|share|sell|disclose|delete) (?:it|nothing|anything)\b")
_LEGAL = re.compile(
    r"\b(?:warrant(?:y|ies)|liab(?:le|ility)|indemnif|infring|arbitrat|intellectual property|licen[sc]e|copyright"
    r"|trademark|damages|waive|you agree|you (?:may|shall|must) not|these terms|this agreement|governed by|terminat)"
)


def lower_sentences(lines: Iterable[str]) -> list[str]:
    return [line[start:end].lower() for line in lines for start, end in sentence_spans(line)]


def count_words(sentences: Iterable[str]) -> int:
    return sum(len(sentence.split()) for sentence in sentences)


def states_practice(sentence: str) -> bool:
    """Whether a sentence, in lower case, is about handling someone's data."""
    if _OF_IT.search(sentence):
        return True
    about_someone = FIRST_PERSON.search(sentence) or _PERSON.search(sentence)
    return bool(about_someone and _DATA.search(sentence) and _HANDLING.search(sentence))


def reads_like_terms(sentences: list[str]) -> bool:
    legal = [sentence for sentence in sentences if _LEGAL.search(sentence)]
    practices = [sentence for sentence in sentences if states_practice(sentence) and not _LEGAL.search(sentence)]
    return len(legal) >= max(3, len(sentences) / 10, 1.5 * len(practices))
