"""Steps in child processes, and the journal's guards."""

import os
import sqlite3
import subprocess
import sys
from contextlib import closing
from functools import partial

import psutil
import pytest

from data_prep.errors import InputError
from smallprint.batch.isolation import ChildProcesses
from smallprint.batch.journal import Journal, pack


def running(code):
    return partial(exec, code, {})


def processes_with(argument):
    return [each for each in psutil.process_iter(["cmdline"]) if argument in (each.info["cmdline"] or [])]


def test_a_child_is_kept_until_it_hangs_or_crashes(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "pickle.py").write_text("raise SystemExit('a download was imported')")
    with closing(ChildProcesses()) as children:
        first = children.run(os.getpid, 60)
        assert children.run(partial(print, "a library's chatter", flush=True), 60) is None
        own_child = "import multiprocessing; (child := multiprocessing.Process()).start(); child.join()"
        assert children.run(running(own_child), 60) is None
        with pytest.raises(InputError, match="a worker failed: ZeroDivisionError"):
            children.run(running("1 / 0"), 60)
        assert children.run(os.getpid, 60) == first

        hanging = partial(subprocess.run, [sys.executable, "-c", "import time; time.sleep(600)", str(tmp_path)])
        assert children.run(hanging, 1).cause == "it took longer than the limit of 1 seconds"
        assert not psutil.pid_exists(first)
        # A killed grandchild takes a moment to end.
        psutil.wait_procs(processes_with(str(tmp_path)), timeout=10)
        assert not processes_with(str(tmp_path))

        crashing_once = "import os\nif not os.path.exists('tried'): os.mkdir('tried'); os.kill(os.getpid(), 9)"
        assert children.run(running(crashing_once), 60) is None and (tmp_path / "tried").exists()
        last = children.run(os.getpid, 60)
    assert not psutil.pid_exists(last)


def test_a_journal_keeps_what_trying_again_cannot_change(tmp_path):
    with closing(Journal(tmp_path / "progress", "model 1")) as journal:
        journal.add_document("offline", problem="cannot fetch caf\udce9")
        for key in ("read", "refused", "crashed", "unread"):
            journal.add_document(key, f"{key} text")
        journal.add_text("read text", pack({"grade": "B"}), is_final=True)
        journal.add_text("refused text", problem="no policy", is_final=True)
        journal.add_text("crashed text", problem="out of memory", is_final=False)
    keys = ("offline", "read", "refused", "crashed", "unread")
    with closing(Journal(tmp_path / "progress", "model 1")) as journal:
        kept = {key: journal.outcome(key) for key in keys if journal.is_settled(key)}
        assert kept == {"read": {"grade": "B"}, "refused": "no policy"}
        with pytest.raises(InputError, match="another run is writing"):
            Journal(tmp_path / "progress", "model 1")
    with closing(Journal(tmp_path / "progress", "model 2")) as journal:
        assert not any(map(journal.is_settled, keys))


def test_another_file_is_never_taken_for_a_journal(tmp_path):
    (tmp_path / "notes").write_text("My notes. " * 20)
    Journal(tmp_path / "later", "model").close()
    for name, statement in {"later": "PRAGMA user_version = 2", "other": "CREATE TABLE texts (text)"}.items():
        with closing(sqlite3.connect(tmp_path / name)) as database:
            database.execute(statement)
    for name, message in {"notes": "not a progress file", "later": "later release", "other": "another prog"}.items():
        before = (tmp_path / name).read_bytes()
        with pytest.raises(InputError, match=message):
            Journal(tmp_path / name, "model")
        assert (tmp_path / name).read_bytes() == before
