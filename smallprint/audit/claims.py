"""What a policy's statements commit it to."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass

from smallprint.audit.audience import about_own_people
from smallprint.audit.result import Purpose
from smallprint.read.lexicon import mentions
from smallprint.read.negation import negated_stretches, words
from smallprint.read.reading import Reading, Statement
from smallprint.read.sentences import sentence_spans

TRACKING_TYPES = ("cookies", "online_activities", "ip_and_device_ids")
USES: dict[Purpose, re.Pattern[str]] = {
    "advertising": re.compile(r"advertis|\bads?\b|(?<!direct )market(ing|ers)|retarget", re.I),
    "analytics": re.compile(r"analytic|analy[sz]e|statistic|audience measur|heatmap|session replay", re.I),
}

_AFFIRMED = ("collected", "shared")
_OFTEN_PARAPHRASED = (*TRACKING_TYPES, "computer_information")
_HINTS = {
    "location": words(r"city|town|country|region|post(?:al )?code|zip|geo\w+|located"),
    "contact": words(r"e-?mails?|(?:tele)?phone"),
    "financial": words(r"cards?|payments?"),
    "demographic": words(r"ages?|sex"),
    "health": words(r"health|medical"),
    "user_profile": words(r"profiles?"),
    "social_media": words(r"social"),
    "survey": words(r"surveys?|polls?|questionnaires?"),
}
_NEGATION = re.compile(r"\b(not?|never|nor|none|neither|nothing|nobody)\b|n['\u2019]t", re.I)
_NO_TRACKING = re.compile(r"(not|never|n['\u2019]t) track (you|(our |its )?(visitors|users|readers))\b", re.I)
_ANY_THIRD_PARTY = re.compile(r"third.part", re.I)
_SELLING = re.compile(r"\b(sell|sold|sale|rent|trade|lease)", re.I)
_MORE_THAN_SELLING = re.compile(
    r"\b(shar|disclos|giv|pass|transfer|provid(e|ing)\b|releas|send|hand|allow|permit|let\b|track|cookie)", re.I
)
_EXCEPTION = re.compile(
    r"\b(except|unless|other than|apart from|aside from|beyond|save (as|for|where)|without)\b", re.I
)
_NAMED_HELPER = re.compile(r"\b(payment|card|delivery|shipping|hosting|e-?mail) (service )?\w+", re.I)
_OPEN_ENDED = re.compile(
    r"describ|set (out|forth)|listed|explained|below|above|following|this (privacy )?(policy|notice|statement)|:$"
    r"|partner|provider|vendor|processor|contractor|supplier|\bagent|on our behalf|help us|assist",
    re.I,
)
_ANYONE = re.compile(r"anyone|anybody|\bother (third|compan|part|organi)|\b(and|or|nor|no) ([\w-]+ ){0,2}track", re.I)


@dataclass(frozen=True)
class Denial:
    data_type: str
    sentence: str
    qualified: bool
    about_advertising: bool

    def covers(self, is_tracker: bool, purpose: Purpose | None) -> bool:
        """Whether the promise holds for a party of this kind, once its limits and exceptions are allowed for."""
        promise, exception = _split_at_exception(self.sentence)
        if _SELLING.search(promise) and not _MORE_THAN_SELLING.search(promise):
            return False
        if exception:
            # Exceptions for the law, consent or a payment provider leave no room for a tracker.
            excepted = _uses_named(exception)
            if not is_tracker or _OPEN_ENDED.search(_NAMED_HELPER.sub("", exception)):
                return False
            if excepted and purpose in (*excepted, None):
                return False
        uses = _uses_named(promise)
        if uses == {"advertising"} and not self.about_advertising:  # "We show no ads, and share no data."
            uses = set()
        limited = self.qualified and not exception
        if uses and (limited or not _ANYONE.search(promise)):
            return is_tracker and (purpose in uses or len(uses) == len(USES))
        return not limited


def _split_at_exception(sentence: str) -> tuple[str, str]:
    if not (match := _EXCEPTION.search(sentence)):
        return sentence, ""
    if _NEGATION.search(sentence, 0, match.start()):
        return sentence[: match.start()], sentence[match.start() :]
    exception, _, promise = sentence[match.start() :].partition(",")
    return promise, exception


def sentence_of(reading: Reading, statement: Statement) -> str:
    return reading["segments"][statement["segment"]]["text"][statement["start"] : statement["end"]]


def _uses_named(text: str) -> set[str]:
    return {use for use, pattern in USES.items() if pattern.search(text)}


def purposes_of(reading: Reading, statement: Statement) -> set[str]:
    """Where a sentence names advertising or analytics, that settles which of the two it is about."""
    sentence, given = sentence_of(reading, statement), set(statement["purposes"])
    named = _uses_named(_NEGATION.split(sentence, maxsplit=1)[0])  # "..., and never for advertising."
    return given.difference(USES) | named if named else given


def commonest_use(reading: Reading) -> Purpose | None:
    """Which of advertising and analytics a policy speaks of more, other than to deny it."""
    texts = [segment["text"] for segment in reading["segments"]]
    affirmed = [
        _NEGATION.split(text[start:end], maxsplit=1)[0] for text in texts for start, end in sentence_spans(text)
    ]
    counts = {use: sum(bool(pattern.search(each)) for each in affirmed) for use, pattern in USES.items()}
    return max(counts, key=counts.__getitem__) if any(counts.values()) else None


def denials(reading: Reading) -> Iterator[Denial]:
    for each in reading["statements"]:
        sentence, limits = sentence_of(reading, each), (each["qualified"], "advertising" in each["purposes"])
        if each["practice"] == "denied":
            yield Denial(each["data_type"], sentence, *limits)
        elif each["practice"] == "not_collected" and _NO_TRACKING.search(sentence):
            yield Denial("cookies", sentence, *limits)


def discloses(
    reading: Reading, data_types: Collection[str], names: re.Pattern[str], is_tracker: bool, purpose: Purpose | None
) -> bool:
    """Whether a site owns up to such a party: by name, or by what it is for. That outweighs a broader denial."""
    denying = {denial.sentence for denial in denials(reading)}
    about_tracking = not set(TRACKING_TYPES).isdisjoint(data_types)
    for statement in reading["statements"]:
        if statement["practice"] not in _AFFIRMED or (sentence := sentence_of(reading, statement)) in denying:
            continue
        text, of_this_type = reading["segments"][statement["segment"]]["text"], statement["data_type"] in data_types
        sentences = (text[start:end] for start, end in sentence_spans(text))
        named = any(names.search(each) and not _NEGATION.search(each) for each in sentences)
        purposes = purposes_of(reading, statement)
        uses = purposes.intersection(USES)
        if not is_tracker:
            fits = not uses
        elif purposes:
            fits = purpose in uses if purpose else bool(uses)
        else:
            fits = bool(_ANY_THIRD_PARTY.search(sentence))
        by_others = statement["practice"] == "shared" or _ANY_THIRD_PARTY.search(sentence)
        # Beside a denial, the classifier may pin a practice on a sentence that says nothing.
        fits &= bool(mentions(sentence) or _uses_named(sentence) or _ANY_THIRD_PARTY.search(sentence))
        if (named and (of_this_type or about_tracking)) or (of_this_type and by_others and fits):
            return True
    return False


def about_visitors(reading: Reading) -> list[Statement]:
    """What a third party takes or passes on, less what it says of its own customers and staff."""
    own = set(about_own_people(reading))
    return [
        each
        for each in reading["statements"]
        if each["practice"] in _AFFIRMED
        and (each["segment"], each["start"]) not in own
        and _is_owned_up_to(reading, each)
    ]


def _is_owned_up_to(reading: Reading, statement: Statement) -> bool:
    """A finding quotes its sentence, so a reader must be able to see the type of data in it."""
    sentence, data_type = sentence_of(reading, statement), statement["data_type"]
    negated = list(negated_stretches(sentence))
    if starts := [start for name, start, _ in mentions(sentence) if name == data_type]:
        return any(all(not first <= start < last for first, last in negated) for start in starts)
    is_hinted = data_type in _HINTS and bool(_HINTS[data_type].search(sentence))
    return (is_hinted or data_type in _OFTEN_PARAPHRASED) and not negated
