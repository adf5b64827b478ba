"""Loading a model onto this process's device."""

import os
from pathlib import Path
from typing import Any

import torch
from transformers import AutoConfig, AutoTokenizer

from data_prep.errors import InputError
from data_prep.files import read_json
from finetune.internals.pretrained import load_pretrained, loading_into_memory
from finetune.internals.quantisation import load_4bit
from finetune.models.hardware import keep_freed_memory, on_gpu, under_fsdp
from finetune.models.model_files import model_folder, reading_weights

_PROCESSOR_TEMPLATE = "chat_template.json"


def load_config(
    name: str, revision: str | None = None, changes: dict[str, Any] | None = None
) -> tuple[Any, str | None]:
    """The configuration of a model's text part, and the commit that it is from. No weights are fetched."""
    is_local = Path(name).is_dir()
    folder = model_folder(name, revision)
    if not (folder / "config.json").is_file():
        raise InputError(f"{name} is not a model folder: it has no config.json")
    try:
        config = AutoConfig.from_pretrained(folder, trust_remote_code=False)
    except (OSError, ValueError) as error:
        raise InputError(f"{name}: transformers cannot read its config.json: {str(error).splitlines()[0]}") from None
    if getattr(config, "quantization_config", None):
        raise InputError(f"{name} is already quantised and could not be merged: use its original with load_in_4bit")
    config = text_config(config, read_json(folder / "config.json"))
    # They were meant for the base's own head, and would be saved with the next.
    vars(config).pop("custom_pipelines", None)
    config.update(changes or {})
    return config, None if is_local else folder.name


def load_tokenizer(name: str, revision: str | None = None) -> Any:
    try:
        tokenizer = AutoTokenizer.from_pretrained(name, revision=revision, trust_remote_code=False)
    except (OSError, ValueError, TypeError):
        tokenizer = None
    # Without its files, transformers may build a tokenizer that knows its control tokens alone.
    if tokenizer is None or len(tokenizer) <= len(tokenizer.added_tokens_decoder):
        raise InputError(f"{name} has no tokenizer that transformers can load")
    if not tokenizer.chat_template and (tokenizer.init_kwargs.get("processor_class") or Path(name).is_dir()):
        # Some vision models give their template to the processor alone.
        folder = model_folder(name, revision, _PROCESSOR_TEMPLATE)
        if (folder / _PROCESSOR_TEMPLATE).exists():
            tokenizer.chat_template = read_json(folder / _PROCESSOR_TEMPLATE).get("chat_template")
    return tokenizer


def load_weights(
    auto_class: Any,
    name: str,
    revision: str | None,
    dtype: torch.dtype,
    in_4bit: bool = False,
    spread: bool = False,
    config_changes: dict[str, Any] | None = None,
) -> Any:
    """Load onto this process's GPU, or `spread` over all of them, or else the CPU."""
    device_map: Any = "cpu"
    if on_gpu() and not under_fsdp():  # FSDP moves the layers itself, one at a time, as it shards them.
        device_map = "auto" if spread else {"": int(os.environ.get("LOCAL_RANK", 0))}
    keep_freed_memory()
    # cuDNN builds a plan, in up to a second, for each new shape of attention, and nearly every batch has a new one.
    torch.backends.cuda.enable_cudnn_sdp(False)
    options = {"revision": revision, "device_map": device_map, "trust_remote_code": False}
    options["config"] = load_config(name, revision, config_changes)[0]
    with reading_weights(name), loading_into_memory(name):
        if in_4bit:
            return load_4bit(auto_class, name, dtype, **options)
        return load_pretrained(auto_class, name, dtype=dtype, **options)


def text_config(config: Any, written: dict[str, Any]) -> Any:
    """The configuration of the text model inside a vision model, or else `config`. `written` is its config.json."""
    text = getattr(config, "text_config", None)
    if text is None or config.is_encoder_decoder:
        return config
    # The output layer belongs to the outer model, whose default is not always that of its published weights.
    text.tie_word_embeddings = written.get("tie_word_embeddings", getattr(text, "tie_word_embeddings", False))
    return text
