"""Setting a batch up: its workers, its journal and its progress bar."""

import sys
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, closing, contextmanager, nullcontext
from dataclasses import dataclass
from pathlib import Path

from joblib import cpu_count
from tqdm import tqdm

from smallprint.batch.entries import Entries
from smallprint.batch.journal import Journal
from smallprint.batch.run import Batch, Outcome
from smallprint.batch.steps import ModelChoice
from smallprint.batch.workers import ClusterWorkers, LocalWorkers, Workers
from smallprint.read.reader import Reader

# Where standard error is a log, as in a cluster's job.
_SECONDS_BETWEEN_LOGGED_BARS = 30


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
