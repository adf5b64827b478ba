"""Which files of a folder hold its data: one for each split, or one for each policy."""

import re
from pathlib import Path

from data_prep.errors import InputError
from data_prep.readers.cells import SPLITS
from data_prep.readers.columns import quote_names
from data_prep.table_files import DATA_SUFFIXES

_SHARD = re.compile(r"-\d+-of-\d+")


def data_files(folder: Path) -> dict[Path, str | None]:
    """Each file with its split. If they have none, each is a policy."""
    paths = _tables(folder, "*")
    if not any(_split_in_name(path.relative_to(folder)) for path in paths):
        paths = _tables(folder, "**/*")
    by_split: dict[str, list[Path]] = {}
    for path in paths:
        if split := _split_in_name(path.relative_to(folder)):
            by_split.setdefault(split, []).append(path)
    if paths and not by_split:
        return dict.fromkeys(paths)
    named = [path for each in by_split.values() for path in each]
    # Among a hundred policies, `train-tickets.csv` is not a split.
    if len(paths) > 4 * len(named) and not any(map(_is_exact, named)):
        raise InputError(
            f"{folder}: cannot tell whether {quote_names(path.name for path in named)} is a split or a policy like the "
            "other files: name a split exactly, as in train.csv, and a policy without such a word"
        )
    if "train" not in by_split:
        raise InputError(f"{folder} has no file of training rows, such as train.csv or train.jsonl")
    if len(own := [folder / f"{split}.jsonl" for split in by_split]) == 3 and all(map(Path.is_file, own)):
        return {path: path.stem for path in own}
    files: dict[Path, str | None] = {}
    for split, candidates in by_split.items():
        # `train.csv` wins over `my_train.csv`, and the shards of one split belong together.
        candidates = list(filter(_is_exact, candidates)) or candidates
        if len({path.with_name(_SHARD.sub("", path.name)) for path in candidates}) > 1:
            names = quote_names(str(path.relative_to(folder)) for path in candidates)
            raise InputError(f"{folder}: {names} could each be the {split} split; keep one")
        files |= dict.fromkeys(candidates, split)
    return files


def _tables(folder: Path, pattern: str) -> list[Path]:
    """Without hidden files, and those that Excel and macOS leave behind."""
    paths = (path for path in sorted(folder.glob(pattern)) if path.suffix.lower() in DATA_SUFFIXES and path.is_file())
    return [path for path in paths if not any(part[0] in ".~" for part in path.relative_to(folder).parts)]


def _split_in_name(path: Path) -> str | None:
    splits = {SPLITS[word] for word in re.findall("[a-z]+", str(path.with_suffix("")).lower()) if word in SPLITS}
    return splits.pop() if len(splits) == 1 else None


def _is_exact(path: Path) -> bool:
    return _SHARD.sub("", path.stem).lower() in SPLITS
