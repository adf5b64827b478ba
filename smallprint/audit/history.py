"""What is different since a site's earlier audits. Each thing is held against the last audit that could check it."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field

from smallprint.audit.result import (
    FROM_TRAFFIC_ALONE,
    Changes,
    Finding,
    HasPolicy,
    Policy,
    PolicyChange,
    SiteAudit,
    ThirdParty,
)
from smallprint.read.changes import SentenceChange, compare
from smallprint.read.reading import Reading

# A stored policy as today's reader reads it, by its version.
ReadingOf = Callable[[str], Reading]

_FROM_BOTH_POLICIES = ("collects_denied_data", "unmentioned_data")


@dataclass
class LastSeen:
    """What a site's audits so far have last seen. An outage erases nothing."""

    audit: SiteAudit
    parties: dict[str, ThirdParty] = field(default_factory=dict)
    # By the site's address or the party's domain, each with the `method` of the audit that read it.
    policies: dict[str, tuple[Policy, str]] = field(default_factory=dict)
    findings: list[Finding] = field(default_factory=list)
    visits: set[str] = field(default_factory=set)

    def learn(self, audit: SiteAudit) -> None:
        self.findings = audit["findings"] + [
            each
            for each in self.findings
            if not _same_findings(each, audit["findings"]) and self.why_unchecked(each, audit)
        ]
        missed = {domain: party for domain, party in self.parties.items() if _why_unseen(party, audit)}
        present = {party["domain"]: party for party in audit["third_parties"]}
        self.parties = missed | present | {domain: self.parties[domain] for domain in self._unread(audit)}
        self.policies |= {
            name: (holder["policy"], audit["method"]) for name, holder in _holders(audit).items() if holder["policy"]
        }
        self.visits |= _visits_made(audit)
        self.audit = audit

    def why_unchecked(self, finding: Finding, audit: SiteAudit) -> str | None:
        """Why the audit could not have made this finding, even if it still held."""
        present = {party["domain"]: party for party in audit["third_parties"]}
        if finding["rule"] == "tracker_after_refusal" and "refused" not in _visits_made(audit):
            return "consent was not refused this time"
        for domain in finding["domains"]:
            needs_traffic = domain not in present or finding["rule"] in FROM_TRAFFIC_ALONE
            if needs_traffic and domain in self.parties and (why := _why_unseen(self.parties[domain], audit)):
                return why
            if domain in present and finding["rule"] not in FROM_TRAFFIC_ALONE and not audit["policy"]:
                return "the site's policy could not be read"
            if domain in self._unread(audit):
                roles = {(party["role"], party["purpose"]) for party in (present[domain], self.parties[domain])}
                if finding["rule"] in _FROM_BOTH_POLICIES or len(roles) > 1:
                    return f"the policy of {domain} could not be read"
        return None

    def _unread(self, audit: SiteAudit) -> set[str]:
        """The parties whose policy was known, and is out of reach in this audit."""
        unread = (party["domain"] for party in audit["third_parties"] if not party["policy"])
        return {domain for domain in unread if domain in self.parties and self.parties[domain]["policy"]}


def changes_since(earlier: Iterable[SiteAudit], now: SiteAudit, reading_of: ReadingOf) -> Changes | None:
    """`earlier` comes oldest first."""
    last_seen = None
    for audit in earlier:
        last_seen = last_seen or LastSeen(audit)
        last_seen.learn(audit)
    if not last_seen:
        return None

    present = {party["domain"]: party for party in now["third_parties"]}
    absent = {domain: _why_unseen(party, now) for domain, party in last_seen.parties.items() if domain not in present}
    method_changed = last_seen.audit["method"] != now["method"]
    changes = Changes(
        since=last_seen.audit["audited"],
        new_parties=sorted(
            domain
            for domain, party in present.items()
            # One that shows only in a visit that was never made before may have been there all along.
            if domain not in last_seen.parties and (not party["seen"] or last_seen.visits.intersection(party["seen"]))
        ),
        gone_parties=sorted(domain for domain, why in absent.items() if not why),
        new_trackers=sorted(
            domain
            for domain in present.keys() & last_seen.parties
            if _began_tracking(last_seen.parties[domain], present[domain], method_changed)
        ),
        policies=list(_policy_changes(last_seen, now, reading_of)),
        new_findings=[],
        gone_findings=[],
        unchecked=[f"Whether {domain} is still loaded: {why}." for domain, why in sorted(absent.items()) if why],
        method_changed=method_changed,
    )

    moved = {*changes["new_parties"], *changes["gone_parties"], *changes["new_trackers"]}
    moved |= {each["party"] for each in changes["policies"] if each["change"] != "now_unknown"}

    def is_the_sites_doing(finding: Finding) -> bool:
        has_cause = not moved.isdisjoint([now["site"], *finding["domains"]])
        return has_cause or not method_changed or finding["rule"] in FROM_TRAFFIC_ALONE

    for finding in filter(is_the_sites_doing, now["findings"]):
        same = _same_findings(finding, last_seen.findings)
        if not same or set(finding["data_types"]).difference(*(each["data_types"] for each in same)):
            changes["new_findings"].append(finding["summary"])
    for finding in last_seen.findings:
        if _same_findings(finding, now["findings"]):
            continue
        if why := last_seen.why_unchecked(finding, now):
            changes["unchecked"].append(f"{finding['summary'].removesuffix('.')} ({why}).")
        elif is_the_sites_doing(finding):
            changes["gone_findings"].append(finding["summary"])
    return changes


