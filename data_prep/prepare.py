"""From a corpus's name or a file to training, validation and test rows, and to the folder that stores them."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from pydantic import ValidationError

from data_prep.corpora import CORPORA
from data_prep.errors import InputError
from data_prep.files import read_versioned, staged_folder, write_json
from data_prep.flows.labelled import flows_task, holds_units, read_units, rows_of
from data_prep.flows.review_export import is_review_export, read_review_export
from data_prep.jsonl import read_rows
from data_prep.readers.columns import NO_HINTS, Hints
from data_prep.readers.dataset import find_labels, read_splits
from data_prep.readers.label_names import LabelSpellings
from data_prep.rows import Row, fingerprint, write_rows
from data_prep.split import SHARES, SplitBy, Splits, complete_splits
from data_prep.tasks import Task, load_task, task_of_labels
from data_prep.teacher_labels import TeacherManifest, read_teacher_labels, require_truth

FORMAT_VERSION = 1
AUTO = "auto"
MANIFEST = "dataset.json"

_OWN_LICENCE = "The data came from a user's own file; its terms apply."

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Prepared:
    splits: Splits
    licence: str
    # Saved with the rows, so that a recipe needs to name only their folder.
    task: Task | None = None

    def __post_init__(self) -> None:
        require_truth(row for name, rows in self.splits.items() if name != "train" for row in rows)

    @property
    def split_by(self) -> SplitBy:
        """Read off the rows, so that a report claims unseen policies only where the data shows it."""
        policies = [{row["policy_id"] for row in rows} for rows in self.splits.values()]
        named = set().union(*policies)
        return "policy" if None not in named and len(named) == sum(map(len, policies)) else "segment"

    @property
    def fingerprints(self) -> dict[str, str]:
        return {name: fingerprint(rows) for name, rows in self.splits.items()}

    def save(self, folder: Path) -> None:
        with staged_folder(folder) as staging:
            for name, rows in self.splits.items():
                write_rows(staging / f"{name}.jsonl", rows)
            manifest = {"format_version": FORMAT_VERSION, "licence": self.licence}
            write_json(staging / MANIFEST, manifest | ({"task": self.task.model_dump()} if self.task else {}))


def task_for(source: str, task: str = AUTO, hints: Hints = NO_HINTS, spelt_as: Sequence[str] = ()) -> Task:
    """The named task or, by default, the one that goes with the data. Its labels take any spelling in `spelt_as`."""
    if task != AUTO:
        return load_task(task)
    if source in CORPORA:
        return CORPORA[source].task()
    path, shared = Path(source).expanduser(), load_task("shared")
    # Missing data is reported when its rows are asked for: a recipe may be loaded without it.
    if not (path.is_file() or path.is_dir()):
        return shared
    if (path / MANIFEST).exists() and (saved := _read_manifest(path)[1]):
        return saved
    if teacher := TeacherManifest.find(path):
        return task_of_labels(teacher.labels)
    if holds_units(path) or is_review_export(path):
        return flows_task()
    if not (names := find_labels(path, hints, spelt_as)):
        raise InputError(f"{path}: no row has a label")
    # Earlier releases prepared folders for `shared` without saying so. Anywhere else, names do not tell a task.
    if (path / MANIFEST).exists() and set(names) <= set(shared.names):
        return shared
    known = LabelSpellings(spelt_as)
    return task_of_labels([known.find(name) or name for name in names])


def load_corpus(source: str, labels: Sequence[str]) -> tuple[list[Row], str]:
    """All rows of a corpus, a file or a folder, and their licence."""
    parts, licence = _load_parts(source, labels, NO_HINTS)
    return [row for rows in parts.values() for row in rows], licence


def prepare(
    source: str,
    labels: Sequence[str],
    by: SplitBy = "policy",
    seed: int = 0,
    stratify: Sequence[str] | None = None,
    hints: Hints = NO_HINTS,
) -> Prepared:
    """Split `source`, stratified on `stratify` or else all labels. Data that comes with a split keeps it."""
    parts, licence = _load_parts(source, labels, hints)
    if parts.keys() == {"train"}:
        require_truth(parts["train"])
    return Prepared(complete_splits(parts, stratify or labels, by, seed), licence)


def held_out_rows(source: str, labels: Sequence[str], split: str, by: SplitBy, seed: int) -> tuple[list[Row], int]:
    """That split of `source`, or the whole of a user's data that has no splits; and how many rows it has in all."""
    parts, _ = _load_parts(source, labels, NO_HINTS)
    total = sum(map(len, parts.values()))
    if source not in CORPORA and parts.keys() == {"train"}:
        rows = parts["train"]
    else:
        rows = parts.get(split) or complete_splits(parts, labels, by, seed)[split]
    require_truth(rows)
    return rows, total


def training_rows(source: str, labels: Sequence[str], by: SplitBy, seed: int) -> tuple[list[Row], str]:
    """The training split of `source`, or the whole of a user's data that has no splits; and its licence."""
    parts, licence = _load_parts(source, labels, NO_HINTS)
    return (complete_splits(parts, labels, by, seed) if source in CORPORA else parts)["train"], licence


def _load_parts(source: str, labels: Sequence[str], hints: Hints) -> tuple[Splits, str]:
    require_data_set(source)
    path = Path(source).expanduser()
    if hints != NO_HINTS and (source in CORPORA or (path / MANIFEST).exists()):
        raise InputError(f"{source} is already made of rows, so the options for reading a file do not apply")
    if corpus := CORPORA.get(source):
        if not corpus.bundled:
            log.info(corpus.licence)
        parts = corpus.read()
        # A task may ask about some of a corpus's labels only.
        for rows in parts.values():
            for row in rows:
                row["labels"] = [label for label in row["labels"] if label in labels]
        return parts, corpus.licence
    if (path / MANIFEST).exists():
        prepared = load_prepared(path, labels)
        return prepared.splits, prepared.licence
    if teacher := TeacherManifest.find(path):
        return {"train": read_teacher_labels(path, teacher)}, teacher.licence
    if is_review_export(path):
        return {"train": rows_of(read_review_export(path))}, _OWN_LICENCE
    if holds_units(path):
        return {"train": rows_of(read_units(path))}, _OWN_LICENCE
    return read_splits(path, labels, hints), _OWN_LICENCE


def require_data_set(source: str) -> None:
    path = Path(source).expanduser()
    if not (source in CORPORA or path.is_file() or path.is_dir()):
        raise InputError(f"no data set {source!r}: name {', '.join(CORPORA)}, a file or a folder")


def load_prepared(folder: Path, labels: Sequence[str]) -> Prepared:
    licence, task = _read_manifest(folder)
    return Prepared({name: read_rows(folder / f"{name}.jsonl", labels) for name in SHARES}, licence, task)


def _read_manifest(folder: Path) -> tuple[str, Task | None]:
    manifest = read_versioned(folder / MANIFEST, FORMAT_VERSION)
    try:
        return manifest["licence"], Task.model_validate(manifest["task"]) if "task" in manifest else None
    except (KeyError, ValidationError):
        raise InputError(f"{folder / MANIFEST} is damaged, or was not written by smallprint") from None
