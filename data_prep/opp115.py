"""The OPP-115 corpus (Wilson et al., ACL 2016) as rows."""

import csv
import io
import json
import re
import zipfile
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path, PurePosixPath

from data_prep.download import members, opened_archive, require_counts
from data_prep.opp115_facts import Attributes, Facts, all_facts, data_type_facts
from data_prep.rows import Row

URL = "https://usableprivacy.org/static/data/OPP-115_v1_0.zip"
LICENCE = (
    "OPP-115 (Wilson et al., ACL 2016; Carnegie Mellon University) is for non-commercial research and teaching only. "
    "Cite its paper when you publish."
)
POLICIES, SEGMENTS = 115, 3792

FactsOf = Callable[[str, Attributes], Facts]

_TAG_OR_WORD = re.compile(r"</?(?:strong|br|ul|ol|li|p|blockquote|body|html)\s*/?>|(?P<word><?[^\s<]+|<)")


def read_opp115(
    archive: Path, policies: int = POLICIES, segments: int = SEGMENTS, facts: FactsOf = data_type_facts
) -> list[Row]:
    with opened_archive(archive, "OPP-115") as files:
        rows = [
            row for page in members(files, "sanitized_policies", "html") for row in _read_policy(files, page, facts)
        ]
    found = len({row["policy_id"] for row in rows}), len(rows)
    require_counts(archive, found, (policies, segments), ("policies", "segments"))
    return rows


def read_practices(archive: Path) -> list[Row]:
    """The same segments, labelled with every fact but their categories."""
    rows = read_opp115(archive, facts=all_facts)
    for row in rows:
        row["labels"] = [fact for fact in row["votes"] if not fact.startswith("category:")]
    return rows


def _read_policy(files: zipfile.ZipFile, page: PurePosixPath, facts: FactsOf) -> Iterator[Row]:
    segments = files.read(str(page)).decode().split("|||")
    # Text and labels are joined by file name: the annotations' policy-id column is a different number.
    table = files.read(str(page.parent.parent / "annotations" / f"{page.stem}.csv")).decode()
    practices = defaultdict(list)
    for record in csv.reader(io.StringIO(table, newline="")):
        practices[int(record[4])].append((record[2], record[5], json.loads(record[6])))
    for number, markup in enumerate(segments):
        yield _row(page.stem, number, markup, practices[number], facts)


def _row(
    policy_id: str, segment_id: int, markup: str, practices: list[tuple[str, str, Attributes]], facts: FactsOf
) -> Row:
    text, sources = _plain_text(markup)
    voters = defaultdict(set)
    spans = set()
    for annotator, category, attributes in practices:
        voters["category:" + re.sub(r"\W+", "_", category.lower())].add(annotator)
        for fact, shown in facts(category, attributes):
            voters[fact].add(annotator)
            start, end = shown.get("startIndexInSegment", -1), shown.get("endIndexInSegment", -1)
            # A few offsets are known to be wrong; their text gives them away.
            if 0 <= start < end and markup[start:end] == shown.get("selectedText"):
                spans.add((bisect_left(sources, start), bisect_left(sources, end), fact))
    return {
        "policy_id": policy_id,
        "segment_id": segment_id,
        "text": text,
        "labels": sorted(fact for fact in voters if ":" not in fact),
        "votes": {fact: len(voters[fact]) for fact in sorted(voters)},
        "spans": [{"start": start, "end": end, "label": fact} for start, end, fact in sorted(spans) if start < end],
    }


def _plain_text(markup: str) -> tuple[str, list[int]]:
    """The words without tags, and where each character stood in the markup."""
    words = [match for match in _TAG_OR_WORD.finditer(markup) if match["word"]]
    sources = [position for word in words for position in range(word.start(), word.end() + 1)]
    return " ".join(word[0] for word in words), sources[:-1]
