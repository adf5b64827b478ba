"""What a trained model's folder holds beside its weights: how to ask it, its thresholds and its card."""

from pathlib import Path
from typing import Literal, Self

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, ValidationError

from data_prep.errors import InputError, first_problem
from data_prep.files import read_versioned, write_json, write_text
from data_prep.prepare import Prepared
from data_prep.rows import Row, label_of
from data_prep.tasks import Label, around_text
from finetune.recipe import ObjectiveName, Precision, Recipe

FORMAT_VERSION = 1
SPEC_FILE, THRESHOLDS_FILE = "smallprint.json", "thresholds.json"
_EMPHASIS = "Most excerpts call for NO. Answer YES only when the excerpt says so outright.\n\n"
_USAGE = (
    f"Run it with `smallprint {{command}}`. `{SPEC_FILE}` has its prompts or outputs, and "
    f"`{THRESHOLDS_FILE}` the thresholds chosen for these weights on validation data."
)
# Each kind of folder's title, and how to use it.
_CARDS = {
    "adapter": ("A LoRA adapter", _USAGE),
    "merged model": ("A LoRA merged model", _USAGE),
    "full fine-tune": ("A full fine-tune", _USAGE),
    "ONNX export": (
        "An ONNX fine-tune",
        "Run `model.onnx` with ONNX Runtime, on tokens from `tokenizer.json`. `config.json` names the labels of its "
        "`logits`, with the thresholds chosen on validation data.",
    ),
}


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
        task = recipe.loaded_task
        labels = recipe.labels
        # Examples and extra facts come from the first data set, which has every label.
        rows = [row for row in data.splits["train"] if "not_annotated" not in row]
        spec = cls(
            objective=recipe.objective,
            base_model=recipe.model_name_or_path,
            base_revision=revision,
            load_in_4bit=recipe.load_in_4bit,
            dtype=recipe.weights_dtype,
            max_length=recipe.max_length,
            labels=labels,
            meaning=task.meaning,
            licence=data.licence,
        )
        if recipe.objective == "completion":
            template = task.template(recipe.prompt)
            spec.questions = {label.name: _question(template, label, recipe, rows) for label in task.select(labels)}
        elif recipe.objective == "classification":
            spec.roles = sorted({label.rpartition(":")[0] for label in labels})
            facts = {fact for row in rows for fact in row.get("votes", {})}
            spec.extra_facts = sorted(fact for fact in facts if {fact, label_of(fact)}.isdisjoint(task.names))
        return spec

    @classmethod
    def load(cls, folder: Path) -> Self:
        try:
            return cls.model_validate(read_versioned(folder / SPEC_FILE, FORMAT_VERSION))
        except ValidationError as error:
            raise InputError(f"{folder / SPEC_FILE}: {first_problem(error)}") from None

    def save(self, folder: Path, kind: Literal["adapter", "merged model", "full fine-tune"]) -> None:
        write_json(folder / SPEC_FILE, self.model_dump())
        write_text(folder / "README.md", self.card(kind))

    def card(self, kind: str) -> str:
        is_local = Path(self.base_model).is_absolute()
        base = Path(self.base_model).name if is_local else self.base_model
        title, usage = _CARDS[kind]
        command = "read FILE --model THIS_FOLDER" if self.objective == "flows" else "predict THIS_FOLDER FILE"
        return (
            f"---\n{'' if is_local else f'base_model: {base}'}\nlicense: other\ntags: [smallprint]\n---\n\n"
            f"# {title} of {base}\n\n"
            f"Trained with smallprint ({self.objective} objective) to say of a privacy policy segment, for each label, "
            f"whether this holds: {self.meaning}.\n\nLabels: {', '.join(self.labels)}.\n\n"
            f"{usage.format(command=command)}\n\n"
            f"## Terms\n\n{self.licence} The base model's licence applies too.\n"
        )


def _question(template: str, label: Label, recipe: Recipe, rows: list[Row]) -> Question:
    before, after = around_text(template, label)
    random = np.random.default_rng(recipe.seed)
    examples = []
    for answer, wanted in (("NO", recipe.examples_no), ("YES", recipe.examples_yes)):
        texts = sorted((row["text"] for row in rows if (label.name in row["labels"]) == (answer == "YES")), key=len)
        if len(texts) < wanted:
            raise InputError(f"{label.name} has {len(texts)} {answer} rows in training, too few for {wanted} examples")
        # From the shorter half, to leave room for the segment.
        chosen = random.permutation(max(wanted, len(texts) // 2))[:wanted]
        examples += [f"{before}{texts[index]}{after}\nAnswer: {answer}\n\n" for index in chosen]
    return Question(before=_EMPHASIS * recipe.emphasise_no + "".join(examples) + before, after=after)


def save_thresholds(folder: Path, labels: list[str], thresholds: NDArray) -> None:
    by_label = dict(zip(labels, thresholds.tolist(), strict=True))
    write_json(folder / THRESHOLDS_FILE, {"format_version": FORMAT_VERSION, "thresholds": by_label})


def load_thresholds(folder: Path, labels: list[str]) -> NDArray:
    if not (folder / THRESHOLDS_FILE).exists():
        raise InputError(f"{folder} has no thresholds: use its run's folder in its place, or remove it and merge again")
    by_label = read_versioned(folder / THRESHOLDS_FILE, FORMAT_VERSION)["thresholds"]
    return np.array([by_label[label] for label in labels])
