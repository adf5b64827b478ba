"""Where a site's policy and a third party disagree."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from smallprint.audit.claims import TRACKING_TYPES, Denial, about_visitors, denials, discloses, sentence_of
from smallprint.audit.parties import Classified, Party
from smallprint.audit.result import Evidence, Finding, Rule
from smallprint.read.lexicon import types_in
from smallprint.read.reading import Reading, Statement
from smallprint.read.vocabulary import DATA_TYPES, VAGUE_TYPES

# All that a request for a file hands over, whatever else its host's policy covers.
_SENT_WITH_ANY_REQUEST = ("ip_and_device_ids", "computer_information")
_ALL_YOUR_DATA = re.compile(
    r"\b(your|any|no|none of the|users?'?|visitors?'?) (\w+ )?(data|information)|about (you|visitors|users)|anything",
    re.I,
)


@dataclass(frozen=True)
class Suspect:
    """A third party, with all that is known of it. A reading's `source` is the address of its policy."""

    party: Party
    classified: Classified
    owner: str | None
    reading: Reading | None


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
    is_tracker, purpose = suspect.classified.role == "tracker", suspect.classified.purpose
    names = _names(suspect)
    promises = [denial for denial in denials(site) if denial.covers(is_tracker, purpose)]
    taken = _taken(suspect)
    accounted_for = {"cookies"}  # A denial of cookies is about tracking, which is the first rule's business.

    broken = [denial for denial in promises if _denies_tracking(denial)] if is_tracker else []
    if broken and not discloses(site, TRACKING_TYPES, names, is_tracker, purpose):
        accounted_for |= set(TRACKING_TYPES)
        broken.sort(key=lambda denial: denial.data_type in VAGUE_TYPES)
        request = suspect.party.requests[0]
        seen = Evidence(source="request", url=request.url, text=f"{request.method} {request.url}")
        admitted = [each for each in taken if each["data_type"] in TRACKING_TYPES][:1]
        denied = "sharing" if broken[0].data_type in VAGUE_TYPES else "third-party tracking"
        summary = f"The site denies {denied}, but loads the tracker {suspect.party.domain}: {suspect.classified.why}."
        evidence = [*_site_says(site, broken[:2]), seen, *_party_says(suspect, admitted)]
        yield _finding("tracker_despite_denial", suspect, [], summary, evidence)

    by_type = {denial.data_type: denial for denial in reversed(promises) if denial.data_type not in accounted_for}
    conflicts = [
        each
        for each in taken
        if each["data_type"] in by_type and not discloses(site, [each["data_type"]], names, is_tracker, purpose)
    ]
    if types := [each["data_type"] for each in conflicts]:
        summary = f"{suspect.party.domain} says it collects what the site says it does not share: {_listed(types)}."
        evidence = [*_site_says(site, [by_type[each] for each in types]), *_party_says(suspect, conflicts)]
        yield _finding("collects_denied_data", suspect, types, summary, evidence)

    unmentioned = [each for each in taken if each["data_type"] not in site["mentioned"]]
    if types := [each["data_type"] for each in unmentioned]:
        summary = f"{suspect.party.domain} collects or passes on what the site never mentions: {_listed(types)}."
        yield _finding("unmentioned_data", suspect, types, summary, _party_says(suspect, unmentioned))


def _taken(suspect: Suspect) -> list[Statement]:
    """A statement for each particular type of data that the party may get from this page."""
    if not (reading := suspect.reading):
        return []

    def is_only_implied(statement: Statement) -> bool:
        return statement["data_type"] not in types_in(sentence_of(reading, statement))

    first: dict[str, Statement] = {}
    for statement in sorted(about_visitors(reading), key=is_only_implied):
        data_type = statement["data_type"]
        if data_type not in VAGUE_TYPES and (suspect.classified.role != "host" or data_type in _SENT_WITH_ANY_REQUEST):
            first.setdefault(data_type, statement)
    return [first[data_type] for data_type in sorted(first)]


def _denies_tracking(denial: Denial) -> bool:
    if denial.data_type == "unspecified":  # "We never pass it on" may be about an email address.
        return bool(_ALL_YOUR_DATA.search(denial.sentence))
    return denial.data_type in (*TRACKING_TYPES, "generic_personal")


def _names(suspect: Suspect) -> re.Pattern[str]:
    """Its domain, or its name with a capital: `ad-nimbus.example` is also Ad Nimbus and AdNimbus."""
    domain = suspect.party.domain
    words = [domain.partition(".")[0], *(suspect.owner or "").split()[:1]]
    spellings = ["[ -]?".join(re.findall("[a-z0-9]", word.lower())) for word in words if len(word) > 3]
    return re.compile(rf"\b(?:(?i:{re.escape(domain)})|(?=[A-Z])(?i:{'|'.join(filter(None, spellings)) or '(?!)'}))\b")


def _site_says(site: Reading, broken: Iterable[Denial]) -> list[Evidence]:
    sentences = dict.fromkeys(denial.sentence for denial in broken)
    return [Evidence(source="site_policy", url=site["source"], text=sentence) for sentence in sentences]


def _party_says(suspect: Suspect, statements: Iterable[Statement]) -> list[Evidence]:
    if not (reading := suspect.reading):
        return []
    sentences = dict.fromkeys(sentence_of(reading, statement) for statement in statements)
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
