"""How far `read` agrees with people's labels that it never trained on, as JSON.

python -m benchmarks.reader_agreement     # needs PLUE-policyie.zip and piextract_dataset.zip in SMALLPRINT_CORPORA

Both corpora are single sentences, so each is read alone.
"""

import json
import zipfile
from collections.abc import Sequence

from benchmarks.archives import corpus_file
from data_prep.corpora import CORPORA
from smallprint.read.assembly import reading_of
from smallprint.read.documents import Document, PlacedUnit
from smallprint.read.reader import Reader
from smallprint.read.reading import Reading
from smallprint.read.vocabulary import PHRASES

# PolicyIE's intents (Ahmad et al., ACL 2021) cover denials too.
_INTENTS = {
    "data-collection-usage": ("collected", "not_collected"),
    "data-sharing-disclosure": ("shared", "sold", "denied", "not_sold"),
}


def read_alone(reader: Reader, text: str) -> Reading:
    unit = PlacedUnit(text=text, kind="paragraph", level=0, block=0, segment=0, start=0, end=len(text))
    return reading_of(Document("", "", (text,), (unit,)), reader.load()([unit]))


def figures(found_is_right: Sequence[bool], wanted_is_found: Sequence[bool]) -> dict[str, float]:
    precision, recall = (sum(each) / max(len(each), 1) for each in (found_is_right, wanted_is_found))
    f1 = 2 * precision * recall / max(precision + recall, 1e-9)
    rounded = {"precision": round(precision, 3), "recall": round(recall, 3), "f1": round(f1, 3)}
    return rounded | {"support": len(wanted_is_found)}


def policyie(reader: Reader) -> dict[str, dict]:
    with zipfile.ZipFile(corpus_file("PLUE-policyie.zip")) as archive:
        lines = archive.read("PLUE/data/policyie/json/intent_classification_test.json").splitlines()
    rows = list(map(json.loads, lines))
    found = [{each["practice"] for each in read_alone(reader, row["sentence"])["statements"]} for row in rows]
    result = {}
    for intent, practices in _INTENTS.items():
        pairs = [(not own.isdisjoint(practices), row["label"] == intent) for row, own in zip(rows, found, strict=True)]
        result[intent] = figures([theirs for ours, theirs in pairs if ours], [ours for ours, theirs in pairs if theirs])
    return result


def piextract(reader: Reader) -> dict[str, dict]:
    """A phrase agrees with one of the same label that it overlaps: our guide quotes a list of one type as one run."""
    rows = CORPORA["piextract"].read()["test"]
    sentences = [(read_alone(reader, row["text"])["segments"][0]["phrases"], row["spans"]) for row in rows]

    def overlapped(pairs: Sequence[tuple[Sequence, Sequence]], labels: Sequence[str]) -> list[bool]:
        return [
            any(a["label"] == b["label"] and a["start"] < b["end"] and b["start"] < a["end"] for b in others)
            for phrases, others in pairs
            for a in phrases
            if a["label"] in labels
        ]

    turned = [(theirs, ours) for ours, theirs in sentences]
    groups = {label: [label] for label in PHRASES} | {"all": list(PHRASES)}
    return {name: figures(overlapped(sentences, each), overlapped(turned, each)) for name, each in groups.items()}


if __name__ == "__main__":
    shipped = Reader()
    print(json.dumps({"policyie": policyie(shipped), "piextract": piextract(shipped)}, indent=2))
