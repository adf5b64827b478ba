"""An audit in the terminal."""

from rich import box
from rich.console import Console
from rich.padding import Padding
from rich.table import Column, Table
from rich.text import Text

from smallprint.audit.report import wording
from smallprint.audit.result import SiteAudit
from smallprint.read.documents.document import clean

_STYLES = {
    "contradiction": "bold red",
    "gap": "bold yellow",
    "unknown": "bold",
    "no_findings": "green",
    "failed": "red",
}


def print_audit(audit: SiteAudit, console: Console) -> None:
    def say(text: str, indent: int = 2, label: str = "", style: str = "") -> None:
        line = Text.assemble((f"{label}: " if label else "", style), clean(text))
        console.print(Padding(line, (0, 0, 0, indent), expand=False))

    verdict = (wording.VERDICTS[audit["verdict"]], _STYLES[audit["verdict"]])
    console.print(Text.assemble((clean(audit["site"]), "bold"), "  ", verdict))
    if audit["error"]:
        say(audit["error"])
    else:
        say(f"{audit['policy_url'] or ''} ({wording.how_found(audit)})", label="Policy")
        if audit["third_parties"]:
            console.print(_parties(audit))
        else:
            say("No third parties.")
        for finding in audit["findings"]:
            say(finding["summary"], label=finding["kind"].capitalize(), style=_STYLES[finding["kind"]])
            for evidence in finding["evidence"]:
                say(evidence["text"], 4, wording.EVIDENCE[evidence["source"]], "dim")
        say(wording.reading_time(audit))
    for caution in wording.cautions(audit):
        say(caution)
    if changes := audit["changes"]:
        lines = list(wording.changed(changes))
        say(f"{'Changed' if lines else 'Nothing changed'} since {changes['since']}{':' if lines else '.'}")
        for line in lines:
            say(line, 4)
    console.print()


def _parties(audit: SiteAudit) -> Table:
    columns = (Column(name, overflow="fold") for name in ("third party", "role", "policy", "topic similarity"))
    table = Table(*columns, box=box.SIMPLE)
    for party in audit["third_parties"]:
        name = party["domain"] + (f" ({party['owner']})" if party["owner"] else "")
        similarity = "" if party["topic_similarity"] is None else f"{party['topic_similarity']:.2f}"
        table.add_row(
            *(Text(clean(cell)) for cell in (name, wording.role(party), wording.how_found(party), similarity))
        )
    return table
