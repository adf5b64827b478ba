"""What is different since a site's last audit."""

from collections.abc import Callable, Iterator

from smallprint.audit.result import Changes, Policy, PolicyChange, SiteAudit
from smallprint.read.documents import Document

DocumentOf = Callable[[str], Document]


def compare(before: SiteAudit, now: SiteAudit, document_of: DocumentOf) -> Changes:
    old, new = _policies(before), _policies(now)
    old_findings, new_findings = _findings(before), _findings(now)
    return Changes(
        since=before["audited"],
        new_parties=sorted(new.keys() - old.keys()),
        gone_parties=sorted(old.keys() - new.keys()),
        policies=[
            each for party in new if party in old for each in _change(party, old[party], new[party], document_of)
        ],
        new_findings=list(dict.fromkeys(summary for key, summary in new_findings.items() if key not in old_findings)),
        gone_findings=list(dict.fromkeys(summary for key, summary in old_findings.items() if key not in new_findings)),
    )


def _policies(audit: SiteAudit) -> dict[str, Policy | None]:
    return {audit["site"]: audit["policy"]} | {party["domain"]: party["policy"] for party in audit["third_parties"]}


def _findings(audit: SiteAudit) -> dict[tuple[str, ...], str]:
    return {
        (domain, finding["rule"], data_type): finding["summary"]
        for finding in audit["findings"]
        for domain in finding["domains"]
        for data_type in finding["data_types"] or [""]
    }


def _change(party: str, old: Policy | None, new: Policy | None, document_of: DocumentOf) -> Iterator[PolicyChange]:
    if old and new and old["version"] != new["version"]:
        was, now = document_of(old["version"]), document_of(new["version"])
        added, removed = _only_in(now, was), _only_in(was, now)
        if added or removed:
            yield PolicyChange(party=party, change="edited", added=added, removed=removed)
    elif bool(old) != bool(new):
        yield PolicyChange(party=party, change="now_read" if new else "now_unknown", added=[], removed=[])


def _only_in(document: Document, other: Document) -> list[str]:
    text = " ".join(" ".join(other.segments).split())
    return list(dict.fromkeys(unit["text"] for unit in document.units if unit["text"] not in text))
