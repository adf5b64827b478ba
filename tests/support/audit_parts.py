"""Literal readings and page loads, for the audit's tests that need no model or no browser."""

import io
from dataclasses import replace

from labelled_readings import Stance, flow, labelled_reading, read_by_labels
from rich.console import Console

from benchmarks.local_web.definition import Domain
from smallprint.audit.findings import findings_of
from smallprint.audit.known.listings import Listings
from smallprint.audit.parties import third_parties
from smallprint.audit.report.audit_terminal import print_audit
from smallprint.audit.roles import classify
from smallprint.audit.rules import ClassifiedParty
from smallprint.audit.traffic.signs import observe
from smallprint.audit.traffic.visit import Exchange, Visit
from smallprint.read.documents import NotAPolicy

SITE = "http://site.test/"
NO_TRACKING = "We do not allow third parties to track you."
NO_SALE = "We never sell your data."
COLLECTS_IP = "We collect your IP address."
COLLECTS_LOCATION = "We collect your location for advertising."
OPENING = "We collect your email address when you write to us. We keep your information for one year."
KNOWN = {
    NO_SALE: [flow("not_sold", "generic_personal")],
    COLLECTS_IP: [flow("collected", "ip_and_device_ids")],
    NO_TRACKING: [flow("not_shared", "cookies"), Stance("denies_advertising"), Stance("denies_analytics")],
    COLLECTS_LOCATION: [flow("collected", "location", purposes=["advertising"])],
}


def reading(sentences, source="http://site.test/privacy"):
    """`sentences` maps each sentence to its flow or stance, or to a list of them."""
    flows = {text: each if isinstance(each, list) else [each] for text, each in sentences.items()}
    return labelled_reading(flows) | {"source": source}


class KnownSentences:
    """A reader that knows a few sentences, and takes a text for a policy if it has the usual opening."""

    def __init__(self):
        self.version, self.sources = "known", []

    def read(self, document):
        self.sources.append(document.source)
        if OPENING not in " ".join(document.segments):
            raise NotAPolicy(f"{document.source}: this is no privacy policy")
        return read_by_labels(document, KNOWN)


def policy(sentence="", name=""):
    return {"markdown": f"# Privacy policy\n\n{OPENING} {sentence}\n\nWe protect your data at {name or 'home'}."}


def web(**domains):
    return {f"{name}.test": Domain(**(each if "pages" in each else {"pages": each})) for name, each in domains.items()}


def pixel(domain):
    return Exchange(f"http://px.{domain}/i.gif?id=1", kind="image", status=200, size=43)


def visit(*exchanges, site=SITE, links=(), consent="before"):
    exchanges = [replace(each, consent=consent) for each in (Exchange(site, kind="document", status=200), *exchanges)]
    made = [{"visit": consent, "clicked": [], "problem": None}]
    return Visit(site, "browser", site, observe(exchanges, site), links, consent=made)


def classified(exchange, party_reading=None, owner=None, listings=None, consent="before"):
    [party] = third_parties(visit(exchange, consent=consent), Listings(listings))
    return ClassifiedParty(party, classify(party, party_reading), owner or party.owner, party_reading)


def found(site, exchange, party_reading=None, **details):
    findings, _ = findings_of(site, [classified(exchange, party_reading, **details)])
    return [(each["rule"], *each["data_types"]) for each in findings]


def refusing(*exchanges, problem=None):
    """A site that loads nothing of others until the visitor refuses."""
    before, after = visit(), visit(*exchanges, consent="refused")
    outcome = {"visit": "refused", "clicked": [] if problem else ["No"], "problem": problem}
    return replace(before, requests=before.requests + after.requests, consent=[*before.consent, outcome])


def loading(*names):
    return lambda url: visit(*(pixel(f"{name}.test") for name in names), site=url)


def printed(audit):
    console = Console(file=io.StringIO(), width=300)
    print_audit(audit, console)
    return console.file.getvalue()


WELCOME = "<h1>Home</h1><p>Welcome to our pages.</p><p>We are open on Sundays.</p>"
LINK = {"html": WELCOME + '<a href="/p">Privacy policy</a>'}
DENYING = {"/": LINK, "/p": policy(NO_TRACKING)}
ADS = {"/": LINK, "/p": policy(COLLECTS_LOCATION)}
