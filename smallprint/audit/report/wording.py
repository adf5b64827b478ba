"""The words that the terminal and the page share."""

from collections.abc import Iterator

from smallprint.audit.result import Changes, HasPolicy, SiteAudit, ThirdParty

LEADS = (
    "Findings are leads for a person to check, not proof: models read the policies, "
    "and a third party's policy may describe more than it gets from this page."
)
SOURCES = {
    "browser": "This is what loads before consent: no banner was clicked.",
    "har": "This is what the HAR file recorded, with whatever consent its browser had given.",
}
VERDICTS = {
    "contradiction": "contradiction",
    "gap": "gap",
    "unknown": "unknown",
    "no_findings": "no findings",
    "failed": "failed",
}
FOUND_BY = {"link": "a link", "usual_path": "a usual path", "trackers": "the tracker list", "rdap": "its registrant"}
EVIDENCE = {"site_policy": "The site says", "party_policy": "The party says", "request": "Observed (values removed)"}
_POLICY_CHANGES = {"edited": "was edited", "now_read": "can now be read", "now_unknown": "is now unknown"}
_SENTENCES_SHOWN = 5


def role(party: ThirdParty) -> str:
    return f"{party['purpose']} tracker" if party["purpose"] else party["role"].replace("_", " ")


def how_found(holder: HasPolicy) -> str:
    found = f"found by {FOUND_BY[holder['policy_found_by']]}" if holder["policy_found_by"] else ""
    if holder["policy"]:
        return found
    return f"unknown: {found and f'{found}, but not read: '}{holder['policy_problem']}"


def reading_time(audit: SiteAudit) -> str:
    holders: list[HasPolicy] = [audit, *audit["third_parties"]]
    read = len({holder["policy"]["version"] for holder in holders if holder["policy"]})
    unknown = sum(not holder["policy"] for holder in holders)
    more = f", not counting {unknown} unknown" if unknown else ""
    policies = "policy" if read == 1 else "policies"
    return f"Reading the {read} {policies} behind this page takes {audit['reading_minutes']:g} minutes{more}."


def cautions(audit: SiteAudit) -> Iterator[str]:
    if audit["cut_short"]:
        yield f"The page load was cut short ({audit['cut_short']}), so parties may be missing."
    if not audit["policy"] and not audit["error"]:
        yield "The site's own policy is unknown, so nothing could be compared."
    if blocked := audit["blocked"]:
        others = f" and {len(blocked) - 1} more" if blocked[1:] else ""
        yield f"Blocked as private: {blocked[0]}{others}. If you trust the host, pass it to --allow."


def changed(changes: Changes) -> Iterator[str]:
    yield from (f"New third party: {domain}" for domain in changes["new_parties"])
    yield from (f"No longer loaded: {domain}" for domain in changes["gone_parties"])
    for policy in changes["policies"]:
        yield f"The policy of {policy['party']} {_POLICY_CHANGES[policy['change']]}."
        for verb, sentences in (("Added", policy["added"]), ("Removed", policy["removed"])):
            yield from (f"{verb}: “{sentence}”" for sentence in sentences[:_SENTENCES_SHOWN])
            if len(sentences) > _SENTENCES_SHOWN:
                yield f"{verb}: {len(sentences) - _SENTENCES_SHOWN} more, listed in the JSON."
    yield from (f"New finding: {summary}" for summary in changes["new_findings"])
    yield from (f"No longer found: {summary}" for summary in changes["gone_findings"])