def _same_findings(finding: Finding, others: Iterable[Finding]) -> list[Finding]:
    """A finding stands as long as its rule holds for one of its domains, whatever its types."""
    return [
        each for each in others if each["rule"] == finding["rule"] and set(each["domains"]) & set(finding["domains"])
    ]


def _holders(audit: SiteAudit) -> dict[str, HasPolicy]:
    return {audit["site"]: audit, **{party["domain"]: party for party in audit["third_parties"]}}


def _visits_made(audit: SiteAudit) -> set[str]:
    return {each["visit"] for each in audit["consent"] if not each["problem"]}


def _why_unseen(party: ThirdParty, audit: SiteAudit) -> str | None:
    """Why the audit may have missed a party that was seen before."""
    if audit["cut_short"]:
        return "the page load was cut short"
    if party["seen"] and _visits_made(audit).isdisjoint(party["seen"]):
        return "the visit that saw it could not be made this time"
    return None


def _began_tracking(old: ThirdParty, new: ThirdParty, method_changed: bool) -> bool:
    """Only what its requests do counts, where a new table or a policy that was just found could explain it."""
    is_new_knowledge = method_changed or (new["policy"] and not old["policy"])
    is_from_traffic = new["why"].startswith("a request") and old["role"] == "host"
    return old["role"] != "tracker" and new["role"] == "tracker" and (is_from_traffic or not is_new_knowledge)


def _policy_changes(last_seen: LastSeen, now: SiteAudit, reading_of: ReadingOf) -> Iterator[PolicyChange]:
    last = _holders(last_seen.audit)
    for name, holder in _holders(now).items():
        new, (old, method) = holder["policy"], last_seen.policies.get(name, (None, ""))
        if old and new and old["version"] != new["version"]:
            readings = reading_of(old["version"]), reading_of(new["version"])
            diff = compare(*readings)
            if method != now["method"]:
                diff["sentences"] = _with_other_words(diff["sentences"], *readings)
            if sentences := diff["sentences"]:
                added, removed = [each["new"] for each in sentences], [each["old"] for each in sentences]
                yield PolicyChange(
                    party=name,
                    change="edited",
                    added=list(filter(None, added)),
                    removed=list(filter(None, removed)),
                    diff=diff,
                )
        elif old and not new:
            yield PolicyChange(party=name, change="now_unknown", added=[], removed=[], diff=None)
        elif new and name in last and not last[name]["policy"]:
            yield PolicyChange(party=name, change="now_read", added=[], removed=[], diff=None)


def _with_other_words(sentences: list[SentenceChange], old: Reading, new: Reading) -> list[SentenceChange]:
    """Another release may cut the same page into other sentences and cells, which is no edit."""

    def letters(text: str) -> str:
        return re.sub(r"[\W_]", "", text.lower())

    def is_within(sentence: str | None, text: str) -> bool:
        return all(letters(piece) in text for piece in re.split("[|:]", sentence or ""))

    was, now = (letters("".join(segment["text"] for segment in each["segments"])) for each in (old, new))
    return [each for each in sentences if not (is_within(each["old"], now) and is_within(each["new"], was))]
