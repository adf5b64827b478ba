"""Readings made from labels and not by the model, for testing what works from a reading."""

from typing import NamedTuple

from smallprint.read.assembly import UnitFindings, reading_of
from smallprint.read.documents import parse_document, require_policy
from smallprint.read.refusal import require_findings


def flow(practice, *types, recipients=(), purposes=(), marks=(), names=(), score=1.0):
    """`practice` is the guide's. A type may be a pair of its name and the words that name it; `names` are words too."""
    details = {"recipients": list(recipients), "purposes": list(purposes), "marks": list(marks)}
    return {"practice": practice, "types": types, "names": names, "score": score, **details}


class Stance(NamedTuple):
    name: str
    score: float = 1.0


def labelled_reading(sentences, source="policy.md", title="Privacy policy"):
    """`sentences` maps each sentence to its flows, stances and topics. A topic may be a pair: its name and period."""
    return read_by_labels(parse_document("\n\n".join([f"# {title}", *sentences]), source), sentences)


def read_by_labels(document, sentences):
    return reading_of(document, [_findings(unit["text"], sentences.get(unit["text"], [])) for unit in document.units])


class LabelledReader:
    """Reads any document by the labels of the sentences that it knows, and finds nothing in the others."""

    def __init__(self, sentences):
        self._sentences = sentences

    def read(self, document):
        require_policy(document)
        findings = [_findings(unit["text"], self._sentences.get(unit["text"], [])) for unit in document.units]
        require_findings(document, findings)
        return reading_of(document, findings)


def _findings(text, labels):
    def spans(*quotes):
        return [[text.index(words), text.index(words) + len(words)] for words in quotes]

    def named(label):
        return (label, []) if isinstance(label, str) else (label[0], spans(*label[1:]))

    flows = [each for each in labels if isinstance(each, dict)]
    topics = [named(each) for each in labels if not isinstance(each, dict | Stance)]
    return UnitFindings(
        [each | {"types": dict(map(named, each["types"])), "names": spans(*each["names"])} for each in flows],
        {topic: (1.0, quotes) for topic, quotes in topics},
        dict(each for each in labels if isinstance(each, Stance)),
    )
