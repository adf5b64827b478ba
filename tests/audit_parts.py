"""Literal readings and page loads, for the audit's tests that need no model or no browser."""

from benchmarks.local_web.definition import Domain
from smallprint.audit.traffic.signs import observe
from smallprint.audit.traffic.visit import Exchange, Visit
from smallprint.read.readability import readability

NO_TRACKING = "We do not allow third parties to track you."
COLLECTS_LOCATION = "We collect your location for advertising."
OPENING = "We collect your email address when you write to us. We keep your information for one year."


def said(sentence, practice, data_type, purposes=(), qualified=False):
    return sentence, {"practice": practice, "data_type": data_type, "purposes": list(purposes), "qualified": qualified}


def reading(*claims, mentioned=(), source="http://site.test/privacy"):
    statements = [{**each, "segment": n, "start": 0, "end": len(text)} for n, (text, each) in enumerate(claims)]
    by_practice = {
        practice: sorted({each["data_type"] for each in statements if each["practice"] == practice})
        for practice in ("collected", "shared", "denied")
    }
    return by_practice | {
        "source": source,
        "segments": [{"text": text} for text, _ in claims],
        "statements": statements,
        "mentioned": [*mentioned, *(each["data_type"] for each in statements)],
        "grade": "B",
        "readability": readability([OPENING]) | {"minutes": 2.0},
    }


class KnownSentences:
    """A reader that knows two sentences."""

    version = "known"
    claims = (said(NO_TRACKING, "denied", "cookies"), said(COLLECTS_LOCATION, "collected", "location", ["advertising"]))

    def __init__(self):
        self.sources = []

    def read(self, document):
        self.sources.append(document.source)
        return reading(*(claim for claim in self.claims if claim[0] in " ".join(document.segments)))


def policy(sentence="", name=""):
    return {"markdown": f"# Privacy policy\n\n{OPENING} {sentence}\n\nWe protect your data at {name or 'home'}."}


def web(**domains):
    return {f"{name}.test": Domain(**(each if "pages" in each else {"pages": each})) for name, each in domains.items()}


def pixel(domain):
    return Exchange(f"http://px.{domain}/i.gif?id=1", kind="image", status=200, size=43)


def visit(*exchanges, site="http://site.test/", links=()):
    return Visit(site, "browser", site, observe([Exchange(site, kind="document", status=200), *exchanges], site), links)
