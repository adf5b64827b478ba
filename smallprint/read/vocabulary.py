"""The vocabulary of flows under the names that a reading uses, and the questions that a reading answers.

A denial is a statement that a practice is not done. The denial of sharing has three spellings in stored formats, and
this module translates between them: the model's `not_shared`, a reading's `denied`, and a phrase's `not_share`.
"""

from typing import cast

from data_prep.flows import vocabulary
from data_prep.flows.vocabulary import MARKS, PURPOSES, RECIPIENTS, TOPICS, TYPES
from smallprint.read.reading import PhraseLabel, Practice

__all__ = ["MARKS", "PURPOSES", "RECIPIENTS", "TOPICS", "TYPES"]


def as_practice(name: str) -> Practice:
    return cast(Practice, "denied" if name == "not_shared" else name)


PRACTICES = {as_practice(name): entry.words for name, entry in vocabulary.PRACTICES.items()}
# Each denial, and the practice that it denies.
DENIALS = {as_practice(name): as_practice(entry.denies) for name, entry in vocabulary.PRACTICES.items() if entry.denies}
DATA_TYPES = {name: entry.words for name, entry in TYPES.items()}
VAGUE_TYPES = tuple(name for name, entry in TYPES.items() if entry.vague)
SENSITIVE_TYPES = tuple(name for name, entry in TYPES.items() if entry.sensitive)

# The topics that are a user's rights, each as the words that follow "the right to".
RIGHTS = {
    "right_of_access": "see it",
    "right_to_delete": "delete it",
    "right_to_correct": "correct it",
    "right_to_portability": "take it elsewhere",
    "right_to_opt_out": "opt out of sale or targeted ads",
    "right_to_object": "object",
    "right_to_limit_sensitive": "limit the use of sensitive data",
    "right_to_complain": "complain to an authority",
}

PHRASES = {"collect": "collected", "share": "shared", "not_collect": "not collected", "not_share": "not shared"}
PHRASE_LABELS: dict[Practice, PhraseLabel] = {
    "collected": "collect",
    "shared": "share",
    "sold": "share",
    "not_collected": "not_collect",
    "denied": "not_share",
    "not_sold": "not_share",
}

# Privee's six questions (Zimmeck and Bellovin, 2014).
PRIVEE_QUESTIONS = {
    "collection": "Collects personal information",
    "profiling": "Combines it with data from third parties",
    "ad_tracking": "Allows ad tracking",
    "ad_disclosure": "Discloses personal information to advertisers",
    "limited_retention": "Keeps it for a limited time",
    "encryption": "Encrypts it",
}
QUESTIONS = PRIVEE_QUESTIONS | {
    "sale": "Sells personal information",
    "sensitive_data": "Collects sensitive data",
    "ai_training": "Uses data to train AI",
}
# A yes to these is good for the user; to the other questions it is bad.
SAFEGUARDS = ("limited_retention", "encryption")
