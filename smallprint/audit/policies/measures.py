"""Wang's (2016) measures of a policy's wording: topic similarity and counts of privacy terms."""

import re
from collections.abc import Sequence
from functools import lru_cache

import numpy as np
import snowballstemmer
from sklearn.decomposition import LatentDirichletAllocation
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS, CountVectorizer
from sklearn.metrics.pairwise import cosine_similarity

from smallprint.web.domains import registered_domain

TOPICS = 7
# The paper gives none. benchmarks/audit_topics.py chose this one.
THRESHOLD = 0.9
_TERMS = {
    "share": r"shar(?:e[ds]?|ing)",
    "disclose": r"disclos(?:e[ds]?|ing)",
    "sell": r"sell(?:s|ing)?|sold",
    "collect": r"collect(?:s|ed|ing)?",
    "track": r"track(?:s|ed|ing)?",
}


def term_counts(segments: Sequence[str]) -> dict[str, int]:
    text = "\n".join(segments).lower()
    return {term: len(re.findall(rf"\b(?:{forms})\b", text)) for term, forms in _TERMS.items()}


@lru_cache(maxsize=20_000)
def _stem(word: str) -> str:
    return snowballstemmer.stemmer("porter").stemWord(word)  # A stemmer cannot be shared by threads.


class Topics:
    """A policy's sections, and an LDA model fitted to them alone."""

    def __init__(self, sections: Sequence[str], url: str) -> None:
        ignored = ENGLISH_STOP_WORDS | {registered_domain(url).partition(".")[0]}
        stems = (
            [_stem(word) for word in re.findall("[a-z]{2,30}", section.lower()) if word not in ignored]
            for section in sections
        )
        self.sections = [each for each in stems if each]
        if self.sections:
            self._words = CountVectorizer(analyzer=list)
            self._model = LatentDirichletAllocation(n_components=TOPICS, random_state=0)
            self._mixtures = self._model.fit_transform(self._words.fit_transform(self.sections))

    def closeness(self, other: "Topics") -> np.ndarray:
        """For each of the other's sections, its cosine to the nearest of these, in this policy's topics."""
        counts = self._words.transform(other.sections)
        nearest = cosine_similarity(self._model.transform(counts), self._mixtures).max(axis=1)
        # A section with none of this policy's words would get the prior, which is no likeness.
        return np.where(counts.getnnz(axis=1) > 0, nearest, 0)


def topic_similarity(first: Topics, second: Topics, threshold: float = THRESHOLD) -> float | None:
    """Algorithm 1: one less the share of both policies' sections that have no counterpart in the other."""
    if not (first.sections and second.sections):
        return None
    return round(float(np.mean(np.concatenate([first.closeness(second), second.closeness(first)]) >= threshold)), 3)
