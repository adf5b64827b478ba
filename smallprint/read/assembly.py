"""From what was found in each unit of a document to its reading."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from data_prep.flows.units import Flow, Spans
from smallprint.read.answers import answer_questions, privee_grade
from smallprint.read.documents import Document, PlacedUnit
from smallprint.read.grade import grade_policy
from smallprint.read.predicates import purposes_of
from smallprint.read.readability import readability
from smallprint.read.reading import (
    Disclosure,
    Phrase,
    Practice,
    Reading,
    Segment,
    Sentence,
    Stance,
    Statement,
    place_of,
)
from smallprint.read.vocabulary import PHRASE_LABELS, PRACTICES, TYPES, as_practice

# One sale forces a D. So a policy's sales stand only if the model is this sure of one, which is above its threshold.
_SURE_OF_A_SALE = 0.6


class ScoredFlow(Flow):
    """A flow of one type of data."""

    score: float


@dataclass
class UnitFindings:
    """Offsets count from the start of the unit."""

    flows: list[ScoredFlow] = field(default_factory=list)
    # Each topic's score, and the words that give its period.
    topics: dict[str, tuple[float, Spans]] = field(default_factory=dict)
    # Each stance's score.
    stances: dict[str, float] = field(default_factory=dict)
    # The model's closest call: the least distance of a label from its threshold, in log odds.
    margin: float = float("inf")


def reading_of(document: Document, findings: Sequence[UnitFindings]) -> Reading:
    statements: list[Statement] = []
    disclosures: list[Disclosure] = []
    stances: list[Stance] = []
    units_in: dict[int, list[PlacedUnit]] = defaultdict(list)
    statements_in: dict[int, list[Statement]] = defaultdict(list)
    sales = (flow for found in findings for flow in found.flows if flow["practice"] == "sold")
    sells = any(flow["score"] >= _SURE_OF_A_SALE for flow in sales)
    for unit, found in zip(document.units, findings, strict=True):
        flows = [flow for flow in found.flows if sells or flow["practice"] != "sold"]
        own = [_statement(unit, flow, data_type) for flow in flows for data_type in flow["types"]]
        statements += own
        disclosures += [
            Disclosure(topic=topic, **place_of(unit), spans=_in_segment(unit, spans), score=score)
            for topic, (score, spans) in found.topics.items()
        ]
        stances += [Stance(stance=name, **place_of(unit), score=score) for name, score in found.stances.items()]
        units_in[unit["segment"]].append(unit)
        statements_in[unit["segment"]] += own
    answers = answer_questions(statements, disclosures)
    grade, reasons = grade_policy(statements, disclosures, document.units[0])
    return {
        "source": document.source,
        "title": document.title,
        "notes": list(document.notes),
        "segments": [
            _segment(text, units_in[number], statements_in[number]) for number, text in enumerate(document.segments)
        ],
        "statements": statements,
        "disclosures": disclosures,
        "stances": stances,
        "shared": _types(statements, "shared", "sold"),
        "sold": _types(statements, "sold"),
        "collected": _types(statements, "collected"),
        "denied": _types(statements, "denied"),
        "not_sold": _types(statements, "not_sold"),
        "not_collected": _types(statements, "not_collected"),
        "mentioned": _types(statements, *PRACTICES),
        "answers": answers,
        "grade": grade,
        "reasons": reasons,
        "privee": privee_grade(answers),
        "readability": readability(document.segments),
    }


def _statement(unit: PlacedUnit, flow: ScoredFlow, data_type: str) -> Statement:
    is_qualified = not {"qualified", "open_exception"}.isdisjoint(flow["marks"])
    return Statement(
        practice=as_practice(flow["practice"]),
        data_type=data_type,
        **place_of(unit),
        recipients=flow["recipients"],
        purposes=flow["purposes"],
        names=list(dict.fromkeys(unit["text"][start:end] for start, end in flow["names"])),
        marks=list(dict.fromkeys(["qualified", *flow["marks"]])) if is_qualified else flow["marks"],
        qualified=is_qualified,
        spans=_in_segment(unit, flow["types"][data_type]),
        score=flow["score"],
    )


def _in_segment(unit: PlacedUnit, spans: Spans) -> Spans:
    return [[unit["start"] + start, unit["start"] + end] for start, end in spans]


def _segment(text: str, units: list[PlacedUnit], statements: list[Statement]) -> Segment:
    return {
        "text": text,
        "sentences": [
            Sentence(start=each["start"], end=each["end"], kind=each["kind"], level=each["level"], block=each["block"])
            for each in units
        ],
        "shared": _types(statements, "shared", "sold"),
        "collected": _types(statements, "collected"),
        "denied": _types(statements, "denied"),
        "not_collected": _types(statements, "not_collected"),
        "shared_for": purposes_of(statements, "shared", "sold"),
        "collected_for": purposes_of(statements, "collected"),
        "phrases": _phrases(statements),
        "labels": [],
    }


def _phrases(statements: list[Statement]) -> list[Phrase]:
    """Words that name two types, or two that overlap, are one phrase."""
    phrases: list[Phrase] = []
    for label, start, end in sorted(
        (PHRASE_LABELS[each["practice"]], start, end) for each in statements for start, end in each["spans"]
    ):
        if phrases and phrases[-1]["label"] == label and start < phrases[-1]["end"]:
            phrases[-1]["end"] = max(end, phrases[-1]["end"])
        else:
            phrases.append({"start": start, "end": end, "label": label})
    return sorted(phrases, key=lambda phrase: phrase["start"])


def _types(statements: Iterable[Statement], *practices: Practice) -> list[str]:
    """With the wider type of each, in the vocabulary's order."""
    given = {each["data_type"] for each in statements if each["practice"] in practices}
    given |= {TYPES[name].part_of or name for name in given}
    return [name for name in TYPES if name in given]
