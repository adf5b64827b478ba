"""Reading JSON Lines a line at a time, a JSON array an item at a time, and rows from them."""

import gzip
import io
import json
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TextIO

from pydantic import TypeAdapter

from data_prep.errors import InputError, unknown, validated
from data_prep.rows import Row
from data_prep.table_files import MAX_LINE_CHARACTERS

# An object or a table's row, after its place in the file for error messages.
Record = tuple[str, dict[str, Any]]

# pandas and Python write NaN for a missing value.
DECODER = json.JSONDecoder(parse_constant=lambda _: None)
_ROW = TypeAdapter(Row)
_SPACE = re.compile(r"\s*")


@contextmanager
def opened_json(path: Path) -> Iterator[TextIO]:
    with path.open("rb") as file:
        try:
            yield io.TextIOWrapper(file, json.detect_encoding(file.peek(4)[:4]), errors="surrogateescape")
        except UnicodeError:
            raise InputError(f"{path}: not text, or cut off; save it as UTF-8") from None


def read_objects(path: Path) -> Iterator[Record]:
    for place, line in read_lines(path):
        yield place, parse_object(line, place)


def read_shipped_labels(path: Path) -> list[dict[str, Any]]:
    """Gzipped JSON Lines that come with smallprint, and so need none of the checks on a user's file."""
    return [json.loads(line) for line in gzip.decompress(path.read_bytes()).splitlines()]


def read_array(path: Path) -> Iterator[Record]:
    """A JSON array, an item at a time."""
    with opened_json(path) as file:
        text, at = "", 0

        def next_character() -> str:
            """Skips space, and leaves the longest item allowed in `text`."""
            nonlocal text, at
            while True:
                at = _SPACE.match(text, at).end()  # type: ignore[union-attr]
                if len(text) - at > MAX_LINE_CHARACTERS or not (more := file.read(MAX_LINE_CHARACTERS)):
                    return text[at : at + 1]
                text, at = text[at:] + more, 0

        number = 0
        while next_character() == ("," if number else "["):
            at, number = at + 1, number + 1
            place = f"{path}, item {number}"
            if next_character() == "]":
                break
            try:
                item, at = DECODER.raw_decode(text, at)
            except (ValueError, RecursionError) as error:
                cause = getattr(error, "msg", "nested too deeply, or too long a number")
                raise InputError(f"{place}: not JSON ({cause}), or over {MAX_LINE_CHARACTERS:,} characters") from None
            if not isinstance(item, dict):
                raise InputError(f'{place}: expected an object, like {{"text": "..."}}')
            yield place, item
        closing, at = next_character(), at + 1
        if closing != "]" or next_character():
            raise InputError(f"{path}: expected one JSON array, but it is cut off or goes on after item {number}")


def read_lines(path: Path, limit: int = MAX_LINE_CHARACTERS) -> Iterator[tuple[str, str]]:
    """Each line that is not blank, after its place. One that is too long is cut off just past the limit."""
    with opened_json(path) as file:
        for number, line in enumerate(iter(lambda: file.readline(limit + 1), ""), start=1):
            if line.strip() or len(line) > limit:
                yield f"{path}, line {number}", line
            while line and not line.endswith("\n"):
                line = file.readline(limit)


def parse_object(line: str, place: str, limit: int = MAX_LINE_CHARACTERS) -> dict[str, Any]:
    if len(line) > limit:
        raise InputError(f"{place}: longer than the limit of {limit:,} characters")
    try:
        # Joined files have a byte-order mark on more than their first line.
        record = DECODER.decode(line.encode().decode("utf-8-sig"))
        if not isinstance(record, dict):
            raise ValueError
    except UnicodeError:
        raise InputError(f"{place}: not valid Unicode; save the file as UTF-8") from None
    except RecursionError:
        raise InputError(f"{place}: nested too deeply") from None
    except ValueError as error:
        cause = f" ({error.msg}, at column {error.pos + 1})" if isinstance(error, json.JSONDecodeError) else ""
        raise InputError(f'{place}: expected JSON Lines, one object a line, like {{"text": "..."}}{cause}') from None
    return {key.strip().lower() if _is_ours(key) else key: value for key, value in record.items()}


def _is_ours(key: str) -> bool:
    return key.strip().lower() in Row.__annotations__


def text_in(record: dict[str, Any], key: str, place: str) -> str:
    if not isinstance(text := record.get(key), str):
        raise InputError(f"{place}: needs {json.dumps(key)} as a string; its keys are {list(record)[:10]}")
    if len(text) > MAX_LINE_CHARACTERS:
        raise InputError(f"{place}: longer than the limit of {MAX_LINE_CHARACTERS:,} characters")
    try:
        text.encode()
    except UnicodeError:
        raise InputError(f"{place}: not valid Unicode; save the file as UTF-8") from None
    return text


def as_row(record: dict[str, Any], place: str, number: int) -> Row:
    text_in(record, "text", place)
    given = {key: int_if_whole(value) for key, value in record.items() if value is not None}
    policy = str(given.get("policy_id", "")).strip() or None
    return validated(_ROW.validate_python, {"segment_id": number, **given, "policy_id": policy}, place)


def read_rows(path: Path, labels: Sequence[str]) -> list[Row]:
    spellings = {label.casefold(): label for label in labels} | {label: label for label in labels}
    rows: list[Row] = []
    for place, record in read_objects(path):
        row = as_row(record, place, len(rows))
        names = [spellings.get(name) or spellings.get(name.strip().casefold(), name) for name in row["labels"]]
        if strays := [name for name in names if name not in spellings]:
            raise InputError(f"{place}: {unknown('label', strays[0], labels)}")
        row["labels"] = names
        rows.append(row)
    if not rows:
        raise InputError(f"{path} has no rows")
    return rows


def int_if_whole(value: Any) -> Any:
    """Spreadsheet exports write the id 7 as 7.0."""
    return int(value) if isinstance(value, float) and value.is_integer() else value
