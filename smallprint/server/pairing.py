"""The token that pairs the extension with the service. Only its user can read it."""

import json
import os
import secrets
from pathlib import Path
from typing import Any

from filelock import FileLock
from platformdirs import user_config_path

from data_prep.errors import InputError
from data_prep.files import read_versioned

FORMAT_VERSION = 1


def user_token() -> str:
    """Made on first use, and the same from then on."""
    path = user_config_path("smallprint", appauthor=False, ensure_exists=True) / "token.json"
    with FileLock(path.with_suffix(".lock")):
        if not path.exists():
            write_secret(path, token=secrets.token_urlsafe(32))
        path.chmod(0o600)
    try:
        token = read_versioned(path, FORMAT_VERSION).get("token")
        if not (isinstance(token, str) and token):
            raise InputError(f"{path} holds no token")
    except InputError as error:
        raise InputError(f"{error}; deleting the file makes a new token") from None
    return token


def write_secret(path: Path, **values: Any) -> None:
    path.unlink(missing_ok=True)
    with os.fdopen(os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600), "w") as file:
        json.dump({"format_version": FORMAT_VERSION, **values}, file)
