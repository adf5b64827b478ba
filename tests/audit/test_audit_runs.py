"""Finding policies, storing audits and reporting them, against a local web and with no browser."""

import csv
import io
import sqlite3
from contextlib import closing, contextmanager
from threading import Thread

import pytest
from audit_parts import COLLECTS_LOCATION, NO_TRACKING, KnownSentences, pixel, policy, visit, web
from lxml import html
from rich.console import Console

from benchmarks.local_web.server import RDAP, serving
from data_prep.errors import InputError
from smallprint.audit import sharing, site
from smallprint.audit.auditor import Auditor
from smallprint.audit.report.page import write_html
from smallprint.audit.report.spreadsheet import write_csv
from smallprint.audit.report.terminal import print_audit
from smallprint.audit.store import Store
from smallprint.audit.trackers import Listing
from smallprint.audit.traffic.visit import Exchange
from smallprint.web.addresses import AddressRules
from smallprint.web.fetch import Fetcher

SITE = "http://site.test/"
WELCOME = "<h1>Home</h1><p>Welcome to our pages.</p><p>We are open on Sundays.</p>"
LINK = {"html": WELCOME + '<a href="/p">Privacy policy</a>'}
DENYING = {"/": LINK, "/p": policy(NO_TRACKING)}
ADS = {"/": LINK, "/p": policy(COLLECTS_LOCATION)}
GERMAN = (
    "# Datenschutzerklärung\n\n" + "Wir verarbeiten Ihre Daten nur, wenn Sie uns dazu Ihre Einwilligung geben. " * 5
)


@pytest.fixture
def auditing(tmp_path, monkeypatch):
    monkeypatch.setattr(sharing, "PAUSE_SECONDS", 0)

    @contextmanager
    def start(domains, listings=None):
        with serving(domains) as server, closing(Store(tmp_path / "audit.db")) as store:

            def run(load, sites=(SITE,), jobs=3):
                fetcher = Fetcher(AddressRules([server.mapping]))
                auditor = Auditor(store, load, fetcher, run.reader, listings or {}, RDAP)
                return [store.audit(each) for each in auditor.run(sites, jobs)]

            run.server, run.reader = server, KnownSentences()
            yield run

    return start


def loading(*names):
    return lambda url: visit(*(pixel(f"{name}.test") for name in names), site=url)


def test_each_way_to_find_a_policy(auditing):
    domains = web(
        site=DENYING,
        linked=ADS,
        hub={"/": LINK, "/p": {"html": '<a href="/full">Privacy notice</a>'}, "/full": policy()},
        usual={"/legal/privacy": policy()},
        owned={"pages": {}, "registrant": {"name": "Linked Ltd", "email": "law@linked.test"}},
        mailbox={"pages": {}, "registrant": {"name": "Ann Example", "email": "ann@linked.test"}},
        hidden={"pages": {}, "registrant": {"name": "Linked Privacy Proxy", "email": "x@linked.test"}},
        german={"/": {"html": '<a href="/d">Datenschutz</a>'}, "/d": {"markdown": GERMAN}},
        catchall={"/": policy(), "/privacy": policy()},
    )
    names = ["linked", "hub", "usual", "listed", "owned", "mailbox", "hidden", "german", "catchall"]
    with auditing(domains, {"listed.test": Listing("advertising", "Big", "http://linked.test/p", None)}) as run:
        [audit] = run(loading(*names))
    found = {
        each["domain"]: (each["policy_url"], each["policy_found_by"], each["policy_status"], each["owner"])
        for each in audit["third_parties"]
    }
    assert found == {
        "linked.test": ("http://linked.test/p", "link", "read", None),
        "hub.test": ("http://hub.test/full", "link", "read", None),
        "usual.test": ("http://usual.test/legal/privacy", "usual_path", "read", None),
        "listed.test": ("http://linked.test/p", "trackers", "read", "Big"),
        "owned.test": ("http://linked.test/p", "rdap", "read", "Linked Ltd"),
        "mailbox.test": (None, None, "unknown", "Ann Example"),
        "hidden.test": (None, None, "unknown", None),
        "german.test": ("http://german.test/d", "link", "unknown", None),
        "catchall.test": (None, None, "unknown", None),
    }
    assert audit["reading_minutes"] == pytest.approx(0.3)  # Three different texts.


