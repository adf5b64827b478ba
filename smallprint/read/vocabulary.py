"""The words that readers see for data types, purposes, practices and questions."""

from smallprint.read.reading import Practice

DATA_TYPES = {
    "contact": "Contact details",
    "financial": "Financial data",
    "location": "Location",
    "health": "Health data",
    "demographic": "Demographics",
    "personal_identifier": "Identity numbers",
    "online_activities": "Online activity",
    "cookies": "Cookies and trackers",
    "ip_and_device_ids": "IP address and device IDs",
    "computer_information": "Browser and device details",
    "user_profile": "Profile and content",
    "social_media": "Social media data",
    "survey": "Survey answers",
    "generic_personal": "Personal information, in general",
    "other": "Other data",
    "unspecified": "Unspecified data",
}
# These name no particular kind of data.
VAGUE_TYPES = ("generic_personal", "other", "unspecified")

PURPOSES = {
    "advertising": "advertising",
    "marketing": "marketing",
    "analytics": "analytics",
    "personalisation": "personalisation",
    "basic_service": "the service itself",
    "additional_service": "extra features",
    "operation_and_security": "operation and security",
    "legal": "legal requirements",
    "merger": "a merger or sale",
}
PRACTICES: dict[Practice, str] = {
    "collected": "Collected",
    "shared": "Shared with or collected by third parties",
    "denied": "Says it does not share",
    "not_collected": "Says it does not collect",
}
PHRASES = {"collect": "collected", "share": "shared", "not_collect": "not collected", "not_share": "not shared"}
QUESTIONS = {
    "collection": "Collects personal information",
    "profiling": "Combines it with data from third parties",
    "ad_tracking": "Allows ad tracking",
    "ad_disclosure": "Discloses personal information to advertisers",
    "limited_retention": "Keeps it for a limited time",
    "encryption": "Encrypts it",
}
# A yes to these is good for the user; to the other questions it is bad.
SAFEGUARDS = ("limited_retention", "encryption")
