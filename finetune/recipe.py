"""Recipes: flat YAML, checked by one schema before anything loads."""

import logging
import os
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, TypeAdapter, ValidationError, model_validator

from data_prep.added_data import add_training_data
from data_prep.corpora import CORPORA
from data_prep.errors import InputError, first_problem, unknown
from data_prep.files import parse_overrides, parse_yaml, read_yaml
from data_prep.prepare import AUTO, Prepared, prepare, task_for
from data_prep.rows import label_matrix
from data_prep.sampling import Sampling
from data_prep.split import SplitBy
from data_prep.tasks import SHIPPED_TASKS, Task
from finetune.library_keys import PRECISION_FLAGS, in_recipe_keys
from finetune.objectives.kinds import KINDS, ObjectiveKind, ObjectiveName

# A wheel carries the recipes inside this package; a checkout has them beside it.
_PACKAGE = Path(__file__).parent
SHIPPED = _PACKAGE / "recipes" if (_PACKAGE / "recipes").is_dir() else _PACKAGE.parent / "recipes"

log = logging.getLogger(__name__)


def _as_list(value: Any) -> Any:
    return [name.strip() for name in value.split(",")] if isinstance(value, str) else value


def _as_mapping(value: Any) -> Any:
    return parse_yaml(value, repr(value)) if isinstance(value, str) else value or {}


def _parse_true(value: Any) -> Any:
    return True if str(value).lower() == "true" else value


def _unwrap_single(value: Any) -> Any:
    if value == []:
        raise ValueError("name at least one")
    return value[0] if isinstance(value, list) and len(value) == 1 else value


Names = Annotated[list[str], BeforeValidator(_as_list), Field(min_length=1)]
Share = Annotated[float, Field(gt=0, le=1)]
Count = Annotated[int, Field(gt=0)]
Seed = Annotated[int, Field(ge=0, lt=2**32)]
Precision = Literal["auto", "float32", "bfloat16", "float16"]
Beta = Annotated[float, Field(ge=0, lt=1)]
# YAML reads 1e-6 as text.
Argument = Annotated[int | float | str, Field(union_mode="left_to_right")]
# Of transformers' choices, those that need no further package, and no training loop or metric of their own.
Optimiser = Literal[
    "adamw_torch_fused", "adamw_torch", "adafactor", "sgd", "adagrad", "rmsprop",
    "adamw_8bit", "adamw_bnb_8bit", "paged_adamw_8bit", "paged_adamw_32bit",
    "lion_8bit", "lion_32bit", "paged_lion_8bit", "paged_lion_32bit",
    "ademamix", "ademamix_8bit", "paged_ademamix_8bit", "paged_ademamix_32bit",
]  # fmt: skip
Scheduler = Literal[
    "linear", "cosine", "constant", "constant_with_warmup", "cosine_with_restarts", "polynomial", "inverse_sqrt",
    "cosine_with_min_lr", "cosine_warmup_with_min_lr", "warmup_stable_decay",
]  # fmt: skip
# The keys that go to PEFT's `LoraConfig` as they are.
LORA_OPTIONS = {"use_dora", "use_rslora", "rank_pattern", "alpha_pattern", "init_lora_weights"}


def _distinct_seeds(value: Any) -> int | list[int]:
    """Checked here, as the error of a union would name its members."""
    value = _unwrap_single(_as_list(value))
    seeds = TypeAdapter(list[Seed] if isinstance(value, list) else Seed).validate_python(value)
    if isinstance(seeds, list) and len(set(seeds)) < len(seeds):
        raise ValueError("a seed is listed twice")
    return seeds


