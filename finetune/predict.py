"""Predicting labels for new rows with a trained model."""

import logging
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from data_prep.errors import InputError
from finetune.run import Run, SeedRuns, is_unchecked_merge
from finetune.spec import SPEC_FILE, THRESHOLDS_FILE, ModelSpec, load_thresholds

# Rows are held this many characters at a time, so memory does not grow with the file.
_CHUNK_CHARACTERS = 50_000
_CHUNK_ROWS = 512

log = logging.getLogger(__name__)


def find_model(path: str | Path) -> Path:
    """A merged model, an adapter, or a run's: the weights that `evaluate` scores if they are ready, or its adapter."""
    folder = Path(path)
    if (folder / SPEC_FILE).is_file():
        run = Run(folder.resolve().parent)
        if not (is_unchecked_merge(folder) and run.exists and run.merged == folder.resolve()):
            return folder
    elif not (run := Run(folder)).exists:
        SeedRuns(folder).refuse_as_one_run()
        raise InputError(f"{path} is not a run, an adapter or a merged model made by smallprint")
    run.require_finished()

    from finetune.scored_weights import weights_to_score

    weights = weights_to_score(run)
    if not (weights.folder / THRESHOLDS_FILE).exists():
        log.info("Using the base plus the adapter, as it was trained.")
        return run.adapter
    if weights.note and run.merged:
        log.info(weights.note)
    return weights.folder


def predict(model: str | Path, rows: Iterable[Mapping[str, Any]]) -> Iterator[dict[str, Any]]:
    """Each row, which needs a `text`, with its `scores` and `predicted` labels, in order and as they are ready."""
    folder = find_model(model)
    spec = ModelSpec.load(folder)
    if spec.kind.reads_passages:
        raise InputError(f"{model} reads sentences in their context, not rows: use `smallprint read --model {model}`")
    thresholds = load_thresholds(folder, spec.labels)

    from finetune.scoring import tuned_scorer

    scorer = tuned_scorer(folder)
    for chunk in _chunks(rows):
        yield from with_predictions(chunk, spec, scorer([row["text"] for row in chunk]), thresholds)


def with_predictions(
    rows: Sequence[Mapping[str, Any]], spec: ModelSpec, scores: NDArray, thresholds: NDArray
) -> Iterator[dict[str, Any]]:
    labels = spec.labels
    scores, further = spec.cases.by_row(len(rows), scores, thresholds)
    for index, row in enumerate(rows):
        # An empty text gets no label, whatever the model answers to the question alone.
        own = scores[index] if row["text"].strip() else np.zeros(len(labels))
        yield {
            **row,
            "scores": dict(zip(labels, own.tolist(), strict=True)),
            "predicted": [label for label, is_yes in zip(labels, own >= thresholds, strict=True) if is_yes],
            **further[index],
        }


def _chunks(rows: Iterable[Mapping[str, Any]]) -> Iterator[list[Mapping[str, Any]]]:
    chunk, size = [], 0
    for number, row in enumerate(rows, start=1):
        if not (isinstance(row, Mapping) and isinstance(row.get("text"), str)):
            raise InputError(f'row {number}: expected a mapping with "text" as a string')
        chunk.append(row)
        size += len(row["text"])
        if size >= _CHUNK_CHARACTERS or len(chunk) == _CHUNK_ROWS:
            yield chunk
            chunk, size = [], 0
    if chunk:
        yield chunk
