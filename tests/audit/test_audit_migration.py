"""A database that release 0.2.0 wrote."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from data_prep.errors import InputError
from smallprint.audit import migrations
from smallprint.audit.store import Store

STORED = Path(__file__).parents[1] / "fixtures" / "0.2.0" / "audit.db"


def columns(path):
    with closing(sqlite3.connect(path)) as db:
        tables = [name for (name,) in db.execute("SELECT name FROM sqlite_master WHERE type = 'table'")]
        return {name: db.execute(f"PRAGMA table_info({name})").fetchall() for name in tables}


@pytest.fixture
def old(tmp_path):
    return Path(shutil.copy(STORED, tmp_path / "audit.db"))


def test_it_gets_todays_tables_and_its_policies_get_their_sentences(old, tmp_path):
    Store(tmp_path / "new.db").close()
    with closing(Store(old)) as store:
        document = store.policy(store.audit(2)["policy"]["version"])
    assert columns(old) == columns(tmp_path / "new.db")
    assert len(document.units) == 5
    assert all(
        document.segments[each["segment"]][each["start"] : each["end"]] == each["text"] for each in document.units
    )


def test_a_migration_that_fails_leaves_it_as_it_was(old, monkeypatch):
    def disk_full(text):
        raise sqlite3.OperationalError("database or disk is full")

    monkeypatch.setattr(migrations, "sentence_spans", disk_full)
    with pytest.raises(InputError, match="disk is full"):
        Store(old)
    assert columns(old) == columns(STORED)
