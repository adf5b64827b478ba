"""The factors, and the settings of a grid that can differ for a model."""

from collections.abc import Collection, Iterator, Sequence
from itertools import product
from typing import Any, Self

from pydantic import BaseModel, ConfigDict, Field

from finetune.endpoints.exchange import ReplyKind


class Setting(BaseModel):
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


FACTORS = tuple(Setting.model_fields)
# The values of each factor. All their combinations are run.
Block = dict[str, list[Any]]


def show_level(value: Any) -> str:
    if isinstance(value, bool):
        return "on" if value else "off"
    return f"{value:g}" if isinstance(value, float) else str(value)


def expand(block: Block) -> Iterator[Setting]:
    settings = [Setting(**dict(zip(block, values, strict=True))) for values in product(*block.values())]
    yield from settings
    if "reply" not in block and any(setting.needs_generation for setting in settings):
        # Against a thresholded probability, the effect of temperature would be mostly that of losing the threshold.
        yield from (setting.model_copy(update={"reply": "constrained"}) for setting in settings)


def distinct_settings(
    grid: Sequence[Block], kinds: Sequence[ReplyKind], labels: int, fixed: Collection[str] = ()
) -> list[Setting]:
    """The model ignores the `fixed` factors, so they stay at their defaults."""
    blocks = [{factor: block[factor] for factor in block if factor not in fixed} for block in grid]
    return list(dict.fromkeys(setting.as_run(kinds, labels) for block in blocks for setting in expand(block)))
