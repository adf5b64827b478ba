"""Repeated audits of one site, against a local web and with no browser."""

import shutil
from dataclasses import replace
from pathlib import Path

import pytest
from audit_parts import (
    ADS,
    COLLECTS_IP,
    COLLECTS_LOCATION,
    DENYING,
    LINK,
    NO_TRACKING,
    loading,
    pixel,
    policy,
    printed,
    refusing,
    visit,
    web,
)

from smallprint.audit.known.listings import Listing
from smallprint.audit.traffic.visit import Exchange

DOWN = {"/": LINK}


def news(audit):
    return {key: value for key, value in audit["changes"].items() if value and key != "since"}


def test_a_second_audit_shows_what_changed(auditing):
    with auditing(web(site=DENYING, ads=ADS)) as run:
        [first], [same] = run(loading("ads", "old")), run(loading("ads", "old"))
        edits = [f"We use your data fairly on day {number}." for number in range(7)]
        run.server.web |= web(ads={"/": LINK, "/p": policy(" ".join(edits))})
        [third] = run(loading("ads", "new"))
    assert (first["changes"], news(same)) == (None, {})
    assert "Nothing changed" in printed(same)
    changes = third["changes"]
    assert (changes["new_parties"], changes["gone_parties"]) == (["new.test"], ["old.test"])
    [edit] = changes["policies"]
    assert (edit["party"], edit["added"], edit["removed"]) == ("ads.test", edits, [COLLECTS_LOCATION])
    assert [each["data_type"] for each in edit["diff"]["practices"]] == ["location"]
    assert (len(changes["new_findings"]), len(changes["gone_findings"])) == (1, 2)
    assert edits[-1] in printed(third)


def test_a_finding_stands_when_one_of_its_types_goes(auditing):
    with auditing(web(site=DENYING, ads={"/": LINK, "/p": policy(f"{COLLECTS_LOCATION} {COLLECTS_IP}")})) as run:
        [first] = run(loading("ads"))
        run.server.web |= web(ads=ADS)
        [second] = run(loading("ads"))
    assert [len(each["findings"][-1]["data_types"]) for each in (first, second)] == [2, 1]
    assert list(news(second)) == ["policies"]


@pytest.mark.parametrize(("down", "unchecked"), [("site", 2), ("ads", 1)])
def test_an_outage_ends_no_finding_and_hides_no_edit(auditing, down, unchecked):
    edited = {"site": NO_TRACKING, "ads": COLLECTS_LOCATION}[down] + " We moved house."
    with auditing(web(site=DENYING, ads=ADS)) as run:
        run(loading("ads"))
        run.server.web |= web(**{down: DOWN})
        outages = run(loading("ads")) + run(loading("ads"))
        run.server.web |= web(**{down: {"/": LINK, "/p": policy(edited)}})
        [after] = run(loading("ads"))
    for audit in outages:
        assert (list(news(audit)), len(audit["changes"]["unchecked"])) == (["policies", "unchecked"], unchecked)
        assert "could not be checked" in printed(audit) and "Nothing changed" not in printed(audit)
    assert list(news(after)) == ["policies"]
    assert after["changes"]["policies"][0]["added"] == ["We moved house."]


@pytest.mark.parametrize("outage", ["/busy", "/dead"])
@pytest.mark.parametrize("down", ["site", "ads"])
def test_no_other_notice_stands_in_for_a_policy_that_is_down(auditing, down, outage):
    """Neither the same site's notice for cookies, nor the policy of the owner's other domain."""
    listings = {name: Listing("advertising", "Big", None, None) for name in ("ads.test", "sister.test")}
    home = {"html": LINK["html"] + '<a href="/c">Privacy and cookies</a>'}
    pages = {"site": DENYING, "ads": ADS}[down] | {"/": home, "/c": policy()}
    with auditing(web(site=DENYING, ads=ADS, sister=DENYING) | web(**{down: pages}), listings) as run:
        run(loading("ads", "sister"))
        run.server.web |= web(**{down: pages | {"/p": {"redirect": outage}}})
        [audit] = run(loading("ads", "sister"))
    assert list(news(audit)) == ["policies", "unchecked"]
    assert [each["change"] for each in audit["changes"]["policies"]] == ["now_unknown"]
    holder = audit if down == "site" else audit["third_parties"][0]
    assert holder["policy_url"] == f"http://{down}.test/p"
    assert ("HTTP 503" in holder["policy_problem"]) == (outage == "/busy")


def test_a_host_that_starts_tracking_is_a_change(auditing):
    with auditing(web(site={})) as run:
        run(lambda url: visit(Exchange("http://fonts.test/a.woff2", kind="font", status=200)))
        [audit] = run(loading("fonts"))
    assert news(audit) == {"new_trackers": ["fonts.test"]}


def test_a_refusal_that_fails_or_a_load_that_is_cut_short_ends_nothing(auditing):
    with auditing(web(site={})) as run:
        run(lambda url: refusing(pixel("ads.test")))
        [failed] = run(lambda url: refusing(problem="the banner stayed"))
        [short] = run(lambda url: replace(refusing(), cut_short="too slow"))
        [again] = run(lambda url: refusing(pixel("ads.test")))
        [mended] = run(lambda url: refusing())
    assert (list(news(failed)), list(news(short)), news(again)) == (["unchecked"], ["unchecked"], {})
    assert list(news(mended)) == ["gone_parties", "gone_findings"]


@pytest.mark.parametrize("cut_otherwise", [False, True])
def test_a_new_reader_is_no_change_of_the_policy(auditing, tmp_path, cut_otherwise):
    """The database is release 0.2.0's, whose reader and rules found other things in the same policies."""
    shutil.copy(Path(__file__).parents[1] / "fixtures" / "0.2.0" / "audit.db", tmp_path)
    page = policy(NO_TRACKING)
    if cut_otherwise:
        page["markdown"] = page["markdown"].replace("We protect your data at", "We protect your data\n\n- at")
    with auditing(web(site={"/": LINK, "/p": page}, ads=ADS)) as run:
        [audit] = run(loading("ads", "gone"))
    assert "unmentioned_data" in [each["rule"] for each in audit["findings"]]
    assert news(audit) == {"method_changed": True}
