"""Stand-ins for the large recipes' models: their architecture and width, with random weights and no download."""

from pathlib import Path
from typing import Any

import torch
from tokenizers import ByteLevelBPETokenizer
from transformers import AutoConfig, AutoModelForCausalLM, PreTrainedTokenizerFast

from data_prep.files import read_yaml
from finetune.models.hardware import on_gpu
from finetune.plan import KNOWN_MODELS
from finetune.recipe import Recipe, load_recipe, prepare_data

_TURN_ENDS = "<|im_end|>"
_TEMPLATE = (
    "{% for turn in messages %}<|im_start|>{{ turn.role }}\n{{ turn.content }}<|im_end|>\n{% endfor %}"
    "{{ '<|im_start|>assistant\n' if add_generation_prompt }}"
)
SMALL_VOCABULARY = 4096


def with_random_model(name: str, folder: Path, overrides: list[str], **sizes: Any) -> Recipe:
    """The recipe `name` on the bundled sample, with a base that is saved in `folder` and has these other `sizes`."""
    base = folder / "base"
    base.mkdir(parents=True)
    places = [f"model_name_or_path={base}", f"output_dir={folder / 'run'}"]
    recipe = load_recipe(name, ["dataset=sample", "report_to=none", *overrides, *places])
    config = AutoConfig.for_model(**read_yaml(KNOWN_MODELS)[load_recipe(name).model_name_or_path] | sizes)
    _tokenizer(recipe).save_pretrained(base)
    torch.manual_seed(0)
    with torch.device("cuda" if on_gpu() else "cpu"):
        AutoModelForCausalLM.from_config(config, dtype=torch.bfloat16).save_pretrained(base, max_shard_size="2GB")
    return recipe


def _tokenizer(recipe: Recipe) -> PreTrainedTokenizerFast:
    """Learnt from the very texts, so that they take about as few tokens as with a real one."""
    texts = [row["text"] for rows in prepare_data(recipe).splits.values() for row in rows]
    texts += [recipe.loaded_task.model_dump_json(), "YES", "NO"] * 2
    learnt = ByteLevelBPETokenizer()
    learnt.train_from_iterator(texts, SMALL_VOCABULARY, 1, False, ["<|im_start|>", _TURN_ENDS])
    return PreTrainedTokenizerFast(
        tokenizer_object=learnt._tokenizer, eos_token=_TURN_ENDS, pad_token=_TURN_ENDS, chat_template=_TEMPLATE
    )
