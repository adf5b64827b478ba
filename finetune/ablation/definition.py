"""An ablation's file, checked by one schema before anything loads: its models, and its grid of prompt settings."""

import math
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from itertools import product
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, field_validator, model_validator

from data_prep.errors import InputError, unknown, validated
from data_prep.files import is_vacant, parse_overrides, read_yaml
from data_prep.prepare import AUTO
from data_prep.split import SplitBy
from finetune.endpoints.cache import ReplyCache
from finetune.endpoints.endpoint import Endpoint
from finetune.endpoints.exchange import ReplyKind
from finetune.recipe import SHIPPED, Count, Names, Precision, Seed, find_recipe

MAX_SETTINGS = 1000
THIRD_PARTY = (
    "A third party is any company or person other than the user and the organisation whose policy this is, "
    "such as an advertiser, an analytics provider or a business partner."
)
INSTRUCTIONS = (
    "Judge by the excerpt alone. Answer YES only if it states the practice or clearly implies it. "
    "Answer NO if it denies the practice, is unclear, or is about something else."
)


class PromptSetting(BaseModel):
    """One value of each factor. The defaults give the prompt that a recipe's base model gets."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)

    reply: ReplyKind = "probability"
    temperature: float = Field(0, ge=0, le=2)
    top_p: float = Field(1, gt=0, le=1)
    examples: int = Field(0, ge=0, le=3)
    definition: bool = False
    third_party: bool = False
    instructions: bool = False
    joint: bool = False
    justify: bool = False

    @property
    def needs_generation(self) -> bool:
        return self.temperature > 0 or self.joint or self.justify

    @property
    def name(self) -> str:
        changed = self.model_dump(exclude_defaults=True, exclude={"reply"})
        parts = (key if value is True else f"{key} {show_level(value)}" for key, value in changed.items())
        return ", ".join([self.reply, *parts])

    def as_run(self, kinds: Sequence[ReplyKind], labels: int) -> Self:
        """The same setting with whatever can have no effect at its default, and a reply that the model can give."""
        plain = self.model_copy(
            update={"top_p": self.top_p if self.temperature else 1, "joint": self.joint and labels > 1}
        )
        if plain.reply in kinds and not (plain.reply == "probability" and plain.needs_generation):
            return plain
        return plain.model_copy(update={"reply": "constrained" if "constrained" in kinds else "free"})


FACTORS = tuple(PromptSetting.model_fields)
# The values of each factor. All their combinations are run.
Block = dict[str, list[Any]]


def show_level(value: Any) -> str:
    if isinstance(value, bool):
        return "on" if value else "off"
    return f"{value:g}" if isinstance(value, float) else str(value)


def expand(block: Block) -> Iterator[PromptSetting]:
    settings = [PromptSetting(**dict(zip(block, values, strict=True))) for values in product(*block.values())]
    yield from settings
    if "reply" not in block and any(setting.needs_generation for setting in settings):
        # Against a thresholded probability, the effect of temperature would be mostly that of losing the threshold.
        yield from (setting.model_copy(update={"reply": "constrained"}) for setting in settings)


def distinct_settings(
    grid: Sequence[Block], kinds: Sequence[ReplyKind], labels: int, fixed: Collection[str] = ()
) -> list[PromptSetting]:
    """The model ignores the `fixed` factors, so they stay at their defaults."""
    blocks = [{factor: block[factor] for factor in block if factor not in fixed} for block in grid]
    return list(dict.fromkeys(setting.as_run(kinds, labels) for block in blocks for setting in expand(block)))


class LocalSource(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, coerce_numbers_to_str=True)

    model_name_or_path: str = Field(min_length=1)
    model_revision: str | None = None
    dtype: Precision = "auto"
    load_in_4bit: bool = False
    title: str | None = None

    @property
    def name(self) -> str:
        return self.title or Path(self.model_name_or_path).name


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _check_keys(written: dict[Any, Any], known: Any, kind: str = "key") -> None:
    if stray := [str(key) for key in written if key not in known]:
        raise ValueError(unknown(kind, stray[0], known))


def _source(written: Any) -> LocalSource | Endpoint:
    fields = written if isinstance(written, dict) else {"model_name_or_path": written}
    schema = Endpoint if fields.keys() & {"provider", "model", "url"} else LocalSource
    _check_keys(fields, schema.model_fields)
    return schema.model_validate(fields)


class AblationDefinition(BaseModel):
    """Every key is explained in docs/ablations.md."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False, coerce_numbers_to_str=True)

    models: Annotated[
        list[Annotated[LocalSource | Endpoint, BeforeValidator(_source)]], BeforeValidator(_listed), Field(min_length=1)
    ]
    runs: Annotated[list[str], BeforeValidator(_listed)] = []
    grid: Annotated[
        list[dict[str, Annotated[list[Any], BeforeValidator(_listed), Field(min_length=1)]]],
        BeforeValidator(_listed),
        Field(min_length=1),
    ] = [{}]

    dataset: str = "opp115"
    task: str = AUTO
    attributes: Names = ["all"]
    split: SplitBy = "policy"
    split_seed: Seed = 0
    validation_rows: Count | None = None
    test_rows: Count | None = None
    positive_share: float = Field(0.5, gt=0, le=1)
    seed: Seed = 0

    prompt: str = "text_first"
    third_party_text: str = Field(THIRD_PARTY, min_length=1)
    instructions_text: str = Field(INSTRUCTIONS, min_length=1)
    output_dir: str = Field(min_length=1)

    @property
    def folder(self) -> Path:
        return Path(self.output_dir).expanduser()

    @model_validator(mode="before")
    @classmethod
    def _check_own_keys(cls, written: dict[str, Any]) -> dict[str, Any]:
        _check_keys(written, cls.model_fields)
        return written

    @field_validator("grid")
    @classmethod
    def _check_grid(cls, grid: list[Block]) -> list[Block]:
        if sum(math.prod(map(len, block.values())) for block in grid) > MAX_SETTINGS:
            raise ValueError(f"more than the limit of {MAX_SETTINGS:,} settings")
        for block in grid:
            _check_keys(block, FACTORS, "factor")
            settings = list(expand(block))
            if any(each.top_p < 1 for each in settings) and not any(each.temperature for each in settings):
                raise ValueError("top_p has no effect at temperature 0: give its block a temperature")
        return grid

    @model_validator(mode="after")
    def _check_names(self) -> Self:
        names = Counter([*(model.name for model in self.models), *self.runs, "tfidf", "always YES"])
        if repeated := [name for name, count in names.items() if count > 1]:
            raise ValueError(f"two rows are named {repeated[0]!r}: give the model a title")
        return self


def load_definition(name: str | Path, overrides: Sequence[str] = ()) -> AblationDefinition:
    """A file or a shipped ablation, with `key=value` overrides."""
    path = find_recipe(name, SHIPPED / "ablations")
    written = {"output_dir": f"checkpoints/ablations/{path.stem}", **read_yaml(path)}
    return validated(AblationDefinition.model_validate, written | parse_overrides(overrides), path)


def open_cache(definition: AblationDefinition, create: bool = True) -> ReplyCache:
    file = definition.folder / "replies.sqlite"
    if not file.exists() and not is_vacant(definition.folder):
        raise InputError(f"{definition.folder} holds something other than an ablation: choose another output_dir")
    if create:
        definition.folder.mkdir(parents=True, exist_ok=True)
    return ReplyCache(file if create or file.exists() else ":memory:")
