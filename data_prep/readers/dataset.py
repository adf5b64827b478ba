"""A user's labelled file, or folder of splits, as rows and as the labels that it uses."""

import logging
import re
from collections import Counter
from collections.abc import Hashable, Sequence
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from data_prep.errors import InputError, unknown
from data_prep.readers.cells import SPLITS, folded
from data_prep.readers.columns import Hints, listed
from data_prep.readers.entries import UNNUMBERED, Entry, read_entries
from data_prep.readers.formats import SUFFIXES, format_of
from data_prep.readers.label_names import Tally, Vocabulary, is_slip, names_in_cells
from data_prep.readers.workbook import split_sheets
from data_prep.rows import Row, Span
from data_prep.split import Splits

# Each file with its split, if its name gives one, and what tells this state of it from any other.
Files = tuple[tuple[Path, str | None, Hashable], ...]

_SHARD = re.compile(r"-\d+-of-\d+")

log = logging.getLogger(__name__)


def find_labels(source: Path, hints: Hints, known: Sequence[str]) -> list[str]:
    """The labels in the data. A name that is nearly one of the others, or of `known`, is refused as a typo."""
    return list(_find_labels(_files(source), hints, tuple(known)))


def read_splits(source: Path, labels: Sequence[str], hints: Hints) -> Splits:
    """Rows by the split that the user gave them. Those with none are under "train"."""
    entries = _entries(_files(source), hints)
    vocabulary = Vocabulary(labels)
    ignored = _columns_beyond_the_task(entries, vocabulary, source)
    _require_the_same_columns(entries, vocabulary)
    segments: dict[Hashable, list[Entry]] = {}
    for number, entry in enumerate(entries):
        segments.setdefault(number if entry.key is None else (entry.split, entry.key), []).append(entry)
    if len(segments) < len(entries):
        log.info("%s: %d rows are about %d segments.", source, len(entries), len(segments))
    policies: dict[str, str] = {}
    for policy, _ in Counter(entry.row["policy_id"] or "" for entry in entries).most_common():
        policies.setdefault(folded(policy), policy)

    splits: Splits = {}
    for number, (first, *others) in enumerate(segments.values()):
        row = first.row.copy()
        if first.key is None:
            row["labels"] = vocabulary.of_names(first.marks.names, first.place)
        else:
            row["policy_id"] = policies[folded(row["policy_id"] or "")] or None
            row["segment_id"] = number if row["segment_id"] == UNNUMBERED else row["segment_id"]
            _combine(row, [first, *others], vocabulary, ignored)
        splits.setdefault(first.split, []).append(row)
    if "train" not in splits:
        raise InputError(f"{source} has no rows for training, only for {' and '.join(splits)}")
    has_all = (len(row["labels"]) == len(labels) > 1 for rows in splits.values() for row in rows)
    if 1 < len(segments) < len(entries) and all(has_all):
        raise InputError(f"{source}: every text has every label; if a column says which hold, rename it to 'value'")
    return splits


def _files(source: Path) -> Files:
    files = _split_files(source) if source.is_dir() else {source: None}
    states = {path: path.stat() for path in files}
    return tuple(
        (path, files[path], (state.st_dev, state.st_ino, state.st_size, state.st_mtime_ns, state.st_ctime_ns))
        for path, state in states.items()
    )


def _split_files(folder: Path) -> dict[Path, str]:
    """`train.csv` wins over `my_train.csv`, and the shards of one split belong together."""
    found: dict[str, list[Path]] = {}
    for path in sorted(folder.iterdir()):
        splits = {SPLITS[word] for word in re.findall("[a-z]+", path.stem.lower()) if word in SPLITS}
        if len(splits) == 1 and path.suffix.lower() in SUFFIXES and path.is_file() and path.name[0] not in ".~":
            found.setdefault(splits.pop(), []).append(path)
    if "train" not in found:
        raise InputError(f"{folder} has no file of training rows, such as train.csv or train.jsonl")
    exact = {split: [path for path in paths if path.stem.lower() in SPLITS] for split, paths in found.items()}
    if len(own := [folder / f"{split}.jsonl" for split in found]) == 3 and all(map(Path.is_file, own)):
        return {path: path.stem for path in own}
    files: dict[Path, str] = {}
    for split, paths in found.items():
        paths = exact[split] or paths
        if len({_SHARD.sub("", path.name) for path in paths}) > 1:
            raise InputError(
                f"{folder}: {listed(path.name for path in paths)} could each be the {split} split; keep one"
            )
        files |= dict.fromkeys(paths, split)
    return files


