"""Answers kept in memory, up to a number of bytes."""

import asyncio
import hashlib
import json
from collections import OrderedDict
from collections.abc import Awaitable, Callable
from typing import Any, TypeVar

T = TypeVar("T")

_ENTRY_BYTES = 256  # What an entry costs besides its JSON.


class Cache:
    """For one event loop. The answer that was asked for longest ago goes first."""

    def __init__(self, most_bytes: int) -> None:
        self._free = most_bytes
        self._kept: OrderedDict[bytes, bytes] = OrderedDict()
        self._pending: dict[bytes, asyncio.Task[bytes]] = {}

    async def get(
        self, question: object, compute: Callable[[], Awaitable[T]], keep: Callable[[T], bool] = lambda _: True
    ) -> T:
        """The caller's own copy. Equal questions that are asked at once share one computation."""
        key = hashlib.sha256(json.dumps(question).encode()).digest()
        if key in self._kept:
            self._kept.move_to_end(key)
            return json.loads(self._kept[key])
        if key not in self._pending:
            self._pending[key] = asyncio.create_task(self._compute(key, compute, keep))
        return json.loads(await asyncio.shield(self._pending[key]))

    async def _compute(self, key: bytes, compute: Callable[[], Awaitable[Any]], keep: Callable[[Any], bool]) -> bytes:
        try:
            answer = await compute()
        finally:
            del self._pending[key]
        stored = json.dumps(answer).encode()
        if keep(answer):
            self._kept[key] = stored
            self._free -= len(stored) + _ENTRY_BYTES
            while self._free < 0:
                self._free += len(self._kept.popitem(last=False)[1]) + _ENTRY_BYTES
        return stored
