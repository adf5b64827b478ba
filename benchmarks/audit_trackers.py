"""How the audit classifies the third parties of six real page loads, with no list supplied and no policy read, as JSON.

SMALLPRINT_CORPORA=FOLDER python -m benchmarks.audit_trackers [--split development|test]

Nothing is requested. Only the trackers are split. A domain of several captures must be right in each.
`if_unlisted` classifies each domain as if the table lacked it, which shows what its requests alone give away.
"""

import argparse
import csv
import json
import tempfile
import zipfile
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from benchmarks.archives import corpus_file
from finetune.console import user_facing
from smallprint.audit.known.listings import Listings
from smallprint.audit.parties import third_parties
from smallprint.audit.roles import Classification, classify
from smallprint.audit.traffic.har import read_har

LABELS = Path(__file__).parent / "labels"


@contextmanager
def captures() -> Iterator[dict[str, Path]]:
    """Each HAR file of captures.zip, by its name."""
    with zipfile.ZipFile(corpus_file("captures.zip")) as files, tempfile.TemporaryDirectory() as folder:
        files.extractall(folder)
        yield {path.stem: path for path in sorted(Path(folder).rglob("*.har"))}


def domain_labels() -> list[dict[str, str]]:
    with (LABELS / "capture_domains.csv").open(newline="") as file:
        return list(csv.DictReader(file))


def score(split: str) -> dict[str, Any]:
    found: dict[str, list[Classification]] = defaultdict(list)
    roles_if_unlisted: dict[str, set[str]] = defaultdict(set)
    with captures() as paths:
        for visit in (visit for path in paths.values() for visit in read_har(path)):
            for party in third_parties(visit, Listings()):
                if not party.is_named_after(visit.final_url):  # The audit takes those for the site's own.
                    found[party.domain].append(classify(party, None))
                    roles_if_unlisted[party.domain].add(classify(replace(party, listings={}), None).role)
    labels = {row["domain"]: row["label"] for row in domain_labels() if row["split"] == split}
    trackers = [domain for domain, label in labels.items() if label in ("advertising", "analytics")]
    count_of = Counter(row["label"] for row in domain_labels())
    called = [domain for domain in trackers if {each.role for each in found[domain]} == {"tracker"}]
    purposes = {domain: {each.purpose for each in found[domain]} for domain in called}
    files = [row["domain"] for row in domain_labels() if row["label"] == "files"]

    def ever_a_tracker(label: str) -> list[str]:
        domains = (row["domain"] for row in domain_labels() if row["label"] == label)
        return [domain for domain in domains if any(each.role == "tracker" for each in found[domain])]

    return {
        "split": split,
        "trackers": len(trackers),
        "called_trackers": len(called),
        "by_the_table": sum(all(each.why.startswith("listed") for each in found[domain]) for domain in called),
        "with_the_labelled_purpose": sum(purposes[domain] == {labels[domain]} for domain in called),
        "with_no_purpose": sum(purposes[domain] == {None} for domain in called),
        "missed": sorted(set(trackers) - set(called)),
        "hosts_of_files": count_of["files"],
        "hosts_called_trackers": ever_a_tracker("files"),
        "others": count_of["other"],
        "others_called_trackers": ever_a_tracker("other"),
        "if_unlisted": {
            "called_trackers": sum(roles_if_unlisted[domain] == {"tracker"} for domain in trackers),
            "hosts_called_trackers": [domain for domain in files if "tracker" in roles_if_unlisted[domain]],
        },
    }


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--split", choices=["development", "test"], default="test")
    with user_facing():
        print(json.dumps(score(parser.parse_args().split), indent=2))
