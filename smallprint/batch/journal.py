"""What a batch has found so far, in SQLite. It lets a killed run continue, and keeps readings out of memory."""

import json
import sqlite3
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from data_prep.errors import InputError
from smallprint.read.reading import Reading

FORMAT_VERSION = 1
_APPLICATION_ID = int.from_bytes(b"smpb")
# A document has a text, or a problem with opening it. A text has a reading, or a problem.
_SCHEMA = f"""
BEGIN;
CREATE TABLE reader (version TEXT);
CREATE TABLE documents (key TEXT PRIMARY KEY, text_key TEXT, problem TEXT) WITHOUT ROWID;
CREATE TABLE texts (key TEXT PRIMARY KEY, is_final INTEGER, problem TEXT, reading BLOB);
PRAGMA application_id = {_APPLICATION_ID};
PRAGMA user_version = {FORMAT_VERSION};
COMMIT;
"""


def pack(reading: Reading) -> bytes:
    return zlib.compress(json.dumps(reading).encode())


class Journal:
    def __init__(self, path: Path | None, reader_version: str) -> None:
        """Without a `path` it is a temporary file, which nothing can continue from."""
        self._path = path
        with self._explained():
            self._db = sqlite3.connect(path or "", timeout=0, isolation_level=None)
        try:
            self._prepare(reader_version)
        except InputError:
            self._db.close()
            raise

    def _prepare(self, reader_version: str) -> None:
        # The lock keeps a second run out. It also lets the write-ahead log work on a network's file system.
        self._row("PRAGMA locking_mode = EXCLUSIVE")
        if not self._row("SELECT name FROM sqlite_master"):
            with self._explained():
                self._db.executescript(_SCHEMA)
        if self._row("PRAGMA application_id") != (_APPLICATION_ID,):
            raise InputError(f"{self._path} is another program's database: give the table another name")
        if self._row("PRAGMA user_version") > (FORMAT_VERSION,):
            raise InputError(f"{self._path} was written by a later release: upgrade, or delete it to start again")
        self._row("PRAGMA journal_mode = WAL")
        self._row("PRAGMA synchronous = NORMAL")
        if self._row("SELECT version FROM reader") != (reader_version,):
            for table in ("documents", "texts", "reader"):
                self._row(f"DELETE FROM {table}")
            self._row("INSERT INTO reader VALUES (?)", reader_version)
        # A site may be up again, or the machine less busy.
        self._row("DELETE FROM documents WHERE problem IS NOT NULL")
        self._row("DELETE FROM texts WHERE NOT is_final")

    def add_document(self, key: str, text_key: str | None = None, problem: str | None = None) -> None:
        self._row("INSERT OR REPLACE INTO documents VALUES (?, ?, ?)", key, text_key, _storable(problem))

    def add_text(self, key: str, reading: bytes | None = None, problem: str | None = None, *, is_final: bool) -> None:
        self._row("INSERT OR REPLACE INTO texts VALUES (?, ?, ?, ?)", key, is_final, _storable(problem), reading)

    def has_text(self, key: str) -> bool:
        return bool(self._row("SELECT 1 FROM texts WHERE key = ?", key))

    def is_settled(self, key: str) -> bool:
        return bool(self._outcome("1", key))

    def outcome(self, key: str) -> Reading | str:
        """A settled document's reading, or else its problem."""
        reading, problem = self._outcome("reading, coalesce(documents.problem, texts.problem)", key)
        return json.loads(zlib.decompress(reading)) if reading else problem

    def close(self) -> None:
        self._db.close()

    def _outcome(self, columns: str, key: str) -> tuple[Any, ...]:
        return self._row(
            f"SELECT {columns} FROM documents LEFT JOIN texts ON texts.key = text_key"
            " WHERE documents.key = ? AND (texts.key IS NOT NULL OR documents.problem IS NOT NULL)",
            key,
        )

    def _row(self, statement: str, *values: object) -> tuple[Any, ...]:
        with self._explained():
            return self._db.execute(statement, values).fetchone() or ()

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.OperationalError as error:
            is_taken = error.sqlite_errorcode == sqlite3.SQLITE_BUSY
            cause = "another run is writing this table" if is_taken else error
            raise InputError(f"{self._path or 'the temporary folder'}: {cause}") from None
        except sqlite3.DatabaseError:
            raise InputError(f"{self._path} is damaged, or is not a progress file: move it away") from None


def _storable(problem: str | None) -> str | None:
    """It may quote a file's name that is not Unicode."""
    return problem and problem.encode(errors="backslashreplace").decode()
