"""From a segment and a label to the exact tokens that a chat model is asked, and those of its two answers."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import compress
from typing import Any

from data_prep.errors import InputError
from data_prep.rows import Row
from finetune.chat_template import fix_template
from finetune.models.prefix_tree import shared_length
from finetune.spec import Question

Tokens = list[int]
ANSWERS = ("NO", "YES")
_MIN_WINDOW = 8


class TextGuard:
    """Breaks up whatever would tokenise as a control token, so that `<|im_end|>` in a policy stays text."""

    def __init__(self, tokenizer: Any, frame: str = "") -> None:
        # Mixtral's `[/INST]` ends a turn without being a token of its own.
        markers = re.findall(r"\[/?[A-Z_]+\]", frame)
        markers += [
            token.content
            for token in tokenizer.added_tokens_decoder.values()
            if len(token.content.strip()) > 1 and (token.special or token.content[0] in "<[")
        ]
        self.markers = markers
        self._pattern = re.compile("|".join(f"(?={re.escape(marker)})." for marker in markers) or "$^.")

    def __call__(self, text: str) -> str:
        return self._pattern.sub(r"\g<0> ", text)


class Prompter:
    """Whole prompts are tokenised in one piece, as a server would: nothing relies on where their parts meet."""

    def __init__(
        self, tokenizer: Any, questions: Mapping[str, Question], max_length: int, trained_prompt: str | None = None
    ) -> None:
        self._tokenizer, self._labels = tokenizer, list(questions)
        opening, closing, lead_in, end_of_turn = fix_template(tokenizer, trained_prompt)
        completions = [lead_in + answer + end_of_turn for answer in ANSWERS]
        self._guard = TextGuard(tokenizer, opening + closing)
        self._parts = [
            (opening + self._guard(question.before).lstrip(), self._guard(question.after).rstrip() + closing)
            for question in questions.values()
        ]

        # The answers are found in context. Whatever they share with each other, such as a space, joins the prompt.
        sample = self.prompt("Text.", 0)
        (bare, no, yes) = self._encode([sample, *(sample + completion for completion in completions)])
        fork = shared_length(no, yes)
        if fork in (len(no), len(yes)):
            raise InputError("this tokenizer cannot tell the answer YES from NO")
        kept = shared_length(bare, no[:fork])
        self._dropped, self._lead_in = len(bare) - kept, no[kept:fork]
        self.answers = (no[fork:], yes[fork:])
        # Each answer's first token in capitals, and as a model that was not tuned may prefer to write it.
        self.spellings = [[answer[0]] for answer in self.answers]
        for tokens, answer, completion in zip(self.spellings, ANSWERS, completions, strict=True):
            variants = [sample + completion.replace(answer, word, 1) for word in (answer.title(), answer.lower())]
            tokens += [each[fork] for each in self._encode(variants) if each[:fork] == no[:fork] and each[fork:]]

        self._max_prompt = max_length - max(map(len, self.answers))
        overhead = max(map(len, self._prompts("", range(len(self._parts)))))
        self._window = self._max_prompt - overhead
        if self._window < _MIN_WINDOW:
            raise InputError(f"max_length {max_length} leaves no room for text: the prompt takes {overhead} tokens")

    def prompt(self, text: str, label: int) -> str:
        before, after = self._parts[label]
        return before + self._guard(text.strip()) + after

    def windows(self, text: str, labels: Sequence[int]) -> Iterator[list[Tokens]]:
        """One prompt per label for each window of the text. Most texts are a single window."""
        return (prompts for _, prompts in self._text_windows(text, labels))

    def training_prompts(self, row: Row, labels: Sequence[int]) -> Iterator[list[Tokens]]:
        """For each label, the prompts whose window of the row could decide its answer."""
        windows, prompts = zip(*self._text_windows(row["text"], labels), strict=True)
        for label, own in zip(labels, zip(*prompts, strict=True), strict=True):
            name = self._labels[label]
            yield list(
                compress(own, evidence_windows(windows, row, name, self._guard)) if name in row["labels"] else own
            )

    def _text_windows(self, text: str, labels: Sequence[int]) -> Iterator[tuple[str, list[Tokens]]]:
        text = self._guard(text)
        for start, end in overlapping_windows(self._tokenizer, text, self._window):
            yield from self._fitted(text[start:end], labels)

    def _fitted(self, text: str, labels: Sequence[int]) -> Iterator[tuple[str, list[Tokens]]]:
        prompts = self._prompts(text, labels)
        if max(map(len, prompts)) <= self._max_prompt:
            yield text, prompts
        else:  # A window can take a few more tokens inside the prompt than it did alone.
            yield from self._fitted(text[: len(text) * 3 // 4], labels)
            yield from self._fitted(text[-(len(text) // 2) :], labels)

    def _prompts(self, text: str, labels: Sequence[int]) -> list[Tokens]:
        prompts = self._encode([self.prompt(text, label) for label in labels])
        return [tokens[: len(tokens) - self._dropped] + self._lead_in for tokens in prompts]

    def _encode(self, texts: list[str]) -> list[Tokens]:
        # The frame already has its BOS.
        return self._tokenizer(texts, add_special_tokens=False, return_attention_mask=False, verbose=False).input_ids


def overlapping_windows(tokenizer: Any, text: str, size: int) -> Iterator[tuple[int, int]]:
    """Where windows of `size` tokens start and end. They cover the text, and each repeats a quarter of the last."""
    offsets = tokenizer(text, add_special_tokens=False, return_offsets_mapping=True, verbose=False).offset_mapping
    if len(offsets) <= size:
        yield 0, len(text)
        return
    for start in range(0, len(offsets) - size // 4, size - size // 4):
        yield offsets[start][0], offsets[min(start + size, len(offsets)) - 1][1]


def evidence_windows(windows: Sequence[str], row: Row, label: str, guard: TextGuard) -> list[bool]:
    """Which windows of a row's text may be evidence for its label: those with its spans or, failing that, all."""
    quotes = [
        guard(row["text"][span["start"] : span["end"]]) for span in row.get("spans", []) if span["label"] == label
    ]
    holds = [any(quote.strip() in window for quote in quotes) for window in windows]
    return holds if any(holds) else [True] * len(windows)
