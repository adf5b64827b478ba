"""`smallprint serve` on loopback with the shipped models, and `smallprint extension`."""

import asyncio
import io
import json
import re
import shutil
import signal
import socket
import ssl
import subprocess
import sys
import zipfile
from concurrent.futures import ThreadPoolExecutor, as_completed
from threading import Event

import docx
import httpx
import pytest
import schemathesis
from document_files import packed_pdf
from hypothesis import HealthCheck, given, settings
from loopback import serving
from running_service import SENTENCES, TEXT, running, web
from schemathesis.specs.openapi.checks import ignored_auth, positive_data_acceptance
from tosdr_stand_in import ToSDR
from typer.testing import CliRunner

from smallprint.cli import app
from smallprint.commands.serve import DEFAULT_PORT
from smallprint.read.documents import parse_document
from smallprint.read.reading import quoted
from smallprint.read.vocabulary import PRIVEE_QUESTIONS
from smallprint.report.view import view
from smallprint.server.pairing import SOURCE, user_token
from smallprint.server.service import Cache
from smallprint.web.tosdr import API_VARIABLE

PAGE = "<!doctype html><h1>Privacy Policy</h1>" + "".join(f"<p>{sentence}</p>" for sentence in SENTENCES)
PAGES = {f"{site}.example/privacy": PAGE for site in ("shop", "busy", "down", "unrated")}
# Left alone, httpx loads every root certificate for each request, even over plain HTTP.
NO_CERTIFICATES = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
EXTENSION = "chrome-extension://" + "a" * 32


class Watched:
    """The real reader, which counts its readings and can be made to wait."""

    def __init__(self, reader):
        self.reader, self.count, self.started, self.go = reader, 0, Event(), Event()

    def read(self, document):
        self.count += 1
        self.started.set()
        assert self.go.wait(120)
        return self.reader.read(document)


@pytest.fixture(autouse=True)
def own_settings(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "config"))


@pytest.fixture(scope="module")
def client(reader):
    """Every name leads to the test's own web."""
    with serving(web(PAGES)) as site, serving(ToSDR) as tosdr, pytest.MonkeyPatch.context() as patch:
        patch.setenv(API_VARIABLE, tosdr)
        resolve = [f"*={site.removeprefix('http://')}"]
        with running(reader, resolve=resolve) as address, httpx.Client(base_url=address, timeout=120) as opened:
            yield opened


def post(address, text=TEXT, **options):
    return httpx.post(
        f"{address}/api/read", **({"json": {"text": text}, "timeout": 120, "verify": NO_CERTIFICATES} | options)
    )


def refused(response):
    return response.status_code, response.json()["error"]


def run(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)))


def test_text_a_file_and_a_url_are_read_as_the_command_reads_them(client, reader):
    expected = reader.read(parse_document(TEXT, "text"))
    assert "contact" in expected["collected"]
    assert client.post("/api/read", json={"text": TEXT}).json() == expected
    as_curl_sends = {"Content-Type": "application/x-www-form-urlencoded"}
    assert client.post("/api/read", content=json.dumps({"text": TEXT}), headers=as_curl_sends).json() == expected

    word, saved = docx.Document(), io.BytesIO()
    for paragraph in TEXT.split("\n\n"):
        word.add_paragraph(paragraph)
    word.save(saved)
    assert client.post("/api/read/file?name=a.docx", content=saved.getvalue()).json() == expected | {"source": "a.docx"}
    assert "--data-binary" in client.post("/api/read/file", files={"file": TEXT.encode()}).json()["detail"]
    url = "http://shop.example/privacy"
    assert client.post("/api/read", json={"url": url}).json() == expected | {"source": url}


