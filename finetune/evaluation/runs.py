"""Evaluating one run, or a recipe by cross-validation, into a report."""

import logging
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Literal, NamedTuple

import numpy as np

from data_prep.errors import InputError
from data_prep.files import write_json, write_text
from data_prep.prepare import Prepared, held_out_rows, load_corpus, task_for
from data_prep.rows import Row, fingerprint, to_jsonl
from data_prep.split import fold_splits
from finetune.evaluation.metrics import Predictions, compare
from finetune.evaluation.overlap import overlap_facts
from finetune.evaluation.report import render_html
from finetune.evaluation.systems import score_systems
from finetune.recipe import Recipe, check_positives, with_added_data
from finetune.run import Run
from finetune.train import train

FORMAT_VERSION = 1
Split = Literal["test", "validation"]

log = logging.getLogger(__name__)


class _OtherData(NamedTuple):
    name: str
    labels: list[str]
    total_rows: int


def evaluate(run: Run | str | Path, split: Split = "test", on: str | None = None) -> dict[str, Any]:
    """Score tuned, base and TF-IDF, and write the report into the run. It is merged first if need be.

    With `on`, the rows are that split of another data set, or all of a file that has no splits. The thresholds stay
    those of the run's own validation.
    """
    run = Run.open(run)
    if not on:
        return _report([run], [run.data.splits[split]], split, run.folder)
    labels = task_for(on, spelt_as=run.spec.labels).names
    # A label that the other data set does not have cannot be judged on it.
    if not (common := [label for label in labels if label in run.spec.labels]):
        raise InputError(f"{on} has none of the labels of {run.folder}: it has {', '.join(labels)}")
    rows, total = held_out_rows(on, labels, split, run.recipe.split, run.recipe.split_seed)
    return _report([run], [rows], split, run.folder, _OtherData(on, common, total))


def cross_validate(recipe: Recipe, folds: int) -> dict[str, Any]:
    """Train one run per fold and pool their test rows. Called again, it goes on from where it stopped."""
    if folds < 2:
        raise InputError("cross-validation needs at least 2 folds")
    rows, licence = load_corpus(recipe.datasets[0], recipe.loaded_task.names)
    folder = Path(f"{recipe.output_dir}-{folds}-folds")
    data = [
        with_added_data(recipe, Prepared(splits, licence))
        for splits in fold_splits(rows, recipe.stratified_on, folds, recipe.split, recipe.split_seed)
    ]
    for fold in data:
        check_positives(recipe, fold)
    runs = []
    for number, fold in enumerate(data, start=1):
        log.info("Fold %d of %d", number, folds)
        settings = {"output_dir": str(folder / f"fold-{number}"), "resume_from_checkpoint": True}
        runs.append(train(recipe.model_copy(update=settings), fold))
    return _report(runs, [run.data.splits["test"] for run in runs], "test", folder)


def _report(
    runs: Sequence[Run], parts: list[list[Row]], split: Split, folder: Path, on: _OtherData | None = None
) -> dict[str, Any]:
    """`parts` holds the rows to score with each run. They are from the data set `on`, if that is named."""
    embedded: dict[str, Any] = {}
    rows, spec = [row for part in parts for row in part], runs[0].spec
    stored_as = f"{split}-{fingerprint(rows)[:12]}" if on else split
    scored = [score_systems(run, stored_as, part, embedded) for run, part in zip(runs, parts, strict=True)]
    cases = [case for each in scored for case in each.cases]
    labels = on.labels if on else spec.labels
    columns = [spec.labels.index(label) for label in labels]
    systems = {
        name: Predictions(
            np.concatenate([each.systems[name].scores[:, columns] for each in scored]),
            np.concatenate([each.systems[name].predicted[:, columns] for each in scored]),
        )
        for name in scored[0].systems
    }
    notes = scored[0].notes
    if on:
        share = "all" if len(rows) == on.total_rows else f"the {split} split: {len(rows):,} of the"
        notes.append(
            f"These are {share} {on.total_rows:,} rows of {on.name}. "
            "Every system was trained, and its thresholds chosen, on the run's data."
        )
    elif split == "validation":
        notes.append(
            "These are the validation rows, on which thresholds and checkpoints were chosen: figures are high."
        )
    report = {
        "format_version": FORMAT_VERSION,
        **compare(cases, labels, systems),
        "title": folder.resolve().name,
        "meaning": spec.meaning,
        "model": spec.base_model,
        "split": {
            "scored": split,
            "on": on and on.name,
            **overlap_facts([(run.data.splits["train"], part) for run, part in zip(runs, parts, strict=True)]),
        },
        "thresholds": [
            {name: dict(zip(spec.labels, cuts.tolist(), strict=True)) for name, cuts in each.thresholds.items()}
            for each in scored
        ],
        "notes": notes,
        "licence": spec.licence,
    }
    suffix = (f"-on-{Path(on.name).resolve().stem}" if on else "") + ("" if split == "test" else f"-{split}")
    write_json(folder / f"report{suffix}.json", report)
    write_text(folder / f"report{suffix}.html", render_html(report, cases, labels, systems))
    write_text(folder / f"predictions{suffix}.jsonl", to_jsonl(row for each in scored for row in each.predictions))
    log.info("Report: %s", folder / f"report{suffix}.html")
    return report
