"""A teacher's labels, as `smallprint label` stores them for a student. They are trained on, and never judged by."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Self

from pydantic import BaseModel

from data_prep.errors import InputError, validated
from data_prep.files import read_versioned, write_json, write_text
from data_prep.flows.labelled import read_units, rows_of
from data_prep.flows.units import LabelledUnit
from data_prep.jsonl import read_rows
from data_prep.rows import Row, to_jsonl
from data_prep.split import Splits
from data_prep.training_record import TrainingRecord

FORMAT_VERSION = 1
MANIFEST, ROWS_FILE, UNITS_FILE = "teacher.json", "rows.jsonl", "units.jsonl"
# Unrelated data has a stock sentence or two in common with the teacher's. Another split of the same data has most.
_MOST_SEEN = 0.01


class TeacherManifest(BaseModel):
    format_version: int = FORMAT_VERSION
    name: str
    labels: list[str]
    licence: str
    # What an endpoint or an exported reader was trained on is not known.
    trained_on: TrainingRecord = TrainingRecord(is_complete=False)

    @classmethod
    def find(cls, source: str | Path) -> Self | None:
        """That of a folder of labels, which may also be named by its file of rows or units."""
        file = _folder(source) / MANIFEST
        return validated(cls.model_validate, read_versioned(file, FORMAT_VERSION), file) if file.is_file() else None


def _folder(source: str | Path) -> Path:
    path = Path(source).expanduser()
    return path.parent if path.name in (ROWS_FILE, UNITS_FILE) else path


def write_teacher_labels(
    folder: Path, manifest: TeacherManifest, labelled: Sequence[Row] | Sequence[LabelledUnit]
) -> None:
    write_json(folder / MANIFEST, manifest.model_dump())
    write_text(folder / (UNITS_FILE if "flows" in labelled[0] else ROWS_FILE), to_jsonl(labelled))


def read_teacher_labels(source: str | Path, manifest: TeacherManifest) -> list[Row]:
    folder = _folder(source)
    if (folder / UNITS_FILE).exists():
        return rows_of(read_units(folder / UNITS_FILE))
    return read_rows(folder / ROWS_FILE, manifest.labels)


def require_truth(rows: Iterable[Row]) -> None:
    """For rows that a model is, or could be, validated or tested on."""
    if teacher := next((row["teacher"] for row in rows if "teacher" in row), None):
        raise InputError(
            f"rows that {teacher} labelled are a model's guesses, so no model is validated or tested on them: "
            "add them after data with checked labels, as in dataset=[opp115, FOLDER]"
        )


def require_unseen(teacher: str, trained_on: TrainingRecord, splits: Splits) -> None:
    """A teacher that trained on the student's held-out rows would pass their labels on through any other text."""
    training = TrainingRecord.of(splits["train"])
    held_out = [row for row in [*splits["validation"], *splits["test"]] if not training.has_row(row)]
    if (seen := sum(map(trained_on.has_row, held_out))) > _MOST_SEEN * len(held_out):
        raise InputError(
            f"{teacher} trained on {seen:,} of this run's validation and test rows: "
            "give teacher and student the same dataset, split and split_seed, and do not cross-validate"
        )
