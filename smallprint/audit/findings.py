"""Where a site's policy and a third party disagree."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from smallprint.audit.denials import SeenFlow, denials_about, excuse_for
from smallprint.audit.parties import Classified, Party
from smallprint.audit.result import Evidence, Finding, Rule
from smallprint.read.predicates import TRACKING_TYPES, best_of, is_affirmed
from smallprint.read.reading import Reading, Statement, quoted
from smallprint.read.vocabulary import DATA_TYPES, VAGUE_TYPES

# All that a request for a file hands over, whatever else its host's policy covers.
_SENT_WITH_ANY_REQUEST = ("ip_and_device_ids", "computer_information")
_SEEN_BY_A_SCRIPT = (*_SENT_WITH_ANY_REQUEST, "cookies", "online_activities", "location")


@dataclass(frozen=True)
class Suspect:
    """A third party, with all that is known of it. A reading's `source` is the address of its policy."""

    party: Party
    classified: Classified
    owner: str | None
    reading: Reading | None

    def flow(self, *data_types: str) -> SeenFlow:
        names = tuple(filter(None, [self.party.domain, self.owner]))
        return SeenFlow(data_types, self.classified.role == "tracker", self.classified.purpose, names)


def find(site: Reading, suspects: Sequence[Suspect]) -> list[Finding]:
    """Contradictions first. Domains of one owner share a finding."""
    merged: dict[object, Finding] = {}
    for suspect in suspects:
        for finding in _findings(site, suspect) if suspect.classified.role != "same_owner" else ():
            key = suspect.owner or suspect.party.domain, finding["rule"], tuple(finding["data_types"])
            if (first := merged.setdefault(key, finding)) is not finding:
                first["domains"] += finding["domains"]
                first["evidence"] += [each for each in finding["evidence"] if each not in first["evidence"]]
    return sorted(merged.values(), key=lambda finding: finding["kind"] == "gap")


def _findings(site: Reading, suspect: Suspect) -> Iterator[Finding]:
    def broken(flow: SeenFlow) -> Statement | None:
        denials = denials_about(site, flow, in_general=flow.is_tracking)
        return best_of(each for each in denials if not excuse_for(each, flow, site))

    taken = _taken(suspect)
    accounted_for = {"cookies"}  # A denial of cookies is about tracking, which is the first rule's business.
    if suspect.classified.role == "tracker" and (denial := broken(suspect.flow(*TRACKING_TYPES))):
        accounted_for |= set(TRACKING_TYPES)
        request = suspect.party.requests[0]
        seen = Evidence(source="request", url=request.url, text=f"{request.method} {request.url}")
        admitted = [taken[each] for each in TRACKING_TYPES if each in taken][:1]
        denied = "sharing" if denial["data_type"] in VAGUE_TYPES else "third-party tracking"
        summary = f"The site denies {denied}, but loads the tracker {suspect.party.domain}: {suspect.classified.why}."
        evidence = [*_site_says(site, [denial]), seen, *_party_says(suspect, admitted)]
        yield _finding("tracker_despite_denial", suspect, [], summary, evidence)

    denials = {each: denial for each in taken if each not in accounted_for and (denial := broken(suspect.flow(each)))}
    if types := list(denials):
        summary = f"{suspect.party.domain} says it collects what the site says it does not share: {_listed(types)}."
        evidence = [*_site_says(site, denials.values()), *_party_says(suspect, map(taken.__getitem__, types))]
        yield _finding("collects_denied_data", suspect, types, summary, evidence)

    if types := [each for each in taken if each not in site["mentioned"]]:
        summary = f"{suspect.party.domain} collects or passes on what the site never mentions: {_listed(types)}."
        yield _finding("unmentioned_data", suspect, types, summary, _party_says(suspect, map(taken.__getitem__, types)))


def _taken(suspect: Suspect) -> dict[str, Statement]:
    """The party's own statement for each type of data that it can get from this page."""
    said = list(filter(is_affirmed, suspect.reading["statements"])) if suspect.reading else []
    types = _SENT_WITH_ANY_REQUEST if suspect.classified.role == "host" else _SEEN_BY_A_SCRIPT
    best = {name: best_of(each for each in said if each["data_type"] == name) for name in sorted(types)}
    return {name: statement for name, statement in best.items() if statement}


def _site_says(site: Reading, statements: Iterable[Statement]) -> list[Evidence]:
    sentences = dict.fromkeys(quoted(site, each) for each in statements)
    return [Evidence(source="site_policy", url=site["source"], text=sentence) for sentence in sentences]


def _party_says(suspect: Suspect, statements: Iterable[Statement]) -> list[Evidence]:
    if not (reading := suspect.reading):
        return []
    sentences = dict.fromkeys(quoted(reading, statement) for statement in statements)
    return [Evidence(source="party_policy", url=reading["source"], text=sentence) for sentence in sentences]


def _listed(data_types: Iterable[str]) -> str:
    names = (DATA_TYPES.get(each, each) for each in data_types)
    return ", ".join(name if name[1].isupper() else name[0].lower() + name[1:] for name in names)


def _finding(rule: Rule, suspect: Suspect, data_types: list[str], summary: str, evidence: list[Evidence]) -> Finding:
    return Finding(
        kind="gap" if rule == "unmentioned_data" else "contradiction",
        rule=rule,
        party=suspect.party.domain,
        domains=[suspect.party.domain],
        data_types=data_types,
        summary=summary,
        evidence=evidence,
    )
