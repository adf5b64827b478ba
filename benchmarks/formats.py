"""Whether one policy gives the same units and findings as HTML, as PDF and as DOCX.

python -m benchmarks.formats FOLDER [--split validation] [--most N] [--units-only] [--json]

The policies are those of the Open Terms Archive in the folder SMALLPRINT_CORPORA, whose Markdown is made into a page
without links or pictures. Chromium prints the page to PDF. LibreOffice (`soffice`) saves it as DOCX, and exports that
to PDF. The files are kept in FOLDER, and made only once.
"""

import argparse
import json
import os
import re
import subprocess
import zlib
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from markdown_it import MarkdownIt

from benchmarks.archives import archived_documents
from data_prep.flows.corpus import company_splits
from smallprint.read.documents import Document, NotAPolicy, parse_document
from smallprint.read.reading import Reading, quoted

FORMATS = {"PDF by Chromium": ".chromium.pdf", "DOCX by LibreOffice": ".docx", "PDF by LibreOffice": ".pdf"}
# Each policy gets one: tables with a grid, with lines between their rows, or with no lines.
STYLES = (
    "body {font: 11pt sans-serif} table {border-collapse: collapse} td, th {border: 1px solid; padding: 4px}",
    "body {font: 10pt/1.5 sans-serif} table {border-collapse: collapse} "
    "td, th {border-bottom: 1px solid; padding: 8px; text-align: left; vertical-align: top}",
    "",
)


def archived_policies(split: str) -> Iterator[tuple[str, str]]:
    """The name and the Markdown of each policy of the Open Terms Archive whose company is in a split."""
    splits = company_splits()
    for name, markdown in archived_documents("Privacy Policy.md"):
        if splits.get(name) == split:
            yield re.sub(r"\W+", "-", name), markdown


def as_page(name: str, markdown: str) -> str:
    body = MarkdownIt("commonmark", {"html": False}).enable("table").render(markdown).replace("&lt;br&gt;", "<br>")
    body = re.sub(r"<img [^>]*>", "", re.sub(r'<a href="[^>]*>', '<a href="#link">', body))
    style = STYLES[zlib.crc32(name.encode()) % len(STYLES)]
    return f'<!doctype html><html lang="en"><meta charset="utf-8"><style>{style}</style><body><main>{body}</main>'


def make_files(pages: list[Path]) -> None:
    from playwright.sync_api import sync_playwright

    from smallprint.audit.traffic.browser import find_chromium

    if not (new := [page for page in pages if not page.with_suffix(".pdf").exists()]):
        return
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find_chromium(os.environ.get("SMALLPRINT_BROWSER")))
        tab = browser.new_page(java_script_enabled=False, offline=True)
        for page in new:
            tab.set_content(page.read_text(encoding="utf-8"))
            margin: Any = dict.fromkeys(("top", "right", "bottom", "left"), "2cm")
            tab.pdf(path=page.with_suffix(".chromium.pdf"), margin=margin, display_header_footer=True)
    folder = new[0].parent.resolve()
    office = ["soffice", f"-env:UserInstallation={(folder / 'profile').as_uri()}", "--headless"]
    to_word = ["--infilter=HTML (StarWriter)", "--convert-to", "docx:MS Word 2007 XML"]
    for conversion, suffix in ((to_word, ".html"), (["--convert-to", "pdf"], ".docx")):
        files = [page.with_suffix(suffix) for page in new]
        subprocess.run([*office, *conversion, "--outdir", folder, *files], check=True, capture_output=True)


def letters(text: str) -> str:
    """Without the number of a list's item, which only a printed page spells out."""
    return re.sub(r"[^a-z0-9|]", "", re.sub(r"^\d+\. ", "", text.lower()))


def unit_facts(document: Document) -> dict[str, set]:
    return {
        "units": {letters(unit["text"]) for unit in document.units},
        "units with their kind": {(unit["kind"], letters(unit["text"])) for unit in document.units},
    }


def reading_facts(reading: Reading) -> dict[str, set]:
    """A finding is a practice with a type of data, or a topic. A statement is a finding with its sentence."""
    found: list[tuple[tuple[str, str], str]] = [
        ((each["practice"], each["data_type"]), quoted(reading, each)) for each in reading["statements"]
    ]
    found += [(("topic", each["topic"]), quoted(reading, each)) for each in reading["disclosures"]]
    return {
        "findings": {finding for finding, _ in found},
        "statements": {(finding, letters(sentence)) for finding, sentence in found},
        "grades": {reading["grade"]},
    }


def agreement(pages: list[Path], units_only: bool) -> dict[str, dict[str, float]]:
    """For each format, the share of what it or the page gives that both give. Grades count by policy."""
    from smallprint.read.reader import Reader

    reader = Reader()

    def facts(file: Path) -> dict[str, set]:
        document = parse_document(file.read_bytes(), file.name)
        try:
            return unit_facts(document) | ({} if units_only else reading_facts(reader.read(document)))
        except NotAPolicy:
            return unit_facts(document) | {"findings": set(), "statements": set(), "grades": {"refused"}}

    both: Counter[tuple[str, str]] = Counter()
    either: Counter[tuple[str, str]] = Counter()
    for page in pages:
        expected = facts(page)
        for name, suffix in FORMATS.items():
            for measure, found in facts(page.with_suffix(suffix)).items():
                both[name, measure] += len(found & expected[measure])
                either[name, measure] += 1 if measure == "grades" else len(found | expected[measure])
    return {name: {key[1]: round(both[key] / either[key], 3) for key in either if key[0] == name} for name in FORMATS}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--split", default="validation", choices=["train", "validation", "test"])
    parser.add_argument("--most", type=int, help="take only this many policies, evenly spaced")
    parser.add_argument("--units-only", action="store_true", help="leave out the findings, which need the model")
    parser.add_argument("--json", action="store_true", help="print JSON instead of text")
    options = parser.parse_args()

    policies = list(archived_policies(options.split))
    options.folder.mkdir(parents=True, exist_ok=True)
    pages = []
    for name, markdown in policies[:: max(1, len(policies) // (options.most or len(policies)))][: options.most]:
        pages.append(options.folder / f"{name}.html")
        pages[-1].write_text(as_page(name, markdown), encoding="utf-8")
    make_files(pages)
    results = agreement(pages, options.units_only)

    if options.json:
        print(json.dumps({"split": options.split, "policies": len(pages), "same as HTML": results}, indent=2))
        return
    for name, shares in results.items():
        print(f"{name}, {len(pages)} policies:", ", ".join(f"{key} {share:.1%}" for key, share in shares.items()))


if __name__ == "__main__":
    main()
