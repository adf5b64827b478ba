"""Tasks: a set of labels and the prompt that asks about each."""

import re
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

from data_prep.errors import InputError, unknown, validated
from data_prep.files import read_yaml

SHIPPED_TASKS = {path.stem: path for path in (Path(__file__).parent / "tasks").glob("*.yaml")}
_PLACEHOLDER = re.compile(r"\{(\w+)\}")


class Label(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, coerce_numbers_to_str=True)

    name: str = Field(min_length=1)
    definition: str = ""
    question: str = Field(min_length=1)


class Task(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    meaning: str
    prompts: dict[str, str] = Field(min_length=1)
    labels: list[Label] = Field(min_length=1)

    @model_validator(mode="after")
    def _check(self) -> Self:
        if len(set(self.names)) < len(self.names):
            raise ValueError("two labels have the same name")
        for name, template in self.prompts.items():
            used = _PLACEHOLDER.findall(template)
            if stray := set(used) - {"text", *Label.model_fields}:
                raise ValueError(
                    f"prompt {name!r}: {unknown('placeholder', min(stray), ['text', *Label.model_fields])}"
                )
            if used.count("text") != 1 or (len(self.labels) > 1 and len(used) == 1):
                raise ValueError(f"prompt {name!r} needs {{text}} once, and {{question}}, {{name}} or {{definition}}")
        return self

    @property
    def names(self) -> list[str]:
        return [label.name for label in self.labels]

    def select(self, names: list[str] | None) -> list[Label]:
        """The named labels, or all of them."""
        by_name = {label.name: label for label in self.labels}
        for name in names or []:
            if name not in by_name:
                raise InputError(unknown("label", name, by_name))
        return [by_name[name] for name in dict.fromkeys(names or by_name)]

    def template(self, prompt: str) -> str:
        if prompt not in self.prompts:
            raise InputError(unknown("prompt", prompt, self.prompts))
        return self.prompts[prompt]


def around_text(template: str, label: Label) -> tuple[str, str]:
    """The prompt for `label` before and after the text. The text is never formatted, so its braces stay text."""
    before, after = (_PLACEHOLDER.sub(lambda match: vars(label)[match[1]], part) for part in template.split("{text}"))
    return before, after


def load_task(name: str) -> Task:
    """A shipped task by name, or a YAML file."""
    if name in SHIPPED_TASKS:
        return _shipped_task(name)
    if not Path(name).is_file():
        raise InputError(f"no task file {name!r}; the shipped tasks are: {', '.join(SHIPPED_TASKS)}")
    return _read_task(Path(name))


@cache
def _shipped_task(name: str) -> Task:
    return _read_task(SHIPPED_TASKS[name])


def _read_task(path: Path) -> Task:
    return validated(Task.model_validate, read_yaml(path), path)


def task_of_labels(names: Sequence[str]) -> Task:
    """A task for labels that have nothing but a name."""
    topics = {name: name.replace("_", " ") for name in names}
    return Task(
        meaning="the segment was given this label in the user's data",
        prompts={
            "text_first": "Privacy policy excerpt:\n{text}\n\nAnswer YES or NO. Is the excerpt about {question}",
            "question_first": (
                "You review privacy policies. Answer only YES or NO.\nIs the excerpt below about {question}\n\n{text}"
            ),
        },
        labels=[Label(name=name, definition=topic, question=f"{topic.rstrip('?')}?") for name, topic in topics.items()],
    )
