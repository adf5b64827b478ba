"""Literal readings and page loads, for the audit's tests that need no model or no browser."""

from labelled_readings import flow, labelled_reading

from benchmarks.local_web.definition import Domain
from smallprint.audit.traffic.signs import observe
from smallprint.audit.traffic.visit import Exchange, Visit
from smallprint.read.assembly import reading_of
from smallprint.read.documents import NotAPolicy
from smallprint.read.model import UnitFindings

NO_TRACKING = "We do not allow third parties to track you."
COLLECTS_LOCATION = "We collect your location for advertising."
OPENING = "We collect your email address when you write to us. We keep your information for one year."
KNOWN = {
    NO_TRACKING: [flow("not_shared", "cookies")],
    COLLECTS_LOCATION: [flow("collected", "location", purposes=["advertising"])],
}


def reading(sentences, source="http://site.test/privacy"):
    """`sentences` maps each sentence to its flow, or to a list of them."""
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
        found = [KNOWN.get(unit["text"], []) for unit in document.units]
        flows = [[each | {"types": {name: [] for name in each["types"]}} for each in given] for given in found]
        return reading_of(document, [UnitFindings(each, {}) for each in flows])


def policy(sentence="", name=""):
    return {"markdown": f"# Privacy policy\n\n{OPENING} {sentence}\n\nWe protect your data at {name or 'home'}."}


def web(**domains):
    return {f"{name}.test": Domain(**(each if "pages" in each else {"pages": each})) for name, each in domains.items()}


def pixel(domain):
    return Exchange(f"http://px.{domain}/i.gif?id=1", kind="image", status=200, size=43)


def visit(*exchanges, site="http://site.test/", links=()):
    return Visit(site, "browser", site, observe([Exchange(site, kind="document", status=200), *exchanges], site), links)