def test_a_missing_policy_is_unknown_and_a_third_partys_is_not_the_sites(auditing):
    with auditing(web(site={"/p": policy()}, ads=ADS)) as run:
        [borrowed] = run(lambda url: visit(pixel("ads.test"), links=["http://ads.test/p"]))
        [unread_party] = run(lambda url: visit(pixel("gone.test"), links=["http://site.test/p"]))
        [alone] = run(lambda url: visit(links=["http://site.test/p"]))
    assert (borrowed["policy_url"], borrowed["verdict"]) == (None, "unknown")
    assert (unread_party["verdict"], alone["verdict"]) == ("unknown", "no_findings")


def test_a_policy_link_does_not_reach_a_private_server(auditing):
    with serving({"127.0.0.1": web(a=ADS)["a.test"]}) as inside, auditing(web(site={})) as run:
        [audit] = run(lambda url: visit(links=[f"http://127.0.0.1:{inside.server_port}/p"]))
    assert (inside.requested, audit["policy_status"]) == ([], "unknown")


def test_the_sites_own_other_domains_are_no_findings(auditing):
    listings = {name: Listing("advertising", "Group", None, None) for name in ("site.test", "ads.test")}
    domains = web(site=DENYING, ads=ADS, assets={"/": {"redirect": SITE}})
    with auditing(domains, listings) as run:
        [audit] = run(lambda url: visit(pixel("ads.test"), Exchange("http://assets.test/a.css", kind="stylesheet")))
    assert ([each["role"] for each in audit["third_parties"]], audit["findings"]) == (["same_owner"] * 2, [])


def test_a_shared_policy_is_fetched_and_read_once(auditing, tmp_path):
    sites = [f"http://s{number}.test/" for number in range(6)]
    domains = web(ads=ADS, **{f"s{n}": {"/": LINK, "/p": policy(NO_TRACKING, f"shop {n}")} for n in range(6)})
    with auditing(domains) as run:
        assert [each["site"] for each in run(loading("ads"), sites)] == sites
        assert run.server.requested.count("ads.test/p") == run.reader.sources.count("http://ads.test/p") == 1
        run(loading("ads"), sites)
        assert len(run.reader.sources) == 7
        run.reader.version = "better"
        run(loading("ads"), sites[:1])
        assert len(run.reader.sources) == 9
    with closing(sqlite3.connect(tmp_path / "audit.db")) as db:
        tables = ("sites", "requests", "policies", "parties", "findings")
        assert [db.execute(f"SELECT count(*) FROM {each}").fetchone()[0] for each in tables] == [13, 26, 7, 13, 26]


def test_an_interrupted_run_resumes_and_a_finished_one_does_not(auditing):
    sites, loaded = [SITE, f"{SITE}b", f"{SITE}c"], []

    def load(url):
        if len(loaded) == 1 and not load.may_go_on:
            raise KeyboardInterrupt
        loaded.append(url)
        return visit(site=url)

    with auditing(web(site=DENYING)) as run:
        load.may_go_on = False
        with pytest.raises(KeyboardInterrupt):
            run(load, sites, jobs=1)
        load.may_go_on = True
        assert [each["site"] for each in run(load, sites, jobs=1)] == loaded == sites
        run(load, sites, jobs=1)
    assert loaded == sites * 2


def test_a_second_audit_shows_what_changed(auditing):
    with auditing(web(site=DENYING, ads=ADS)) as run:
        [first], [same] = run(loading("ads", "old")), run(loading("ads", "old"))
        run.server.web |= web(ads={"/": LINK, "/p": policy("We use your data fairly.")})
        [third] = run(loading("ads", "new"))
    assert first["changes"] is None
    assert [key for key, value in same["changes"].items() if value] == ["since"]
    changes = third["changes"]
    assert (changes["new_parties"], changes["gone_parties"]) == (["new.test"], ["old.test"])
    assert changes["policies"] == [
        {"party": "ads.test", "change": "edited", "added": ["We use your data fairly."], "removed": [COLLECTS_LOCATION]}
    ]
    assert (len(changes["new_findings"]), len(changes["gone_findings"])) == (1, 2)


