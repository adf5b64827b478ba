"""How concurrent audits share work, and take turns at a host."""

import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from typing import Generic, TypeVar

from smallprint.web.domains import host_of

T = TypeVar("T")

PAUSE_SECONDS = 0.25


class SharedCache(Generic[T]):
    """A cache in which the second thread to ask waits for the first one's answer."""

    def __init__(self) -> None:
        self._answers: dict[object, Future[T]] = {}

    def get(self, key: object, compute: Callable[[], T]) -> T:
        mine: Future[T] = Future()
        if (answer := self._answers.setdefault(key, mine)) is mine:
            try:
                mine.set_result(compute())
            except BaseException as error:
                mine.set_exception(error)
        return answer.result()


class AuditInterrupted(BaseException):
    """The audit was interrupted, so its threads drop their work."""


class HostQueues:
    """One page load or fetch at a time for each host, with a pause between two."""

    def __init__(self) -> None:
        self._locks: dict[str, threading.Lock] = {}
        self._free_at: dict[str, float] = {}
        self.stopped = threading.Event()

    @contextmanager
    def turn_at(self, url: str) -> Iterator[None]:
        host = host_of(url)
        with self._locks.setdefault(host, threading.Lock()):
            if self.stopped.wait(max(0, self._free_at.get(host, 0) - time.monotonic())):
                raise AuditInterrupted
            try:
                yield
            finally:
                self._free_at[host] = time.monotonic() + PAUSE_SECONDS
