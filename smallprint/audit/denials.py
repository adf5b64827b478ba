"""What the flows of a site's policy say of a flow that was seen: whether one is to its party, or a denial covers it."""

import re
from dataclasses import dataclass

from smallprint.audit.result import Purpose
from smallprint.audit.traffic.visit import Consent
from smallprint.read.predicates import TRACKING_TYPES, best_of, is_handed_over, is_tracking
from smallprint.read.reading import Quote, Reading, Statement, place_of
from smallprint.read.vocabulary import DENIALS, PURPOSES, RECIPIENTS, TYPES

_RECIPIENT_FOR: dict[Purpose, str] = {"advertising": "advertisers", "analytics": "analytics_providers"}
# An advertising or analytics company may be called either of these.
_LOOSE_RECIPIENTS = {"partners", "service_providers"}
_GENERIC = "generic_personal"
# The reader's own thresholds weigh a miss and a false flow alike. Here one false flow among a policy's hundreds would
# excuse a tracker or, worse, accuse the site. These higher scores were chosen on the benchmark's development sites.
_SURE_OF_A_FLOW, _SURE_OF_A_DENIAL = 0.6, 0.75


@dataclass(frozen=True)
class SeenFlow:
    """Types of data that go to one third party."""

    data_types: tuple[str, ...]
    is_tracker: bool
    purpose: Purpose | None
    domain: str
    owner: str | None
    # The visits in which it was seen. None stands for a HAR file, whose consent is not known.
    visits: frozenset[Consent | None]

    @property
    def is_tracking(self) -> bool:
        return self.data_types == TRACKING_TYPES

    @property
    def is_without_consent(self) -> bool:
        return not self.visits.isdisjoint({"before", "refused"})

    @property
    def is_only_after_consent(self) -> bool:
        return self.visits == {"accepted"}

    @property
    def possible_purposes(self) -> list[Purpose]:
        return [self.purpose] if self.purpose else list(_RECIPIENT_FOR)


@dataclass(frozen=True)
class NotCovered:
    """Why a denial does not cover a flow, and the sentence that outweighs it, if that is why."""

    reason: str
    statement: Quote | None = None


ALSO_ALLOWED = "the policy also allows for this"
ONLY_AFTER_CONSENT = NotCovered("it has an exception, and the party was loaded only after consent")


def denials_about(site: Reading, flow: SeenFlow, in_general: bool) -> list[Statement]:
    """The denials of the flow's types, and with `in_general` those of all personal information."""
    types = {*flow.data_types, *(TYPES[each].part_of for each in flow.data_types)}
    if in_general:
        types.add(_GENERIC)

    def is_meant(statement: Statement) -> bool:
        # "We do not track you" denies a tracker too. "We do not log IP addresses" speaks only for the site.
        if statement["practice"] == "not_collected":
            return flow.is_tracking and statement["data_type"] != "ip_and_device_ids"
        return statement["practice"] in DENIALS

    return [each for each in site["statements"] if each["data_type"] in types and is_meant(each)]


def why_not_covered(denial: Statement, flow: SeenFlow, site: Reading) -> NotCovered | None:
    """Whether a denial covers particular data that a party gets. None means that it does."""
    if limit := own_limit(denial, flow):
        return limit
    # Even a flow that the model is unsure of is doubt enough not to accuse the site.
    if other := best_of(each for each in site["statements"] if _outweighs(each, denial, flow)):
        return NotCovered(ALSO_ALLOWED, other)
    if denial["score"] < _SURE_OF_A_DENIAL:
        return NotCovered("the model is not sure that it is a denial")
    return None


def own_limit(denial: Statement, flow: SeenFlow) -> NotCovered | None:
    """What in the denial itself keeps it from covering the flow."""
    # California's "sharing" for targeted advertising is read as a sale, and is what an advertising tracker does.
    if denial["practice"] == "not_sold" and not (flow.purpose == "advertising" and flow.purpose in denial["purposes"]):
        return NotCovered("it only promises not to sell")
    if "open_exception" in denial["marks"]:
        return NotCovered("it has an open-ended exception")
    if _is_limited(denial) and not _is_about(denial, flow):
        limits = [RECIPIENTS[each].lower() for each in denial["recipients"]]
        limits += [PURPOSES[each] for each in denial["purposes"]]
        return NotCovered(f"it is only about {', '.join(limits)}")
    if denial["qualified"] and not flow.is_tracker:
        return NotCovered("it has an exception, which may be for those who work for the site")
    if denial["qualified"] and flow.is_only_after_consent:
        return ONLY_AFTER_CONSENT
    return None


