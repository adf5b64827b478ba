"""The ticks and crosses in a table, whether symbols, letters of a symbol font or icons, as Yes and No."""

import re
from collections.abc import Sequence

TICK, CROSS = "✓", "✗"

_YES, _NO = "✓✔✅☑√🗸🗹", "✗✘❌❎✕✖\xd7🗙🗴☐🚫⛔"
# These mark what applies, unless the table also has ticks.
_CROSSED = "xX☒"
_DOTS = {"•": "Yes", "●": "Yes", "⬤": "Yes", "○": "No"}
_MARK = re.compile(rf"([{_YES}{_NO}☒]|[xX{''.join(_DOTS)}](?=[*†\s]*$))[\ufe0e\ufe0f]?\s*(.*)")
_ANSWER = re.compile(r"(?:yes|no|y|n)[\W\d]*", re.I)
_OPENS_WITH_ANSWER = re.compile(r"(?:yes|no|not|never)\b", re.I)

# A symbol font stores its symbols as other letters, or as those letters plus U+F000.
_SYMBOL_FONTS = {
    "wingdings2": {"P": TICK, "R": TICK, "O": CROSS, "Q": "☒", "S": "☒", "T": "☒", "£": "☐"},
    "wingdings": {"ü": TICK, "þ": TICK, "û": CROSS, "ý": "☒", "x": "☒", "¨": "☐", "o": "☐"},
    "webdings": {"a": TICK, "r": CROSS},
}
_ICON_WORDS = {
    **dict.fromkeys(["yes", "check", "checkmark", "checked", "tick", "true", "done", "ok"], TICK),
    **dict.fromkeys(["no", "cross", "x", "xmark", "times", "close", "cancel", "false", "unchecked", "ban"], CROSS),
}
_ICON_FILLER = re.compile(
    r"icons?|image|img|picture|mark|sign|symbol|button|circle|square|box|fill(?:ed)?|solid|outlined?|bold|alt|o|lg|sm"
    r"|small|large|green|red|gr[ae]y|black|white|blue|png|svg|gif|jpe?g|webp|\d+(?:x|px)?\d*"
)


def in_symbol_font(text: str, font: str) -> str:
    """The text with the ticks and crosses that it stands for, if the font is one of symbols."""
    name = re.sub(r"\W", "", font.lower())
    symbols = next((symbols for family, symbols in _SYMBOL_FONTS.items() if family in name), None)
    return "".join(symbols.get(chr(ord(letter) & ~0xF000), letter) for letter in text) if symbols else text


def icon_words(name: str) -> list[str]:
    """What the class, file name or description of an icon says besides its shape and colour."""
    words = re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name[:200]).lower())
    return [word for word in words if not _ICON_FILLER.fullmatch(word)]


def symbol_named(name: str) -> str | None:
    """A tick for "fa-check-circle" or "green tick.png", and a cross for "red-x" or "not checked"."""
    *before, last = icon_words(name) or [""]
    if last == "blank" and "check" in before:
        return CROSS
    symbol = _ICON_WORDS.get(last)
    return CROSS if symbol and {"no", "not", "un"} & set(before) else symbol


def is_mark(text: str) -> bool:
    return bool(_MARK.fullmatch(text))


def is_answer(text: str) -> bool:
    return bool(_ANSWER.fullmatch(text))


def with_answers(cells: Sequence[str]) -> list[str]:
    """The cells of one table, since what an X means depends on the others."""
    has_ticks = any(text[0] in _YES or text.lower() == "yes" for text in cells if text)
    return [_in_words(text, has_ticks) for text in cells]


def _in_words(text: str, has_ticks: bool) -> str:
    if not (match := _MARK.fullmatch(text)):
        return text
    mark, rest = match.groups()
    if _OPENS_WITH_ANSWER.match(rest):
        return rest
    if any(symbol in rest for symbol in _YES + _NO + "☒"):  # a list within the cell
        return text
    answer = _DOTS.get(mark) or ("Yes" if mark in _YES or (mark in _CROSSED and not has_ticks) else "No")
    return f"{answer}, {rest}" if rest[:1].isalpha() else f"{answer} {rest}".strip()
