"""Turning a run's adapter into a standalone model, and checking that it kept what the adapter learnt."""

import logging
import secrets
import shutil
from pathlib import Path
from typing import Literal, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from peft.tuners.lora import LoraLayer

from data_prep.errors import InputError
from data_prep.files import read_json, staged_folder, write_json
from finetune.model_card import write_model_files
from finetune.models.loading import load_config, load_tokenizer
from finetune.models.merging import merge_adapter
from finetune.models.trained_weights import load_adapter
from finetune.objectives import objective_for
from finetune.run import Run, SeedRuns, finished_runs
from finetune.scored_weights import StoredScores, copy_adapter, weights_to_score
from finetune.scoring import load_merged, load_model, tuned_scorer
from finetune.spec import THRESHOLDS_FILE, load_thresholds, save_thresholds

SavedPrecision = Literal["auto", "float32", "bfloat16"]

# How far the merged model's answers may be from those of base plus adapter, as a share of the adapter's own effect.
MAX_MARGIN_ERROR = 0.1
_CHECKED_ROWS = 16
# A floor for the adapter's effect: fp32 rounding alone moves a margin by up to a tenth of this.
_MIN_EFFECT = 3e-5

log = logging.getLogger(__name__)


def merge(run: Run | SeedRuns | str | Path, out: str | Path | None = None, dtype: SavedPrecision = "auto") -> Path:
    """Add the adapter to the unquantised base in fp32. `auto` saves changed weights in fp32, and others as they are.

    Of several seeds each is merged, into a folder of its own, and the folder that holds them all is returned.
    """
    run, *other_seeds = finished_runs(run)
    if other_seeds:
        return _merge_each_seed([run, *other_seeds], Path(out) if out else None, dtype)
    if not run.recipe.use_peft:
        if out or dtype == "bfloat16":
            raise InputError(f"{run.folder} has no adapter to merge: {run.trained} is its whole model, to use or copy")
        return run.trained
    out, spec = Path(out or run.folder / "merged"), run.spec
    config, _ = load_config(spec.base_model, spec.base_revision)
    objective = objective_for(spec, load_tokenizer(str(run.adapter)), config)

    with staged_folder(out) as staging:
        saved_in = None if dtype == "auto" else getattr(torch, dtype)
        merge_adapter(spec.base_model, run.adapter, staging, saved_in, spec.base_revision, objective.config_changes)
        write_model_files(staging, run, "merged model", objective.tokenizer)
        error = _check(run, staging, dtype)
        write_json(
            staging / "merge.json", {"run": run.manifest["id"], "id": secrets.token_hex(6), "margin_error": error}
        )
        # The adapter's thresholds belong to other weights.
        scores = StoredScores.of_tuned(run, staging, lambda: tuned_scorer(staging, "Choosing thresholds"))
        thresholds = spec.cases.thresholds(run.data.splits["validation"], scores("validation"))
        save_thresholds(staging, spec.labels, thresholds)
    run.record_merge(out)

    # The unquantised base plus the adapter is the merged model, so it can stand in with these thresholds.
    if not (stand_in := weights_to_score(run)).in_4bit and not stand_in.folder.exists():
        copy_adapter(run, stand_in)
        shutil.copy(out / THRESHOLDS_FILE, stand_in.folder)
    if dtype != "bfloat16":
        log.info(
            "Load it in float32, or part of the adapter is rounded away. For 16 bits, merge with --dtype bfloat16."
        )
    return out


def _merge_each_seed(runs: list[Run], out: Path | None, dtype: SavedPrecision) -> Path:
    """Seeds that are already merged as requested are skipped."""
    scores = []
    for run in runs:
        target = out and out / run.folder.name
        model = run.merged
        if not (model and _is_as_asked(model, target or run.folder / "merged", dtype)):
            model = merge(run, target, dtype)
        scores.append(_validation_f1(run, model))
        log.info("%s has validation macro F1 %.3f.", model, scores[-1])
    log.info("Over %d seeds: mean %.3f, standard deviation %.3f.", len(runs), np.mean(scores), np.std(scores, ddof=1))
    return out or runs[0].folder.parent


def _is_as_asked(model: Path, target: Path, dtype: SavedPrecision) -> bool:
    saved_in = read_json(model / "config.json")["dtype"]
    return model.resolve() == target.resolve() and saved_in == ("float32" if dtype == "auto" else dtype)


def _validation_f1(run: Run, model: Path) -> float:
    scores = StoredScores.of_tuned(run, model, lambda: tuned_scorer(model, "Validating"))("validation")
    thresholds = load_thresholds(model, run.spec.labels)
    return run.spec.cases.summary(run.data.splits["validation"], scores, thresholds)["macro_f1"]


class ReferenceMargins(NamedTuple):
    """Answer margins on some validation rows, computed in fp32 on the unquantised base."""

    texts: list[str]
    base: NDArray
    adapted: NDArray

    def margin_error(self, merged: NDArray) -> float:
        """|merged - adapted| / |adapted - base|: 0 for an exact merge, and 1 for one that holds the base alone."""
        effect = max(_root_mean_square(self.adapted - self.base), _MIN_EFFECT * max(1, _root_mean_square(self.adapted)))
        return _root_mean_square(merged - self.adapted) / effect


def _root_mean_square(margins: NDArray) -> float:
    return float(np.sqrt(np.square(margins).mean()))


def reference_margins(run: Run) -> ReferenceMargins:
    spec, texts = run.spec, _checked_texts(run)
    objective, base = load_model(spec, spec.base_model, spec.base_revision, in_4bit=False, dtype=torch.float32)
    model = load_adapter(base, run.adapter)
    adapted = objective.answer_margins(model, texts, "Checking base plus adapter")
    # A head stays as it was trained, as merging only copies it.
    for module in model.modules():
        if isinstance(module, LoraLayer):
            module.enable_adapters(False)
    return ReferenceMargins(texts, objective.answer_margins(model, texts, "Checking base"), adapted)


def _checked_texts(run: Run) -> list[str]:
    """Half with a label and half without, from all through the validation split."""
    labels, texts = set(run.spec.labels), []
    for is_negative in (False, True):
        rows = [row for row in run.data.splits["validation"] if labels.isdisjoint(row["labels"]) == is_negative]
        texts += [row["text"] for row in rows[:: max(1, 2 * len(rows) // _CHECKED_ROWS)][: _CHECKED_ROWS // 2]]
    return texts


def _check(run: Run, merged: Path, dtype: SavedPrecision) -> float:
    reference = reference_margins(run)
    objective, model = load_merged(run.spec, merged, torch.float32)
    error = reference.margin_error(objective.answer_margins(model, reference.texts, "Checking the merge"))
    if not error <= MAX_MARGIN_ERROR:
        remedy = ": merge with --dtype float32" if dtype == "bfloat16" else ""
        raise InputError(
            f"the merged model's answers differ from base plus adapter by {error:.0%} of the adapter's effect, "
            f"where {MAX_MARGIN_ERROR:.0%} is allowed, so it was not kept{remedy}"
        )
    log.info("The merged model answers as base plus adapter do, to %.2f%% of the adapter's effect.", 100 * error)
    return error
