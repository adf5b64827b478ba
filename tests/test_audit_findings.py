import pytest
from audit_parts import NO_TRACKING, pixel, reading, said, visit

from benchmarks.audit_findings import score
from smallprint.audit.findings import Suspect, find
from smallprint.audit.measures import Topics, term_counts, topic_similarity
from smallprint.audit.parties import classify, third_parties
from smallprint.audit.trackers import Listing
from smallprint.audit.traffic.cookies import parse_set_cookie
from smallprint.audit.traffic.visit import Cookie, Exchange

ADVERTISER = reading(said("We set cookies for advertising.", "collected", "cookies", ["advertising"]))
COUNTER = reading(said("We set cookies to count visits.", "collected", "cookies", ["analytics"]))
PROCESSOR = reading(
    said("We collect card numbers.", "collected", "financial", ["basic_service"]),
    said("We set cookies against fraud.", "collected", "cookies", ["operation_and_security"]),
)
FOLLOWER = reading(said("Our cookies follow you across websites.", "collected", "cookies", ["advertising"]))
ID_COOKIE = [parse_set_cookie("x=8f3a61c29b; Partitioned; Max-Age=999999")]
FONT = Exchange("http://other.test/a.woff2", kind="font", status=200)
FRAME = Exchange("http://other.test/pay", kind="frame", status=200, cookies_set=ID_COOKIE)
PIXEL = pixel("other.test")


def suspect(exchange, party_reading, owner=None, listings=None):
    [party] = third_parties(visit(exchange), listings or {})
    return Suspect(party, classify(party, party_reading), owner, party_reading)


def found(site, exchange, party_reading):
    return [(each["rule"], *each["data_types"]) for each in find(site, [suspect(exchange, party_reading)])]


def script(path="t.js", **details):
    return Exchange(f"http://other.test/{path}", kind="script", status=200, **details)


@pytest.mark.parametrize(
    ("exchange", "party_reading", "role"),
    [
        (FONT, FOLLOWER, "host"),
        (script(), None, "host"),
        (script(), ADVERTISER, "host"),
        (script("jquery/3.7.1/jquery.js"), FOLLOWER, "host"),
        (script(cookies_set=[Cookie("__cf_bm", "8f3a61c29b", True), Cookie("lang", "english", True)]), None, "host"),
        (Exchange("http://other.test/?src=http://site.test/a.jpg", kind="image", status=200, size=9000), None, "host"),
        (script(), FOLLOWER, "tracker"),
        (script(cookies_set=ID_COOKIE), None, "tracker"),
        (script("t.js?dl=http%3A%2F%2Fsite.test%2F"), None, "tracker"),
        (Exchange("http://other.test/", "POST", "fetch", body='{"visitorId": "a81c3"}'), COUNTER, "tracker"),
        (PIXEL, None, "tracker"),
        (FRAME, ADVERTISER, "tracker"),
        (FRAME, PROCESSOR, "service"),
        (Exchange("http://other.test/weather", kind="fetch"), None, "service"),
    ],
)
def test_roles(exchange, party_reading, role):
    assert suspect(exchange, party_reading).classified.role == role


def test_the_tracker_list_comes_first():
    listed = {
        "other.test": Listing("advertising", None, None, None),
        "px.other.test": Listing("hosting", None, None, None),
    }
    assert suspect(script(), None, listings=listed).classified.role == "tracker"
    assert suspect(PIXEL, None, listings=listed).classified.role == "service"


def test_a_forwarded_cookie_is_seen_but_not_a_shared_timestamp():
    own = Exchange("http://site.test/a", cookies_set=[Cookie("_ga", "GA1.2.73920481.1790000000", True)])
    _, _, forwarded, timed = visit(own, script("c?v=73920481"), script("c?t=1790000000")).requests
    assert (forwarded.signs, timed.signs) == (["cookie_passed"], [])


@pytest.mark.parametrize(
    ("sentence", "data_type", "purposes", "qualified", "advertiser", "counter"),
    [
        (NO_TRACKING, "cookies", [], False, True, True),
        ("We never share your personal information.", "generic_personal", [], False, True, True),
        ("We carry no ads, so we never share your data.", "generic_personal", [], False, True, True),
        ("We do not sell your personal information.", "generic_personal", [], True, False, False),
        ("We do not sell your data to advertisers.", "generic_personal", ["advertising"], True, False, False),
        ("We allow no advertising cookies.", "cookies", ["advertising"], False, True, False),
        ("We use no third-party analytics.", "cookies", [], False, False, True),
        ("We do not share your data for advertising.", "generic_personal", ["advertising"], True, True, False),
        ("We do not share your data for direct marketing.", "generic_personal", ["advertising"], True, False, False),
        ("We do not share your data unless the law requires it.", "generic_personal", [], True, True, True),
        ("Except with our payment provider, we do not share your data.", "generic_personal", [], True, True, True),
        ("We do not share your data without your consent.", "generic_personal", [], True, True, True),
        ("We do not share your data except with service providers.", "generic_personal", [], True, False, False),
        ("We do not share your data except as described below.", "generic_personal", [], True, False, False),
        ("We allow no trackers except for analytics.", "cookies", [], True, True, False),
        ("We never pass it on.", "unspecified", [], False, False, False),
        ("We never share your email address.", "contact", [], False, False, False),
    ],
)
def test_which_trackers_a_denial_covers(sentence, data_type, purposes, qualified, advertiser, counter):
    site = reading(said(sentence, "denied", data_type, purposes, qualified), mentioned=["cookies"])
    for party_reading, expected in ((ADVERTISER, advertiser), (COUNTER, counter)):
        assert found(site, PIXEL, party_reading) == [("tracker_despite_denial",)] * expected
    assert found(site, FONT, ADVERTISER) == []


