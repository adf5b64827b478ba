"""Whether an edited sentence says more about a practice, a right or another term, though the flows are the same.

The vocabulary has no name for much that matters, such as a condition or a right to opt out of training AI. So the model
says what a sentence is about, and the alignment whether its words on that were added to, or only exchanged or moved.
"""

from smallprint.read.versions.sides import RECURRING, Side
from smallprint.read.versions.version import UNLIMITED, claims_of
from smallprint.read.versions.words import stems
from smallprint.read.vocabulary import PRACTICES, RIGHTS

# The topics on which it matters what a policy says, and not only whether it says anything.
TERMS = (
    *RIGHTS,
    *("retention_period", "retention_criteria", "retention_unlimited"),
    *("no_ai_training", "transfer_abroad", "children"),
)
# It takes this many words that carry content to say something.
NEW_WORDS = 2
# A sentence that gains no more than this many words for each that it loses is put in other words.
_PARAPHRASE = 2


def subjects_with_news(side: Side) -> list[str]:
    subjects = [name for name in side.subjects if name in TERMS or name in PRACTICES]
    if _only_introduces(side):
        return []
    if side.twin is None:
        return [subject for subject in subjects if not _is_restatement(side, subject)]
    grown = [subject for subject in subjects if _has_new_clause(side) or _names_another(side, subject)]
    return [subject for subject in grown if _own_news(side, subject)]


def _own_news(side: Side, subject: str) -> set[str]:
    """Its new words, less those that came from other sentences, as when they are split, joined or rearranged."""
    unmoved = side.new_stems - side.other.edited_stems_about(subject)
    if subject == "collected" or subject in RIGHTS:
        # Here, a word that is put in all over the policy is a product's new name. Elsewhere it may be a recipient.
        return {stem for stem in unmoved if side.own.edits_with[stem] < RECURRING}
    return unmoved


def _is_restatement(side: Side, subject: str) -> bool:
    """The other version has nearly all of its words in sentences on the subject, and half of them in a single one."""
    if len(_own_news(side, subject)) < NEW_WORDS:
        return True
    if len(side.new_stems - side.other.stems_about[subject]) >= NEW_WORDS:
        return False
    return any(2 * len(side.new_stems & each) > len(side.new_stems) for each in side.other.sentences_about[subject])


def _only_introduces(side: Side) -> bool:
    """As "We collect the following:" does. Its items say the rest."""
    line = side.line
    is_vague = all(each["data_type"] == "generic_personal" for each in line.statements)
    has_details = any(detail not in ("", UNLIMITED) for _, detail in claims_of(line))
    return line in side.own.lists and is_vague and not has_details and not line.disclosures


def _has_new_clause(side: Side) -> bool:
    """A rewording swaps words. Words that were put in are a condition, an exception or one more of a series."""
    insertions = [own for own, twins in side.runs if len(stems(own)) - len(stems(twins)) >= NEW_WORDS]
    is_longer = len(side.new_stems) > _PARAPHRASE * len(side.lost_stems)
    return is_longer and any(stems(own) & side.new_stems for own in insertions)


def _names_another(side: Side, subject: str) -> bool:
    """In a flow, one word can be further data or another recipient, even if the model did not mark it."""
    if subject not in PRACTICES or not side.new_stems - side.other.stems_about[subject]:
        return False
    if not side.twin_words:
        return True
    # A recipient that is replaced leaves the whole policy, which a word that gives way to a synonym seldom does.
    is_replaced = len(side.runs) == 1 and bool(side.new_to_policy and side.lost_stems - side.own.stems)
    return is_replaced and subject in ("shared", "sold")
