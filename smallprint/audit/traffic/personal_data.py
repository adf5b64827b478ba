"""Telling that a request carries an email address, a phone number or coordinates. Only that fact is kept."""

import base64
import hashlib
import re
from collections.abc import Iterable, Iterator, Set
from contextlib import suppress
from typing import NamedTuple
from urllib.parse import unquote

from smallprint.web.domains import has_known_suffix


class PersonalDataKind(NamedTuple):
    words: str
    data_type: str


PERSONAL_DATA = {
    "email": PersonalDataKind("an email address", "contact"),
    "hashed_email": PersonalDataKind("a hashed email address", "contact"),
    "phone": PersonalDataKind("a phone number", "contact"),
    "hashed_phone": PersonalDataKind("a hashed phone number", "contact"),
    "coordinates": PersonalDataKind("coordinates", "precise_location"),
}

_SEARCHED = 50_000
_EMAIL = re.compile(r"(?<![\w.+-])(?<!//)([\w.+-]{1,64})@((?:[a-z0-9-]{1,63}\.){1,6}[a-z]{2,20})\b", re.I)
# A page's own text may be sent too, and an error tracker's key is written like an address.
_NOT_A_PERSON = re.compile(r"info|support|contact|help|hello|sales|press|privacy|no-?reply|[0-9a-f]{32}", re.I)
# A parameter, a key of JSON, or a field of a multipart form.
_FIELD = re.compile(
    r"""(?<![\w.-])([\w.-]{1,40})\]?\\?["']?(?:\s?[=:]\s?|\r?\n\r?\n)\[?\\?["']?(?=([^&"'\\\r\n]{1,90}))"""
)
_BASE64 = re.compile(r"(?<![\w+-])[A-Za-z0-9+_-]{12,4000}")
_HEX_HASH = re.compile(r"\b(?:[0-9a-f]{64}|[0-9a-f]{40}|[0-9a-f]{32})\b", re.I)
# Google's tags send SHA-256 in base64, as em.HASH and pn.HASH.
_GOOGLE_HASH = re.compile(r"~(em|pn)\d?\.[\w-]{43}")
_EMAIL_NAME = re.compile(r"e_?-?mail|(^|[._-])(em|hem|ehash)\d?$", re.I)
_PHONE_NAME = re.compile(r"phone|msisdn|(^|[._-])(ph|tel|mobile)(_?(number|no))?$", re.I)
_PHONE = re.compile(r"[+ ]?\(?\d(?:[ ().-]{0,2}\d){8,14}\s*(?:$|[,;}])")
_INTERNATIONAL_PHONE = re.compile(r"(?:^|(?<=[=/\"]))\+[1-9]\d{9,14}(?=$|[&/\"?])", re.I)
_LATITUDE_NAME = re.compile(r"(^|[._-]|geo|user)lat(itude)?$", re.I)
_LONGITUDE_NAME = re.compile(r"(^|[._-]|geo|user)(lo?ng?|longitude)$", re.I)
_POSITION_NAME = re.compile(r"(^|[._-])(ll|loc|location|geo\w*|gps|coord\w*|lat_?lo?ng?|position)$", re.I)
# Two decimals place someone within about a kilometre.
_DEGREES = r"-?(?:1[0-7]\d|[1-9]?\d)\.(?!0+\b)\d{2,}"
_POSITION = re.compile(rf"(?<![\d.]){_DEGREES}[,;|] ?{_DEGREES}(?![\d.])", re.I)


def hashes_of(texts: Iterable[str]) -> set[str]:
    names = ("md5", "sha1", "sha256")
    return {hashlib.new(name, text.encode(errors="replace")).hexdigest() for text in texts for name in names}


# What a tag sends for a visitor whom it does not know.
_HASHES_OF_NOTHING = hashes_of(["", "null", "undefined"])


def decoded(*parts: str) -> str:
    """A request's address and body, with what it holds in percent-encoding or base64 written out."""
    text = unquote(unquote("&".join(parts)[:_SEARCHED]))
    return "&".join([text, *_from_base64(text)])


def _from_base64(text: str) -> Iterator[str]:
    for token in _BASE64.findall(text):
        with suppress(ValueError):
            if (plain := base64.urlsafe_b64decode(f"{token}==").decode()).isprintable():
                yield plain


def emails_in(text: str) -> set[str]:
    found = _EMAIL.findall(text) if "@" in text else []
    return {
        f"{name}@{host}".lower() for name, host in found if has_known_suffix(host) and not _NOT_A_PERSON.fullmatch(name)
    }


def personal_data_in(text: str, email_hashes: Set[str]) -> set[str]:
    """`email_hashes` are those of the addresses that the page sent anywhere, and are known under any name."""
    kinds = {{"em": "hashed_email", "pn": "hashed_phone"}[name] for name in _GOOGLE_HASH.findall(text)}
    if emails_in(text):
        kinds.add("email")
    if any(each.lower() in email_hashes for each in _HEX_HASH.findall(text)):
        kinds.add("hashed_email")
    if _INTERNATIONAL_PHONE.search(text):
        kinds.add("phone")
    # In a path, a name stands before a slash.
    fields = _FIELD.findall(text) + re.findall(r"/(\w{1,40})/(?=([^/&]{1,90}))", text)
    for name, value in fields:
        is_hash = (match := _HEX_HASH.match(value)) and match[0].lower() not in _HASHES_OF_NOTHING
        if is_hash and _EMAIL_NAME.search(name):
            kinds.add("hashed_email")
        elif _PHONE_NAME.search(name) and (is_hash or _PHONE.match(value)):
            kinds.add("hashed_phone" if is_hash else "phone")
        elif _POSITION_NAME.search(name) and _POSITION.match(value):
            kinds.add("coordinates")
    in_degrees = [name for name, value in fields if re.match(_DEGREES, value)]
    if any(map(_LATITUDE_NAME.search, in_degrees)) and any(map(_LONGITUDE_NAME.search, in_degrees)):
        kinds.add("coordinates")
    return kinds
