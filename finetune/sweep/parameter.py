"""One key of a sweep: the values it may take, as W&B defines them."""

import math
from collections.abc import Sequence
from random import Random
from typing import Any, Self

from pydantic import BaseModel, ConfigDict, Field, NonNegativeFloat, PositiveFloat, PositiveInt, model_validator

from data_prep.errors import unknown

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
