"""The `read` command, with the shipped model."""

import json
from functools import partial
from http.server import SimpleHTTPRequestHandler

import pytest
from loopback import serving
from tosdr_stand_in import ToSDR
from typer.testing import CliRunner

from smallprint.cli import app
from smallprint.read.reader import Reader
from smallprint.web.tosdr import API_VARIABLE

PROMISE = "We do not sell your location."
POLICY = f"""Privacy Policy

When you open an account, we collect your name, email address and phone number.

We share your credit card number with our payment processor in order to complete your order.

{PROMISE}

Our advertising partners use cookies and web beacons to track you across websites and show you targeted ads.

We retain your personal information for no longer than 12 months. It is encrypted with TLS in transit.
"""


def run(*arguments, **options):
    return CliRunner().invoke(app, list(map(str, arguments)), **options)


@pytest.fixture
def policy(reader, tmp_path, monkeypatch):
    model = reader.load()
    monkeypatch.setattr(Reader, "load", lambda _: model)
    (tmp_path / "policy.txt").write_text(POLICY)
    return tmp_path / "policy.txt"


def test_one_bad_file_does_not_stop_a_folder(policy, tmp_path):
    (tmp_path / "a-missing.html").write_text("<html><title>404</title><h1>Page not found</h1></html>")
    (tmp_path / "b-damaged.pdf").write_bytes(b"%PDF-1.7 cut off")
    result = run("read", tmp_path, "--json", "--html", tmp_path / "pages")
    assert [json.loads(line)["source"] for line in result.stdout.splitlines()] == [str(policy)]
    assert "2 of 3 could not be read" in str(result.exception)
    assert len(list((tmp_path / "pages").iterdir())) == 1


def test_a_file_a_pipe_and_a_url_read_alike(policy, monkeypatch):
    with serving(partial(SimpleHTTPRequestHandler, directory=policy.parent)) as address, serving(ToSDR) as tosdr:
        monkeypatch.setenv(API_VARIABLE, tosdr)
        ToSDR.asked.clear()
        fetched = json.loads(run("read", f"{address}/policy.txt", "--json").stdout)
        assert not ToSDR.asked
        mapped = ["--resolve", address.replace("http://", "*="), "--tosdr"]
        shown = run("read", "http://shop.example/policy.txt", *mapped).stdout
        limited = json.loads(run("read", "http://busy.example/policy.txt", *mapped, "--json").stdout)
    piped = json.loads(run("read", "--json", input=POLICY).stdout)
    assert fetched["segments"] == piped["segments"] == limited["segments"]
    assert limited["tosdr"]["status"] == "rate_limited"
    assert shown.index("Grade ") < shown.index("Example Shop: grade D")


def test_a_report_never_replaces_another_file(policy):
    assert "is not a smallprint report" in str(run("read", policy, "--html", policy).exception)
    assert policy.read_text() == POLICY
    assert [run("read", policy, "--html", policy.with_suffix(".html")).exit_code for _ in range(2)] == [0, 0]
