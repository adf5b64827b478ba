"""What a sentence denies, as in "we do not sell your location".

These are rules because OPP-115 has too few denials of a particular type of data to learn from: four of location.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from smallprint.read import negation
from smallprint.read.lexicon import types_in
from smallprint.read.negation import Clause, negated_clauses, words
from smallprint.read.promises import free_promises

Denied = Literal["denied", "not_collected"]

_SELLS, _SHARES, _GIVES = words(negation.SELLING), words(negation.SHARING), words(negation.GIVING)
_COLLECTS, _ALLOWS, _USES = words(negation.COLLECTING), words(negation.ALLOWING), words(negation.USING)
_IN_ORDER_TO_COLLECT = words(rf"to (?:{negation.COLLECTING})")
_ABOUT_CHILDREN = words(r"(?<!that of your )(?<!or your )child(?:ren)?|minors?|under (?:the age|age|1[368]|thirteen)")
_EXCEPTION = words(
    r"except|exceptions?|unless|other than|apart from|otherwise than|save (?:as|for|where)|beyond|"
    r"without (?:\w+ ){0,4}(?:consent|permission|authori[sz]ation|approval|notice)|in ways|for any other"
)
_SOME_CASES = words(r"if|when|for (?!any )(?:\S+ ){0,4}(?:purposes?|marketing|advertising|use|money)")
_FOR_EMPHASIS = words(r"(?:that|this|which) includes|whether for|not even")
_ADVERTISING = words(r"advertis\w+|ad (?:networks?|partners?|compan\w+)|market(?:ing|ers)|promotional|data brokers?")
_OTHERS_TOO = words(r"any ?one|anybody|any other|includ(?:es|ing)|whether for|analy\w+|statistic\w*|or other")
_OTHERS = r"third[ -]part\w+|advertisers?|ad networks?|partners?|compan(?:y|ies)|vendors?|providers?"
_RECIPIENT = words(
    rf"{_OTHERS}|any ?one|anybody|else\w*|others|advertising|business\w*|outside\w*|external|brokers?|marketers|"
    r"organi[sz]ations?|across"
)
_OTHERS_AS_SUBJECT = re.compile(rf"\b(?:{_OTHERS}) (?:do|does|will|can|may)? ?$", re.IGNORECASE)
_TRACKING = words(
    r"track(?:s|ers?|ing)?|follow|watch|monitor|cookies?|pixels?|beacons?|analytics|ad(?:vertising)? networks?"
)
_LIMITS_USE = words(r"to use (?:the|your|this|that|these|such|it|them)")
_MORE_THAN_COOKIES = words(r"trackers?|tracking|analytics")
_REFERS_BACK = words(r"it|them|(?:this|that|these|those|such) (?:information|data|details)")
_ALL_DATA = words(
    r"(?:no|any|none of the) (?:information|data) (?:about|concerning|relating to|on) (?:\w+ )?(?:visitors|users)"
)
_ANY_DATA = words(r"it|them|information|data|details|anything|nothing")


@dataclass(frozen=True)
class Denial:
    practice: Denied
    types: list[str]
    # The denied words, in the sentence.
    start: int
    end: int
    has_exception: bool
    qualified: bool
    # Where it is about some purposes only.
    purposes: list[str]


def denials(sentence: str, before: str = "", listed: str = "") -> list[Denial]:
    """`before` is the previous sentence, which "it" may refer to, and `listed` the items after a closing colon."""
    if _ABOUT_CHILDREN.search(sentence):  # A promise about children's data is no promise to the reader.
        return []
    found, has_exception = [], bool(_EXCEPTION.search(sentence))

    def denial(practice: Denied, types: list[str], start: int, end: int, only_selling: bool = False) -> Denial:
        about_advertising = _ADVERTISING.search(sentence, start, end) and not _OTHERS_TOO.search(sentence, start, end)
        qualified = has_exception or only_selling or bool(_SOME_CASES.search(_FOR_EMPHASIS.split(sentence[:end])[0]))
        purposes = ["advertising", "marketing"] if about_advertising else []
        return Denial(practice, types, start, end, has_exception, qualified, purposes)

    for clause in negated_clauses(sentence):
        types = types_in(clause.object if has_exception else f"{clause.object} {listed}")
        if not types and _REFERS_BACK.search(clause.object):
            types = types_in(sentence[: clause.start]) or types_in(before)
        if not types and _ANY_DATA.search(clause.object):
            types = ["unspecified"]
        elif _ALL_DATA.search(clause.object):
            types = [*types, "unspecified"]
        for practice, denied in _practices(sentence, clause, types):
            only_selling = practice == "denied" and _only_selling(clause.verbs)
            if denied:
                found.append(denial(practice, denied, clause.start, clause.end, only_selling))
    for start, end, types in free_promises(sentence):
        known = [each for each in found if each.practice == "denied" and each.types != ["unspecified"]]
        if not any(each.start < end and start < each.end for each in known):
            found.append(denial("denied", types, start, end))
    return found


def _practices(sentence: str, clause: Clause, types: list[str]) -> Iterator[tuple[Denied, list[str]]]:
    verbs, text = clause.verbs, sentence[clause.start : clause.end]
    has_recipient, is_tracking = bool(_RECIPIENT.search(text)), bool(_TRACKING.search(text))
    keeps_others_out = _ALLOWS.search(verbs) and has_recipient and not _LIMITS_USE.search(text)
    if keeps_others_out or _OTHERS_AS_SUBJECT.search(sentence, 0, clause.start):
        yield "denied", list(dict.fromkeys([*types, *["cookies"] * is_tracking]))
        return
    if _SELLS.search(verbs) or _SHARES.search(verbs) or (_GIVES.search(verbs) and has_recipient):
        yield "denied", types
    elif is_tracking and _USES.search(verbs) and not _COLLECTS.search(verbs):
        if has_recipient or _MORE_THAN_COOKIES.search(text):
            yield "denied", ["cookies"]
        elif _IN_ORDER_TO_COLLECT.search(text):  # "We do not use cookies to store your name" is about the name.
            yield "not_collected", [name for name in types if name != "cookies"]
        elif "cookies" in types and " to " not in text:
            yield "not_collected", ["cookies"]
    if _COLLECTS.search(verbs):
        yield "not_collected", types or ["online_activities"] * is_tracking


def _only_selling(verbs: str) -> bool:
    return bool(_SELLS.search(verbs)) and not (_SHARES.search(verbs) or _GIVES.search(verbs))
