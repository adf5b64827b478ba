"""A sweep file in W&B's format, and the settings that it asks to try."""

from itertools import islice, product
from math import prod
from pathlib import Path
from random import Random
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field, PositiveInt, ValidationError

from data_prep.errors import InputError, first_problem, unknown
from data_prep.files import read_yaml
from finetune.sweep.parameter import Parameter

MAX_TRIALS = 1000
VALUES_MACRO = "${args_no_hyphens}"
_TRAINERS = ("${program}", "finetune.train")


class Metric(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)

    name: str
    goal: Literal["minimize", "maximize"] = "minimize"
    target: float | None = None

    def merit(self, score: float) -> float:
        """The score, signed so that more is better."""
        return score if self.goal == "maximize" else -score


class Definition(BaseModel):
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
        if prod(map(len, axes)) > MAX_TRIALS:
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


def read_definition(path: Path) -> Definition:
    written = read_yaml(path)
    if written.get("method") == "bayes" or "early_terminate" in written:
        feature = "early_terminate" if "early_terminate" in written else "method: bayes"
        raise InputError(f"{path}: `{feature}` needs W&B's server: run this file with `wandb sweep`")
    for key in written:
        if key not in Definition.model_fields:
            raise InputError(f"{path}: {unknown('sweep key', key, Definition.model_fields)}")
    try:
        return Definition.model_validate(written)
    except ValidationError as error:
        raise InputError(f"{path}: {first_problem(error)}") from None
