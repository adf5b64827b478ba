from dataclasses import replace

import pytest
from audit_parts import KNOWN, NO_TRACKING, classified, found, pixel, reading, visit
from labelled_readings import Stance, flow

from smallprint.audit.findings import findings_of
from smallprint.audit.known.listings import Listing, Listings
from smallprint.audit.parties import third_parties
from smallprint.audit.policies.measures import Topics, term_counts, topic_similarity
from smallprint.audit.roles import classify
from smallprint.audit.rules import ClassifiedParty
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
DENIES_TRACKING = reading({NO_TRACKING: KNOWN[NO_TRACKING]})
ID_COOKIE = [parse_set_cookie("x=8f3a61c29b; Partitioned; Max-Age=999999")]
FONT = Exchange("http://other.test/a.woff2", kind="font", status=200)
FRAME = Exchange("http://other.test/pay", kind="frame", status=200, cookies_set=ID_COOKIE)
PIXEL = pixel("other.test")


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
        (script("t.js?a=1&load=443&render=94", size=41), None, "tracker"),
        (script("t.js?a=1&load=443&render=94", size=9000), None, "host"),
        (script("t.js?v=2", size=41), None, "host"),
        (PIXEL, None, "tracker"),
        (FRAME, ADVERTISER, "tracker"),
        (FRAME, PROCESSOR, "service"),
        (Exchange("http://other.test/weather", kind="fetch"), None, "service"),
    ],
)
def test_roles(exchange, party_reading, role):
    assert classified(exchange, party_reading).classification.role == role


def test_the_tracker_list_comes_first():
    listed = {
        "other.test": Listing("advertising", None, None, None),
        "px.other.test": Listing("hosting", None, None, None),
    }
    assert classified(script(), None, listings=listed).classification.role == "tracker"
    assert classified(PIXEL, None, listings=listed).classification.role == "service"


GOOGLE_AS_ADS = {name: Listing("advertising", "Google", None, None) for name in ("google.com", "googleapis.com")}


@pytest.mark.parametrize("listings", [None, GOOGLE_AS_ADS])
@pytest.mark.parametrize(
    ("url", "kind", "expected"),
    [
        ("securepubads.g.doubleclick.net/tag/js/gpt.js", "script", ("tracker", "advertising", "Google")),
        ("www.google-analytics.com/analytics.js", "script", ("tracker", "analytics", "Google")),
        ("connect.facebook.net/en_US/fbevents.js", "script", ("tracker", "advertising", "Facebook")),
        ("www.google.com/ads/ga-audiences?cid=1234567", "ping", ("tracker", None, "Google")),
        ("www.google.com/recaptcha/api2/clr", "ping", ("service", None, "Google")),
        ("maps.googleapis.com/maps/api/js", "script", ("host", None, "Google")),
        ("scontent.fbcdn.net/photo.jpg", "image", ("host", None, "Facebook")),
        ("shop.s3.amazonaws.com/a.js", "script", ("host", None, None)),
    ],
)
def test_known_hosts(url, kind, expected, listings):
    cookies = ID_COOKIE if kind == "ping" else []
    known = classified(Exchange(f"https://{url}", kind=kind, status=200, cookies_sent=cookies), listings=listings)
    assert (known.classification.role, known.classification.purpose, known.owner) == expected


def test_a_redirect_to_an_ad_network_is_tracking_and_a_picture_that_one_redirects_to_is_not():
    hops = [
        Exchange("http://sync.test/m", kind="image", status=302, redirect_to="http://ib.adnxs.com/a"),
        Exchange("http://ib.adnxs.com/a", kind="image", status=302, redirect_to="http://pictures.test/a.jpg"),
        Exchange("http://pictures.test/a.jpg", kind="image", status=200, size=9000),
    ]
    roles = {party.domain: classify(party, None).role for party in third_parties(visit(*hops), Listings())}
    assert roles == {"sync.test": "tracker", "adnxs.com": "tracker", "pictures.test": "host"}


