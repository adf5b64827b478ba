"""What a cell says, however it was typed or stored."""

import ast
import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from typing import Any

from data_prep.jsonl import DECODER, int_if_whole

SPLITS = {
    **dict.fromkeys(["train", "training"], "train"),
    **dict.fromkeys(["validation", "valid", "val", "dev", "development"], "validation"),
    **dict.fromkeys(["test", "testing"], "test"),
}
# German and French spreadsheets save TRUE and FALSE in their own words.
_VERDICTS = {
    **dict.fromkeys(["yes", "y", "true", "t", "x", "✓", "✔", "ja", "wahr", "oui", "vrai"], True),
    **dict.fromkeys(["no", "n", "false", "f", "-", "nein", "falsch", "non", "faux"], False),
    **dict.fromkeys(["present", "applies", "accept"], True),
    **dict.fromkeys(["absent", "not present", "does not apply", "reject"], False),
}
_TYPOGRAPHY = str.maketrans("\u2018\u2019\u201c\u201d\u2010\u2013\u2014", "''\"\"---")
_WORD_BREAK = re.compile(r"[\s_]+|(?<=[^\W\d])-(?=[^\W\d])")
_WHOLE_NUMBER = re.compile(r"(-?\d+)\.0+")
_LONGEST_LITERAL = 10_000


def cell_text(value: Any) -> str:
    """The cell as one would type it."""
    return "" if value is None else str(int_if_whole(value)).strip()


def cell_id(value: Any) -> str:
    """An id, without the `.0` that it gains in a column of floats."""
    text = unicodedata.normalize("NFC", cell_text(value))
    return number[1] if (number := _WHOLE_NUMBER.fullmatch(text)) else text


@lru_cache(maxsize=4096)
def fold_name(name: str) -> str:
    """What stays of a name whatever its case, spacing, typography and final full stop."""
    plain = unicodedata.normalize("NFKC", name).casefold().translate(_TYPOGRAPHY)
    return _WORD_BREAK.sub(" ", plain).strip().removesuffix(".")


def parse_yes_no(value: Any) -> bool | None:
    """Yes or no, or None for anything else, an empty cell included."""
    word = fold_name(cell_text(value)[:20])
    with suppress(ValueError):
        return {1.0: True, 0.0: False}.get(float(word.replace(",", ".")))
    return _VERDICTS.get(word)


def holds_yes_no(values: Sequence[Any]) -> bool:
    """Mostly yes and no: one mistyped cell must be reported, and not cost the data a label."""
    kinds = Counter(parse_yes_no(value) is not None for value in values if cell_text(value))
    return kinds[True] > 2 * kinds[False]


def split_named(value: Any) -> str | None:
    return SPLITS.get(fold_name(cell_text(value)[:20]))


def parse_literal(value: Any) -> Any:
    """The list or object in a cell that holds one as JSON, Python or NumPy prints it. Any other cell as it is."""
    if isinstance(value, str) and (text := value.strip())[:1] in ("[", "{"):
        with suppress(ValueError, RecursionError):
            return DECODER.decode(text)
        if len(text) <= _LONGEST_LITERAL:
            with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
                literal = ast.literal_eval(_with_commas(text))
                return sorted(literal) if isinstance(literal, set) else literal
    return value


def _with_commas(printed: str) -> str:
    """NumPy prints `[0 1]` and `['a' 'b']`, and Python would join the two strings into one."""
    if re.fullmatch(r"\[[-\d.\s]*\]", printed):
        return f"[{', '.join(printed[1:-1].split())}]"
    return re.sub(r"""(['"])\s+(['"])""", r"\1, \2", printed)


def as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [] if value is None else [value]
