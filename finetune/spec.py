"""What a trained model's folder holds beside its weights: how to ask it, and its thresholds."""

from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel

from data_prep.errors import InputError, validated
from data_prep.files import read_versioned, write_json
from data_prep.prepare import Prepared
from finetune.evaluation.cases import RowCases
from finetune.objectives.kinds import KINDS, ObjectiveKind, ObjectiveName
from finetune.recipe import Precision, Recipe

FORMAT_VERSION = 1
SPEC_FILE, THRESHOLDS_FILE = "smallprint.json", "thresholds.json"


class Question(BaseModel):
    """The user's message is `before + text + after`."""

    before: str
    after: str


class ModelSpec(BaseModel):
    format_version: int = FORMAT_VERSION
    objective: ObjectiveName
    base_model: str
    base_revision: str | None
    load_in_4bit: bool
    dtype: Precision
    max_length: int
    labels: list[str]
    meaning: str
    licence: str
    questions: dict[str, Question] = {}
    # The first label's prompt after the chat template, with `{text}` for the segment.
    rendered_prompt: str | None = None
    # What a classification head learns beside the labels.
    extra_facts: list[str] = []
    # The roles that its labels name, as `collected` in `collected:cookies`. A bare label has the empty role.
    roles: list[str] = [""]
    smooth_thresholds: bool = False
    shared_threshold: bool = False

    @property
    def kind(self) -> ObjectiveKind:
        return KINDS[self.objective]

    @property
    def cases(self) -> RowCases:
        """What its scores are about, and how they become decisions."""
        return self.kind.cases(self.labels, self.smooth_thresholds, self.shared_threshold)

    @property
    def subjects(self) -> list[str]:
        return list(dict.fromkeys(subject for _, subject in map(self._parts, self.labels)))

    @property
    def factors(self) -> list[tuple[int, int]]:
        """The number of each label's subject and of its role."""
        subjects = self.subjects
        return [(subjects.index(subject), self.roles.index(role)) for role, subject in map(self._parts, self.labels)]

    def _parts(self, label: str) -> tuple[str, str]:
        role, _, subject = label.rpartition(":")
        return (role, subject) if role and role in self.roles else ("", label)

    @classmethod
    def of(cls, recipe: Recipe, data: Prepared, revision: str | None = None) -> Self:
        # Examples and extra facts come from the first data set, which has every label.
        rows = [row for row in data.splits["train"] if "not_annotated" not in row]
        return cls(
            objective=recipe.objective,
            base_model=recipe.model_name_or_path,
            base_revision=revision,
            load_in_4bit=recipe.load_in_4bit,
            dtype=recipe.weights_dtype,
            max_length=recipe.max_length,
            labels=recipe.labels,
            meaning=recipe.loaded_task.meaning,
            licence=data.licence,
            smooth_thresholds=recipe.smooth_thresholds,
            shared_threshold=recipe.shared_threshold,
            **recipe.kind.spec_fields(recipe, rows),
        )

    @classmethod
    def load(cls, folder: Path) -> Self:
        return validated(cls.model_validate, read_versioned(folder / SPEC_FILE, FORMAT_VERSION), folder / SPEC_FILE)

    def save(self, folder: Path) -> None:
        write_json(folder / SPEC_FILE, self.model_dump())


def save_thresholds(folder: Path, labels: list[str], thresholds: NDArray) -> None:
    by_label = dict(zip(labels, thresholds.tolist(), strict=True))
    write_json(folder / THRESHOLDS_FILE, {"format_version": FORMAT_VERSION, "thresholds": by_label})


def load_thresholds(folder: Path, labels: list[str]) -> NDArray:
    if not (folder / THRESHOLDS_FILE).exists():
        raise InputError(f"{folder} has no thresholds: use its run's folder in its place, or remove it and merge again")
    by_label = read_versioned(folder / THRESHOLDS_FILE, FORMAT_VERSION)["thresholds"]
    return np.array([by_label[label] for label in labels])
