"""From a corpus's name or a file to training, validation and test rows, and to the folder that stores them."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from data_prep import opp115
from data_prep.download import find_archive
from data_prep.errors import InputError
from data_prep.files import read_versioned, staged_folder, write_json
from data_prep.jsonl import read_rows
from data_prep.rows import Row, fingerprint, write_rows
from data_prep.split import SHARES, SplitBy, Splits, split_rows

FORMAT_VERSION = 1
CORPORA = ("opp115", "sample")
MANIFEST = "dataset.json"

_SAMPLE = Path(__file__).parent / "sample" / "segments.jsonl"
_SAMPLE_LICENCE = "smallprint's sample is model-written and model-labelled, under the MIT licence."
_OWN_LICENCE = "The data came from a user's own file; its terms apply."

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Prepared:
    splits: Splits
    licence: str

    @property
    def split_by(self) -> SplitBy:
        """Read off the rows, so that a report claims unseen policies only where the data shows it."""
        policies = [{row["policy_id"] for row in rows} - {None} for rows in self.splits.values()]
        return "policy" if 0 < len(set().union(*policies)) == sum(map(len, policies)) else "segment"

    @property
    def fingerprints(self) -> dict[str, str]:
        return {name: fingerprint(rows) for name, rows in self.splits.items()}

    def save(self, folder: Path) -> None:
        with staged_folder(folder) as staging:
            for name, rows in self.splits.items():
                write_rows(staging / f"{name}.jsonl", rows)
            manifest = {"format_version": FORMAT_VERSION, "licence": self.licence}
            write_json(staging / MANIFEST, manifest)


def load_corpus(source: str, labels: Sequence[str]) -> tuple[list[Row], str]:
    """All rows of a corpus, a JSON Lines file or a prepared folder, and their licence."""
    path = Path(source)
    if source == "opp115":
        log.info(opp115.LICENCE)
        return opp115.read_opp115(find_archive(opp115.URL, opp115.LICENCE)), opp115.LICENCE
    if source == "sample":
        return read_rows(_SAMPLE, labels), _SAMPLE_LICENCE
    if path.is_dir():
        prepared = load_prepared(path, labels)
        return [row for rows in prepared.splits.values() for row in rows], prepared.licence
    if path.is_file():
        return read_rows(path, labels), _OWN_LICENCE
    raise InputError(f"no data set {source!r}: name {', '.join(CORPORA)}, a JSON Lines file or a prepared folder")


def prepare(
    source: str, labels: Sequence[str], by: SplitBy = "policy", seed: int = 0, stratify: Sequence[str] | None = None
) -> Prepared:
    """Split `source`, stratified on `stratify` or else all labels. A prepared folder keeps the split that it has."""
    if source not in CORPORA and Path(source).is_dir():
        return load_prepared(Path(source), labels)
    rows, licence = load_corpus(source, labels)
    return Prepared(split_rows(rows, stratify or labels, by, seed), licence)


def load_prepared(folder: Path, labels: Sequence[str]) -> Prepared:
    splits = {name: read_rows(folder / f"{name}.jsonl", labels) for name in SHARES}
    licence = _OWN_LICENCE
    if (folder / MANIFEST).exists():
        licence = read_versioned(folder / MANIFEST, FORMAT_VERSION)["licence"]
    return Prepared(splits, licence)
