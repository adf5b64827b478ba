"""Audits as CSV: a row for each finding, each party without one, and each site without parties."""

import csv
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, TextIO

from data_prep.spreadsheet_text import as_text
from smallprint.audit.report import audit_wording
from smallprint.audit.result import SiteAudit

_PARTY = ("owner", "role", "purpose", "policy_url", "policy_found_by", "policy_status", "topic_similarity")
_FINDING = ("kind", "rule", "summary")
_FIRST_COLUMNS = (
    "site",
    "verdict",
    "error",
    "site_policy_url",
    "party",
    *_PARTY,
    *_FINDING,
    "data_types",
    *audit_wording.EVIDENCE,
)
# New columns come last, so that an earlier release's table is known by its start.
COLUMNS = (*_FIRST_COLUMNS, "seen", "ended_at")


def may_replace(path: Path) -> bool:
    """Only an earlier audit's table may be written over."""
    if not path.exists():
        return True
    with path.open("rb") as file:
        return ",".join(_FIRST_COLUMNS).encode() in file.read(1024)


def write_csv(audits: Iterable[SiteAudit], file: TextIO) -> None:
    file.write("\ufeff")  # Excel needs it to read UTF-8.
    writer = csv.writer(file)
    writer.writerow(COLUMNS)
    for audit in audits:
        for row in _rows(audit):
            writer.writerow("" if row.get(column) is None else as_text(str(row[column])) for column in COLUMNS)


def _rows(audit: SiteAudit) -> Iterator[dict[str, Any]]:
    site = {"site": audit["site"], "verdict": audit["verdict"], "error": audit["error"]}
    site |= {"site_policy_url": audit["policy_url"], "ended_at": audit["ended_at"]}
    if not audit["third_parties"]:
        yield site
    for party in audit["third_parties"]:
        row = {**site, **party, "party": party["domain"], "seen": " ".join(party["seen"])}
        findings = [finding for finding in audit["findings"] if party["domain"] in finding["domains"]]
        if not findings:
            yield row
        for finding in findings:
            quoted = {
                source: "\n".join(each["text"] for each in finding["evidence"] if each["source"] == source)
                for source in audit_wording.EVIDENCE
            }
            yield {**finding, **row, **quoted, "data_types": " ".join(finding["data_types"])}