def test_analytics_that_an_ad_network_loads_serves_advertising():
    ad = Exchange("http://ads.pubmatic.com/frame", kind="frame", status=200)
    requests = [Exchange("http://beacon.krxd.net/a", referrer=ad.url), Exchange("http://ping.chartbeat.net/a")]
    purposes = {each.domain: classify(each, None).purpose for each in third_parties(visit(ad, *requests), Listings())}
    assert purposes == {"pubmatic.com": "advertising", "krxd.net": "advertising", "chartbeat.net": "analytics"}


def test_what_an_ad_frame_asks_for_and_what_is_only_a_spacer():
    ad = "http://ads.pubmatic.com/frame"
    requests = [
        Exchange(ad, kind="frame", status=200),
        Exchange("http://unanswered.test/m", kind="image", referrer=ad),
        Exchange("http://library.test/a.js", kind="script", status=200, referrer=ad),
        Exchange("http://theme.test/a.css", kind="stylesheet", status=200),
        Exchange("http://theme.test/spacer.gif", kind="image", status=200, size=43),
        Exchange("http://counter.test/bare.gif", kind="image", status=200, size=43),
    ]
    parties = third_parties(visit(*requests), Listings())
    trackers = {party.domain for party in parties if classify(party, None).role == "tracker"}
    assert trackers == {"pubmatic.com", "unanswered.test", "counter.test"}


def test_only_a_trackers_request_after_a_refusal_is_a_finding_and_it_needs_no_policy():
    assert found(None, PIXEL, consent="refused") == [("tracker_after_refusal",)]
    assert found(None, PIXEL, consent="accepted") == found(None, FONT, consent="refused") == []
    captcha = visit(Exchange("https://www.google.com/recaptcha/api.js", kind="script"), consent="refused")
    ads = visit(Exchange("https://adservice.google.com/a.js", kind="script"), consent="accepted")
    [party] = third_parties(replace(ads, requests=captcha.requests + ads.requests), Listings())
    assert findings_of(None, [ClassifiedParty(party, classify(party, None), None, None)]) == ([], [])


def test_sending_personal_data_contradicts_only_a_denial_of_it():
    sending = Exchange("http://other.test/?lat=48.8584&lon=2.2945", kind="fetch")
    site = reading({"We never share your location.": flow("not_shared", "location")})
    [[gap], _], [[contradiction], _] = (findings_of(each, [classified(sending)]) for each in (None, site))
    assert (gap["rule"], gap["kind"], gap["data_types"]) == ("sent_personal_data", "gap", ["precise_location"])
    assert (contradiction["kind"], contradiction["evidence"][0]["text"]) == (
        "contradiction",
        "We never share your location.",
    )


def test_a_payment_form_gets_card_numbers():
    denial = {"We never share card numbers.": flow("not_shared", "financial")}
    disclosure = {"Our processor gets them.": flow("shared", "financial", recipients=["service_providers"])}
    assert found(reading(denial), FRAME, PROCESSOR)[0] == ("collects_denied_data", "financial")
    assert found(reading(denial | disclosure), FRAME, PROCESSOR) == [("unmentioned_data", "cookies")]


def test_a_forwarded_cookie_is_seen_but_not_a_shared_timestamp():
    own = Exchange("http://site.test/a", cookies_set=[Cookie("_ga", "GA1.2.73920481.1790000000", True)])
    _, _, forwarded, timed = visit(own, script("c?v=73920481"), script("c?t=1790000000")).requests
    assert (forwarded.signs, timed.signs) == (["cookie_passed"], [])


@pytest.mark.parametrize(
    ("page", "sent", "signs"),
    [
        ("/news/harbour-bridge-opens", "/news/harbour-bridge-opens", ["page_address"]),
        ("/news/harbour-bridge-opens", "/news/harbour-bridge-opens/photo.jpg", []),
        ("/en/", "/en/", []),
    ],
)
def test_a_long_path_gives_the_page_away_without_its_host(page, sent, signs):
    assert visit(script(f"c?p={sent}&n=1"), site=f"http://site.test{page}").requests[-1].signs == signs