def test_parties_past_the_limit_are_listed_but_not_looked_up(auditing, monkeypatch):
    monkeypatch.setattr(site, "MAX_PARTIES", 1)
    with auditing(web(site=DENYING, a=ADS, b=ADS)) as run:
        [audit] = run(loading("a", "b"))
    assert [each["policy_status"] for each in audit["third_parties"]] == ["read", "unknown"]
    assert not any("b.test" in each for each in run.server.requested)


def test_the_reader_decides_what_is_a_policy_and_is_spared_the_home_pages(auditing, tmp_path):
    links = {"html": WELCOME + '<a href="/terms">Privacy policy</a> <a href="/p">Privacy</a>'}
    with auditing(web(site={"/": links, "/terms": {"markdown": "# Terms\n\nBe nice."}, "/p": policy()})) as run:
        [audit] = run(loading())
    assert (audit["policy_url"], run.reader.sources) == (f"{SITE}p", [f"{SITE}terms", f"{SITE}p"])
    with closing(sqlite3.connect(tmp_path / "audit.db")) as db:
        assert db.execute("SELECT url FROM policies").fetchall() == [(f"{SITE}p",)]


def test_a_site_that_cannot_be_handled_costs_its_own_row(auditing):
    with auditing(web(site=DENYING)) as run:
        audits = run(lambda url: visit(site=url) if url == SITE else int("x"), ["http://odd.test/", SITE])
    assert [each["verdict"] for each in audits] == ["failed", "no_findings"]


def test_a_host_is_asked_one_thing_at_a_time():
    turns = sharing.Turns()
    with turns.at("http://a.test/1"), turns.at("http://b.test/"):
        waiting = Thread(target=turns.at("http://A.test/2").__enter__)
        waiting.start()
        waiting.join(0.05)
        assert waiting.is_alive()
    waiting.join()


def test_other_files_are_not_taken_for_the_database(tmp_path):
    (tmp_path / "notes").write_text("not a database, but long enough to be looked at " * 5)
    with closing(sqlite3.connect(tmp_path / "other")) as db:
        db.execute("CREATE TABLE mine (a)")
    Store(tmp_path / "newer").close()
    with closing(sqlite3.connect(tmp_path / "newer")) as db:
        db.execute("PRAGMA user_version = 99")
    for name, cause in [("notes", "not a database"), ("other", "another program's"), ("newer", "format version 99")]:
        with pytest.raises(InputError, match=cause):
            Store(tmp_path / name)


def test_reports_keep_a_partys_text_as_text(auditing):
    owner = "=cmd()<script>[red]"
    synced = Exchange("http://deep.test/a", kind="script", referrer="http://ads.test/frame")
    with auditing(web(site=DENYING, ads=ADS), {"ads.test": Listing("advertising", owner, None, None)}) as run:
        audits = run(lambda url: visit(pixel("ads.test"), synced))
    page, table, console = io.StringIO(), io.StringIO(), Console(file=io.StringIO(), width=200)
    write_html(lambda: audits, "browser", page)
    write_csv(audits, table)
    audits[0]["findings"][0]["evidence"][0]["text"] += "\x1b[2J"
    print_audit(audits[0], console)

    root = html.fromstring(page.getvalue())
    assert not root.xpath("//script") and owner in root.text_content()
    assert root.text_content().count("before consent") == root.text_content().count("leads for a person") == 1
    nodes = {each.findtext("text"): each.get("transform") for each in root.xpath("//svg/g")}
    assert nodes == {"site.test": "translate(0 0.0)", "ads.test": "translate(310 0.0)", "deep.test": "translate(620 0)"}
    assert [cell.get("class") for cell in root.xpath("//table[@class='matrix']//tr[th='ads.test']/td")] == [
        "gap",
        "contradiction",
    ]
    rows = list(csv.DictReader(io.StringIO(table.getvalue())))
    assert [(row["party"], row["kind"]) for row in rows] == [
        ("ads.test", "contradiction"),
        ("ads.test", "gap"),
        ("deep.test", ""),
    ]
    assert (rows[0]["owner"], rows[0]["site_policy"]) == (f"'{owner}", NO_TRACKING)
    assert owner in console.file.getvalue() and "\x1b" not in console.file.getvalue()
