"""`smallprint read` on many policies, with the shipped model: on cores, after a kill, and on a Dask cluster."""

import csv
import json
import signal
import subprocess
import sys
import threading
import time
from collections import Counter
from contextlib import ExitStack, closing, contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import psutil
import pytest
from typer.testing import CliRunner

from data_prep.errors import InputError
from smallprint.batch import steps
from smallprint.batch.entries import Entry
from smallprint.batch.journal import Journal
from smallprint.batch.running import Batch
from smallprint.batch.workers import LocalWorkers
from smallprint.cli import app
from smallprint.read.reader import Reader

PATIENCE = 180


def policy(number):
    sharing = (
        "We sell your email address to advertisers." if number % 2 else "We do not sell your personal information."
    )
    return (
        "Privacy Policy\n\nWhen you open an account, we collect your name, email address and phone number.\n\n"
        f"We share your credit card number with our payment processor to complete your order.\n\n{sharing}\n\n"
        f"We keep your personal information for {number + 2} months. You have the right to delete your data."
    )


def read(*arguments):
    return CliRunner().invoke(app, ["read", *map(str, arguments)])


def rows_of(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def has_ended(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() == psutil.STATUS_ZOMBIE
    return True


@contextmanager
def started(*arguments, **options):
    with psutil.Popen([sys.executable, "-m", *map(str, arguments)], **options) as process:
        try:
            yield process
        finally:
            kill_with_children(process)


def kill_with_children(process):
    with suppress(psutil.NoSuchProcess):
        for each in [process, *process.children(recursive=True)]:
            with suppress(psutil.NoSuchProcess):
                each.kill()


class Site(ThreadingHTTPServer):
    """Serves `policy(N)` at /N. A path in `traps` first calls its trap with the process that asks."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Page)
        self.asked, self.traps, self.released = Counter(), {}, threading.Event()

    def urls(self, count):
        return [f"http://127.0.0.1:{self.server_port}/{number}" for number in range(count)]

    def hold(self, _process):
        self.released.wait(PATIENCE)


class Page(BaseHTTPRequestHandler):
    def do_GET(self):
        number = int(self.path[1:])
        self.server.asked[number] += 1
        if trap := self.server.traps.get(number):
            trap(next(filter(self.is_asking, psutil.Process().children(recursive=True))))
        with suppress(OSError):
            self.wfile.write(b"HTTP/1.0 200 OK\r\nContent-Type: text/plain\r\n\r\n" + policy(number).encode())

    def is_asking(self, process):
        with suppress(psutil.Error):
            return any(each.laddr == self.client_address for each in process.net_connections())


@pytest.fixture
def site():
    with Site() as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.released.set()
        server.shutdown()


def test_a_folder_and_a_crawl_become_tables_that_agree_with_single_readings(tmp_path):
    for number in (0, 1):
        (tmp_path / f"{number}.txt").write_text(policy(number))
    (tmp_path / "2.pdf").write_bytes(b"%PDF-1.7 cut off")
    lines = [{"url": "a.example/privacy.md", "text": policy(1)}, {"url": "b.example", "text": "Page not found"}]
    (crawl := tmp_path / "crawl.jsonl").write_text("\n".join(map(json.dumps, lines)))
    tables = ["--table", tmp_path / "all.csv", "--table", tmp_path / "all.html"]
    result = read(tmp_path, crawl, tmp_path / "absent.txt", *tables, "--json", "--jobs", 2)
    assert "3 of 6 could not be read" in str(result.exception) and "6/6" in result.stderr
    rows = rows_of(tmp_path / "all.csv")
    names = ["0.txt", "1.txt", "2.pdf", "a.example/privacy.md", "b.example", "absent.txt"]
    assert [row["source"].removeprefix(f"{tmp_path}/") for row in rows] == names
    assert [bool(row["problem"]) for row in rows] == [not row["grade"] for row in rows] == [0, 0, 1, 0, 1, 1]
    assert [row["sale"] for row in rows if row["grade"]] == ["no", "yes", "yes"]
    assert (rows[4]["place"], rows[4]["problem"]) == (f"{crawl}, line 2", "this is an error page, not the policy")
    printed = [json.loads(line) for line in result.stdout.splitlines()]
    assert printed[1] == json.loads(read(tmp_path / "1.txt", "--json").stdout)
    assert printed[2] == printed[1] | {"source": names[3]}
    assert {each["name"]: each["result"] for each in printed[0]["checklist"]}["ccpa_delete"] == "found"
    reports = ["1-0-txt.html", "2-1-txt.html", "4-privacy-md.html"]
    assert sorted(each.name for each in (tmp_path / "all_files").iterdir()) == reports
    assert not list(tmp_path.glob("*progress*"))

    # Again, among its own outputs.
    result = read(tmp_path, "--table", tmp_path / "all.html", "--table", tmp_path / "all.csv", "--jobs", 1)
    assert rows_of(tmp_path / "all.csv") == rows[:3]
    assert result.stdout.splitlines() == [str(tmp_path / "all.html"), str(tmp_path / "all.csv")]


def test_equal_texts_are_read_once_and_the_input_is_streamed():
    submitted, taken = Counter(), []

    class CountingWorkers(LocalWorkers):
        def submit(self, step, seconds):
            submitted[step.func] += 1
            return super().submit(step, seconds)

    def entries():
        for number in range(40):
            taken.append(submitted[steps.read])
            page = "".join(f"<p>{line}</p>" for line in policy(number % 2).split("\n\n"))
            yield Entry(str(number), f"<html><!-- visit {number % 20} -->{page}</html>")

    model = steps.ModelChoice(None, Reader().version, 1)
    with closing(CountingWorkers(1)) as workers, closing(Journal(None, model.version)) as journal:
        outcomes = list(Batch(workers, journal, model, PATIENCE).outcomes(entries()))
        assert submitted == {steps.parse: 20, steps.read: 2}
        assert taken[10], "ten documents were taken in before the first was parsed"
        assert [each.reading["source"] for each in outcomes] == list(map(str, range(40)))
        assert [each.reading["answers"]["sale"]["value"] for each in outcomes] == [False, True] * 20
        with pytest.raises(InputError, match="another model"):
            list(Batch(workers, journal, model._replace(version="older"), PATIENCE).outcomes([Entry("", policy(2))]))


def test_a_hang_and_a_crash_each_cost_their_own_row(site, tmp_path):
    site.traps = {1: psutil.Process.suspend, 2: psutil.Process.kill}
    read(*site.urls(4), "--table", tmp_path / "t.csv", "--timeout", 10, "--jobs", 2)
    rows = rows_of(tmp_path / "t.csv")
    assert [bool(row["grade"]) for row in rows] == [True, False, False, True]
    assert "limit of 10 seconds" in rows[1]["problem"] and "crashed" in rows[2]["problem"]


def test_after_a_kill_the_same_command_continues(site, tmp_path):
    arguments = [*site.urls(6), "--table", tmp_path / "t.csv", "--json", "--jobs", 2]
    site.traps = {3: site.hold}
    with started("smallprint", "read", *arguments, stdout=subprocess.PIPE) as first:
        printed = [json.loads(first.stdout.readline()) for _ in range(3)]
        assert "another run is writing" in str(read(*arguments).exception)
        workers = first.children()
        first.send_signal(signal.SIGKILL)
    site.released.set()
    wait_until(lambda: all(map(has_ended, workers)))
    assert len(workers) == 2 and not (tmp_path / "t.csv").exists()
    site.traps = {}
    again = [json.loads(line) for line in read(*arguments).stdout.splitlines()]
    assert [site.asked[number] for number in range(3)] == [1, 1, 1] and again[:3] == printed
    assert [each["source"] for each in again] == [row["source"] for row in rows_of(tmp_path / "t.csv")] == site.urls(6)
    assert [each.name for each in tmp_path.iterdir()] == ["t.csv"]


def test_a_cluster_gives_the_rows_of_one_process_even_if_a_worker_is_killed(site, tmp_path, monkeypatch):
    pytest.importorskip("distributed")
    from distributed import Client

    monkeypatch.setenv("DASK_TEMPORARY_DIRECTORY", str(tmp_path))
    (tmp_path / "refused.txt").write_text("Page not found")
    sources = [*site.urls(8), tmp_path / "refused.txt"]
    read(*sources, "--table", tmp_path / "one.csv", "--jobs", 1)
    # Without a dashboard Dask still serves HTTP, by default on every interface.
    loopback = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    described = tmp_path / "scheduler.json"
    with ExitStack() as cluster:
        scheduler = cluster.enter_context(
            started("dask", "scheduler", *loopback, "--port", 0, "--scheduler-file", described)
        )
        wait_until(lambda: described.exists() and described.read_text().endswith("}"))
        address = json.loads(described.read_text())["address"]
        # A nanny, which is the default, runs its worker as a daemon process.
        worker = ["dask", "worker", address, *loopback, "--nthreads", 1]
        workers = [cluster.enter_context(started(*worker, nanny)) for nanny in ("--no-nanny", "--nanny")]
        with Client(address, timeout=PATIENCE) as client:
            client.wait_for_workers(2, PATIENCE)
        processes = [scheduler, *workers, *workers[1].children(recursive=True)]
        assert {each.laddr.ip for process in processes for each in process.net_connections()} == {"127.0.0.1"}

        def kill_the_first_worker(asking):
            if workers[0].pid == asking.ppid():
                kill_with_children(workers[0])

        site.asked.clear()
        site.traps = dict.fromkeys(range(8), kill_the_first_worker)
        result = read(*sources, "--table", tmp_path / "cluster.csv", "--cluster", address)
        assert "1 of 9 could not be read" in str(result.exception)
        assert has_ended(workers[0]) and site.asked.total() > 8
        assert rows_of(tmp_path / "cluster.csv") == rows_of(tmp_path / "one.csv")

        site.traps = {0: lambda _: scheduler.kill()}
        monkeypatch.setenv("DASK_DISTRIBUTED__COMM__TIMEOUTS__CONNECT", "2s")
        command = ["smallprint", "read", sources[0], "--table", tmp_path / "lost.csv", "--cluster", address]
        with started(*command, stderr=subprocess.PIPE, text=True) as lost:
            said = lost.communicate(timeout=PATIENCE)[1]
        assert said.endswith(f"error: lost the Dask scheduler at {address}\n") and "Traceback" not in said
        assert (tmp_path / "lost.csv.progress").exists()
