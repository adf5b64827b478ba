"""Putting a trained model to work on new rows."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from numpy.typing import NDArray

from data_prep.errors import InputError
from finetune.run import Run
from finetune.spec import SPEC_FILE, THRESHOLDS_FILE, ModelSpec, load_thresholds

# Rows are held this many characters at a time, so memory does not grow with the file.
_CHUNK_CHARACTERS = 50_000
_CHUNK_ROWS = 512


def find_model(path: str | Path) -> Path:
    """A merged model, an adapter, or a run's: its merged model if that is ready, and otherwise its adapter."""
    folder = Path(path)
    if (folder / SPEC_FILE).is_file():
        return folder
    run = Run(folder)
    if not run.exists:
        raise InputError(f"{path} is not a run, an adapter or a merged model made by smallprint")
    run.require_finished()
    return run.merged if run.merged and (run.merged / THRESHOLDS_FILE).exists() else run.adapter


def predict(model: str | Path, rows: Iterable[Mapping[str, Any]]) -> Iterator[dict[str, Any]]:
    """Each row, which needs a `text`, with its `scores` and `predicted` labels, in order and as they are ready."""
    folder = find_model(model)
    labels = ModelSpec.load(folder).labels
    thresholds = load_thresholds(folder, labels)

    from finetune.scoring import tuned_scorer

    scorer = tuned_scorer(folder)
    for chunk in _chunks(rows):
        for row, scores in zip(chunk, scorer([row["text"] for row in chunk]), strict=True):
            # An empty text says nothing, whatever a model makes of the bare question.
            scores *= bool(row["text"].strip())
            yield with_predictions(row, labels, scores, scores >= thresholds)


def with_predictions(row: Mapping[str, Any], labels: Sequence[str], scores: NDArray, yes: NDArray) -> dict[str, Any]:
    return {
        **row,
        "scores": dict(zip(labels, scores.tolist(), strict=True)),
        "predicted": [label for label, is_yes in zip(labels, yes, strict=True) if is_yes],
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
