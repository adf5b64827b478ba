"""The flows corpus. Its labels ship without the policies' text, which is fetched from the public archives.

A stored unit holds where its text stands in the policy, and a checksum. To store more units:

    python -m data_prep.flows.corpus UNITS.jsonl LABELS.jsonl.gz
"""

import csv
import gzip
import logging
import sys
import zlib
from bisect import bisect_left
from collections.abc import Iterable
from pathlib import Path
from typing import Any, NamedTuple

from lxml import etree, html

from data_prep.download import find_archive, opened_archive
from data_prep.errors import InputError
from data_prep.flows.labelled import as_unit, read_units, rows_of
from data_prep.flows.units import LabelledUnit
from data_prep.jsonl import read_objects, read_shipped_labels
from data_prep.rows import to_jsonl
from data_prep.split import Splits

LICENCE = (
    "The flows corpus is model-labelled, and its labels are under the MIT licence. Its policies belong to their "
    "companies, and come from Open Terms Archive's contributors (ODC-BY 1.0) and from C3PA (Bin Musa et al., "
    "EMNLP 2024), which states no licence and asks to be cited."
)
LABELS = Path(__file__).parent / "labels"
# The files of each split. `validation` and `test` are whole policies, and the others chosen passages.
_FILES = {"train": ["train"], "validation": ["validation", "validation_rare"], "test": ["test"]}
# Below this share of matched units, the archives are not the ones that were labelled.
_LEAST_MATCHED = 0.5

# A start and a length in the policy's text, or what the parser added, such as the bar between two cells.
Place = list[int] | str

log = logging.getLogger(__name__)


class Archive(NamedTuple):
    repository: str
    commit: str
    file: str
    policy_path: str


_ARCHIVES = {
    "contrib": Archive(
        "OpenTermsArchive/contrib-versions",
        "d6fb386efcd5ef42d33090dfaf21d7b2cc748246",
        "contrib-versions.zip",
        "{}/Privacy Policy.md",
    ),
    "pga": Archive(
        "OpenTermsArchive/pga-versions",
        "577430aa7c115d45fd805c9c06f9fc67c1fda441",
        "pga-versions.zip",
        "{}/Privacy Policy.md",
    ),
    "c3pa": Archive(
        "MaazBinMusa/C3PA_Dataset", "d482b942542dc434d3052064504d64133b7f5ab6", "C3PA_Dataset.zip", "Htmls/{}.html"
    ),
}


def read_flows() -> Splits:
    splits = {split: [unit for name in names for unit in labelled_units(name)] for split, names in _FILES.items()}
    # Real policies seldom deny or sell, so the short written contrasts, which do, are seen twice in an epoch.
    splits["train"] += 2 * read_units(LABELS / "written.jsonl")
    return {split: rows_of(units) for split, units in splits.items()}


def labelled_units(name: str) -> list[LabelledUnit]:
    """One file of labels, with the text of each unit that is found in the archives."""
    file = LABELS / f"{name}.jsonl.gz"
    return [as_unit(record, f"{file}, line {number + 1}", number) for number, record in with_texts(file).items()]


def with_texts(file: Path) -> dict[int, dict[str, Any]]:
    """The stored records whose text is found in the archives, by their numbers."""
    stored = read_shipped_labels(file)
    texts = _plain_texts(record["policy_id"] for record in stored)
    units = {}
    for number, record in enumerate(stored):
        source = texts.get(record["policy_id"], "")
        text = "".join(each if isinstance(each, str) else source[each[0] : sum(each)] for each in record["places"])
        if _checksum(text) == record["checksum"]:
            units[number] = record | {"text": text}
    matched = (
        f"flows, {file.name.partition('.')[0]}: {len(units):,} of {len(stored):,} units were matched to their text"
    )
    if len(units) < _LEAST_MATCHED * len(stored):
        raise InputError(f"{matched}: these are not the archives that docs/data.md names")
    log.info("%s.", matched)
    return units


def company_splits() -> dict[str, str]:
    """The split of every usable policy in the archives, labelled or not. Policies that share much text share one."""
    with (LABELS / "companies.csv").open(encoding="utf-8", newline="") as file:
        return {row["policy_id"]: row["split"] for row in csv.DictReader(file)}


def policy_files(policy_ids: Iterable[str]) -> dict[str, tuple[str, bytes]]:
    """The path in its archive and the content of each policy, such as `contrib/GitLab`, that the archives hold."""
    wanted, found = dict.fromkeys(policy_ids), {}
    for key, archive in _ARCHIVES.items():
        url = f"https://github.com/{archive.repository}/archive/{archive.commit}.zip"
        with opened_archive(find_archive(url, LICENCE, archive.file), archive.repository) as files:
            # The top folder's name depends on how the archive was made.
            members = {member.partition("/")[2]: member for member in files.namelist()}
            for policy in wanted:
                source, _, name = policy.partition("/")
                if source == key and (member := members.get(archive.policy_path.format(name))):
                    found[policy] = member, files.read(member)
    return found


def _plain_texts(policy_ids: Iterable[str]) -> dict[str, str]:
    """Deliberately not the reader's own parsing, which may change while the stored places may not."""
    texts = {}
    for policy, (path, content) in policy_files(policy_ids).items():
        text = content.decode(errors="replace")
        if path.endswith(".html"):
            page = html.document_fromstring(text.encode(), html.HTMLParser(encoding="utf-8", huge_tree=True))
            etree.strip_elements(page, "script", "style", "svg", with_tail=False)
            text = page.text_content()
        texts[policy] = " ".join(text.split())
    return texts


def _checksum(text: str) -> int:
    return zlib.crc32(text.encode())


def _places(text: str, source: str) -> list[Place]:
    """The text as the longest stretches that the source has."""
    places: list[Place] = []
    while text:
        length = len(text)
        if text not in source:
            length = bisect_left(range(1, length + 1), True, key=lambda size: text[:size] not in source)
        places.append([source.index(text[:length]), length] if length else text[0])
        text = text[max(length, 1) :]
    return places


def store_labels(units: list[dict[str, Any]], file: Path) -> None:
    texts = _plain_texts(unit["policy_id"] for unit in units)
    for unit in units:
        text = unit.pop("text")
        unit |= {"places": _places(text, texts[unit["policy_id"]]), "checksum": _checksum(text)}
    file.write_bytes(gzip.compress(to_jsonl(units).encode(), mtime=0))


if __name__ == "__main__":
    store_labels([record for _, record in read_objects(Path(sys.argv[1]))], Path(sys.argv[2]))
