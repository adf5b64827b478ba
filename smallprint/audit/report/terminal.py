"""An audit in the terminal."""

from rich import box
from rich.console import Console
from rich.padding import Padding
from rich.table import Column, Table
from rich.text import Text

from smallprint.audit.report import groups, wording
from smallprint.audit.result import Changes, SiteAudit
from smallprint.read.documents.document import clean

_STYLES = {
    "contradiction": "bold red",
    "gap": "bold yellow",
    "unknown": "bold",
    "no_findings": "green",
    "failed": "red",
}
# Of a group, so many findings are shown with their evidence, and the rest by their domains.
_FINDINGS_IN_FULL = 5


def print_audit(audit: SiteAudit, console: Console) -> None:
    name = audit["site"] + (f" → {audit['ended_at']}" if audit["ended_at"] else "")
    verdict = (wording.verdict(audit["verdict"]), _STYLES[audit["verdict"]])
    console.print(Text.assemble((clean(name), "bold"), "  ", verdict))
    _say(console, wording.why_verdict(audit))
    for caution in wording.cautions(audit):
        _say(console, caution)
    if not audit["error"]:
        _say(console, f"{audit['policy_url'] or ''} ({wording.how_found(audit)})", label="Policy")
        for visit in audit["consent"]:
            _say(console, wording.visit_outcome(audit, visit), label=wording.VISITS[visit["visit"]])
        if audit["banner"]:
            _say(console, audit["banner"], label="Banner")
        if audit["third_parties"]:
            console.print(_parties(audit))
        else:
            _say(console, "No third parties.")
        _print_findings(audit, console)
        _say(console, wording.reading_time(audit))
    if audit["changes"]:
        _print_changes(audit["changes"], console)
    console.print()


def _say(console: Console, text: str, indent: int = 2, label: str = "", style: str = "") -> None:
    line = Text.assemble((f"{label}: " if label else "", style), clean(text))
    console.print(Padding(line, (0, 0, 0, indent), expand=False))


def _parties(audit: SiteAudit) -> Table:
    names = ["owner", "third party", "role", *(["seen"] if audit["consent"] else []), "policy"]
    table = Table(*(Column(name, overflow="fold") for name in names), box=box.SIMPLE)
    for owner in groups.owners(audit):
        for number, party in enumerate(owner.parties):
            cells = {
                "owner": "" if number or owner.name == party["domain"] else owner.name,
                "third party": party["domain"],
                "role": wording.role(party),
                "seen": ", ".join(party["seen"]),
                "policy": wording.how_found(party),
            }
            table.add_row(*(Text(clean(cells[name])) for name in names))
    return table


def _print_findings(audit: SiteAudit, console: Console) -> None:
    for group in groups.finding_groups(audit):
        for finding in group.findings[:_FINDINGS_IN_FULL]:
            _say(console, finding["summary"], label=finding["kind"].capitalize(), style=_STYLES[finding["kind"]])
            for evidence in finding["evidence"]:
                _say(console, evidence["text"], 4, wording.EVIDENCE[evidence["source"]], "dim")
        if rest := group.findings[_FINDINGS_IN_FULL:]:
            label = f"{wording.RULES[rest[0]['rule']]}, {len(rest)} more"
            _say(console, ", ".join(each["party"] for each in rest), label=label, style=_STYLES[rest[0]["kind"]])
    for reason, entries in groups.by_reason(audit["set_aside"]).items():
        _say(console, f"Set aside, as {reason}:")
        for each in entries:
            _say(console, each["denial"], 4, "The site says", "dim")
        for because in dict.fromkeys(filter(None, (each["because"] for each in entries))):
            _say(console, because, 4, "But also", "dim")


def _print_changes(changes: Changes, console: Console) -> None:
    _say(console, f"{wording.changes_heading(changes)}.")
    for line in wording.changed(changes):
        _say(console, line, 4)
    for policy in changes["policies"]:
        _say(console, wording.policy_change(policy), 4)
        for sentence in policy["diff"]["sentences"] if policy["diff"] else []:
            for label, text in (("Removed", sentence["old"]), ("Added", sentence["new"])):
                if text:
                    _say(console, text, 6, label, "dim")
