"""Real Chromium against servers on loopback."""

import json
import select
import socket
import threading
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pytest
from audit_parts import DENYING, LINK, SITE, KnownSentences, web
from typer.testing import CliRunner

from benchmarks.local_web.definition import load_web
from benchmarks.local_web.server import audit_options, serving
from smallprint.audit.traffic import page_load, recorder
from smallprint.audit.traffic.page_load import Timing
from smallprint.audit.traffic.visit import BLOCKED
from smallprint.cli import app
from smallprint.commands import audit as audit_command


@pytest.fixture
def visit(browser):
    return partial(browser.visit, timing=Timing(seconds=60, quiet_seconds=0.5), consents=["before"])


def test_a_page_load_is_recorded_and_no_banner_is_clicked(server, visit):
    home = """<body><button onclick="fetch('http://consented.test/')">Accept all</button>
        <iframe src="http://video.test/embed"></iframe><img src="http://ads.test/sync?uid=SECRET123">
        <script>document.cookie = "own=SECRET456"; new WebSocket("ws://live.test/feed");
        document.write('<a href="/written">Privacy</a>')</script>"""
    server.web = web(
        site={"/": {"redirect": "http://www.site.test/home"}, "/home": {"html": home}},
        video={"/embed": {"html": "<img src='http://stats.test/i.gif'>"}},
        ads={"/sync": {"redirect": "http://exchange.test/m", "cookie": "uid=SECRET789; Max-Age=999999"}},
        exchange={"/m": {"file": "pixel"}},
    )
    loaded = visit("http://site.test/")
    assert (loaded.error, loaded.cut_short, loaded.final_url) == (None, None, "http://www.site.test/home")
    assert loaded.policy_links == ["http://www.site.test/written"]
    assert {each.domain: (each.kind, each.via, each.signs) for each in loaded.requests} == {
        "site.test": ("document", "site.test", []),
        "video.test": ("frame", "site.test", []),
        "stats.test": ("image", "video.test", []),
        "ads.test": ("image", "site.test", ["identifier_cookie", "visitor_id"]),
        "exchange.test": ("image", "ads.test", ["pixel"]),
        "live.test": ("websocket", "site.test", []),
    }
    assert sorted(name for each in loaded.requests for name in each.cookies_set) == ["own", "uid"]
    assert "SECRET" not in repr(loaded)


def test_a_page_reaches_no_other_private_server(server, visit, tmp_path):
    (tmp_path / "local.js").write_text("fetch('http://site.test/file-ran')")
    with socket.create_server(("127.0.0.1", 0)) as tcp, socket.socket(type=socket.SOCK_DGRAM) as udp:
        udp.bind(("127.0.0.1", 0))
        port = tcp.getsockname()[1]
        inside = f"127.0.0.1:{port}"
        home = f"""<body><img src="http://{inside}/a"><img src="http://localhost:{port}/b"><img src="/bounce">
            <iframe src="http://{inside}/c"></iframe><link rel="preconnect" href="http://{inside}">
            <script src="{(tmp_path / "local.js").as_uri()}"></script><script>
            new WebSocket("ws://{inside}/d"); new Worker("/worker.js");
            const servers = [{{urls: "stun:127.0.0.1:{udp.getsockname()[1]}"}},
                {{urls: "turn:{inside}?transport=tcp", username: "a", credential: "b"}}];
            const peer = new RTCPeerConnection({{iceServers: servers}});
            peer.createDataChannel("e"); peer.setLocalDescription().then(() => fetch("/peer-ran"));</script>"""
        pages = {"/": {"html": home}, "/bounce": {"redirect": f"http://{inside}/f"}}
        server.web = web(site=pages | {"/worker.js": {"script": f"fetch('http://{inside}/g')"}})
        loaded, bounced = visit("http://site.test/"), visit("http://site.test/bounce")
        assert select.select([tcp, udp], [], [], 0)[0] == []
    assert "site.test/peer-ran" in server.requested and "site.test/file-ran" not in server.requested
    assert {f"http://{inside}/{each}" for each in "acf"} <= {
        each.url for each in loaded.requests if each.error == BLOCKED
    }
    assert bounced.error == BLOCKED


def test_unruly_sites_end_by_themselves(server, visit, monkeypatch):
    monkeypatch.setattr(page_load, "MAX_MIB", 1)
    monkeypatch.setattr(recorder, "MAX_REQUESTS", 30)
    flood = "<script>for (let n = 0; n < 40; n++) fetch('/n?' + n)</script>"
    server.web = web(site={"/loop": {"redirect": "/loop"}, "/flood": {"html": flood}})
    with ThreadPoolExecutor(5) as pool:
        urls = [f"http://site.test/{path}" for path in ("dead", "missing", "loop", "endless", "flood")]
        dead, missing, loop, endless, flooding = pool.map(visit, urls)
    assert (dead.error, missing.error) == ("net::ERR_EMPTY_RESPONSE", "HTTP 404")
    assert loop.error
    assert "more than 1 MiB" in endless.cut_short
    assert (len(flooding.requests), flooding.error) == (30, None) and "requests" in flooding.cut_short


