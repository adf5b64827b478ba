import json
import os
from pathlib import Path

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from data_prep.errors import InputError
from smallprint.audit.known.listings import Listings, read_trackers
from smallprint.audit.site_lists import read_sites, site_url
from smallprint.audit.traffic.har import BEGUN_LATE, NO_COOKIES, read_har
from smallprint.audit.traffic.har_format import as_har
from smallprint.audit.traffic.redaction import redact_url


def saved(tmp_path, content, encoding="utf-8"):
    path = tmp_path / "file"
    path.write_text(content if isinstance(content, str) else json.dumps(content), encoding)
    return path


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("a.test\nhttp://b.test/x,y\n", "utf-8"),
        ("# shops\r\n\r\n A.test  # ours\r\nhttp://b.test/x,y", "utf-8-sig"),
        ('Sites to check\nrank,site\n#N/A,a.test,"two\nlines"\n,\n2,"http://b.test/x,y"\n', "utf-16"),
        ("Café A;a.test\nB;http://b.test/x,y\n", "cp1252"),
    ],
)
def test_lists_of_sites_as_users_save_them(tmp_path, text, encoding):
    assert read_sites(saved(tmp_path, text, encoding)) == ["https://a.test/", "http://b.test/x,y"]


@pytest.mark.parametrize(
    "text",
    [
        "company,website\nBooking.com,a.test\nJ.Crew,b.test\nNo site yet,\n",
        "J.Crew,a.test\nSt.Ives,b.test\n",
        "a.test (our shop)\nb.test\n",
        "rank,site.url,referrer\n1,a.test,other.test\n2,b.test,other.test\nTotal,,\n",
        "site,visits\na.test,1.5\nb.test,2.25\nTotal,3.75\n",
        "a.test, b.test\n",
        "a.test;b.test",
    ],
)
def test_a_list_gives_its_sites_and_no_others(tmp_path, text):
    assert read_sites(saved(tmp_path, text)) == ["https://a.test/", "https://b.test/"]


def test_a_list_from_a_pipe():
    reading, writing = os.pipe()
    os.write(writing, b"a.test\n")
    os.close(writing)
    assert read_sites(Path(f"/dev/fd/{reading}")) == ["https://a.test/"]
    os.close(reading)


def test_a_workbook_of_sites_names_the_row_that_it_passes_over(tmp_path, caplog):
    book = openpyxl.Workbook()
    for row in (["Our clients"], ["Name", "URL"], ["A", "a.test"], ["B"]):
        book.active.append(row)
    book.save(tmp_path / "sites.xlsx")
    assert read_sites(tmp_path / "sites.xlsx") == ["https://a.test/"]
    assert "line 4 names no site" in caplog.text


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("a.test\nnot a site\n", "line 2: no http or https address"),
        ("file:///policy.html\na.test", "line 1: no http or https address"),
        ("https://me:secret@a.test/", "line 1: the address of a.test holds a user name"),
        ('{"log": {}}', "--har"),
        ("\n", "names no site"),
    ],
)
def test_a_bad_list_names_its_line(tmp_path, text, cause):
    with pytest.raises(InputError, match=cause):
        read_sites(saved(tmp_path, text))


@pytest.mark.parametrize(
    "text", ["sites.txt", "ftp://a.test", "http://", "http://a b/", "a.test:x", "http://a.test/\x1b"]
)
def test_what_is_no_site(text):
    assert site_url(text) is None


def entry(url, mime_type="text/html", page="1", sent=(), received=(), status=200, body="", **content):
    def pairs(headers):
        return [{"name": name, "value": value} for name, value in dict(headers).items()]

    return {
        "pageref": page,
        "startedDateTime": "2030-01-01T00:00:00Z",
        "request": {"method": "GET", "url": url, "headers": pairs(sent), "postData": {"text": body}},
        "response": {"status": status, "headers": pairs(received), "content": {"mimeType": mime_type, **content}},
    }


HAR = {
    "log": {
        "entries": [
            entry("http://me:SECRET1@site.test/?token=SECRET2", status=302, received={"Location": "/home?k=SECRET3"}),
            entry("http://site.test/style.css", "text/css"),
            entry(
                "http://me:SECRET1@site.test/home?k=SECRET3",
                sent={"Cookie": "sid=SECRET4x99", "Authorization": "Bearer SECRET5"},
                text='<a href="http://site.test/p">Privacy</a> SECRET6',
            ),
            entry("data:image/gif;base64,AAAA", "image/gif"),
            entry(
                "http://ads.test/sync/SECRET4x99/SECRET@mail.test;jsessionid=SECRET7#SECRET8",
                "image/gif",
                received={"set-cookie": "a=SECRET9; Path=/\nuid=SECRET10"},
                body="password=SECRET11&sid=SECRET4x99",
                size=43,
            ),
            entry("http://video.test/embed", page=None, sent={"Referer": "http://ads.test/?SECRET12"}),
            entry("http://second.test/", page="2"),
        ]
    }
}


def test_a_har_gives_its_pages_and_is_saved_without_secrets(tmp_path):
    first, second = read_har(saved(tmp_path, HAR, "utf-8-sig"))
    assert (first.site, second.site) == ("http://site.test/?token=", "http://second.test/")
    assert (first.final_url, first.policy_links) == ("http://site.test/home?k=", ["http://site.test/p"])
    *_, tracker, frame = first.requests
    assert (tracker.cookies_set, tracker.signs) == (["a", "uid"], ["cookie_passed", "identifier_cookie", "pixel"])
    assert (frame.kind, frame.via) == ("frame", "ads.test")
    assert "SECRET" not in json.dumps(as_har(first)) + repr(first)
    [again] = read_har(saved(tmp_path, as_har(first)))
    assert (again.site, again.final_url, again.requests) == (first.site, first.final_url, first.requests)


