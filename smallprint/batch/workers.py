"""Where a batch's steps run: on this machine's cores, or on a Dask cluster. Both run them in child processes."""

import logging
import time
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from typing import Any, Protocol

from data_prep.errors import InputError
from smallprint.batch.isolation import ChildProcesses, Step
from smallprint.batch.steps import DocumentProblem

_RECOUNT_SECONDS = 5

# Those of the Dask worker that imports this module.
_CLUSTER_CHILDREN = ChildProcesses()

log = logging.getLogger(__name__)


class Workers(Protocol):
    # The cores that each step may use.
    threads: int

    def count(self) -> int:
        """How many steps can run at once."""

    def submit(self, step: Step, seconds: float) -> Future: ...

    def result(self, finished: Future) -> Any: ...

    def close(self) -> None: ...


class LocalWorkers:
    def __init__(self, processes: int, threads: int = 1) -> None:
        self.threads, self._processes = threads, processes
        self._children, self._pool = ChildProcesses(threads), ThreadPoolExecutor(processes)

    def count(self) -> int:
        return self._processes

    def submit(self, step: Step, seconds: float) -> Future:
        return self._pool.submit(self._children.run, step, seconds)

    def result(self, finished: Future) -> Any:
        return finished.result()

    def close(self) -> None:
        self._children.close()
        self._pool.shutdown(cancel_futures=True)


class ClusterWorkers:
    """Each thread of a Dask worker reads one document at a time. Dask reruns the steps of a worker that dies."""

    threads = 1

    def __init__(self, address: str) -> None:
        try:
            import distributed
        except ImportError:
            raise InputError("--cluster needs the `cluster` extra: run `pip install distributed`") from None
        try:
            self._client = distributed.Client(address, set_as_default=False)
        except (OSError, ValueError, RuntimeError, TypeError) as error:
            raise InputError(f"cannot reach a Dask scheduler at {address}: {error}") from None
        self._lost = InputError(f"lost the Dask scheduler at {address}")
        self._executor = self._client.get_executor(pure=False)
        self._count, self._counted_at = 0, -float("inf")
        if not self.count():
            log.info("Waiting for the cluster's first worker.")

    def count(self) -> int:
        """Workers come and go, as a batch system starts and ends their jobs."""
        if time.monotonic() - self._counted_at > _RECOUNT_SECONDS:
            self._require_connection()
            try:
                self._count, self._counted_at = sum(self._client.nthreads().values()), time.monotonic()
            except OSError:
                raise self._lost from None
        return self._count

    def submit(self, step: Step, seconds: float) -> Future:
        self._require_connection()
        # As a partial, the document is opaque to Dask, which would search arguments for the names of other tasks.
        return self._executor.submit(partial(_run_on_cluster, step, seconds))

    def result(self, finished: Future) -> Any:
        from distributed import KilledWorker

        try:
            return finished.result()
        except KilledWorker:
            return DocumentProblem("several of the cluster's workers died while reading it")
        except CancelledError:
            raise self._lost from None
        except ModuleNotFoundError as error:
            raise InputError(f"a worker of the cluster lacks {error.name}: install smallprint there") from None

    def close(self) -> None:
        if self._client.status == "running":
            with suppress(OSError):
                self._client.run(_stop_idle_children, on_error="ignore")
        else:  # Dask is trying to reconnect, and would log a traceback on being stopped.
            logging.getLogger("distributed.client").setLevel(logging.CRITICAL)
        self._client.close()

    def _require_connection(self) -> None:
        if self._client.status != "running":
            raise self._lost


def _run_on_cluster(step: Step, seconds: float) -> Any:
    return _CLUSTER_CHILDREN.run(step, seconds)


def _stop_idle_children() -> None:
    _CLUSTER_CHILDREN.stop_idle()
