"""An ablation from its plan to its trials: every setting on validation rows, then each model's best on test rows."""

import logging
import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, zip_longest
from pathlib import Path
from typing import Any

import numpy as np

from data_prep.errors import InputError
from data_prep.files import staged_folder
from data_prep.prepare import prepare, task_for
from data_prep.rows import Row, label_matrix
from data_prep.training_record import TrainingRecord
from finetune.ablation import references
from finetune.ablation.definition import AblationDefinition, LocalSource, PromptSetting, distinct_settings
from finetune.ablation.prompting import Prompts
from finetune.ablation.trials import AblationTrial
from finetune.earlier_run import training_record
from finetune.endpoints.batch import write_batches
from finetune.endpoints.cache import ReplyCache
from finetune.endpoints.endpoint import Endpoint
from finetune.endpoints.exchange import SAMPLING_KEYS, ChatModel, Request
from finetune.endpoints.scorer import PromptedScorer

CHARACTERS_PER_TOKEN = 4

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class ModelTrials:
    validation: dict[PromptSetting, AblationTrial]
    best: PromptSetting
    test: AblationTrial


class Study:
    def __init__(self, definition: AblationDefinition, cache: ReplyCache) -> None:
        self.definition, self._cache = definition, cache
        self.task = task_for(definition.dataset, definition.task)
        chosen = self.task.select(None if definition.attributes == ["all"] else definition.attributes)
        self.labels = [label.name for label in chosen]
        # As a recipe with the same keys is split.
        stratify = self.labels if definition.split == "segment" else self.task.names
        self.data = prepare(definition.dataset, self.task.names, definition.split, definition.split_seed, stratify)
        self.rows = {
            split: sample_rows(self.data.splits[split], self.labels, size, definition.positive_share, definition.seed)
            for split, size in (("validation", definition.validation_rows), ("test", definition.test_rows))
        }
        for split, rows in self.rows.items():
            if not label_matrix(rows, self.labels).any():
                raise InputError(
                    f"{definition.dataset}: the {split} split has no positives of {', '.join(self.labels)}"
                )
        self.prompts = Prompts(definition, self.task, chosen, self.data.splits)
        self._references = {
            **{run: references.tuned_run(run, self.data, self.labels, self.task.meaning) for run in definition.runs},
            "tfidf": references.tfidf(self.data, self.labels),
            "always YES": references.always_yes(self.labels),
        }
        self.trained_on = TrainingRecord.of(self.data.splits["train"])
        for run in definition.runs:
            self.trained_on |= training_record(Path(run).expanduser())
        self.models = [_local(each) if isinstance(each, LocalSource) else each for each in definition.models]

    def recognise_models(self) -> None:
        """Ask each server which weights it has now. No policy text is sent."""
        for model in self.models:
            settings = self._settings(model)
            self._cache.recognise(
                model, (each for setting in settings for each in self._requests(setting, "validation"))
            )

    def fixed_sampling(self, model: ChatModel) -> frozenset[str]:
        """The factors that cannot be set for this model."""
        if self._cache.history(model).refuses_sampling:
            return SAMPLING_KEYS
        return model.fixed_sampling if isinstance(model, Endpoint) else frozenset()

    def plan(self) -> list[dict[str, Any]]:
        """What is still to be asked of each model. Until its best setting is known, the costliest one is counted."""
        plans = []
        for model in self.models:
            settings = self._settings(model)
            waiting = self._waiting(model, settings, "validation")
            candidates = settings if waiting else [_best(self._validate(model, live=False))]
            tests = [_size(model, self._waiting(model, [setting], "test")) for setting in candidates]
            plans.append(
                {
                    "model": model.name,
                    "address": model.address if isinstance(model, Endpoint) else None,
                    "leaves_machine": isinstance(model, Endpoint) and not model.is_loopback,
                    "settings": len(settings),
                    "validation": _size(model, waiting),
                    "test": {figure: max(test[figure] for test in tests) for figure in tests[0]},
                }
            )
        return plans

    def run(self) -> dict[str, ModelTrials]:
        for model in self.models:  # Before hours are spent on the models ahead of it.
            if isinstance(model, Endpoint) and self._waiting(model, self._settings(model), "validation"):
                model.read_key()
        outcomes = {}
        for model in self.models:
            validation = self._validate(model, live=True)
            best = _best(validation)
            outcomes[model.name] = ModelTrials(validation, best, self._trial(model, best, True, validation[best]))
            if unload := getattr(model, "unload", None):
                unload()
        return outcomes

    def reference_trials(self) -> dict[str, dict[str, AblationTrial]]:
        """By split and name. Their thresholds come from the same validation rows as a prompt's."""
        trials: dict[str, dict[str, AblationTrial]] = {split: {} for split in self.rows}
        for name, scorer in self._references.items():
            chosen_on = None
            for split, rows in self.rows.items():
                chosen_on = trials[split][name] = AblationTrial(
                    rows, self.labels, scorer(self._texts(split)), True, chosen_on
                )
        return trials

    def export(self, folder: Path) -> list[Path]:
        """Write what endpoints are still to be asked. The test follows once all of validation has come back."""
        endpoints = [model for model in self.models if isinstance(model, Endpoint) and model.preset.batch_format]
        if not endpoints:
            raise InputError("none of the models is an endpoint that takes OpenAI's or Gemini's batch files")
        with staged_folder(folder) as staging:
            for number, model in enumerate(endpoints, start=1):
                waiting = self._waiting(model, self._settings(model), "validation")
                if all(self._cache.was_exported(key, returned=True) for key in waiting):
                    waiting |= self._waiting(model, [_best(self._validate(model, live=False))], "test")
                name = re.sub(r"[^\w.]+", "-", model.name)[:80]
                write_batches(model, waiting, staging / f"{number}-{name}", self._cache)
        return sorted(folder.iterdir())

    def _settings(self, model: ChatModel) -> list[PromptSetting]:
        return distinct_settings(self.definition.grid, model.kinds, len(self.labels), self.fixed_sampling(model))

    def _requests(self, setting: PromptSetting, split: str) -> list[Request]:
        return self.prompts.for_setting(setting).requests(self._texts(split))

    def _texts(self, split: str) -> list[str]:
        return [row["text"] for row in self.rows[split]]

    def _waiting(self, model: ChatModel, settings: Sequence[PromptSetting], split: str) -> dict[str, Request]:
        requests = [request for setting in settings for request in self._requests(setting, split)]
        keyed = zip(self._cache.keys(model, requests), requests, strict=True)
        return {key: request for key, request in keyed if not self._cache.get(key)}

    def _validate(self, model: ChatModel, live: bool) -> dict[PromptSetting, AblationTrial]:
        fixed, trials = self.fixed_sampling(model), {}
        for setting in self._settings(model):
            trials[setting] = self._trial(model, setting, live)
            if self.fixed_sampling(model) != fixed:  # It has refused a temperature, which leaves fewer settings.
                return self._validate(model, live)
        return trials

    def _trial(
        self, model: ChatModel, setting: PromptSetting, live: bool, chosen_on: AblationTrial | None = None
    ) -> AblationTrial:
        split = "test" if chosen_on else "validation"
        scorer = PromptedScorer(model, self.prompts.for_setting(setting), self._cache)
        if live:
            log.info("%s on %s rows: %s", model.name, split, setting.name)
        answered = scorer.ask(self._texts(split), split) if live else scorer.from_cache(self._texts(split))
        return AblationTrial.of_replies(self.rows[split], self.labels, answered, chosen_on)


