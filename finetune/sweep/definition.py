"""A sweep file in W&B's format: the values that each key may take, and the settings that it asks to try."""

import math
from collections.abc import Sequence
from itertools import islice, product
from pathlib import Path
from random import Random
from typing import Any, Literal, Self

from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    NonNegativeFloat,
    PositiveFloat,
    PositiveInt,
    model_validator,
)

from data_prep.errors import InputError, unknown, validated
from data_prep.files import read_yaml

MAX_TRIALS = 1000
VALUES_MACRO = "${args_no_hyphens}"
_TRAINERS = ("${program}", "finetune.train")
_QUANTISABLE = ("uniform", "log_uniform", "log_uniform_values", "normal", "log_normal", "beta")
DISTRIBUTIONS = (
    *("constant", "categorical", "int_uniform", "inv_log_uniform", "inv_log_uniform_values"),
    *_QUANTISABLE,
    *(f"q_{name}" for name in _QUANTISABLE),
)


class Parameter(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)

    distribution: str = ""
    value: Any = None
    values: list[Any] = Field(default_factory=list)
    probabilities: list[NonNegativeFloat] | None = None
    min: int | float = 0
    max: int | float = 0
    q: PositiveInt | PositiveFloat = 1
    mu: float = 0
    sigma: PositiveFloat = 1
    a: PositiveFloat = 1
    b: PositiveFloat = 1

    @model_validator(mode="after")
    def _check(self) -> Self:
        name = self.distribution = self.distribution or self._implied_distribution()
        if name not in DISTRIBUTIONS:
            raise ValueError(unknown("distribution", name, DISTRIBUTIONS))
        if name == "constant" and "value" not in self.model_fields_set:
            raise ValueError("constant needs a value")
        if name == "categorical" and not self.values:
            raise ValueError("values is empty")
        if self.probabilities is not None and not (
            len(self.probabilities) == len(self.values) and math.isclose(sum(self.probabilities), 1, abs_tol=1e-6)
        ):
            raise ValueError("probabilities must be one for each of values, and add up to 1")
        if "uniform" in name and not ({"min", "max"} <= self.model_fields_set and self.min <= self.max):
            raise ValueError(f"{name} needs min and max, in that order of size")
        if name == "int_uniform" and (self.min % 1 or self.max % 1):
            raise ValueError("int_uniform needs whole numbers")
        if name.endswith("_values") and self.min <= 0:
            raise ValueError(f"{name} needs a min above 0")
        return self

    def _implied_distribution(self) -> str:
        if "value" in self.model_fields_set:
            return "constant"
        if "values" in self.model_fields_set:
            return "categorical"
        if not self.model_fields_set & {"min", "max"}:
            raise ValueError("give value, values, or min and max")
        return "int_uniform" if isinstance(self.min, int) and isinstance(self.max, int) else "uniform"

    @property
    def choices(self) -> Sequence[Any] | None:
        """Every value, if they can be listed."""
        if self.distribution == "int_uniform":
            return range(int(self.min), int(self.max) + 1)
        return {"constant": [self.value], "categorical": self.values}.get(self.distribution)

    @property
    def varies(self) -> bool:
        return self.choices is None or len(self.choices[:2]) > 1

    def draw(self, random: Random) -> Any:
        if self.distribution == "int_uniform":
            return random.randint(int(self.min), int(self.max))
        if self.choices is not None:
            return random.choices(self.choices, self.probabilities)[0]
        number = self._draw_number(random)
        return round(round(number / self.q) * self.q, 15) if self.distribution.startswith("q_") else number

    def _draw_number(self, random: Random) -> float:
        match self.distribution.removeprefix("q_"):
            case "uniform":
                return random.uniform(self.min, self.max)
            case "log_uniform":
                return math.exp(random.uniform(self.min, self.max))
            case "inv_log_uniform":
                return math.exp(-random.uniform(self.min, self.max))
            case "normal":
                return random.normalvariate(self.mu, self.sigma)
            case "log_normal":
                return random.lognormvariate(self.mu, self.sigma)
            case "beta":
                return random.betavariate(self.a, self.b)
            case _:  # log_uniform_values and its inverse, which is the same distribution.
                return math.exp(random.uniform(math.log(self.min), math.log(self.max)))


