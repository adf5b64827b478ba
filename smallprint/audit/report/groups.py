"""An audit's findings and parties, gathered so that a page with hundreds of them can be taken in."""

from collections.abc import Iterable
from dataclasses import dataclass

from smallprint.audit.result import Evidence, Finding, SetAside, SiteAudit, ThirdParty

_ROLES = ("tracker", "service", "host", "same_owner")


@dataclass(frozen=True)
class FindingGroup:
    """Findings of one rule that rest on the same sentences of the site's policy."""

    site_says: list[Evidence]
    findings: list[Finding]


@dataclass(frozen=True)
class Owner:
    name: str
    parties: list[ThirdParty]


def finding_groups(audit: SiteAudit) -> list[FindingGroup]:
    groups: dict[tuple[str, ...], FindingGroup] = {}
    for finding in audit["findings"]:
        site_says = [each for each in finding["evidence"] if each["source"] == "site_policy"]
        key = finding["rule"], *(each["text"] for each in site_says)
        groups.setdefault(key, FindingGroup(site_says, [])).findings.append(finding)
    return list(groups.values())


def owners(audit: SiteAudit) -> list[Owner]:
    """Those with trackers first and, of them, the busiest. The site's own domains come last, as one."""
    grouped: dict[str, Owner] = {}
    for party in audit["third_parties"]:
        name = "The site's own" if party["role"] == "same_owner" else party["owner"] or party["domain"]
        grouped.setdefault(name, Owner(name, [])).parties.append(party)

    def rank(owner: Owner) -> tuple[int, int]:
        return min(_ROLES.index(each["role"]) for each in owner.parties), -sum(
            each["requests"] for each in owner.parties
        )

    return sorted(grouped.values(), key=rank)


def loaded_by(audit: SiteAudit) -> list[tuple[str, list[str]]]:
    """Each domain that brought in third parties, with them. Those that brought most come first."""
    loaded: dict[str, list[str]] = {}
    for party in audit["third_parties"]:
        for loader in party["via"]:
            loaded.setdefault(loader, []).append(party["domain"])
    return sorted(loaded.items(), key=lambda each: -len(each[1]))


def by_reason(set_aside: Iterable[SetAside]) -> dict[str, list[SetAside]]:
    reasons: dict[str, list[SetAside]] = {}
    for each in set_aside:
        reasons.setdefault(each["reason"], []).append(each)
    return reasons
