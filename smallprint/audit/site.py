"""From one page load to its audit."""

import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

from smallprint.audit.findings import Suspect, find
from smallprint.audit.parties import Classified, Party, classify, third_parties
from smallprint.audit.policies.finder import Located, PolicyFinder
from smallprint.audit.policies.library import Library, describe
from smallprint.audit.result import SiteAudit, ThirdParty, Verdict
from smallprint.audit.store import timestamp
from smallprint.audit.trackers import Listing, listing_of
from smallprint.audit.traffic.visit import BLOCKED, Visit
from smallprint.web.domains import registered_domain

MAX_PARTIES = 60
# No search for a third party's policy starts later than this.
SECONDS = 180
_SEARCHES_AT_ONCE = 8


def audit_visit(visit: Visit, finder: PolicyFinder, library: Library, listings: dict[str, Listing]) -> SiteAudit:
    if visit.error:
        return bare_audit(visit)
    parties = third_parties(visit, listings)
    located = _locate(parties, finder)
    own = finder.of_site(visit.final_url, visit.policy_links, {each.url for each in located if each.url})
    reading = library.reading(own)
    site_listing = listing_of(visit.final_url, listings)
    site_owner = (site_listing and site_listing.owner) or own.registrant

    suspects, described = [], []
    for party, policy in zip(parties, located, strict=True):
        owner = (party.listing and party.listing.owner) or policy.registrant
        party_reading = library.reading(policy)
        classified = classify(party, party_reading)
        if owner and owner == site_owner:
            classified = Classified("same_owner", "it has the site's owner")
        elif policy.url and policy.url == own.url and classified.role != "tracker":
            classified = Classified("same_owner", "it has the site's policy")
        suspects.append(Suspect(party, classified, owner, party_reading))
        described.append(_describe_party(suspects[-1], policy, library.similarity(own, policy)))

    audit = bare_audit(visit)
    audit.update(describe(own, reading))
    audit["third_parties"] = sorted(
        described, key=lambda each: ((each["owner"] or each["domain"]).lower(), each["domain"])
    )
    audit["findings"] = find(reading, suspects) if reading else []
    policies = filter(None, [audit["policy"], *(party["policy"] for party in described)])
    audit["reading_minutes"] = round(
        sum({each["version"]: each["readability"]["minutes"] for each in policies}.values()), 1
    )
    audit["verdict"] = _verdict(audit)
    return audit


def bare_audit(visit: Visit) -> SiteAudit:
    """What the page load alone tells, which is all there is for a site that failed."""
    own, requests = registered_domain(visit.final_url), visit.requests
    return SiteAudit(
        site=visit.site,
        source=visit.source,
        audited=timestamp(),
        final_url=visit.final_url,
        verdict="failed",
        error=visit.error,
        cut_short=None if visit.error else visit.cut_short,
        **describe(Located(problem="the page did not load"), None),
        third_parties=[],
        findings=[],
        redirects=[each.redirect_to for each in requests if each.kind == "document" and each.redirect_to],
        frames=sorted({each.url for each in requests if each.kind == "frame"}),
        cookies=sorted(
            {name for each in requests if each.domain == own for name in each.cookies_set + each.cookies_sent}
        ),
        blocked=sorted({each.url for each in requests if each.error == BLOCKED}),
        reading_minutes=0,
        changes=None,
        har=None,
    )


def _locate(parties: Sequence[Party], finder: PolicyFinder) -> list[Located]:
    deadline = time.monotonic() + SECONDS

    def search(number: int, party: Party) -> Located:
        if number >= MAX_PARTIES:
            return Located(problem=f"not searched for: the page has more than {MAX_PARTIES} third parties")
        if time.monotonic() > deadline:
            return Located(problem=f"not searched for: the page's other parties took {SECONDS} seconds")
        return finder.of_party(party.requests[0].url)

    # Each site has its own threads, so that its slow parties hold up no other site.
    with ThreadPoolExecutor(_SEARCHES_AT_ONCE) as pool:
        return list(pool.map(search, range(len(parties)), parties))


def _describe_party(suspect: Suspect, located: Located, similarity: float | None) -> ThirdParty:
    party = suspect.party
    return ThirdParty(
        domain=party.domain,
        owner=suspect.owner,
        role=suspect.classified.role,
        purpose=suspect.classified.purpose,
        why=suspect.classified.why,
        requests=len(party.requests),
        via=sorted({request.via for request in party.requests} - {party.domain}),
        cookies=sorted({name for request in party.requests for name in request.cookies_set + request.cookies_sent}),
        **describe(located, suspect.reading),
        topic_similarity=similarity,
    )


def _verdict(audit: SiteAudit) -> Verdict:
    if audit["findings"]:
        return audit["findings"][0]["kind"]
    others = (party for party in audit["third_parties"] if party["role"] != "same_owner")
    complete = audit["policy"] and not audit["cut_short"] and all(party["policy"] for party in others)
    return "no_findings" if complete else "unknown"
