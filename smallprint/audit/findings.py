"""From the rules' leads to findings: one for each owner and rule, with a summary and its evidence."""

from collections.abc import Iterable, Iterator, Sequence
from typing import get_args

from smallprint.audit.result import Evidence, EvidenceSource, Finding, Rule, SetAside
from smallprint.audit.rules import Inquiry, Lead, Suspect
from smallprint.audit.traffic.personal_data import PERSONAL_DATA
from smallprint.read.reading import Reading, Statement, quoted
from smallprint.read.vocabulary import DATA_TYPES, VAGUE_TYPES

RULES: tuple[Rule, ...] = get_args(Rule)
_REQUESTS_QUOTED = 3


def find(
    site: Reading | None, suspects: Sequence[Suspect], subject: str = "The site"
) -> tuple[list[Finding], list[SetAside]]:
    """The findings, contradictions first, and the denials that were set aside. `subject` names the site."""
    leads: dict[tuple[str, Rule], list[Lead]] = {}
    set_aside: dict[tuple[str, str], SetAside] = {}
    for suspect in suspects:
        if suspect.classified.role == "same_owner":
            continue
        inquiry, domain = Inquiry(site, suspect), suspect.party.domain
        for lead in inquiry.leads():
            leads.setdefault((suspect.owner or domain, lead.rule), []).append(lead)
        for entry in _set_aside(site, inquiry) if site else ():
            if domain not in (domains := set_aside.setdefault((entry["denial"], entry["reason"]), entry)["domains"]):
                domains.append(domain)
    findings = [_finding(each, site, subject) for each in leads.values()]
    findings.sort(key=lambda finding: (finding["kind"] == "gap", RULES.index(finding["rule"])))
    return findings, list(set_aside.values())


def _set_aside(site: Reading, inquiry: Inquiry) -> Iterator[SetAside]:
    for denial, excuse in inquiry.set_aside:
        because = quoted(site, excuse.statement) if excuse.statement else None
        yield SetAside(denial=quoted(site, denial), reason=excuse.reason, because=because, domains=[])


def _finding(leads: Sequence[Lead], site: Reading | None, subject: str) -> Finding:
    first = leads[0]
    data_types = sorted({each for lead in leads for each in lead.data_types})
    denials = [denial for lead in leads for denial in lead.denials]
    evidence = _quotes("site_policy", site, denials)
    for request in [lead.requests[0] for lead in leads if lead.requests][:_REQUESTS_QUOTED]:
        evidence.append(Evidence(source="request", url=request.url, text=f"{request.method} {request.url}"))
    quoted_types: set[str] = set()
    for lead in leads:  # One admission of each type is enough.
        new = [each for each in lead.admissions if each["data_type"] not in quoted_types]
        evidence += _quotes("party_policy", lead.suspect.reading, new)
        quoted_types |= {each["data_type"] for each in new}
    return Finding(
        kind="contradiction" if denials or first.rule == "tracker_after_refusal" else "gap",
        rule=first.rule,
        party=first.suspect.party.domain,
        domains=[lead.suspect.party.domain for lead in leads],
        data_types=data_types,
        summary=_summary(leads, _listed(data_types), subject),
        evidence=evidence,
    )


def _summary(leads: Sequence[Lead], types: str, subject: str) -> str:
    first, site = leads[0], subject.replace("The site", "the site")
    party, classified = first.suspect.party.domain, first.suspect.classified
    match first.rule:
        case "tracker_after_refusal":
            return f"{subject} contacts the tracker {party} after the visitor refused: {classified.why}."
        case "tracker_despite_denial":
            denied = "sharing" if first.denials[0]["data_type"] in VAGUE_TYPES else "third-party tracking"
            if first.denials[0]["practice"] == "not_collected":
                denied = "collecting personal data" if denied == "sharing" else "tracking"
            return f"{subject} denies {denied}, but loads the tracker {party}: {classified.why}."
        case "sent_personal_data":
            sent = {kind for lead in leads for request in lead.requests for kind in request.personal_data}
            words = " and ".join(kind.words for name, kind in PERSONAL_DATA.items() if name in sent)
            despite = ", although its policy denies sharing that" if any(lead.denials for lead in leads) else ""
            return f"{subject} sends {words} to {party}{despite}."
        case "collects_denied_data":
            return f"{party} says it collects what {site} says it does not share: {types}."
        case "undisclosed_tracker":
            kind = classified.purpose or "advertising or analytics"
            return f"{subject} discloses no sharing for {kind}, but loads the tracker {party}: {classified.why}."
        case "unmentioned_data":
            return f"{party} collects or passes on what {site} never mentions: {types}."


def _quotes(source: EvidenceSource, reading: Reading | None, statements: Iterable[Statement]) -> list[Evidence]:
    if not reading:
        return []
    sentences = dict.fromkeys(quoted(reading, each) for each in statements)
    return [Evidence(source=source, url=reading["source"], text=sentence) for sentence in sentences]


def _listed(data_types: Iterable[str]) -> str:
    names = (DATA_TYPES[each] for each in data_types)
    return ", ".join(name if name[1].isupper() else name[0].lower() + name[1:] for name in names)
