"""Replies on disk, so that nothing is paid for twice."""

import json
import logging
import sqlite3
from collections.abc import Iterable, Sequence
from dataclasses import asdict
from pathlib import Path
from threading import Lock
from typing import Self

from pydantic import BaseModel
from tqdm import tqdm

from data_prep.errors import InputError
from finetune.endpoints.exchange import ChatModel, ModelIdentity, Reply, Request, digest

# Version 2 added the table of models, and `own_sampling` to a reply. Version 1 needs no more than that table.
FORMAT_VERSION = 2
MAX_FAILURES_WITH_NO_REPLY = 20

log = logging.getLogger(__name__)


class ModelHistory(BaseModel):
    """What has been learnt of one name at one address."""

    identities: list[ModelIdentity] = []
    # Which of them is served now. Replies from before any was known count as the first one's.
    current: int = 0
    refuses_sampling: bool = False

    def recognise(self, served: ModelIdentity) -> None:
        if not any(map(served.matches, self.identities)):
            self.identities.append(served)
        elif served.matches(self.identities[self.current]):
            return
        self.current = next(number for number, known in enumerate(self.identities) if served.matches(known))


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
                "CREATE TABLE IF NOT EXISTS models (place TEXT PRIMARY KEY, history TEXT NOT NULL);"
            )
        except sqlite3.DatabaseError as error:
            raise InputError(f"{path}: {error}") from None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._db.close()

    def keys(self, model: ChatModel, requests: Iterable[Request]) -> list[str]:
        """Where the replies of the weights that were last served in the model's place are kept."""
        current = self.history(model).current
        return [digest(current, key) if current else key for key in map(model.key, requests)]

    def history(self, model: ChatModel) -> ModelHistory:
        found = self._run("SELECT history FROM models WHERE place = ?", model.place)
        return ModelHistory.model_validate_json(found[0]) if found else ModelHistory()

    def recognise(self, model: ChatModel, requests: Iterable[Request]) -> None:
        """Find out which weights are served now, unless that could change nothing for these requests."""
        history = self.history(model)
        if (history.identities or not all(map(self.get, self.keys(model, requests)))) and (served := model.identity()):
            known = len(history.identities)
            history.recognise(served)
            self._save_history(model, history)
            if 0 < known < len(history.identities):
                log.info("Another model is now served as %s, so the earlier one's replies are not used.", model.name)

    def note_refused_sampling(self, model: ChatModel) -> None:
        self._save_history(model, self.history(model).model_copy(update={"refuses_sampling": True}))

    def _save_history(self, model: ChatModel, history: ModelHistory) -> None:
        self._run("INSERT OR REPLACE INTO models VALUES (?, ?)", model.place, history.model_dump_json())

    def get(self, key: str) -> Reply | None:
        found = self._run("SELECT reply FROM replies WHERE key = ?", key)
        return Reply(**json.loads(found[0])) if found else None

    def put(self, key: str, reply: Reply) -> None:
        """The first reply is kept, so that a report's figures never change."""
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


def ask(model: ChatModel, requests: Sequence[Request], cache: ReplyCache, progress: str | None = None) -> list[Reply]:
    """A reply to each request. The model is asked only what the cache lacks, and equal requests once."""
    cache.recognise(model, requests)
    keys = cache.keys(model, requests)
    replies = {key: reply for key in keys if (reply := cache.get(key))}
    missing = {key: request for key, request in zip(keys, requests, strict=True) if key not in replies}
    if not missing:
        return [replies[key] for key in keys]
    lock = Lock()

    def keep(key: str, reply: Reply) -> None:
        cache.put(key, reply)
        if reply.own_sampling:
            cache.note_refused_sampling(model)
        with lock:
            replies[key] = reply
            bar.update()
            if len(replies) == MAX_FAILURES_WITH_NO_REPLY and all(each.error for each in replies.values()):
                raise InputError(f"{model.name}: the first {len(replies)} requests all failed. {reply.error}")

    with tqdm(total=len(missing), desc=progress, disable=progress is None or None, leave=False, unit="request") as bar:
        model.answer(missing, keep)
    return [replies[key] for key in keys]
