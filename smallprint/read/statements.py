"""From what the classifier, the tagger and the rules found in a segment to its statements about types of data."""

from collections.abc import Iterator, Sequence
from itertools import product

from smallprint.read.documents.document import CELL_SEPARATOR
from smallprint.read.negation import SELLING, SHARING, words
from smallprint.read.reading import Phrase, PhraseLabel, Practice, Statement
from smallprint.read.sentence_view import Sentence
from smallprint.read.vocabulary import DATA_TYPES, PURPOSES, VAGUE_TYPES

# Each practice's prefix among the classifier's labels, and its label in the tagger.
ROLES: dict[Practice, tuple[str, PhraseLabel]] = {
    "collected": ("collected:", "collect"),
    "shared": ("", "share"),
    "denied": ("not_shared:", "not_share"),
    "not_collected": ("not_collected:", "not_collect"),
}
# How near its threshold the classifier must come for a type that the sentence names, and for one in a tagged phrase.
_NAMED, _TAGGED = 0.8, 0.2
_WE_COLLECT = words(r"we (?:may )?(?:collect|process|receive|record|hold)")
_BUT_SHARED = words(rf"but (?:we )?(?:do |may |will )?(?:{SELLING}|{SHARING}) (?:it|them|(?:this|that) \w+)")


def statements_in(sentences: Sequence[Sentence]) -> list[Statement]:
    found = [*_affirmed(sentences, "collected"), *_affirmed(sentences, "shared"), *_by_rule(sentences)]
    # A sentence may deny the same thing twice.
    return list({(each["start"], each["practice"], each["data_type"]): each for each in found}.values())


def _affirmed(sentences: Sequence[Sentence], practice: Practice) -> Iterator[Statement]:
    """The classifier judges the segment; the rules keep it from taking a denial for the practice."""
    body = [each for each in sentences if not each.is_heading]
    for data_type in DATA_TYPES:
        label = ROLES[practice][0] + data_type
        if label not in sentences[0].strength:
            continue
        strength = sentences[0].segment_strength[label]
        is_denied = any(data_type in denial.types for each in sentences for denial in each.denials)
        named = [each for each in (body if is_denied else sentences) if _named(each, data_type)]
        tagged = [each for each in named if _is_tagged(each, practice, data_type)]
        if data_type in ("generic_personal", "unspecified"):
            needed, evidence = 1.0, [each for each in body if not each.only_denies]
            # What is left beside a denial must say so by itself.
            if len(evidence) < len(body):
                strength = min(strength, max((each.strength[label] for each in evidence), default=0))
        elif listed := [each for each in named if practice == "collected" and _is_listed(each, sentences)]:
            needed, evidence = 0.0, listed
        elif named:
            needed, evidence = (_TAGGED, tagged) if tagged else (_NAMED, named)
        elif any(name == data_type for each in sentences for name, _, _ in each.mentions):
            continue  # It is named only to be denied.
        else:
            needed, evidence = 1.0, [each for each in body if not each.denials and _may_mean_more(each)]
        if strength >= needed and evidence:
            best = max(evidence, key=lambda each: each.strength[label])
            yield _statement(best, practice, data_type, _purposes(best, practice))


def _named(sentence: Sentence, data_type: str) -> list[tuple[int, int]]:
    places = ((start, end) for name, start, end in sentence.mentions if name == data_type)
    return [place for place in places if not sentence.is_denied(*place)]


def _is_listed(sentence: Sentence, sentences: Sequence[Sentence]) -> bool:
    """Whether it is a table's row under words such as "What we collect". The corpus has no tables."""
    above = (each.text for each in sentences if each.start < sentence.start)
    return CELL_SEPARATOR in sentence.text and any(map(_WE_COLLECT.search, above))


def _may_mean_more(sentence: Sentence) -> bool:
    """False if all of its data is of types known by name: from a card number the classifier would guess an address."""
    known = [(start, end) for name, start, end in sentence.mentions if name not in VAGUE_TYPES]
    return not known or any(not _overlaps(phrase, known) for phrase in sentence.phrases)


def _overlaps(phrase: Phrase, places: list[tuple[int, int]]) -> bool:
    return any(phrase["start"] < end and start < phrase["end"] for start, end in places)


def _is_tagged(sentence: Sentence, practice: Practice, data_type: str) -> bool:
    phrases = (phrase for phrase in sentence.phrases if phrase["label"] == ROLES[practice][1])
    return any(_overlaps(phrase, _named(sentence, data_type)) for phrase in phrases)


def _purposes(sentence: Sentence, practice: Practice) -> list[str]:
    """The segment's purposes, narrowed to those that the sentence itself gives, if it gives any."""
    labels = {purpose: f"{practice}_for:{purpose}" for purpose in PURPOSES}
    in_segment = [purpose for purpose, label in labels.items() if sentence.segment_strength[label] >= 1]
    return [purpose for purpose in in_segment if sentence.strength[labels[purpose]] >= 1] or in_segment


def purposes_of(statements: Sequence[Statement], practice: Practice) -> list[str]:
    given = {purpose for each in statements if each["practice"] == practice for purpose in each["purposes"]}
    return [purpose for purpose in PURPOSES if purpose in given]


def _by_rule(sentences: Sequence[Sentence]) -> Iterator[Statement]:
    for sentence in sentences:
        for practice, data_type in product(sentence.row.affirmed, sentence.row.types):
            yield _statement(sentence, practice, data_type, _purposes(sentence, practice))
        for denial in sentence.denials:
            for data_type in denial.types:
                yield _statement(sentence, denial.practice, data_type, denial.purposes, denial.qualified)
                if _BUT_SHARED.match(sentence.text, denial.end):
                    yield _statement(sentence, "shared", data_type, _purposes(sentence, "shared"))


def _statement(
    sentence: Sentence, practice: Practice, data_type: str, purposes: list[str], qualified: bool = False
) -> Statement:
    return {
        "practice": practice,
        "data_type": data_type,
        "segment": sentence.segment,
        "start": sentence.start,
        "end": sentence.end,
        "purposes": purposes,
        "qualified": qualified,
    }
