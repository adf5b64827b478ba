import pytest
from hypothesis import given
from hypothesis import strategies as st
from labelled_readings import flow, labelled_reading

from smallprint.read.answers import privee_grade
from smallprint.read.reading import quoted
from smallprint.read.vocabulary import PRIVEE_QUESTIONS, PURPOSES, RECIPIENTS, TOPICS, TYPES

EMAIL = flow("collected", "contact")
PROMISE = flow("not_shared", "generic_personal")
TO_ADVERTISERS = flow("shared", "online_activities", recipients=["advertisers"])


def reading(*labels):
    return labelled_reading({f"This is sentence number {number}.": [each] for number, each in enumerate(labels)})


@pytest.mark.parametrize(
    ("labels", "grade", "rule"),
    [
        ([EMAIL, "retention_period", PROMISE], "A", "promises_not_to_share"),
        ([EMAIL, flow("not_shared", "contact", marks=["qualified"])], "A", "promises_not_to_share"),
        ([EMAIL, PROMISE, flow("shared", "financial", recipients=["service_providers"])], "A", "promises_not_to_share"),
        ([flow("not_collected", "generic_personal")], "A", "collects_nothing"),
        ([], "B", "no_promise"),
        ([EMAIL, "retention_criteria", "encryption"], "B", "no_promise"),
        ([EMAIL, flow("not_sold", "generic_personal")], "B", "no_promise"),
        ([EMAIL, flow("not_shared", "location")], "B", "no_promise"),
        ([EMAIL, flow("not_shared", "generic_personal", marks=["open_exception"])], "B", "no_promise"),
        ([EMAIL, flow("not_shared", "generic_personal", recipients=["advertisers"])], "B", "no_promise"),
        ([PROMISE, flow("shared", "contact")], "B", "shares"),
        ([EMAIL, flow("sold", "aggregated")], "B", "no_promise"),
        ([PROMISE, TO_ADVERTISERS], "C", "gives_to_advertisers"),
        ([flow("collected", "content", purposes=["ai_training"])], "C", "trains_ai"),
        ([PROMISE, "retention_unlimited"], "C", "keeps_indefinitely"),
        ([PROMISE, flow("sold", "location", marks=["by_choice"])], "D", "sells"),
        ([flow("shared", "precise_location", recipients=["advertisers"])], "D", "sensitive_data_to_advertisers"),
        ([TO_ADVERTISERS, flow("collected", "health", marks=["from_others"])], "D", "profiles_for_advertisers"),
        ([flow("sold", "health")], "E", "sells_sensitive_data"),
        ([flow("sold", "contact", recipients=["data_brokers"])], "E", "sells_to_brokers"),
    ],
)
def test_the_rubric(labels, grade, rule):
    found = reading(*labels)
    assert (found["grade"], found["reasons"][0]["rule"]) == (grade, rule)


def flows(*practices):
    def some(names):
        return st.lists(st.sampled_from(list(names)), max_size=2, unique=True)

    types = st.sampled_from(["generic_personal", *TYPES])
    return st.builds(flow, st.sampled_from(practices), types, recipients=some(RECIPIENTS), purposes=some(PURPOSES))


HARMS = flows("collected", "shared", "sold")
ANYTHING = HARMS | flows("not_collected", "not_shared", "not_sold") | st.sampled_from([PROMISE, *TOPICS])


@given(st.lists(ANYTHING, max_size=4), HARMS)
def test_a_harmful_sentence_never_improves_a_grade(labels, harm):
    assert reading(*labels, harm)["grade"] >= reading(*labels)["grade"]


def test_a_promise_about_one_type_is_not_turned_into_an_a_by_collecting_it():
    promise = flow("not_shared", "location")
    assert reading(promise, flow("collected", "location"))["grade"] >= reading(promise)["grade"]


def test_reasons_and_answers_quote_the_sentence_that_says_it_best():
    plain = "We sell your location."
    found = labelled_reading(
        {"It may be sold.": [flow("sold", "generic_personal")], plain: [flow("sold", ("precise_location", "location"))]}
    )
    assert {quoted(found, each) for each in [*found["reasons"], found["answers"]["sale"]["best"]]} == {plain}
    assert found["shared"] == found["sold"] == ["location", "precise_location", "generic_personal"]


def test_a_doubtful_sale_stands_only_beside_a_sure_one():
    doubtful = flow("sold", "location", score=0.4)
    assert (reading(EMAIL, doubtful)["sold"], reading(EMAIL, doubtful)["grade"]) == ([], "B")
    assert reading(flow("sold", "contact"), doubtful)["sold"] == ["contact", "location"]


def test_not_selling_promises_nothing_about_sharing():
    found = reading(flow("not_sold", "generic_personal"))
    assert (found["denied"], found["not_sold"]) == ([], ["generic_personal"])
    assert found["answers"]["sale"]["stated"] and not found["answers"]["sale"]["value"]
    assert not found["answers"]["ad_disclosure"]["stated"]


@pytest.mark.parametrize(
    ("yes", "expected"), [("000000", "A"), ("100000", "A"), ("110001", "B"), ("111001", "B"), ("111000", "C")]
)
def test_privees_grade(yes, expected):
    answers = {name: {"value": bit == "1"} for name, bit in zip(PRIVEE_QUESTIONS, yes, strict=True)}
    assert privee_grade(answers)["grade"] == expected
