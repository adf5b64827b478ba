"""Bringing a database of an earlier release up to date. Each step runs inside the caller's transaction."""

import json
import sqlite3
from collections.abc import Iterator, Sequence
from itertools import count

from smallprint.read.documents import PlacedUnit
from smallprint.read.sentences import sentence_spans


def _from_version_1(db: sqlite3.Connection) -> None:
    """Readings stay under the name of the reader that made them, so the new reader reads each policy again."""
    db.execute("ALTER TABLE policies ADD COLUMN units TEXT")
    db.execute("ALTER TABLE policies ADD COLUMN notes TEXT NOT NULL DEFAULT '[]'")
    for (version,) in db.execute("SELECT version FROM policies").fetchall():
        (segments,) = db.execute("SELECT segments FROM policies WHERE version = ?", [version]).fetchone()
        units = list(_as_paragraphs(json.loads(segments)))
        db.execute("UPDATE policies SET units = ? WHERE version = ?", [json.dumps(units), version])


def _as_paragraphs(segments: Sequence[str]) -> Iterator[PlacedUnit]:
    """Version 1 kept no headings, lists or tables. They come back when the same text is fetched again."""
    blocks = count()
    for number, segment in enumerate(segments):
        offset = 0
        for line, block in zip(segment.split("\n"), blocks, strict=False):
            for start, end in sentence_spans(line):
                yield PlacedUnit(
                    text=line[start:end],
                    kind="paragraph",
                    level=0,
                    block=block,
                    segment=number,
                    start=offset + start,
                    end=offset + end,
                )
            offset += len(line) + 1


# The step that leads from each version to the next.
STEPS = {1: _from_version_1}
