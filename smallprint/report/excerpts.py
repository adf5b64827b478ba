"""A sentence of the policy, made fit to be read away from its place."""

from itertools import groupby
from typing import Literal

from typing_extensions import TypedDict  # pydantic needs this one before Python 3.12

from data_prep.flows.units import CELL_SEPARATOR, Spans
from smallprint.read.outline import Line
from smallprint.read.reading import Quote

Style = Literal["plain", "key", "column"]

_LEAD_CHARACTERS, _COLUMN_CHARACTERS = 110, 60


class Piece(TypedDict):
    text: str
    # `key` words name the data or the period. A `column` is a table's header, put before its cell.
    style: Style


class Excerpt(Quote):
    """`segment`, `start` and `end` place the whole sentence, even where `text` is shortened."""

    text: str
    # The same text, cut where its style changes.
    pieces: list[Piece]
    # The close of its list's introduction, or of the sentence that it points back to. May be empty.
    lead: str


def excerpt(line: Line, spans: Spans, most: int | None = None, points_back: bool = False) -> Excerpt:
    """`spans` are offsets in the segment. Past `most` characters, only the words around them are kept."""
    styles: list[Style] = ["plain"] * len(line.text)
    for start, end in spans:
        styles[start - line.place["start"] : end - line.place["start"]] = ["key"] * (end - start)
    letters = list(zip(line.text, styles, strict=True))
    columns = _columns(line)
    if columns:
        letters = _with_columns(letters, columns)
    if most and len(letters) > most:
        letters = _around_key_words(letters, most)
    pieces = [
        Piece(text="".join(letter for letter, _ in run), style=style)
        for style, run in groupby(letters, lambda each: each[1])
    ]
    lead = None if columns else line.previous if points_back and line.previous else line.lead
    return Excerpt(
        **line.place,
        text="".join(piece["text"] for piece in pieces),
        pieces=pieces,
        lead=_close_of(lead.text) if lead else "",
    )


def cells_of(line: Line) -> list[str]:
    return line.text.split(CELL_SEPARATOR.strip())


def _columns(line: Line) -> list[str]:
    if line.lead and line.lead.kind == "header_row" and len(cells_of(line.lead)) == len(cells_of(line)):
        return [_opening_of(name.strip()) for name in cells_of(line.lead)]
    return []


def _with_columns(letters: list[tuple[str, Style]], columns: list[str]) -> list[tuple[str, Style]]:
    """ "Location | No" says nothing until it reads "Data: Location · Sold: No"."""
    named: list[tuple[str, Style]] = []
    start = 0
    for column, cell in zip(columns, "".join(letter for letter, _ in letters).split("|"), strict=True):
        if cell.strip():
            label = (" · " if named else "") + (
                f"{column.rstrip(':')}{'' if column[-1] == '?' else ':'} " if column else ""
            )
            first = start + len(cell) - len(cell.lstrip())
            named += [(letter, "column") for letter in label]
            named += letters[first : first + len(cell.strip())]
        start += len(cell) + 1
    return named


def _around_key_words(letters: list[tuple[str, Style]], most: int) -> list[tuple[str, Style]]:
    """The opening says who does what, so it stays; so do the first key words, however late they come."""
    text = "".join(letter for letter, _ in letters)
    key = next((index for index, (_, style) in enumerate(letters) if style == "key"), 0)

    def word_end(before: int) -> int:
        return len(text) if before >= len(text) else max(text.rfind(" ", 0, before), before - 20)

    kept = [(0, word_end(most))]
    if key > most * 0.8:
        start = word_end(min(key - most // 6, len(text) - most // 2)) + 1
        kept = [(0, word_end(most // 2)), (start, word_end(start + most // 2 + 20))]
    gap: list[tuple[str, Style]] = [(letter, "plain") for letter in " … "]
    shortened = [letter for start, end in kept for letter in letters[start:end] + gap]
    return shortened[: -len(gap) if kept[-1][1] == len(text) else -1]


def _close_of(text: str) -> str:
    return text if len(text) <= _LEAD_CHARACTERS else "… " + text[-_LEAD_CHARACTERS:].split(" ", 1)[-1]


def _opening_of(text: str) -> str:
    return text if len(text) <= _COLUMN_CHARACTERS else text[:_COLUMN_CHARACTERS].rsplit(" ", 1)[0] + " …"
