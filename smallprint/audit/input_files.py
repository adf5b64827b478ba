"""Reading a user's file, up to a limit of size."""

import json
from pathlib import Path
from typing import Any

from data_prep.errors import InputError


def read_limited(path: Path, mib: int) -> bytes:
    with path.open("rb") as file:
        content = b"" if (large := path.stat().st_size > mib * 2**20) else file.read(mib * 2**20 + 1)
    if large or len(content) > mib * 2**20:
        raise InputError(f"{path}: larger than the limit of {mib} MiB")
    return content


def read_limited_json(path: Path, mib: int) -> Any:
    content = read_limited(path, mib)
    try:
        return json.loads(content.decode(json.detect_encoding(content), errors="replace"))
    except json.JSONDecodeError as error:
        raise InputError(f"{path}, line {error.lineno}: not JSON, or cut off ({error.msg})") from None
    except (ValueError, RecursionError):
        raise InputError(f"{path}: nested too deeply, or holds an endless number") from None
