"""The models that can label: a flows model, any other run, and an endpoint."""

import logging
import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from tqdm import tqdm

from data_prep.errors import InputError, validated
from data_prep.export_format import SHIPPED_READER, is_export
from data_prep.files import read_yaml
from data_prep.flows import corpus
from data_prep.flows.units import Flow, LabelledUnit
from data_prep.flows.vocabulary import all_labels
from data_prep.rows import Row, Span
from data_prep.tasks import Task, around_text
from data_prep.teacher_labels import TeacherManifest
from finetune.earlier_run import training_record
from finetune.endpoints.cache import ReplyCache
from finetune.endpoints.endpoint import Endpoint
from finetune.endpoints.scorer import endpoint_scorer
from finetune.predict import find_model, predict
from finetune.run import Run
from finetune.spec import ModelSpec, Question, load_thresholds
from smallprint.read.assembly import ScoredFlow
from smallprint.read.reader import Reader
from smallprint.teaching.texts import SourceText

_THRESHOLD_EPSILON = 1e-9
_DIGITS = 4

log = logging.getLogger(__name__)


class LabelledRow(NamedTuple):
    row: Row
    # Of the label that is nearest to its threshold: from 0, at the threshold or with no answer, to 1.
    certainty: float


class LabelledDocument(NamedTuple):
    units: list[LabelledUnit]
    certainties: list[float]


class FlowsTeacher:
    def __init__(self, model: str | None, manifest: TeacherManifest) -> None:
        self.manifest, self._reader = manifest, Reader(model)

    def label(self, texts: Sequence[SourceText]) -> Iterator[LabelledDocument]:
        model = self._reader.load()
        for number, text in enumerate(tqdm(texts, "Labelling", leave=False, disable=None)):
            findings = model(read := text.units)
            units = [
                LabelledUnit(
                    policy_id=text.policy_id or f"row {number + 1}",
                    passage=number,
                    text=unit["text"],
                    kind=unit["kind"],
                    level=unit["level"],
                    block=unit["block"],
                    flows=_grouped(found.flows),
                    topics={topic: spans for topic, (_, spans) in found.topics.items()},
                    teacher=self.manifest.name,
                )
                for unit, found in zip(read, findings, strict=True)
            ]
            yield LabelledDocument(units, [round(math.tanh(found.margin / 2), _DIGITS) for found in findings])


def _grouped(flows: Sequence[ScoredFlow]) -> list[Flow]:
    """The model gives a flow for each type of data. Those that agree in all else are one, as people write them."""
    alike: dict[str, list[ScoredFlow]] = defaultdict(list)
    for flow in flows:
        alike[str([flow["practice"], flow["recipients"], flow["names"], flow["purposes"], flow["marks"]])].append(flow)
    return [
        Flow(
            practice=group[0]["practice"],
            types={name: spans for flow in group for name, spans in flow["types"].items()},
            recipients=group[0]["recipients"],
            names=group[0]["names"],
            purposes=group[0]["purposes"],
            marks=group[0]["marks"],
        )
        for group in alike.values()
    ]


class RunTeacher:
    """A classifier, a completion model or a tagger."""

    def __init__(self, folder: Path, manifest: TeacherManifest, marks_words: bool) -> None:
        self.manifest, self.marks_words, self._folder = manifest, marks_words, folder
        self.hints = dict.fromkeys(manifest.labels, "")
        self._thresholds = load_thresholds(folder, manifest.labels)

    def label(self, rows: Sequence[Row]) -> Iterator[LabelledRow]:
        labels = self.manifest.labels
        predictions = predict(self._folder, tqdm(rows, "Labelling", leave=False, disable=None))
        for row, predicted in zip(rows, predictions, strict=True):
            soft = _centred(np.array([predicted["scores"][label] for label in labels]), self._thresholds)
            if not self.marks_words:
                yield _softly_labelled(row, soft, self.manifest)
                continue
            phrases = predicted["phrases"]
            spans = [Span(start=each["start"], end=each["end"], label=each["label"]) for each in phrases]
            phrase_scores = [_centred(each["score"], self._thresholds[labels.index(each["label"])]) for each in phrases]
            tagged: Row = {**row, "labels": predicted["predicted"], "spans": spans, "teacher": self.manifest.name}
            yield LabelledRow(tagged, _certainty(np.append(soft, phrase_scores)))


