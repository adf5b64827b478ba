"""The rules are tried on given stances, and then plain policies on the shipped model."""

import pytest
from audit_parts import classified, found, pixel, reading
from labelled_readings import Stance, flow

from smallprint.audit.findings import findings_of
from smallprint.audit.traffic.visit import Exchange
from smallprint.read.documents import parse_document

ADS, COUNTER = (Exchange(f"https://{host}/a.js", kind="script") for host in ("doubleclick.net", "google-analytics.com"))
DISCLOSED, UNDISCLOSED, DENIED = [], [("undisclosed_tracker",)], [("tracker_despite_denial",)]
NO_SHARING = Stance("denies_sharing")
TO_ADVERTISERS = flow("shared", "cookies", recipients=["advertisers"])


def saying(*sentences):
    return reading({f"This is sentence {number}.": each for number, each in enumerate(sentences)})


@pytest.mark.parametrize(
    ("sentences", "advertising", "analytics"),
    [
        ([flow("collected", "cookies", purposes=["advertising"])], UNDISCLOSED, UNDISCLOSED),
        ([Stance("allows_advertising")], DISCLOSED, UNDISCLOSED),
        ([Stance("allows_analytics")], UNDISCLOSED, DISCLOSED),
        ([Stance("allows_vendors"), Stance("allows_anyone")], UNDISCLOSED, UNDISCLOSED),
        ([TO_ADVERTISERS], UNDISCLOSED, UNDISCLOSED),
        ([Stance("allows_advertising", 0.5)], UNDISCLOSED, UNDISCLOSED),
        ([Stance("allows_advertising", 0.5), Stance("allows_analytics", 0.5), TO_ADVERTISERS], DISCLOSED, UNDISCLOSED),
        ([Stance("denies_advertising")], DENIED, UNDISCLOSED),
        ([Stance("denies_analytics")], UNDISCLOSED, DENIED),
        ([NO_SHARING], DENIED, DENIED),
        ([[Stance("denies_advertising"), Stance("allows_advertising", 0.4)], TO_ADVERTISERS], DENIED, UNDISCLOSED),
        ([Stance("allows_advertising", 0.5), TO_ADVERTISERS | {"score": 0.5}], UNDISCLOSED, UNDISCLOSED),
        ([Stance("denies_sharing", 0.6)], UNDISCLOSED, UNDISCLOSED),
        ([flow("not_shared", "generic_personal")], UNDISCLOSED, UNDISCLOSED),
        ([NO_SHARING, Stance("allows_advertising")], DISCLOSED, DENIED),
        ([NO_SHARING, Stance("allows_vendors")], DENIED, UNDISCLOSED),
        ([NO_SHARING, Stance("allows_vendors", 0.5)], DENIED, DENIED),
        ([NO_SHARING, Stance("allows_anyone")], UNDISCLOSED, UNDISCLOSED),
        ([Stance("denies_advertising"), Stance("denies_analytics"), Stance("allows_anyone")], DENIED, DENIED),
    ],
)
def test_what_a_policy_s_stances_make_of_each_kind_of_tracker(sentences, advertising, analytics):
    site = saying(*sentences)
    assert [found(site, ADS), found(site, COUNTER)] == [advertising, analytics]


@pytest.mark.parametrize(
    ("sentence", "said", "expected"),
    [
        ("We use Google Analytics.", flow("shared", "cookies", names=["Google Analytics"]), DISCLOSED),
        ("Google hosts our mail.", flow("shared", "messages", names=["Google"], purposes=["basic_service"]), DENIED),
        ("Google's store counts installs.", flow("shared", "aggregated", names=["Google"]), DENIED),
    ],
)
def test_a_flow_that_names_the_tracker_discloses_it(sentence, said, expected):
    assert found(reading({"We share nothing.": NO_SHARING, sentence: said}), COUNTER) == expected


def test_a_tracker_of_unknown_purpose_breaks_a_promise_only_if_both_kinds_are_ruled_out():
    unknown, no_ads = pixel("other.test"), Stance("denies_advertising")
    assert found(saying(no_ads, Stance("denies_analytics")), unknown) == DENIED
    assert found(saying(Stance("allows_analytics")), unknown) == DISCLOSED
    [finding], [set_aside] = findings_of(saying(no_ads), [classified(unknown)])
    assert (finding["rule"], set_aside["reason"]) == ("undisclosed_tracker", "it only rules out advertising")
    _, [set_aside] = findings_of(saying(NO_SHARING, Stance("allows_vendors")), [classified(unknown)])
    assert set_aside["because"] == "This is sentence 1."


def test_sharing_with_consent_does_not_excuse_a_tracker_before_it():
    site = saying(NO_SHARING, [TO_ADVERTISERS | {"marks": ["by_choice"]}, Stance("allows_advertising")])
    assert [found(site, ADS, consent=each) for each in ("before", "accepted", None)] == [DENIED, DISCLOSED, DISCLOSED]


def test_a_denial_that_is_set_aside_has_its_reason():
    site = reading(
        {
            "We share nothing without consent.": [
                flow("not_shared", "generic_personal", marks=["qualified"]),
                NO_SHARING,
            ],
            "We allow no analytics.": Stance("denies_analytics"),
            "Counto counts visits.": Stance("allows_analytics"),
            "We never sell data.": flow("not_sold", "generic_personal"),
            "We never share what donors tell us.": flow("not_shared", "generic_personal"),
        }
    )
    assert found(site, ADS) == DENIED
    _, set_aside = findings_of(site, [classified(each, consent="accepted") for each in (ADS, COUNTER)])
    assert {each["denial"]: (each["reason"], each["because"]) for each in set_aside} == {
        "We share nothing without consent.": ("it has an exception, and the party was loaded only after consent", None),
        "We allow no analytics.": ("the policy also allows for this", "Counto counts visits."),
        "We never sell data.": ("it only promises not to sell", None),
        "We never share what donors tell us.": (
            "the model does not take it to rule out this tracker on an ordinary visit",
            None,
        ),
    }


@pytest.mark.parametrize(
    ("sentence", "advertising", "analytics"),
    [
        ("We do not allow third parties to track you.", DENIED, DENIED),
        ("We don't track you.", DENIED, DENIED),
        ("We do not share your data without your consent.", DENIED, DENIED),
        ("We use an analytics provider, but we do not share your data with advertisers.", DENIED, DISCLOSED),
        ("We never share your personal information with third parties.", DENIED, DENIED),
        ("We do not share your personal information with advertisers.", DENIED, UNDISCLOSED),
        ("We do not share personal information except as described in this policy.", UNDISCLOSED, UNDISCLOSED),
        ("We never share the details that you give on our donation pages.", UNDISCLOSED, UNDISCLOSED),
        ("We never share your email address.", UNDISCLOSED, UNDISCLOSED),
        ("We do not sell your personal information.", UNDISCLOSED, UNDISCLOSED),
        ("Advertising networks set cookies on our pages to show you relevant ads.", DISCLOSED, UNDISCLOSED),
        ("An analytics company collects the pages that you visit, to give us statistics.", UNDISCLOSED, DISCLOSED),
    ],
)
def test_the_shipped_model_on_plain_policies(reader, sentence, advertising, analytics):
    opening = "We collect your email address when you sign up. We delete it when you close your account."
    site = reader.read(parse_document(f"# Privacy policy\n\n{opening}\n\n{sentence}", "policy.md"))
    assert [found(site, ADS), found(site, COUNTER)] == [advertising, analytics]
