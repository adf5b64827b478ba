"""A sentence of the policy, made fit to be read away from its place."""

from itertools import groupby
from typing import Literal

from typing_extensions import TypedDict  # pydantic needs this one before Python 3.12

from data_prep.flows.units import CELL_SEPARATOR, Spans
from smallprint.read.outline import Line
from smallprint.read.reading import Quote

Style = Literal["plain", "key", "column"]
# Text as a list of characters, so that it can be cut anywhere and keep its styles.
_Styled = list[tuple[str, Style]]

_BAR = CELL_SEPARATOR.strip()
_LEAD_CHARACTERS, _COLUMN_CHARACTERS, _LEAST_CELL_CHARACTERS = 90, 36, 50


class StyledText(TypedDict):
    text: str
    # `key` words name the data or the period. A `column` is a table's header, put before its cell.
    style: Style


class Excerpt(Quote):
    """`segment`, `start` and `end` place the whole sentence, even where `text` is shortened."""

    text: str
    # The same text, cut where its style changes.
    pieces: list[StyledText]
    # The close of its list's introduction, or of the sentence that it points back to. May be empty.
    lead: str


def excerpt(line: Line, spans: Spans, most: int | None = None, points_back: bool = False) -> Excerpt:
    """`spans` are the key words, by their offsets in the segment. Past about `most` characters, it is shortened."""
    keys = {offset - line.place["start"] for start, end in spans for offset in range(start, end)}
    # Words that are marked one by one are one phrase.
    keys |= {index + 1 for index in keys if index + 2 in keys}
    styled: _Styled = [(letter, "key" if index in keys else "plain") for index, letter in enumerate(line.text)]
    if columns := _columns(line):
        styled, lead = _with_columns(styled, columns, most), None
    else:
        styled, lead = _shortened(styled, most), line.previous if points_back and line.previous else line.lead
    # The earlier sentences of an item stand between its introduction and this one.
    gap = " …" if line.previous and lead is line.lead else ""
    return Excerpt(
        **line.place,
        text=_text(styled),
        pieces=[StyledText(text=_text(list(run)), style=style) for style, run in groupby(styled, lambda each: each[1])],
        lead=close_of(lead.text) + gap if lead else "",
    )


def close_of(text: str) -> str:
    """The end of an introduction is what leads into its list."""
    return text if len(text) <= _LEAD_CHARACTERS else "… " + text[-_LEAD_CHARACTERS:].split(" ", 1)[-1]


def _text(styled: _Styled) -> str:
    return "".join(letter for letter, _ in styled)


def _in_style(text: str, style: Style) -> _Styled:
    return [(letter, style) for letter in text]


def _columns(line: Line) -> list[str]:
    if line.lead and line.lead.kind == "header_row" and line.lead.text.count(_BAR) == line.text.count(_BAR):
        return [name.strip().rstrip(":") for name in line.lead.text.split(_BAR)]
    return []


def _with_columns(row: _Styled, columns: list[str], most: int | None) -> _Styled:
    """A row such as "Location | No" says nothing until it reads "Data: Location · Sold: No"."""
    is_long = most is not None and len(row) + sum(map(len, columns)) > most
    # Every cell stays, since the last is often the one that says who gets the data.
    cell_size = max(most // len(columns), _LEAST_CELL_CHARACTERS) if most and is_long else None
    named: _Styled = []
    start = 0
    for column, cell in zip(columns, _text(row).split(_BAR), strict=True):
        first = start + len(cell) - len(cell.lstrip())
        start += len(cell) + 1
        if not cell.strip():
            continue
        if named:
            named += _in_style(" · ", "column")
        if column:
            name = _text(_shortened(_in_style(column, "column"), _COLUMN_CHARACTERS if is_long else None))
            named += _in_style(f"{name} " if name.endswith(("?", "…")) else f"{name}: ", "column")
        named += _shortened(row[first : first + len(cell.strip())], cell_size)
    return named


def _shortened(styled: _Styled, most: int | None) -> _Styled:
    """The opening says who does what, so it stays; so do the first key words, however late they come."""
    # To cut only a few words would save no room.
    if most is None or len(styled) <= most * 1.15:
        return styled
    text, gap = _text(styled), _in_style(" …", "plain")
    key = next((index for index, (_, style) in enumerate(styled) if style == "key"), 0)

    def word_end(before: int) -> int:
        return len(text) if before >= len(text) else max(text.rfind(" ", 0, before), before - 20)

    if key < most * 0.8:
        return styled[: word_end(most)] + gap
    start = word_end(min(key - most // 8, len(text) - most // 2))
    end = word_end(start + most // 2 + 20)
    return styled[: word_end(most // 2)] + gap + styled[start:end] + (gap if end < len(text) else [])
