"""Running a flows model over a document's units, and turning its outputs into flows and topics."""

import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import groupby

import numpy as np
from numpy.typing import NDArray

from data_prep.flows.passages import Passage, passages
from data_prep.flows.tokens import PassageTokenizer, PassageWindow, model_inputs
from data_prep.flows.units import Spans, Unit
from data_prep.flows.vocabulary import (
    DETAIL_SIGNS,
    NAME_TAG,
    PERIOD_TAG,
    PRACTICES,
    STANCES,
    TOPIC_SIGN,
    TYPE_SIGN,
    Outputs,
)
from smallprint.read.assembly import ScoredFlow, UnitFindings

# A phrase needs one sure token, and takes in its less sure neighbours. One threshold for both marks stray words and
# cuts phrases short. These were chosen on validation.
_LOGIT_FOR_A_PHRASE, _LOGIT_WITHIN_A_PHRASE = 0.5, -1.0
_WIDEST_GAP_IN_A_PERIOD = 2
# The audit takes a stance this unsure only if a flow bears it out.
_LEAST_STANCE_SCORE = 0.3

# A passage's inputs by name, to the outputs of `finetune.models.flow_head` by name.
Network = Callable[[dict[str, NDArray]], dict[str, NDArray]]


class FlowModel:
    def __init__(
        self, network: Network, tokenizer: PassageTokenizer, thresholds: dict[str, float], threads: int | None = None
    ) -> None:
        """`thresholds` holds every label, in the order of the network's outputs."""
        self.network, self.tokenizer, self._threads = network, tokenizer, threads or os.cpu_count()
        self._outputs, self._thresholds = Outputs(list(thresholds)), np.array(list(thresholds.values()))
        within = self._thresholds.clip(1e-9, 1 - 1e-9)
        self._threshold_logits = np.log(within / (1 - within))

    def __call__(self, units: Sequence[Unit]) -> list[UnitFindings]:
        findings = [UnitFindings() for _ in units]
        windows = [(passage, window) for passage in passages(units) for window in self.tokenizer(passage.text)]

        def read(passage: Passage, window: PassageWindow) -> list[tuple[int, UnitFindings]]:
            # One at a time: int8 scales its numbers by the whole batch, so a neighbour would change a reading.
            outputs = {name: each[0] for name, each in self.network(model_inputs([window])).items()}
            return list(self._decoded(passage, window, outputs))

        with ThreadPoolExecutor(self._threads) as pool:
            for decoded in pool.map(lambda each: read(*each), windows):
                for unit, found in decoded:
                    _add(findings[unit], found)
        return findings

    def _decoded(
        self, passage: Passage, window: PassageWindow, outputs: dict[str, NDArray]
    ) -> Iterator[tuple[int, UnitFindings]]:
        scores, lines = _probabilities(outputs["logits"]), np.array(window.lines)
        for line, unit in enumerate(passage.pieces):
            if (tokens := np.flatnonzero(lines == line)).size:
                columns = np.flatnonzero(scores[line] >= self._thresholds)
                accepted = {self._outputs.labels[column]: round(float(scores[line, column]), 3) for column in columns}
                found = _Line(self._outputs, passage, unit, window, outputs, line, tokens).findings(accepted)
                found.margin = float(np.abs(outputs["logits"][line] - self._threshold_logits).min())
                yield unit, found


