"""The grade, A to E. Each rule of the rubric allows a grade at best, and the worst rule that applies decides.

So a harmful sentence can only lower a grade. Only a denial lifts a policy from B to A. docs/read.md has the rubric.
"""

from collections.abc import Iterable, Sequence

from smallprint.read import predicates
from smallprint.read.reading import Disclosure, Grade, Quote, Reason, Statement, place_of

RUBRIC: dict[str, tuple[Grade, str]] = {
    "sells_sensitive_data": ("E", "Sells sensitive data or precise location"),
    "sells_to_brokers": ("E", "Sells personal data to data brokers or other buyers of data"),
    "sells": ("D", "Sells personal data"),
    "sensitive_data_to_advertisers": ("D", "Gives sensitive data or precise location to advertisers or brokers"),
    "gives_to_brokers": ("D", "Gives personal data to data brokers or other buyers of data"),
    "profiles_for_advertisers": ("D", "Gives data to advertisers, and gathers sensitive and third-party data"),
    "gives_to_advertisers": ("C", "Gives personal data to advertisers"),
    "trains_ai": ("C", "Uses personal data to train AI"),
    "keeps_indefinitely": ("C", "May keep data indefinitely"),
    "collects_sensitive_data": ("B", "Collects sensitive data or precise location"),
    "gets_data_from_others": ("B", "Gets data about you from other sources"),
    "shares": ("B", "Shares personal data beyond its service providers"),
    "uses_for_advertising": ("B", "Uses personal data for advertising"),
    "no_promise": ("B", "Makes no firm promise not to share personal data"),
    "promises_not_to_share": ("A", "Promises not to share personal data"),
    "collects_nothing": ("A", "Says that it collects no personal data"),
}
# A rule is left out of the reasons where one of these says the same and more.
_IMPLIED_BY = {
    "sells": ("sells_to_brokers",),
    "sensitive_data_to_advertisers": ("sells_sensitive_data",),
    "gives_to_brokers": ("sells_to_brokers",),
    "gives_to_advertisers": ("profiles_for_advertisers",),
    "shares": ("sells", "gives_to_brokers", "gives_to_advertisers"),
    "uses_for_advertising": ("gives_to_advertisers",),
}
# Almost no service can run without giving data to these.
_USUAL_RECIPIENTS = {"service_providers", "authorities", "acquirers", "other_users"}
_USUAL_PURPOSES = {"basic_service", "operation_and_security", "legal", "merger"}


def grade_policy(
    statements: Sequence[Statement], disclosures: Sequence[Disclosure], opening: Quote
) -> tuple[Grade, list[Reason]]:
    """`opening` is the policy's first sentence, which is cited where it says nothing at all."""
    harms = {rule: found for rule, found in _harms(statements, disclosures).items() if found}
    shown = {rule: found for rule, found in harms.items() if harms.keys().isdisjoint(_IMPLIED_BY.get(rule, ()))}
    affirmed = list(filter(predicates.is_affirmed, statements))
    rules = shown or {rule: found for rule, found in _firm_denials(statements).items() if found}
    reasons = [
        Reason(rule=rule, grade=RUBRIC[rule][0], text=RUBRIC[rule][1], **place_of(predicates.best_of(found) or opening))
        for rule, found in (rules or {"no_promise": affirmed}).items()
    ]
    return reasons[0]["grade"], reasons


def _harms(
    statements: Sequence[Statement], disclosures: Sequence[Disclosure]
) -> dict[str, Sequence[Statement | Disclosure]]:
    """In the rubric's order."""
    affirmed = [each for each in statements if predicates.is_affirmed(each) and predicates.is_personal(each)]
    sales = list(filter(predicates.is_sale, affirmed))
    to_brokers = list(filter(predicates.goes_to_brokers, affirmed))
    to_advertisers = list(filter(predicates.goes_to_advertisers, affirmed))
    sensitive = list(filter(predicates.is_sensitive, affirmed))
    from_others = list(filter(predicates.comes_from_others, affirmed))
    return {
        "sells_sensitive_data": [each for each in sales if predicates.is_sensitive(each)],
        "sells_to_brokers": [each for each in to_brokers if predicates.is_sale(each)],
        "sells": sales,
        "sensitive_data_to_advertisers": [
            each for each in to_advertisers + to_brokers if predicates.is_sensitive(each)
        ],
        "gives_to_brokers": to_brokers,
        "profiles_for_advertisers": to_advertisers if sensitive and from_others else [],
        "gives_to_advertisers": to_advertisers,
        "trains_ai": [each for each in affirmed if predicates.trains_ai(each)],
        "keeps_indefinitely": [each for each in disclosures if each["topic"] == "retention_unlimited"],
        "collects_sensitive_data": sensitive,
        "gets_data_from_others": from_others,
        "shares": [each for each in affirmed if _is_beyond_the_usual(each)],
        "uses_for_advertising": [each for each in affirmed if "advertising" in each["purposes"]],
    }


def _is_beyond_the_usual(statement: Statement) -> bool:
    recipients, purposes = set(statement["recipients"]), set(statement["purposes"])
    is_usual = recipients <= _USUAL_RECIPIENTS if recipients else bool(purposes) and purposes <= _USUAL_PURPOSES
    return predicates.is_handed_over(statement) and not is_usual and "by_choice" not in statement["marks"]


def _firm_denials(statements: Sequence[Statement]) -> dict[str, Sequence[Statement | Disclosure]]:
    """A denial counts if it is about personal data in general, or covers contact details and all else collected."""
    held = _types(each for each in statements if predicates.is_affirmed(each) and predicates.is_personal(each))
    sharing_denials = [each for each in statements if predicates.is_firm_denial(each, "denied")]
    collection_denials = [each for each in statements if predicates.is_firm_denial(each, "not_collected")]
    covers_all = "generic_personal" in _types(sharing_denials) or held - {"generic_personal"} | {"contact"} <= _types(
        sharing_denials
    )
    return {
        "promises_not_to_share": sharing_denials if covers_all else [],
        "collects_nothing": []
        if held
        else [each for each in collection_denials if each["data_type"] == "generic_personal"],
    }


def _types(statements: Iterable[Statement]) -> set[str]:
    return {each["data_type"] for each in statements}