@pytest.mark.parametrize(
    ("body", "status", "code", "cause"),
    [
        ("{}", 422, "invalid", "either"),
        ('{"text": "a", "url": "b"}', 422, "invalid", "either"),
        ('{"txt": "a"}', 422, "invalid", "txt"),
        ('{"text": "\\ud800"}', 422, "invalid", "JSON"),
        pytest.param("[" * 100_000, 422, "invalid", "JSON", id="nested"),
        ('{"text": "Whisk the eggs and fold in the flour."}', 422, "not_a_policy", "no privacy policy"),
        ('{"url": "http://shop.example/gone"}', 422, "cannot_fetch", "404"),
        ('{"url": "ftp://shop.example/privacy"}', 422, "cannot_fetch", "only http"),
        pytest.param(json.dumps({"text": "data " * 300_000}), 413, "too_large", "characters", id="long"),
    ],
)
def test_a_refusal_names_its_cause(client, body, status, code, cause):
    response = client.post("/api/read", content=body)
    assert refused(response) == (status, code)
    assert cause in response.json()["detail"]


def test_the_service_outlives_a_pdf_that_unpacks_to_a_gibibyte(client):
    assert refused(client.post("/api/read/file", content=packed_pdf(b" ", 1024))) == (413, "too_large")
    assert client.post("/api/read", json={"text": TEXT}).status_code == 200


def test_a_private_address_is_not_fetched_directly_or_by_redirect(client, monkeypatch):
    private = web({})
    with serving(private) as address:
        monkeypatch.setitem(PAGES, "shop.example/moved", (302, {"Location": address}, b""))
        for url in (address, "http://shop.example/moved"):
            for response in (client.post("/api/read", json={"url": url}), client.post(f"/api/explain?url={url}")):
                assert "private address" in response.json()["detail"]
    assert not private.asked


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "shop.example"}, 403),
        ({"Host": "localhost.shop.example:80", "Origin": "http://localhost.shop.example:80"}, 403),
        ({"Origin": "https://shop.example"}, 403),
        ({"Origin": "https://shop.example", "Authorization": "Bearer token"}, 403),
        ({"Origin": "null"}, 403),
        ({"Host": "localhost:7725", "Origin": "http://localhost:3000"}, 403),
        ({"Host": "localhost:7725", "Origin": "http://localhost:7725"}, 200),
        ({"Origin": EXTENSION}, 401),
        ({"Origin": EXTENSION, "Authorization": b"Bearer tok\xe9n"}, 401),
        ({"Origin": EXTENSION, "Authorization": "Bearer token"}, 200),
    ],
)
def test_only_programs_its_own_page_and_a_paired_extension_are_answered(client, headers, status):
    for response in (client.post("/api/read", json={"text": TEXT}, headers=headers), client.get("/", headers=headers)):
        assert response.status_code == status
        allowed = EXTENSION if headers.get("Origin") == EXTENSION else None
        assert response.headers.get("access-control-allow-origin") == allowed


def first_line_after(address, head, body=b""):
    """The status that comes while the request is still unfinished."""
    with socket.create_connection(("127.0.0.1", httpx.URL(address).port), timeout=60) as connection:
        connection.sendall(f"POST /api/read HTTP/1.1\r\nHost: localhost\r\n{head}\r\n\r\n".encode() + body)
        return int(connection.makefile("rb").readline().split()[1])


def test_a_body_is_refused_before_it_ends_and_frees_its_place(reader):
    with running(reader, body_bytes=1000, requests=1) as address:
        assert first_line_after(address, "Content-Length: 1001") == 413
        assert first_line_after(address, "Transfer-Encoding: chunked", (b"258\r\n" + b" " * 600 + b"\r\n") * 2) == 413
        assert post(address, json=None, content=iter([json.dumps({"text": TEXT}).ljust(1000).encode()])).is_success
    with running(reader, body_seconds=0.05) as address:
        assert first_line_after(address, "Content-Length: 10", b"{") == 408


def test_a_full_queue_says_429_and_equal_requests_share_one_reading(reader):
    watched = Watched(reader)
    with running(watched, requests=3) as address, ThreadPoolExecutor(5) as pool:
        answers = as_completed([pool.submit(post, address) for _ in range(5)])
        for busy in (next(answers).result(), next(answers).result()):
            assert (*refused(busy), busy.headers["retry-after"]) == (429, "busy", "1")
        assert httpx.get(address).is_success
        watched.go.set()
        assert [answer.result().status_code for answer in answers] == [200] * 3
        assert post(address, PAGE + "<script>another load</script>").is_success
        assert watched.count == 1
        assert post(address, TEXT.replace("12", "13")).is_success
        assert watched.count == 2


