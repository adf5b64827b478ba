"""A reading's questions, as predicates over its statements and disclosures, and Privee's grade from six of them."""

from collections.abc import Callable, Sequence

from smallprint.read import predicates
from smallprint.read.reading import Answer, Disclosure, Privee, Statement, place_of
from smallprint.read.vocabulary import PRIVEE_QUESTIONS, SAFEGUARDS

Test = Callable[[Statement], bool]

# Privee does not count these as personal information.
_ANONYMOUS_TYPES = ("aggregated", "other", "cookies", "computer_information")
_IDENTIFYING_TYPES = ("generic_personal", "contact")


def _collects(each: Statement) -> bool:
    return each["practice"] == "collected" and each["data_type"] not in _ANONYMOUS_TYPES


def _combines(each: Statement) -> bool:
    """What users bring along themselves, as by signing in with another account, is no profiling."""
    is_brought = each["data_type"] == "social_media" or "by_choice" in each["marks"]
    return predicates.comes_from_others(each) and not is_brought


def _tracks_for_ads(each: Statement) -> bool:
    is_for_ads = "advertisers" in each["recipients"] or "advertising" in each["purposes"]
    return predicates.is_affirmed(each) and predicates.is_tracking(each) and is_for_ads


def _discloses_to_advertisers(each: Statement) -> bool:
    """Privee asks about data that identifies a person. What trackers gather is the question before."""
    identifies = not predicates.is_tracking(each) and each["data_type"] not in _ANONYMOUS_TYPES
    return identifies and (predicates.goes_to_advertisers(each) or predicates.goes_to_brokers(each))


def _denies_tracking(each: Statement) -> bool:
    return each["practice"] in ("denied", "not_collected") and each["data_type"] in ("cookies", "online_activities")


def _denies_disclosure(each: Statement) -> bool:
    covers_advertisers = not each["recipients"] or "advertisers" in each["recipients"]
    return each["practice"] == "denied" and each["data_type"] in _IDENTIFYING_TYPES and covers_advertisers


def answer_questions(statements: Sequence[Statement], disclosures: Sequence[Disclosure]) -> dict[str, Answer]:
    def stating(test: Test) -> list[Statement]:
        return list(filter(test, statements))

    def disclosing(*topics: str) -> list[Disclosure]:
        return [each for each in disclosures if each["topic"] in topics]

    not_collected = stating(lambda each: each["practice"] == "not_collected")
    return {
        "collection": _answer(
            stating(_collects), [each for each in not_collected if each["data_type"] in _IDENTIFYING_TYPES]
        ),
        "profiling": _answer(stating(_combines), []),
        "ad_tracking": _answer(stating(_tracks_for_ads), stating(_denies_tracking)),
        "ad_disclosure": _answer(stating(_discloses_to_advertisers), stating(_denies_disclosure)),
        "limited_retention": _answer(
            disclosing("retention_period", "retention_criteria"), disclosing("retention_unlimited")
        ),
        "encryption": _answer(disclosing("encryption"), []),
        "sale": _answer(stating(predicates.is_sale), stating(lambda each: each["practice"] == "not_sold")),
        "sensitive_data": _answer(
            stating(lambda each: predicates.is_affirmed(each) and predicates.is_sensitive(each)),
            [each for each in not_collected if predicates.is_sensitive(each)],
        ),
        "ai_training": _answer(stating(predicates.trains_ai), disclosing("no_ai_training")),
    }


def _answer(yes: Sequence[Statement | Disclosure], no: Sequence[Statement | Disclosure]) -> Answer:
    """One sentence that allows a practice outweighs any that deny it."""
    best = predicates.best_of(yes or no)
    return {
        "value": bool(yes),
        "stated": best is not None,
        "evidence": sorted({each["segment"] for each in yes or no}),
        "best": place_of(best) if best else None,
    }


def answer_text(answer: Answer) -> str:
    return "yes" if answer["value"] else "no" if answer["stated"] else "not mentioned"


def privee_grade(answers: dict[str, Answer]) -> Privee:
    values = {question: answers[question]["value"] for question in PRIVEE_QUESTIONS}
    points = sum(int(value) if question in SAFEGUARDS else -1 if value else 1 for question, value in values.items())
    return {"grade": "A" if points > 1 else "C" if points < -1 else "B", "points": points}
