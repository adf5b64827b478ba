"""What each objective asks of a recipe and its data, and how it is judged. Recipes are checked before torch loads."""

import re
from collections.abc import Sequence
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any, Literal

import numpy as np

from data_prep.errors import InputError
from data_prep.rows import Row, label_of
from data_prep.split import Splits
from data_prep.tasks import Label, around_text
from finetune.evaluation.cases import LineCases, PhraseCases, RowCases

if TYPE_CHECKING:
    from finetune.objectives.base import Objective
    from finetune.recipe import Recipe

ObjectiveName = Literal["completion", "classification", "sequence_classification", "tagging", "flows"]
_EMPHASIS = "Most excerpts call for NO. Answer YES only when the excerpt says so outright.\n\n"


class ObjectiveKind:
    """The defaults are those of a head that scores whole rows."""

    # The class that runs the model, as `module:name` within this package.
    implementation: str
    cases: type[RowCases] = RowCases
    # A head answers for all labels in one pass. Without one, the model is asked about each label in turn.
    has_head = True
    # Whether it needs a text's context, and so cannot score rows that stand alone.
    reads_passages = False
    # Whether its predictions have `phrases`.
    marks_words = False
    supports_fsdp = True
    # Whether it can learn from a recipe's `teacher`, which runs beside it in training.
    takes_teacher = False
    # The command that runs the model, for its card.
    usage = "predict THIS_FOLDER FILE"
    # The hub's name for the task that its scores measure.
    scored_task = "text-classification"
    # What PEFT and transformers' `pipeline` call its task, if they can run the model by themselves.
    peft_task_type: str | None = None
    pipeline_task: str | None = None
    # The name under which a run stores its base model's scores, and what a report says about that baseline.
    base_scores = "base"
    base_notes: tuple[str, ...] = (
        "The base model has no head: base is a logistic regression on its frozen mean hidden states.",
    )

    @property
    def objective_class(self) -> "type[Objective]":
        return resolve_name(f"{__package__}.{self.implementation}")

    def check_recipe(self, recipe: "Recipe") -> None:
        """Refuse settings that it cannot train with."""

    def check_data(self, source: str, splits: Splits, labels: Sequence[str]) -> None:
        """Refuse data that lacks what it learns from."""

    def check_added_rows(self, sources: Sequence[str], rows: Sequence[Row]) -> None:
        """The same for the training rows that a recipe's further data sets add."""

    def spec_fields(self, recipe: "Recipe", rows: Sequence[Row]) -> dict[str, Any]:
        """What it stores in the `ModelSpec`, given the training rows."""
        return {}

    def text_length(self, text: str) -> int:
        """A stand-in for the number of tokens, by which training puts similar rows in one batch."""
        return len(text)


class CompletionKind(ObjectiveKind):
    implementation = "completion:Completion"
    has_head = False
    peft_task_type = "CAUSAL_LM"
    pipeline_task = "text-generation"
    base_scores = "base-any-spelling"
    base_notes = ()

    def check_recipe(self, recipe: "Recipe") -> None:
        recipe.loaded_task.template(recipe.prompt)

    def spec_fields(self, recipe: "Recipe", rows: Sequence[Row]) -> dict[str, Any]:
        task = recipe.loaded_task
        template, labels = task.template(recipe.prompt), task.select(recipe.labels)
        return {"questions": {label.name: self._question(template, label, recipe, rows) for label in labels}}

    @staticmethod
    def _question(template: str, label: Label, recipe: "Recipe", rows: Sequence[Row]) -> dict[str, str]:
        before, after = around_text(template, label)
        random = np.random.default_rng(recipe.seeds[0])
        opening = _EMPHASIS if recipe.emphasise_no else ""
        for answer, wanted in (("NO", recipe.examples_no), ("YES", recipe.examples_yes)):
            texts = sorted((row["text"] for row in rows if (label.name in row["labels"]) == (answer == "YES")), key=len)
            if len(texts) < wanted:
                raise InputError(
                    f"{label.name} has {len(texts)} {answer} rows in training, too few for {wanted} examples"
                )
            # From the shorter half, to leave room for the segment.
            chosen = random.permutation(max(wanted, len(texts) // 2))[:wanted]
            opening += "".join(f"{before}{texts[index]}{after}\nAnswer: {answer}\n\n" for index in chosen)
        return {"before": opening + before, "after": after}


class ClassificationKind(ObjectiveKind):
    implementation = "classification:Classification"

    def spec_fields(self, recipe: "Recipe", rows: Sequence[Row]) -> dict[str, Any]:
        facts, names = {fact for row in rows for fact in row.get("votes", {})}, recipe.loaded_task.names
        return {
            "roles": sorted({label.rpartition(":")[0] for label in recipe.labels}),
            "extra_facts": sorted(fact for fact in facts if {fact, label_of(fact)}.isdisjoint(names)),
        }


class SequenceClassificationKind(ObjectiveKind):
    implementation = "sequence_classification:SequenceClassification"
    peft_task_type = "SEQ_CLS"
    pipeline_task = "text-classification"
    supports_fsdp = False


class TaggingKind(ObjectiveKind):
    implementation = "tagging:Tagging"
    cases = PhraseCases
    marks_words = True
    scored_task = "token-classification"
    base_notes = (
        "A phrase counts only with its exact start, end and label. Base and tfidf are logistic regressions on each "
        "word: on the frozen model's hidden state, and on TF-IDF of the words around it.",
    )

    def check_data(self, source: str, splits: Splits, labels: Sequence[str]) -> None:
        if {span["label"] for row in splits["train"] for span in row.get("spans", [])}.isdisjoint(labels):
            raise InputError(f"{source}: tagging learns from the rows' `spans`, and no training row has one")

    def check_added_rows(self, sources: Sequence[str], rows: Sequence[Row]) -> None:
        if any(row["labels"] and not row.get("spans") for row in rows):
            named = ", ".join(sources)
            raise InputError(f"{named}: tagging learns from the rows' `spans`, and a row with labels has none")


class FlowsKind(ObjectiveKind):
    implementation = "flows:Flows"
    cases = LineCases
    reads_passages = True
    takes_teacher = True
    usage = "read FILE --model THIS_FOLDER"

    def check_data(self, source: str, splits: Splits, labels: Sequence[str]) -> None:
        if not all("lines" in row for rows in splits.values() for row in rows):
            raise InputError(f"{source}: the flows objective learns from units with `flows`: see docs/labelling.md")

    def text_length(self, text: str) -> int:
        """Passages mix lists with prose, so words and punctuation predict their tokens better than characters do."""
        return len(re.findall(r"\w{1,9}|\S", text))


KINDS: dict[ObjectiveName, ObjectiveKind] = {
    "completion": CompletionKind(),
    "classification": ClassificationKind(),
    "sequence_classification": SequenceClassificationKind(),
    "tagging": TaggingKind(),
    "flows": FlowsKind(),
}
