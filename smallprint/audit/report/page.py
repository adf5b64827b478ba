"""Audits as one self-contained HTML page."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TextIO

from finetune.pages import templates
from smallprint.audit.report import graph, wording
from smallprint.audit.result import SiteAudit
from smallprint.audit.traffic.visit import Source
from smallprint.read.vocabulary import DATA_TYPES, VAGUE_TYPES
from smallprint.web.domains import host_of


def write_html(audits: Callable[[], Iterable[SiteAudit]], source: Source, file: TextIO) -> None:
    """`audits` is gone through twice, for the overview and for the details, holding one site at a time."""
    pages = templates(Path(__file__).parent)
    file.writelines(
        pages.get_template("page.html.jinja").generate(
            audits=audits,
            source=source,
            wording=wording,
            graph=graph,
            host_of=host_of,
            type_names=DATA_TYPES,
            matrix_types=_matrix_types,
            finding_kind=_finding_kind,
        )
    )


def _matrix_types(audit: SiteAudit) -> list[str]:
    policies = filter(None, [audit["policy"], *(party["policy"] for party in audit["third_parties"])])
    named = {each for policy in policies for each in policy["collected"] + policy["shared"] + policy["denied"]}
    return [each for each in DATA_TYPES if each in named and each not in VAGUE_TYPES[1:]]


def _finding_kind(audit: SiteAudit, domain: str, data_type: str | None = None) -> str:
    """The gravest finding about a party, or about one type of its data."""
    for finding in audit["findings"]:
        if domain in finding["domains"] and data_type in (None, *(finding["data_types"] or ["cookies"])):
            return finding["kind"]
    return ""
