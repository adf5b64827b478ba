"""The linear baselines: logistic regression on TF-IDF, or on any other features."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression

from data_prep.flows.labelled import line_rows, lines_of
from data_prep.rows import Row, annotated_matrix, label_matrix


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
