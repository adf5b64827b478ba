"""Finding the negated clauses of a sentence that are about handling data."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple


def words(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{pattern})\b", re.IGNORECASE)


SELLING = r"sell(?:s|ing)?|sold|rent(?:s|ed|ing)?|trad(?:e[sd]?|ing)|leas(?:e[sd]?|ing)|licen[sc]e[sd]?|exchanged?|swap"
SHARING = r"shar(?:e[sd]?|ing)|disclos(?:e[sd]?|ing)|divulged?|reveal(?:s|ed)?|released?|distributed?|hand(?:s|ed)?"
# These are about sharing only if there is someone to receive.
GIVING = r"gives?|given|provide[sd]?|pass(?:e[sd])?|sends?|sent|trans(?:fer|mit)(?:s|[rt]ed)?|ma[kd]e|forward(?:ed)?"
COLLECTING = (
    r"collect(?:s|ed|ing)?|gather(?:s|ed)?|store[sd]?|record(?:s|ed)?|log(?:s|ged)?|track(?:s|ed)?|ask(?:s|ed)?|"
    r"request(?:s|ed)?|solicit|obtain(?:s|ed)?|retain(?:s|ed)?|keeps?|kept|saved?|receives?|sees?|"
    r"access(?:ed)?|process(?:ed)?|look up|work out|determine|infer|captures?|monitors?|holds?"
)
ALLOWING = r"allow(?:s|ed)?|permit(?:s|ted)?|lets?|authori[sz]ed?"
USING = (
    r"use[sd]?|sets?|places?|loads?|embeds?|runs?|employs?|contains?|includes?|carr(?:y|ies)|"
    r"ha(?:ve|s)|work with|do|engage in"
)

_VERB = rf"(?:{SELLING}|{SHARING}|{GIVING}|{COLLECTING}|{ALLOWING}|{USING}|loan|lend|publish)\b"
_FILLER = (
    r"(?:(?!only|merely|simply|necessarily)\w+ly|ever|otherwise|also|now|be|been|and|or|nor|will|shall|do|not|never|away|out|on|we|"
    r"in the (?:business|practice) of|(?:under|for|in|at) any \w+)\b"
)
_VERBS = rf"(?P<verbs>(?:(?:[ ,/]{{1,2}}{_FILLER}){{0,6}}[ ,/]{{1,2}}{_VERB}){{1,8}})"
_NEGATION = (
    r"\b(?:(?:policy|practice|promise|pledge) (?:is )?(?:not|never) to|not (?:our|the) (?:practice|policy)(?: of \S+)? "
    r"to|not|never|no longer|neither (?:\w+ ){1,2}nor(?: [\w-]+){1,4}?|neither|cannot|nor|refuse to|"
    r"under no circumstances?|at no time|in no (?:case|event))|n't"
)
_NEGATED = re.compile(rf"(?:{_NEGATION})\b{_VERBS}", re.IGNORECASE)
# "We share no data", "no data is shared", "no advertiser receives it", "it never leaves", "there are no trackers".
_VERB_THEN_NO = re.compile(rf"{_VERBS} (?:no|none of|nothing)\b", re.IGNORECASE)
_NO_THEN_VERB = re.compile(
    rf"\b(?:no|none of|nothing|neither)\b[^.;]{{0,140}}? (?:is|are|will|shall|gets?){_VERBS}", re.IGNORECASE
)
_NO_RECIPIENT = words(
    r"(?:no(?:body| one) (?:else|outside(?: \w+){1,3})|no (?:third[ -]part|advertis|outside|other compan)\w+(?: \w+)?)"
    r"(?: ever| can| will| may| is (?:allowed|permitted) to){0,3} "
    r"(?:receive|get|see|collect|track|follow|set|ha(?:ve|s) access)s?"
)
_KEPT_IN = words(
    r"(?:never|not) leaves?|stays? (?:with (?:us|me)|on your \w+)|to ourselves|"
    r"(?:to|with) (?:no one|nobody)(?! (?:but|except))"
)
_NO_TRACKERS = words(
    r"(?:no|without(?: any)?|free (?:of|from)) (?:(?:ads|advertising|analytics),? (?:or |and )?(?:no )?)?"
    r"(?:(?:third[ -]party|advertising|tracking|analytics|outside|external) (?:or |and )?){0,3}"
    r"(?:trackers?|tracking(?! (?:number|of))|(?<=[yg] )(?:cookies|pixels|scripts)|analytics|ad (?:networks|pixels))"
)

_CLAUSE_END = re.compile(
    r"[;\u2013\u2014]|\b(?:but|however|although|though|except|unless|other than|apart from|without|because|instead)\b"
    r"|(?:,|\band|\bso) (?:we|it|they|you)\b",
    re.IGNORECASE,
)
# What comes before a negation that is a condition, a wish, an instruction or a quoted name, and so promises nothing.
_NO_PROMISE = re.compile(
    r"(?:\b(?:if|should|whether|prefer|request|ask|like|must|ensure|assure|guarantee|when you)\b[^,;]{0,70}"
    r"|\b(?:you|users|who)(?: do| have| will| can)?(?: \w+ly)? ?"
    r"|\b(?:please|which|that) do(?:es)? |\b(?:to|may|might) "
    r"|[\"\u201c](?:do )?|^do )$",
    re.IGNORECASE,
)
_ABOUT_SOMETHING_ELSE = re.compile(
    r"(?<!parties do not )\bha(?:ve|s)(?: no| any)? (?:access|control)|(?<!stays )(?<!stay )with us$"
    r"|not track\W+(?:signal|request|header|setting|option|feature)",
    re.IGNORECASE,
)
_ANY_NEGATION = words(
    r"(?:not|cannot|never|no|nor|forbids?|prohibits?|\w+n['\u2019]t)(?! (?:limited|only|just|longer than|more than))"
)
_PARTICIPLE = words(r"\w+ed|sold|given|sent|kept|made")


class Clause(NamedTuple):
    verbs: str
    start: int
    end: int
    # The words for what the verbs act on.
    object: str


def negated_clauses(sentence: str) -> Iterator[Clause]:
    sentence = sentence.replace("\u2019", "'")
    for clause in _clauses(sentence):
        if not _ABOUT_SOMETHING_ELSE.search(sentence[: clause.end].rstrip("."), max(0, clause.start - 6)):
            yield clause


def clause_spans(sentence: str) -> list[tuple[int, int]]:
    cuts = [0, *(match.start() for match in _CLAUSE_END.finditer(sentence)), len(sentence)]
    return [(start, end) for start, end in pairwise(cuts) if start < end]


def negated_stretches(sentence: str) -> Iterator[tuple[int, int]]:
    """From each negation, whatever its verb, to the end of its clause."""
    for match in _ANY_NEGATION.finditer(sentence):
        boundary = _CLAUSE_END.search(sentence, match.end())
        yield match.start(), boundary.start() if boundary else len(sentence)


def _clauses(sentence: str) -> Iterator[Clause]:
    boundaries = list(_CLAUSE_END.finditer(sentence))

    def end_after(position: int) -> int:
        return next((each.start() for each in boundaries if each.start() >= position), len(sentence))

    def start_before(position: int) -> int:
        return max((each.end() for each in boundaries if each.end() <= position), default=0)

    for match in _NEGATED.finditer(sentence):
        lead, end = sentence[max(0, match.start() - 80) : match.start()], end_after(match.end())
        is_a_name = match[0].istitle() and not lead.endswith(("We ", "We Do ", "We Will "))  # As in "Do Not Track".
        if _NO_PROMISE.search(lead) or is_a_name:
            continue
        if _PARTICIPLE.search(match["verbs"]) and not lead.endswith(("have ", "has ")):
            start = start_before(match.start())
            yield Clause(match["verbs"], start, end, f"{sentence[start : match.start()]} it")
        else:
            yield Clause(match["verbs"], match.start(), end, sentence[match.end() : end])
    for match in _VERB_THEN_NO.finditer(sentence):
        end = end_after(match.end())
        yield Clause(match["verbs"], match.start(), end, sentence[match.end("verbs") : end])
    for match in _NO_THEN_VERB.finditer(sentence):
        yield Clause(match["verbs"], match.start(), end_after(match.end()), match[0])
    for match in _NO_RECIPIENT.finditer(sentence):
        end = end_after(match.end())
        yield Clause("allow", match.start(), end, sentence[match.start() : end])
    for match in _KEPT_IN.finditer(sentence):
        start = start_before(match.start())
        yield Clause("share", start, end_after(match.end()), sentence[start : match.start()])
    for match in _NO_TRACKERS.finditer(sentence):
        yield Clause("use", *match.span(), match[0])
