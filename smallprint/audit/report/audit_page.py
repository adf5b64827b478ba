"""Audits as one self-contained HTML page."""

import base64
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TextIO
from urllib.parse import quote

from finetune.display.pages import templates
from smallprint.audit.report import audit_wording, graph, groups
from smallprint.audit.result import SiteAudit
from smallprint.audit.rules import SEEN_BY_A_SCRIPT
from smallprint.read.vocabulary import DATA_TYPES
from smallprint.web.domains import host_of

# A browser finds a long sentence by its first and last words, whatever markup lies between.
_ANCHOR_WORDS = 6


@dataclass(frozen=True)
class Overview:
    """A site's row in the table that opens the page."""

    id: int
    site: str
    ended_at: str | None
    verdict: str
    error: str | None
    changed: bool
    has_policy: bool
    contradictions: int
    gaps: int
    parties: int
    trackers: int


def write_html(sites: Sequence[int], audit_of: Callable[[int], SiteAudit], file: TextIO) -> None:
    """The worst sites come first. Only one site's audit is held at a time."""
    rows = [_overview(site, audit_of(site)) for site in sites]
    rows.sort(key=lambda row: (list(audit_wording.VERDICTS).index(row.verdict), -row.contradictions, -row.gaps))
    template = templates(Path(__file__).parent).get_template("audit.html.jinja")
    file.writelines(
        template.generate(
            rows=rows,
            audit_of=audit_of,
            audit_wording=audit_wording,
            graph=graph,
            groups=groups,
            host_of=host_of,
            type_names=DATA_TYPES,
            matrix_types=_matrix_types,
            finding_kind=_finding_kind,
            sentence_link=sentence_link,
            picture=_picture,
        )
    )


def sentence_link(url: str, sentence: str) -> str:
    """A text fragment, which makes a browser scroll to the sentence. Of a table's row it takes the longest cell."""
    words = max(sentence.split(" | "), key=len).split()
    ends = [words] if len(words) <= 2 * _ANCHOR_WORDS else [words[:_ANCHOR_WORDS], words[-_ANCHOR_WORDS:]]
    fragment = ",".join(quote(" ".join(each), safe="", errors="replace").replace("-", "%2D") for each in ends)
    return f"{url.partition('#')[0]}#:~:text={fragment}"


def _overview(site: int, audit: SiteAudit) -> Overview:
    kinds = [finding["kind"] for finding in audit["findings"]]
    return Overview(
        id=site,
        site=audit["site"],
        ended_at=audit["ended_at"],
        verdict=audit["verdict"],
        error=audit["error"],
        changed=audit_wording.has_changed(audit["changes"]),
        has_policy=bool(audit["policy"]),
        contradictions=kinds.count("contradiction"),
        gaps=kinds.count("gap"),
        parties=len(audit["third_parties"]),
        trackers=sum(party["role"] == "tracker" for party in audit["third_parties"]),
    )


def _picture(path: str | None) -> str | None:
    if not (path and Path(path).is_file()):
        return None
    return f"data:image/png;base64,{base64.b64encode(Path(path).read_bytes()).decode()}"


def _matrix_types(audit: SiteAudit) -> list[str]:
    """What a page can hand over, and whatever else a finding is about."""
    shown = {*SEEN_BY_A_SCRIPT, *(each for finding in audit["findings"] for each in finding["data_types"])}
    return [each for each in DATA_TYPES if each in shown]


def _finding_kind(audit: SiteAudit, domain: str, data_type: str | None = None) -> str:
    """The gravest finding about a party, or about one type of its data."""
    for finding in audit["findings"]:
        if domain in finding["domains"] and data_type in (None, *(finding["data_types"] or ["cookies"])):
            return finding["kind"]
    return ""
