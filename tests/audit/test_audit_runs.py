"""Finding policies, storing audits and reporting them, against a local web and with no browser."""

import sqlite3
from contextlib import closing
from dataclasses import replace
from threading import Thread

import pytest
from audit_parts import (
    ADS,
    DENYING,
    LINK,
    NO_TRACKING,
    SITE,
    WELCOME,
    loading,
    pixel,
    policy,
    printed,
    refusing,
    visit,
    web,
)

from benchmarks.local_web.server import serving
from data_prep.errors import InputError
from smallprint.audit import site_audit
from smallprint.audit.concurrency import HostQueues
from smallprint.audit.known.listings import Listing
from smallprint.audit.store import Store
from smallprint.audit.traffic.visit import Exchange

GERMAN = (
    "# Datenschutzerklärung\n\n" + "Wir verarbeiten Ihre Daten nur, wenn Sie uns dazu Ihre Einwilligung geben. " * 5
)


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
        "linked.test": ("http://linked.test/p", "link", "read", "Linked Ltd"),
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
        [unread_party] = run(lambda url: visit(Exchange("http://gone.test/api"), links=["http://site.test/p"]))
        [alone] = run(lambda url: visit(links=["http://site.test/p"]))
    assert (borrowed["policy_url"], borrowed["verdict"]) == (None, "unknown")
    assert (unread_party["verdict"], alone["verdict"]) == ("unknown", "no_findings")


def test_a_broken_link_does_not_end_the_search(auditing):
    with auditing(web(site=DENYING)) as run:
        [audit] = run(lambda url: visit(links=["http://site.test/old", "http://agency.test/dead"]))
    assert (audit["policy_url"], audit["policy_status"]) == (f"{SITE}p", "read")


def test_a_policy_link_does_not_reach_a_private_server(auditing):
    with serving({"127.0.0.1": web(a=ADS)["a.test"]}) as inside, auditing(web(site={})) as run:
        [audit] = run(lambda url: visit(links=[f"http://127.0.0.1:{inside.server_port}/p"]))
    assert (inside.requested, audit["policy_status"]) == ([], "unknown")


def test_the_sites_own_other_domains_are_no_findings(auditing):
    listings = {name: Listing("advertising", "Group", None, None) for name in ("site.test", "ads.test")}
    domains = web(site=DENYING, ads=ADS, assets={"/": {"redirect": SITE}})
    with auditing(domains, listings) as run:
        [audit] = run(
            lambda url: visit(
                pixel("ads.test"), Exchange("http://assets.test/a.css", kind="stylesheet"), pixel("cdn-site.example")
            )
        )
    assert ([each["role"] for each in audit["third_parties"]], audit["findings"]) == (["same_owner"] * 3, [])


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


def test_two_audits_at_once_do_not_share_a_run(tmp_path):
    with closing(Store(tmp_path / "a.db")) as first, closing(Store(tmp_path / "a.db")) as second:
        with pytest.raises(KeyboardInterrupt), first.running("job") as one, second.running("job") as other:
            raise KeyboardInterrupt
        with second.running("job") as resumed, first.running("job") as also_resumed:
            assert {resumed, also_resumed} == {one, other} == {1, 2}


def test_a_visit_that_ends_at_another_site_says_so(auditing):
    with auditing(web(site=DENYING, ads=ADS)) as run:
        [audit] = run(lambda url: replace(visit(pixel("ads.test")), site=url), ["http://sold.test/"])
    assert audit["ended_at"] == "site.test" and audit["findings"][0]["summary"].startswith("site.test denies")
    assert "ended at another site, http://site.test/" in printed(audit)


def test_a_failed_refusal_is_told_and_leaves_the_verdict_unknown(auditing):
    with auditing(web(site=DENYING)) as run:
        [audit] = run(lambda url: refusing(problem="the banner stayed"))
    assert audit["verdict"] == "unknown" and "After refusing: could not be checked: the banner stayed" in printed(audit)


def test_parties_past_the_limit_are_listed_but_not_looked_up_and_each_owners_tracker_comes_first(auditing, monkeypatch):
    monkeypatch.setattr(site_audit, "MAX_PARTIES", 2)
    owners = {"a.test": "One", "b.test": "One", "c.test": "Two"}
    listings = {domain: Listing("social_media", owner, None, None) for domain, owner in owners.items()}
    scripts = [Exchange(f"http://{domain}/a.js", kind="script") for domain in owners]
    with auditing(web(site=DENYING, a=ADS, b=ADS, c=ADS, weather=ADS), listings) as run:
        [audit] = run(lambda url: visit(Exchange("http://weather.test/a", kind="xhr"), *scripts))
    assert [each["policy_status"] for each in audit["third_parties"]] == ["read", "read", "read", "unknown"]
    assert not any(each.startswith(("b.test", "weather.test")) for each in run.server.requested)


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
    hosts = HostQueues()
    with hosts.turn_at("http://a.test/1"), hosts.turn_at("http://b.test/"):
        waiting = Thread(target=hosts.turn_at("http://A.test/2").__enter__)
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
