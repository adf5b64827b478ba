"""Pairing the extension with the service: the token, which only its user can read, and writing the extension out."""

import json
import os
import secrets
import shutil
import zipfile
from pathlib import Path
from typing import Any

from filelock import FileLock
from platformdirs import user_config_path

from data_prep.errors import InputError
from data_prep.files import is_vacant, read_versioned

FORMAT_VERSION = 1

_PACKAGE = Path(__file__).parents[1]
SOURCE = _PACKAGE / "extension" if (_PACKAGE / "extension").is_dir() else _PACKAGE.parent / "extension"
_PAIRING = "smallprint-pairing.json"
_ZIP_COMMENT = b"smallprint extension"


def user_token() -> str:
    """Made on first use, and the same from then on."""
    path = user_config_path("smallprint", appauthor=False, ensure_exists=True) / "token.json"
    with FileLock(path.with_suffix(".lock")):
        if not path.exists():
            _write_secret(path, token=secrets.token_urlsafe(32))
        path.chmod(0o600)
    try:
        token = read_versioned(path, FORMAT_VERSION).get("token")
        if not (isinstance(token, str) and token):
            raise InputError(f"{path} holds no token")
    except InputError as error:
        raise InputError(f"{error}; deleting the file makes a new token") from None
    return token


def _write_secret(path: Path, **values: Any) -> None:
    path.unlink(missing_ok=True)
    with os.fdopen(os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600), "w") as file:
        json.dump({"format_version": FORMAT_VERSION, **values}, file)


def write_folder(out: Path, port: int) -> None:
    """A folder that was written earlier is updated in place, so that the browser need only reload it."""
    if not (is_vacant(out) or (out / _PAIRING).is_file()):
        raise InputError(f"{out} exists and was not written by this command: choose another folder")
    token = user_token()
    out.mkdir(parents=True, exist_ok=True)
    _write_secret(out / _PAIRING, token=token, port=port)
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