def test_stopping_answers_those_who_wait(reader, caplog):
    watched = Watched(reader)
    with ThreadPoolExecutor(1) as pool, running(watched) as address:
        waiting = pool.submit(post, address)
        assert watched.started.wait(120)
    watched.go.set()
    assert refused(waiting.result()) == (503, "stopped")
    assert "Traceback" not in caplog.text


def test_the_cache_drops_what_was_asked_for_longest_ago():
    computed = []

    async def ask(questions):
        cache = Cache(25_000)
        for question in questions:

            async def compute(question=question):
                computed.append(question)
                return question * 10_000

            assert await cache.get(question, compute) == question * 10_000

    asyncio.run(ask("abacab"))
    assert computed == list("abcb")


def test_a_failure_is_not_cached_and_no_policy_text_is_logged(reader, caplog):
    class FailingOnce(Watched):
        def read(self, document):
            if not self.go.is_set():
                self.go.set()
                raise KeyError(document.segments[0])
            return super().read(document)

    caplog.set_level("INFO")
    with running(FailingOnce(reader)) as address:
        assert refused(post(address)) == (500, "failed")
        assert post(address).is_success
    assert "KeyError" in caplog.text
    assert "email address" not in caplog.text


@pytest.mark.parametrize(
    ("site", "status"), [("shop", "found"), ("unrated", "not_found"), ("busy", "rate_limited"), ("down", "unavailable")]
)
def test_tosdr_is_asked_only_on_request_and_never_costs_the_reading(client, site, status):
    url, asked = f"http://{site}.example/privacy", len(ToSDR.asked)
    alone = client.post("/api/read", json={"url": url}).json()
    assert len(ToSDR.asked) == asked
    rated = client.post("/api/read", json={"url": url, "tosdr": True}).json()
    tosdr_result, asked = rated.pop("tosdr"), len(ToSDR.asked)
    assert (tosdr_result["status"], rated) == (status, alone)
    assert client.post("/api/tosdr", json={"site": f"{site}.example"}).json() == tosdr_result
    assert (len(ToSDR.asked) > asked) == (status in ("rate_limited", "unavailable"))


def test_another_sites_policy_is_no_fallback_for_a_sites_own(client):
    def offered(*links):
        page = "<h1>Shoes</h1>" + "".join(f'<a href="{link}">Privacy policy</a>' for link in links)
        answer = client.post(
            "/api/explain?url=http://shop.example/", content=page, headers={"Content-Type": "text/html"}
        )
        return answer.json()["links"], answer.json()["elsewhere"]

    assert offered("http://maps.example/privacy", "/privacy") == (["http://shop.example/privacy"], False)
    assert offered("http://maps.example/privacy") == (["http://maps.example/privacy"], True)
    assert offered() == offered("http://policies.google.example/privacy") == ([], False)


def test_an_explanation_has_the_view_and_the_answers_and_types_in_display_words(client):
    url = "http://shop.example/privacy"
    reading, shown = client.post("/api/read", json={"url": url}).json(), client.post(f"/api/explain?url={url}").json()
    assert (shown["grade"], shown["source"], shown["view"]) == (reading["grade"], url, view(reading))
    assert [each["label"] for each in shown["questions"]] == list(PRIVEE_QUESTIONS.values())
    findings = {group["heading"]: {each["label"]: each for each in group["findings"]} for group in shown["groups"]}
    assert quoted(shown, findings["Collected"]["Contact details"]["evidence"][0]) == SENTENCES[0]
    assert quoted(shown, findings["Shared"]["Financial data"]["evidence"][0]) == SENTENCES[1]


@pytest.mark.parametrize(
    ("page", "cause"),
    [
        (f"<h1>Shoes</h1><p>{SENTENCES[0]} {SENTENCES[1]}</p>", "privacy policy"),
        (PAGE + "<details><summary>Sales</summary></details><details><summary>Ads</summary></details>", "opened"),
    ],
    ids=["a shop's small print", "unbuilt sections"],
)
def test_a_linked_page_that_is_no_whole_policy_is_not_explained(client, monkeypatch, page, cause):
    monkeypatch.setitem(PAGES, "parent.example/privacy", page)
    response = client.post("/api/explain?url=http://parent.example/privacy&linked_from=http://shop.example/")
    assert refused(response) == (422, "not_a_policy")
    assert cause in response.json()["detail"]


