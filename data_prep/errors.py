"""The one error that users are meant to see."""

import difflib
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any, TypeVar

if TYPE_CHECKING:
    from pydantic import ValidationError

Valid = TypeVar("Valid")


class InputError(Exception):
    """A problem that the user can fix. Its message is shown as one line, with no traceback."""


def unknown(kind: str, name: str, known: Iterable[str]) -> str:
    """Say that `name` is not a known `kind`, and what is nearest."""
    choices = sorted(known)
    if nearest := difflib.get_close_matches(name.lower(), choices, n=1):
        return f"unknown {kind} {name!r}; did you mean {nearest[0]!r}?"
    return f"unknown {kind} {name!r}; choose from {', '.join(choices)}"


def first_problem(error: "ValidationError") -> str:
    """The first thing that a schema rejected, with its key."""
    problem = error.errors()[0]
    key = ".".join(str(part) for part in problem["loc"])
    message = problem["msg"].removeprefix("Value error, ")
    return f"{key}: {message}" if key else message


def validated(validate: Callable[[Any], Valid], value: Any, origin: object) -> Valid:
    """What pydantic's `validate` makes of `value`, or an error that names its origin and the key."""
    from pydantic import ValidationError  # Slow to import, and every command loads this module.

    try:
        return validate(value)
    except ValidationError as error:
        raise InputError(f"{origin}: {first_problem(error)}") from None
