"""The sites that a user names: typed, one a line, or in a column of a table."""

import logging
import re
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from urllib.parse import urlsplit, urlunsplit

from data_prep.errors import InputError
from data_prep.table_files import read_table
from smallprint.audit.input_files import read_limited
from smallprint.web.addresses import WEB_PORTS, is_address
from smallprint.web.domains import has_known_suffix, host_of

MAX_MIB = 32
_SAMPLE_ROWS = 200
# A spreadsheet's #N/A or #REF! starts no comment.
_COMMENT = re.compile(r"^\s{0,9}#(?!N/A|[A-Z/0]{3,5}[!?])|\s# ")
_HOST = re.compile(r"[a-z0-9_-]{1,63}(\.[a-z0-9_-]{1,63}){0,20}")
_LAST_LABEL = re.compile(r".+\.(?!(txt|csv|tsv|har|json|jsonl|html?|list|xlsx?)$)([a-z]{2,}|xn--.+)|localhost")
_SITE_WORDS = r"(web ?)?(sites?|seiten?|pages?|address(es)?|adresse)|urls?|uri|domains?|hosts?|hostname|home ?page|link"
_COLUMN_NAME = re.compile(rf"((company|shop|start|main|full|root|web|site|page) )?({_SITE_WORDS})( (url|name))?")
_TOTAL = re.compile(r"(grand |sub)?total|sum|summe|gesamt", re.I)

log = logging.getLogger(__name__)

Row = tuple[int, list[str]]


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
    """No line is lost silently: one that gives no site is refused, or else named in a warning."""
    rows = [(number, cells) for number, given in _grid_of(path) if any(cells := _without_comment(given))]
    header, column = _site_column(rows[:_SAMPLE_ROWS])
    sites: list[str] = []
    for number, cells in rows:
        if header and (number < header[0] or cells == header[1]):
            continue
        try:
            found = list(_sites_in(cells, column, has_header=bool(header)))
        except InputError as error:
            raise InputError(f"{path}, line {number}: {error}") from None
        if not found:
            cell, line = "".join(cells[column : column + 1]), " ".join(cells).strip()[:80]
            is_title = not (sites or header or "://" in line)
            if cell and not is_title and not _TOTAL.fullmatch(cell.rstrip(":")):
                raise InputError(f"{path}, line {number}: no http or https address in {line!r}")
            log.warning("%s, line %d names no site, and is passed over: %r", path, number, line)
        sites += found
    if not sites:
        raise InputError(f"{path} names no site: expected one address a line, or a column of them")
    return sites


def _grid_of(path: Path) -> list[Row]:
    """From a copy, since the table reader goes through a file several times and a pipe can be read only once."""
    with tempfile.TemporaryDirectory() as folder:
        (copy := Path(folder, path.name)).write_bytes(read_limited(path, MAX_MIB))
        try:
            rows = read_table(copy)
            return [(number, ["" if cell is None else str(cell).strip() for cell in cells]) for number, cells in rows]
        except InputError as error:
            hint = ": pass a HAR file with --har" if "is JSON" in str(error) else ""
            raise InputError(str(error).replace(str(copy), str(path)) + hint) from None


def _without_comment(cells: Sequence[str]) -> list[str]:
    for index, cell in enumerate(cells):
        if (comment := _COMMENT.search(cell)) and (index == 0 or comment.start() or cell.startswith("# ")):
            return [*cells[:index], cell[: comment.start()].strip()]
    return list(cells)


def _site_column(rows: Sequence[Row]) -> tuple[Row | None, int]:
    """The header, if there is one, and the column that is named for sites or else looks most like them."""
    header, named = None, []
    for row in rows:
        names = [" ".join(re.findall(r"[^\W_]+", cell.lower())) for cell in row[1]]
        named = [index for index, name in enumerate(names) if _COLUMN_NAME.fullmatch(name)]
        if any(_surely_sites(cell) for index, cell in enumerate(row[1]) if index not in named):
            named = []
            break
        if named:
            header = row
            break

    def likeness(index: int) -> tuple[bool, int, int]:
        cells = [row[1][index] for row in rows if row is not header and index < len(row[1])]
        sure = sum(map(_surely_sites, cells))
        return index in named and sure > 0, sure, sum("." in cell for cell in cells)

    return header, max(range(max((len(cells) for _, cells in rows), default=1)), key=likeness)


def _sites_in(cells: Sequence[str], column: int, has_header: bool) -> Iterator[str]:
    """With no header to say which column is meant, whatever is plainly an address counts."""
    for index, cell in enumerate(cells):
        words = _words(cell)
        if index == column or not has_header:
            taken = words if index == column and len(words) == 1 else filter(_is_plainly_a_site, words)
            found = list(filter(None, map(site_url, taken)))
            # "Shop.example (ours)"
            yield from found or filter(None, map(site_url, words[:1] if index == column else []))


def _words(cell: str) -> list[str]:
    """A comma or semicolon is part of a full address, unless a space or another address follows it."""
    parts = re.split(r"[,;]?\s+|[,;](?=https?://)", cell)
    words = (word for part in parts for word in ([part] if "://" in part else re.split("[,;|]", part)))
    return [word for each in words if (word := each.strip("<>\"',;"))]


def _surely_sites(cell: str) -> bool:
    return any(map(_is_plainly_a_site, _words(cell)[:3]))


def _is_plainly_a_site(word: str) -> bool:
    """Companies are named J.Crew and Booking.com."""
    if "://" in word:
        return True
    host = word.partition("/")[0]
    return host.islower() and "." in host and "@" not in host and has_known_suffix(host_of(host))
