"""What every format is read into, and the limits that they share."""

import re
import unicodedata
from dataclasses import dataclass, field

from data_prep.errors import InputError
from data_prep.flows.units import Kind, Unit

MAX_BYTES = 20 * 2**20
MAX_CHARACTERS = 1_000_000
MAX_BLOCKS = 50_000
MAX_TAGS = 400_000

# Terminal codes, control characters, and those that only steer layout, such as soft hyphens and direction marks.
_UNPRINTABLE = re.compile(
    r"\x1b\[[\d;]{0,20}[A-Za-z]|"
    "[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\xad\u061c\u200b-\u200f\u202a-\u202e\u2060-\u206f"
    "\ud800-\uf8ff\ufdd0-\ufdef\ufeff\ufff9-\ufffc\ufffe\uffff\U000e0000-\U0010ffff]"
)
# Plain text strikes a word out with a combining stroke after each letter.
_STRUCK_LETTER = re.compile(".[\u0335\u0336]")
_LIGATURES = {code: unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)}
BULLET = re.compile(r"[•◦▪▫■□●○‣·∙➢►✓✔\uf0a7\uf0b7\uf0d8\uf0fc]\s*|[-*+\u2013\u2014]\s+|o\s+(?=[A-Z])")
NUMBER = re.compile(r"(?:\(?(?:\d{1,2}|[a-zA-Z]|[ivx]{1,4}|[IVX]{1,4})[.)]|\d{1,2}(?:\.\d{1,2}){1,3}\.?)\s+")


class NotAPolicy(InputError):
    """A document that can be opened, but should get no grade."""


class TooLarge(InputError):
    """Past a limit of size or nesting."""


class PlacedUnit(Unit):
    """A sentence, a heading or a table's row, and where it stands in the segments."""

    segment: int
    start: int
    end: int


@dataclass(frozen=True)
class Document:
    source: str
    title: str
    segments: tuple[str, ...]
    # What the model reads, in order. A line that a segment repeats from the one before is here once.
    units: tuple[PlacedUnit, ...]
    # What could not be read, in sentences for the user.
    notes: tuple[str, ...] = ()
    # The address of a frame that seems to hold the policy, and that could not be read.
    missing_frame: str | None = None


@dataclass(frozen=True)
class Block:
    """One line of a segment. `level` orders nested list items: larger is deeper."""

    kind: Kind
    text: str
    level: int = 0
    # A picture that may hold words: in a cell of this row or, if there is no text, by itself.
    has_picture: bool = False


PICTURE = Block("paragraph", "", has_picture=True)


@dataclass
class Content:
    """What one format's reader found. The fields are those of `Document`."""

    blocks: list[Block] = field(default_factory=list)
    title: str = ""
    notes: list[str] = field(default_factory=list)
    missing_frame: str | None = None

    def embed(self, part: "Content") -> None:
        self.blocks += part.blocks
        self.notes += part.notes
        self.missing_frame = self.missing_frame or part.missing_frame
        limit(len(self.blocks), MAX_BLOCKS, "paragraphs")


def clean(text: str) -> str:
    return " ".join(_STRUCK_LETTER.sub("", printable(text)).translate(_LIGATURES).split())


def printable(text: str) -> str:
    return _UNPRINTABLE.sub("", text)


def limit(count: int, most: int, unit: str) -> None:
    if count > most:
        raise TooLarge(f"more than the limit of {most:,} {unit}")
