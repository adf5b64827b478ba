"""From the rules' matches to findings: one for each owner and rule, with a summary and its evidence."""

from collections.abc import Iterable, Iterator, Sequence

from smallprint.audit.result import RULES, Evidence, EvidenceSource, Finding, Rule, SetAside
from smallprint.audit.rules import ClassifiedParty, PartyCheck, RuleMatch
from smallprint.audit.tracking import GENERAL_PROMISE
from smallprint.audit.traffic.personal_data import PERSONAL_DATA
from smallprint.read.reading import Quote, Reading, quoted
from smallprint.read.vocabulary import DATA_TYPES

_REQUESTS_QUOTED = 3


def findings_of(
    site: Reading | None, parties: Sequence[ClassifiedParty], subject: str = "The site"
) -> tuple[list[Finding], list[SetAside]]:
    """The findings, contradictions first, and the denials that were set aside. `subject` names the site."""
    matches: dict[tuple[str, Rule], list[RuleMatch]] = {}
    set_aside: dict[tuple[str, str], SetAside] = {}
    for classified in parties:
        if classified.role == "same_owner":
            continue
        check, domain = PartyCheck(site, classified), classified.party.domain
        for match in check.matches():
            matches.setdefault((classified.owner or domain, match.rule), []).append(match)
        for entry in _set_aside(site, check) if site else ():
            if domain not in (domains := set_aside.setdefault((entry["denial"], entry["reason"]), entry)["domains"]):
                domains.append(domain)
    findings = [_finding(each, site, subject) for each in matches.values()]
    findings.sort(key=lambda finding: (finding["kind"] == "gap", RULES.index(finding["rule"])))
    return findings, list(set_aside.values())


def _set_aside(site: Reading, check: PartyCheck) -> Iterator[SetAside]:
    for denial, not_covered in check.set_aside:
        because = quoted(site, not_covered.statement) if not_covered.statement else None
        yield SetAside(denial=quoted(site, denial), reason=not_covered.reason, because=because, domains=[])


def _finding(matches: Sequence[RuleMatch], site: Reading | None, subject: str) -> Finding:
    first = matches[0]
    data_types = sorted({each for match in matches for each in match.data_types})
    denials = [denial for match in matches for denial in match.denials]
    evidence = _quotes("site_policy", site, denials)
    for request in [match.requests[0] for match in matches if match.requests][:_REQUESTS_QUOTED]:
        evidence.append(Evidence(source="request", url=request.url, text=f"{request.method} {request.url}"))
    quoted_types: set[str] = set()
    for match in matches:  # One admission of each type is enough.
        new = [each for each in match.admissions if each["data_type"] not in quoted_types]
        evidence += _quotes("party_policy", match.classified.reading, new)
        quoted_types |= {each["data_type"] for each in new}
    return Finding(
        kind="contradiction" if denials or first.rule == "tracker_after_refusal" else "gap",
        rule=first.rule,
        party=first.classified.party.domain,
        domains=[match.classified.party.domain for match in matches],
        data_types=data_types,
        summary=_summary(matches, _listed(data_types), subject),
        evidence=evidence,
    )


def _summary(matches: Sequence[RuleMatch], types: str, subject: str) -> str:
    first, site = matches[0], subject.replace("The site", "the site")
    party, classification = first.classified.party.domain, first.classified.classification
    match first.rule:
        case "tracker_after_refusal":
            return f"{subject} contacts the tracker {party} after the visitor refused: {classification.why}."
        case "tracker_despite_denial":
            is_general = first.denials[0].get("stance") == GENERAL_PROMISE
            denied = "that others get personal data" if is_general else "third-party tracking"
            return f"{subject} denies {denied}, but loads the tracker {party}: {classification.why}."
        case "sent_personal_data":
            sent = {kind for match in matches for request in match.requests for kind in request.personal_data}
            words = " and ".join(kind.words for name, kind in PERSONAL_DATA.items() if name in sent)
            despite = ", although its policy denies sharing that" if any(match.denials for match in matches) else ""
            return f"{subject} sends {words} to {party}{despite}."
        case "collects_denied_data":
            return f"{party} says it collects what {site} says it does not share: {types}."
        case "undisclosed_tracker":
            kind = classification.purpose or "advertising or analytics"
            return f"{subject} discloses no sharing for {kind}, but loads the tracker {party}: {classification.why}."
        case "unmentioned_data":
            return f"{party} collects or passes on what {site} never mentions: {types}."


def _quotes(source: EvidenceSource, reading: Reading | None, statements: Iterable[Quote]) -> list[Evidence]:
    if not reading:
        return []
    sentences = dict.fromkeys(quoted(reading, each) for each in statements)
    return [Evidence(source=source, url=reading["source"], text=sentence) for sentence in sentences]


def _listed(data_types: Iterable[str]) -> str:
    names = (DATA_TYPES[each] for each in data_types)
    return ", ".join(name if name[1].isupper() else name[0].lower() + name[1:] for name in names)
