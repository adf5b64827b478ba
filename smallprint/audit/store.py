"""The SQLite file that holds audits. Each site is one transaction, so a kill loses only the sites in progress."""

import hashlib
import json
import sqlite3
import threading
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import asdict
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from data_prep.errors import InputError
from smallprint.audit.migrations import STEPS
from smallprint.audit.result import SiteAudit
from smallprint.audit.traffic.visit import Request
from smallprint.read.documents import Document
from smallprint.read.reading import Reading

FORMAT_VERSION = 2
RESUMED_WITHIN = timedelta(days=7)
AUDITS_REMEMBERED = 100
_APPLICATION_ID = int.from_bytes(b"smpr")
_PARTY_COLUMNS = ("domain", "owner", "role", "policy_url", "policy_found_by")


def timestamp(ago: timedelta = timedelta()) -> str:
    return (datetime.now(UTC) - ago).isoformat(timespec="seconds")


def digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()[:20]


class Store:
    """Threads may share one."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._lock = threading.Lock()
        path.parent.mkdir(parents=True, exist_ok=True)
        with self._explained():
            self._db = sqlite3.connect(path, timeout=60, check_same_thread=False)
        with self._transaction():
            self._db.execute("BEGIN IMMEDIATE")  # Another audit may be opening the same file.
            self._bring_up_to_date()

    def _bring_up_to_date(self) -> None:
        if not self._db.execute("SELECT name FROM sqlite_master").fetchall():
            # executescript() would commit first.
            for statement in Path(__file__).with_name("schema.sql").read_text().split(";\n"):
                self._db.execute(statement)
            self._db.execute(f"PRAGMA application_id = {_APPLICATION_ID}")
            self._db.execute(f"PRAGMA user_version = {FORMAT_VERSION}")
        if self._db.execute("PRAGMA application_id").fetchone() != (_APPLICATION_ID,):
            raise InputError(f"{self.path} is another program's database: choose a new file with --db")
        (version,) = self._db.execute("PRAGMA user_version").fetchone()
        if version != FORMAT_VERSION and version not in STEPS:
            raise InputError(
                f"{self.path} has format version {version} and this release reads {FORMAT_VERSION}: upgrade it"
            )
        for step in range(version, FORMAT_VERSION):
            STEPS[step](self._db)
            self._db.execute(f"PRAGMA user_version = {step + 1}")

    def close(self) -> None:
        with self._lock:
            self._db.close()

    @contextmanager
    def running(self, job: str) -> Iterator[int]:
        """A recent run of the same job that never finished, or else a new one. Leaving the block well ends it."""
        unfinished = "SELECT id FROM runs WHERE job = ? AND finished IS NULL AND started > ? ORDER BY id DESC"
        new = "INSERT INTO runs (job, started) VALUES (?, ?) RETURNING id"
        with ExitStack() as held:
            with self._transaction():
                self._db.execute("BEGIN IMMEDIATE")
                runs = self._db.execute(unfinished, [job, timestamp(RESUMED_WITHIN)]).fetchall()
                run = next((each for (each,) in runs if self._claim(each, held)), None)
                if run is None:
                    run = self._db.execute(new, [job, timestamp()]).fetchall()[0][0]
                    self._claim(run, held)
            yield run
            self._rows("UPDATE runs SET finished = ? WHERE id = ?", timestamp(), run)

    def _claim(self, run: int, held: ExitStack) -> bool:
        """False while another process works on the run. The system lets go of the lock of one that was killed."""
        self.folder_of(run).mkdir(parents=True, exist_ok=True)
        try:
            held.enter_context(FileLock(self.folder_of(run) / ".lock", blocking=False, thread_local=False))
        except Timeout:
            return False
        return True

    def folder_of(self, run: int) -> Path:
        """Where a run keeps its HAR files and pictures."""
        return self.path.with_name(f"{self.path.stem}-har") / str(run)

    def done_in(self, run: int) -> dict[str, int]:
        """Failed sites are left out, to be tried again."""
        return dict(self._rows("SELECT url, id FROM sites WHERE run = ? AND verdict != 'failed'", run))

    def audit(self, site: int) -> SiteAudit:
        return json.loads(self._value("SELECT result FROM sites WHERE id = ?", site))

    def earlier_audits(self, url: str, source: str) -> Iterator[SiteAudit]:
        """The latest that did not fail, oldest first."""
        query = "SELECT id FROM sites WHERE url = ? AND source = ? AND verdict != 'failed' ORDER BY id DESC LIMIT ?"
        return (self.audit(site) for (site,) in reversed(self._rows(query, url, source, AUDITS_REMEMBERED)))

    def add_audit(self, run: int, audit: SiteAudit, requests: Sequence[Request]) -> int:
        summary = {"url": audit["site"], "source": audit["source"], "audited": audit["audited"]}
        with self._transaction():
            self._insert("sites", [summary | {"verdict": audit["verdict"], "result": audit}], run=run)
            (site,) = self._db.execute("SELECT last_insert_rowid()").fetchone()
            self._insert("requests", map(asdict, requests), site=site)
            self._insert("findings", audit["findings"], site=site)
            for party in audit["third_parties"]:
                columns = {key: value for key, value in party.items() if key in _PARTY_COLUMNS}
                self._insert("parties", [columns], site=site, version=party["policy"] and party["policy"]["version"])
        return site

    def add_policy(self, version: str, document: Document) -> None:
        parts = map(json.dumps, (document.segments, document.units, document.notes))
        self._rows(
            "INSERT INTO policies VALUES (?, ?, ?, ?, ?, ?, ?) "
            "ON CONFLICT (version) DO UPDATE SET units = excluded.units, notes = excluded.notes",
            *(version, document.source, timestamp(), document.title, *parts),
        )

    def policy(self, version: str) -> Document:
        query = "SELECT url, title, segments, units, notes FROM policies WHERE version = ?"
        [(url, title, *parts)] = self._rows(query, version)
        segments, units, notes = (tuple(json.loads(each)) for each in parts)
        return Document(url, title, segments, units, notes)

    def add_reading(self, version: str, reader: str, reading: Reading) -> None:
        self._rows("INSERT OR IGNORE INTO readings VALUES (?, ?, ?)", version, reader, json.dumps(reading))

    def reading(self, version: str, reader: str) -> Reading | None:
        stored = self._value("SELECT reading FROM readings WHERE version = ? AND reader = ?", version, reader)
        return json.loads(stored) if stored else None

    def _insert(self, table: str, rows: Iterable[Mapping[str, Any]], **shared: object) -> None:
        for row in ({**each, **shared} for each in rows):
            values = [json.dumps(value) if isinstance(value, list | dict) else value for value in row.values()]
            self._db.execute(f"INSERT INTO {table} ({', '.join(row)}) VALUES ({', '.join('?' * len(row))})", values)

    def _value(self, query: str, *values: object) -> Any:
        rows = self._rows(query, *values)
        return rows[0][0] if rows else None

    def _rows(self, query: str, *values: object) -> list[Any]:
        with self._transaction():
            return self._db.execute(query, values).fetchall()

    @contextmanager
    def _transaction(self) -> Iterator[None]:
        with self._explained(), self._lock, self._db:
            yield

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.Error as error:
            raise InputError(f"{self.path}: {error}") from None
