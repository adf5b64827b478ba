"""From a sweep file to its trials, each checked before any of them trains."""

import hashlib
import json
from collections.abc import Sequence
from pathlib import Path

from data_prep.errors import InputError, unknown
from data_prep.prepare import Prepared
from data_prep.tasks import Task, load_task
from finetune.recipe import SHIPPED, Recipe, check_positives, find_recipe, load_recipe, prepare_data
from finetune.run import AVERAGE_PRECISION, F1, FREE_ON_RESUME, Run
from finetune.sweep.definition import read_definition
from finetune.sweep.results import Sweep, Trial

SHIPPED_SWEEPS = SHIPPED / "sweeps"
_OVERALL_METRICS = ("loss", "validation/best_macro_f1", F1, "validation/micro_f1", AVERAGE_PRECISION)


def plan_sweep(name: str, overrides: Sequence[str] = (), out: Path | None = None, count: int | None = None) -> Sweep:
    path = find_recipe(name, SHIPPED_SWEEPS)
    definition = read_definition(path)
    overridden = {override.partition("=")[0] for override in overrides}
    if "output_dir" in overridden | set(definition.parameters):
        raise InputError("a sweep names its trials' folders itself: leave out output_dir, and choose --out")
    if clashes := [key for key in definition.varied if key in overridden]:
        raise InputError(f"{path} varies {clashes[0]}, so it cannot be overridden: edit a copy of the file")

    recipes = []
    for values in definition.points(count):
        base, *changes = definition.arguments(values)
        try:
            recipe = load_recipe(base, [*changes, *overrides])
            if len(recipe.seeds) > 1:
                raise InputError("a trial has one seed: to try several, list them under the sweep's parameters")
            _check_metric(definition.metric.name, recipe)
        except InputError as error:
            raise InputError(f"{path}, trial {' '.join(changes)}: {error}") from None
        recipes.append((recipe, [base, *changes, *overrides]))

    # A recipe accepts keys such as `bf16` without keeping them, so the ranking could not show them.
    if strays := [key for key in definition.varied if key not in Recipe.model_fields]:
        raise InputError(f"{path} varies {strays[0]}, which is not a recipe key: for the precision, vary dtype")

    folder = (out or Path("checkpoints/sweeps") / path.stem).expanduser()
    prepared: dict[tuple[object, ...], Prepared] = {}
    trials, stored = {}, _stored_trials(folder)
    for recipe, arguments in recipes:
        splitting = (recipe.split, recipe.split_seed, *recipe.stratified_on)
        source = (*recipe.datasets, recipe.added_repeats, recipe.task, *splitting)
        if source not in prepared:
            prepared[source] = prepare_data(recipe)
        check_positives(recipe, prepared[source])
        identity = _identity(recipe, prepared[source].fingerprints, recipe.loaded_task)
        run_folder = stored.get(identity, folder / "trials" / identity)
        own = {"output_dir": str(run_folder), "resume_from_checkpoint": True}
        trials[run_folder] = Trial(recipe.model_copy(update=own), arguments)
    return Sweep(definition.name or path.stem, definition, folder, list(trials.values()))


def _check_metric(name: str, recipe: Recipe) -> None:
    by_label = [f"validation/{label}/{figure}" for label in recipe.labels for figure in ("precision", "recall", "f1")]
    if name not in (logged := [*_OVERALL_METRICS, *by_label]):
        raise InputError(unknown("metric", name, logged))


def _stored_trials(folder: Path) -> dict[str, Path]:
    """By their recomputed identity. A folder's name can differ from it, if recipes have since gained a key."""
    runs = (Run.open(manifest.parent) for manifest in sorted(folder.glob("trials/[!.]*/run.json")))
    return {
        _identity(run.recipe, run.manifest["data"], load_task(str(run.folder / "task.yaml"))): run.folder
        for run in runs
    }


def _identity(recipe: Recipe, fingerprints: dict[str, str], task: Task) -> str:
    """A name from all that decides the result, so that a trial is reused exactly when it would come out the same."""
    # Validated again, as a stored recipe is: that turns a default of 3 into 3.0.
    settings = Recipe.model_validate(recipe.model_dump()).model_dump(exclude=FREE_ON_RESUME)
    deciding = [settings, fingerprints, task.model_dump()]
    return hashlib.sha256(json.dumps(deciding, sort_keys=True).encode()).hexdigest()[:10]