class Recipe(BaseModel):
    """Every key is explained in docs/recipes.md."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False, coerce_numbers_to_str=True)

    model_name_or_path: str = Field(min_length=1)
    model_revision: str | None = None
    objective: ObjectiveName = "completion"
    dtype: Precision = "auto"
    load_in_4bit: bool = False
    max_length: int = Field(1024, ge=16)
    teacher: str | None = Field(None, min_length=1)

    dataset: Annotated[str | list[str], BeforeValidator(_unwrap_single)] = "opp115"
    added_repeats: int = Field(1, ge=1, le=1000)
    task: str = AUTO
    attributes: Names = ["all"]
    split: SplitBy = "policy"
    split_seed: Seed = 0
    negative_share: Share = 0.3
    hard_negative_share: Share | None = None
    redraw_negatives: bool = False
    weighted_sampling: bool = True
    sampling_power: Share = 1.0

    prompt: str = "text_first"
    examples_yes: int = Field(0, ge=0, le=8)
    examples_no: int = Field(0, ge=0, le=8)
    emphasise_no: bool = False

    smooth_thresholds: bool = False
    shared_threshold: bool = False

    use_peft: bool = True
    lora_r: Count = 16
    lora_alpha: Count = 32
    lora_dropout: float = Field(0.0, ge=0, lt=1)
    lora_target_modules: Names = ["all-linear"]
    lora_layer_share: Share = 1.0
    use_dora: bool = False
    use_rslora: bool = False
    rank_pattern: Annotated[dict[str, Count], BeforeValidator(_as_mapping)] = {}
    alpha_pattern: Annotated[dict[str, Count], BeforeValidator(_as_mapping)] = {}
    # The others change the base's weights, or need data of their own.
    init_lora_weights: Annotated[Literal[True, "gaussian"], BeforeValidator(_parse_true)] = True

    learning_rate: float = Field(2e-4, gt=0)
    head_learning_rate: float = Field(5e-3, gt=0)
    optim: Optimiser = "adamw_torch_fused"
    optim_args: str | None = None
    adam_beta1: Beta = 0.9
    adam_beta2: Beta = 0.999
    adam_epsilon: float = Field(1e-8, gt=0)
    lr_scheduler_type: Scheduler = "linear"
    lr_scheduler_kwargs: Annotated[dict[str, Argument], BeforeValidator(_as_mapping)] = {}
    warmup_steps: float = Field(0.03, ge=0)
    weight_decay: float = Field(0.0, ge=0)
    max_grad_norm: float = Field(1.0, ge=0)
    neftune_noise_alpha: Annotated[float, Field(gt=0)] | None = None
    num_train_epochs: float = Field(3, gt=0, le=1000)
    max_steps: Annotated[Count | None, BeforeValidator(lambda steps: None if str(steps) == "-1" else steps)] = None
    early_stopping_patience: Count | None = None
    early_stopping_threshold: float = Field(0.0, ge=0, lt=1)
    per_device_train_batch_size: Count = 16
    gradient_accumulation_steps: Count = 1
    activation_checkpointing: bool | Literal["auto"] = "auto"
    check_memory: bool = True
    dataloader_num_workers: int = Field(0, ge=0, le=64)
    torch_empty_cache_steps: Count | None = None
    tf32: bool | None = None
    full_determinism: bool = False
    seed: Annotated[Seed | list[Seed], BeforeValidator(_distinct_seeds)] = 0

    output_dir: str = Field(min_length=1)
    resume_from_checkpoint: bool = False
    eval_steps: Annotated[float, Field(gt=0)] | None = None
    save_steps: Count = 100
    logging_steps: Count = 10
    logging_first_step: bool = False
    report_to: Annotated[list[Literal["wandb", "tensorboard", "none"]], BeforeValidator(_as_list)] = ["wandb"]
    run_name: str | None = None
    log_policy_text: bool = False

    @model_validator(mode="after")
    def _check_combinations(self) -> Self:
        if not self.use_peft and (self.load_in_4bit or self.dtype not in ("auto", "float32")):
            raise ValueError("use_peft=false trains the weights in float32: 16 or 4 bits would lose its updates")
        if not self.use_peft and (changed := self.model_dump(include=LORA_OPTIONS, exclude_defaults=True)):
            raise ValueError(f"{min(changed)} is for an adapter, and use_peft=false trains none")
        if self.teacher and not self.kind.takes_teacher:
            raise ValueError(f"objective={self.objective} takes no teacher: train on the rows of `smallprint label`")
        for key in ("smooth_thresholds", "shared_threshold"):
            if getattr(self, key) and (self.kind.marks_words or self.kind.reads_passages):
                raise ValueError(f"objective={self.objective} pools its labels' thresholds: leave out {key}")
        if self.early_stopping_threshold and not self.early_stopping_patience:
            raise ValueError("early_stopping_threshold needs early_stopping_patience")
        return self

    @property
    def kind(self) -> ObjectiveKind:
        return KINDS[self.objective]

    @property
    def seeds(self) -> list[int]:
        return self.seed if isinstance(self.seed, list) else [self.seed]

    @property
    def weights_dtype(self) -> Precision:
        return self.dtype if self.use_peft else "float32"

    @property
    def sampling(self) -> Sampling:
        return Sampling(
            self.negative_share,
            self.hard_negative_share,
            self.redraw_negatives,
            self.weighted_sampling,
            self.sampling_power,
            self.seeds[0],
        )

    @property
    def datasets(self) -> list[str]:
        """The first gives the labels, and the validation and test rows."""
        return [self.dataset] if isinstance(self.dataset, str) else self.dataset

    @property
    def loaded_task(self) -> Task:
        return task_for(self.datasets[0], self.task)

    @property
    def labels(self) -> list[str]:
        selected = self.loaded_task.select(None if self.attributes == ["all"] else self.attributes)
        return [label.name for label in selected]

    @property
    def stratified_on(self) -> list[str]:
        """By policy, all labels, so that every recipe gets the same split. By segment, its own (Fatima, 2025)."""
        return self.labels if self.split == "segment" else self.loaded_task.names


def find_recipe(name: str | Path, folder: Path = SHIPPED) -> Path:
    """A file, or a shipped one by its bare name. Away from a checkout, its path in a checkout names it too."""
    path = Path(name)
    if path.is_file():
        return path
    shipped = {file.stem: file for file in folder.glob("*.yaml")}
    if path.stem in shipped:
        in_checkout = shipped[path.stem].relative_to(SHIPPED.parent)
        if str(name) == path.stem:
            return shipped[path.stem]
        if path == in_checkout and not Path(SHIPPED.name).exists():
            log.info("There is no folder %s here, so %s is the shipped one.", SHIPPED.name, path)
            return shipped[path.stem]
        raise InputError(f"no file {name}; for the shipped one of that name, write {path.stem}")
    raise InputError(f"no file {name}, and {unknown('shipped name', path.stem, shipped)}")


def load_recipe(name: str | Path, overrides: Sequence[str] = ()) -> Recipe:
    """The recipe `name`, with `key=value` overrides."""
    path = find_recipe(name)
    written = in_recipe_keys(read_yaml(path), path)
    changes = in_recipe_keys(parse_overrides(overrides), "override", str(written.get("dtype", "auto")))
    for origin, keys in ((path, written), ("override", changes)):
        for key in keys:
            if key not in Recipe.model_fields:
                raise InputError(f"{origin}: {unknown('key', key, [*Recipe.model_fields, *PRECISION_FLAGS])}")
    # Another attribute is another run.
    run_name = "-".join([path.stem, *map(str, _as_list(changes.get("attributes")) or [])]).replace("/", "_")
    try:
        recipe = Recipe.model_validate({"output_dir": f"checkpoints/{run_name}", **written, **changes})
    except ValidationError as error:
        origin = "override" if changes.keys() & error.errors()[0]["loc"][:1] else path
        raise InputError(f"{origin}: {first_problem(error)}") from None
    output_dir = Path(recipe.output_dir).expanduser()
    if sweep := os.environ.get("WANDB_SWEEP_ID"):  # Each trial of `wandb agent` gets a folder of its own.
        output_dir = Path(f"{output_dir}-sweep-{sweep}") / os.environ.get("WANDB_RUN_ID", "")
    datasets = [name if name in CORPORA else _absolute_if_local(name) for name in recipe.datasets]
    is_resumed = recipe.resume_from_checkpoint and (output_dir / "task.yaml").is_file()
    if is_resumed and recipe.task == AUTO and len(datasets) == 1:
        # A run keeps the task that it took from its data, whatever a later release would take.
        recipe = recipe.model_copy(update={"task": str(output_dir / "task.yaml")})
    recipe.kind.check_recipe(recipe)
    return recipe.model_copy(
        update={
            "attributes": recipe.attributes if recipe.attributes == ["all"] else recipe.labels,
            "output_dir": str(output_dir),
            "model_name_or_path": _absolute_if_local(recipe.model_name_or_path),
            "teacher": recipe.teacher and _absolute_if_local(recipe.teacher),
            "dataset": _unwrap_single(datasets),
            "task": recipe.task if recipe.task in (AUTO, *SHIPPED_TASKS) else _absolute_if_local(recipe.task),
        }
    )


def _absolute_if_local(name: str) -> str:
    """A local path made absolute, so that the run works from any folder."""
    path = Path(name).expanduser()
    return str(path.resolve()) if path.exists() else name


def prepare_data(recipe: Recipe) -> Prepared:
    first = prepare(recipe.datasets[0], recipe.loaded_task.names, recipe.split, recipe.split_seed, recipe.stratified_on)
    return with_added_data(recipe, first)


def with_added_data(recipe: Recipe, first: Prepared) -> Prepared:
    """The splits of the recipe's first data set, with the training rows of its others."""
    data = add_training_data(first, recipe.datasets, recipe.task, recipe.split, recipe.split_seed, recipe.added_repeats)
    recipe.kind.check_added_rows(recipe.datasets[1:], data.splits["train"][len(first.splits["train"]) :])
    return data


def check_positives(recipe: Recipe, data: Prepared) -> None:
    source = recipe.datasets[0]
    recipe.kind.check_data(source, data.splits, recipe.labels)
    for split, need in (("train", "nothing to learn from"), ("validation", "no way to choose thresholds")):
        if not label_matrix(data.splits[split], recipe.labels).any():
            labels = ", ".join(recipe.labels)
            raise InputError(f"{source}: the {split} split has no positives of {labels}, so there is {need}")
