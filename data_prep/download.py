"""Finding a corpus archive, in the user's folder, in the cache or at its publisher, and checking what it holds."""

import csv
import logging
import os
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path, PurePosixPath

import pooch

from data_prep.errors import InputError

CORPORA_VARIABLE = "SMALLPRINT_CORPORA"
_REMEDY = "delete it and download it again"

log = logging.getLogger(__name__)


def find_archive(url: str, licence: str, name: str = "") -> Path:
    name = name or url.rpartition("/")[2]
    if folder := os.environ.get(CORPORA_VARIABLE):
        archive = Path(folder).expanduser() / name
        if not archive.is_file():
            raise InputError(f"{archive} is missing: put it there, or unset {CORPORA_VARIABLE} to download it")
        return archive

    cache = pooch.os_cache("smallprint")
    if not (cache / name).is_file():
        log.info("Downloading %s. Its terms: %s", url, licence)
    try:
        # No checksum, since mirrors repack these archives: each reader checks the content instead.
        return Path(pooch.retrieve(url, known_hash=None, fname=name, path=cache, progressbar=True))
    except OSError as error:
        raise InputError(
            f"could not download {url} ({type(error).__name__}): "
            f"fetch it yourself and set {CORPORA_VARIABLE} to its folder"
        ) from None


@contextmanager
def opened_archive(archive: Path, corpus: str) -> Iterator[zipfile.ZipFile]:
    try:
        with zipfile.ZipFile(archive) as files:
            yield files
    except (zipfile.BadZipFile, zlib.error, EOFError):
        raise InputError(f"{archive} is cut off or is not a zip archive: {_REMEDY}") from None
    except (LookupError, ValueError, SyntaxError, csv.Error) as error:
        raise InputError(f"{archive} is not the {corpus} corpus ({error}): {_REMEDY}") from None


def members(files: zipfile.ZipFile, folder: str, ending: str) -> list[PurePosixPath]:
    # Archives made on a Mac hold a `._` twin of each file.
    return sorted(path for path in map(PurePosixPath, files.namelist()) if path.match(f"{folder}/[!.]*.{ending}"))


def require_counts(archive: Path, found: tuple[int, int], expected: tuple[int, int], kinds: tuple[str, str]) -> None:
    if found != expected:
        raise InputError(
            f"{archive} holds {found[0]} {kinds[0]} and {found[1]} {kinds[1]}, "
            f"not {expected[0]} and {expected[1]}: {_REMEDY}"
        )