def loads(tmp_path, *entries, **log):
    visits = read_har(saved(tmp_path, {"log": {"entries": entries, **log}}))
    return {each.site: [request.domain for request in each.requests if request.was_sent] for each in visits}, visits


def test_odd_statuses_and_a_page_from_the_cache(tmp_path):
    failed = [entry(f"http://x{status}.test/", status=status) for status in (-2, 12029)]
    pages, [visit] = loads(tmp_path, entry("http://a.test/", "", status=304), entry("http://ads.test/frame"), *failed)
    assert pages == {"http://a.test/": ["a.test", "ads.test", "x-2.test", "x12029.test"]}
    assert visit.notes == [NO_COOKIES]


@pytest.mark.parametrize("marks", [{"Sec-Fetch-Dest": "iframe"}, {}])
def test_a_recording_that_began_late_is_still_the_sites(tmp_path, marks):
    pages, [visit] = loads(
        tmp_path,
        entry("http://a.test/api", "application/json"),
        entry("http://ads.test/frame", sent={"Referer": "http://a.test/", **marks}),
        *[entry("http://px.test/", "image/gif", sent={"Referer": "http://ads.test/frame"})] * 2,
    )
    assert (list(pages), visit.cut_short) == (["http://a.test/"], BEGUN_LATE)


@pytest.mark.parametrize(
    "marks", [{"Sec-Fetch-Dest": "document", "Referer": "http://a.test/"}, {"Accept": "text/html"}]
)
def test_safaris_second_page_is_a_site_of_its_own(tmp_path, marks):
    pixel = entry("http://px.test/", "image/gif", sent={"Referer": "http://b.test/"})
    pages, _ = loads(tmp_path, entry("http://a.test/"), entry("http://b.test/", sent=marks), pixel)
    assert pages == {"http://a.test/": ["a.test"], "http://b.test/": ["b.test", "px.test"]}


def test_firefoxs_beacons_are_seen_and_its_blocked_requests_are_not(tmp_path):
    beacon = entry("http://count.test/", "", sent={"Sec-Fetch-Dest": "empty", "Sec-Fetch-Mode": "no-cors"}, status=0)
    beacon["request"]["method"], beacon["serverIPAddress"] = "POST", "192.0.2.1"
    blocked = entry("http://ads.test/a.js", "", status=0)
    pages, [visit] = loads(tmp_path, entry("http://a.test/"), beacon, blocked, creator={"name": "Firefox"})
    assert (pages, visit.requests[1].signs) == ({"http://a.test/": ["a.test", "count.test"]}, ["pixel"])
    assert "blocked 1 of the requests" in visit.notes[1]


def test_an_old_recording_with_no_bodies_keeps_its_lasting_cookies_and_its_pixels(tmp_path):
    def setting(expires):
        received = {"Set-Cookie": f"t=8f3a61c29b; Expires={expires} 00:00:00 GMT"}
        return entry("http://ads.test/a.js", "text/javascript", received=received) | {"startedDateTime": "2016-05-01"}

    pixel = entry("http://px.test/a.gif", "image/gif", received={"Content-Length": "43"}, size=0)
    _, [visit] = loads(tmp_path, entry("http://a.test/"), setting("01 May 2017"), setting("01 Jan 1970"), pixel)
    assert [each.signs for each in visit.requests] == [[], ["identifier_cookie"], [], ["pixel"]]


@given(st.text("abc019/=&?;%", max_size=20), st.text("xyz789/;=?", max_size=12))
def test_no_parameter_value_survives(before, value):
    assert "SECRET" not in redact_url(f"http://a.test/{before}?key={value}SECRET{value}")


@pytest.mark.parametrize(
    ("reader", "content", "cause"),
    [
        (read_har, '{"log": {"entries": [', "line 1: not JSON, or cut off"),
        (read_har, "[" * 100_000, "nested too deeply"),
        (read_har, {"log": {"entries": [{"request": {}}]}}, "log.entries.0.request.url"),
        (read_har, {"log": {"entries": [entry("http://a.test/a.png", "image/png")]}}, "holds no page load"),
        (read_trackers, {"trackers": []}, "not in trackerdb's JSON format: patterns"),
        (read_trackers, {"patterns": {}, "domains": {"a.test": "a"}}, "which the file lacks"),
    ],
    ids=range(6),
)
def test_bad_files_name_their_fault(tmp_path, reader, content, cause):
    with pytest.raises(InputError, match=cause):
        reader(saved(tmp_path, content))


def test_trackerdb_is_matched_by_the_nearest_host(tmp_path):
    db = {
        "organizations": {"big": {"name": "Big", "privacy_policy_url": "http://big.test/p", "website_url": None}},
        "patterns": {
            "ads": {"category": "advertising", "organization": "big", "domains": ["big.test"]},
            "fonts": {"category": "hosting", "organization": None},
        },
        "domains": {"fonts.big.test": "fonts"},
    }
    listings = Listings(read_trackers(saved(tmp_path, db)))
    assert listings.of("http://x.big.test/a").policy_url == "http://big.test/p"
    assert listings.of("http://a.fonts.big.test/").category == "hosting"
    assert listings.of("http://notbig.test/") is None
