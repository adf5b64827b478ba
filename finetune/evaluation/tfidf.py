"""The baseline that a language model has to beat: TF-IDF with logistic regression."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression

from data_prep.rows import Row, label_matrix


class TfidfScorer:
    def __init__(self, rows: Sequence[Row], labels: Sequence[str]) -> None:
        self._words = TfidfVectorizer(ngram_range=(1, 2), sublinear_tf=True, min_df=2 if len(rows) >= 100 else 1)
        features = self._words.fit_transform([row["text"] for row in rows])
        # A label with a single class in training is a constant.
        self._classifiers = [
            LogisticRegression(C=10, class_weight="balanced", solver="liblinear", random_state=0).fit(features, truth)
            if 0 < truth.sum() < len(truth)
            else float(truth[0])
            for truth in label_matrix(rows, labels).T
        ]

    def __call__(self, texts: Sequence[str]) -> NDArray:
        features = self._words.transform(texts)
        return np.column_stack(
            [
                np.full(len(texts), model) if isinstance(model, float) else model.predict_proba(features)[:, 1]
                for model in self._classifiers
            ]
        )
