"""The rules: what each third party was seen to do, held against the site's policy."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from smallprint.audit.denials import NotCovered, SeenFlow, denials_about, why_not_covered
from smallprint.audit.parties import Party
from smallprint.audit.result import Role, Rule
from smallprint.audit.roles import Classification
from smallprint.audit.tracking import TrackerCheck
from smallprint.audit.traffic.personal_data import PERSONAL_DATA
from smallprint.audit.traffic.visit import Request
from smallprint.read.predicates import TRACKING_TYPES, best_of, is_affirmed
from smallprint.read.reading import Quote, Reading, Stance, Statement
from smallprint.read.vocabulary import TYPES, VAGUE_TYPES

# A party's policy covers all of its products. Only these types, and what was seen to be sent, can come from this page.
_SENT_WITH_ANY_REQUEST = ("ip_and_device_ids", "computer_information")
SEEN_BY_A_SCRIPT = (*_SENT_WITH_ANY_REQUEST, "cookies", "online_activities", "location")
_OUT_OF_REACH = NotCovered("the party was not seen to get such data from this page, though its policy names it")


@dataclass(frozen=True)
class ClassifiedParty:
    """A third party, with all that is known of it. A reading's `source` is the address of its policy."""

    party: Party
    classification: Classification
    owner: str | None
    reading: Reading | None

    @property
    def role(self) -> Role:
        return self.classification.role

    def flow(self, data_types: Sequence[str], requests: Sequence[Request]) -> SeenFlow:
        return SeenFlow(
            data_types=tuple(data_types),
            is_tracker=self.role == "tracker",
            purpose=self.classification.purpose,
            domain=self.party.domain,
            owner=self.owner,
            visits=frozenset(each.consent for each in requests),
        )


@dataclass(frozen=True)
class RuleMatch:
    """One rule that applies to one domain, with what it rests on."""

    rule: Rule
    classified: ClassifiedParty
    data_types: Sequence[str] = ()
    requests: Sequence[Request] = ()
    # The site's denials that it breaks, and what the party's own policy admits.
    denials: Sequence[Statement | Stance] = ()
    admissions: Sequence[Statement] = ()


@dataclass
class PartyCheck:
    """Applies the rules to one party, and notes the denials that it had to set aside."""

    site: Reading | None
    classified: ClassifiedParty
    set_aside: list[tuple[Quote, NotCovered]] = field(default_factory=list)

    def matches(self) -> Iterator[RuleMatch]:
        classified, tracking = self.classified, self.classified.classification.tracking
        if after_refusal := [each for each in tracking if each.consent == "refused"]:
            yield RuleMatch("tracker_after_refusal", classified, requests=after_refusal)

        sent_types = []
        if sending := [each for each in classified.party.requests if each.personal_data]:
            sent_types = sorted({PERSONAL_DATA[kind].data_type for each in sending for kind in each.personal_data})
            denial = self._broken(classified.flow(sent_types, sending), in_general=True)
            yield RuleMatch("sent_personal_data", classified, sent_types, sending, [denial] if denial else [])
        if not self.site:
            return

        admitted = self._admitted()
        # A denial of cookies is about tracking, which has its own rule.
        accounted_for = {"cookies", *sent_types}
        if tracking:
            check = TrackerCheck(self.site, classified.flow(TRACKING_TYPES, tracking))
            if promise := check.broken_promise():
                accounted_for |= set(TRACKING_TYPES)
                admissions = [admitted[each] for each in TRACKING_TYPES if each in admitted][:1]
                yield RuleMatch("tracker_despite_denial", classified, (), tracking, [promise], admissions)
            else:
                self.set_aside += check.set_aside()
                if not check.is_disclosed():
                    yield RuleMatch("undisclosed_tracker", classified, requests=tracking)

        reachable = {*self._within_reach(), *sent_types}
        broken: dict[str, Statement] = {}
        for data_type in sorted(admitted.keys() - accounted_for):
            flow = classified.flow([data_type], classified.party.requests)
            if data_type in reachable:
                if denial := self._broken(flow):
                    broken[data_type] = denial
            elif classified.role != "host":
                denials = denials_about(self.site, flow, in_general=False)
                self.set_aside += [(each, _OUT_OF_REACH) for each in denials if each["practice"] == "denied"]
        if broken:
            admissions = [admitted[each] for each in broken]
            yield RuleMatch("collects_denied_data", classified, list(broken), (), list(broken.values()), admissions)

        if types := [each for each in admitted if each in reachable and each not in self.site["mentioned"]]:
            yield RuleMatch("unmentioned_data", classified, types, admissions=[admitted[each] for each in types])

    def _broken(self, flow: SeenFlow, in_general: bool = False) -> Statement | None:
        """The clearest of the site's denials that cover the flow."""
        if not self.site:
            return None
        judged = [(each, why_not_covered(each, flow, self.site)) for each in denials_about(self.site, flow, in_general)]
        if not (broken := best_of(denial for denial, not_covered in judged if not not_covered)):
            self.set_aside += [(denial, not_covered) for denial, not_covered in judged if not_covered]
        return broken

    def _within_reach(self) -> Sequence[str]:
        if self.classified.role == "host":
            return _SENT_WITH_ANY_REQUEST
        return (*SEEN_BY_A_SCRIPT, "financial") if self.classified.classification.takes_payments else SEEN_BY_A_SCRIPT

    def _admitted(self) -> dict[str, Statement]:
        """The party's own best statement for each particular type that it takes without being asked to."""
        by_type: dict[str, list[Statement]] = {}
        for each in filter(is_affirmed, self.classified.reading["statements"] if self.classified.reading else []):
            if each["data_type"] not in VAGUE_TYPES and "by_choice" not in each["marks"]:
                by_type.setdefault(TYPES[each["data_type"]].part_of or each["data_type"], []).append(each)
        return {name: best for name in sorted(by_type) if (best := best_of(by_type[name]))}
