"""Which rows a model was trained on, as checksums: a published model can be checked for leaks, and holds no text."""

import hashlib
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path
from typing import Self

from pydantic import BaseModel

from data_prep.errors import validated
from data_prep.files import read_versioned, write_text
from data_prep.rows import Row

FORMAT_VERSION = 1
RECORD_FILE = "training_rows.json"
NO_POLICY = ""


class TrainingRecord(BaseModel):
    format_version: int = FORMAT_VERSION
    # The checksums of each row's policy name and of its text.
    rows: list[tuple[str, str]] = []
    # False if training started from a fine-tuned model that has no record.
    is_complete: bool = True

    @classmethod
    def of(cls, rows: Iterable[Row]) -> Self:
        """A passage in which no line is labelled can leak no label, and is left out."""
        return cls(rows=sorted({_checksums(row) for row in rows if "lines" not in row or any(row["lines"])}))

    def __or__(self, other: Self) -> Self:
        return type(self)(rows=sorted({*self.rows, *other.rows}), is_complete=self.is_complete and other.is_complete)

    def has_row(self, row: Row) -> bool:
        """The same text, in the same policy."""
        return _checksums(row) in self._rows

    def has_text(self, row: Row) -> bool:
        return _checksum(row["text"]) in self._texts

    def has_policy(self, row: Row) -> bool:
        return bool(row["policy_id"]) and _policy_checksum(row) in self._policies

    @property
    def names_every_policy(self) -> bool:
        return NO_POLICY not in self._policies

    @cached_property
    def _rows(self) -> set[tuple[str, str]]:
        return set(self.rows)

    @cached_property
    def _policies(self) -> set[str]:
        return {policy for policy, _ in self.rows}

    @cached_property
    def _texts(self) -> set[str]:
        return {text for _, text in self.rows}

    @classmethod
    def load(cls, folder: Path) -> Self:
        file = folder / RECORD_FILE
        return validated(cls.model_validate, read_versioned(file, FORMAT_VERSION), file)

    def save(self, folder: Path) -> None:
        write_text(folder / RECORD_FILE, self.model_dump_json() + "\n")


def _checksums(row: Row) -> tuple[str, str]:
    return _policy_checksum(row), _checksum(row["text"])


def _policy_checksum(row: Row) -> str:
    return _checksum(row["policy_id"].casefold()) if row["policy_id"] else NO_POLICY


def _checksum(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:16]
