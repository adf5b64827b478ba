"""The view of a reading, and the terminal's summary of it."""

import io
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from labelled_readings import flow, labelled_reading, read_by_labels
from rich.console import Console
from shop_policy import DELIVERY, LABELS, PROMISE, SALE, shop_reading

from smallprint.read.documents import parse_document
from smallprint.read.vocabulary import RIGHTS
from smallprint.report import wording
from smallprint.report.reading_page import render_page
from smallprint.report.reading_terminal import print_reading
from smallprint.report.view import view


def answers(reading):
    return {each["name"]: each for each in view(reading)["questions"]}


def rows(reading):
    return {row["data_type"]: row for row in view(reading)["rows"]}


def printed(reading, tosdr_result=None, height=24, **options):
    console = Console(file=io.StringIO(), width=80, height=height)
    print_reading(reading, tosdr_result, console, **options)
    return console.file.getvalue()


def test_each_question_is_answered_with_its_best_sentence_and_not_its_first():
    found = answers(shop_reading())
    assert {name: each["answer"] for name, each in found.items()} == {
        "sale": "Yes",
        "advertisers": "Yes",
        "location": "Advertisers, and others",
        "sensitive_data": "Yes",
        "ai_training": "Yes",
        "retention": "For a stated time",
        "rights": "2 of the usual 8",
    }
    assert found["sale"]["evidence"]["text"] == found["location"]["evidence"]["text"] == SALE
    assert found["location"]["detail"] == "Sold for advertising. It also goes to service providers."
    assert "Adnimbus" in found["advertisers"]["detail"] and found["retention"]["detail"] == "It names 30 days."
    assert json.loads(json.dumps(shown := view(shop_reading()))) == shown


@pytest.mark.parametrize(
    ("labels", "question", "answer", "detail"),
    [
        ([], "sale", "Not mentioned", ""),
        ([flow("not_sold", "generic_personal")], "sale", "No", "does not sell personal information."),
        ([flow("not_sold", "generic_personal", marks=["qualified"])], "sale", "No, with limits", "with exceptions"),
        ([flow("not_sold", "health")], "sale", "No, for some data", "does not sell health data"),
        ([flow("not_sold", "generic_personal")], "advertisers", "Not mentioned", ""),
        ([flow("not_shared", "generic_personal", recipients=["affiliates"])], "advertisers", "Not mentioned", ""),
        ([flow("not_collected", "location")], "location", "Nobody", "does not collect location"),
        ([flow("not_collected", "precise_location")], "location", "Nobody is named", "precise location"),
        (
            [flow("collected", "location"), flow("shared", "generic_personal", recipients=["partners"])],
            "location",
            "The company, at least",
            "goes to partners",
        ),
        ([flow("collected", "location")], "location", "The company, at least", "a sentence that does not say why"),
        (["right_of_access", "right_to_delete"], "rights", "2 of the usual 8", "To see it, delete it."),
        ([name for name in RIGHTS if name != "right_to_object"], "rights", "7 of the usual 8", "Not found: to object."),
        ([flow("not_collected", "health")], "sensitive_data", "No, for some data", "health data"),
        ([flow("collected", "health", marks=["by_choice"])], "sensitive_data", "Only if you choose", "Health"),
        (["no_ai_training"], "ai_training", "No", ""),
        (["retention_unlimited", "retention_criteria"], "retention", "Some of it indefinitely", ""),
    ],
)
def test_an_answer_claims_no_more_than_the_policy_says(labels, question, answer, detail):
    found = answers(labelled_reading({"We say this.": labels}))[question]
    assert found["answer"] == answer and detail in found["detail"]
    assert (found["evidence"] is None) == (answer == "Not mentioned")


@pytest.mark.parametrize(
    ("practice", "recipient", "answer"),
    [("shared", "partners", "Other users"), ("shared", "advertisers", "Advertisers"), ("sold", "partners", "Partners")],
)
def test_location_goes_first_to_buyers_and_advertisers_and_else_to_those_named_most(practice, recipient, answer):
    often = {f"Players see it {when}.": [flow("shared", "location", recipients=["other_users"])] for when in "AB"}
    reading = labelled_reading(often | {"They get it.": [flow(practice, "location", recipients=[recipient])]})
    assert answers(reading)["location"]["answer"].startswith(answer)


def test_a_list_of_names_that_have_their_own_and_can_be_told_apart():
    assert wording.listed(["location", "messages"]) == "location and messages"
    assert wording.listed(["data brokers and buyers", "partners"]) == "data brokers and buyers, and partners"
    assert wording.few(["cookies and trackers", "location", "messages"], 1) == "cookies and trackers, and 2 more"


def test_a_repeated_sentence_is_quoted_once_and_a_conflict_is_not_called_certain():
    labels = {
        "We do not store your card.": [flow("not_collected", "financial")],
        "We never see your bank account.": [flow("not_collected", "financial")],
        "We keep your billing address.": [flow("collected", "financial")],
    }
    reading = read_by_labels(parse_document("\n\n".join([*labels, *labels]), "policy.md"), labels)
    row = rows(reading)["financial"]
    assert (len(reading["statements"]), len(row["cells"][0]["evidence"]), len(row["denials"])) == (6, 1, 2)
    assert " ".join(printed(reading, everything=True).split()).count(wording.CONFLICT) == 1
    assert "not collected: possible conflict" in render_page(reading)


