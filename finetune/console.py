"""How every entry point talks to its user: logs on standard error, and input errors as one line."""

import io
import logging
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from data_prep.errors import InputError

_INTERRUPTED = 130


def printable(text: str) -> str:
    """The text with a space for each control character, which a terminal would act on."""
    return "".join(character if character.isprintable() else " " for character in text)


class _PlainFormatter(logging.Formatter):
    """Messages quote the names of files, which can hold terminal codes."""

    def format(self, record: logging.LogRecord) -> str:
        return "\n".join(map(printable, super().format(record).split("\n")))


@contextmanager
def user_facing() -> Iterator[None]:
    for variable, value in (("HF_HUB_DISABLE_TELEMETRY", "1"), ("TRANSFORMERS_VERBOSITY", "error")):
        os.environ.setdefault(variable, value)
    handler = logging.StreamHandler(sys.stderr)
    handler.setFormatter(_PlainFormatter())
    for package in ("data_prep", "finetune", "smallprint"):
        logger = logging.getLogger(package)
        logger.handlers = [handler]
        logger.setLevel(logging.INFO if os.environ.get("RANK", "0") == "0" else logging.ERROR)
    # bitsandbytes warns at import of an optional CPU inference kernel, which is never used here.
    logging.getLogger("bitsandbytes.backends.cpu.ops").setLevel(logging.ERROR)
    if isinstance(sys.stdout, io.TextIOWrapper):  # A summary may quote letters that the terminal lacks.
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        yield
    except BrokenPipeError:
        # The reader, such as `head`, has all it wants. Python would fail again on flushing at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except (InputError, OSError) as error:
        named = isinstance(error, OSError) and error.filename and f"{error.filename}: {error.strerror}"
        sys.exit(f"error: {' '.join(printable(str(named or error)).split())}")
    except (KeyboardInterrupt, SystemExit) as stop:
        # Typer turns Ctrl-C into a silent exit.
        if isinstance(stop, SystemExit) and stop.code != _INTERRUPTED:
            raise
        print("Interrupted.", file=sys.stderr)
        sys.exit(_INTERRUPTED)