def denying(*types, practice="not_shared", **details):
    return flow(practice, *types or ["generic_personal"], **details)


def test_a_contradiction_quotes_both_sides_and_the_request():
    [finding], _ = findings_of(DENIES_TRACKING, [classified(PIXEL, ADVERTISER)])
    assert (finding["kind"], finding["party"]) == ("contradiction", "other.test")
    assert [each["text"] for each in finding["evidence"]] == [
        NO_TRACKING,
        "GET http://px.other.test/i.gif?id=",
        "We set cookies for advertising.",
    ]


@pytest.mark.parametrize(
    ("other", "is_outweighed"),
    [
        (flow("shared", "location"), True),
        (flow("shared", "location", recipients=["advertisers"], score=0.45), True),
        (flow("shared", "location", names=["Other"], purposes=["advertising"]), True),
        (flow("shared", "location", recipients=["partners"], purposes=["advertising"]), True),
        (flow("shared", "location", recipients=["authorities"]), False),
        (flow("shared", "location", recipients=["advertisers"], marks=["by_choice"]), False),
        (flow("shared", "contact", recipients=["advertisers"]), False),
        (flow("collected", "location"), False),
    ],
)
def test_only_sharing_of_the_same_data_outweighs_its_denial(other, is_outweighed):
    party = reading({"We collect your location for ads.": flow("collected", "location", purposes=["advertising"])})
    site = reading({"We never share your location.": denying("location"), "Other things hold too.": other})
    assert (("collects_denied_data", "location") not in found(site, PIXEL, party)) == is_outweighed


@pytest.mark.parametrize(
    ("flows", "party", "reason"),
    [
        (denying("location", marks=["open_exception"]), ADVERTISER, "open-ended"),
        (denying("location", score=0.7), ADVERTISER, "not sure"),
        (denying("location", purposes=["marketing"]), ADVERTISER, "only about marketing"),
        (denying("location", marks=["qualified"]), PROCESSOR, "those who work for the site"),
        (
            [denying("location"), flow("shared", "generic_personal", recipients=["service_providers"])],
            COUNTER,
            "allows",
        ),
    ],
)
def test_why_a_denial_of_particular_data_is_set_aside(flows, party, reason):
    sending = replace(FRAME, url="http://other.test/pay?lat=48.8584&lon=2.2945")
    findings, [set_aside] = findings_of(reading({"We do not share it.": flows}), [classified(sending, party)])
    assert {each["kind"] for each in findings} == {"gap"}
    assert reason in set_aside["reason"]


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
            "Advertisers set cookies.": [
                flow("shared", "cookies", recipients=["advertisers"]),
                Stance("allows_advertising"),
            ],
        }
    )
    assert found(site, PIXEL, party) == [
        ("collects_denied_data", "location"),
        ("unmentioned_data", "ip_and_device_ids"),
    ]
    assert found(site, FONT, party) == [("unmentioned_data", "ip_and_device_ids")]


def test_one_owner_gets_one_finding():
    parties = [
        classified(pixel(name), ADVERTISER, owner)
        for name, owner in [("a.test", "X"), ("b.test", "X"), ("c.test", None)]
    ]
    findings, _ = findings_of(DENIES_TRACKING, parties)
    assert [each["domains"] for each in findings] == [["a.test", "b.test"], ["c.test"]]


def test_topic_similarity_is_the_share_of_sections_with_a_counterpart():
    cookies, cards, tides = "cookies browser tracking " * 9, "payment card bank " * 9, "moon harbour ferry " * 9
    first, second, third = (Topics(each, "http://a.test") for each in ([cookies, cards], [cookies, tides], [tides]))
    assert [topic_similarity(first, other) for other in (first, second, third)] == [1, 0.5, 0]
    assert topic_similarity(first, Topics(["the and of"], "http://a.test")) is None


def test_terms_are_counted_in_all_their_forms():
    counts = term_counts(["We share, shared and are Sharing with shareholders.", "Nothing is sold."])
    assert (counts["share"], counts["sell"], counts["disclose"]) == (3, 1, 0)
