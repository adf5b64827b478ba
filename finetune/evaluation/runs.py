"""Evaluating a run against its baselines, or a recipe by cross-validation, into a report."""

import logging
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from data_prep.errors import InputError
from data_prep.files import write_json, write_text
from data_prep.prepare import Prepared, held_out_rows, load_corpus, task_for
from data_prep.rows import Row, fingerprint, to_jsonl
from data_prep.split import fold_splits
from finetune.earlier_run import training_record
from finetune.evaluation.cases import Scored
from finetune.evaluation.overlap import overlap_facts
from finetune.evaluation.report import FORMAT_VERSION, VALIDATION_NOTE, Split, conclusions, render_report
from finetune.evaluation.systems import Fold, judge, score_base, score_tfidf, score_tuned
from finetune.model_card import update_cards
from finetune.predict import with_predictions
from finetune.recipe import Recipe, check_positives, with_added_data
from finetune.run import Run, SeedRuns, finished_runs
from finetune.scored_weights import weights_to_score
from finetune.spec import ModelSpec
from finetune.train import train

_SYSTEM_NAMES = {"tuned": "The tuned model", "base": "its base model", "tfidf": "TF-IDF"}

log = logging.getLogger(__name__)


class _OtherData(NamedTuple):
    name: str
    labels: list[str]
    total_rows: int


def evaluate(run: Run | SeedRuns | str | Path, split: Split = "test", on: str | None = None) -> dict[str, Any]:
    """Score tuned, base and TF-IDF, and write the report into the run. It is merged first if need be.

    Of several seeds, tuned is their mean. With `on`, the rows are that split of another data set, or all of a
    file that has no splits. The thresholds stay those of the run's own validation.
    """
    folder, seeds = Path(run) if isinstance(run, str | Path) else run.folder, finished_runs(run)
    run = seeds[0]
    if not on:
        report = _report([seeds], [run.data.splits[split]], split, folder)
        for each in seeds:
            update_cards(each)
        return report
    labels = task_for(on, spelt_as=run.spec.labels).names
    # A label that the other data set does not have cannot be judged on it.
    if not (common := [label for label in labels if label in run.spec.labels]):
        raise InputError(f"{on} has none of the labels of {folder}: it has {', '.join(labels)}")
    rows, total = held_out_rows(on, labels, split, run.recipe.split, run.recipe.split_seed)
    return _report([seeds], [rows], split, folder, _OtherData(on, common, total))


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
        runs.append(finished_runs(train(recipe.model_copy(update=settings), fold)))
    return _report(runs, [seeds[0].data.splits["test"] for seeds in runs], "test", folder)


def _report(
    runs: Sequence[Sequence[Run]], parts: list[list[Row]], split: Split, folder: Path, on: _OtherData | None = None
) -> dict[str, Any]:
    """`runs` are by fold and seed. `parts` holds each fold's rows to score, which are from `on` if that is named."""
    first, rows = runs[0][0], [row for part in parts for row in part]
    spec, seeds = first.spec, [run.recipe.seeds[0] for run in runs[0]]
    folds = _score(runs, parts, f"{split}-{fingerprint(rows)[:12]}" if on else split)
    judgement = judge(spec.kind.cases(on.labels if on else spec.labels), folds)

    weights = weights_to_score(first)
    notes = [weights.note] if weights.note else []
    if weights.in_4bit:
        notes.append("Base is in 4 bits too.")
    notes += spec.kind.base_notes
    if on:
        share = "all" if len(rows) == on.total_rows else f"the {split} split: {len(rows):,} of the"
        notes.append(
            f"These are {share} {on.total_rows:,} rows of {on.name}. "
            "Every system was trained, and its thresholds chosen, on the run's data."
        )
    elif split == "validation":
        notes.append(VALIDATION_NOTE)
    training = [training_record(fold[0].folder) for fold in runs]
    report = {
        "format_version": FORMAT_VERSION,
        **judgement.figures,
        "conclusions": conclusions(judgement.figures, _SYSTEM_NAMES),
        "title": folder.resolve().name,
        "meaning": spec.meaning,
        "model": spec.base_model,
        "seeds": {name: seeds for name, by_seed in folds[0].systems.items() if len(by_seed) > 1},
        "split": {"scored": split, "on": on and on.name, **overlap_facts(list(zip(training, parts, strict=True)))},
        "notes": notes,
        "licence": spec.licence,
    }
    suffix = (f"-on-{Path(on.name).resolve().stem}" if on else "") + ("" if split == "test" else f"-{split}")
    write_json(folder / f"report{suffix}.json", report)
    write_text(folder / f"report{suffix}.html", render_report(report, judgement.cases, judgement.predictions))
    for number, seed in enumerate(seeds):
        answered = (row for fold in folds for row in _predictions(spec, fold.rows, fold.systems["tuned"][number]))
        name = f"predictions{suffix}-seed-{seed}" if len(seeds) > 1 else f"predictions{suffix}"
        write_text(folder / f"{name}.jsonl", to_jsonl(answered))
    log.info("Report: %s", folder / f"report{suffix}.html")
    return report


def _score(runs: Sequence[Sequence[Run]], parts: list[list[Row]], stored_as: str) -> list[Fold]:
    """One model is loaded at a time. The base counts once, unless the seeds drew other examples for its prompts."""
    embedded: dict[str, Any] = {}
    base_varies = any(run.spec != seeds[0].spec for seeds in runs for run in seeds)
    return [
        Fold(
            rows,
            {
                "tuned": [score_tuned(run, stored_as, rows) for run in seeds],
                "base": [score_base(run, stored_as, rows, embedded) for run in (seeds if base_varies else seeds[:1])],
                "tfidf": [score_tfidf(seeds[0], stored_as, rows)],
            },
        )
        for seeds, rows in zip(runs, parts, strict=True)
    ]


def _predictions(spec: ModelSpec, rows: Sequence[Row], tuned: Scored) -> Iterator[dict[str, Any]]:
    return with_predictions(spec.cases.scored_rows(rows), spec, tuned.scores, tuned.thresholds)
