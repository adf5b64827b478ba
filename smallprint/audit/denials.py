"""What a site's policy says of a flow that was seen: whether it owns up to it, and whether a denial covers it."""

import re
from dataclasses import dataclass

from smallprint.audit.result import Purpose
from smallprint.read.predicates import TRACKING_TYPES, best_of, is_handed_over, is_tracking
from smallprint.read.reading import Reading, Statement
from smallprint.read.vocabulary import DENIALS, PURPOSES, RECIPIENTS, TYPES

_RECIPIENT_FOR: dict[Purpose, str] = {"advertising": "advertisers", "analytics": "analytics_providers"}
# An advertising or analytics company may be called either of these.
_LOOSE_RECIPIENTS = {"partners", "service_providers"}


@dataclass(frozen=True)
class SeenFlow:
    """Types of data that go to one third party."""

    data_types: tuple[str, ...]
    is_tracker: bool
    purpose: Purpose | None
    domain: str
    owner: str | None
    only_after_accepting: bool

    @property
    def is_tracking(self) -> bool:
        return self.data_types == TRACKING_TYPES


@dataclass(frozen=True)
class Excuse:
    """Why a denial does not cover a flow, and the sentence that outweighs it, if that is why."""

    reason: str
    statement: Statement | None = None


def denials_about(site: Reading, flow: SeenFlow, in_general: bool) -> list[Statement]:
    """The denials of the flow's types, and with `in_general` those of all personal information."""
    types = {*flow.data_types, *(TYPES[each].part_of for each in flow.data_types)}
    if in_general:
        types.add("generic_personal")

    def is_meant(statement: Statement) -> bool:
        # "We do not track you" denies a tracker too. "We do not log IP addresses" speaks only for the site.
        if statement["practice"] == "not_collected":
            return flow.is_tracking and statement["data_type"] != "ip_and_device_ids"
        return statement["practice"] in DENIALS

    return [each for each in site["statements"] if each["data_type"] in types and is_meant(each)]


def excuse_for(denial: Statement, flow: SeenFlow, site: Reading) -> Excuse | None:
    """The one rule for whether a denial covers a flow. None means that it does."""
    if denial["practice"] == "not_sold":
        return Excuse("it only promises not to sell")
    if "open_exception" in denial["marks"]:
        return Excuse("it has an open-ended exception")
    if (denial["recipients"] or denial["purposes"]) and not _speaks_of(denial, flow):
        limits = [RECIPIENTS[each].lower() for each in denial["recipients"]]
        limits += [PURPOSES[each] for each in denial["purposes"]]
        return Excuse(f"it is only about {', '.join(limits)}")
    if denial["qualified"] and not flow.is_tracker:
        return Excuse("it has an exception, which may be for those who work for the site")
    if denial["qualified"] and flow.only_after_accepting:
        return Excuse("it has an exception, and the party was loaded only after consent")
    if admission := best_of(each for each in site["statements"] if _outweighs(each, denial, flow)):
        return Excuse("the policy also owns up to this", admission)
    return None


def disclosure_of(site: Reading, flow: SeenFlow) -> Statement | None:
    """A flow to this party by name, or to recipients of its kind."""
    return best_of(each for each in site["statements"] if _discloses(each, flow))


def _discloses(statement: Statement, flow: SeenFlow) -> bool:
    if statement["practice"] not in ("shared", "sold"):
        return False
    # "Google Analytics gathers anonymous statistics" discloses analytics. Aggregates for advertisers hide ad tracking.
    if not is_handed_over(statement) and flow.purpose != "analytics":
        return False
    # In California, letting advertisers track is a sale.
    is_sale_of_tracking = statement["practice"] == "sold" and is_tracking(statement) and flow.purpose != "analytics"
    return _names(statement, flow) or _speaks_of(statement, flow, vaguely=True) or is_sale_of_tracking


def _outweighs(statement: Statement, denial: Statement, flow: SeenFlow) -> bool:
    """Whether the statement shows that the denial was not meant for this flow."""
    if statement["practice"] == "collected":
        if denial["practice"] != "not_collected" or not is_tracking(statement):
            return False
        return denial["data_type"] == "generic_personal" or flow.purpose in statement["purposes"]
    is_exception = (statement["segment"], statement["start"]) == (denial["segment"], denial["start"])
    if is_exception and statement["practice"] == "shared" and flow.purpose != "advertising":
        # "...except with our service providers" leaves room for analytics, and "...with our carrier" does not.
        return _discloses(statement, flow) or (
            "service_providers" in statement["recipients"] and not statement["purposes"]
        )
    if not (flow.is_tracking or statement["data_type"] in flow.data_types):
        return False
    to_anyone = is_handed_over(statement) and not (statement["recipients"] or statement["purposes"])
    # "Third parties may set cookies" owns up to trackers, and "others may see your IP address" does not.
    fitting = ("cookies", "online_activities") if flow.is_tracking else flow.data_types
    return _discloses(statement, flow) or (to_anyone and statement["data_type"] in fitting)


def _speaks_of(statement: Statement, flow: SeenFlow, vaguely: bool = False) -> bool:
    """Whether its recipients or purposes are the party's. A tracker of unknown purpose `vaguely` fits either kind."""
    recipients, purposes = set(statement["recipients"]), set(statement["purposes"])
    if not flow.is_tracker:
        return "service_providers" in recipients or (not recipients and "basic_service" in purposes)
    may_be_any = not recipients or bool(recipients & _LOOSE_RECIPIENTS)
    fits = [
        recipient in recipients or (purpose in purposes and may_be_any)
        for purpose, recipient in _RECIPIENT_FOR.items()
        if flow.purpose in (purpose, None)
    ]
    return any(fits) if vaguely else all(fits)


def _names(statement: Statement, flow: SeenFlow) -> bool:
    """By its domain or its owner. "Google Fonts", or Google as a mail provider, does not name Google's advertising."""
    is_about_another = (statement["recipients"] or statement["purposes"]) and not _speaks_of(statement, flow, True)
    label, owner = "".join(_words(flow.domain)), _beginnings(_words(flow.owner or ""))
    for words in map(_words, statement["names"]):
        names_domain, names_owner = label in _beginnings(words), "".join(words) in owner
        if (names_domain and label not in owner) or ((names_domain or names_owner) and not is_about_another):
            return True
    return False


def _words(name: str) -> list[str]:
    """`ad-nimbus.example`, Ad Nimbus and AdNimbus are the same once their words are joined."""
    return re.findall(r"[^\W_]+", name.lower().removeprefix("www.").partition(".")[0])


def _beginnings(words: list[str]) -> set[str]:
    return {"".join(words[:length]) for length in range(1, len(words) + 1)}
