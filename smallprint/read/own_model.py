"""A user's own run in a reading. Unlike the rest of reading, this loads torch and the training code."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from threading import Lock

from numpy.typing import NDArray

from data_prep.errors import InputError
from data_prep.flows.tokens import PassageTokenizer
from data_prep.flows.vocabulary import PRACTICES, TYPES
from data_prep.tasks import load_task
from finetune.predict import find_model, with_predictions
from finetune.spec import ModelSpec, load_thresholds
from smallprint.read.assembly import ScoredFlow, UnitFindings, reading_of
from smallprint.read.documents import Document, PlacedUnit
from smallprint.read.model import FlowModel
from smallprint.read.reading import Reading
from smallprint.read.vocabulary import PHRASES

# The shipped tasks whose labels are practices, as `collected:cookies`. A bare type of data is shared.
_TASKS_OF_PRACTICES = ("shared", "mapp", "practices")


class OwnModel:
    """A flows model replaces the shipped one. A classifier decides its own labels, and a tagger the phrases."""

    def __init__(self, path: str | Path) -> None:
        self.folder = find_model(path)
        self._spec = ModelSpec.load(self.folder)
        self._thresholds = load_thresholds(self.folder, self._spec.labels)
        if self._spec.kind.marks_words and (strays := set(self._spec.labels) - set(PHRASES)):
            raise InputError(f"{path} tags {min(strays)!r}; a tagger for reading tags {', '.join(PHRASES)}")
        # A user's `location` may mean anything. Only the task that it was trained on says that it means sharing.
        has_our_meaning = self._spec.meaning in (load_task(name).meaning for name in _TASKS_OF_PRACTICES)
        flows = {label: _as_flow(label) for label in self._spec.labels if has_our_meaning}
        self._decided = {label: flow for label, flow in flows.items() if flow}
        self._lock = Lock()

    def load(self) -> FlowModel | None:
        """Returns the model, if it is one of flows."""
        from finetune.scoring import load_tuned

        self._objective, self._model = load_tuned(self.folder)
        if not self._spec.kind.reads_passages:
            return None

        def network(inputs: dict[str, NDArray]) -> dict[str, NDArray]:
            return self._objective.outputs(self._model, inputs)

        tokenizer = PassageTokenizer(self._objective.tokenizer.backend_tokenizer, self._objective.max_length)
        return FlowModel(network, tokenizer, dict(zip(self._spec.labels, self._thresholds, strict=True)), threads=1)

    def reading_of(self, document: Document, findings: list[UnitFindings]) -> Reading:
        if self._spec.kind.reads_passages:
            return reading_of(document, findings)
        with self._lock:
            scores = self._objective.scores(self._model, document.segments)
        rows = [{"text": text} for text in document.segments]
        predictions = list(with_predictions(rows, self._spec, scores, self._thresholds))
        by_segment: dict[int, list[tuple[PlacedUnit, UnitFindings]]] = defaultdict(list)
        for unit, found in zip(document.units, findings, strict=True):
            by_segment[unit["segment"]].append((unit, found))
        for number, units in by_segment.items():
            accepted = {
                self._decided.get(label): predictions[number]["scores"][label]
                for label in predictions[number]["predicted"]
            }
            for flow in dict.fromkeys(self._decided.values()):
                _overrule(units, *flow, accepted.get(flow))
        reading = reading_of(document, findings)
        for segment, predicted in zip(reading["segments"], predictions, strict=True):
            if self._spec.kind.marks_words:
                segment["phrases"] = [
                    {"start": each["start"], "end": each["end"], "label": each["label"]}
                    for each in predicted["phrases"]
                ]
            else:
                segment["labels"] = [label for label in predicted["predicted"] if label not in self._decided]
        return reading


def _as_flow(label: str) -> tuple[str, str] | None:
    practice, _, data_type = label.rpartition(":")
    flow = practice or "shared", "generic_personal" if data_type == "unspecified" else data_type
    return flow if flow[0] in PRACTICES and flow[1] in TYPES else None


def _overrule(
    units: Sequence[tuple[PlacedUnit, UnitFindings]], practice: str, data_type: str, score: float | None
) -> None:
    """Make a segment say this, with this score, or with None not say it. The shipped model still picks the sentence."""

    def is_this(flow: ScoredFlow) -> bool:
        (name,) = flow["types"]
        return data_type in (name, TYPES[name].part_of) and practice in (
            flow["practice"],
            flow["practice"].replace("sold", "shared"),
        )

    def likeness(each: tuple[PlacedUnit, UnitFindings]) -> tuple[bool, bool, int]:
        unit, found = each
        names_type = any(data_type in flow["types"] for flow in found.flows)
        return names_type, any(flow["practice"] == practice for flow in found.flows), len(unit["text"])

    if score is None:
        for _, found in units:
            found.flows = [flow for flow in found.flows if not is_this(flow)]
    elif not any(is_this(flow) for _, found in units for flow in found.flows):
        flow = ScoredFlow(
            practice=practice, types={data_type: []}, recipients=[], names=[], purposes=[], marks=[], score=score
        )
        max(units, key=likeness)[1].flows.append(flow)
