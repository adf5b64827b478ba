"""Reading YES or NO out of a reply. What cannot be read is no answer, and has a reason."""

import json
import math
import re
from typing import Any, NamedTuple

from finetune.endpoints.exchange import Form, Reply
from finetune.endpoints.responses import without_thinking

FAILED, UNREADABLE, CUT_OFF, UNQUOTED = "request failed", "unreadable", "cut off", "quote not in the segment"
# The word must stand alone or before punctuation: "No one can tell" and "YES or NO" are not answers.
_WORD = re.compile(
    r"\W{0,20}(?:(?:the )?(?:final )?answer(?: is)?\W{1,20})?(yes|no)[*_`\"']{0,3}"
    r"(?: {0,9}(?:$|[\r\n.,;:!(\u2013\u2014])| - )",
    re.IGNORECASE,
)


class Answer(NamedTuple):
    """The probability of YES, or NaN with the reason."""

    score: float
    problem: str | None = None


def read_answers(reply: Reply, form: Form, segment: str) -> list[Answer]:
    """One answer for each of the form's labels."""
    if reply.error:
        return [Answer(math.nan, FAILED)] * len(form.labels)
    text = without_thinking(reply.text)
    # The odds in a reply that was cut off before it said anything are those of a word of its thinking.
    if reply.probability is not None and (text or not reply.cut_off):
        return [Answer(reply.probability)]
    fields = _json_object(text)
    entries = [fields.get(label.casefold()) for label in form.labels]
    if len(entries) == 1 and entries[0] is None:
        entries = [fields or text]
    missing = Answer(math.nan, CUT_OFF if reply.cut_off else UNREADABLE)
    return [_read_entry(entry, form.quoted, segment) or missing for entry in entries]


def _json_object(text: str) -> dict[str, Any]:
    """The object that starts at the first brace, which may be inside a code fence or after a sentence."""
    decoder = json.JSONDecoder(strict=False, object_hook=lambda found: {k.casefold(): v for k, v in found.items()})
    try:
        return decoder.raw_decode(text, text.index("{"))[0]
    except (ValueError, RecursionError):
        return {}


def _read_entry(entry: Any, quoted: bool, segment: str) -> Answer | None:
    fields = entry if isinstance(entry, dict) else {"answer": entry}
    said = fields.get("answer")
    if isinstance(said, str) and (word := _WORD.match(said)):
        said = word[1].lower() == "yes"
    if not isinstance(said, bool):
        return None
    if said and quoted and not _is_quoted(fields.get("quote"), segment):
        return Answer(math.nan, UNQUOTED)
    return Answer(float(said))


def _is_quoted(quote: Any, segment: str) -> bool:
    """Case, spacing and punctuation may differ, since models straighten quotes and dashes."""
    letters = _letters(quote) if isinstance(quote, str) else ""
    return len(letters) > 1 and letters in _letters(segment)


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text.casefold()))
