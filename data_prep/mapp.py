"""The MAPP corpus (Arora et al., LREC 2022), in English and German, as rows."""

import ast
import csv
import io
import zipfile
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path, PurePosixPath

from data_prep.download import members, opened_archive, require_counts
from data_prep.rows import Row
from data_prep.split import Splits

URL = "https://usableprivacy.org/static/data/MAPP_Corpus.zip"
LICENCE = (
    "MAPP (Arora et al., LREC 2022; Carnegie Mellon University) is for non-commercial research and teaching only. "
    "Cite its paper when you publish."
)
# Policies and segments.
COUNTS = {"English": (64, 3976), "German": (91, 6871)}

_DATA_TYPES = {
    "Information Type_Computer information": "computer_information",
    "Information Type_Contact information": "contact",
    "Information Type_Cookies and tracking elements": "cookies",
    "Information Type_Demographic data": "demographic",
    "Information Type_Financial": "financial",
    "Information Type_Generic personal information": "generic_personal",
    "Information Type_Health, genetic, or biometric data": "health",
    "Information Type_IP address and device IDs": "ip_and_device_ids",
    "Information Type_Location": "location",
    "Information Type_Other": "other",
    "Information Type_Personal identifier": "personal_identifier",
    "Information Type_Political, religious, or philosophical belief": "beliefs",
    "Information Type_Social media data": "social_media",
    "Information Type_Unspecified": "unspecified",
    "Information Type_User online activities": "online_activities",
}
# MAPP publishes what its annotators agreed on.
_VOTES = 3


def read_mapp(archive: Path, languages: Sequence[str]) -> Splits:
    """The published training and test rows.

    Many apps have a policy in both languages, one for training and one for testing. Where both languages are read,
    such an app is left out of training, or the test would be of its translation.
    """
    parts: Splits = defaultdict(list)
    with opened_archive(archive, "MAPP") as files:
        for language in languages:
            tables = members(files, f"{language}_consolidation", "csv")
            found = [each for table in tables for each in _read_policy(files, table, language)]
            require_counts(archive, (len(tables), len(found)), COUNTS[language], (f"{language} policies", "segments"))
            for split, row in found:
                parts[split].append(row)
    tested = {row["policy_id"] for row in parts["test"]}
    return {"train": [row for row in parts["train"] if row["policy_id"] not in tested], "test": parts["test"]}


def _read_policy(files: zipfile.ZipFile, table: PurePosixPath, language: str) -> Iterator[tuple[str, Row]]:
    page = table.parent.parent / f"{language}_sanitized_policies" / f"{table.stem}.txt"
    segments = [" ".join(line.split()) for line in files.read(str(page)).decode().split("\n") if line.strip()]
    for record in csv.DictReader(io.StringIO(files.read(str(table)).decode(), newline="")):
        categories, values = (ast.literal_eval(record[column]) for column in ("category name", "value name"))
        # A row pools its segment's values, so a type beside both categories may be the first party's alone.
        types = sorted({_DATA_TYPES[value] for value in values if value.startswith("Information Type_")})
        labels = types if "Third Party" in categories else []
        collected = [f"collected:{name}" for name in types if "First Party" in categories]
        facts = [*labels, *collected, *(f"category:{name.lower().replace(' ', '_')}" for name in categories)]
        number = int(record["segment_id"])
        yield (
            record["policy_type"].lower(),
            {
                "policy_id": table.stem,
                "segment_id": f"{language}-{number}",
                "text": segments[number - 1],
                "labels": labels,
                "votes": dict.fromkeys(facts, _VOTES),
            },
        )
