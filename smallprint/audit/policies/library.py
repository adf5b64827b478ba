"""Stored policies, each read by the model once."""

from collections.abc import Callable
from functools import lru_cache
from threading import Lock
from typing import Protocol, cast

from smallprint.audit.concurrency import SharedCache
from smallprint.audit.policies.finder import FoundPolicy
from smallprint.audit.policies.measures import Topics, term_counts, topic_similarity
from smallprint.audit.result import HasPolicy, Policy
from smallprint.audit.store import Store, digest
from smallprint.read.assembly import UnitFindings, reading_of
from smallprint.read.documents import Document, NotAPolicy
from smallprint.read.reading import Reading

_MODELS_KEPT = 64


class PolicyReader(Protocol):
    @property
    def version(self) -> str: ...

    def read(self, document: Document) -> Reading: ...


class PolicyLibrary:
    def __init__(self, store: Store, reader: PolicyReader) -> None:
        self._store = store
        self._reader = reader
        self._read: SharedCache[None] = SharedCache()
        # One reading already uses every core.
        self._reading = Lock()
        self._fitting = Lock()
        self._topics: Callable[[str], Topics] = lru_cache(_MODELS_KEPT)(self._fit_topics)

    def add(self, document: Document) -> str:
        """Its version, once it is read and stored. Raises NotAPolicy, and then stores nothing."""
        version = digest(document.segments)
        # Only the fact is remembered, so memory does not grow with the policies.
        self._read.get(version, lambda: self._read_if_new(version, document))
        return version

    def reading(self, found: FoundPolicy) -> Reading | None:
        reading = self._store.reading(found.version, self._reader.version) if found.version else None
        if reading and found.url:
            reading["source"] = found.url
        return reading

    def reading_of(self, version: str) -> Reading:
        """Of a stored policy, which an earlier reader may have been the last to read."""
        document = self._store.policy(version)
        try:
            self._read_if_new(version, document)
        except NotAPolicy:  # Its sentences can still be compared.
            return reading_of(document, [UnitFindings([], {}) for _ in document.units])
        return cast(Reading, self._store.reading(version, self._reader.version))

    def similarity(self, first: FoundPolicy, second: FoundPolicy) -> float | None:
        if first.version and second.version:
            with self._fitting:  # scikit-learn swaps the process's warning filters as it works.
                return topic_similarity(self._topics(first.version), self._topics(second.version))
        return None

    def _read_if_new(self, version: str, document: Document) -> None:
        if not self._store.reading(version, self._reader.version):
            with self._reading:
                reading = self._reader.read(document)
            self._store.add_policy(version, document)
            self._store.add_reading(version, self._reader.version, reading)

    def _fit_topics(self, version: str) -> Topics:
        document = self._store.policy(version)
        return Topics(document.segments, document.source)


def describe(found: FoundPolicy, reading: Reading | None) -> HasPolicy:
    policy = None
    if reading and found.version:
        policy = Policy(
            version=found.version,
            collected=reading["collected"],
            shared=reading["shared"],
            denied=reading["denied"],
            mentioned=reading["mentioned"],
            grade=reading["grade"],
            readability=reading["readability"],
            terms=term_counts([segment["text"] for segment in reading["segments"]]),
        )
    return HasPolicy(
        policy_url=found.url,
        policy_found_by=found.found_by,
        policy_status="read" if policy else "unknown",
        policy_problem=found.problem,
        policy=policy,
    )
