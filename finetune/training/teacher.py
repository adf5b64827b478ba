"""A recipe's `teacher`: an earlier run that reads each training batch too, and gives targets for unlabelled text."""

from pathlib import Path
from typing import Any

from data_prep.errors import InputError
from data_prep.prepare import Prepared
from data_prep.teacher_labels import require_unseen
from finetune.earlier_run import training_record, whole_model
from finetune.models.hardware import choose_dtype
from finetune.models.loading import load_tokenizer
from finetune.recipe import Recipe
from finetune.run import Run
from finetune.scoring import load_merged


def find_teacher(folder: str) -> Run:
    if not Path(folder).exists():
        raise InputError(f"there is no teacher at {folder}: train it first, or set teacher=null")
    return Run.open(folder)


def open_teacher(recipe: Recipe, tokenizer: Any, data: Prepared) -> Run | None:
    """Its outputs are compared with the student's one for one, so their labels and tokens must be the same."""
    if not recipe.teacher:
        return None
    run = find_teacher(recipe.teacher)
    run.require_finished()
    differences = {
        "objective": run.spec.objective != recipe.objective,
        "labels": run.spec.labels != recipe.labels,
        "max_length": run.spec.max_length != recipe.max_length,
        "vocabulary": load_tokenizer(str(run.trained)).get_vocab() != tokenizer.get_vocab(),
    }
    if differing := [name for name, differs in differences.items() if differs]:
        raise InputError(f"the teacher {run.folder} must have the same {differing[0]} as its student")
    require_unseen(f"the teacher {run.folder}", training_record(run.folder), data.splits)
    return run


def load_teacher(run: Run) -> Any:
    """In 16 bits where those are faster: it only gives targets."""
    return load_merged(run.spec, whole_model(run), choose_dtype())[1].eval()
