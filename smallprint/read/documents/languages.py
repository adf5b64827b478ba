"""Which languages a document is in."""

from collections import Counter
from collections.abc import Sequence

import pycld2

ENGLISH = "English"


def language_of(text: str) -> str | None:
    try:
        reliable, _, languages = pycld2.detect(text, isPlainText=True)
    except (pycld2.error, UnicodeError):  # it rejects code points that are never characters
        return None
    name = languages[0][0].title().replace("Chineset", "Chinese").replace("_", " ")
    return name if reliable and name != "Unknown" else None


def bytes_by_language(segments: Sequence[str]) -> Counter[str]:
    sizes: Counter[str] = Counter()
    for segment in segments:
        if language := language_of(segment):
            sizes[language] += len(segment.encode())
    return sizes


def without_translations(segments: tuple[str, ...]) -> tuple[str, ...]:
    """Only the English, where other languages have about as much text each and so say the same."""
    sizes = bytes_by_language(segments)
    english = sizes.pop(ENGLISH, 0)
    # Other scripts take two or three bytes a letter, so the nearest in size is the one to compare.
    if not any(0.6 < english / size < 1.5 for size in sizes.values()) or english < max(sizes.values()) / 3:
        return segments
    return tuple(segment for segment in segments if language_of(segment) in (ENGLISH, None))
