"""The rules are tried on given findings, and then the plainest cases on the shipped model."""

import pytest
from labelled_readings import LabelledReader, flow

from smallprint.read.documents import NotAPolicy, parse_document

COLLECTS = "We collect your email address when you sign up."
DELETES = "We delete it 30 days after you close your account."
PROMISE = "We never share your email address."
NOTHING = "This app does not collect any personal data."
TRACKS = "We and our partners use cookies and device identifiers to show you personalised ads."
LOCATES = "With your permission, we and our partners may use precise geolocation data."
VAGUE = "This policy explains how we collect and share your personal information."
SELLS = "We sell your location to data brokers."
MERGES = "If we are bought, your data goes to the buyer."
ITEMS = [f"- {name} address" for name in ("home", "work", "term", "email", "billing", "delivery", "former", "other")]
SECTIONS = ["Device information", "Your location"]
REPORTS = ["Many apps collect location data, a study found.", "Brokers sell it to advertisers."]
READER = LabelledReader(
    {
        COLLECTS: [flow("collected", "contact")],
        DELETES: ["retention_period"],
        PROMISE: [flow("not_shared", "contact")],
        NOTHING: [flow("not_collected", "generic_personal")],
        TRACKS: [flow("collected", "cookies"), flow("shared", "cookies", "ip_and_device_ids")],
        LOCATES: [flow("shared", "precise_location")],
        VAGUE: [flow("collected", "generic_personal"), flow("shared", "generic_personal")],
        SELLS: [flow("sold", "location")],
        MERGES: [flow("shared", "generic_personal", recipients=["acquirers"])],
        **{item.removeprefix("- "): [flow("shared", "contact")] for item in ITEMS},
        "Unsubscribe at any time.": ["right_to_object"],
        SECTIONS[0]: [flow("collected", "computer_information")],
        SECTIONS[1]: [flow("collected", "location")],
        REPORTS[0]: [flow("collected", "location")],
        REPORTS[1]: [flow("sold", "location")],
    }
)
TITLE = "# Privacy policy"
TERMS = ["# Terms of Service", *["The site comes with no warranty, and we are not liable for any damages."] * 20]
RECIPE = ["Warm the oven, then fold the flour into the butter until the dough is smooth."] * 20

POLICIES = {
    "modest": [TITLE, COLLECTS, DELETES, PROMISE],
    "without a title": [COLLECTS, PROMISE, "Write to us with any questions."],
    "of one sentence": [TITLE, COLLECTS],
    "on one line with its title": [f"Privacy policy. {COLLECTS}"],
    "that collects nothing": [NOTHING],
    "below a link to sign in": ["Sign in", COLLECTS, DELETES, PROMISE],
    "only about tracking": [TITLE, TRACKS, LOCATES],
    "about tracking, with a sale and no title": [TRACKS, SELLS],
    "about tracking, under a longer title": ["# Acme privacy and security policies", TRACKS, LOCATES],
    "about tracking, under a list of subjects": ["# Privacy, security, and accessibility policies", TRACKS, LOCATES],
    "mostly about tracking, with no title": [*[TRACKS, LOCATES] * 4, MERGES, DELETES],
    "with a long list and an unusual title": ["# Our commitment", COLLECTS, "\n".join(ITEMS)],
    "about cookies": ["# Cookie policy", TRACKS, LOCATES],
    "that says little under its title": [TITLE, *RECIPE[:5], COLLECTS],
    "after terms": [*TERMS, TITLE, COLLECTS, TRACKS, LOCATES, PROMISE],
    "within terms, with no title": [*TERMS * 4, *[COLLECTS, TRACKS, PROMISE, DELETES] * 4, *TERMS],
}
OTHERS = {
    "a promise beside a form": ([f"See our privacy policy. {PROMISE}"], "no privacy policy"),
    "a wall with buttons": (["# We value your privacy", TRACKS, LOCATES, "Accept all", "Options"], "cookie wall"),
    "a wall without buttons": ([TRACKS, LOCATES], "cookie wall"),
    "a wall that links to the policy": ([TRACKS, "Privacy policy", LOCATES], "cookie wall"),
    "a wall under the policy's title": ([TITLE, TRACKS, "Options Accept all"], "cookie wall"),
    "a newsletter's two lines": ([PROMISE, "Unsubscribe at any time."], "no privacy policy"),
    "headings without their sections": ([TITLE, *(f"## {text}" for text in SECTIONS)], "no privacy policy"),
    "terms under the policy's title": ([TITLE, *TERMS[1:], COLLECTS, LOCATES, PROMISE], "terms of service"),
    "a newsletter's line": (["# Newsletter", "Get our recipes every Friday.", PROMISE], "no privacy policy"),
    "a stub": ([TITLE, VAGUE], "no privacy policy"),
    "an empty stub": ([TITLE, "Our policy has moved."], "no privacy policy"),
    "terms": ([*TERMS, TITLE, COLLECTS, DELETES], "terms of service"),
    "a page with a form": ([*RECIPE, COLLECTS, PROMISE], "no privacy policy"),
    "an article": (["# A new privacy policy lets apps sell what they know", *REPORTS], "no privacy policy"),
    "a login page": (["# Sign in", "Welcome back.", "Type your password.", PROMISE], "login page"),
}


def read(reader, paragraphs):
    return reader.read(parse_document("\n\n".join(paragraphs), "saved.md"))


@pytest.mark.parametrize("name", POLICIES)
def test_a_policy_is_read(name):
    assert read(READER, POLICIES[name])["statements"]


@pytest.mark.parametrize("name", OTHERS)
def test_what_is_no_policy_is_refused_with_its_cause(name):
    paragraphs, cause = OTHERS[name]
    with pytest.raises(NotAPolicy, match=rf"^saved\.md: .*{cause}"):
        read(READER, paragraphs)


def test_a_page_s_title_does_not_make_a_policy_of_one_line():
    with pytest.raises(NotAPolicy, match="no privacy policy"):
        READER.read(parse_document(f"<html><title>Privacy Policy | Acme</title><p>{PROMISE}", "saved.html"))


def test_the_shipped_model_tells_the_plainest_cases_apart(reader):
    for name in ("modest", "of one sentence"):
        assert "contact" in read(reader, POLICIES[name])["collected"]
    for name in ("a wall with buttons", "a newsletter's line", "terms"):
        with pytest.raises(NotAPolicy, match=OTHERS[name][1]):
            read(reader, OTHERS[name][0])


def test_a_policy_that_is_mostly_a_list_of_data_is_read(reader):
    types = ["Email address", "Phone number", "IP address", "Precise location", "Credit card number", "Date of birth"]
    items = "\n".join(f"- {name}" for name in types)
    text = f"Privacy at Quillby\n\nThis privacy policy applies to Quillby.\n\nQuillby collects:\n{items}"
    assert "contact" in reader.read(parse_document(text, "policy"))["collected"]
