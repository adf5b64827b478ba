"""Reading what users wrote, and writing so that an interruption leaves nothing half done."""

import errno
import json
import os
import shutil
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path
from typing import Any

import yaml

from data_prep.errors import InputError

MAX_YAML_BYTES = 256 * 1024
# safetensors, tokenizers and torch raise errors of their own, in which only the words tell of a full disk.
_NO_ROOM = {os.strerror(code): os.strerror(code) for code in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)} | dict.fromkeys(
    ("PytorchStreamWriter failed writing", "unexpected pos"), "a write failed, as it does on a full disk"
)


class _SettingsLoader(yaml.SafeLoader):
    """Refuses a repeated key, which YAML would let win silently, and aliases, which can expand without bound."""

    def compose_node(self, parent: Any, index: Any) -> Any:
        if self.check_event(yaml.AliasEvent):
            raise yaml.MarkedYAMLError(problem="aliases are not supported", problem_mark=self.peek_event().start_mark)
        return super().compose_node(parent, index)

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        seen = set()
        for key, _ in node.value:
            if (name := str(key.value)) in seen:
                raise yaml.MarkedYAMLError(problem=f"{name!r} is set twice", problem_mark=key.start_mark)
            seen.add(name)
        return super().construct_mapping(node, deep)


def parse_yaml(source: bytes | str, origin: object) -> Any:
    if len(source) > MAX_YAML_BYTES:
        raise InputError(f"{origin}: larger than the limit of {MAX_YAML_BYTES // 1024} KiB")
    try:
        return yaml.load(source, _SettingsLoader)
    except yaml.MarkedYAMLError as error:
        line = f", line {error.problem_mark.line + 1}" if error.problem_mark else ""
        raise InputError(f"{origin}{line}: {error.problem}") from None
    except yaml.YAMLError:
        raise InputError(f"{origin}: not UTF-8 or UTF-16 text; save it as UTF-8") from None
    except RecursionError:
        raise InputError(f"{origin}: nested too deeply") from None


def read_yaml(path: Path) -> dict[str, Any]:
    with path.open("rb") as file:
        settings = parse_yaml(file.read(MAX_YAML_BYTES + 1), path)
    if not isinstance(settings, dict):
        raise InputError(f"{path}: expected lines of `key: value`")
    return {str(key): value for key, value in settings.items()}


def parse_overrides(overrides: Sequence[str]) -> dict[str, Any]:
    """From `key=value`. Plain values stay text for a schema to convert, which keeps `output_dir=007` a name."""
    parsed: dict[str, Any] = {}
    for override in overrides:
        key, equals, value = override.partition("=")
        if not equals:
            raise InputError(f"expected an override as key=value, not {override!r}")
        if value.startswith(("[", "{")):
            parsed[key] = parse_yaml(value, f"override {key}")
        else:
            parsed[key] = None if value in ("null", "None") else value
    return parsed


def read_json(path: Path) -> Any:
    try:
        return json.loads(path.read_bytes())
    except ValueError:
        raise InputError(f"{path} is damaged or cut off") from None


def read_versioned(path: Path, newest: int) -> dict[str, Any]:
    """A JSON file that smallprint stored, unless a later release did."""
    stored = read_json(path)
    try:
        version = int(stored["format_version"])
    except (ValueError, KeyError, TypeError):
        raise InputError(f"{path} is damaged, or was not written by smallprint") from None
    if version > newest:
        raise InputError(f"{path} has format version {version} and this release reads up to {newest}: upgrade it")
    return stored


@contextmanager
def writing_to(path: Path) -> Iterator[None]:
    """Report a full disk in one line, whichever library meets it."""
    try:
        yield
    except InputError:
        raise
    except Exception as error:
        for words, cause in _NO_ROOM.items():
            if words in str(error):
                raise InputError(f"cannot write {path}: {cause}") from None
        raise


@contextmanager
def staged_file(target: Path) -> Iterator[Path]:
    """A hidden file to write, which replaces `target` only if the block finishes."""
    staging = target.with_name(f".{target.name}.{os.getpid()}.partial")
    try:
        with writing_to(target):
            yield staging
        staging.replace(target)
    finally:
        staging.unlink(missing_ok=True)


def write_text(path: Path, text: str) -> None:
    with staged_file(path) as staging:
        staging.write_text(text, encoding="utf-8")


def write_json(path: Path, value: Any) -> None:
    write_text(path, json.dumps(value, indent=2, allow_nan=False) + "\n")


def is_vacant(path: Path) -> bool:
    if file := next((parent for parent in path.parents if parent.is_file()), None):
        raise InputError(f"cannot write to {path}: {file} is a file")
    return not path.exists() or (path.is_dir() and not any(path.iterdir()))


@contextmanager
def staged_folder(target: Path) -> Iterator[Path]:
    """A hidden folder to fill, which becomes `target` only if the block finishes."""
    _require_vacant(target)
    final = target.resolve()
    staging = final.with_name(f".{final.name}.partial")
    with writing_to(target), _sole_writer(final):
        _require_vacant(target)  # Another process may have finished in the meantime.
        shutil.rmtree(staging, ignore_errors=True)
        staging.mkdir()
        try:
            yield staging
            if final.exists():  # Windows renames nothing onto a folder, even an empty one.
                final.rmdir()
            staging.rename(final)
        finally:
            shutil.rmtree(staging, ignore_errors=True)


def _require_vacant(target: Path) -> None:
    if not is_vacant(target):
        raise InputError(f"{target} already exists: remove it or choose another folder")


def hold_lock(file: Path, refusal: str) -> AbstractContextManager:
    """Lock `file` for a `with` block. If another process holds it, raise `refusal` and do not wait."""
    from filelock import FileLock, Timeout  # Slow to import, and reading a policy does not need it.

    try:
        return FileLock(file).acquire(blocking=False)
    except Timeout:
        raise InputError(refusal) from None


@contextmanager
def _sole_writer(target: Path) -> Iterator[None]:
    target.parent.mkdir(parents=True, exist_ok=True)
    lock = target.with_name(f".{target.name}.lock")
    with hold_lock(lock, f"{target} is being written by another process"):
        try:
            yield
        finally:
            with suppress(OSError):  # Windows removes no file that is open.
                lock.unlink()
