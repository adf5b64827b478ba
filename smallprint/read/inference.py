"""Running the shipped models, and a user's own in their place, over a policy's segments."""

from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from data_prep.errors import InputError
from finetune.phrases import phrases_by_text
from finetune.spec import ModelSpec, load_thresholds
from smallprint.read.reading import Phrase
from smallprint.read.sentence_view import Span, with_their_items
from smallprint.read.shipped import SentenceClassifier, Tagger
from smallprint.read.vocabulary import PHRASES

# A user's model decides alone: none of its answers is near enough to the threshold for a rule to tip it.
_OWN_YES = 100.0


class Model:
    def __init__(self, folder: Path) -> None:
        self.folder, self.spec = folder, ModelSpec.load(folder)
        self.labels, self.thresholds = self.spec.labels, load_thresholds(folder, self.spec.labels)

    def general_scorer(self) -> Callable[[Sequence[str]], NDArray]:
        from finetune.scoring import tuned_scorer

        return tuned_scorer(self.folder)


class Inference:
    def __init__(self, shipped: Path, own: Path | None) -> None:
        self._practices, self._phrases = Model(shipped / "practices"), Model(shipped / "phrases")
        self._own = Model(own) if own else None
        if self._own and self._own.spec.objective == "tagging":
            if strays := set(self._own.labels) - set(PHRASES):
                raise InputError(f"{own} tags {min(strays)!r}; a tagger for reading tags {', '.join(PHRASES)}")
            self._phrases, self._own = self._own, None
            self._tag = self._phrases.general_scorer()
        else:
            self._tag = Tagger(self._phrases.folder)
        self._classify = SentenceClassifier(self._practices.folder)
        self._score_own = self._own.general_scorer() if self._own else None
        # Labels of the user's model that reading has no place of its own for.
        self.other_labels = (
            [name for name in self._own.labels if name not in self._practices.labels] if self._own else []
        )

    def strengths(self, texts: Sequence[str], sentences: list[list[Span]]) -> list[list[dict[str, float]]]:
        """By segment: each label's probability over its threshold, for the whole and then for each sentence."""
        labels, thresholds = self._practices.labels, self._practices.thresholds
        found = [
            [dict(zip(labels, line, strict=True)) for line in (scores / thresholds).tolist()]
            for scores in self._classify(texts, sentences)
        ]
        if self._own and self._score_own:
            answers = np.where(self._score_own(texts) >= self._own.thresholds, _OWN_YES, 0.0)
            for (whole, *_), line in zip(found, answers.tolist(), strict=True):
                whole.update(zip(self._own.labels, line, strict=True))
        return found

    def phrases(self, texts: Sequence[str], sentences: list[list[Span]]) -> list[list[Phrase]]:
        """By segment. The tagger learnt from single sentences, so it is given those, a list counting as one."""
        stretches = [
            (segment, group[0][0], group[-1][1])
            for segment, (text, spans) in enumerate(zip(texts, sentences, strict=True))
            for group in with_their_items(text, spans)
        ]
        scores = self._tag([texts[segment][start:end] for segment, start, end in stretches])
        by_stretch = phrases_by_text(scores, len(stretches), self._phrases.labels, self._phrases.thresholds)
        found: list[list[Phrase]] = [[] for _ in texts]
        for (segment, offset, _), phrases in zip(stretches, by_stretch, strict=True):
            found[segment] += [
                {"start": offset + each["start"], "end": offset + each["end"], "label": each["label"]}
                for each in phrases
            ]
        return found
