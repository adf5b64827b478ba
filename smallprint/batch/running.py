"""A batch from start to end: entries go to the workers as these have room, and outcomes come back in input order."""

import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future
from contextlib import AbstractContextManager, closing, contextmanager, nullcontext, suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import Any

from joblib import cpu_count
from tqdm import tqdm

from smallprint.batch import steps
from smallprint.batch.entries import Entries, Entry
from smallprint.batch.isolation import Step
from smallprint.batch.journal import Journal
from smallprint.batch.steps import DocumentProblem, ModelChoice, Parsed
from smallprint.batch.workers import ClusterWorkers, LocalWorkers, Workers
from smallprint.read.reader import Reader
from smallprint.read.reading import Reading

# The model's time is bounded by the limit on a document's length, so this is only a last resort.
_READING_SECONDS = 3600
# With a step waiting behind each running one, no worker is idle while this process writes results.
_STEPS_PER_WORKER = 3
# How far the others may run ahead of one slow document. Only their names are in memory.
_MOST_WAITING = 50_000

# Where standard error is a log, as in a cluster's job.
_SECONDS_BETWEEN_LOGGED_BARS = 30


@dataclass(frozen=True)
class Outcome:
    """A document's reading, or its problem."""

    source: str
    # For a row of a crawl, the file and the row's number.
    place: str = ""
    reading: Reading | None = None
    problem: str = ""
    # It took no work: an earlier run read it, or a copy of it.
    was_known: bool = False

    @property
    def message(self) -> str:
        """The problem, with the document's name. A failed fetch has named its address already."""
        return self.problem if f" {self.source}: " in self.problem else f"{self.source}: {self.problem}"


class Batch:
    def __init__(
        self, workers: Workers, journal: Journal, model: ModelChoice, seconds: float, resolve: Sequence[str] = ()
    ) -> None:
        """A document may take `seconds` to fetch and parse."""
        self._workers, self._journal, self._model = workers, journal, model
        self._seconds, self._resolve = seconds, resolve
        # The keys of the documents that are being parsed, and of the texts that are being read.
        self._running: set[str] = set()
        self._finished: SimpleQueue[tuple[Callable[[str, Any], None], str, Future]] = SimpleQueue()

    def outcomes(self, entries: Iterable[Entry]) -> Iterator[Outcome]:
        remaining: Iterator[Entry] = iter(entries)
        waiting: deque[tuple[str, Outcome]] = deque()
        is_exhausted = False
        while waiting or not is_exhausted:
            has_room = len(self._running) < _STEPS_PER_WORKER * max(1, self._workers.count())
            if not self._finished.empty():
                self._record_a_step()
            elif has_room and not is_exhausted and len(waiting) < _MOST_WAITING:
                if entry := next(remaining, None):
                    waiting.append(self._start(entry))
                is_exhausted = entry is None
            elif self._journal.is_settled(waiting[0][0]):
                yield self._completed(*waiting.popleft())
            else:
                self._record_a_step()

    def _start(self, entry: Entry) -> tuple[str, Outcome]:
        key = entry.key()
        was_known = self._journal.is_settled(key)
        if entry.problem:
            self._journal.add_document(key, problem=entry.problem)
        elif not was_known and key not in self._running:
            self._submit(key, partial(steps.parse, entry, self._resolve), self._seconds, self._on_parsed)
        return key, Outcome(entry.source, entry.place, was_known=was_known)

    def _on_parsed(self, key: str, parsed: Parsed | DocumentProblem) -> None:
        if isinstance(parsed, DocumentProblem):
            self._journal.add_document(key, problem=parsed.cause)
            return
        self._journal.add_document(key, parsed.text_key)
        if parsed.text_key not in self._running and not self._journal.has_text(parsed.text_key):
            step = partial(steps.read, parsed.document, self._model)
            self._submit(parsed.text_key, step, _READING_SECONDS, self._on_read)

    def _on_read(self, text_key: str, reading: bytes | DocumentProblem) -> None:
        if isinstance(reading, DocumentProblem):
            self._journal.add_text(text_key, problem=reading.cause, is_final=reading.is_final)
        else:
            self._journal.add_text(text_key, reading, is_final=True)

    def _submit(self, key: str, step: Step, seconds: float, record: Callable[[str, Any], None]) -> None:
        self._running.add(key)
        self._workers.submit(step, seconds).add_done_callback(lambda done: self._finished.put((record, key, done)))

    def _record_a_step(self) -> None:
        # It does not wait for long, so that a cluster that has grown, or has gone, is noticed.
        with suppress(Empty):
            record, key, future = self._finished.get(timeout=1)
            self._running.remove(key)
            record(key, self._workers.result(future))

    def _completed(self, key: str, outcome: Outcome) -> Outcome:
        found = self._journal.outcome(key)
        if isinstance(found, str):
            return replace(outcome, problem=found)
        return replace(outcome, reading={**found, "source": outcome.source})


@dataclass(frozen=True)
class BatchOptions:
    model: Path | None = None
    # By default, all the cores that this process may use.
    jobs: int | None = None
    cluster: str | None = None
    # For fetching and parsing one document.
    seconds: float = 60
    resolve: Sequence[str] = ()


@contextmanager
def running_batch(entries: Entries, options: BatchOptions, progress: Path | None = None) -> Iterator[Iterator[Outcome]]:
    """The file `progress` lets a later batch continue this one. It is removed if the block finishes."""
    reader = Reader(options.model)
    with closing(_workers(options, reader, len(entries))) as workers:
        with closing(Journal(progress, reader.version)) as journal:
            model = ModelChoice(
                str(options.model.resolve()) if options.model else None, reader.version, workers.threads
            )
            outcomes = Batch(workers, journal, model, options.seconds, options.resolve).outcomes(entries)
            is_terminal = sys.stderr.isatty()
            with tqdm(
                total=len(entries),
                unit=" documents",
                smoothing=0,
                miniters=1,
                mininterval=0.1 if is_terminal else _SECONDS_BETWEEN_LOGGED_BARS,
                disable=not (is_terminal or progress),
            ) as bar:
                yield _counted(outcomes, bar)
        if progress:
            progress.unlink(missing_ok=True)


def beside_the_bar() -> AbstractContextManager:
    """What is printed inside this does not run into a terminal's progress bar."""
    return tqdm.external_write_mode() if sys.stderr.isatty() else nullcontext()


def _workers(options: BatchOptions, reader: Reader, documents: int) -> Workers:
    if options.cluster:
        return ClusterWorkers(options.cluster)
    cores = options.jobs or cpu_count()
    # Each process has its own copy of the model, and memory may hold only one of a user's run.
    processes = 1 if reader.needs_torch and not options.jobs else max(1, min(cores, documents))
    return LocalWorkers(processes, cores // processes)


def _counted(outcomes: Iterator[Outcome], bar: tqdm) -> Iterator[Outcome]:
    for outcome in outcomes:
        if outcome.was_known and not bar.disable:
            bar.initial += 1  # It says nothing of the speed, and so of the time left.
        bar.update()
        yield outcome