def test_the_api_keeps_to_its_openapi_document(client):
    schema = schemathesis.openapi.from_url(str(client.base_url.join("/openapi.json")))
    schema.config.generation.update(modes=list(schemathesis.GenerationMode))
    # Valid text may be no policy, and only an extension needs the token.
    excluded = [positive_data_acceptance, ignored_auth]
    for path in ("/api/read", "/api/read/file", "/api/explain", "/api/tosdr"):
        for mode in schemathesis.GenerationMode:
            if mode.is_negative and path in ("/api/read/file", "/api/explain"):
                continue  # Any bytes and any string are valid there.

            @settings(max_examples=15, suppress_health_check=list(HealthCheck))
            @given(schema[path]["POST"].as_strategy(generation_mode=mode))
            def conforms(case):
                case.call_and_validate(excluded_checks=excluded)

            conforms()
    # Generated text is never a policy.
    for path, request in {
        "/api/read": {"body": {"text": TEXT, "tosdr": True, "site": "forum.shop.example"}},
        "/api/explain": {"query": {"url": "http://shop.example/privacy"}},
    }.items():
        assert schema[path]["POST"].Case(**request).call_and_validate().status_code == 200


def test_the_reference_lists_every_route_and_loads_nothing(client):
    page = client.get("/docs").text
    assert all(f"POST {path}<" in page for path in client.get("/openapi.json").json()["paths"])
    assert not re.search(r"https?://|<script", page)


@pytest.mark.usefixtures("reader")
def test_the_command_serves_until_interrupted_and_a_taken_port_is_one_line():
    command = [sys.executable, "-m", "smallprint", "serve", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as service:
        try:
            address = service.stdout.readline().strip()
            assert re.fullmatch(r"http://127\.0\.0\.1:\d+", address)
            assert post(address, headers={"Origin": EXTENSION, "Authorization": f"Bearer {user_token()}"}).is_success
            port = httpx.URL(address).port
            assert str(run("serve", "--port", port).exception).startswith(f"cannot listen on port {port}: it is in use")
        finally:
            service.send_signal(signal.SIGINT)
        log = service.communicate(timeout=60)[1]
    assert not re.search(f"Traceback|/api/read|{user_token()}", log)


def test_the_token_is_kept_private_and_goes_into_the_folder_but_not_the_zip(tmp_path):
    token = run("extension", "--token").stdout.strip()
    folder, packed = tmp_path / "new" / "loaded", tmp_path / "packed.zip"
    for _ in range(2):
        assert run("extension", folder, "--port", 9000).exit_code == run("extension", packed).exit_code == 0
    pairing = folder / "smallprint-pairing.json"
    assert json.loads(pairing.read_text()) == {"format_version": 1, "token": token, "port": 9000}
    holders = [file for file in tmp_path.rglob("*") if file.is_file() and token.encode() in file.read_bytes()]
    assert [file.stat().st_mode & 0o777 for file in holders] == [0o600, 0o600]
    with zipfile.ZipFile(packed) as archive:
        assert {name: archive.read(name) for name in archive.namelist()} == {
            file.name: file.read_bytes() for file in SOURCE.iterdir()
        }
    assert f"DEFAULT_PORT = {DEFAULT_PORT};" in (SOURCE / "settings.js").read_text()

    (tmp_path / "config" / "smallprint" / "token.json").write_text("{")
    assert "deleting the file makes a new token" in str(run("extension", "--token").exception)


def test_nothing_else_is_written_over(tmp_path):
    checkout, other = shutil.copytree(SOURCE, tmp_path / "extension"), tmp_path / "other.zip"
    other.write_text("mine")
    for out in (checkout, other):
        assert "was not written by this command" in str(run("extension", out).exception)
    assert other.read_text() == "mine"
    assert not (checkout / "smallprint-pairing.json").exists()
