"""Reading JSON Lines a line at a time, and rows from it."""

import io
import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TextIO

from pydantic import TypeAdapter, ValidationError

from data_prep.errors import InputError, first_problem, unknown
from data_prep.rows import Row

MAX_LINE_CHARACTERS = 2_000_000

# An object or a table's row, after its place in the file for error messages.
Record = tuple[str, dict[str, Any]]

# pandas and Python write NaN for a missing value.
DECODER = json.JSONDecoder(parse_constant=lambda _: None)
_ROW = TypeAdapter(Row)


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
    given = {key: whole(value) for key, value in record.items() if value is not None}
    policy = str(given.get("policy_id", "")).strip() or None
    try:
        return _ROW.validate_python({"segment_id": number, **given, "policy_id": policy})
    except ValidationError as error:
        raise InputError(f"{place}: {first_problem(error)}") from None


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


def whole(value: Any) -> Any:
    """Spreadsheet exports write the id 7 as 7.0."""
    return int(value) if isinstance(value, float) and value.is_integer() else value