class EndpointTeacher:
    marks_words = False

    def __init__(self, file: Path, task: Task, replies: Path) -> None:
        """`file` describes the endpoint. Its replies are kept in `replies`, so that none is paid for twice."""
        endpoint = validated(Endpoint.model_validate, read_yaml(file), file)
        self.manifest = _manifest(endpoint.name, task.names, "Its provider's terms apply.")
        self.endpoint, self._task, self._replies = endpoint, task, replies
        self.hints = {label.name: label.question for label in task.labels}

    def label(self, rows: Sequence[Row]) -> list[LabelledRow]:
        template = next(iter(self._task.prompts.values()))
        parts = {label.name: around_text(template, label) for label in self._task.labels}
        questions = {name: Question(before=before, after=after) for name, (before, after) in parts.items()}
        with ReplyCache(self._replies) as cache:
            scorer = endpoint_scorer(self.endpoint, questions, cache)
            scores, _, problems = scorer.ask([row["text"] for row in rows], "Labelling")
        causes = ", ".join(f"{cause}: {count:,}" for cause, count in Counter(filter(None, problems)).items())
        if all(problems):
            raise InputError(f"{self.endpoint.name} gave no YES or NO at all ({causes})")
        if causes:
            log.warning(
                "Of %s questions, some got no answer (%s), and count as neither YES nor NO. "
                "To send the failed requests again, remove the folder and repeat the command.",
                f"{scores.size:,}",
                causes,
            )
        return [_softly_labelled(row, own, self.manifest) for row, own in zip(rows, scores, strict=True)]


def _centred(scores: NDArray, thresholds: NDArray) -> NDArray:
    """With their log odds shifted so that the teacher's threshold is at one half, where a student expects it."""
    thresholds = np.clip(thresholds, _THRESHOLD_EPSILON, 1 - _THRESHOLD_EPSILON)
    yes, no = scores * (1 - thresholds), (1 - scores) * thresholds
    return yes / (yes + no)


def _certainty(soft: NDArray) -> float:
    return round(float(np.nan_to_num(np.abs(2 * soft - 1)).min()), _DIGITS)


def _softly_labelled(row: Row, soft: NDArray, manifest: TeacherManifest) -> LabelledRow:
    """NaN is no answer."""
    answers = {
        label: score for label, score in zip(manifest.labels, soft.tolist(), strict=True) if not math.isnan(score)
    }
    labelled: Row = {
        **row,
        "labels": [label for label, score in answers.items() if score >= 0.5],
        "teacher": manifest.name,
        "soft_labels": {label: round(score, _DIGITS) for label, score in answers.items()},
    }
    if unanswered := [label for label in manifest.labels if label not in answers]:
        labelled["not_annotated"] = unanswered
    return LabelledRow(labelled, _certainty(soft))


Teacher = FlowsTeacher | RunTeacher | EndpointTeacher


def local_teacher(model: str) -> FlowsTeacher | RunTeacher:
    """The shipped reader, an exported one, or a run, its adapter or its merged model."""
    name = Path(model).resolve().name
    if model == SHIPPED_READER:
        return FlowsTeacher(None, _manifest("the shipped reader", list(all_labels()), corpus.LICENCE))
    if is_export(model):
        return FlowsTeacher(model, _manifest(name, list(all_labels()), "The terms in its card apply."))
    folder = find_model(model)
    spec = ModelSpec.load(folder)
    run = next((run for run in (Run(Path(model)), Run(folder.resolve().parent)) if run.exists), None)
    manifest = _manifest(run.folder.resolve().name if run else name, spec.labels, spec.licence)
    manifest.trained_on = training_record(Path(model))
    if spec.kind.reads_passages:
        return FlowsTeacher(model, manifest)
    return RunTeacher(folder, manifest, spec.kind.marks_words)


def _manifest(name: str, labels: list[str], terms: str) -> TeacherManifest:
    return TeacherManifest(
        name=name, labels=labels, licence=f"Further training rows are model-labelled, by {name}. {terms}"
    )
