"""What the reader refuses: of policies, terms of service, files wrongly named policies, and consent walls.

python -m benchmarks.refusals [--half design|held-out] [--policies N] [--others N] [--cache FOLDER] [--json]

Needs the zips of the Open Terms Archive and C3PA in the folder SMALLPRINT_CORPORA. The rules were chosen on the design
half: the training companies' policies, and every other one of the rest in sorted order. The held-out half has the
validation and test companies' policies, and the other files.
"""

import argparse
import hashlib
import json
import pickle
import re
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from lxml import etree

from benchmarks.archives import archived_documents, corpus_file
from data_prep.flows.corpus import company_splits
from smallprint.read.assembly import UnitFindings
from smallprint.read.documents import Document, NotAPolicy, parse_document, parse_html, require_policy
from smallprint.read.documents.html_main_text import consent_banners
from smallprint.read.reader import Reader
from smallprint.read.refusal import require_findings

# Of the files named "Privacy Policy" that are in no split, these are policies in English all the same.
UNLISTED_POLICIES = ("contrib/SponsorBlock",)
ACCEPT_BUTTON = re.compile(rb">\s*(?:i )?(?:accept|allow all|agree|got it)[^<]{0,25}<", re.I)


def consent_walls() -> list[tuple[str, str]]:
    """The different banners of C3PA's pages, each as a page of its own, without the markup that names it a banner."""
    walls: dict[str, tuple[str, str]] = {}
    with zipfile.ZipFile(corpus_file("C3PA_Dataset.zip")) as archive:
        for path in sorted(name for name in archive.namelist() if name.endswith(".html")):
            if not (ACCEPT_BUTTON.search(page := archive.read(path)) and (found := consent_banners(parse_html(page)))):
                continue
            banner = max(found, key=lambda element: (len(element.text_content()), len(list(element.iter()))))
            for element in banner.iter():
                element.attrib.clear()
                element.tag = "div" if element.tag == "dialog" else element.tag
            wall = "<html><body>" + etree.tostring(banner, method="html", encoding="unicode", with_tail=False)
            if text := " ".join(parse_document(wall, path).segments):
                walls.setdefault(text[:100], ("c3pa/" + path.partition("Htmls/")[2].removesuffix(".html"), wall))
    return list(walls.values())


def documents_of(half: str, most_policies: int | None, most_others: int | None) -> Iterator[tuple[str, str, str]]:
    """The group, name and text of each. A group that is limited keeps its shortest, which are the hardest."""
    splits, named = company_splits(), dict(archived_documents("Privacy Policy.md"))
    own = [name for name in named if name in splits and (splits[name] == "train") == (half == "design")]
    for name in [*sorted(own, key=lambda name: len(named[name]))[:most_policies], *UNLISTED_POLICIES]:
        yield "policies", name, named[name]
    others = {name: text for name, text in named.items() if name not in splits}
    for group, texts in (("terms", dict(archived_documents("Terms of Service.md"))), ("others", others)):
        own = sorted(texts)[half != "design" :: 2]
        for name in sorted(own, key=lambda name: len(texts[name]))[:most_others]:
            if group == "terms" or name not in UNLISTED_POLICIES:
                yield group, name, texts[name]
    for name, wall in consent_walls()[half != "design" :: 2]:
        yield "walls", name, wall


def findings_of(document: Document, reader: Reader, cache: Path | None) -> list[UnitFindings]:
    file = cache / f"{hashlib.sha256(json.dumps(document.units).encode()).hexdigest()}.pickle" if cache else None
    if file and file.exists():
        return pickle.loads(file.read_bytes())
    findings = reader.load()(document.units)
    if file:
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(pickle.dumps(findings))
    return findings


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--half", default="held-out", choices=["design", "held-out"])
    parser.add_argument("--policies", type=int, help="read only this many policies, the shortest")
    parser.add_argument("--others", type=int, help="and only this many of the terms, and of the other files")
    parser.add_argument("--cache", type=Path, help="a folder that keeps one model's findings between runs")
    parser.add_argument("--json", action="store_true", help="print JSON instead of text")
    options = parser.parse_args()

    reader = Reader()
    results: dict[str, dict[str, Any]] = {}
    for group, name, text in documents_of(options.half, options.policies, options.others):
        result = results.setdefault(group, {"read": [], "refused": {}})
        try:
            require_policy(document := parse_document(text, f"{group}/{name}.md"))
            require_findings(document, findings_of(document, reader, options.cache))
            result["read"].append(name)
        except NotAPolicy as error:
            result["refused"][name] = str(error).partition(".md: ")[2]

    if options.json:
        print(json.dumps({"half": options.half, "reader": reader.version, **results}, indent=2))
        return
    for group, result in results.items():
        read, refused = result["read"], result["refused"]
        print(f"{group}: {len(refused)} of {len(read) + len(refused)} refused")
        print("  refused:" if group == "policies" else "  read:", ", ".join(refused if group == "policies" else read))


if __name__ == "__main__":
    main()