def _local(source: LocalSource) -> ChatModel:
    from finetune.ablation.local_model import LocalModel  # Endpoints need no torch.

    return LocalModel(source)


def _best(trials: dict[PromptSetting, AblationTrial]) -> PromptSetting:
    """Of equals, the first in the grid."""
    return max(trials, key=lambda setting: trials[setting].macro_f1)


def _size(model: ChatModel, requests: dict[str, Request]) -> dict[str, int]:
    return {
        "requests": len(requests),
        "prompt_tokens": sum(len(request.prompt) for request in requests.values()) // CHARACTERS_PER_TOKEN,
        "max_reply_tokens": sum(map(model.max_tokens, requests.values())),
    }


def sample_rows(rows: Sequence[Row], labels: Sequence[str], size: int | None, share: float, seed: int) -> list[Row]:
    """`size` rows, a `share` of them positive as far as there are any. Labels take turns, so rare ones are not lost."""
    if size is None or size >= len(rows):
        return list(rows)
    order = np.random.default_rng(seed).permutation(len(rows))
    truth = label_matrix(rows, labels)[order]
    turns = chain.from_iterable(zip_longest(*(order[column] for column in truth.T)))
    positives = list(dict.fromkeys(index for index in turns if index is not None))
    negatives = list(order[~truth.any(axis=1)])
    chosen = positives[: max(round(size * share), size - len(negatives), 1)]
    return [rows[index] for index in sorted([*chosen, *negatives[: size - len(chosen)]])]