def test_a_quote_shows_that_words_are_left_out_after_its_introduction():
    document = parse_document("We collect:\n\n- Your name. We also note your town.\n- More.", "policy.md")
    reading = read_by_labels(document, {"We also note your town.": [flow("collected", ("location", "town"))]})
    assert answers(reading)["location"]["evidence"]["lead"] == "We collect: …"


def test_a_cell_has_its_own_sentences_purposes_and_names_and_vague_types_come_last():
    found = rows(shop_reading())
    assert list(found)[-1] == "generic_personal"
    assert [
        (cell["column"], cell["is_sold"], [(each["text"], each["note"]) for each in cell["evidence"]])
        for cell in found["location"]["cells"]
    ] == [
        ("advertisers", True, [(SALE, "Sold for advertising. Names Adnimbus.")]),
        ("service_providers", False, [(DELIVERY, "Shared for the service itself.")]),
    ]


def test_an_item_is_quoted_with_its_introduction_and_a_row_with_its_header():
    found = rows(shop_reading())
    assert found["generic_personal"]["cells"][0]["evidence"][0]["lead"] == "We disclose personal information to:"
    assert (
        found["purchases"]["cells"][0]["evidence"][0]["text"] == "Data: Purchases · Shared: Yes · With whom: Affiliates"
    )


def test_a_denial_shows_its_limits_and_only_what_lies_within_them_conflicts():
    found = rows(shop_reading())
    (broken,), (kept,) = found["generic_personal"]["denials"], found["health"]["denials"]
    assert (broken["text"], broken["evidence"]["text"]) == ("Says it does not sell this, with exceptions", PROMISE)
    assert broken["conflict"]["text"] == SALE
    assert (kept["text"], kept["conflict"]) == ("Says it does not share this with advertisers", None)
    for recipient, conflicts in (("service_providers", False), ("advertisers", True)):
        reading = labelled_reading(
            {
                "Never to advertisers.": [flow("not_shared", "location", recipients=["advertisers"])],
                "We pass it on.": [flow("shared", "precise_location", recipients=[recipient])],
            }
        )
        assert bool(rows(reading)["location"]["denials"][0]["conflict"]) == conflicts


@given(st.integers(0, 35), st.integers(0, 20))
def test_a_long_sentence_is_shortened_but_keeps_its_opening_and_its_data(before, after):
    sentence = f"We sell {'much and ' * before}your location{' and more' * after}."
    quote = answers(labelled_reading({sentence: [flow("sold", ("location", "location"))]}))["sale"]["evidence"]
    assert quote["text"].startswith("We sell") and len(quote["text"]) < 270
    assert [piece["text"] for piece in quote["pieces"] if piece["style"] == "key"] == ["location"]
    assert (quote["text"] == sentence) != ("…" in quote["text"])


@pytest.mark.parametrize(
    ("source", "shown"),
    [
        ("/home/ann/clients/policy.md", "policy.md"),
        ("C:\\Users\\ann\\policy.md", "policy.md"),
        ("https://ann:secret@shop.example/privacy", "https://shop.example/privacy"),
    ],
)
def test_a_report_holds_no_local_path_or_password(source, shown):
    page = render_page(shop_reading(source))
    assert f">{shown} · " in page and source not in page


def test_the_terminal_summary_fits_one_screen_and_all_gives_the_rest():
    reading = shop_reading()
    points = [{"title": f"Point {number}", "classification": "bad"} for number in range(60)]
    rating = {"name": "Shop", "grade": "D", "comprehensive": True, "points": points, "url": "", "credit": "By them."}
    tosdr_result = {"status": "found", "rating": rating}
    summary = printed(reading, tosdr_result)
    assert len(summary.splitlines()) <= 24
    assert summary.index("Grade E") < summary.index("Who gets your location? Advertisers") < summary.index("ToS;DR")
    everything = " ".join(printed(reading, tosdr_result, everything=True).split())
    assert all(sentence in everything for sentence in LABELS if "|" not in sentence) and "Point 59" in everything


def test_the_terminal_summary_cuts_only_what_its_screen_has_no_room_for():
    sale = f"We sell, {'as we see fit and ' * 8}for money, your location{' and more' * 5}."
    reading = labelled_reading(LABELS | {sale: [flow("sold", ("location", "your location"), score=2.0)]})
    tall, low = printed(reading, height=60), printed(reading, height=22)
    assert sale in " ".join(tall.split()) and "…" not in tall
    assert len(low.splitlines()) < 22 and "for money, your location" in low and "We sell, as" not in low
    assert all(each["text"] in tall for each in reading["reasons"]) and "more reasons" in low


def test_the_page_says_that_a_model_read_it_before_the_policy_begins():
    page = render_page(shop_reading())
    assert page.index(wording.CAVEAT) < page.index('id="sharing"')


def test_what_could_not_be_read_is_shown():
    reading = shop_reading() | {"notes": ["Page 3 is a picture."]}
    assert all("Page 3 is a picture." in text for text in (printed(reading), render_page(reading)))
