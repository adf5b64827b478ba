"""The phrases that every view of a reading shares."""

from collections.abc import Iterable, Sequence
from pathlib import PureWindowsPath
from urllib.parse import urlsplit

from smallprint.read.reading import Grade, Practice, Reading
from smallprint.read.sources import is_url
from smallprint.read.vocabulary import DATA_TYPES, PURPOSES

CAVEAT = "A language model read this policy, and it makes mistakes: check the sentences. This is not legal advice."
# A type of data is broad, and the model does not say when a denial holds. So no conflict is certain.
CONFLICT = "Another sentence says that it does, perhaps of other data or in another case:"
VERDICTS: dict[Grade, str] = {
    "A": "No concerns found",
    "B": "Few concerns",
    "C": "Some concerns",
    "D": "Serious concerns",
    "E": "Very serious concerns",
}
# What each practice does, or denies.
VERBS: dict[Practice, str] = {
    "collected": "collect",
    "shared": "share",
    "sold": "sell",
    "not_collected": "collect",
    "denied": "share",
    "not_sold": "sell",
}
READABILITY = {
    "ari": "ARI",
    "coleman_liau": "Coleman-Liau",
    "flesch_kincaid": "Flesch-Kincaid",
    "flesch_reading_ease": "Flesch reading ease",
    "gunning_fog": "Gunning Fog",
    "smog": "SMOG",
}


def public_source(source: str) -> str:
    """A file's name without its folders, or an address without its password, since a report is sent on."""
    if is_url(source):
        address = urlsplit(source)
        return address._replace(netloc=address.netloc.rpartition("@")[2]).geturl()
    # This class splits at either kind of slash.
    return PureWindowsPath(source).name


def reading_time(reading: Reading) -> str:
    measured = reading["readability"]
    return f"{counted(measured['words'], 'word')}, about {max(1, round(measured['minutes']))} min to read"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}" if count == 1 else f"{count:,} {noun}s"


def listed(words: Sequence[str]) -> str:
    """A comma sets off the last "and" where the words have an "and" or an "or" of their own."""
    if len(words) < 2:
        return "".join(words)
    is_compound = any(" and " in each or " or " in each for each in words)
    return f"{', '.join(words[:-1])}{',' if is_compound else ''} and {words[-1]}"


def few(words: Sequence[str], most: int = 3) -> str:
    """The first few, and how many more there are."""
    more = len(words) - most
    return listed([*words[:most], f"{more} more"] if more > 1 else words)


def in_sentence(label: str) -> str:
    """A label as it is written inside a sentence. "IP address" keeps its capitals."""
    return label if label[:2].isupper() else label[:1].lower() + label[1:]


def capitalised(words: str) -> str:
    return words[:1].upper() + words[1:]


def type_text(data_type: str) -> str:
    return "personal information" if data_type == "generic_personal" else in_sentence(DATA_TYPES[data_type])


def purposes_text(purposes: Iterable[str]) -> str:
    given = set(purposes)
    return listed([words for name, words in PURPOSES.items() if name in given])
