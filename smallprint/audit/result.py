"""What auditing a site yields. It is plain JSON."""

from typing import Literal, TypedDict

from smallprint.audit.traffic.visit import Source
from smallprint.read.reading import Grade, Readability

FoundBy = Literal["link", "usual_path", "trackers", "rdap"]
# A host only serves files. A service runs on the page, such as a payment form, and was not seen to track.
Role = Literal["tracker", "service", "host", "same_owner"]
Purpose = Literal["advertising", "analytics"]
Rule = Literal["tracker_despite_denial", "collects_denied_data", "unmentioned_data"]
Verdict = Literal["contradiction", "gap", "unknown", "no_findings", "failed"]


class Policy(TypedDict):
    version: str
    collected: list[str]
    shared: list[str]
    denied: list[str]
    mentioned: list[str]
    grade: Grade
    readability: Readability
    terms: dict[str, int]


class HasPolicy(TypedDict):
    policy_url: str | None
    policy_found_by: FoundBy | None
    policy_status: Literal["read", "unknown"]
    policy_problem: str | None
    policy: Policy | None


class ThirdParty(HasPolicy):
    domain: str
    owner: str | None
    role: Role
    purpose: Purpose | None
    why: str
    requests: int
    via: list[str]
    cookies: list[str]
    topic_similarity: float | None


class Evidence(TypedDict):
    source: Literal["site_policy", "party_policy", "request"]
    url: str
    text: str


class Finding(TypedDict):
    kind: Literal["contradiction", "gap"]
    rule: Rule
    party: str
    # The party's domain, and the others of its owner that have the same finding.
    domains: list[str]
    data_types: list[str]
    summary: str
    evidence: list[Evidence]


class PolicyChange(TypedDict):
    party: str
    change: Literal["edited", "now_read", "now_unknown"]
    added: list[str]
    removed: list[str]


class Changes(TypedDict):
    since: str
    new_parties: list[str]
    gone_parties: list[str]
    policies: list[PolicyChange]
    new_findings: list[str]
    gone_findings: list[str]


class SiteAudit(HasPolicy):
    site: str
    source: Source
    audited: str
    final_url: str
    verdict: Verdict
    error: str | None
    cut_short: str | None
    third_parties: list[ThirdParty]
    findings: list[Finding]
    redirects: list[str]
    frames: list[str]
    cookies: list[str]
    blocked: list[str]
    # To read every distinct policy that was found.
    reading_minutes: float
    changes: Changes | None
    har: str | None
