"""What auditing a site yields. It is plain JSON."""

from typing import Literal, TypedDict, get_args

from smallprint.audit.traffic.visit import Consent, ConsentVisit, Source
from smallprint.read.changes import Changes as PolicyDiff
from smallprint.read.reading import Grade, Readability

FoundBy = Literal["link", "usual_path", "trackers", "rdap"]
# A host only serves files. A service runs on the page, such as a payment form, and was not seen to track.
Role = Literal["tracker", "service", "host", "same_owner"]
Purpose = Literal["advertising", "analytics"]
# The gravest first.
Rule = Literal[
    "tracker_after_refusal",
    "tracker_despite_denial",
    "sent_personal_data",
    "collects_denied_data",
    "undisclosed_tracker",
    "unmentioned_data",
]
RULES: tuple[Rule, ...] = get_args(Rule)
# These need no policy.
FROM_TRAFFIC_ALONE: tuple[Rule, ...] = ("tracker_after_refusal", "sent_personal_data")
EvidenceSource = Literal["site_policy", "party_policy", "request"]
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
    # The visits in which it was contacted. Empty for a HAR file from the user's browser.
    seen: list[Consent]
    requests: int
    via: list[str]
    cookies: list[str]
    topic_similarity: float | None


class Evidence(TypedDict):
    source: EvidenceSource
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


class SetAside(TypedDict):
    """A denial of the site's that does not cover these parties, and the sentence that outweighs it, if one does."""

    denial: str
    reason: str
    because: str | None
    domains: list[str]


class PolicyChange(TypedDict):
    party: str
    change: Literal["edited", "now_read", "now_unknown"]
    added: list[str]
    removed: list[str]
    # Of an edit, what `smallprint diff --json` gives.
    diff: PolicyDiff | None


class Changes(TypedDict):
    since: str
    new_parties: list[str]
    gone_parties: list[str]
    # Parties that were there before, and have begun to track.
    new_trackers: list[str]
    policies: list[PolicyChange]
    new_findings: list[str]
    gone_findings: list[str]
    # Earlier findings and parties that this audit could neither confirm nor rule out, each with the reason.
    unchecked: list[str]
    # If so, a finding is new or gone only where a policy or the traffic changed too.
    method_changed: bool


class SiteAudit(HasPolicy):
    site: str
    source: Source
    audited: str
    # Changes with smallprint's release, its reader and the list of trackers.
    method: str
    final_url: str
    # The domain that the site redirected to, if it is another. Everything below is then about that one.
    ended_at: str | None
    verdict: Verdict
    error: str | None
    cut_short: str | None
    notes: list[str]
    consent: list[ConsentVisit]
    # The file with a picture of the consent banner.
    banner: str | None
    third_parties: list[ThirdParty]
    findings: list[Finding]
    set_aside: list[SetAside]
    redirects: list[str]
    frames: list[str]
    cookies: list[str]
    blocked: list[str]
    # To read every distinct policy that was found.
    reading_minutes: float
    changes: Changes | None
    har: str | None