def test_a_silent_site_and_a_frozen_page_run_out_of_time(server, visit):
    visit = partial(visit, timing=Timing(seconds=2, quiet_seconds=0.5))
    server.web = web(site={"/": {"html": "<script>while (true) {}</script>"}})
    with ThreadPoolExecutor(2) as pool:
        silent, frozen = pool.map(visit, ["http://site.test/silent", "http://site.test/"])
    assert silent.error == (frozen.error or frozen.cut_short) == "not loaded within 2 seconds"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([], "name sites"),
        (["sites.txt"], "neither a file nor"),
        (["site.test", "--html", "audit.db"], "another output"),
        (["site.test", "--browser", "/nowhere/chrome"], "is not a program"),
        (["site.test", "--consent", "before,never"], "--consent 'never'"),
        (["site.test"], "the `audit` extra"),
    ],
)
def test_what_the_command_refuses(server, tmp_path, monkeypatch, arguments, cause):
    monkeypatch.chdir(tmp_path)
    if "extra" in cause:
        monkeypatch.setattr(audit_command, "find_spec", lambda name: None)
    result = CliRunner().invoke(app, ["audit", "--db", "audit.db", "--resolve", server.mapping, *arguments])
    assert cause in str(result.exception) and not list(tmp_path.iterdir())


@pytest.mark.parametrize("option", ["--html", "--csv"])
def test_a_report_is_not_written_over_another_file(server, tmp_path, option):
    (mine := tmp_path / "mine").write_text("keep")
    options = ["--db", str(tmp_path / "audit.db"), "--resolve", server.mapping, option, str(mine)]
    assert "not a smallprint report" in str(CliRunner().invoke(app, ["audit", "site.test", *options]).exception)
    assert mine.read_text() == "keep"


def test_the_command_makes_only_the_visits_named_and_asks_no_registry(chromium_path, server, tmp_path, monkeypatch):
    reader, loaded_in = KnownSentences(), []
    # A library that one thread imports while others run can be seen half loaded.
    reader.load = lambda: loaded_in.append(threading.current_thread())
    monkeypatch.setattr("smallprint.read.reader.Reader", lambda: reader)
    home = {"html": LINK["html"] + '<script src="http://nobody.test/t.js?a=1&b=2&c=3"></script>'}
    server.web = web(site=DENYING | {"/": home}, nobody={"/t.js": {"script": ";"}})
    server.requested.clear()
    options = ["--consent", "before", "--wait", "0.3", "--resolve", server.mapping, "--db", str(tmp_path / "a.db")]
    audit = json.loads(CliRunner().invoke(app, ["audit", SITE, "--json", *options], catch_exceptions=False).stdout)
    assert [each["visit"] for each in audit["consent"]] == ["before"]
    assert [each["why"] for each in audit["third_parties"]] == ["a request is a pixel or beacon"]
    assert {each.partition("/")[0] for each in server.requested} == {"site.test", "nobody.test"}
    assert loaded_in == [threading.main_thread()]


def test_the_shipped_model_audits_a_local_web(chromium_path, reader, tmp_path, monkeypatch):
    monkeypatch.setattr("smallprint.read.reader.Reader", lambda: reader)

    def audit(*arguments):
        result = CliRunner().invoke(app, ["audit", "--json", *options, *arguments], catch_exceptions=False)
        return [json.loads(line) for line in result.stdout.splitlines()]

    with serving(load_web()) as local:
        options = audit_options(local, tmp_path)
        reports = ["--html", str(tmp_path / "a.html"), "--csv", str(tmp_path / "a.csv")]
        dead, gazette = audit("http://nobody.test", "http://harbour-gazette.test", "--wait", "0.5", *reports)
        [from_har] = audit("--har", gazette["har"], "--csv", str(tmp_path / "a.csv"))
    assert {each["domain"]: (each["policy_url"], each["seen"]) for each in gazette["third_parties"]} == {
        "tallyho.test": ("http://tallyho.test/privacy", ["before", "refused", "accepted"]),
        "adnimbus.test": ("http://adnimbus.test/legal/platform-notice", ["accepted"]),
        "bhx-sync.test": ("http://bidharbor.test/company/data", ["accepted"]),
    }
    assert {(each["rule"], each["party"]) for each in gazette["findings"]} >= {
        ("tracker_after_refusal", "tallyho.test"),
        ("sent_personal_data", "adnimbus.test"),
        ("undisclosed_tracker", "adnimbus.test"),
        ("unmentioned_data", "adnimbus.test"),
    }
    assert (dead["verdict"], gazette["verdict"]) == ("failed", "contradiction")
    assert from_har["findings"] == gazette["findings"]
    page = (tmp_path / "a.html").read_text()
    assert "We never share your email address with anyone." in page and "data:image/png" in page
    assert "tracker_after_refusal" in (tmp_path / "a.csv").read_text()
