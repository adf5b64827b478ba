"""An audit in the terminal."""

from rich.console import Console
from rich.table import Table
from rich.text import Text

from finetune.display.terminal import TONES, indented, plain, plain_table
from smallprint.audit.report import audit_wording, groups
from smallprint.audit.result import Changes, SiteAudit

_STYLES = {
    "contradiction": TONES["bad"],
    "gap": TONES["mixed"],
    "unknown": TONES["silent"],
    "no_findings": TONES["good"],
    "failed": TONES["bad"],
}
# Of a group, so many findings are shown with their evidence, and the rest by their domains.
_FINDINGS_IN_FULL = 5


def print_audit(audit: SiteAudit, console: Console) -> None:
    name = audit["site"] + (f" → {audit['ended_at']}" if audit["ended_at"] else "")
    verdict = plain(audit_wording.verdict(audit["verdict"]), _STYLES[audit["verdict"]])
    console.print(Text.assemble(plain(name, "bold"), "  ", verdict))
    _say(console, audit_wording.why_verdict(audit))
    for caution in audit_wording.cautions(audit):
        _say(console, caution)
    if not audit["error"]:
        _say(console, f"{audit['policy_url'] or ''} ({audit_wording.how_found(audit)})", label="Policy")
        for visit in audit["consent"]:
            _say(console, audit_wording.visit_outcome(audit, visit), label=audit_wording.VISITS[visit["visit"]])
        if audit["banner"]:
            _say(console, audit["banner"], label="Banner")
        if audit["third_parties"]:
            console.print("", indented(_parties(audit)), "", sep="\n")
        else:
            _say(console, "No third parties.")
        _print_findings(audit, console)
        _say(console, audit_wording.reading_time(audit))
    if audit["changes"]:
        _print_changes(audit["changes"], console)
    console.print()


def _say(console: Console, text: str, indent: int = 2, label: str = "", style: str = "") -> None:
    line = Text.assemble((f"{label}: " if label else "", style), plain(text))
    console.print(indented(line, indent))


def _parties(audit: SiteAudit) -> Table:
    names = ["owner", "third party", "role", *(["seen"] if audit["consent"] else []), "policy"]
    table = plain_table(names)
    for owner in groups.owners(audit):
        for number, party in enumerate(owner.parties):
            cells = {
                "owner": "" if number else "unknown" if owner.name == party["domain"] else owner.name,
                "third party": party["domain"],
                "role": audit_wording.role(party),
                "seen": ", ".join(party["seen"]),
                "policy": audit_wording.how_found(party),
            }
            table.add_row(*(plain(cells[name]) for name in names))
    return table


def _print_findings(audit: SiteAudit, console: Console) -> None:
    for group in groups.finding_groups(audit):
        for finding in group.findings[:_FINDINGS_IN_FULL]:
            _say(console, finding["summary"], label=finding["kind"].capitalize(), style=_STYLES[finding["kind"]])
            for evidence in finding["evidence"]:
                _say(console, evidence["text"], 4, audit_wording.EVIDENCE[evidence["source"]], "dim")
        if rest := group.findings[_FINDINGS_IN_FULL:]:
            label = f"{audit_wording.RULES[rest[0]['rule']]}, {len(rest)} more"
            _say(console, ", ".join(each["party"] for each in rest), label=label, style=_STYLES[rest[0]["kind"]])
    for reason, entries in groups.by_reason(audit["set_aside"]).items():
        _say(console, f"Set aside, as {reason}:")
        for each in entries:
            _say(console, each["denial"], 4, "The site says", "dim")
        for because in dict.fromkeys(filter(None, (each["because"] for each in entries))):
            _say(console, because, 4, "But also", "dim")


def _print_changes(changes: Changes, console: Console) -> None:
    _say(console, f"{audit_wording.changes_heading(changes)}.")
    for line in audit_wording.changed(changes):
        _say(console, line, 4)
    for policy in changes["policies"]:
        _say(console, audit_wording.policy_change(policy), 4)
        for sentence in policy["diff"]["sentences"] if policy["diff"] else []:
            for label, text in (("Removed", sentence["old"]), ("Added", sentence["new"])):
                if text:
                    _say(console, text, 6, label, "dim")
