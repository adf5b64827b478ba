"""The `audit` command."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, TextIO

import typer

from data_prep.errors import InputError
from smallprint.commands import AsJson, Resolve, Result, command

if TYPE_CHECKING:
    from smallprint.audit.result import SiteAudit
    from smallprint.audit.traffic.visit import Consent, Visit


@command
def audit(
    sites: Annotated[
        list[str] | None, typer.Argument(metavar="[URL|FILE]...", help="Sites, or lists or tables of sites.")
    ] = None,
    har: Annotated[Path | None, typer.Option(help="Audit the pages in a HAR file from your own browser.")] = None,
    as_json: AsJson = False,
    html: Annotated[Path | None, typer.Option(help="Also write the report as a page.")] = None,
    csv: Annotated[Path | None, typer.Option(help="Also write the parties and findings as CSV.")] = None,
    db: Annotated[Path, typer.Option(help="The SQLite file for results and history.")] = Path("smallprint-audit.db"),
    trackers: Annotated[Path | None, typer.Option(help="More known trackers, as in Ghostery's trackerdb.json.")] = None,
    resolve: Resolve = None,
    allow: Annotated[list[str] | None, typer.Option(metavar="HOST[:PORT]", help="A private host to allow.")] = None,
    consent: Annotated[
        list[str] | None, typer.Option(metavar="VISIT,...", help="Only these visits, of before, refused and accepted.")
    ] = None,
    rdap: Annotated[
        str, typer.Option(metavar="URL", help="Ask this server, such as https://rdap.org, who owns a domain.")
    ] = "",
    browser: Annotated[str | None, typer.Option(envvar="SMALLPRINT_BROWSER", help="Chromium, if not on PATH.")] = None,
    jobs: Annotated[int, typer.Option(min=1, max=64, help="Sites audited at once.")] = 4,
    wait: Annotated[float, typer.Option(min=0.2, max=120, help="Seconds of network quiet that end a load.")] = 2,
    timeout: Annotated[float, typer.Option(min=1, max=600, help="Seconds that a page may take to load.")] = 30,
) -> Iterator[Result]:
    """Check whether sites' privacy policies match the third parties that they load."""
    from smallprint.audit.known.listings import Listings, read_trackers
    from smallprint.web.addresses import AddressRules

    if bool(sites) == bool(har):
        raise InputError("name sites, or a file of sites, or else pass --har FILE")
    if har and consent:
        raise InputError("--consent needs a browser: a HAR file holds whatever consent was given while it was recorded")
    consents = _consents(consent)
    typed, urls = _sites(sites or [])
    rules = AddressRules(resolve or [], [*typed, *(allow or [])])
    listings = Listings(read_trackers(trackers) if trackers else None)
    _check_outputs([db, html, csv], inputs=[har, trackers, *map(Path, sites or [])])
    _check_replaceable(html, csv)

    with ExitStack() as stack:
        visit: Callable[[str], Visit]
        if har:
            from smallprint.audit.traffic.har import read_har

            visits = {each.site: each for each in read_har(har)}
            urls, visit = list(visits), visits.__getitem__
        elif find_spec("playwright"):
            from smallprint.audit.traffic.browser import Browser
            from smallprint.audit.traffic.page_load import Timing

            chromium = stack.enter_context(Browser(rules, browser))
            visit = partial(chromium.visit, timing=Timing(timeout + wait, wait), consents=consents)
        else:
            raise InputError("loading sites needs the `audit` extra: run `pip install playwright`")

        from smallprint.audit.auditor import Auditor
        from smallprint.audit.report import audit_wording
        from smallprint.audit.report.audit_terminal import print_audit
        from smallprint.audit.store import Store
        from smallprint.read.reader import Reader
        from smallprint.web.fetch import Fetcher

        # Before the threads start: one that imports a library can trip another that looks at it half loaded.
        (reader := Reader()).load()
        store = stack.enter_context(closing(Store(db)))
        auditor = Auditor(store, visit, Fetcher(rules), reader, listings, rdap)
        versions = [(str(path), path.stat().st_mtime) for path in (har, trackers) if path]
        stored, failed = [], 0
        for site in stack.enter_context(
            closing(auditor.run(urls, jobs, [versions, resolve, allow, rdap, wait, consents]))
        ):
            stored.append(site)
            result = store.audit(site)
            failed += bool(result["error"])
            yield dict(result) if as_json else partial(print_audit, result)
        _write_reports(stored, store.audit, html, csv)
    if failed == len(stored):
        raise InputError("no site could be audited")
    if not as_json:
        yield lambda console: console.print(audit_wording.LEADS, highlight=False)


def _consents(given: list[str] | None) -> list["Consent"]:
    from smallprint.audit.traffic.visit import CONSENTS

    names = {name.strip().lower() for each in given or CONSENTS for name in each.split(",")}
    if strays := names.difference(CONSENTS):
        raise InputError(f"--consent {min(strays)!r}: expected some of {', '.join(CONSENTS)}, with commas between")
    return [each for each in CONSENTS if each in names]


def _sites(arguments: list[str]) -> tuple[list[str], list[str]]:
    """The addresses that were typed, and all addresses. A list may be anyone's, so it allows no private host."""
    from smallprint.audit.site_lists import read_sites, site_url

    typed, urls = [], []
    for argument in arguments:
        if "://" not in argument and (path := Path(argument)).exists() and not path.is_dir():
            urls += read_sites(path)
        elif url := site_url(argument):
            typed.append(url)
            urls.append(url)
        else:
            raise InputError(f"{argument!r} is neither a file nor an http or https address")
    return typed, list(dict.fromkeys(urls))


def _check_outputs(outputs: list[Path | None], inputs: list[Path | None]) -> None:
    taken = {path.resolve() for path in inputs if path}
    for path in filter(None, outputs):
        if path.is_dir() or path.resolve() in taken:
            raise InputError(f"cannot write to {path}: it is a folder, an input or another output")
        taken.add(path.resolve())
        path.parent.mkdir(parents=True, exist_ok=True)


def _check_replaceable(html: Path | None, csv: Path | None) -> None:
    from finetune.display import pages
    from smallprint.audit.report import spreadsheet

    for path, may_replace in ((html, pages.may_replace), (csv, spreadsheet.may_replace)):
        if path and not may_replace(path):
            raise InputError(f"{path} exists and is not a smallprint report: choose another name")


def _write_reports(
    sites: list[int], audit_of: Callable[[int], "SiteAudit"], html: Path | None, csv: Path | None
) -> None:
    from smallprint.audit.report.audit_page import write_html
    from smallprint.audit.report.spreadsheet import write_csv

    if html:
        with _replacing(html) as file:
            write_html(sites, audit_of, file)
    if csv:
        with _replacing(csv) as file:
            write_csv(map(audit_of, sites), file)


@contextmanager
def _replacing(path: Path) -> Iterator[TextIO]:
    from data_prep.files import staged_file

    with staged_file(path) as staging, staging.open("w", encoding="utf-8", errors="replace", newline="") as file:
        yield file
