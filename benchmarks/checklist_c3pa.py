"""The checklist's CCPA rights against the passages that C3PA's annotators marked, as JSON.

smallprint read C3PA_Dataset/Htmls --json > readings.jsonl     # other readings in the file are passed over
python -m benchmarks.checklist_c3pa readings.jsonl [SPLIT]     # test, unless train or validation is named

Each policy of the split is read once more, without the sentences that were marked for any right.
"""

import csv
import json
import re
import sys
from collections import Counter, defaultdict
from dataclasses import replace
from pathlib import Path
from typing import Any

from data_prep.flows.corpus import company_splits
from smallprint.read.documents import NotAPolicy
from smallprint.read.reader import Reader
from smallprint.read.reading import Reading, quoted
from smallprint.read.sources import load_document
from smallprint.report.checklist import checklist

RIGHTS = {
    "Description of Right to Know PI Collected": "ccpa_know",
    "Description of Right to Know PI sold / shared": "ccpa_know",
    "Description of Right to Delete": "ccpa_delete",
    "Description of Right to Correct Information": "ccpa_correct",
    "Description of Right to Opt-out of sale of PI": "ccpa_opt_out",
    "Description of Right to Limit use of PI": "ccpa_limit",
    "Description of Right to Non-discrimination on exercising rights": "ccpa_non_discrimination",
}
# These pages are not the ones that were annotated.
MISMATCHED = {"DB/47", "DB/49", "DB/120", "DB/137", "WS/11", "WS/151"}
# A shorter passage, such as the heading "Right to delete", is part of many sentences that nobody marked.
FEWEST_WORDS_OF_A_PART = 6
_PAGE = re.compile(r"(.*)Htmls/((?:DB|WS)/\d+)\.html")


def letters(text: str) -> str:
    return re.sub(r"[\W_]+", "", text.lower())


def marked_passages(file: Path) -> dict[str, set[str]]:
    """What any annotator marked, by right."""
    passages = defaultdict(set)
    with file.open(encoding="utf-8", errors="replace", newline="") as lines:
        for row in csv.DictReader(lines):
            if row["Label"] in RIGHTS and letters(text := row["Text"].replace("\\n", " ")):
                passages[RIGHTS[row["Label"]]].add(text)
    return passages


def is_marked(sentence: str, passages: set[str]) -> bool:
    """It lies in a marked passage, or a marked passage lies in it."""
    own = letters(sentence)
    return any(
        own in letters(each) or (len(each.split()) >= FEWEST_WORDS_OF_A_PART and letters(each) in own)
        for each in passages
    )


def cited(reading: Reading) -> dict[str, list[str]]:
    return {each["name"]: [quoted(reading, quote) for quote in each["evidence"]] for each in checklist(reading)}


def cited_without(passages: set[str], page: str, reader: Reader) -> dict[str, list[str]]:
    document = load_document(page)
    kept = tuple(unit for unit in document.units if not is_marked(unit["text"], passages))
    try:
        return cited(reader.read(replace(document, units=kept)))
    except NotAPolicy:
        return {}


def shares(counts: Counter[str]) -> dict[str, Any]:
    outcomes = ("found", "cites_a_marked_sentence", "the_first_is_marked", "not_found_once_removed")
    return {"marked": counts["marked"]} | {name: round(counts[name] / counts["marked"], 3) for name in outcomes}


def main(readings_file: str, split: str = "test") -> None:
    companies = {name.removeprefix("c3pa/") for name, own in company_splits().items() if own == split}
    wanted = {name for name in companies if name.startswith(("DB/", "WS/"))} - MISMATCHED
    readings: dict[str, Reading] = {}
    folder = ""
    with Path(readings_file).open(encoding="utf-8") as lines:
        for reading in map(json.loads, lines):
            if page := _PAGE.fullmatch(reading["source"]):
                folder = page[1]
                readings |= {page[2]: reading} if page[2] in wanted else {}
    if not readings:
        sys.exit(f"{readings_file} has no reading of a C3PA page of the {split} split")
    reader = Reader()
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for name, reading in readings.items():
        marked = marked_passages(Path(folder, "Annotations", f"{name}.csv"))
        before = cited(reading)
        after = cited_without(set().union(*marked.values()), reading["source"], reader) if marked else {}
        for right, passages in marked.items():
            are_marked = [is_marked(sentence, passages) for sentence in before[right]]
            counts[right].update(
                marked=1,
                found=int(bool(are_marked)),
                cites_a_marked_sentence=int(any(are_marked)),
                the_first_is_marked=int(any(are_marked[:1])),
                not_found_once_removed=int(not after.get(right)),
            )
    result = {
        "split": split,
        "policies": len(readings),
        "policies_without_a_reading": len(wanted) - len(readings),
        "rights": {right: shares(counts[right]) for right in dict.fromkeys(RIGHTS.values()) if right in counts},
        "all": shares(sum(counts.values(), Counter())),
    }
    print(json.dumps(result, indent=2))


if __name__ == "__main__":
    main(*sys.argv[1:])