@dataclass(frozen=True)
class _Line:
    order: Outputs
    passage: Passage
    unit: int
    window: PassageWindow
    outputs: dict[str, NDArray]
    number: int
    tokens: NDArray

    def findings(self, accepted: dict) -> UnitFindings:
        found = UnitFindings(stances=self._stances())
        for label, score in accepted.items():
            if label.sign == TOPIC_SIGN:
                periods = _bridged(self._runs(PERIOD_TAG)) if label.name == PERIOD_TAG else []
                found.topics[label.name] = (score, self._spans(periods))
        for practice in self.order.practices:
            own = {label: score for label, score in accepted.items() if label.practice == practice}
            flows = {
                label.name: self._flow(practice, label.name, own[label]) for label in own if label.sign == TYPE_SIGN
            }
            if not flows:
                continue
            rows = [self.order.types.index(name) for name in flows]
            for key, sign in DETAIL_SIGNS.items():
                for label in (label for label in own if label.sign == sign):
                    links = self.outputs["link_logits"][self.number, rows, self.order.details.index(label.subject)]
                    for flow in _linked(flows, links):
                        flow[key].append(label.name)  # type: ignore[literal-required]
            for run in self._runs(NAME_TAG) if PRACTICES[practice].has_recipients else []:
                for flow in _linked(flows, self.outputs["name_logits"][run][:, rows].mean(axis=0)):
                    flow["names"] += self._spans([run])
            found.flows += flows.values()
        return found

    def _stances(self) -> dict[str, float]:
        if "stance_logits" not in self.outputs:
            return {}
        scores = zip(STANCES, _probabilities(self.outputs["stance_logits"][self.number]), strict=True)
        return {name: round(float(score), 3) for name, score in scores if score >= _LEAST_STANCE_SCORE}

    def _flow(self, practice: str, data_type: str, score: float) -> ScoredFlow:
        types = {data_type: self._spans(self._runs(data_type))}
        return ScoredFlow(practice=practice, types=types, recipients=[], names=[], purposes=[], marks=[], score=score)

    def _runs(self, tag: str) -> list[list[int]]:
        """The stretches of this line's tokens that have the tag."""
        logits = self.outputs["tag_logits"][:, self.order.tags.index(tag)]
        may_be_tagged = logits > _LOGIT_WITHIN_A_PHRASE
        runs = (list(run) for tagged, run in groupby(self.tokens, key=may_be_tagged.__getitem__) if tagged)
        return [run for run in runs if logits[run].max() > _LOGIT_FOR_A_PHRASE]

    def _spans(self, runs: list[list[int]]) -> Spans:
        """As whole words of the unit."""
        text = self.passage.text
        spans: Spans = []
        for run in runs:
            start, end = self.window.offsets[run[0]][0], self.window.offsets[run[-1]][1]
            while start and text[start - 1 : start + 1].isalnum():
                start -= 1
            while end < len(text) and text[end - 1 : end + 1].isalnum():
                end += 1
            if spans and start <= spans[-1][1]:
                spans[-1][1] = end
            elif any(map(str.isalnum, text[start:end])):
                spans.append([start, end])
        return self.passage.to_unit(self.unit, spans)


def _probabilities(logits: NDArray) -> NDArray:
    return 1 / (1 + np.exp(-logits.clip(-30, 30)))


def _bridged(runs: list[list[int]]) -> list[list[int]]:
    """A period is one phrase, even if the model is unsure of a token or two within it, as in "two (2) years"."""
    joined: list[list[int]] = []
    for run in runs:
        if joined and run[0] - joined[-1][-1] - 1 <= _WIDEST_GAP_IN_A_PERIOD:
            joined[-1] += run
        else:
            joined.append(run)
    return joined


def _linked(flows: dict[str, ScoredFlow], logits: NDArray) -> list[ScoredFlow]:
    """The flows that a recipient, purpose or mark belongs to. It belongs to at least one."""
    return [flow for flow, logit in zip(flows.values(), logits, strict=True) if logit >= min(0, logits.max())]


def _add(findings: UnitFindings, more: UnitFindings) -> None:
    """A very long unit is in several windows. The first that finds something keeps it."""
    known = {(flow["practice"], *flow["types"]) for flow in findings.flows}
    findings.flows += [flow for flow in more.flows if (flow["practice"], *flow["types"]) not in known]
    findings.topics = more.topics | findings.topics
    findings.stances = more.stances | findings.stances
    findings.margin = min(findings.margin, more.margin)
