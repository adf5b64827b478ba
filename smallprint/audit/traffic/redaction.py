"""Addresses and names without the secrets in them."""

import re
from collections.abc import Set
from urllib.parse import urlsplit, urlunsplit

from smallprint.audit.traffic.personal_data import decoded
from smallprint.read.documents.document import clean

REDACTED = "REDACTED"
_LONGEST = 500
TOKEN = re.compile(r"[A-Za-z0-9_-]{6,}")
_PIECE = re.compile(r"[^/;&]+")
# An email address, a number as long as a phone's, or one with a coordinate's decimals.
_PERSONAL = re.compile(
    r"@(?![1-4]x\.)[a-z0-9.-]{1,200}\.[a-z]{2}(?<!\.js)|^\W*(?:\d\W{0,2}){9,15}$|(?<![\w.])\d{1,3}\.\d{2,}(?![\w.])",
    re.I,
)
_UUID = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}", re.I)


def redact_url(url: str, secrets: Set[str] = frozenset()) -> str:
    """Without user, password, fragment or any parameter's value. `secrets` are the tokens in cookie values."""
    parts = urlsplit(url)
    path, query = (redact(part[:_LONGEST], secrets) for part in (parts.path, parts.query))
    return urlunsplit((parts.scheme, clean(parts.netloc.rpartition("@")[2]), path, query, ""))


def redact(text: str, secrets: Set[str]) -> str:
    def token(match: re.Match[str]) -> str:
        return REDACTED if match[0] in secrets or _looks_random(match[0]) else match[0]

    def piece(name: str) -> str:
        return REDACTED if any(map(_PERSONAL.search, decoded(name).split("&"))) else TOKEN.sub(token, name)

    # A value runs to the next parameter, and may hold slashes.
    return _PIECE.sub(lambda match: piece(match[0]), re.sub(r"=[^&]*", "=", clean(text)))


def _looks_random(token: str) -> bool:
    longest = max(re.split("[-_]", token), key=len)
    return bool(_UUID.search(token) or (len(longest) >= 16 and re.search(r"\d", longest)))
