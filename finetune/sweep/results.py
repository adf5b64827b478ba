"""A sweep's trials, their ranking, and the summary that is stored."""

import shlex
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from finetune.display.results import show_setting
from finetune.recipe import Recipe
from finetune.run import AVERAGE_PRECISION, Run, best_validation
from finetune.sweep.definition import SweepDefinition

FORMAT_VERSION = 1


@dataclass
class Trial:
    recipe: Recipe
    # The recipe's name and every override, fixed or varied.
    arguments: list[str]
    failure: str | None = None

    @property
    def run(self) -> Run:
        return Run(Path(self.recipe.output_dir))

    @property
    def name(self) -> str:
        return self.run.folder.name

    @property
    def command(self) -> str:
        """What trains it again, outside the sweep."""
        return shlex.join(["smallprint", "train", *self.arguments])

    @property
    def status(self) -> str:
        if self.run.is_finished:
            return "finished"
        if self.failure:
            return "failed"
        return "unfinished" if self.run.exists else "waiting"

    @property
    def history(self) -> list[dict[str, float]]:
        return self._final_history if self.run.is_finished else []

    @cached_property
    def _final_history(self) -> list[dict[str, float]]:
        return self.run.history

    def last(self, metric: str) -> float | None:
        """The last value logged, which is what W&B ranks by."""
        return next((entry[metric] for entry in reversed(self.history) if metric in entry), None)

    @property
    def average_precision(self) -> float | None:
        """Of the checkpoint that the trial kept."""
        return best[AVERAGE_PRECISION] if (best := best_validation(self.history)) else None

    def value(self, key: str) -> Any:
        return getattr(self.recipe, key)

    def setting(self, key: str) -> str:
        return show_setting(self.value(key))


@dataclass
class Sweep:
    name: str
    definition: SweepDefinition
    folder: Path
    trials: list[Trial]

    @property
    def dashboard(self) -> Path:
        return self.folder / "dashboard.html"

    def score(self, trial: Trial) -> float | None:
        return trial.last(self.definition.metric.name)

    @property
    def ranked(self) -> list[Trial]:
        """The scored trials, best first; of equals, the one with the higher average precision."""
        merits = [
            ((self.definition.metric.merit(score), trial.average_precision), trial)
            for trial in self.trials
            if (score := self.score(trial)) is not None
        ]
        return [trial for _, trial in sorted(merits, key=lambda pair: pair[0], reverse=True)]

    @property
    def standings(self) -> list[tuple[int | None, Trial]]:
        """Every trial with its rank. Those with no score come last, and have none."""
        return [*enumerate(self.ranked, 1), *((None, trial) for trial in self.trials if self.score(trial) is None)]

    @property
    def reached_target(self) -> bool:
        metric = self.definition.metric
        scores = (score for trial in self.trials if (score := self.score(trial)) is not None)
        return metric.target is not None and any(metric.merit(each) >= metric.merit(metric.target) for each in scores)

    def summary(self) -> dict[str, Any]:
        trials = [
            {
                "rank": rank,
                "name": trial.name,
                "values": trial.recipe.model_dump(include=set(self.definition.parameters)),
                "command": trial.command,
                "run": str(trial.run.folder),
                "status": trial.status,
                "score": self.score(trial),
                "failure": trial.failure,
            }
            for rank, trial in self.standings
        ]
        metric = self.definition.metric.model_dump()
        return {"format_version": FORMAT_VERSION, "name": self.name, "metric": metric, "trials": trials}
