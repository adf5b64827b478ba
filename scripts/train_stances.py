"""Train the head of stances for an exported flows model, and write it into that model's folder.

python scripts/train_stances.py smallprint/read/shipped
"""

import hashlib
import random
import sys
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import torch
from torch import Tensor
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence
from transformers import get_linear_schedule_with_warmup

from data_prep.errors import InputError
from data_prep.export_format import STANCES_FILE
from data_prep.flows.corpus import LABELS, with_texts
from data_prep.flows.tokens import model_inputs
from data_prep.flows.vocabulary import STANCES
from data_prep.jsonl import read_objects
from finetune.console import user_facing
from finetune.export import remove_source_paths
from finetune.models.stance_head import AveragedHeads, StanceHead
from smallprint.read.exported import load_exported
from smallprint.read.model import FlowModel

EPOCHS, BATCH_SIZE, LEARNING_RATE, WARMUP_STEPS = 6, 16, 1e-2, 30
POSITIVE_WEIGHT, MAX_GRAD_NORM = 1.5, 30
# Of the real passages with no stance, in each epoch.
NEGATIVE_SHARE = 0.5
SEEDS = 3
# The key, in the head's metadata, of the hash of the weights whose outputs it learnt from.
TRAINED_FOR = "flows_model_sha256"


class Example(NamedTuple):
    """A passage as the flows model read it. That model is not trained, so it reads each passage only once."""

    hidden: Tensor
    logits: Tensor
    line_mask: Tensor
    targets: Tensor
    is_always_drawn: bool


def example_of(model: FlowModel, passage: dict[str, Any]) -> Example:
    inputs = model_inputs(model.tokenizer(passage["text"])[:1])
    outputs = {name: torch.from_numpy(each[0]) for name, each in (inputs | model.network(inputs)).items()}
    if "hidden" not in outputs:
        raise InputError("this export gives no hidden states: export its run again")
    lines = passage["stances"][: len(outputs["logits"])]
    targets = torch.tensor([[float(stance in line) for stance in STANCES] for line in lines])
    is_written = "policy_id" not in passage
    return Example(outputs["hidden"].half(), outputs["logits"], outputs["line_mask"], targets, is_written or any(lines))


def batches_of(examples: Sequence[Example], draw: random.Random) -> list[list[Example]]:
    """One epoch. The passages of a batch are of about the same length."""
    drawn = [each for each in examples if each.is_always_drawn or draw.random() < NEGATIVE_SHARE]
    drawn.sort(key=lambda each: len(each.hidden) + 40 * draw.random())
    batches = [drawn[start : start + BATCH_SIZE] for start in range(0, len(drawn), BATCH_SIZE)]
    draw.shuffle(batches)
    return batches


def inputs_of(batch: Sequence[Example]) -> dict[str, Tensor]:
    hidden = pad_sequence([each.hidden for each in batch], batch_first=True).float()
    masks = [functional.pad(each.line_mask, (0, hidden.shape[1] - len(each.hidden))) for each in batch]
    logits = pad_sequence([each.logits for each in batch], batch_first=True)
    return {"hidden": hidden, "logits": logits, "line_mask": pad_sequence(masks, batch_first=True)}


def fit(examples: Sequence[Example], epochs: int, seed: int) -> StanceHead:
    torch.manual_seed(seed)
    head, draw = StanceHead(examples[0].hidden.shape[1], examples[0].logits.shape[1]), random.Random(seed)
    batches = [batch for _ in range(epochs) for batch in batches_of(examples, draw)]
    optimizer = torch.optim.AdamW(head.parameters(), LEARNING_RATE)
    schedule = get_linear_schedule_with_warmup(optimizer, WARMUP_STEPS, len(batches))
    for batch in batches:
        inputs, targets = inputs_of(batch), pad_sequence([each.targets for each in batch], batch_first=True)
        is_line = inputs["line_mask"].amax(dim=2, keepdim=True)
        functional.binary_cross_entropy_with_logits(
            head(**inputs), targets, is_line, pos_weight=torch.tensor(POSITIVE_WEIGHT), reduction="sum"
        ).backward()
        torch.nn.utils.clip_grad_norm_(head.parameters(), MAX_GRAD_NORM)
        optimizer.step()
        schedule.step()
        optimizer.zero_grad()
    return head.eval()


def save(head: AveragedHeads, inputs: dict[str, Tensor], folder: Path) -> None:
    axes = {name: dict.fromkeys(range(each.dim()), torch.export.Dim.AUTO) for name, each in inputs.items()}
    program: Any = torch.onnx.export(head, kwargs=inputs, output_names=["stance_logits"], dynamic_shapes=axes)
    remove_source_paths(program)
    program.model.metadata_props[TRAINED_FOR] = hashlib.sha256((folder / "model.onnx").read_bytes()).hexdigest()
    program.save(folder / STANCES_FILE)


def train_stances(folder: Path, passages: Sequence[dict[str, Any]], epochs: int = EPOCHS) -> None:
    with ThreadPoolExecutor(torch.get_num_threads()) as pool:
        examples = list(pool.map(partial(example_of, load_exported(folder)), passages))
    # The exporter takes a dimension of size 1 for a fixed one.
    sample = inputs_of(2 * [max(examples, key=lambda each: len(each.targets))])
    save(AveragedHeads([fit(examples, epochs, seed) for seed in range(SEEDS)]).eval(), sample, folder)


if __name__ == "__main__":
    with user_facing():
        written = [record for _, record in read_objects(LABELS / "stances_written.jsonl")]
        train_stances(Path(sys.argv[1]), [*with_texts(LABELS / "stances.jsonl.gz").values(), *written])
