"""What a statement amounts to. The answers, the grade and the reports all ask through these."""

from collections.abc import Iterable
from typing import TypeVar

from smallprint.read.reading import Disclosure, Practice, Statement
from smallprint.read.vocabulary import DENIALS, PURPOSES, SENSITIVE_TYPES, TYPES, VAGUE_TYPES

Finding = TypeVar("Finding", bound=Statement | Disclosure)

TRACKING_TYPES = ("cookies", "online_activities", "ip_and_device_ids")
# A sentence of this many characters is as long as a reader takes in at a glance.
_GLANCE = 300


def is_personal(statement: Statement) -> bool:
    return TYPES[statement["data_type"]].personal


def is_sensitive(statement: Statement) -> bool:
    return statement["data_type"] in SENSITIVE_TYPES


def is_affirmed(statement: Statement) -> bool:
    return statement["practice"] not in DENIALS


def is_handed_over(statement: Statement) -> bool:
    return statement["practice"] in ("shared", "sold") and is_personal(statement)


def is_sale(statement: Statement) -> bool:
    return statement["practice"] == "sold" and is_personal(statement)


def goes_to_brokers(statement: Statement) -> bool:
    return is_handed_over(statement) and "data_brokers" in statement["recipients"]


def goes_to_advertisers(statement: Statement) -> bool:
    """To advertisers by name, or for advertising to others than those who work for the company."""
    recipients = set(statement["recipients"])
    is_for_ads = "advertising" in statement["purposes"] and (not recipients or "partners" in recipients)
    return is_handed_over(statement) and ("advertisers" in recipients or is_for_ads)


def is_tracking(statement: Statement) -> bool:
    return statement["data_type"] in TRACKING_TYPES


def trains_ai(statement: Statement) -> bool:
    return is_affirmed(statement) and "ai_training" in statement["purposes"]


def comes_from_others(statement: Statement) -> bool:
    return statement["practice"] == "collected" and "from_others" in statement["marks"] and is_personal(statement)


def is_firm_denial(statement: Statement, practice: Practice) -> bool:
    """A denial that is limited to no recipient or purpose, and has at most a narrow exception."""
    is_limited = statement["recipients"] or statement["purposes"] or "open_exception" in statement["marks"]
    return statement["practice"] == practice and not is_limited


def purposes_of(statements: Iterable[Statement], *practices: Practice) -> list[str]:
    given = {purpose for each in statements if each["practice"] in practices for purpose in each["purposes"]}
    return [purpose for purpose in PURPOSES if purpose in given]


def merit(finding: Statement | Disclosure) -> float:
    """How well it serves as a quote: sure, short, and naming its data itself, so that it can be understood alone."""
    length = max(finding["end"] - finding["start"], _GLANCE)
    is_particular = finding.get("data_type") not in VAGUE_TYPES
    return finding["score"] + 0.2 * bool(finding["spans"]) + 0.05 * is_particular + 0.2 * _GLANCE / length


def best_of(findings: Iterable[Finding]) -> Finding | None:
    return max(findings, key=merit, default=None)
