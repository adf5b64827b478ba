"""The folder that `label` fills: labels for a student to train on, or tasks for people to correct."""

import json
import logging
from collections.abc import Sequence
from pathlib import Path

from data_prep.files import write_text
from data_prep.flows.review_tasks import unit_tasks, units_config
from data_prep.review_tasks import row_task, rows_config
from data_prep.teacher_labels import write_teacher_labels
from smallprint.teaching.teachers import FlowsTeacher, Teacher
from smallprint.teaching.texts import SourceText, as_rows

TASKS_FILE, CONFIG_FILE = "tasks.json", "config.xml"

log = logging.getLogger(__name__)


def write_for_student(folder: Path, teacher: Teacher, texts: Sequence[SourceText]) -> None:
    if isinstance(teacher, FlowsTeacher):
        units = [unit for document in teacher.label(texts) for unit in document.units]
        write_teacher_labels(folder, teacher.manifest, units)
        count, kind, positives = len(units), "sentences", sum(bool(unit["flows"] or unit["topics"]) for unit in units)
    else:
        rows = [each.row for each in teacher.label(as_rows(texts))]
        write_teacher_labels(folder, teacher.manifest, rows)
        count, kind, positives = len(rows), "rows", sum(bool(row["labels"]) for row in rows)
    log.info("Of %s %s, %s got a label. Add the folder to a recipe's `dataset`.", f"{count:,}", kind, f"{positives:,}")


def write_for_review(folder: Path, teacher: Teacher, texts: Sequence[SourceText], limit: int | None = None) -> None:
    """The least certain come first, and only the first `limit` are kept."""
    if isinstance(teacher, FlowsTeacher):
        documents = list(teacher.label(texts))
        tasks = [task for document in documents for task in unit_tasks(document.units, document.certainties)]
        config = units_config(max(len(unit["flows"]) for document in documents for unit in document.units))
    else:
        config = rows_config(teacher.hints, teacher.marks_words)
        tasks = [row_task(row, certainty) for row, certainty in teacher.label(as_rows(texts))]
    kept = sorted(tasks, key=lambda task: task["predictions"][0]["score"])[:limit]
    write_text(folder / CONFIG_FILE, config)
    write_text(folder / TASKS_FILE, "[\n" + ",\n".join(map(json.dumps, kept)) + "\n]\n")
    log.info(
        "%s of %s tasks, the least certain first. In Label Studio, use %s as the labelling setup and import %s.",
        f"{len(kept):,}",
        f"{len(tasks):,}",
        CONFIG_FILE,
        TASKS_FILE,
    )