def has_flow_to(site: Reading, flow: SeenFlow) -> bool:
    """Whether any data goes to others for the tracker's purpose, or to recipients of its kind."""
    return any(
        purpose in each["purposes"] or _RECIPIENT_FOR[purpose] in each["recipients"]
        for each in _sure_flows(site)
        if _passes_on(each, flow)
        for purpose in flow.possible_purposes
    )


def flow_naming(site: Reading, flow: SeenFlow) -> Statement | None:
    return best_of(each for each in _sure_flows(site) if _passes_on(each, flow) and _names(each, flow))


def _sure_flows(site: Reading) -> list[Statement]:
    return [each for each in site["statements"] if each["score"] >= _SURE_OF_A_FLOW]


def _discloses_plainly(statement: Statement, flow: SeenFlow) -> bool:
    """It names the party or its kind of recipient, or says that others track for its purpose."""
    if not flow.is_tracker:
        return _names(statement, flow) or _is_about(statement, flow)
    is_of_its_kind = any(_RECIPIENT_FOR[each] in statement["recipients"] for each in flow.possible_purposes)
    return is_of_its_kind or (is_tracking(statement) and _may_be_about(statement, flow)) or _names(statement, flow)


def _discloses_in_general(statement: Statement, flow: SeenFlow) -> bool:
    """Some data goes to others for the tracker's purpose, as in a list of what vendors are hired for."""
    if not (flow.is_tracker and _may_be_about(statement, flow)):
        return False
    if "advertising" in statement["purposes"] and "advertising" in flow.possible_purposes:
        return True
    # The purpose `analytics` takes in all research, such as a partner's own or a named vendor's surveys.
    recipients = statement["recipients"]
    return (not recipients or "service_providers" in recipients) and not statement["names"]


def _passes_on(statement: Statement, flow: SeenFlow) -> bool:
    # "Google Analytics gathers anonymous statistics" discloses analytics. Aggregates for advertisers hide ad tracking.
    return is_handed_over(statement) or (statement["practice"] == "shared" and flow.purpose == "analytics")


def _outweighs(statement: Statement, denial: Statement, flow: SeenFlow) -> bool:
    """Whether it shows that the denial was not meant for this flow. It must be as specific as the denial."""
    if not _passes_on(statement, flow) or ("by_choice" in statement["marks"] and flow.is_without_consent):
        return False
    if place_of(statement) != place_of(denial) and statement["data_type"] not in flow.data_types:
        return False
    if _discloses_plainly(statement, flow):
        return True
    if _is_limited(denial):
        return False
    if not _is_limited(statement):
        return statement["data_type"] in {denial["data_type"], *flow.data_types} - {_GENERIC}
    # An analytics company may be one of "those who help us run the site", and an ad network works for itself.
    return _discloses_in_general(statement, flow) or (_goes_to_any_vendor(statement) and flow.purpose != "advertising")


def _goes_to_any_vendor(statement: Statement) -> bool:
    is_for_the_service = not statement["purposes"] or "basic_service" in statement["purposes"]
    is_open = statement["data_type"] == _GENERIC and not statement["names"]
    return "service_providers" in statement["recipients"] and is_for_the_service and is_open


def _is_limited(statement: Statement) -> bool:
    return bool(statement["recipients"] or statement["purposes"])


def _is_about(statement: Statement, flow: SeenFlow) -> bool:
    """Whether its recipients or purposes are the party's. For a tracker of unknown purpose, both kinds must be."""
    if flow.is_tracker:
        return all(_is_about_kind(statement, each) for each in flow.possible_purposes)
    recipients = statement["recipients"]
    return "service_providers" in recipients or (not recipients and "basic_service" in statement["purposes"])


def _may_be_about(statement: Statement, flow: SeenFlow) -> bool:
    if flow.is_tracker:
        return any(_is_about_kind(statement, each) for each in flow.possible_purposes)
    return _is_about(statement, flow)


def _is_about_kind(statement: Statement, purpose: Purpose) -> bool:
    recipients = statement["recipients"]
    may_be_any = not recipients or not _LOOSE_RECIPIENTS.isdisjoint(recipients)
    return _RECIPIENT_FOR[purpose] in recipients or (purpose in statement["purposes"] and may_be_any)


def _names(statement: Statement, flow: SeenFlow) -> bool:
    """By its domain or its owner. "Google Fonts", or Google as a mail provider, does not name Google's advertising."""
    if _is_limited(statement):
        is_about_another = not _may_be_about(statement, flow)
    else:
        is_about_another = statement["data_type"] not in (*flow.data_types, _GENERIC)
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
