"""Bringing a database of an earlier release up to date. Each step runs inside the caller's transaction."""

import json
import sqlite3
from collections.abc import Iterator, Sequence
from itertools import count

from smallprint.read.documents import PlacedUnit
from smallprint.read.sentences import sentence_spans


def _from_version_1(db: sqlite3.Connection) -> None:
    _add_units(db)
    _add_consent(db)


def _add_units(db: sqlite3.Connection) -> None:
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


def _add_consent(db: sqlite3.Connection) -> None:
    """Audits gain the keys about consent. Until then, a browser touched nothing."""
    db.execute("ALTER TABLE requests ADD COLUMN personal_data TEXT")
    db.execute("ALTER TABLE requests ADD COLUMN consent TEXT")
    db.execute("UPDATE requests SET consent = 'before' WHERE site IN (SELECT id FROM sites WHERE source = 'browser')")
    for (site,) in db.execute("SELECT id FROM sites").fetchall():
        audit = json.loads(db.execute("SELECT result FROM sites WHERE id = ?", [site]).fetchone()[0])
        visits = ["before"] if audit["source"] == "browser" else []
        audit["consent"] = [{"visit": each, "clicked": [], "problem": None} for each in visits]
        audit |= {"method": "", "ended_at": None, "banner": None, "notes": [], "set_aside": []}
        for party in audit["third_parties"]:
            party["seen"] = visits
        if changes := audit["changes"]:
            changes |= {"new_trackers": [], "unchecked": [], "method_changed": False}
            for policy in changes["policies"]:
                policy["diff"] = None
        db.execute("UPDATE sites SET result = ? WHERE id = ?", [json.dumps(audit), site])


# The step that leads from each version to the next.
STEPS = {1: _from_version_1}
