"""The sites that a user names, and the files that come with them."""

import csv
import json
import re
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit, urlunsplit

from data_prep.errors import InputError
from smallprint.web.addresses import WEB_PORTS, is_address
from smallprint.web.domains import host_of

MAX_LIST_MIB = 32
# A spreadsheet's #N/A or #REF! starts no comment.
_COMMENT = re.compile(r"^\s{0,9}#(?!N/A|[A-Z/0]{3,5}[!?]).*| # .*")
_HOST = re.compile(r"[a-z0-9_-]{1,63}(\.[a-z0-9_-]{1,63}){0,20}")
_LAST_LABEL = re.compile(r".+\.(?!(txt|csv|tsv|har|json|jsonl|html?|list|xlsx?)$)([a-z]{2,}|xn--.+)|localhost")


def read_limited(path: Path, mib: int) -> bytes:
    with path.open("rb") as file:
        content = b"" if (large := path.stat().st_size > mib * 2**20) else file.read(mib * 2**20 + 1)
    if large or len(content) > mib * 2**20:
        raise InputError(f"{path}: larger than the limit of {mib} MiB")
    return content


def read_limited_json(path: Path, mib: int) -> Any:
    content = read_limited(path, mib)
    try:
        return json.loads(content.decode(json.detect_encoding(content), errors="replace"))
    except json.JSONDecodeError as error:
        raise InputError(f"{path}, line {error.lineno}: not JSON, or cut off ({error.msg})") from None
    except (ValueError, RecursionError):
        raise InputError(f"{path}: nested too deeply, or holds an endless number") from None


def site_url(text: str) -> str | None:
    """`Shop.example` gives `https://shop.example/`. None for what is no web address."""
    text = text.strip()
    bare = "://" not in text
    try:
        parts = urlsplit(f"https://{text}" if bare else text)
        port = f":{parts.port}" if parts.port else ""
    except ValueError:
        return None
    host = host_of(parts.netloc)
    named = _HOST.fullmatch(host) and (not bare or _LAST_LABEL.fullmatch(host))
    if parts.scheme not in WEB_PORTS or not text.isprintable() or not (named or is_address(host)):
        return None
    if "@" in parts.netloc:
        if bare:
            return None
        raise InputError(f"the address of {host} holds a user name or password, which would be stored: use --har")
    netloc = f"[{host}]{port}" if ":" in host else f"{host}{port}"
    return urlunsplit((parts.scheme, netloc, parts.path or "/", parts.query, parts.fragment))


def read_sites(path: Path) -> list[str]:
    """One site a line, alone or in a table. Comments, and lines above the first site, are passed over."""
    content = read_limited(path, MAX_LIST_MIB)
    text = content.decode(json.detect_encoding(content), "replace")
    if text.lstrip().startswith("{"):
        raise InputError(f"{path} is JSON, not a list of sites: pass a HAR file with --har")
    lines = [_COMMENT.sub("", line).strip() for line in text.splitlines()]
    # In a plain list, a comma or semicolon is part of an address.
    dotted = [line for line in lines if "." in line]
    separator = next((each for each in "\t;,|" if 2 * sum(each in line for line in dotted) > len(dotted)), "\t")
    rows = csv.reader((f"{line}\n" for line in lines), delimiter=separator, skipinitialspace=True, strict=True)
    sites: list[str] = []
    try:
        for row in rows:
            cells = [cell.strip(",; ") for cell in row]
            if site := next(filter(None, (site_url(cell) for cell in cells if " " not in cell)), None):
                if "\ufffd" in site:
                    raise InputError("not UTF-8 or UTF-16 text; save it as UTF-8")
                sites.append(site)
            elif any(cells) and (sites or "://" in "".join(cells)):
                raise InputError(f"no http or https address in {separator.join(cells)[:80]!r}")
    except (InputError, csv.Error) as error:
        raise InputError(f"{path}, line {rows.line_num}: {error}") from None
    if not sites:
        raise InputError(f"{path} names no site: expected one address a line")
    return sites
