"""Who registered a domain, by RDAP (RFC 9083)."""

import json
import re
from collections.abc import Callable
from dataclasses import dataclass
from urllib.parse import quote

from pydantic import BaseModel, Field, JsonValue

from smallprint.read.documents.document import clean
from smallprint.web.domains import registered_domain
from smallprint.web.fetch import Fetched, FetchError

_HIDDEN = re.compile(r"redact|privacy|private|proxy|withheld|whois|protect|not disclosed|masked", re.I)


@dataclass(frozen=True)
class Registrant:
    name: str
    domain: str | None


class _Entity(BaseModel):
    roles: list[str] = []
    card: tuple[str, list[list[JsonValue]]] = Field(("vcard", []), alias="vcardArray")


class _Link(BaseModel):
    rel: str = ""
    href: str = ""


class _Record(BaseModel):
    entities: list[_Entity] = []
    links: list[_Link] = []


def find_registrant(domain: str, server: str, fetch: Callable[[str], Fetched]) -> Registrant | None:
    url: str | None = f"{server.rstrip('/')}/domain/{quote(domain)}"
    for _ in range(2):  # Registries such as .com's leave the registrant to the registrar, and link to it.
        if url is None:
            break
        try:
            record = _Record.model_validate(json.loads(fetch(url).content))
        except (FetchError, ValueError, RecursionError):
            break
        if entity := next((each for each in record.entities if "registrant" in each.roles), None):
            return _registrant(entity)
        url = next((link.href for link in record.links if link.rel == "related"), None)
    return None


def squeezed(name: str) -> str:
    return re.sub(r"[\W_]", "", name.lower())


def _registrant(entity: _Entity) -> Registrant | None:
    card = {str(row[0]): row[3][0] if isinstance(row[3], list) else row[3] for row in entity.card[1] if any(row[3:4])}
    name = clean(str(card.get("org") or card.get("fn") or ""))[:100]
    if not name or _HIDDEN.search(name):
        return None
    # An address at a mail provider or a registrar would lead to their policy, so the domain must bear the name.
    domains = (registered_domain(str(card.get(key, "")).rpartition("@")[2]) for key in ("url", "email"))
    named = (each for each in domains if len(label := squeezed(each.partition(".")[0])) > 2 and label in squeezed(name))
    return Registrant(name, next(named, None))
