import pytest
from hypothesis import given
from hypothesis import strategies as st

from smallprint.read.denials import denials
from smallprint.read.lexicon import types_in

WORDS = "we do not never no sell share it cookies , ; but is location ("


def denied(sentence, practice="denied", **context):
    return sorted({name for each in denials(sentence, **context) if each.practice == practice for name in each.types})


@pytest.mark.parametrize(
    ("sentence", "types"),
    [
        ("We do not sell your location.", ["location"]),
        ("WE DON\u2019T SELL, RENT OR OTHERWISE SHARE YOUR EMAIL ADDRESS OR GPS DATA.", ["contact", "location"]),
        ("Your health data is never disclosed to anyone.", ["health"]),
        ("We collect your location, but we will never pass it on to advertisers.", ["location"]),
        ("We never share your phone number, but we do share your location.", ["contact"]),
        ("No payment details are shared with our partners.", ["financial"]),
        ("We share no personal information.", ["generic_personal"]),
        ("Your location never leaves our servers.", ["location"]),
        ("We do not allow third parties to track you on our site.", ["cookies"]),
        ("There are no ads or third-party trackers here.", ["cookies"]),
        ("Advertisers do not collect your name.", ["contact"]),
        ("We no longer share your location.", ["location"]),
        ("Neither we nor our partners sell your health information.", ["health"]),
        ("We do not sell your location or that of your children.", ["location"]),
        ("Advertisers never learn your age or gender.", ["demographic"]),
        ("We prohibit third parties from tracking our visitors.", ["cookies"]),
        ("No outside company is told that you were here.", ["online_activities"]),
        ("Your name and email address stay with us.", ["contact"]),
        ("We do not allow third parties to use cookies on our site.", ["cookies"]),
        ("Please note that we do not share contact information.", ["contact"]),
    ],
)
def test_a_denial_names_its_types(sentence, types):
    assert denied(sentence) == types


@pytest.mark.parametrize(
    "sentence",
    [
        "We share your location with advertisers.",
        "If you do not provide your email address, we cannot reply.",
        "Do not share your password with anyone.",
        "Click Do Not Sell My Personal Information to opt out.",
        "We do not respond to do not track signals.",
        "We do not have access to or control over the cookies of advertisers.",
        "We do not knowingly collect or share personal information from children under 13.",
        "We cannot guarantee that your information will never be disclosed.",
        "We are not responsible for the tracking practices of third parties.",
        "Our analytics provider is not allowed to use the data for its own purposes.",
        "Blocking third-party cookies will not affect the site.",
        "You may ask us not to share your location.",
        "We not only collect your location, we sell it.",
    ],
)
def test_other_negations_promise_nothing(sentence):
    assert denials(sentence) == []


def test_not_collecting_is_kept_apart_from_not_sharing():
    sentence = "We do not use cookies to store your name."
    assert (denied(sentence), denied(sentence, "not_collected")) == ([], ["contact"])


def test_it_and_a_list_supply_the_type():
    assert denied("We never share it.", before="The app records your heart rate.") == ["health"]
    assert denied("We never share:", listed="\nyour location\nyour date of birth") == ["demographic", "location"]


@pytest.mark.parametrize(
    ("sentence", "qualified"),
    [
        ("We do not share your location with anyone.", False),
        ("We do not sell or share your location for any purpose.", False),
        ("We do not sell your location.", True),
        ("We do not share your location except with couriers.", True),
        ("We do not share your location for their own marketing purposes.", True),
    ],
)
def test_a_denial_with_limits_is_marked(sentence, qualified):
    assert [each.qualified for each in denials(sentence)] == [qualified]


def test_non_personal_information_and_a_domain_name_are_not_personal():
    assert types_in("We log non-personal information, such as the domain name.") == []


@given(st.lists(st.sampled_from(WORDS.split())))
def test_a_denial_lies_within_its_sentence(words):
    sentence = " ".join(words)
    assert all(0 <= each.start < each.end <= len(sentence) for each in denials(sentence))