def test_a_contradiction_quotes_both_sides_and_the_request():
    [finding] = find(reading(said(NO_TRACKING, "denied", "cookies")), [suspect(PIXEL, ADVERTISER)])
    assert (finding["kind"], finding["party"]) == ("contradiction", "other.test")
    assert [each["text"] for each in finding["evidence"]] == [
        NO_TRACKING,
        "GET http://px.other.test/i.gif?id=",
        "We set cookies for advertising.",
    ]


@pytest.mark.parametrize(
    ("disclosure", "advertiser", "counter"),
    [
        (said("A provider sets cookies to count visits.", "shared", "cookies", ["analytics"]), True, False),
        (said("We load a script from Other, which sets cookies.", "shared", "cookies"), False, False),
        (said("A third party gathers statistics with cookies.", "collected", "cookies"), True, False),
        (said("We gather statistics with cookies.", "collected", "cookies", ["analytics"]), True, True),
        (said("Third parties may set cookies here.", "shared", "cookies"), False, False),
        (said("Our bank and other banks set cookies.", "shared", "cookies", ["basic_service"]), True, True),
    ],
)
def test_owning_up_outweighs_a_general_denial(disclosure, advertiser, counter):
    site = reading(said("We do not share personal information.", "denied", "generic_personal"), disclosure)
    assert (bool(found(site, PIXEL, ADVERTISER)), bool(found(site, PIXEL, COUNTER))) == (advertiser, counter)


def test_denied_and_unmentioned_types():
    party = reading(
        said("We collect your location.", "collected", "location"),
        said("We pass on your IP address.", "shared", "ip_and_device_ids"),
        said("We collect personal information.", "collected", "generic_personal"),
        said("We collect your name when you open an account.", "collected", "contact"),
        said("We do not collect health data.", "not_collected", "health"),
    )
    site = reading(said("We never share your location.", "denied", "location"))
    assert found(site, PIXEL, party) == [
        ("collects_denied_data", "location"),
        ("unmentioned_data", "ip_and_device_ids"),
    ]
    assert found(site, FONT, party) == [("unmentioned_data", "ip_and_device_ids")]


def test_a_payment_processor_contradicts_only_an_outright_denial():
    denial = said("We never share card numbers.", "denied", "financial")
    disclosure = said("Card numbers go to our processor.", "shared", "financial", ["basic_service"])
    tracking = said(NO_TRACKING, "denied", "cookies")
    assert found(reading(denial, tracking), FRAME, PROCESSOR) == [("collects_denied_data", "financial")]
    assert found(reading(denial, tracking, disclosure), FRAME, PROCESSOR) == []


def test_one_owner_gets_one_finding():
    suspects = [
        suspect(pixel(name), ADVERTISER, owner) for name, owner in [("a.test", "X"), ("b.test", "X"), ("c.test", None)]
    ]
    findings = find(reading(said(NO_TRACKING, "denied", "cookies")), suspects)
    assert [each["domains"] for each in findings] == [["a.test", "b.test"], ["c.test"]]


def test_topic_similarity_is_the_share_of_sections_with_a_counterpart():
    cookies, cards, tides = "cookies browser tracking " * 9, "payment card bank " * 9, "moon harbour ferry " * 9
    first, second, third = (Topics(each, "http://a.test") for each in ([cookies, cards], [cookies, tides], [tides]))
    assert [topic_similarity(first, other) for other in (first, second, third)] == [1, 0.5, 0]
    assert topic_similarity(first, Topics(["the and of"], "http://a.test")) is None


def test_terms_are_counted_in_all_their_forms():
    counts = term_counts(["We share, shared and are Sharing with shareholders.", "Nothing is sold."])
    assert (counts["share"], counts["sell"], counts["disclose"]) == (3, 1, 0)


def test_the_benchmark_wants_the_right_party_kind_and_item():
    planted = {
        ("s", "a", "gap"): {"location", "health"},
        ("s", "b", "gap"): {"health"},
        ("s", "c", "contradiction"): {"x"},
    }
    result = score(planted, {("s", "a", "gap"): {"location"}, ("s", "b", "gap"): {"contact"}})
    assert (result["together"]["precision"], result["together"]["recall"]) == (0.5, 0.333)
    assert (result["contradictions"]["recall"], result["gap_types"]["recall"]) == (0, 0.333)
