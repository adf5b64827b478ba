"""The rules: what each third party was seen to do, held against the site's policy."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from smallprint.audit.denials import NotCovered, SeenFlow, denials_about, disclosure_of, why_not_covered
from smallprint.audit.parties import Party
from smallprint.audit.result import Rule
from smallprint.audit.roles import Classified
from smallprint.audit.traffic.personal_data import PERSONAL_DATA
from smallprint.audit.traffic.visit import Request
from smallprint.read.predicates import TRACKING_TYPES, best_of, is_affirmed
from smallprint.read.reading import Reading, Statement
from smallprint.read.vocabulary import TYPES, VAGUE_TYPES

# A party's policy covers all of its products. Only these types, and what was seen to be sent, can come from this page.
_SENT_WITH_ANY_REQUEST = ("ip_and_device_ids", "computer_information")
SEEN_BY_A_SCRIPT = (*_SENT_WITH_ANY_REQUEST, "cookies", "online_activities", "location")
_OUT_OF_REACH = NotCovered("the party was not seen to get such data from this page, though its policy names it")


@dataclass(frozen=True)
class Suspect:
    """A third party, with all that is known of it. A reading's `source` is the address of its policy."""

    party: Party
    classified: Classified
    owner: str | None
    reading: Reading | None

    def flow(self, data_types: Sequence[str], requests: Sequence[Request]) -> SeenFlow:
        return SeenFlow(
            data_types=tuple(data_types),
            is_tracker=self.classified.role == "tracker",
            purpose=self.classified.purpose,
            domain=self.party.domain,
            owner=self.owner,
            visits=frozenset(each.consent for each in requests),
        )


@dataclass(frozen=True)
class Lead:
    """One rule that applies to one domain, with what it rests on."""

    rule: Rule
    suspect: Suspect
    data_types: Sequence[str] = ()
    requests: Sequence[Request] = ()
    # The site's denials that it breaks, and what the party's own policy admits.
    denials: Sequence[Statement] = ()
    admissions: Sequence[Statement] = ()


@dataclass
class Inquiry:
    """Applies the rules to one party, and notes the denials that it had to set aside."""

    site: Reading | None
    suspect: Suspect
    set_aside: list[tuple[Statement, NotCovered]] = field(default_factory=list)

    def leads(self) -> Iterator[Lead]:
        suspect, tracking = self.suspect, self.suspect.classified.tracking
        if after_refusal := [each for each in tracking if each.consent == "refused"]:
            yield Lead("tracker_after_refusal", suspect, requests=after_refusal)

        sent_types = []
        if sending := [each for each in suspect.party.requests if each.personal_data]:
            sent_types = sorted({PERSONAL_DATA[kind].data_type for each in sending for kind in each.personal_data})
            denial = self._broken(suspect.flow(sent_types, sending), in_general=True)
            yield Lead("sent_personal_data", suspect, sent_types, sending, [denial] if denial else [])
        if not self.site:
            return

        admitted = self._admitted()
        # A denial of cookies is about tracking, which has its own rule.
        accounted_for = {"cookies", *sent_types}
        if tracking:
            flow = suspect.flow(TRACKING_TYPES, tracking)
            if denial := self._broken(flow, in_general=True):
                accounted_for |= set(TRACKING_TYPES)
                admissions = [admitted[each] for each in TRACKING_TYPES if each in admitted][:1]
                yield Lead("tracker_despite_denial", suspect, (), tracking, [denial], admissions)
            elif not disclosure_of(self.site, flow):
                yield Lead("undisclosed_tracker", suspect, requests=tracking)

        reachable = {*self._within_reach(), *sent_types}
        flows = {each: suspect.flow([each], suspect.party.requests) for each in admitted if each not in accounted_for}
        for data_type in sorted(flows.keys() - reachable) if suspect.classified.role != "host" else ():
            denials = denials_about(self.site, flows[data_type], in_general=False)
            self.set_aside += [(each, _OUT_OF_REACH) for each in denials if each["practice"] == "denied"]
        broken = {each: denial for each in flows if each in reachable and (denial := self._broken(flows[each]))}
        if types := list(broken):
            yield Lead("collects_denied_data", suspect, types, (), list(broken.values()), [admitted[t] for t in types])

        if types := [each for each in admitted if each in reachable and each not in self.site["mentioned"]]:
            yield Lead("unmentioned_data", suspect, types, admissions=[admitted[each] for each in types])

    def _broken(self, flow: SeenFlow, in_general: bool = False) -> Statement | None:
        """The clearest of the site's denials that cover the flow."""
        if not self.site:
            return None
        judged = [(each, why_not_covered(each, flow, self.site)) for each in denials_about(self.site, flow, in_general)]
        if not (broken := best_of(denial for denial, excuse in judged if not excuse)):
            self.set_aside += [(denial, excuse) for denial, excuse in judged if excuse]
        return broken

    def _within_reach(self) -> Sequence[str]:
        if self.suspect.classified.role == "host":
            return _SENT_WITH_ANY_REQUEST
        return (*SEEN_BY_A_SCRIPT, "financial") if self.suspect.classified.takes_payments else SEEN_BY_A_SCRIPT

    def _admitted(self) -> dict[str, Statement]:
        """The party's own best statement for each particular type that it takes without being asked to."""
        by_type: dict[str, list[Statement]] = {}
        for each in filter(is_affirmed, self.suspect.reading["statements"] if self.suspect.reading else []):
            if each["data_type"] not in VAGUE_TYPES and "by_choice" not in each["marks"]:
                by_type.setdefault(TYPES[each["data_type"]].part_of or each["data_type"], []).append(each)
        return {name: best for name in sorted(by_type) if (best := best_of(by_type[name]))}