@lru_cache(maxsize=1)
def _entries(files: Files, hints: Hints) -> list[Entry]:
    """Kept, since the labels are asked for first and the rows next."""
    entries = []
    for path, split, _ in files:
        sheets = split_sheets(path) if format_of(path) == "xlsx" and not (split or hints.sheet) else {}
        for sheet, part in sheets.items() or [(hints.sheet, split)]:
            entries += read_entries(path, replace(hints, sheet=sheet), part)
    return entries


@lru_cache(maxsize=32)
def _find_labels(files: Files, hints: Hints, known: tuple[str, ...]) -> tuple[str, ...]:
    entries, vocabulary, tally = _entries(files, hints), Vocabulary(known), Tally()
    typed = [(entry.place, cell) for entry in entries for cell in entry.marks.cells]
    for (place, _), names in zip(typed, names_in_cells([cell for _, cell in typed], vocabulary), strict=True):
        for name in names:
            tally.add(name, place)
    chosen: dict[str, str] = {}
    for entry in entries:
        for name in entry.marks.names:
            tally.add(name, entry.place)
        for name in entry.marks.chosen:
            chosen.setdefault(name, entry.place)
    for name, place in chosen.items():
        tally.add(name, place)
    if not tally.names and any(entry.key is not None for entry in entries):
        raise InputError(f"{files[0][0]}: no row has a label")
    tally.refuse_typos(chosen, vocabulary)
    return tuple(tally.names)


def _columns_beyond_the_task(entries: Sequence[Entry], vocabulary: Vocabulary, source: Path) -> set[str]:
    """A task may ask about some of the columns or choices only, but not miss one by a typo, or miss them all."""
    chosen = dict.fromkeys(name for entry in entries for name in entry.marks.chosen)
    beyond = [name for name in chosen if not vocabulary.find(name)]
    absent = set(vocabulary.labels) - set(map(vocabulary.find, chosen))
    for name in beyond:
        if len(beyond) == len(chosen) or any(is_slip(folded(name), folded(label)) for label in absent):
            raise InputError(f"{source}: {unknown('label', name, vocabulary.labels)}")
    if beyond:
        log.info("%s: the task does not ask about %s.", source, listed(beyond))
    return set(beyond)


def _require_the_same_columns(entries: Sequence[Entry], vocabulary: Vocabulary) -> None:
    """A label whose column one split lacks would be a no on each of its rows."""
    tables = {entry.marks.columns: entry for entry in reversed(entries) if entry.marks.columns}
    for name in {name for entry in tables.values() for name in entry.marks.chosen if vocabulary.find(name)}:
        for columns, entry in tables.items():
            if folded(name) not in columns:
                raise InputError(f"{entry.place}: has no column {name!r}, as another split has")


def _combine(row: Row, entries: Sequence[Entry], vocabulary: Vocabulary, ignored: set[str]) -> None:
    """A label holds if any annotator gave it, as in OPP-115. How many did is kept as its votes."""
    by_annotator: dict[Hashable, set[str]] = {}
    spans: set[tuple[int, int, str]] = set()
    for entry in entries:
        marks = entry.marks
        names = [name for cell in marks.cells for name in vocabulary.names_in(cell)] + marks.names
        names += [name for name, holds in marks.chosen.items() if holds and name not in ignored]
        by_annotator.setdefault(marks.annotator, set()).update(vocabulary.of_names(names, entry.place))
        spans |= {
            (span["start"], span["end"], label)
            for span in marks.spans or []
            if (label := vocabulary.find(span["label"]))
        }
    votes = Counter(label for labels in by_annotator.values() for label in labels)
    row["labels"] = [label for label in vocabulary.labels if votes[label]]
    if len(by_annotator) > 1:
        row["votes"] = {label: votes[label] for label in row["labels"]}
    if entries[0].marks.spans is not None:
        row["spans"] = [Span(start=start, end=end, label=label) for start, end, label in sorted(spans)]
