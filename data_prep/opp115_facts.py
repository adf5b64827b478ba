"""What one of OPP-115's annotated practices says, as named facts."""

from collections.abc import Iterator
from typing import Any

# Each attribute has a value, and mostly the words that the annotator selected for it.
Attributes = dict[str, dict[str, Any]]
# A fact's name, and the attribute whose words show it.
Facts = Iterator[tuple[str, dict[str, Any]]]

_FIRST_PARTY, _THIRD_PARTY = "First Party Collection/Use", "Third Party Sharing/Collection"
_DATA_TYPES = {
    "computer information": "computer_information",
    "contact": "contact",
    "cookies and tracking elements": "cookies",
    "demographic": "demographic",
    "financial": "financial",
    "generic personal information": "generic_personal",
    "health": "health",
    "ip address and device ids": "ip_and_device_ids",
    "location": "location",
    "other": "other",
    "personal identifier": "personal_identifier",
    "social media data": "social_media",
    "survey data": "survey",
    "unspecified": "unspecified",
    "user profile": "user_profile",
    "user online activities": "online_activities",
}
_PURPOSES = {
    "additional service/feature": "additional_service",
    "advertising": "advertising",
    "analytics/research": "analytics",
    "basic service/feature": "basic_service",
    "legal requirement": "legal",
    "marketing": "marketing",
    "merger/acquisition": "merger",
    "personalization/customization": "personalisation",
    "service operation and security": "operation_and_security",
}
# What a practice says of its data type, by category and Does/Does Not. The `shared` task's labels carry no prefix.
_PREFIXES = {
    (_THIRD_PARTY, "Does"): "",
    (_THIRD_PARTY, "Does Not"): "not_shared:",
    (_FIRST_PARTY, "Does"): "collected:",
    (_FIRST_PARTY, "Does Not"): "not_collected:",
}
_TRACKED_TYPES = ("cookies", "online_activities", "ip_and_device_ids", "computer_information")


def data_type_facts(category: str, attributes: Attributes) -> Facts:
    prefix = _PREFIXES.get((category, _value(attributes, "Does/Does Not") or "Does"))
    if prefix is not None:
        yield prefix + _data_type(attributes), attributes["Personal Information Type"]


def all_facts(category: str, attributes: Attributes) -> Facts:
    """Data types, purposes, and the practices behind Privee's questions."""
    yield from data_type_facts(category, attributes)
    if _value(attributes, "Retention Period") in ("Limited", "Stated Period"):
        yield "practice:limited_retention", attributes["Retention Period"]
    if _value(attributes, "Security Measure") in ("Secure data transfer", "Secure data storage"):
        yield "practice:encryption", attributes["Security Measure"]
    if category not in (_FIRST_PARTY, _THIRD_PARTY) or _value(attributes, "Does/Does Not") == "Does Not":
        return

    if purpose := _PURPOSES.get(_value(attributes, "Purpose").lower()):
        yield f"{'shared' if category == _THIRD_PARTY else 'collected'}_for:{purpose}", attributes["Purpose"]
    if _value(attributes, "Action First-Party").startswith("Receive from other service"):
        yield "practice:profiling", attributes["Action First-Party"]
    action = _value(attributes, "Action Third Party")
    if _data_type(attributes) in _TRACKED_TYPES or action.startswith("Track"):
        if purpose == "advertising":
            yield "practice:ad_tracking", attributes["Purpose"]
    elif (
        purpose in ("advertising", "marketing")
        and action == "Receive/Shared with"
        and _value(attributes, "Identifiability") != "Aggregated or anonymized"
    ):
        yield "practice:ad_disclosure", attributes["Purpose"]


def _value(attributes: Attributes, name: str) -> str:
    return attributes.get(name, {}).get("value", "")


def _data_type(attributes: Attributes) -> str:
    return _DATA_TYPES[_value(attributes, "Personal Information Type").lower()]
