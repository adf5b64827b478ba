import pytest

from smallprint.audit.claims import about_visitors
from smallprint.read.documents import parse_document

VISITORS = "# Privacy policy\n\n## Visitors\n\nWe collect your IP address and your location when a page loads."


@pytest.mark.parametrize(
    "more",
    [
        "## Merchants\n\nThe law makes us check.\n\nWe collect a passport number and a date of birth.",
        "Paying customers also give us a card number. We also collect a date of birth.",
        "Our tag has no access to your name or email address, and we make no guesses about your age.",
    ],
)
def test_only_what_a_party_takes_from_visitors_counts(reader, more):
    reading = reader.read(parse_document(f"{VISITORS}\n\n{more}", "policy.md"))
    particular = {each["data_type"] for each in about_visitors(reading)} - {"online_activities", "computer_information"}
    assert particular == {"ip_and_device_ids", "location"}
