"""Turning a run's adapter into a model that stands alone, and checking that it is the same model."""

import logging
import secrets
from copy import deepcopy
from pathlib import Path
from typing import Any

import torch

from data_prep.errors import InputError
from data_prep.files import staged_folder, write_json
from finetune.evaluation.cases import thresholds_for
from finetune.evaluation.stored_scores import StoredScores
from finetune.models.hardware import GIB, host_memory
from finetune.models.loading import load_config, load_tokenizer
from finetune.models.lora import adapted_layers, load_adapter
from finetune.models.memory import meta_model, scoring_bytes
from finetune.models.merging import merge_adapter
from finetune.models.pretrained import load_pretrained
from finetune.objectives import objective_for
from finetune.recipe import Precision
from finetune.run import Run
from finetune.scoring import fits_unquantised, free_memory, tuned_scorer
from finetune.spec import save_thresholds

# The error allowed in the check, relative to the logits' size. A model saved in bf16 has every weight rounded.
_TOLERANCE = {torch.float32: 1e-3, torch.bfloat16: 5e-2}
_LARGEST_FP32 = 8 * GIB
_CHECKED_ROWS = 2

log = logging.getLogger(__name__)


def merge(run: Run | str | Path, out: str | Path | None = None, dtype: Precision = "auto") -> Path:
    """Add the adapter to the unquantised base in fp32. `auto` saves in fp32 up to 8 GiB, and in bf16 above."""
    run = Run.open(run)
    run.require_finished()
    if not run.recipe.use_peft:
        if out or dtype == "bfloat16":
            raise InputError(f"{run.folder} has no adapter to merge: {run.trained} is its whole model, to use or copy")
        return run.trained
    out, spec = Path(out or run.folder / "merged"), run.spec
    config, _ = load_config(spec.base_model, spec.base_revision)
    tokenizer = load_tokenizer(str(run.adapter))
    objective = objective_for(spec, tokenizer, config)
    if dtype == "auto":
        dtype = (
            "float32" if 4 * meta_model(objective.auto_class, config).num_parameters() <= _LARGEST_FP32 else "bfloat16"
        )

    with staged_folder(out) as staging:
        merge_adapter(spec.base_model, run.adapter, staging, getattr(torch, dtype), spec.base_revision)
        tokenizer.save_pretrained(staging)
        spec.save(staging, "merged model")
        check = check_merge(run, staging, objective, config, _TOLERANCE[getattr(torch, dtype)])
        write_json(staging / "merge.json", {"run": run.manifest["id"], "id": secrets.token_hex(6), **check})
        # The adapter's thresholds belong to other weights.
        if fits_unquantised(spec):
            scores = StoredScores.of_merged(run, staging, lambda: tuned_scorer(staging, "Choosing thresholds"))
            save_thresholds(
                staging, spec.labels, thresholds_for(spec, run.data.splits["validation"], scores("validation"))
            )
        else:
            log.info("The merged model is too large to score here; `smallprint evaluate` chooses its thresholds.")
    run.record_merge(out)
    return out


def check_merge(run: Run, merged: Path, objective: Any, config: Any, tolerance: float) -> dict[str, float]:
    """Compare logits with base plus adapter in fp32, through as many layers as fit in memory, one model at a time."""
    spec = run.spec
    layers = next(
        (
            count
            for count in range(config.num_hidden_layers, 1, -1)
            if scoring_bytes(objective.auto_class, _first_layers(config, count), torch.float32, False)
            < host_memory() / 2
        ),
        1,
    )
    if layers <= config.num_hidden_layers - adapted_layers(config, run.recipe):
        log.info("The merge is unchecked: the layers that fit in memory lie below those with an adapter.")
        return {"layers_checked": 0}
    whole = layers == config.num_hidden_layers
    rows = sorted(run.data.splits["validation"], key=lambda row: abs(len(row["text"]) - 200))[:_CHECKED_ROWS]
    batch = objective.collate([(row, [0]) for row in rows])

    def load(name: str, revision: str | None) -> Any:
        free_memory()
        shortened = _first_layers(load_config(name, revision)[0], layers)
        model = load_pretrained(objective.auto_class, name, revision=revision, config=shortened, dtype=torch.float32)
        return objective.prepare(model)

    with torch.no_grad():
        expected = objective.logits(load_adapter(load(spec.base_model, spec.base_revision), run.adapter, whole), batch)
        model = load(str(merged), None)
        objective.restore(model, merged)
        error = float((objective.logits(model, batch) - expected).norm() / expected.norm())
    if not error <= tolerance:
        raise InputError(f"the merged model's logits differ from base plus adapter by {error:.2%}, so it was not kept")
    extent = "" if whole else f", through the {layers} of {config.num_hidden_layers} layers that fit in memory"
    log.info("Merged logits match base plus adapter to a relative error of %.1e%s.", error, extent)
    return {"logit_error": error, "layers_checked": layers}


def _first_layers(config: Any, count: int) -> Any:
    shortened = deepcopy(config)
    shortened.num_hidden_layers = count
    if vars(shortened).get("layer_types"):
        shortened.layer_types = shortened.layer_types[:count]
    return shortened
