import pytest
from audit_parts import NO_TRACKING, pixel, reading, visit
from labelled_readings import flow

from benchmarks.audit_findings import score
from smallprint.audit.findings import Suspect, find
from smallprint.audit.measures import Topics, term_counts, topic_similarity
from smallprint.audit.parties import classify, third_parties
from smallprint.audit.trackers import Listing
from smallprint.audit.traffic.cookies import parse_set_cookie
from smallprint.audit.traffic.visit import Cookie, Exchange

ADVERTISER = reading({"We set cookies for advertising.": flow("collected", "cookies", purposes=["advertising"])})
COUNTER = reading({"We set cookies to count visits.": flow("collected", "cookies", purposes=["analytics"])})
PROCESSOR = reading(
    {
        "We collect card numbers.": flow("collected", "financial", purposes=["basic_service"]),
        "We set cookies against fraud.": flow("collected", "cookies", purposes=["operation_and_security"]),
    }
)
DENIES_TRACKING = reading({NO_TRACKING: flow("not_shared", "cookies")})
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
        (FONT, ADVERTISER, "host"),
        (script(), None, "host"),
        (script(), COUNTER, "host"),
        (script("jquery/3.7.1/jquery.js"), ADVERTISER, "host"),
        (script(cookies_set=[Cookie("__cf_bm", "8f3a61c29b", True), Cookie("lang", "english", True)]), None, "host"),
        (Exchange("http://other.test/?src=http://site.test/a.jpg", kind="image", status=200, size=9000), None, "host"),
        (script(), ADVERTISER, "tracker"),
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


def denying(*types, practice="not_shared", **details):
    return flow(practice, *types or ["generic_personal"], **details)


def excepting(**details):
    return [denying(marks=["qualified"]), flow("shared", "generic_personal", **details)]


@pytest.mark.parametrize(
    ("sentence", "flows", "advertiser", "counter"),
    [
        (NO_TRACKING, denying("cookies"), True, True),
        ("We don't track you.", denying("online_activities", practice="not_collected"), True, True),
        ("We never share your personal information.", denying(), True, True),
        ("We do not sell your personal information.", denying(practice="not_sold"), False, False),
        ("We allow no advertising cookies.", denying("cookies", purposes=["advertising"]), True, False),
        ("We use no third-party analytics.", denying("cookies", recipients=["analytics_providers"]), False, True),
        ("We do not share your data for direct marketing.", denying(purposes=["marketing"]), False, False),
        ("We do not share your data without your consent.", denying(marks=["qualified"]), True, True),
        (
            "Only our carrier gets it.",
            excepting(recipients=["service_providers"], purposes=["basic_service"]),
            True,
            True,
        ),
        ("Only service providers get your data.", excepting(recipients=["service_providers"]), True, False),
        ("We do not share your data except as described below.", denying(marks=["open_exception"]), False, False),
        ("We never share your email address.", denying("contact"), False, False),
    ],
)
def test_which_trackers_a_denial_covers(sentence, flows, advertiser, counter):
    site = reading({sentence: flows})
    for party_reading, expected in ((ADVERTISER, advertiser), (COUNTER, counter)):
        assert (("tracker_despite_denial",) in found(site, PIXEL, party_reading)) == expected
    assert found(site, FONT, ADVERTISER) == []


def test_a_contradiction_quotes_both_sides_and_the_request():
    [finding] = find(DENIES_TRACKING, [suspect(PIXEL, ADVERTISER)])
    assert (finding["kind"], finding["party"]) == ("contradiction", "other.test")
    assert [each["text"] for each in finding["evidence"]] == [
        NO_TRACKING,
        "GET http://px.other.test/i.gif?id=",
        "We set cookies for advertising.",
    ]


@pytest.mark.parametrize(
    ("sentence", "disclosure", "advertiser", "counter"),
    [
        ("A provider counts visits.", flow("shared", "cookies", purposes=["analytics"]), True, False),
        ("Other sets cookies here.", flow("shared", "cookies", names=["Other"]), False, False),
        ("Advertisers set cookies.", flow("shared", "cookies", recipients=["advertisers"]), False, True),
        ("We gather statistics with cookies.", flow("collected", "cookies", purposes=["analytics"]), True, True),
        ("Third parties may set cookies here.", flow("shared", "cookies"), False, False),
        ("Advertisers get totals.", flow("shared", "aggregated", recipients=["advertisers"]), True, True),
        ("Our bank sets cookies.", flow("shared", "cookies", purposes=["basic_service"]), True, True),
    ],
)
def test_owning_up_outweighs_a_general_denial(sentence, disclosure, advertiser, counter):
    site = reading({"We do not share personal information.": denying(), sentence: disclosure})
    broken = [("tracker_despite_denial",) in found(site, PIXEL, each) for each in (ADVERTISER, COUNTER)]
    assert broken == [advertiser, counter]


def test_only_data_that_the_party_could_get_from_the_page_is_denied_or_unmentioned():
    party = reading(
        {
            "We collect your location.": flow("collected", "location"),
            "We pass on your IP address.": flow("shared", "ip_and_device_ids"),
            "Our watch records your pulse and name.": flow("collected", "health", "contact"),
            "We keep no browser details.": flow("not_collected", "computer_information"),
        }
    )
    site = reading(
        {
            "We never share your location or name.": denying("location", "contact"),
            "Advertisers set cookies.": flow("shared", "cookies", recipients=["advertisers"]),
        }
    )
    assert found(site, PIXEL, party) == [
        ("collects_denied_data", "location"),
        ("unmentioned_data", "ip_and_device_ids"),
    ]
    assert found(site, FONT, party) == [("unmentioned_data", "ip_and_device_ids")]


def test_one_owner_gets_one_finding():
    suspects = [
        suspect(pixel(name), ADVERTISER, owner) for name, owner in [("a.test", "X"), ("b.test", "X"), ("c.test", None)]
    ]
    findings = find(DENIES_TRACKING, suspects)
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
