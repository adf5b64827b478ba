"""Comparing runs with each other, on the rows and labels that they have in common."""

import logging
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from data_prep.errors import InputError
from data_prep.files import read_versioned, write_text
from data_prep.training_record import TrainingRecord
from finetune.display.pages import may_replace
from finetune.earlier_run import training_record
from finetune.evaluation.cases import RowCases
from finetune.evaluation.overlap import RowPlace, SharedRows, overlap_facts
from finetune.evaluation.report import FORMAT_VERSION, VALIDATION_NOTE, Split, conclusions, render_report
from finetune.run import FREE_ON_RESUME, Run, finished_runs

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class ComparedRun:
    """A folder to compare: one run, a run for each seed, or a cross-validation of either."""

    name: str
    folder: Path

    @cached_property
    def folds(self) -> list[list[Run]]:
        """Its runs, by fold and seed."""
        if not (self.folder / "fold-1").is_dir():
            return [finished_runs(self.folder)]
        if not (report := self.folder / "report.json").exists():
            raise InputError(f"{self.folder} is an unfinished cross-validation: run its `evaluate --folds` again")
        count = read_versioned(report, FORMAT_VERSION)["split"]["folds"]
        folds = [finished_runs(self.folder / f"fold-{number}") for number in range(1, count + 1)]
        if len({tuple(run.recipe.seeds[0] for run in runs) for runs in folds}) > 1:
            raise InputError(f"the folds of {self.folder} have different seeds: run its `evaluate --folds` again")
        return folds

    @property
    def first(self) -> Run:
        return self.folds[0][0]

    @property
    def seeds(self) -> list[int]:
        return [run.recipe.seeds[0] for run in self.folds[0]]


def compare_runs(folders: Sequence[str | Path], split: Split = "test", page: Path | None = None) -> dict[str, Any]:
    """The first run's paired difference from each other one. The page goes to `page`, or into the first's folder."""
    compared = _open(folders)
    page = page or compared[0].folder / ("comparison.html" if split == "test" else f"comparison-{split}.html")
    if page.is_dir() or not may_replace(page):
        raise InputError(f"{page} exists and is not a report: choose another file")
    if not page.parent.is_dir():
        raise InputError(f"cannot write {page}: there is no folder {page.parent}")
    if split != "test" and any(len(each.folds) > 1 for each in compared):
        raise InputError("a cross-validation tests every row once, so it takes no --split")
    cases, notes = _shared_cases(compared)
    training = {each.name: [training_record(runs[0].folder) for runs in each.folds] for each in compared}
    held_out = {each.name: [runs[0].data.splits[split] for runs in each.folds] for each in compared}
    shared = SharedRows(held_out, training, cases, split)
    meanings = list(dict.fromkeys(each.first.spec.meaning for each in compared))
    if len(meanings) > 1 and shared.labelled_differently:
        raise InputError(f"these runs' labels mean different things: {'; '.join(map(repr, meanings))}")
    shared.require_positives()

    # Imported late, so that runs which cannot be compared are refused at once.
    from finetune.evaluation.systems import Fold, judge, score_tuned
    from finetune.scored_weights import weights_to_score

    scored = {
        each.name: [[score_tuned(run, split, run.data.splits[split]) for run in runs] for runs in each.folds]
        for each in compared
    }
    folds, trained_and_scored = [], []
    for places in _by_fold(shared.places):
        systems, record = {}, TrainingRecord()
        for name, (fold, _) in places[0].items():
            own_rows, chosen = held_out[name][fold], [place[name].row for place in places]
            systems[name] = [
                each._replace(scores=cases.select(own_rows, each.scores, chosen)) for each in scored[name][fold]
            ]
            record |= training[name][fold]
        folds.append(Fold([shared.row(place) for place in places], systems))
        trained_and_scored.append((record, folds[-1].rows))
    judgement = judge(cases, folds)

    notes += shared.notes()
    notes += [f"{each.name}: {note}" for each in compared if (note := weights_to_score(each.first).note)]
    fold_counts = {len(each.folds) for each in compared}
    report = {
        "format_version": FORMAT_VERSION,
        **judgement.figures,
        "conclusions": conclusions(judgement.figures),
        "title": " against ".join([compared[0].name, ", ".join(each.name for each in compared[1:])]),
        "meaning": "; ".join(meanings),
        "model": ", ".join(dict.fromkeys(each.first.spec.base_model for each in compared)),
        "runs": {each.name: str(each.folder) for each in compared},
        "seeds": {each.name: each.seeds for each in compared if len(each.seeds) > 1},
        "settings": _differing_settings(compared),
        "split": {
            "scored": split,
            **overlap_facts(trained_and_scored),
            "folds": min(fold_counts) if len(fold_counts) == 1 and min(fold_counts) > 1 else None,
        },
        "notes": notes + ([VALIDATION_NOTE] if split == "validation" else []),
        "licence": " ".join(dict.fromkeys(each.first.spec.licence for each in compared)),
    }
    write_text(page, render_report(report, judgement.cases, judgement.predictions))
    log.info("Report: %s", page)
    return report


def _open(folders: Sequence[str | Path]) -> list[ComparedRun]:
    paths = [Path(folder) for folder in folders]
    if len(paths) < 2:
        raise InputError("name at least two runs. `smallprint evaluate` compares one run with its baselines")
    if repeated := [path for path, count in Counter(path.resolve() for path in paths).items() if count > 1]:
        raise InputError(f"{repeated[0]} is named twice")
    names = [path.resolve().name for path in paths]
    if len(set(names)) < len(names):
        names = [str(path) for path in paths]
    compared = [ComparedRun(name, path) for name, path in zip(names, paths, strict=True)]
    if len({each.first.spec.cases.unit for each in compared}) > 1:
        units = ", ".join(f"{each.name} on {each.first.spec.cases.unit}s" for each in compared)
        raise InputError(f"these runs are judged on different things: {units}")
    return compared


def _shared_cases(compared: list[ComparedRun]) -> tuple[RowCases, list[str]]:
    """How all the runs are judged, and a note of the labels that are left out."""
    counts = Counter(label for each in compared for label in each.first.spec.labels)
    labels = [label for label, count in counts.items() if count == len(compared)]
    if not labels:
        examples = "; ".join(f"{each.name} has {', '.join(each.first.spec.labels[:3])}" for each in compared)
        raise InputError(f"no label is in all of these runs. For example, {examples}")
    others = [label for label in counts if label not in labels]
    notes = [f"Labels that not every run has are left out: {', '.join(others)}."] if others else []
    return compared[0].first.spec.kind.cases(labels), notes


def _by_fold(places: list[dict[str, RowPlace]]) -> list[list[dict[str, RowPlace]]]:
    """The rows in groups that every run scored with one of its folds."""
    groups = defaultdict(list)
    for place in places:
        groups[tuple(each.fold for each in place.values())].append(place)
    return list(groups.values())


def _differing_settings(compared: list[ComparedRun]) -> dict[str, dict[str, Any]]:
    """By recipe key and run."""
    recipes = {
        each.name: each.first.recipe.model_dump(exclude=FREE_ON_RESUME - {"dataset"})
        | {"seed": each.seeds if len(each.seeds) > 1 else each.seeds[0]}
        for each in compared
    }
    keys = dict.fromkeys(key for recipe in recipes.values() for key in recipe)
    values = {key: {name: recipe.get(key) for name, recipe in recipes.items()} for key in keys}
    return {key: own for key, own in values.items() if len(set(map(repr, own.values()))) > 1}
