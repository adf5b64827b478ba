"""From one site's page loads to its audit."""

import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

from smallprint.audit.findings import findings_of
from smallprint.audit.known.listings import Listings
from smallprint.audit.parties import Party, third_parties
from smallprint.audit.policies.finder import FoundPolicy, PolicyFinder
from smallprint.audit.policies.library import PolicyLibrary, describe
from smallprint.audit.result import SiteAudit, ThirdParty, Verdict
from smallprint.audit.roles import Classification, classify
from smallprint.audit.rules import ClassifiedParty
from smallprint.audit.store import timestamp
from smallprint.audit.traffic.visit import BLOCKED, CONSENTS, NO_BANNER, Visit
from smallprint.web.domains import registered_domain

MAX_PARTIES = 60
# No search for a third party's policy starts later than this.
SECONDS = 180
_SEARCHES_AT_ONCE = 8


def audit_visit(visit: Visit, finder: PolicyFinder, library: PolicyLibrary, listings: Listings) -> SiteAudit:
    audit = bare_audit(visit)
    if visit.error:
        return audit
    parties = _in_search_order(third_parties(visit, listings))
    policies = _find_policies(parties, finder)
    own = finder.of_site(visit.final_url, visit.policy_links, {each.url for each in policies if each.url})
    reading = library.reading(own)
    site_owner = listings.owner_of_site(visit.final_url) or own.registrant
    owners = _owners(parties, policies)
    policy_of = {owner: each for owner, each in reversed(list(zip(owners, policies, strict=True))) if each.version}

    classified_parties, described = [], []
    for party, owner, found in zip(parties, owners, policies, strict=True):
        policy = found if found.version or found.is_down or not owner else policy_of.get(owner, found)
        party_reading = library.reading(policy)
        classification = classify(party, party_reading)
        if owner and owner == site_owner:
            classification = Classification("same_owner", "it has the site's owner")
        elif party.is_named_after(visit.final_url):
            classification = Classification("same_owner", "it has the site's name")
        elif policy.url and policy.url == own.url and classification.role != "tracker":
            classification = Classification("same_owner", "it has the site's policy")
        classified_parties.append(ClassifiedParty(party, classification, owner, party_reading))
        described.append(_describe_party(classified_parties[-1], policy, library.similarity(own, policy)))

    audit.update(describe(own, reading))
    audit["third_parties"] = sorted(described, key=_group_order)
    if registered_domain(visit.final_url) != registered_domain(visit.site):
        audit["ended_at"] = registered_domain(visit.final_url)
    audit["findings"], audit["set_aside"] = findings_of(reading, classified_parties, audit["ended_at"] or "The site")
    read = filter(None, [audit["policy"], *(party["policy"] for party in described)])
    audit["reading_minutes"] = round(
        sum({each["version"]: each["readability"]["minutes"] for each in read}.values()), 1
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
        method="",
        final_url=visit.final_url,
        ended_at=None,
        verdict="failed",
        error=visit.error,
        cut_short=None if visit.error else visit.cut_short,
        notes=visit.notes,
        consent=[] if visit.error else visit.consent,
        banner=None,
        **describe(FoundPolicy(problem="the page did not load"), None),
        third_parties=[],
        findings=[],
        set_aside=[],
        redirects=list(
            dict.fromkeys(each.redirect_to for each in requests if each.kind == "document" and each.redirect_to)
        ),
        frames=sorted({each.url for each in requests if each.kind == "frame"}),
        cookies=sorted(
            {name for each in requests if each.domain == own for name in each.cookies_set + each.cookies_sent}
        ),
        blocked=sorted({each.url for each in requests if each.error == BLOCKED}),
        reading_minutes=0,
        changes=None,
        har=None,
    )


def _in_search_order(parties: Sequence[Party]) -> list[Party]:
    """Not every policy may be searched for. So trackers come first, and of those one domain of each owner."""
    is_tracker = {party.domain: classify(party, None).role == "tracker" for party in parties}
    trackers_first = sorted(parties, key=lambda party: not is_tracker[party.domain])
    firsts = {party.owner or party.domain: party.domain for party in reversed(trackers_first)}.values()
    return sorted(trackers_first, key=lambda party: (not is_tracker[party.domain], party.domain not in firsts))


def _find_policies(parties: Sequence[Party], finder: PolicyFinder) -> list[FoundPolicy]:
    deadline = time.monotonic() + SECONDS

    def search(number: int, party: Party) -> FoundPolicy:
        if number >= MAX_PARTIES:
            return FoundPolicy(problem=f"not among the {MAX_PARTIES} searched for")
        if time.monotonic() > deadline:
            return FoundPolicy(problem=f"not searched for: the page's other parties took {SECONDS} seconds")
        return finder.of_party(party.requests[0].url)

    # Each site has its own threads, so that its slow parties hold up no other site.
    with ThreadPoolExecutor(_SEARCHES_AT_ONCE) as pool:
        return list(pool.map(search, range(len(parties)), parties))


def _owners(parties: Sequence[Party], policies: Sequence[FoundPolicy]) -> list[str | None]:
    """By listing or registrant. An unlisted domain that has a listed one's policy has its owner."""
    named = [party.owner or policy.registrant for party, policy in zip(parties, policies, strict=True)]
    by_policy = {policy.url: owner for owner, policy in zip(named, policies, strict=True) if owner and policy.version}
    return [owner or by_policy.get(policy.url) for owner, policy in zip(named, policies, strict=True)]


def _group_order(party: ThirdParty) -> tuple[bool, str, str]:
    return party["role"] == "same_owner", (party["owner"] or party["domain"]).lower(), party["domain"]


def _describe_party(classified: ClassifiedParty, policy: FoundPolicy, similarity: float | None) -> ThirdParty:
    party = classified.party
    visits = {request.consent for request in party.requests}
    return ThirdParty(
        domain=party.domain,
        owner=classified.owner,
        role=classified.role,
        purpose=classified.classification.purpose,
        why=classified.classification.why,
        seen=[each for each in CONSENTS if each in visits],
        requests=len(party.requests),
        via=sorted({request.via for request in party.requests} - {party.domain}),
        cookies=sorted({name for request in party.requests for name in request.cookies_set + request.cookies_sent}),
        **describe(policy, classified.reading),
        topic_similarity=similarity,
    )


def _verdict(audit: SiteAudit) -> Verdict:
    if audit["findings"]:
        return audit["findings"][0]["kind"]
    others = (party for party in audit["third_parties"] if party["role"] != "same_owner")
    # Without a banner there is no choice to make, and one visit sees all.
    choices_made = all(each["problem"] in (None, NO_BANNER) for each in audit["consent"])
    complete = audit["policy"] and not audit["cut_short"] and choices_made and all(party["policy"] for party in others)
    return "no_findings" if complete else "unknown"
