"""A policy in any format in, segments like the training data's out."""

from smallprint.read.documents.document import MAX_BYTES, Document, NotAPolicy, PlacedUnit, TooLarge
from smallprint.read.documents.html_tree import parse_html
from smallprint.read.documents.parsing import SUFFIXES, parse_document
from smallprint.read.documents.screening import require_policy

__all__ = [
    "MAX_BYTES",
    "SUFFIXES",
    "Document",
    "NotAPolicy",
    "PlacedUnit",
    "TooLarge",
    "parse_document",
    "parse_html",
    "require_policy",
]
