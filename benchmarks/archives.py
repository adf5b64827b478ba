"""The folder of corpora: its files, and the documents in the Open Terms Archive's zips."""

import json
import os
import sys
import zipfile
from collections.abc import Iterator
from pathlib import Path, PurePosixPath

from data_prep.download import CORPORA_VARIABLE


def corpus_file(name: str) -> Path:
    """A file that smallprint cannot download. Without it, the benchmark ends with one line."""
    path = Path(os.environ.get(CORPORA_VARIABLE, ""), name).expanduser()
    if not path.is_file():
        sys.exit(f"error: no {name} in the folder {CORPORA_VARIABLE}: see benchmarks/README.md")
    return path


def members(archive: Path, pattern: str) -> dict[str, bytes]:
    with zipfile.ZipFile(archive) as files:
        paths = sorted(path for path in map(PurePosixPath, files.namelist()) if path.match(pattern))
        return {path.name: files.read(str(path)) for path in paths}


def opp115_pages() -> dict[str, str]:
    """OPP-115's sanitized HTML, by file name. `|||` separates its segments."""
    pages = members(corpus_file("OPP-115_v1_0.zip"), "sanitized_policies/[!.]*.html")
    return {name: page.decode() for name, page in pages.items()}


def mapp_policies() -> dict[str, str]:
    """MAPP's English policies, by file name. Each line is a segment."""
    pages = members(corpus_file("MAPP_Corpus.zip"), "English_sanitized_policies/[!.]*.txt")
    return {name: page.decode() for name, page in pages.items()}


def privee_policies() -> list[dict]:
    return list(map(json.loads, corpus_file("privee_policies.jsonl").read_text(encoding="utf-8").splitlines()))


def archived_documents(file_name: str) -> Iterator[tuple[str, str]]:
    """The id, such as "contrib/Acme", and the Markdown of each service's file of this name."""
    for source in ("contrib", "pga"):
        with zipfile.ZipFile(corpus_file(f"{source}-versions.zip")) as archive:
            for path in sorted(map(PurePosixPath, archive.namelist())):
                if path.name == file_name:
                    yield f"{source}/{path.parent.name}", archive.read(str(path)).decode()
