"""A user's labelled file or folder as rows, and as the labels that it uses."""

import logging
from collections import Counter
from collections.abc import Hashable, Sequence
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from data_prep.errors import InputError, unknown
from data_prep.readers.cells import fold_name, split_named
from data_prep.readers.columns import LABELS, Hints, columns_named, quote_names
from data_prep.readers.entries import UNNUMBERED, LabelledEntry, read_entries
from data_prep.readers.folders import data_files
from data_prep.readers.label_names import LabelCounts, LabelSpellings, is_typo, names_in_cells
from data_prep.rows import Row, Span
from data_prep.split import Splits
from data_prep.table_files import format_of, visible_sheets

# Each file with its split, if its name gives one, and its identity, size and times as a cache key.
Files = tuple[tuple[Path, str | None, Hashable], ...]

log = logging.getLogger(__name__)


def find_labels(source: Path, hints: Hints, known: Sequence[str]) -> list[str]:
    """The labels in the data. A name that is nearly one of the others, or of `known`, is refused as a typo."""
    return list(_find_labels(source, _files(source), hints, tuple(known)))


def read_splits(source: Path, labels: Sequence[str], hints: Hints) -> Splits:
    """Rows by the split that the user gave them. Those with none are under "train"."""
    entries = _entries(source, _files(source), hints)
    vocabulary = LabelSpellings(labels)
    ignored = _columns_beyond_the_task(entries, vocabulary, source)
    _require_the_same_columns(entries, vocabulary)
    segments: dict[Hashable, list[LabelledEntry]] = {}
    for number, entry in enumerate(entries):
        segments.setdefault(number if entry.key is None else (entry.split, entry.key), []).append(entry)
    if len(segments) < len(entries):
        log.info("%s: %d rows are about %d segments.", source, len(entries), len(segments))
    if hints.majority and len({entry.annotation.annotator for entry in entries}) < 2:
        raise InputError(f"{source}: a majority needs several annotators, in a column named 'annotator'")
    policies: dict[str, str] = {}
    for policy, _ in Counter(entry.row["policy_id"] or "" for entry in entries).most_common():
        policies.setdefault(fold_name(policy), policy)

    splits: Splits = {}
    for number, (first, *others) in enumerate(segments.values()):
        row = first.row.copy()
        if first.key is None:
            row["labels"] = vocabulary.of_names(first.annotation.names, first.place)
        else:
            row["policy_id"] = policies[fold_name(row["policy_id"] or "")] or None
            row["segment_id"] = number if row["segment_id"] == UNNUMBERED else row["segment_id"]
            _count_votes(row, [first, *others], vocabulary, ignored, hints.majority)
        splits.setdefault(first.split, []).append(row)
    if "train" not in splits:
        raise InputError(f"{source} has no rows for training, only for {' and '.join(splits)}")
    label_counts = {len(row["labels"]) for rows in splits.values() for row in rows}
    if 1 < len(segments) < len(entries) and label_counts == {len(labels)} and len(labels) > 1:
        raise InputError(f"{source}: every text has every label; if a column says which hold, rename it to 'value'")
    if 0 not in label_counts:
        log.warning(
            "%s: every row has a label, so a model will not learn that a text can have none. "
            "If it is to read whole policies, add segments with no label.",
            source,
        )
    return splits


def _files(source: Path) -> Files:
    files = data_files(source) if source.is_dir() else {source: None}
    states = {path: path.stat() for path in files}
    return tuple(
        (path, files[path], (state.st_dev, state.st_ino, state.st_size, state.st_mtime_ns, state.st_ctime_ns))
        for path, state in states.items()
    )


@lru_cache(maxsize=1)
def _entries(source: Path, files: Files, hints: Hints) -> list[LabelledEntry]:
    """Cached, since the labels are asked for first and the rows next."""
    entries = []
    if len(files) > 1 and not any(split for _, split, _ in files):
        entries = _entries_of_policies(source, [path for path, _, _ in files], hints)
    else:
        for path, split, _ in files:
            for sheet, part in ({} if split or hints.sheet else _split_sheets(path)).items() or [(hints.sheet, split)]:
                entries += read_entries({path: None}, str(path), replace(hints, sheet=sheet), part)
    if not entries:
        raise InputError(f"{source} has no row with a text that somebody has annotated")
    return entries


def _split_sheets(path: Path) -> dict[str, str]:
    """The split of each sheet that is named after one, if there is one for training."""
    sheets = visible_sheets(path) if format_of(path) == "xlsx" else []
    splits = {sheet: split for sheet in sheets if (split := split_named(sheet))}
    return splits if "train" in splits.values() else {}


