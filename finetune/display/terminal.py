"""The parts of all terminal output. A string that goes through them is shown as it is, never as markup or a code."""

from collections.abc import Collection, Iterable, Sequence

from rich import box
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from finetune.console import printable

# The style of each tone. The pages have classes of the same names.
TONES = {"good": "bold green", "mixed": "bold yellow", "bad": "bold red", "silent": "bold"}


def plain(text: str, style: str = "") -> Text:
    return Text(printable(text), style)


def indented(content: Text | Table, columns: int = 2) -> Padding:
    """With every line indented, the wrapped ones too."""
    return Padding(content, (0, 0, 0, columns), expand=False)


def plain_table(
    headers: Sequence[str | Text],
    rows: Iterable[Sequence[str | Text]] = (),
    title: str = "",
    right_aligned: Collection[int] = (),
) -> Table:
    """A table that wraps its cells and cuts none. `right_aligned` holds the indices of the columns of numbers."""
    table = Table(
        title=plain(title, "bold") if title else None,
        title_justify="left",
        box=box.HORIZONTALS,
        show_header=any(headers),
        show_edge=False,
        padding=(0, 1, 0, 0),
        pad_edge=False,
    )
    for index, header in enumerate(headers):
        table.add_column(_cell(header), justify="right" if index in right_aligned else "left", overflow="fold")
    for row in rows:
        table.add_row(*map(_cell, row))
    return table


def _cell(text: str | Text) -> Text:
    return plain(text) if isinstance(text, str) else text
