"""Reading a policy: models and rules over its segments, then the answers for the whole."""

import hashlib
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from threading import Lock
from typing import TYPE_CHECKING

from smallprint.read.documents import Document, require_policy
from smallprint.read.phrases import reconciled_phrases
from smallprint.read.questions import answer_questions, grade, points
from smallprint.read.readability import readability
from smallprint.read.reading import Practice, Reading, Segment, Statement
from smallprint.read.sentence_view import Sentence, sentences_of
from smallprint.read.sentences import sentence_spans
from smallprint.read.statements import purposes_of, statements_in
from smallprint.read.vocabulary import DATA_TYPES

if TYPE_CHECKING:
    from smallprint.read.inference import Inference

SHIPPED_MODELS = Path(__file__).parent / "models"


class Reader:
    """Threads may share one. Its models load when they are first needed."""

    def __init__(self, model: str | Path | None = None) -> None:
        """`model` is a run, an adapter or a merged model, whose answers replace the shipped ones for its labels."""
        self._own = None
        if model is not None:
            from finetune.predict import find_model

            self._own = find_model(model)
        self._lock = Lock()

    @cached_property
    def version(self) -> str:
        """Changes with the rules or a model. A model's thresholds are particular to its weights."""
        files = [*Path(__file__).parent.glob("*.py"), *SHIPPED_MODELS.glob("*/thresholds.json")]
        files = sorted(files) + ([*self._own.glob("thresholds.json")] if self._own else [])
        return hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()[:16]

    @cached_property
    def _inference(self) -> "Inference":
        from smallprint.read.inference import Inference

        return Inference(SHIPPED_MODELS, self._own)

    def load(self) -> "Inference":
        with self._lock:
            return self._inference

    def read(self, document: Document) -> Reading:
        require_policy(document)
        segments, statements, sentences = [], [], []
        for text, own in zip(document.segments, self.examine(document.segments), strict=True):
            found = statements_in(own) if own else []
            segments.append(self._segment(text, own, found))
            statements += found
            sentences += own
        answers = answer_questions(sentences, statements)
        named = {name for sentence in sentences for name, _, _ in sentence.mentions}
        named |= {statement["data_type"] for statement in statements}
        return {
            "source": document.source,
            "title": document.title,
            "segments": segments,
            "statements": statements,
            "shared": _types(statements, "shared"),
            "collected": _types(statements, "collected"),
            "denied": _types(statements, "denied"),
            "not_collected": _types(statements, "not_collected"),
            "mentioned": [name for name in DATA_TYPES if name in named],
            "answers": answers,
            "grade": grade(points(answers)),
            "points": points(answers),
            "readability": readability(document.segments),
        }

    def examine(self, texts: Sequence[str]) -> list[list[Sentence]]:
        """Each segment's sentences, with what was found in them."""
        inference, spans = self.load(), [sentence_spans(text) for text in texts]
        with self._lock:
            strengths, phrases = inference.strengths(texts, spans), inference.phrases(texts, spans)
        parts = enumerate(zip(texts, spans, strengths, phrases, strict=True))
        return [sentences_of(number, *each) for number, each in parts]

    def _segment(self, text: str, sentences: list[Sentence], found: list[Statement]) -> Segment:
        strength = sentences[0].segment_strength if sentences else {}
        return {
            "text": text,
            "shared": _types(found, "shared"),
            "collected": _types(found, "collected"),
            "denied": _types(found, "denied"),
            "not_collected": _types(found, "not_collected"),
            "shared_for": purposes_of(found, "shared"),
            "collected_for": purposes_of(found, "collected"),
            "phrases": reconciled_phrases(sentences),
            "labels": [label for label in self._inference.other_labels if strength.get(label, 0) >= 1],
        }


def _types(statements: Sequence[Statement], practice: Practice) -> list[str]:
    given = {each["data_type"] for each in statements if each["practice"] == practice}
    return [name for name in DATA_TYPES if name in given]
