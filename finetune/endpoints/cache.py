"""Replies on disk, so that nothing is paid for twice."""

import json
import sqlite3
from collections.abc import Iterable, Sequence
from dataclasses import asdict
from pathlib import Path
from threading import Lock
from typing import Self

from tqdm import tqdm

from data_prep.errors import InputError
from finetune.endpoints.exchange import Model, Reply, Request

FORMAT_VERSION = 1
MAX_FAILURES_WITH_NO_REPLY = 20


class ReplyCache:
    """Holds digests of requests, never the requests themselves, and only replies that arrived."""

    def __init__(self, path: Path | str = ":memory:") -> None:
        self._lock = Lock()
        try:
            self._db = sqlite3.connect(path, timeout=60, isolation_level=None, check_same_thread=False)
            (version,) = self._db.execute("PRAGMA user_version").fetchone()
            if version > FORMAT_VERSION:
                raise InputError(f"{path} has format version {version} and this release reads up to {FORMAT_VERSION}")
            self._db.executescript(
                f"PRAGMA user_version = {FORMAT_VERSION}; PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;"
                "CREATE TABLE IF NOT EXISTS replies (key TEXT PRIMARY KEY, reply TEXT NOT NULL);"
                "CREATE TABLE IF NOT EXISTS exported (key TEXT PRIMARY KEY, returned INTEGER NOT NULL);"
            )
        except sqlite3.DatabaseError as error:
            raise InputError(f"{path}: {error}") from None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._db.close()

    def get(self, key: str) -> Reply | None:
        found = self._run("SELECT reply FROM replies WHERE key = ?", key)
        return Reply(**json.loads(found[0])) if found else None

    def put(self, key: str, reply: Reply) -> None:
        """The first reply stands, so that figures never change under a report."""
        if not reply.error:
            self._run("INSERT OR IGNORE INTO replies VALUES (?, ?)", key, json.dumps(asdict(reply)))

    def note_exported(self, keys: Iterable[str], returned: bool = False) -> None:
        for key in keys:
            self._run(f"INSERT OR {'REPLACE' if returned else 'IGNORE'} INTO exported VALUES (?, ?)", key, returned)

    def was_exported(self, key: str, returned: bool = False) -> bool:
        return self._run("SELECT 1 FROM exported WHERE key = ? AND returned >= ?", key, returned) is not None

    def _run(self, statement: str, *values: object) -> tuple | None:
        with self._lock:
            return self._db.execute(statement, values).fetchone()


def ask(model: Model, requests: Sequence[Request], cache: ReplyCache, progress: str | None = None) -> list[Reply]:
    """A reply to each request. The model is asked only what the cache lacks, and equal requests once."""
    keys = [model.key(request) for request in requests]
    replies = {key: reply for key in keys if (reply := cache.get(key))}
    missing = {key: request for key, request in zip(keys, requests, strict=True) if key not in replies}
    if not missing:
        return [replies[key] for key in keys]
    lock = Lock()

    def keep(key: str, reply: Reply) -> None:
        cache.put(key, reply)
        with lock:
            replies[key] = reply
            bar.update()
            if len(replies) == MAX_FAILURES_WITH_NO_REPLY and all(each.error for each in replies.values()):
                raise InputError(f"{model.name}: the first {len(replies)} requests all failed. {reply.error}")

    with tqdm(total=len(missing), desc=progress, disable=progress is None or None, leave=False, unit="request") as bar:
        model.answer(missing, keep)
    return [replies[key] for key in keys]