class Metric(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)

    name: str
    goal: Literal["minimize", "maximize"] = "minimize"
    target: float | None = None

    def merit(self, score: float) -> float:
        """The score, signed so that more is better."""
        return score if self.goal == "maximize" else -score


class SweepDefinition(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    program: str | None = None
    name: str | None = None
    description: str = ""
    project: str | None = None
    entity: str | None = None
    method: Literal["grid", "random"]
    metric: Metric = Metric(name="validation/best_macro_f1", goal="maximize")
    parameters: dict[str, Parameter] = Field(min_length=1)
    command: list[str]
    run_cap: PositiveInt | None = None

    @property
    def varied(self) -> list[str]:
        return [key for key, parameter in self.parameters.items() if parameter.varies]

    def arguments(self, values: dict[str, Any]) -> list[str]:
        """The recipe and its overrides, as `wandb agent` would pass them to the trainer."""
        trainers = [at for at, word in enumerate(self.command) if word in _TRAINERS or Path(word).name == "train.py"]
        words = self.command[trainers[0] + 1 :] if trainers else []
        if VALUES_MACRO not in words[1:] or any("${" in word and word != VALUES_MACRO for word in words):
            raise InputError(f"the sweep's command must end: finetune/train.py RECIPE [key=value ...] {VALUES_MACRO}")
        overrides = [f"{key}={value}" for key, value in values.items()]
        return [argument for word in words for argument in (overrides if word == VALUES_MACRO else [word])]

    def points(self, count: int | None = None) -> list[dict[str, Any]]:
        """The values of each trial. A higher count gives the same ones first."""
        if count is not None and count < 1:
            raise InputError("the count of trials must be at least 1")
        limit = min(filter(None, (count, self.run_cap)), default=None)
        return self._grid(limit) if self.method == "grid" else self._draws(limit)

    def _grid(self, limit: int | None) -> list[dict[str, Any]]:
        axes = []
        for key, parameter in self.parameters.items():
            if parameter.choices is None:
                raise InputError(f"a grid cannot cover {key}, which is {parameter.distribution}: list its values")
            axes.append(parameter.choices[: MAX_TRIALS + 1])
        if math.prod(map(len, axes)) > MAX_TRIALS:
            raise InputError(f"the grid is past the limit of {MAX_TRIALS} trials: list fewer values, or use random")
        return [dict(zip(self.parameters, values, strict=True)) for values in islice(product(*axes), limit)]

    def _draws(self, limit: int | None) -> list[dict[str, Any]]:
        if limit is None or limit > MAX_TRIALS:
            raise InputError(f"a random sweep needs run_cap or a count, of at most {MAX_TRIALS} trials")
        try:
            # A seed for each trial and key, so that editing one key leaves the draws of the others alone.
            return [
                {key: parameter.draw(Random(f"{trial} {key}")) for key, parameter in self.parameters.items()}
                for trial in range(limit)
            ]
        except OverflowError:
            raise InputError("a draw overflowed: log_uniform takes logarithms, log_uniform_values the values") from None


def read_definition(path: Path) -> SweepDefinition:
    written = read_yaml(path)
    if written.get("method") == "bayes" or "early_terminate" in written:
        feature = "early_terminate" if "early_terminate" in written else "method: bayes"
        raise InputError(f"{path}: `{feature}` needs W&B's server: run this file with `wandb sweep`")
    for key in written:
        if key not in SweepDefinition.model_fields:
            raise InputError(f"{path}: {unknown('sweep key', key, SweepDefinition.model_fields)}")
    return validated(SweepDefinition.model_validate, written, path)
