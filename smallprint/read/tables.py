"""Tables that answer yes or no for each type of data, as notices under California's law do."""

import re
from dataclasses import dataclass, field

from smallprint.read.denials import Denial, Denied
from smallprint.read.documents.document import CELL_SEPARATOR
from smallprint.read.lexicon import types_in
from smallprint.read.negation import SELLING, SHARING, words
from smallprint.read.reading import Practice
from smallprint.read.vocabulary import VAGUE_TYPES

_SELLS = words(SELLING)
# A column's heading, and what a yes and a no under it say.
_COLUMNS: list[tuple[re.Pattern[str], Practice, Denied]] = [
    (words(f"{SELLING}|{SHARING}"), "shared", "denied"),
    (words("collect(?:ed|s)?"), "collected", "not_collected"),
]


@dataclass(frozen=True)
class RowAnswers:
    types: list[str] = field(default_factory=list)
    affirmed: list[Practice] = field(default_factory=list)
    denials: list[Denial] = field(default_factory=list)


def row_answers(text: str, start: int, end: int) -> RowAnswers:
    """What its row's cells say of the data that the sentence `text[start:end]` names."""
    *above, row = (text[:end] + text[end:].partition("\n")[0]).split("\n")
    cells = [cell.partition(",")[0].strip(".").lower() for cell in row.split(CELL_SEPARATOR)]
    if len(cells) < 2 or {"yes", "no"}.isdisjoint(cells):
        return RowAnswers()
    header = next((found for line in above if len(found := line.split(CELL_SEPARATOR)) == len(cells)), [])
    types = types_in(text[start:end])
    answers = RowAnswers([name for name in types if name not in VAGUE_TYPES])
    for heading, cell in zip(header, cells, strict=False):
        if not (column := next((each for each in _COLUMNS if each[0].search(heading)), None)):
            continue
        _, yes, no = column
        if cell == "yes":
            answers.affirmed.append(yes)
        elif cell == "no":
            # Beside selling, "sharing" has the law's narrow sense.
            only_selling = bool(_SELLS.search(heading))
            answers.denials.append(Denial(no, answers.types, 0, end - start, False, only_selling, []))
    return answers
