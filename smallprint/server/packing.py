"""Writing the browser extension out: as a folder that is paired with this user's service, or as a ZIP for others."""

import shutil
import zipfile
from pathlib import Path

from data_prep.errors import InputError
from data_prep.files import is_vacant
from smallprint.server.pairing import user_token, write_secret

_PACKAGE = Path(__file__).parents[1]
SOURCE = _PACKAGE / "extension" if (_PACKAGE / "extension").is_dir() else _PACKAGE.parent / "extension"
_PAIRING = "smallprint-pairing.json"
_ZIP_COMMENT = b"smallprint extension"


def write_folder(out: Path, port: int) -> None:
    """A folder that was written earlier is updated in place, so that the browser need only reload it."""
    if not (is_vacant(out) or (out / _PAIRING).is_file()):
        raise InputError(f"{out} exists and was not written by this command: choose another folder")
    token = user_token()
    out.mkdir(parents=True, exist_ok=True)
    write_secret(out / _PAIRING, token=token, port=port)
    (out / ".gitignore").write_text("# This folder holds a token.\n*\n")
    for file in _files():
        shutil.copyfile(file, out / file.name)


def write_zip(out: Path) -> None:
    if out.is_dir() or not (is_vacant(out) or _is_our_zip(out)):
        raise InputError(f"{out} exists and was not written by this command: choose another name")
    out.parent.mkdir(parents=True, exist_ok=True)
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
        archive.comment = _ZIP_COMMENT
        for file in _files():
            archive.write(file, file.name)


def _files() -> list[Path]:
    return sorted(file for file in SOURCE.glob("[!.]*") if file.name != _PAIRING)


def _is_our_zip(path: Path) -> bool:
    try:
        with zipfile.ZipFile(path) as archive:
            return archive.comment == _ZIP_COMMENT
    except zipfile.BadZipFile:
        return False
