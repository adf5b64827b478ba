import pytest
from loopback import serving
from tosdr_stand_in import ToSDR

from smallprint.web.tosdr import API_VARIABLE, look_up


@pytest.fixture(autouse=True)
def asked(monkeypatch):
    ToSDR.asked.clear()
    with serving(ToSDR) as address:
        monkeypatch.setenv(API_VARIABLE, address)
        yield ToSDR.asked


def test_a_service_is_matched_by_domain_and_only_the_domain_is_sent(asked):
    rating = look_up("https://ann:secret@eu.shop.example/privacy?user=ann")["rating"]
    assert (rating["name"], rating["grade"]) == ("Example Shop", "D")
    assert [point["classification"] for point in rating["points"]] == ["bad", "good"]
    assert "CC BY-SA" in rating["credit"]
    assert asked == ["/search/v5/?query=shop.example", "/service/v3/?id=2"]


def test_the_most_specific_entry_wins_and_may_have_no_grade():
    rating = look_up("forum.shop.example")["rating"]
    assert (rating["name"], rating["grade"], rating["comprehensive"]) == ("Example Shop's forum", None, False)


@pytest.mark.parametrize(
    ("site", "status"),
    [
        ("hop.example", "not_found"),
        ("busy.example", "rate_limited"),
        ("down.example", "unavailable"),
        ("garbled.example", "unavailable"),
    ],
)
def test_no_rating_is_an_answer_and_not_an_error(site, status):
    tosdr_result = look_up(site)
    assert tosdr_result["status"] == status and "ToS;DR" in tosdr_result["message"] and "rating" not in tosdr_result


@pytest.mark.parametrize("site", ["", "intranet", "http://10.0.0.5/privacy", "http://app.localhost/"])
def test_a_private_name_is_not_sent(asked, site):
    assert look_up(site)["status"] == "not_found" and not asked
