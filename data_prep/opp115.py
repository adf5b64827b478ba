"""The OPP-115 corpus (Wilson et al., ACL 2016) as rows."""

import csv
import io
import json
import re
import zipfile
import zlib
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from typing import Any

from data_prep.errors import InputError
from data_prep.rows import Row

URL = "https://usableprivacy.org/static/data/OPP-115_v1_0.zip"
LICENCE = (
    "OPP-115 (Wilson et al., ACL 2016; Carnegie Mellon University) is for non-commercial research and teaching only. "
    "Cite its paper when you publish."
)
POLICIES, SEGMENTS = 115, 3792

_DATA_TYPES = {
    "computer information": "computer_information",
    "contact": "contact",
    "cookies and tracking elements": "cookies",
    "demographic": "demographic",
    "financial": "financial",
    "generic personal information": "generic_personal",
    "health": "health",
    "ip address and device ids": "ip_and_device_ids",
    "location": "location",
    "other": "other",
    "personal identifier": "personal_identifier",
    "social media data": "social_media",
    "survey data": "survey",
    "unspecified": "unspecified",
    "user profile": "user_profile",
    "user online activities": "online_activities",
}
# What a practice says of its data type, by category and Does/Does Not. The task's own labels carry no prefix.
_PREFIXES = {
    ("Third Party Sharing/Collection", "Does"): "",
    ("Third Party Sharing/Collection", "Does Not"): "not_shared:",
    ("First Party Collection/Use", "Does"): "collected:",
    ("First Party Collection/Use", "Does Not"): "not_collected:",
}
_TAG_OR_WORD = re.compile(r"</?(?:strong|br|ul|ol|li|p|blockquote|body|html)\s*/?>|(?P<word><?[^\s<]+|<)")


def read_opp115(archive: Path, policies: int = POLICIES, segments: int = SEGMENTS) -> list[Row]:
    remedy = "delete it and download it again"
    try:
        with zipfile.ZipFile(archive) as files:
            rows = [row for page in _policy_pages(files) for row in _read_policy(files, page)]
    except (zipfile.BadZipFile, zlib.error, EOFError):
        raise InputError(f"{archive} is cut off or is not a zip archive: {remedy}") from None
    except (LookupError, ValueError, csv.Error) as error:
        raise InputError(f"{archive} is not the OPP-115 corpus ({error}): {remedy}") from None
    found = len({row["policy_id"] for row in rows}), len(rows)
    if found != (policies, segments):
        raise InputError(
            f"{archive} holds {found[0]} policies and {found[1]} segments, not {policies} and {segments}: {remedy}"
        )
    return rows


def _policy_pages(files: zipfile.ZipFile) -> list[PurePosixPath]:
    paths = map(PurePosixPath, files.namelist())
    # Archives made on a Mac hold a `._` twin of each file.
    return sorted(path for path in paths if path.match("sanitized_policies/[!.]*.html"))


def _read_policy(files: zipfile.ZipFile, page: PurePosixPath) -> Iterator[Row]:
    segments = files.read(str(page)).decode().split("|||")
    # Text and labels are joined by file name: the annotations' policy-id column is a different number.
    table = files.read(str(page.parent.parent / "annotations" / f"{page.stem}.csv")).decode()
    practices = defaultdict(list)
    for record in csv.reader(io.StringIO(table, newline="")):
        practices[int(record[4])].append((record[2], record[5], json.loads(record[6])))
    for number, markup in enumerate(segments):
        yield _row(page.stem, number, markup, practices[number])


def _row(policy_id: str, segment_id: int, markup: str, practices: list[tuple[str, str, dict[str, Any]]]) -> Row:
    text, sources = _plain_text(markup)
    voters = defaultdict(set)
    spans = set()
    for annotator, category, attributes in practices:
        voters["category:" + re.sub(r"\W+", "_", category.lower())].add(annotator)
        prefix = _PREFIXES.get((category, attributes.get("Does/Does Not", {}).get("value", "Does")))
        if prefix is None:
            continue
        data_type = attributes["Personal Information Type"]
        fact = prefix + _DATA_TYPES[data_type["value"].lower()]
        voters[fact].add(annotator)
        start, end = data_type.get("startIndexInSegment", -1), data_type.get("endIndexInSegment", -1)
        # A few offsets are known to be wrong; their text gives them away.
        if 0 <= start < end and markup[start:end] == data_type.get("selectedText"):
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
