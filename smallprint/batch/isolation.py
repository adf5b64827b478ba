"""Running a step in a child process, which can be killed if it hangs and replaced if it crashes.

A process pool can do neither for one task alone, and Dask's workers may not start `multiprocessing` children. So these
are plain subprocesses, which run this module and exchange pickles over their standard input and output.
"""

import faulthandler
import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import psutil

from data_prep.errors import InputError
from finetune.console import user_facing
from smallprint.batch.steps import DocumentProblem

Step = Callable[[], Any]

_STARTUP_SECONDS = 600
# A child whose parent is gone ends itself this long after its time limit.
_GRACE_SECONDS = 10


class _Crashed(Exception):
    pass


class _TimedOut(Exception):
    pass


class ChildProcesses:
    """A child for each thread that calls at the same time. A child is reused, and so keeps its model loaded."""

    def __init__(self, threads: int = 1) -> None:
        """A child's libraries use `threads` cores."""
        self._threads, self._lock, self._is_closed = threads, threading.Lock(), False
        self._idle: list[_Child] = []
        self._all: set[_Child] = set()

    def run(self, step: Step, seconds: float) -> Any:
        """The step's result, or a `DocumentProblem`. A crash gets a second try: it may not be the document's fault."""
        for _ in range(2):
            child = self._take()
            try:
                result = child.call(step, seconds)
            except _TimedOut:
                self._discard(child)
                return DocumentProblem(f"it took longer than the limit of {seconds:g} seconds")
            except _Crashed:
                self._discard(child)
            else:
                self._idle.append(child)
                if isinstance(result, Exception):
                    raise result
                return result
        if not child.has_started:
            raise InputError("a worker process could not start; if memory is short, try fewer --jobs")
        return DocumentProblem("it crashed the process that read it, or ran out of memory")

    def stop_idle(self) -> None:
        with self._lock:
            idle, self._idle = self._idle, []
        for child in idle:
            self._discard(child)

    def close(self) -> None:
        """Ends the steps in progress too."""
        with self._lock:
            self._is_closed = True
            for child in self._all:
                child.kill()
        self.stop_idle()

    def _take(self) -> "_Child":
        with self._lock:
            if self._is_closed:
                raise InputError("the batch was stopped")
            child = self._idle.pop() if self._idle else _Child(self._threads)
            self._all.add(child)
            return child

    def _discard(self, child: "_Child") -> None:
        with self._lock:
            self._all.discard(child)
        child.close()


class _Child:
    def __init__(self, threads: int) -> None:
        # It imports from where this process does, and by -P never from a folder of downloads that is the working one.
        variables = {"PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path)), "TOKENIZERS_PARALLELISM": "false"}
        self._process = psutil.Popen(
            [sys.executable, "-P", "-m", __name__],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | variables | {"OMP_NUM_THREADS": str(threads)},
            process_group=0,  # Ctrl-C is for the parent.
        )
        self.has_started = False

    def call(self, step: Step, seconds: float) -> Any:
        if not self.has_started:  # Its imports do not count against a document.
            self._exchange(os.getpid, _STARTUP_SECONDS)
            self.has_started = True
        return self._exchange(step, seconds)

    def _exchange(self, step: Step, seconds: float) -> Any:
        is_late = threading.Event()

        def give_up() -> None:
            is_late.set()
            self.kill()

        timer = threading.Timer(seconds, give_up)
        timer.daemon = True
        timer.start()
        try:
            pickle.dump((step, seconds), self._process.stdin)
            self._process.stdin.flush()
            return pickle.load(self._process.stdout)
        except (EOFError, OSError, pickle.UnpicklingError):
            raise _TimedOut if is_late.is_set() else _Crashed from None
        finally:
            timer.cancel()

    def kill(self) -> None:
        with suppress(psutil.NoSuchProcess):
            for process in [self._process, *self._process.children(recursive=True)]:
                with suppress(psutil.NoSuchProcess):
                    process.kill()

    def close(self) -> None:
        self.kill()
        with suppress(OSError), self._process:  # Closes its pipes, and reaps it.
            pass


def _serve() -> None:
    # Whatever a library prints goes to standard error, and not among the replies.
    with os.fdopen(os.dup(1), "wb") as replies, Path(os.devnull).open("w") as nowhere:
        os.dup2(2, 1)
        while sys.stdin.buffer.peek(1):  # type: ignore[union-attr]
            step, seconds = pickle.load(sys.stdin.buffer)
            faulthandler.dump_traceback_later(seconds + _GRACE_SECONDS, exit=True, file=nowhere)
            try:
                result = step()
            except Exception as error:  # Not every library's exception survives pickling.
                result = InputError(str(error) if isinstance(error, InputError) else f"a worker failed: {error!r}")
            faulthandler.cancel_dump_traceback_later()
            pickle.dump(result, replies)
            replies.flush()


if __name__ == "__main__":
    with user_facing(), suppress(EOFError, pickle.UnpicklingError):  # The parent was killed while it wrote.
        _serve()
