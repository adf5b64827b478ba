"""Refusing what is no privacy policy in English, since silence about data would earn it a good grade."""

import re

from smallprint.read.documents.document import Document, NotAPolicy
from smallprint.read.sentences import sentence_spans

_DATA = re.compile(
    r"\b(?:information|data|cookies?|e-?mail|address(?:es)?|names?|locations?|details|numbers?|identifiers?|privacy)\b"
)
_HANDLING = re.compile(
    r"\b(?:collect|gather|shar(?:e|ing)|disclos|sell|sold|rent(?:s|ed)?\b|stor(?:e|ing)|retain|process|us(?:e[ds]?|ing)\b"
    r"|track|protect|transfer|delet|keep|record|receiv|obtain|encrypt|log(?:s|ged)?\b|giv|provid|releas)"
)
_PARTIES = re.compile(r"\b(?:we|our|us|you|your|users?|visitors?|this (?:site|website|app))\b")


def require_policy(document: Document) -> None:
    text = "\n".join(document.segments)
    sentences = [text[start:end].lower() for start, end in sentence_spans(text)]
    if not any(_DATA.search(s) and _HANDLING.search(s) and _PARTIES.search(s) for s in sentences):
        raise NotAPolicy(f"{document.source}: this is no privacy policy")
