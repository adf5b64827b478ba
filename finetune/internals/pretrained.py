"""A checkpoint's text model, with all of its weights. A vision model's other parts are left on disk."""

import re
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from typing import Any

import torch
from transformers import core_model_loading

from data_prep.errors import InputError
from finetune.models.hardware import reporting_out_of_memory
from finetune.models.head import is_within, standard_head

# Where a vision model's files keep its text model, and the names that those weights have on their own.
_TEXT_MODEL_NAMES = {
    r"^language_model\.lm_head\.": "lm_head.",
    r"^language_model\.model\.": "model.",
    r"^model\.language_model\.": "model.",
    r"^language_model\.": "model.",
}


def text_weight_name(key: str) -> str:
    for pattern, name in _TEXT_MODEL_NAMES.items():
        key = re.sub(pattern, name, key)
    return key


def load_pretrained(auto_class: Any, name: str, **options: Any) -> Any:
    """As `from_pretrained`, which would only warn of a missing weight, and fill it at random."""
    model, report = auto_class.from_pretrained(
        name, key_mapping=_TEXT_MODEL_NAMES, output_loading_info=True, ignore_mismatched_sizes=True, **options
    )
    # A standard head is new, unless the files say that they have one. Then it may still be for other labels.
    head = standard_head(model)
    new = [] if type(model).__name__ in (model.config.architectures or []) else head
    if misshapen := [key for key, *_ in report["mismatched_keys"] if not is_within(key, head)]:
        raise InputError(f"{name}: {min(misshapen)} does not have the shape that its config.json gives")
    # A masked language model's files have no pooler, and no objective uses one.
    absent = (key for key in report["missing_keys"] if not is_within(key, new))
    if missing := sorted(key for key in absent if "pooler" not in key.split(".")):
        more = f" and {len(missing) - 1} more of its weights" if missing[1:] else ""
        advice = ": with no output layer it needs objective=classification" if missing == ["lm_head.weight"] else ""
        raise InputError(f"{name} lacks {missing[0]}{more}{advice}")
    # Saving undoes each renaming, and the text model is to be saved under its own names.
    model._weight_conversions = [
        each for each in model._weight_conversions if "language_model" not in "".join(each.source_patterns)
    ]
    # Qwen3.5's text model lists its vision blocks too, and under FSDP, PEFT fails on a class that it cannot find.
    present = {type(module).__name__ for module in model.modules()}
    for module in model.modules():
        if getattr(module, "_no_split_modules", None):
            module._no_split_modules = present.intersection(module._no_split_modules)
    return model


@contextmanager
def loading_into_memory(name: str) -> Iterator[None]:
    """transformers would swallow an error in stacking or quantising a weight, and raise one that names no cause."""
    stock = core_model_loading.log_conversion_errors
    core_model_loading.log_conversion_errors = lambda *_, **__: nullcontext()
    try:
        with reporting_out_of_memory(f"loading {name}", "end the other programs that use it, or see `smallprint plan`"):
            yield
    finally:
        core_model_loading.log_conversion_errors = stock


def refusing_pipelines(advice: str) -> dict[str, Any]:
    """Configuration for a model whose head transformers does not know, and would replace with a random one.

    `pipeline` looks up the class that a custom task names before it runs any code, and its error quotes that name.
    Whoever builds a classifier by hand gets the same words as its only label.
    """
    notice = f"for this model's head, so any scores would be random: {advice}"
    tasks = ("text-classification", "sentiment-analysis", "token-classification", "ner")
    label = f"transformers has no class {notice}"
    return {
        "custom_pipelines": {task: {"impl": "", "pt": [notice]} for task in tasks},
        "id2label": {0: label},
        "label2id": {label: 0},
        "problem_type": None,
    }


def fp32_weight_patterns(model: Any, dtype: torch.dtype) -> list[str]:
    """The names of weights that transformers keeps in fp32 when it loads this model in `dtype`."""
    return list(model._get_dtype_plan(dtype))
