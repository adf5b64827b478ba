"""Which of the small, hard, model-written cases `read` gets right, as JSON. No model is trained on them.

python -m benchmarks.reader_cases [MODEL]

A case's facts are `practice:type`, perhaps with `>recipient` or `@purpose`, or `#topic`; `*` is any type. All of `must`
and none of `must_not` have to be found in it, when it stands in a short policy.
"""

import json
import sys
from pathlib import Path
from typing import Any

from smallprint.read.assembly import reading_of
from smallprint.read.documents import parse_document
from smallprint.read.reader import Reader
from smallprint.read.reading import quoted

CASES = Path(__file__).parent / "labels" / "reader_cases.jsonl"
_OPENING = "This policy explains how Quillby handles personal information."
_CLOSE = "We may change this policy from time to time."


def facts_in(reader: Reader, text: str) -> set[str]:
    document = parse_document(f"# Privacy Policy\n\n{_OPENING}\n\n{text}\n\n{_CLOSE}", "case.md")
    reading = reading_of(document, reader.load()(document.units))
    facts = {f"#{each['topic']}" for each in reading["disclosures"] if quoted(reading, each) not in (_OPENING, _CLOSE)}
    for each in (each for each in reading["statements"] if quoted(reading, each) not in (_OPENING, _CLOSE)):
        practice = each["practice"].replace("denied", "not_shared")
        details = ["", *(f">{name}" for name in each["recipients"]), *(f"@{name}" for name in each["purposes"])]
        facts |= {f"{practice}:{name}{detail}" for name in (each["data_type"], "*") for detail in details}
    return facts


def run_cases(reader: Reader) -> dict[str, Any]:
    cases, failed = list(map(json.loads, CASES.read_text(encoding="utf-8").splitlines())), []
    for number, case in enumerate(cases, start=1):
        found = facts_in(reader, case["text"])
        missed, wrong = sorted(set(case["must"]) - found), sorted(found.intersection(case["must_not"]))
        if missed or wrong:
            failed.append({"line": number, "kind": case["kind"], "missed": missed, "wrong": wrong})
    return {"cases": len(cases), "passed": len(cases) - len(failed), "failed": failed}


if __name__ == "__main__":
    print(json.dumps(run_cases(Reader(sys.argv[1] if sys.argv[1:] else None)), indent=2))
