"""The completion objective: a causal model is asked about each label, and answers YES or NO."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Any, NamedTuple

import torch
from accelerate.utils import align_module_device
from numpy.typing import NDArray
from scipy.special import expit
from torch import Tensor
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence
from transformers import MODEL_FOR_CAUSAL_LM_MAPPING, MODEL_FOR_MASKED_LM_MAPPING, AutoModelForCausalLM

from data_prep.errors import InputError
from data_prep.rows import Row
from finetune.evaluation.cases import Scorer
from finetune.internals.tree_layers import enable_tree
from finetune.models.hardware import input_device
from finetune.models.prefix_tree import build_tree, shared_length
from finetune.objectives.base import Example, Objective, ScoringBatch, unwrapped
from finetune.prompts import Prompter, Tokens
from finetune.spec import ModelSpec


class _AskedQuestion(NamedTuple):
    is_yes: bool
    windows: int
    answer_tokens: int


class Completion(Objective):
    auto_class = AutoModelForCausalLM

    def __init__(self, spec: ModelSpec, tokenizer: Any, config: Any) -> None:
        super().__init__(spec, tokenizer, config)
        self.prompter = Prompter(tokenizer, spec.questions, self.max_length, spec.rendered_prompt)
        rendered = self.prompter.prompt("{text}", 0)
        # Version 0.2 stored it without what a template writes between the generation prompt and the answer.
        if not rendered.startswith(spec.rendered_prompt or ""):
            raise InputError(f"{tokenizer.name_or_path}: its chat template is missing, or is not the one trained with")
        spec.rendered_prompt = rendered
        self.uses_tree = False
        # A model that was not tuned to write capitals is judged by the spelling that it likes best.
        self.any_spelling = False

    @classmethod
    def check_model(cls, spec: ModelSpec, config: Any) -> None:
        super().check_model(spec, config)
        # transformers lists encoders as causal models too, but they would see the answer that they are to predict.
        if type(config) not in MODEL_FOR_CAUSAL_LM_MAPPING or type(config) in MODEL_FOR_MASKED_LM_MAPPING:
            raise InputError(f"{spec.base_model} is not a causal language model: use objective=classification")

    def prepare(self, model: Any) -> Any:
        self.uses_tree = enable_tree(model, self.max_length)
        return model

    def collate(self, examples: Sequence[Example]) -> dict[str, Any]:
        """Only answer tokens are targets, and they are known by position: no marker is searched for, nothing masked."""
        sequences, answers, questions = [], [], []
        other_tokens: Tokens = []
        other_weights: list[float] = []
        for row, asked in examples:
            for label, prompts in zip(asked, self.prompter.training_prompts(row, asked), strict=True):
                is_yes = self.spec.labels[label] in row["labels"]
                answer = self.prompter.answers[is_yes]
                sequences += [prompt + answer[:-1] for prompt in prompts]
                answers += [answer] * len(prompts)
                # A teacher's soft label gives part of the first token's weight to the other answer.
                soft = row.get("soft_labels", {}).get(self.spec.labels[label], float(is_yes))
                other_tokens += [self.prompter.answers[not is_yes][0]] * len(answer) * len(prompts)
                other_weights += [abs(is_yes - soft), *[0.0] * (len(answer) - 1)] * len(prompts)
                questions.append(_AskedQuestion(is_yes, len(prompts), len(answer)))
        return {
            "sequences": sequences,
            "tails": list(map(len, answers)),
            "targets": torch.tensor([token for answer in answers for token in answer]),
            "other_tokens": torch.tensor(other_tokens),
            "other_weights": torch.tensor(other_weights),
            "questions": questions,
            "count": sum(each.answer_tokens for each in questions),
        }

    def logits(self, model: Any, batch: dict[str, Any]) -> Tensor:
        return self._logits(model, batch["sequences"], batch["tails"])

    def loss(self, model: Any, batch: dict[str, Any]) -> Tensor:
        """A long text is scored by its highest window, so the loss is that of the window most likely to say YES."""
        logits, questions = self.logits(model, batch), batch["questions"]
        targets, other_tokens, other_weights = (
            batch[key].to(logits.device) for key in ("targets", "other_tokens", "other_weights")
        )
        pairs = torch.stack([targets, other_tokens], dim=1)
        by_token, for_other = (-logits.float().log_softmax(dim=1).gather(1, pairs)).unbind(dim=1)
        softened = by_token.lerp(for_other, other_weights)
        sizes = [each.windows * each.answer_tokens for each in questions]
        losses = []
        for asked, own, learnt in zip(questions, by_token.split(sizes), softened.split(sizes), strict=True):
            by_window = own.view(asked.windows, -1)
            # The first token tells YES from NO.
            highest = (
                by_window[:, 0].argmin(0, keepdim=True) if asked.is_yes else by_window[:, 0].argmax(0, keepdim=True)
            )
            losses.append(learnt.view_as(by_window).index_select(0, highest).sum())
        return torch.stack(losses).sum()

    def scoring_batches(self, texts: Iterable[tuple[int, str]]) -> Iterator[ScoringBatch]:
        text_indices: list[int] = []
        windows: list[list[Tokens]] = []
        previous: Tokens = []
        size = 0
        for text_index, text in texts:
            for prompts in self.prompter.windows(text, range(len(self.spec.labels))):
                text_indices.append(text_index)
                windows.append(prompts)
                for prompt in prompts:
                    size += len(prompt) - (shared_length(previous, prompt) if self.uses_tree else 0)
                    previous = prompt
                if size >= self.scoring_tokens:
                    yield text_indices, windows
                    text_indices, windows, size, previous = [], [], 0, []
        if text_indices:
            yield text_indices, windows

    def scores(self, model: Any, texts: Sequence[str], progress: str | None = None) -> NDArray:
        return expit(self.max_over_windows(lambda windows: self.margins(model, windows), model, texts, progress))

    def base_scorer(
        self, model: Any, training_rows: Sequence[Row], embedded: dict[str, NDArray], progress: str | None
    ) -> Scorer:
        self.any_spelling = True
        return partial(self.scores, model, progress=progress)

    def margins(self, model: Any, windows: list[list[Tokens]]) -> Tensor:
        """Log odds of YES, by window and label."""
        prompts = [prompt for window in windows for prompt in window]
        no, yes = (tokens if self.any_spelling else tokens[:1] for tokens in self.prompter.spellings)
        logits = self._logits(model, prompts, [1] * len(prompts), no + yes)
        return (logits[:, len(no) :].amax(dim=1) - logits[:, : len(no)].amax(dim=1)).view(len(windows), -1)

    def _logits(self, model: Any, sequences: list[Tokens], tails: list[int], tokens: Tokens | None = None) -> Tensor:
        """Logits at the last `tails[i]` positions of each sequence, for the whole vocabulary or for `tokens`."""
        inner = unwrapped(model)
        device, dtype = input_device(inner), inner.get_input_embeddings().weight.dtype
        if self.uses_tree and not (self.has_noisy_embeddings and inner.training):
            groups = inner.config.num_attention_heads // inner.config.num_key_value_heads
            tree = build_tree(sequences, tails, groups, dtype, device)
            # A 4-D mask is passed through unread, which saves transformers building a square one.
            unread = torch.ones(1, 1, 1, 1, dtype=torch.bool, device=device)
            inputs = {
                "input_ids": tree.input_ids,
                "position_ids": tree.position_ids,
                "attention_mask": unread,
                "tree": tree,
            }
            positions = tree.order
        else:
            # Padding is on the right, where no causal model can see it.
            padded = pad_sequence([torch.tensor(sequence) for sequence in sequences], batch_first=True)
            lengths = torch.tensor([len(sequence) for sequence in sequences])
            columns = torch.arange(padded.shape[1])
            real = columns < lengths[:, None]
            inputs = {"input_ids": padded.to(device), "attention_mask": real.long().to(device)}
            positions = (real & (columns >= (lengths - torch.tensor(tails))[:, None])).flatten().nonzero()[:, 0]
        with _projecting(inner.get_output_embeddings(), positions, tokens):
            return model(**inputs, use_cache=False).logits[0]


@contextmanager
def _projecting(head: Any, positions: Tensor, tokens: Tokens | None) -> Iterator[None]:
    """Narrow the output layer to `positions`. The model still applies whatever scaling or capping follows it."""
    stock = head.forward

    def forward(hidden: Tensor) -> Tensor:
        hidden = hidden.flatten(0, -2)[positions.to(hidden.device)][None]
        if tokens is None:
            return stock(hidden)
        # In bf16 these logits would round to steps of 0.125, and scores would tie.
        with align_module_device(head):  # It may be offloaded.
            weight, bias = head.weight[tokens].float(), None if head.bias is None else head.bias[tokens].float()
        return functional.linear(hidden.to(weight), weight, bias)

    head.forward = forward
    try:
        yield
    finally:
        head.forward = stock
