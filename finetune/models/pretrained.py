"""A checkpoint's text model, with all of its weights. A vision model's other parts are left on disk."""

import re
from typing import Any

from data_prep.errors import InputError

# Where a vision model's files keep its text model, and the names that those weights have on their own.
_TEXT_MODEL_NAMES = {
    r"^language_model\.lm_head\.": "lm_head.",
    r"^language_model\.model\.": "model.",
    r"^model\.language_model\.": "model.",
    r"^language_model\.": "model.",
}


def text_config(config: Any, written: dict[str, Any]) -> Any:
    """The configuration of the text model inside a vision model, or else `config`. `written` is its config.json."""
    text = getattr(config, "text_config", None)
    if text is None or config.is_encoder_decoder:
        return config
    # The output layer belongs to the outer model, whose default is not always that of its published weights.
    text.tie_word_embeddings = written.get("tie_word_embeddings", getattr(text, "tie_word_embeddings", False))
    return text


def text_weight_name(key: str) -> str:
    for pattern, name in _TEXT_MODEL_NAMES.items():
        key = re.sub(pattern, name, key)
    return key


def load_pretrained(auto_class: Any, name: str, **options: Any) -> Any:
    """As `from_pretrained`, which would only warn of a missing weight, and fill it at random."""
    model, report = auto_class.from_pretrained(
        name, key_mapping=_TEXT_MODEL_NAMES, output_loading_info=True, ignore_mismatched_sizes=True, **options
    )
    if misshapen := report["mismatched_keys"]:
        raise InputError(f"{name}: {min(misshapen)[0]} does not have the shape that its config.json gives")
    # A masked language model's files have no pooler, and no objective uses one.
    if missing := sorted(key for key in report["missing_keys"] if "pooler" not in key.split(".")):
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
