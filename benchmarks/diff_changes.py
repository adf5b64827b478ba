"""How many material changes `diff` finds in real revisions, and how many of those that it reports are real, as JSON.

python -m benchmarks.diff_changes     # needs policy_versions.zip in SMALLPRINT_CORPORA

The labels hold none of the policies' text. A change lists its sentences in each version as ranges of the file's words.
"""

import json
import os
import re
import zipfile
from difflib import SequenceMatcher
from functools import cache
from pathlib import Path

from data_prep.download import CORPORA_VARIABLE
from smallprint.read.changes import MaterialChange, compare
from smallprint.read.documents import parse_document
from smallprint.read.reader import Reader

LABELS = Path(__file__).parent / "labels" / "policy_changes.jsonl"
SIDES = ("old", "new")


def words(markdown: str) -> list[str]:
    return re.findall(r"[^\W_]+", re.sub(r"\]\([^)]*\)", "]", markdown).lower())


def is_same_sentence(labelled: list[str], reported: list[str]) -> bool:
    """The labels and the reader may cut sentences at different places, so most of the shorter one will do."""
    shorter = min(len(labelled), len(reported))
    shared = SequenceMatcher(None, labelled, reported, autojunk=False).find_longest_match().size
    return labelled == reported or (shorter >= 4 and shared >= 0.7 * shorter)


def is_part_of(reported: MaterialChange, change: dict, files: dict[str, list[str]]) -> bool:
    """The labels count a `<br>` in a table's cell as a word, which no reading has."""
    texts = {"old": reported["old"], "new": reported["new"]}
    return any(
        is_same_sentence([word for word in files[side][first:last] if word != "br"], words(texts[side] or ""))
        for side in SIDES
        for first, last in change[side]
    )


def main() -> None:
    archive, reader = zipfile.ZipFile(Path(os.environ[CORPORA_VARIABLE], "policy_versions.zip")), Reader()
    read = cache(lambda name: reader.read(parse_document(archive.read(name), name)))
    pairs = []
    for pair in map(json.loads, LABELS.read_text(encoding="utf-8").splitlines()):
        files = {side: words(archive.read(pair[side]).decode()) for side in SIDES}
        changes = compare(read(pair["old"]), read(pair["new"]))
        hits = [[is_part_of(each, change, files) for change in pair["changes"]] for each in changes["material"]]
        missed = [change["what"] for index, change in enumerate(pair["changes"]) if not any(row[index] for row in hits)]
        counts = {"edited": len(changes["sentences"]), "reported": len(hits), "real": sum(map(any, hits))}
        pairs.append({"new": pair["new"], "labelled": len(pair["changes"]), "missed": missed, **counts})
    totals = {key: sum(pair[key] for pair in pairs) for key in ("labelled", "edited", "reported", "real")}
    found = totals["labelled"] - sum(len(pair["missed"]) for pair in pairs)
    result = {
        **totals,
        "found": found,
        "recall": found / totals["labelled"],
        "precision": totals["real"] / totals["reported"],
        "pairs_with_a_change": sum(bool(pair["labelled"]) for pair in pairs),
        "false_all_clears": sum(bool(pair["labelled"] and not pair["reported"]) for pair in pairs),
        "false_alarms": sum(bool(pair["reported"] and not pair["labelled"]) for pair in pairs),
        "pairs": pairs,
    }
    print(json.dumps(result, indent=2))


if __name__ == "__main__":
    main()
