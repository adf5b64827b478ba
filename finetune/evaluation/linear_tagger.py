"""The linear baselines for tagging: logistic regression on each word, whose runs of likely words are the phrases."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.feature_extraction.text import TfidfVectorizer

from data_prep.rows import Row, annotated_matrix
from finetune.evaluation.linear import LinearLabels
from finetune.phrases import Candidate, without_overlaps

# Each word's text, start and end, in order, and a line of features for each.
Words = tuple[list[tuple[int, int, int]], Any]

_WORD = re.compile(r"\w+|\S")
_NEIGHBOURS, _WORDS_BEFORE = 2, 25
_LIKELY = 0.25


class LinearTagger:
    def __init__(self, words: Callable[[Sequence[str]], Words], rows: Sequence[Row], labels: Sequence[str]) -> None:
        self._words = words
        places, features = words([row["text"] for row in rows])
        truth = np.zeros((len(places), len(labels)), dtype=bool)
        for line, (text, start, end) in enumerate(places):
            for span in rows[text].get("spans", []):
                if span["label"] in labels and span["start"] < end and start < span["end"]:
                    truth[line, labels.index(span["label"])] = True
        annotated = annotated_matrix(rows, labels)[[text for text, _, _ in places]]
        self._labels = LinearLabels(features, truth, annotated, class_weight=None, solver="newton-cg", tol=1e-3)

    def __call__(self, texts: Sequence[str]) -> NDArray:
        places, features = self._words(texts)
        return without_overlaps(_runs(places, self._labels(features)))


def tfidf_tagger(rows: Sequence[Row], labels: Sequence[str]) -> LinearTagger:
    """A word is described by itself, its neighbours, and the words before it, where the verb usually is."""
    vectoriser = TfidfVectorizer(analyzer=list, dtype=np.float32).fit(_described([row["text"] for row in rows])[1])

    def words(texts: Sequence[str]) -> Words:
        places, descriptions = _described(texts)
        return places, vectoriser.transform(descriptions)

    return LinearTagger(words, rows, labels)


def _described(texts: Sequence[str]) -> Words:
    places, descriptions = [], []
    for number, text in enumerate(texts):
        matches = list(_WORD.finditer(text))
        words = [match[0].lower() for match in matches]
        for index, match in enumerate(matches):
            near = range(max(0, index - _NEIGHBOURS), min(len(words), index + _NEIGHBOURS + 1))
            places.append((number, *match.span()))
            descriptions.append(
                [f"{other - index} {words[other]}" for other in near] * 2 + words[max(0, index - _WORDS_BEFORE) : index]
            )
    return places, descriptions


def _runs(places: list[tuple[int, int, int]], probabilities: NDArray) -> Iterator[Candidate]:
    for label, column in enumerate(probabilities.T):
        keys = [text if likely else None for (text, _, _), likely in zip(places, column >= _LIKELY, strict=True)]
        for text, run in groupby(range(len(places)), keys.__getitem__):
            if text is not None:
                lines = list(run)
                yield Candidate(text, places[lines[0]][1], places[lines[-1]][2], label, float(column[lines].mean()))
