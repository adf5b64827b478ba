"""How well `read` finds the labelled flows of whole policies, from their files, and how near its grades are. As JSON.

python -m benchmarks.reader_scores validation|test [--model MODEL]
python -m benchmarks.reader_scores test --tfidf     # the baseline, on the labelled sentences themselves

By sentence, a finding is right only if the sentence that it quotes is labelled with it. By policy, each finding counts
once, and is right if any sentence quoted for it is.
"""

import argparse
import json
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

import numpy as np

from data_prep.flows.corpus import labelled_units, policy_files, read_flows
from data_prep.flows.units import LabelledUnit
from data_prep.flows.vocabulary import DETAIL_SIGNS, TOPIC_SIGN, TYPE_SIGN, FlowLabel, all_labels
from data_prep.rows import label_matrix
from smallprint.read.assembly import ScoredFlow, UnitFindings, reading_of
from smallprint.read.documents import Document, PlacedUnit, parse_document
from smallprint.read.reader import Reader
from smallprint.read.reading import Quote, Reading, quoted
from smallprint.read.vocabulary import DENIALS

# Only the sentences that a keyword search proposed were labelled with these.
_PARTLY_LABELLED = {"controller_contact", "last_updated", "non_discrimination", "right_to_limit_sensitive"}


def reading_from(units: Sequence[LabelledUnit], findings: Sequence[UnitFindings]) -> Reading:
    """Each unit is a segment."""
    placed = [
        PlacedUnit(text=text, kind=unit["kind"], level=0, block=number, segment=number, start=0, end=len(text))
        for number, unit in enumerate(units)
        if (text := unit["text"])
    ]
    return reading_of(Document("", "", tuple(unit["text"] for unit in units), tuple(placed)), findings)


def labelled_reading(units: Sequence[LabelledUnit]) -> Reading:
    findings = [
        UnitFindings(
            [ScoredFlow(**flow, score=1.0) for flow in unit["flows"]],
            {topic: (1.0, spans) for topic, spans in unit["topics"].items()},
        )
        for unit in units
    ]
    return reading_from(units, findings)


def facts(reading: Reading, units: Sequence[LabelledUnit]) -> dict[str, set[tuple]]:
    """By measure. Each fact starts with the labelled sentence that shares the most words with its quote."""

    def words(text: str) -> tuple[str, ...]:
        return tuple(re.findall(r"\w+", text.lower()))

    known = {words(unit["text"]): set(words(unit["text"])) for unit in units}

    @cache
    def nearest(text: str) -> tuple[str, ...]:
        quote = set(words(text))
        return max(known, key=lambda key: (len(quote & known[key]), -len(known[key])))

    def sentence(quote: Quote) -> tuple[str, ...]:
        return nearest(quoted(reading, quote))

    statements = {(sentence(each), each["practice"], each["data_type"]) for each in reading["statements"]}
    affirmed = [each for each in reading["statements"] if each["practice"] not in DENIALS]
    handed_over = [each for each in affirmed if each["practice"] != "collected"]
    return {
        "statements": statements,
        **{name: {each for each in statements if each[1] == name} for name in ("collected", "shared", "sold")},
        "denials": {each for each in statements if each[1] in DENIALS},
        "recipients": {
            (sentence(each), each["data_type"], name) for each in handed_over for name in each["recipients"]
        },
        "purposes": {(sentence(each), each["practice"], name) for each in affirmed for name in each["purposes"]},
        "topics": {
            (sentence(each), each["topic"]) for each in reading["disclosures"] if each["topic"] not in _PARTLY_LABELLED
        },
    }


def scores(policies: dict[str, list[LabelledUnit]], read: Callable[[str], Reading]) -> dict[str, Any]:
    counts: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    grades = {}
    for policy, units in policies.items():
        labelled, reading = labelled_reading(units), read(policy)
        grades[policy] = {"labelled": labelled["grade"], "read": reading["grade"]}
        found = facts(reading, units)
        for measure, wanted in facts(labelled, units).items():
            for key, each in {"right": wanted & found[measure], "found": found[measure], "wanted": wanted}.items():
                counts["by_sentence", measure][key] += len(each)
                counts["by_policy", measure][key] += len({fact[1:] for fact in each})
    result: dict[str, Any] = defaultdict(dict)
    for (level, measure), count in counts.items():
        result[level][measure] = {
            "precision": round(count["right"] / max(count["found"], 1), 3),
            "recall": round(count["right"] / max(count["wanted"], 1), 3),
            "f1": round(2 * count["right"] / max(count["found"] + count["wanted"], 1), 3),
            "support": count["wanted"],
        }
    steps = [abs(ord(each["labelled"]) - ord(each["read"])) for each in grades.values()]
    return result | {
        "same_grade": steps.count(0),
        "within_one_step": sum(step <= 1 for step in steps),
        "grades": grades,
    }


def tfidf_reader() -> Callable[[Sequence[LabelledUnit]], Reading]:
    """Trained on the reader's rows, with thresholds chosen in the same way."""
    from data_prep.flows.labelled import line_rows, rows_of
    from finetune.evaluation.linear import TfidfLineScorer
    from finetune.evaluation.thresholds import group_thresholds

    splits, names = read_flows(), list(all_labels())
    labels, scorer = list(map(FlowLabel.parse, names)), TfidfLineScorer(splits["train"], names)
    truth = label_matrix(line_rows(splits["validation"]), names)
    validation = scorer([row["text"] for row in splits["validation"]])
    thresholds = group_thresholds(truth, validation, [label[:2] for label in labels])

    def read(units: Sequence[LabelledUnit]) -> Reading:
        accepted = scorer([row["text"] for row in rows_of(units)]) >= thresholds
        return reading_from(units, [_findings([labels[each] for each in np.flatnonzero(line)]) for line in accepted])

    return read


def _findings(labels: list[FlowLabel]) -> UnitFindings:
    def named(practice: str, sign: str) -> list[str]:
        return [label.name for label in labels if label[:2] == (practice, sign)]

    flows: list[Any] = [
        {"practice": label.practice, "types": {label.name: []}, "names": [], "score": 1.0}
        | {key: named(label.practice, sign) for key, sign in DETAIL_SIGNS.items()}
        for label in labels
        if label.sign == TYPE_SIGN
    ]
    return UnitFindings(flows, {topic: (1.0, []) for topic in named("", TOPIC_SIGN)})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("split", choices=["validation", "test"])
    parser.add_argument("--model")
    parser.add_argument("--tfidf", action="store_true")
    arguments = parser.parse_args()
    policies: dict[str, list[LabelledUnit]] = defaultdict(list)
    for unit in labelled_units(arguments.split):
        policies[unit["policy_id"]].append(unit)
    if arguments.tfidf:
        baseline = tfidf_reader()
        result = scores(policies, lambda policy: baseline(policies[policy]))
    else:
        reader, files = Reader(arguments.model), policy_files(policies)
        result = scores(policies, lambda policy: reader.read(parse_document(files[policy][1], files[policy][0])))
    print(json.dumps(result, indent=2))


if __name__ == "__main__":
    main()
