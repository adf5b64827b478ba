"""The words that the terminal and the page share."""

from collections.abc import Iterator

from smallprint.audit.result import Changes, HasPolicy, PolicyChange, SiteAudit, ThirdParty
from smallprint.audit.traffic.visit import NO_BANNER, ConsentVisit
from smallprint.read.vocabulary import QUESTIONS

LEADS = (
    "Findings are leads for a person to check, not proof: a model reads the policies, "
    "and a third party's policy may describe more than it gets from this page."
)
FROM_HAR = "This is what the HAR file recorded, with whatever consent its browser had given."
METHOD_CHANGED = (
    "smallprint or its list of trackers has changed since, "
    "so findings are compared only where a policy or the traffic changed."
)
# The worst first, each with what it means.
VERDICTS = {
    "contradiction": "What was seen goes against the site's policy, or against the visitor's refusal.",
    "gap": "No promise is broken, but the policy leaves out something that was seen, or personal data was sent.",
    "unknown": "Nothing was found, but not everything could be checked.",
    "failed": "The page did not load.",
    "no_findings": "Every policy was read, and what was seen agrees with the site's.",
}
RULES = {
    "tracker_after_refusal": "Trackers contacted after the visitor refused",
    "tracker_despite_denial": "Trackers that the policy denies",
    "sent_personal_data": "Personal data sent to a third party",
    "collects_denied_data": "Data that the site says it does not share",
    "undisclosed_tracker": "Trackers that the policy does not disclose",
    "unmentioned_data": "Data that the site's policy never mentions",
}
VISITS = {"before": "Touching nothing", "refused": "After refusing", "accepted": "After accepting"}
FOUND_BY = {"link": "a link", "usual_path": "a usual path", "trackers": "its listing", "rdap": "its registrant"}
EVIDENCE = {"site_policy": "The site says", "party_policy": "The party says", "request": "Observed (values removed)"}
_POLICY_CHANGES = {"edited": "was edited", "now_read": "can now be read", "now_unknown": "could not be checked"}


def count(number: int, one: str, many: str = "") -> str:
    return f"{number} {one if number == 1 else many or f'{one}s'}"


def verdict(name: str) -> str:
    return name.replace("_", " ")


def why_verdict(audit: SiteAudit) -> str:
    unread = [each for each in audit["third_parties"] if not each["policy"] and each["role"] != "same_owner"]
    meaning = audit["error"] or VERDICTS[audit["verdict"]]
    if audit["verdict"] == "unknown" and unread:
        return f"{meaning} No policy was read for {count(len(unread), 'third party', 'third parties')}."
    return meaning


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
    policies = count(read, "policy", "policies")
    return f"Reading the {policies} behind this page takes {audit['reading_minutes']:g} minutes{more}."


def visit_outcome(audit: SiteAudit, visit: ConsentVisit) -> str:
    if problem := visit["problem"]:
        return f"not done: {problem}." if problem == NO_BANNER else f"could not be checked: {problem}."
    seen = [party for party in audit["third_parties"] if visit["visit"] in party["seen"]]
    clicked = " Clicked " + ", then ".join(f"“{each}”" for each in visit["clicked"]) + "." if visit["clicked"] else ""
    trackers = count(sum(party["role"] == "tracker" for party in seen), "tracker")
    return f"{count(len(seen), 'third party', 'third parties')}, {trackers}.{clicked}"


def cautions(audit: SiteAudit) -> Iterator[str]:
    if ended_at := audit["ended_at"]:
        yield f"The visit ended at another site, {audit['final_url']}. The policy and all findings are {ended_at}'s."
    if audit["source"] == "har" and not audit["consent"] and not audit["error"]:
        yield FROM_HAR
    yield from audit["notes"]
    if audit["cut_short"]:
        yield f"The page load was cut short ({audit['cut_short']}), so parties may be missing."
    if not audit["policy"] and not audit["error"]:
        yield "The site's own policy is unknown, so nothing could be compared with it."
    if blocked := audit["blocked"]:
        others = f" and {len(blocked) - 1} more" if blocked[1:] else ""
        yield f"Blocked as private: {blocked[0]}{others}. If you trust the host, pass it to --allow."


def has_changed(changes: Changes | None) -> bool:
    if not changes:
        return False
    parties = changes["new_parties"] + changes["gone_parties"] + changes["new_trackers"]
    is_edited = any(each["change"] == "edited" for each in changes["policies"])
    return bool(parties or is_edited or changes["new_findings"] or changes["gone_findings"])


def changes_heading(changes: Changes) -> str:
    if has_changed(changes):
        return f"Changed since {changes['since']}"
    is_partial = changes["unchecked"] or any(each["change"] == "now_unknown" for each in changes["policies"])
    return f"{'Not everything could be compared' if is_partial else 'Nothing changed'} since {changes['since']}"


def changed(changes: Changes) -> Iterator[str]:
    """All but the policies' changes."""
    for label, domains in (
        ("New third party", changes["new_parties"]),
        ("Began to track", changes["new_trackers"]),
        ("No longer loaded", changes["gone_parties"]),
    ):
        if domains:
            yield f"{label}: {', '.join(domains)}"
    yield from (f"New finding: {summary}" for summary in changes["new_findings"])
    yield from (f"No longer found: {summary}" for summary in changes["gone_findings"])
    yield from (f"Could not be checked: {each}" for each in changes["unchecked"])
    if changes["method_changed"]:
        yield METHOD_CHANGED


def policy_change(change: PolicyChange) -> str:
    sentences = [f"The policy of {change['party']} {_POLICY_CHANGES[change['change']]}."]
    if diff := change["diff"]:
        if diff["old_grade"] != diff["new_grade"]:
            sentences.append(f"Its grade went from {diff['old_grade']} to {diff['new_grade']}.")
        sentences += [f"{QUESTIONS[each['question']]}: {each['old']} → {each['new']}." for each in diff["answers"]]
    return " ".join(sentences)
