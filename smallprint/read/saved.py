"""Readings that `read --json` printed and a user saved."""

import json
from collections.abc import Iterator, Sequence

from pydantic import TypeAdapter, ValidationError

from data_prep.errors import InputError
from smallprint.read.documents import MAX_BYTES, Document, parse_document
from smallprint.read.outline import Outline
from smallprint.read.reading import Reading
from smallprint.read.sources import is_url, load_document, name_of, parse_file, read_bytes
from smallprint.read.vocabulary import MARKS, PURPOSES, RECIPIENTS, TOPICS, TYPES


def load_version(source: str, resolve: Sequence[str] = ()) -> Reading | Document:
    """A saved reading, or any other source as a document."""
    if is_url(source):
        return load_document(source, resolve)
    content = read_bytes(source)
    # PowerShell's `>` writes UTF-16.
    opening = content[:200].decode(json.detect_encoding(content), errors="ignore")
    is_json = "".join(opening.split()).startswith('{"')
    return _saved(content, name_of(source)) if is_json else parse_file(content, source)


def _saved(content: bytes, name: str) -> Reading | Document:
    """A reading of 0.2.0 has no sentences, so its text comes back as a document to be read again."""
    if len(content) > MAX_BYTES:
        raise InputError(f"{name}: larger than the limit of {MAX_BYTES // 2**20} MiB")
    try:
        saved = json.loads(content)
    except (ValueError, RecursionError) as error:
        is_several = getattr(error, "msg", "") == "Extra data"
        cause = "it holds several readings; save one in a file of its own" if is_several else f"damaged JSON ({error})"
        raise InputError(f"{name}: {cause}") from None
    try:
        if "points" in saved and "segments" in saved:
            texts = [segment["text"] for segment in saved["segments"]]
            return parse_document("\n\n".join(_without_repeats(texts)), name, "text/plain")
        # A comparison needs no stances.
        reading = TypeAdapter(Reading).validate_python({"stances": []} | saved)
        if not Outline(reading).lines:
            raise InputError(f"{name} is a damaged reading: it has no sentences")
    except ValidationError as error:
        problem = error.errors()[0]
        key = ".".join(map(str, problem["loc"]))
        raise InputError(f"{name} is not a reading that `read --json` printed: {key}: {problem['msg']}") from None
    except (KeyError, TypeError, AttributeError):
        raise InputError(f"{name} is a damaged reading: its findings do not match its text") from None
    if unknown := _names_in(reading) - {*TYPES, *RECIPIENTS, *PURPOSES, *MARKS, *TOPICS}:
        raise InputError(f"{name} has {min(unknown)!r}, which this version of smallprint does not know")
    return reading


def _without_repeats(texts: list[str]) -> Iterator[str]:
    """Each part of a long list repeats the list's introduction."""
    before: list[str] = []
    for text in texts:
        lines = text.split("\n")
        repeated = next((index for index, line in enumerate(lines) if line not in before), 0)
        yield "\n".join(lines[repeated:])
        before = lines


def _names_in(reading: Reading) -> set[str]:
    return {each["topic"] for each in reading["disclosures"]} | {
        name
        for each in reading["statements"]
        for name in (each["data_type"], *each["recipients"], *each["purposes"], *each["marks"])
    }
