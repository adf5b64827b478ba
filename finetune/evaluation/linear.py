"""The linear baselines: logistic regression on TF-IDF or on a frozen model's states, for texts or for their words."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression

from data_prep.flows.labelled import line_rows, lines_of
from data_prep.rows import Row, annotated_matrix, label_matrix
from finetune.phrases import Candidate, without_overlaps

# Each word's text, start and end, in order, and a line of features for each.
WordFeatures = tuple[list[tuple[int, int, int]], Any]

_WORD = re.compile(r"\w+|\S")
_NEIGHBOURS, _WORDS_BEFORE = 2, 25
_MIN_WORD_PROBABILITY = 0.25


class LinearLabels:
    """One classifier per label. A label with a single class in training is a constant."""

    def __init__(self, features: Any, truth: NDArray[np.bool_], annotated: NDArray[np.bool_], **changes: Any) -> None:
        settings = {"C": 10, "class_weight": "balanced", "solver": "liblinear", "random_state": 0} | changes
        self._classifiers: list[Any] = []
        for column, known in zip(truth.T, annotated.T, strict=True):
            own, answers = (features, column) if known.all() else (features[known], column[known])
            is_constant = answers.all() or not answers.any()
            self._classifiers.append(
                float(answers[0]) if is_constant else LogisticRegression(**settings).fit(own, answers)
            )

    def __call__(self, features: Any) -> NDArray:
        return np.column_stack(
            [
                np.full(features.shape[0], each) if isinstance(each, float) else each.predict_proba(features)[:, 1]
                for each in self._classifiers
            ]
        )


class TfidfScorer:
    def __init__(self, rows: Sequence[Row], labels: Sequence[str]) -> None:
        self._words = TfidfVectorizer(ngram_range=(1, 2), sublinear_tf=True, min_df=2 if len(rows) >= 100 else 1)
        self._labels = LinearLabels(
            self._words.fit_transform([row["text"] for row in rows]),
            label_matrix(rows, labels),
            annotated_matrix(rows, labels),
        )

    def __call__(self, texts: Sequence[str]) -> NDArray:
        return self._labels(self._words.transform(texts))


class TfidfLineScorer(TfidfScorer):
    """For passages: a score for each of their lines, from that line's words alone."""

    def __init__(self, rows: Sequence[Row], labels: Sequence[str]) -> None:
        super().__init__(line_rows(rows), labels)

    def __call__(self, texts: Sequence[str]) -> NDArray:
        return super().__call__(lines_of(texts))


class LinearProbe:
    """Logistic regression on a frozen model's embeddings. `embedded` keeps those, as every fold needs them again."""

    def __init__(
        self,
        embed: Callable[[Sequence[str]], NDArray],
        embedded: dict[str, NDArray],
        rows: Sequence[Row],
        labels: Sequence[str],
    ) -> None:
        self._embed, self._embedded = embed, embedded
        features = self._features([row["text"] for row in rows])
        self._labels = LinearLabels(features, label_matrix(rows, labels), annotated_matrix(rows, labels))

    def __call__(self, texts: Sequence[str]) -> NDArray:
        return self._labels(self._features(texts))

    def _features(self, texts: Sequence[str]) -> NDArray:
        new = [text for text in dict.fromkeys(texts) if text not in self._embedded]
        self._embedded.update(zip(new, self._embed(new), strict=True))
        return np.stack([self._embedded[text] for text in texts])


class LinearTagger:
    """Logistic regression on each word. Its runs of likely words are the phrases."""

    def __init__(
        self, words: Callable[[Sequence[str]], WordFeatures], rows: Sequence[Row], labels: Sequence[str]
    ) -> None:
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
        return without_overlaps(_likely_phrases(places, self._labels(features)))


def tfidf_tagger(rows: Sequence[Row], labels: Sequence[str]) -> LinearTagger:
    """A word is described by itself, its neighbours, and the words before it, where the verb usually is."""
    vectoriser = TfidfVectorizer(analyzer=list, dtype=np.float32).fit(_word_contexts([row["text"] for row in rows])[1])

    def words(texts: Sequence[str]) -> WordFeatures:
        places, descriptions = _word_contexts(texts)
        return places, vectoriser.transform(descriptions)

    return LinearTagger(words, rows, labels)


def _word_contexts(texts: Sequence[str]) -> WordFeatures:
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


def _likely_phrases(places: list[tuple[int, int, int]], probabilities: NDArray) -> Iterator[Candidate]:
    for label, column in enumerate(probabilities.T):
        keys = [
            text if likely else None
            for (text, _, _), likely in zip(places, column >= _MIN_WORD_PROBABILITY, strict=True)
        ]
        for text, run in groupby(range(len(places)), keys.__getitem__):
            if text is not None:
                lines = list(run)
                yield Candidate(text, places[lines[0]][1], places[lines[-1]][2], label, float(column[lines].mean()))
