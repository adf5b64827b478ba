"""Scoring a run's three systems, each with thresholds of its own, and judging any systems side by side."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from data_prep.rows import Row
from finetune.evaluation.cases import RowCases, Scored
from finetune.evaluation.intervals import compare_systems
from finetune.evaluation.metrics import Predictions
from finetune.merge import merge
from finetune.run import Run, SeedRuns
from finetune.scored_weights import StoredScores, copy_adapter, weights_to_score
from finetune.scoring import base_scorer, tuned_scorer
from finetune.spec import save_thresholds


class Fold(NamedTuple):
    """Rows, and what each system scored for them with each of its seeds."""

    rows: Sequence[Row]
    systems: Mapping[str, Sequence[Scored]]


class Judgement(NamedTuple):
    # The report's `systems`, `differences` and `thresholds`.
    figures: dict[str, Any]
    cases: Sequence[Row]
    # Each system's answers with its first seed.
    predictions: dict[str, Predictions]


def score_tuned(run: Run, split: str, rows: Sequence[Row]) -> Scored:
    """The run keeps the scores of `rows` under the name `split`. It is merged first if need be."""
    weights = weights_to_score(run)
    if not weights.note and not run.merged:
        merge(run)
    elif not weights.folder.exists():
        copy_adapter(run, weights)
    stored = StoredScores.of_tuned(run, weights.folder, partial(tuned_scorer, weights.folder, "Scoring tuned"))
    scored = _with_thresholds(run, stored, split, rows)
    save_thresholds(weights.folder, run.spec.labels, scored.thresholds)
    return scored


def score_base(run: Run, split: str, rows: Sequence[Row], embedded: dict[str, NDArray]) -> Scored:
    spec, in_4bit = run.spec, weights_to_score(run).in_4bit
    load = partial(base_scorer, spec, in_4bit, run.data.splits["train"], embedded, "Scoring base")
    name = f"{spec.kind.base_scores}-4bit" if in_4bit else spec.kind.base_scores
    # A prompt's examples are drawn with the seed, and other prompts make another baseline.
    keeper = next(each for each in _with_other_seeds(run) if each.spec == spec)
    return _with_thresholds(run, StoredScores(keeper, name, load), split, rows)


def score_tfidf(run: Run, split: str, rows: Sequence[Row]) -> Scored:
    load = partial(run.spec.cases.tfidf, run.data.splits["train"])
    return _with_thresholds(run, StoredScores(_with_other_seeds(run)[0], "tfidf", load), split, rows)


def _with_other_seeds(run: Run) -> list[Run]:
    """All the seeds of this run's recipe. They share baselines, whose scores the first one stores."""
    group = SeedRuns(run.folder.resolve().parent)
    runs = [each for each in group.runs if each.exists] if group.exists else []
    return runs if Run(run.folder.resolve()) in runs else [run]


def _with_thresholds(run: Run, stored: StoredScores, split: str, rows: Sequence[Row]) -> Scored:
    thresholds = run.spec.cases.thresholds(run.data.splits["validation"], stored("validation"))
    return Scored(run.spec.labels, stored(split, rows), thresholds)


def judge(cases: RowCases, folds: Sequence[Fold]) -> Judgement:
    """Decide each fold's rows with its own thresholds, and measure them all together."""
    pooled_cases: list[Row] = []
    decided, thresholds = [], []
    for rows, systems in folds:
        flat = {(name, seed): scored for name, by_seed in systems.items() for seed, scored in enumerate(by_seed)}
        own_cases, predictions = cases.decide(rows, flat)
        pooled_cases += own_cases
        decided.append(predictions)
        by_seed: list[dict[str, Any]] = [{} for _ in range(max(map(len, systems.values())))]
        for (name, seed), scored in flat.items():
            by_seed[seed][name] = dict(zip(scored.labels, scored.thresholds.tolist(), strict=True))
        thresholds += by_seed
    pooled = {
        name: [_joined([fold[name, seed] for fold in decided]) for seed in range(len(seeds))]
        for name, seeds in folds[0].systems.items()
    }
    figures = compare_systems(pooled_cases, cases.labels, pooled) | {"thresholds": thresholds}
    return Judgement(figures, pooled_cases, {name: seeds[0] for name, seeds in pooled.items()})


def _joined(parts: Sequence[Predictions]) -> Predictions:
    return Predictions(
        np.concatenate([each.scores for each in parts]), np.concatenate([each.predicted for each in parts])
    )
