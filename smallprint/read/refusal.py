"""Refusing a document by what the model found in it, since silence about data would earn it a good grade."""

from collections.abc import Sequence

from smallprint.read.documents import Document, NotAPolicy
from smallprint.read.model import UnitFindings

_SILENT = "this is no privacy policy: it says little or nothing about how personal data is handled"


def require_findings(document: Document, findings: Sequence[UnitFindings]) -> None:
    if not any(found.flows for found in findings):
        raise NotAPolicy(f"{document.source}: {_SILENT}")