def _entries_of_policies(folder: Path, paths: list[Path], hints: Hints) -> list[LabelledEntry]:
    log.info("%s: %d files. A row that names no policy belongs to that of its file.", folder, len(paths))
    names: dict[Path, str | None] = {path: path.relative_to(folder).with_suffix("").as_posix() for path in paths}
    entries = read_entries(names, str(folder), hints)
    # With a file for each annotator, every test text would also be trained on.
    policies = set(names.values())
    pairs = {(entry.row["text"], entry.row["policy_id"]) for entry in entries if entry.row["policy_id"] in policies}
    copies = Counter(text for text, _ in pairs)
    if 2 * sum(count > 1 for count in copies.values()) > len(copies):
        raise InputError(
            f"{folder}: most texts are in several files, so the files are not policies. "
            "If each is an annotator's, join them, with a column named 'annotator'"
        )
    return entries


@lru_cache(maxsize=32)
def _find_labels(source: Path, files: Files, hints: Hints, known: tuple[str, ...]) -> tuple[str, ...]:
    entries, vocabulary, counts = _entries(source, files, hints), LabelSpellings(known), LabelCounts()
    typed = names_in_cells([cell for entry in entries for cell in entry.annotation.cells], vocabulary)
    for entry in entries:
        annotation = entry.annotation
        for name in [*(name for cell in annotation.cells for name in typed[cell]), *annotation.names]:
            counts.add(name, entry.place)
    chosen = {name: entry.place for entry in reversed(entries) for name in entry.annotation.chosen}
    for name, place in chosen.items():
        counts.add(name, place)
    # A split that happens to have only the classes 0 and 1 reads as no and yes.
    if columns_named(chosen, LABELS[0]) and any(map(str.isdecimal, chosen)):
        raise InputError(f"{source}: one split has only 0 and 1, and another more classes: name them with --class-name")
    counts.refuse_typos(chosen, vocabulary)
    return tuple(counts.names)


def _columns_beyond_the_task(entries: Sequence[LabelledEntry], vocabulary: LabelSpellings, source: Path) -> set[str]:
    """A task may ask about some of the columns or choices only, but not miss one by a typo, or miss them all."""
    chosen = dict.fromkeys(name for entry in entries for name in entry.annotation.chosen)
    beyond = [name for name in chosen if not vocabulary.find(name)]
    absent = set(vocabulary.labels) - set(map(vocabulary.find, chosen))
    for name in beyond:
        if len(beyond) == len(chosen) or any(is_typo(fold_name(name), fold_name(label)) for label in absent):
            raise InputError(f"{source}: {unknown('label', name, vocabulary.labels)}")
    if beyond:
        log.info("%s: the task does not ask about %s.", source, quote_names(beyond))
    return set(beyond)


def _require_the_same_columns(entries: Sequence[LabelledEntry], vocabulary: LabelSpellings) -> None:
    """A label whose column one split lacks would be a no on each of its rows."""
    tables = {entry.annotation.columns: entry for entry in reversed(entries) if entry.annotation.columns}
    for name in {name for entry in tables.values() for name in entry.annotation.chosen if vocabulary.find(name)}:
        for columns, entry in tables.items():
            if fold_name(name) not in columns:
                raise InputError(f"{entry.place}: has no column {name!r}, as another split has")


def _count_votes(
    row: Row, entries: Sequence[LabelledEntry], vocabulary: LabelSpellings, ignored: set[str], majority: bool
) -> None:
    """A label holds if any annotator gave it, as in OPP-115, or if most did. How many did is kept as its votes."""
    by_annotator: dict[Hashable, set[str]] = {}
    for entry in entries:
        annotation = entry.annotation
        names = [name for cell in annotation.cells for name in vocabulary.names_in(cell)] + annotation.names
        names += [name for name, holds in annotation.chosen.items() if holds and name not in ignored]
        by_annotator.setdefault(annotation.annotator, set()).update(vocabulary.of_names(names, entry.place))
    votes = Counter(label for labels in by_annotator.values() for label in labels)
    needed = len(by_annotator) // 2 + 1 if majority else 1
    row["labels"] = [label for label in vocabulary.labels if votes[label] >= needed]
    if len(by_annotator) > 1:
        row["votes"] = {label: votes[label] for label in vocabulary.labels if votes[label]}
    if entries[0].annotation.spans is not None:
        spans = {
            (span["start"], span["end"], label)
            for entry in entries
            for span in entry.annotation.spans or []
            if (label := vocabulary.find(span["label"])) and label in row["labels"]
        }
        row["spans"] = [Span(start=start, end=end, label=label) for start, end, label in sorted(spans)]
