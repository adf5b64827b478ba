"""From a setting to its prompts. What is the same for all segments comes first, where it is computed once."""

import json
import re
from collections.abc import Sequence

import numpy as np

from data_prep.errors import InputError
from data_prep.rows import Row
from data_prep.split import Splits
from data_prep.tasks import Label, Task, around_text
from finetune.ablation.definition import AblationDefinition, PromptSetting
from finetune.endpoints.exchange import MAX_QUOTE_CHARACTERS, NO, YES, ReplyFormat
from finetune.endpoints.scorer import Prompting
from finetune.spec import Question

# The form is described and not shown: a small model copies an example's placeholders.
_JSON = "\nReply with one JSON object and nothing else. Its keys: {keys}. Each value is "
_PLAIN_VALUE = '"YES" or "NO".'
_QUOTED_VALUE = (
    'an object with "quote", the few words of the excerpt that show it, copied exactly (empty for a NO), '
    'and then "answer", which is "YES" or "NO".'
)
_SENTENCE_START = re.compile(r"^|(?<=[.!?]\s)")


class Prompts:
    def __init__(self, definition: AblationDefinition, task: Task, labels: list[Label], splits: Splits) -> None:
        self._definition, self._labels = definition, labels
        self._template = task.template(definition.prompt)
        # Policies share boilerplate, and an example must not give away a scored row's answer.
        held_out = {row["text"] for name in ("validation", "test") for row in splits[name]}
        self._training = [row for row in splits["train"] if row["text"] not in held_out]

    def for_setting(self, setting: PromptSetting) -> Prompting:
        if setting.definition and "{definition}" in self._template:
            raise InputError(
                f"prompt {self._definition.prompt!r} always gives the definition, so that cannot be a factor"
            )
        if setting.definition and not any(label.definition for label in self._labels):
            raise InputError("the definition cannot be a factor: the task's labels have none")
        groups = [self._labels] if setting.joint else [[label] for label in self._labels]
        questions = dict(self._question(setting, group) for group in groups)
        seed = self._definition.seed if setting.temperature else 0
        return Prompting(questions, setting.reply, setting.temperature, setting.top_p, seed)

    def _question(self, setting: PromptSetting, labels: list[Label]) -> tuple[ReplyFormat, Question]:
        form = ReplyFormat(tuple(label.name for label in labels), setting.justify)
        before, after = around_text(self._template, _together(labels) if setting.joint else labels[0])
        for label in labels:
            if setting.definition and label.definition:
                lead = f"\n{label.name}" if setting.joint else " That"
                after += f"{lead} means {label.definition}."
        if not form.is_word:
            keys = ", ".join(json.dumps(label, ensure_ascii=False) for label in form.labels)
            after += _JSON.format(keys=keys) + (_QUOTED_VALUE if setting.justify else _PLAIN_VALUE)
        opening = [
            *([self._definition.third_party_text] if setting.third_party else []),
            *([self._definition.instructions_text] if setting.instructions else []),
            *(
                f"{before}{row['text'].strip()}{after}\nAnswer: {_right_reply(row, form)}"
                for row in self._examples(form.labels, setting.examples)
            ),
        ]
        return form, Question(before="".join(f"{part}\n\n" for part in opening) + before, after=after)

    def _examples(self, labels: Sequence[str], count: int) -> list[Row]:
        """YES, NO, YES. Each count extends the one before it, so that only the number differs."""
        if not count:
            return []
        positive = [row for row in self._training if set(labels) & set(row["labels"])]
        negative = [row for row in self._training if not set(labels) & set(row["labels"])]
        # A row with another label teaches more than a heading would.
        pools = [self._drawn(positive), self._drawn([row for row in negative if row["labels"]] or negative)]
        try:
            return [pools[turn % 2][turn // 2] for turn in range(count)]
        except IndexError:
            raise InputError(f"{', '.join(labels)}: too few training rows for {count} examples") from None

    def _drawn(self, rows: list[Row]) -> list[Row]:
        """From the shorter half, since every prompt repeats them."""
        shorter = sorted(rows, key=lambda row: len(row["text"]))[: max(2, len(rows) // 2)]
        return [shorter[index] for index in np.random.default_rng(self._definition.seed).permutation(len(shorter))]


def _together(labels: list[Label]) -> Label:
    """All the labels as one, so that a joint prompt keeps the task's wording and differs only in being joint."""
    return Label(
        name=", ".join(label.name for label in labels),
        definition="; ".join(f"for {label.name}, {label.definition}" for label in labels),
        question="each of the following?" + "".join(f"\n- {label.name}: {label.question}" for label in labels),
    )


def _right_reply(row: Row, form: ReplyFormat) -> str:
    answers = {label: YES if label in row["labels"] else NO for label in form.labels}
    return form.filled(answers, {label: _evidence(row, label) if answers[label] == YES else "" for label in answers})


def _evidence(row: Row, label: str) -> str:
    """From the start of the sentence that the label's span is in, or of the text if it has no span."""
    text = row["text"]
    marked = next((span["start"] for span in row.get("spans", []) if span["label"] == label), 0)
    start = max(match.start() for match in _SENTENCE_START.finditer(text, 0, marked))
    start = start if marked - start < MAX_QUOTE_CHARACTERS * 3 // 4 else marked
    return text[start : start + MAX_QUOTE_CHARACTERS].strip()
