"""How many material changes `diff` finds in real revisions, and how many of those that it reports are real.

python -m benchmarks.diff_changes test     # or development; needs the archives in SMALLPRINT_CORPORA

It prints the totals, and writes them with each pair's to benchmarks/results/diff_changes_SPLIT.json.
"""

import argparse
import json
import re
import zipfile
from difflib import SequenceMatcher
from functools import cache
from pathlib import Path

from benchmarks.archives import corpus_file
from smallprint.read.changes import Changes, MaterialChange, compare
from smallprint.read.documents import parse_document
from smallprint.read.reader import Reader

HERE = Path(__file__).parent
SIDES = ("old", "new")


def archived(name: str) -> bytes:
    """A file of policy_versions.zip, or of the archive that its first folder is named after."""
    folder = name.split("/")[0]
    archive = f"{folder}.zip" if folder.endswith("-versions") else "policy_versions.zip"
    return zipfile.Path(corpus_file(archive), name).read_bytes()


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


def remembering_reader() -> Reader:
    """Versions share most of their passages, and the model reads each by itself, so none need be read twice."""
    reader, outputs = Reader(), {}
    model = reader.load()
    network = model.network

    def remembered(inputs: dict) -> dict:
        key = tuple(each.tobytes() for each in inputs.values())
        if key not in outputs:
            outputs[key] = network(inputs)
        return outputs[key]

    model.network = remembered
    return reader


def score_pair(pair: dict, changes: Changes, files: dict[str, list[str]]) -> dict:
    hits = [[is_part_of(each, change, files) for change in pair["changes"]] for each in changes["material"]]
    missed = [change["what"] for index, change in enumerate(pair["changes"]) if not any(row[index] for row in hits)]
    return {
        "new": pair["new"],
        "is_rewrite": pair.get("is_rewrite", False),
        "verdict": changes["verdict"],
        "labelled": len(pair["changes"]),
        "found": len(pair["changes"]) - len(missed),
        "edited": len(changes["sentences"]),
        "reported": len(hits),
        "real": sum(map(any, hits)),
        "missed": missed,
    }


def totals_of(pairs: list[dict]) -> dict:
    sums = {key: sum(pair[key] for pair in pairs) for key in ("labelled", "found", "edited", "reported", "real")}
    verdicts = [pair["verdict"] for pair in pairs if pair["labelled"]]
    return {
        **sums,
        "recall": sums["found"] / sums["labelled"] if sums["labelled"] else None,
        "precision": sums["real"] / sums["reported"] if sums["reported"] else None,
        "pairs_with_a_change": len(verdicts),
        "of_those_called_edited": verdicts.count("edited"),
        "of_those_called_same": verdicts.count("same"),
        "pairs_without": len(pairs) - len(verdicts),
        "of_those_called_material": sum(pair["verdict"] == "material" for pair in pairs if not pair["labelled"]),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("split", choices=["development", "test"])
    parser.add_argument("--only", default="", metavar="TEXT", help="score the pairs whose new file's name has this")
    parser.add_argument("--out", type=Path, help="write the results here instead; needed with --only")
    options = parser.parse_args()
    if options.only and not options.out:
        parser.error("--only needs --out, or a part of the results would replace the whole")
    reader = remembering_reader()
    read = cache(lambda name: reader.read(parse_document(archived(name), name)))
    labels = (HERE / "labels" / f"policy_changes_{options.split}.jsonl").read_text(encoding="utf-8")
    pairs = []
    for pair in map(json.loads, labels.splitlines()):
        if options.only in pair["new"]:
            files = {side: words(archived(pair[side]).decode()) for side in SIDES}
            pairs.append(score_pair(pair, compare(read(pair["old"]), read(pair["new"])), files))
    totals = {"all": totals_of(pairs)}
    if rewrites := [pair for pair in pairs if pair["is_rewrite"]]:
        totals["revisions"] = totals_of([pair for pair in pairs if not pair["is_rewrite"]])
        totals["rewrites"] = totals_of(rewrites)
    out = options.out or HERE / "results" / f"diff_changes_{options.split}.json"
    out.write_text(json.dumps({**totals, "pairs": pairs}, indent=2) + "\n", encoding="utf-8")
    print(json.dumps(totals, indent=2))


if __name__ == "__main__":
    main()
