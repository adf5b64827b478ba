"""Finding a corpus archive: in the user's folder, in the cache, or at its publisher."""

import logging
import os
from pathlib import Path

import pooch

from data_prep.errors import InputError

CORPORA_VARIABLE = "SMALLPRINT_CORPORA"

log = logging.getLogger(__name__)


def find_archive(url: str, licence: str) -> Path:
    name = url.rpartition("/")[2]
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
