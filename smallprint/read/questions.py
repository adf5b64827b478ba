"""Privee's six questions (Zimmeck and Bellovin, 2014), and its grade."""

import re
from collections.abc import Callable, Sequence

from smallprint.read.negation import GIVING, SELLING, SHARING, words
from smallprint.read.reading import Answer, Grade, Statement
from smallprint.read.sentence_view import Sentence
from smallprint.read.vocabulary import SAFEGUARDS

_ANONYMOUS_TYPES = ("unspecified", "other", "cookies", "computer_information")
_IDENTIFYING_TYPES = ("generic_personal", "contact", "unspecified")

_NOT = r"(?:not|never|no|\w+n['\u2019]t)"
_NEGATED = words(_NOT)
_COMBINES = r"combin\w+|supplement\w*|append\w*|merge[sd]?|enrich\w*|augment\w*|add (?:it|this) to"
_OTHER_SOURCES = words(r"(?:other|outside|public\w*|external)(?: \w+){0,2} sources|third[ -]part\w+|brokers?|partners")
_COMBINING = words(_COMBINES)
_FROM_OTHER_SOURCES = words(r"from (?:other|outside|external)(?: \w+){0,2} sources|from data brokers")
_NOT_COMBINING = words(rf"{_NOT} (?:\w+,? ){{0,4}}(?:{_COMBINES}|buy|purchase|build profiles)")
_AGGREGATED = words(r"aggregated?|anonym\w+|de-identified|non-personal\w*|non-pii|statistic\w*|no longer \w+")
_ADS = words(r"ads?|advertis\w+|sponsor\w*")
_TRACKERS = words(r"cookies?|beacons?|pixels?|track\w*|behaviou?ral|interest-based|targeted|ad (?:networks?|servers?)")
_DISCLOSING = words(rf"{SELLING}|{SHARING}|{GIVING}")
_MARKETERS = words(
    r"advertisers?|sponsors|(?<!joint )marketers?|(?:advertising|ad|marketing) (?:partners?|networks?|compan\w+)|"
    r"their (?:own )?(?:\w+ )?(?:marketing|products|advertising|promotional)|to market|brokers?|"
    r"(?:that|who|which) (?:may )?offer|of interest to you"
)
_NOT_A_DISCLOSURE = words(
    rf"{_NOT} (?:\w+,? ){{0,3}}(?:{SELLING}|{SHARING}|{GIVING}|use)|service providers?|on our behalf|california|"
    r"opt[ -]out of|you direct|at the direction|(?:to send|to provide) you"
)
# Wording so plain that it needs no classifier. The corpus is older than much of it.
_HANDING_OVER = rf"we(?: (?!not|never)\w+){{0,3}} (?:{SELLING}|{SHARING}|provide)\b[^.;]{{0,120}}?\b(?:to|with) "
_PLAINLY_TO_ADVERTISERS = words(
    rf"{_HANDING_OVER}(?:(?:[\w-]+,? ){{0,4}}(?:advertisers|data brokers|(?:advertising|ad) (?:partners|networks))|"
    r"[^.;]{0,60}(?:for (?:[\w-]+ )?(?:targeted|behaviou?ral|personali[sz]ed) ad\w+|they can show you ads))"
)
_PLAINLY_TRACKING = words(
    r"(?:advertisers|(?:advertising|ad) (?:partners|networks))(?: \w+){0,5} (?:set|place|use) "
    r"(?:\w+ ){0,2}(?:cookies|pixels)"
)
_KEEPING = r"retain\w*|retention|keep|kept|stor(?:e|ed)|hold|held|delet\w+|eras\w+|remov\w+|destroy\w*|purg\w+"
_PERIOD = r"(?:days?|weeks?|months?|years?)\b(?! of age| old)"
_LIMITED = words(
    rf"(?:{_KEEPING})\b(?:(?!respond|reply|requests within)[^.;]){{0,110}}\b"
    r"(?:as long as|so long as|no longer (?:needed|necessary|required|useful|than)|"
    rf"only until|while your account|(?:for|after|within) (?:\S+ ){{1,4}}{_PERIOD})"
)
_UNLIMITED = words(rf"(?:{_KEEPING})\b[^.;]{{0,80}}\b(?:indefinitely|forever|permanently|in perpetuity)")
_ENCRYPTION = words(r"encrypt\w*|ssl|tls|secure sockets? layers?|https(?!:)")
_NO_ENCRYPTION = words(rf"unencrypted|{_NOT} (?:[\w-]+ ){{0,2}}(?:encrypt\w*|ssl)")

