"""Evaluating one run, or a recipe by cross-validation, into a report."""

import logging
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Literal

import numpy as np

from data_prep.errors import InputError
from data_prep.files import write_json, write_text
from data_prep.prepare import Prepared, load_corpus
from data_prep.rows import policy_groups, to_jsonl
from data_prep.split import fold_splits
from finetune.evaluation.metrics import Predictions, compare
from finetune.evaluation.report import render_html
from finetune.evaluation.systems import score_systems
from finetune.predict import with_predictions
from finetune.recipe import Recipe, check_positives
from finetune.run import Run
from finetune.train import train

FORMAT_VERSION = 1
Split = Literal["test", "validation"]

log = logging.getLogger(__name__)


def evaluate(run: Run | str | Path, split: Split = "test") -> dict[str, Any]:
    """Score tuned, base and TF-IDF, and write the report into the run. It is merged first if it has not been."""
    run = Run.open(run)
    return _report([run], split, run.folder)


def cross_validate(recipe: Recipe, folds: int) -> dict[str, Any]:
    """Train one run per fold and pool their test rows. Called again, it goes on from where it stopped."""
    if folds < 2:
        raise InputError("cross-validation needs at least 2 folds")
    rows, licence = load_corpus(recipe.dataset, recipe.loaded_task.names)
    folder = Path(f"{recipe.output_dir}-{folds}-folds")
    data = [
        Prepared(splits, licence)
        for splits in fold_splits(rows, recipe.stratified_on, folds, recipe.split, recipe.split_seed)
    ]
    for fold in data:
        check_positives(recipe, fold)
    runs = []
    for number, fold in enumerate(data, start=1):
        log.info("Fold %d of %d", number, folds)
        settings = {"output_dir": str(folder / f"fold-{number}"), "resume_from_checkpoint": True}
        runs.append(train(recipe.model_copy(update=settings), fold))
    return _report(runs, "test", folder)


def _report(runs: Sequence[Run], split: Split, folder: Path) -> dict[str, Any]:
    embedded: dict[str, Any] = {}
    spec, scored = runs[0].spec, [score_systems(run, split, embedded) for run in runs]
    rows = [row for run in runs for row in run.data.splits[split]]
    systems = {
        name: Predictions(
            np.concatenate([each.systems[name].scores for each in scored]),
            np.concatenate([each.systems[name].predicted for each in scored]),
        )
        for name in scored[0].systems
    }
    notes = scored[0].notes
    if split == "validation":
        notes.append(
            "These are the validation rows, on which thresholds and checkpoints were chosen: figures are high."
        )
    report = {
        "format_version": FORMAT_VERSION,
        **compare(rows, spec.labels, systems),
        "title": folder.resolve().name,
        "meaning": spec.meaning,
        "model": spec.base_model,
        "split": {
            "scored": split,
            "by": runs[0].data.split_by,
            "folds": len(runs) if len(runs) > 1 else None,
            "test_rows": len(rows),
            "test_policies": int(policy_groups(rows).max()) + 1,
            "test_texts_in_training": sum(_seen_in_training(run, split) for run in runs),
        },
        "thresholds": [
            {name: dict(zip(spec.labels, cuts.tolist(), strict=True)) for name, cuts in each.thresholds.items()}
            for each in scored
        ],
        "notes": notes,
        "licence": spec.licence,
    }
    suffix = "" if split == "test" else f"-{split}"
    write_json(folder / f"report{suffix}.json", report)
    write_text(folder / f"report{suffix}.html", render_html(report, rows, spec.labels, systems))
    tuned = systems["tuned"]
    predictions = map(with_predictions, rows, [spec.labels] * len(rows), tuned.scores, tuned.predicted)
    write_text(folder / f"predictions{suffix}.jsonl", to_jsonl(predictions))
    log.info("Report: %s", folder / f"report{suffix}.html")
    return report


def _seen_in_training(run: Run, split: Split) -> int:
    training = {row["text"] for row in run.data.splits["train"]}
    return sum(row["text"] in training for row in run.data.splits[split])
