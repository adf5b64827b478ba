"""From a corpus's name or a file to training, validation and test rows, and to the folder that stores them."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from data_prep.corpora import CORPORA
from data_prep.errors import InputError
from data_prep.files import read_versioned, staged_folder, write_json
from data_prep.jsonl import read_rows
from data_prep.rows import Row, fingerprint, write_rows
from data_prep.split import SHARES, SplitBy, Splits, complete_splits
from data_prep.tasks import Task, load_task

FORMAT_VERSION = 1
AUTO = "auto"
MANIFEST = "dataset.json"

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


def task_for(source: str, task: str = AUTO) -> Task:
    """The named task or, by default, the one that goes with the data."""
    if task != AUTO:
        return load_task(task)
    return load_task(CORPORA[source].task if source in CORPORA else "shared")


def load_corpus(source: str, labels: Sequence[str]) -> tuple[list[Row], str]:
    """All rows of a corpus, a file or a prepared folder, and their licence."""
    parts, licence = _load_parts(source, labels)
    return [row for rows in parts.values() for row in rows], licence


def prepare(
    source: str, labels: Sequence[str], by: SplitBy = "policy", seed: int = 0, stratify: Sequence[str] | None = None
) -> Prepared:
    """Split `source`, stratified on `stratify` or else all labels. Data that comes with a split keeps it."""
    parts, licence = _load_parts(source, labels)
    return Prepared(complete_splits(parts, stratify or labels, by, seed), licence)


def _load_parts(source: str, labels: Sequence[str]) -> tuple[Splits, str]:
    path = Path(source)
    if corpus := CORPORA.get(source):
        if source != "sample":
            log.info(corpus.licence)
        parts = corpus.read()
        # A task may ask about some of a corpus's labels only.
        for rows in parts.values():
            for row in rows:
                row["labels"] = [label for label in row["labels"] if label in labels]
        return parts, corpus.licence
    if path.is_dir():
        prepared = load_prepared(path, labels)
        return prepared.splits, prepared.licence
    if path.is_file():
        return {"train": read_rows(path, labels)}, _OWN_LICENCE
    raise InputError(f"no data set {source!r}: name {', '.join(CORPORA)}, a JSON Lines file or a prepared folder")


def load_prepared(folder: Path, labels: Sequence[str]) -> Prepared:
    splits = {name: read_rows(folder / f"{name}.jsonl", labels) for name in SHARES}
    licence = _OWN_LICENCE
    if (folder / MANIFEST).exists():
        licence = read_versioned(folder / MANIFEST, FORMAT_VERSION)["licence"]
    return Prepared(splits, licence)