Test = Callable[[Sentence], object]


def _profiles(sentence: Sentence) -> object:
    text = sentence.text
    is_combined = _COMBINING.search(text) and (_OTHER_SOURCES.search(text) or _learnt(sentence, "profiling"))
    is_excluded = _AGGREGATED.search(text) or _NOT_COMBINING.search(text)
    return (is_combined or _FROM_OTHER_SOURCES.search(text)) and not is_excluded


def _tracks_for_ads(sentence: Sentence) -> object:
    is_worded = _ADS.search(sentence.text) and _TRACKERS.search(sentence.text)
    is_learnt = _learnt(sentence, "ad_tracking", 0.5 if is_worded else 1.5)
    return (is_learnt or _plainly(_PLAINLY_TRACKING, sentence)) and not _denies_tracking(sentence)


def _plainly(pattern: re.Pattern[str], sentence: Sentence) -> bool:
    matches = pattern.finditer(sentence.text)
    return any(not (sentence.is_denied(*each.span()) or _NEGATED.search(each[0])) for each in matches)


def _denies_tracking(sentence: Sentence) -> object:
    return any({"cookies", "online_activities"}.intersection(denial.types) for denial in sentence.denials)


def _discloses_to_advertisers(sentence: Sentence) -> object:
    """The classifier also flags a site's own marketing, its suppliers and mere statistics, which Privee does not."""
    text = sentence.text
    if _plainly(_PLAINLY_TO_ADVERTISERS, sentence) and not _AGGREGATED.search(text):
        return True
    is_excluded = sentence.only_denies or _AGGREGATED.search(text) or _NOT_A_DISCLOSURE.search(text)
    return (
        _learnt(sentence, "ad_disclosure") and _DISCLOSING.search(text) and _MARKETERS.search(text) and not is_excluded
    )


def _denies_disclosure(sentence: Sentence) -> object:
    denied = (name for denial in sentence.denials if denial.practice == "denied" for name in denial.types)
    return any(name in _IDENTIFYING_TYPES for name in denied)


def _limits_retention(sentence: Sentence) -> object:
    is_limited = _LIMITED.search(sentence.text) or _learnt(sentence, "limited_retention", 3)
    return is_limited and not _UNLIMITED.search(sentence.text)


def _encrypts(sentence: Sentence) -> object:
    return _ENCRYPTION.search(sentence.text) and not _NO_ENCRYPTION.search(sentence.text)


def _learnt(sentence: Sentence, question: str, needed: float = 1.0) -> bool:
    label = f"practice:{question}"
    return min(sentence.strength[label], sentence.segment_strength[label]) >= needed


# What says yes, and what says no.
_TESTS: dict[str, tuple[Test, Test]] = {
    "profiling": (_profiles, lambda sentence: _NOT_COMBINING.search(sentence.text)),
    "ad_tracking": (_tracks_for_ads, _denies_tracking),
    "ad_disclosure": (_discloses_to_advertisers, _denies_disclosure),
    "limited_retention": (_limits_retention, lambda sentence: _UNLIMITED.search(sentence.text)),
    "encryption": (_encrypts, lambda sentence: _NO_ENCRYPTION.search(sentence.text)),
}


def answer_questions(sentences: Sequence[Sentence], statements: Sequence[Statement]) -> dict[str, Answer]:
    collecting = [each for each in statements if each["practice"] == "collected"]
    refusing = [each for each in statements if each["practice"] == "not_collected"]
    answers = {
        "collection": _answer(
            {each["segment"] for each in collecting if each["data_type"] not in _ANONYMOUS_TYPES},
            {each["segment"] for each in refusing if each["data_type"] in _IDENTIFYING_TYPES},
        )
    }
    for question, tests in _TESTS.items():
        answers[question] = _answer(*({each.segment for each in sentences if test(each)} for test in tests))
    return answers


def _answer(yes: set[int], no: set[int]) -> Answer:
    """One passage that allows a practice outweighs any that deny it."""
    return {"value": bool(yes), "stated": bool(yes or no), "evidence": sorted(yes or no)}


def points(answers: dict[str, Answer]) -> int:
    return sum(
        int(answer["value"]) if question in SAFEGUARDS else -1 if answer["value"] else 1
        for question, answer in answers.items()
    )


def grade(total: int) -> Grade:
    return "A" if total > 1 else "C" if total < -1 else "B"
