"""Tiny random models of real architectures, each with a tokenizer and chat template of its family's shape."""

import json
from pathlib import Path

import torch
from tokenizers import Tokenizer, decoders, models, pre_tokenizers, processors, trainers
from transformers import (
    AutoConfig,
    AutoModel,
    AutoModelForCausalLM,
    AutoModelForImageTextToText,
    PreTrainedTokenizerFast,
)

import data_prep

SAMPLE = Path(data_prep.__file__).parent / "sample" / "segments.jsonl"
TEXTS = [json.loads(line)["text"] for line in SAMPLE.read_text().splitlines()]

CHATML = (
    "{% for m in messages %}<|im_start|>{{ m.role }}\n{{ m.content }}<|im_end|>\n{% endfor %}"
    "{% if add_generation_prompt %}<|im_start|>assistant\n{% endif %}"
)
HEADERS = (
    "{{ bos_token }}{% for m in messages %}<|start_header_id|>{{ m.role }}<|end_header_id|>\n\n"
    "{{ m.content | trim }}<|eot_id|>{% endfor %}"
    "{% if add_generation_prompt %}<|start_header_id|>assistant<|end_header_id|>\n\n{% endif %}"
)
INST = (
    "{{ bos_token }}{% for m in messages %}"
    "{% if m.role == 'system' %}{{ raise_exception('no system message') }}"
    "{% elif m.role == 'user' %}{{ ' [INST] ' + m.content + ' [/INST]' }}"
    "{% else %}{{ ' ' + m.content + eos_token }}{% endif %}{% endfor %}"
)
THINKING = (
    "{{ bos_token }}{% for m in messages %}{% if m.role == 'user' %}<|User|>{{ m.content }}"
    "{% else %}<|Assistant|>{{ m.content }}{{ eos_token }}{% endif %}{% endfor %}"
    "{% if add_generation_prompt %}{{ '<|Assistant|><think>\\n' }}{% endif %}"
)

_QWEN3_5 = {
    "head_dim": 16,
    "layer_types": ["linear_attention", "full_attention"],
    **dict.fromkeys(["linear_key_head_dim", "linear_value_head_dim"], 8),
    **dict.fromkeys(["linear_num_key_heads", "linear_num_value_heads"], 2),
}
_TOWER = {"hidden_size": 16, "intermediate_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2}
VISION_TOWERS = {
    "gemma3": _TOWER | {"image_size": 32, "patch_size": 2},
    "mistral3": _TOWER | {"model_type": "pixtral", "image_size": 32, "head_dim": 8},
    "qwen3_5": {"depth": 1, "hidden_size": 16, "intermediate_size": 16, "num_heads": 2, "out_hidden_size": 64},
}

# name: model type, chat template, end-of-turn token, further configuration
FAMILIES = {
    "llama": ("llama", HEADERS, "<|eot_id|>", {}),
    "smollm2": ("llama", CHATML, "<|im_end|>", {"tie_word_embeddings": True}),
    "mixtral": ("mixtral", INST, "</s>", {"num_local_experts": 4, "num_experts_per_tok": 2}),
    "mistral": ("mistral", INST, "</s>", {}),
    "qwen2": ("qwen2", CHATML, "<|im_end|>", {}),
    "qwen3": ("qwen3", CHATML, "<|im_end|>", {"head_dim": 16}),
    "deepseek": ("qwen2", THINKING, "</s>", {}),
    "sliding": ("mistral", INST, "</s>", {"sliding_window": 12}),
    "gemma2": ("gemma2", CHATML, "<|im_end|>", {"head_dim": 16, "final_logit_softcapping": 0.5}),
    "gpt2": ("gpt2", None, "</s>", {"resid_pdrop": 0, "embd_pdrop": 0, "attn_pdrop": 0}),
    # Text models inside vision models.
    "gemma3": ("gemma3_text", CHATML, "<|im_end|>", {"head_dim": 16}),
    "mistral3": ("mistral", INST, "</s>", {}),
    "qwen3_5": ("qwen3_5_text", CHATML, "<|im_end|>", _QWEN3_5),
    "bert": ("bert", None, "</s>", {}),
    "roberta": ("roberta", None, "</s>", {}),
    "modernbert": ("modernbert", None, "</s>", {"cls_token_id": 1, "sep_token_id": 2}),
}
ENCODERS = ("bert", "roberta", "modernbert")
_SPECIAL = ["<pad>", "<s>", "</s>", "<mask>", "<unk>", "<|im_start|>", "<|im_end|>", "<|eot_id|>"]
_ADDED = ["<|start_header_id|>", "<|end_header_id|>", "<|User|>", "<|Assistant|>", "<think>", "</think>"]


def tiny_tokenizer(family):
    _, template, end, _ = FAMILIES[family]
    backend = Tokenizer(models.BPE(unk_token="<unk>"))
    if template == INST:  # As SentencePiece does, this marks the start of a text as the start of a word.
        backend.pre_tokenizer = pre_tokenizers.Metaspace(prepend_scheme="first")
        backend.decoder = decoders.Metaspace(prepend_scheme="first")
        alphabet = [chr(code) for code in (10, *range(33, 127))]
    else:
        backend.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
        backend.decoder = decoders.ByteLevel()
        alphabet = pre_tokenizers.ByteLevel.alphabet()
    # NO becomes one token and YES stays several, as in SmolLM2.
    trainer = trainers.BpeTrainer(
        vocab_size=1200, special_tokens=_SPECIAL, initial_alphabet=alphabet, show_progress=False
    )
    backend.train_from_iterator([*TEXTS, *["NO", "Say NO"] * 50], trainer)
    backend.add_tokens(_ADDED)
    single = "<s> $A </s>" if family in ENCODERS else "<s> $A"
    backend.post_processor = processors.TemplateProcessing(single, special_tokens=[("<s>", 1), ("</s>", 2)])
    special = {"pad_token": "<pad>", "mask_token": "<mask>"} if family in ENCODERS else {"pad_token": end}
    return PreTrainedTokenizerFast(
        tokenizer_object=backend, bos_token="<s>", eos_token=end, chat_template=template, **special
    )


def save_tiny_model(family, folder):
    model_type, _, _, settings = FAMILIES[family]
    tokenizer = tiny_tokenizer(family)
    config = AutoConfig.for_model(
        model_type,
        vocab_size=len(tokenizer) + 2,
        hidden_size=64,
        intermediate_size=64,
        num_hidden_layers=2,
        num_attention_heads=4,
        num_key_value_heads=2,
        max_position_embeddings=1026,
        initializer_range=0.1,
        pad_token_id=0,
        bos_token_id=1,
        eos_token_id=tokenizer.eos_token_id,
        **settings,
    )
    torch.manual_seed(0)
    auto_class = AutoModel if family in ENCODERS else AutoModelForCausalLM
    if family in VISION_TOWERS:
        parts = {"text_config": config.to_dict(), "vision_config": VISION_TOWERS[family]}
        config = AutoConfig.for_model(family, tie_word_embeddings=config.tie_word_embeddings, **parts)
        auto_class = AutoModelForImageTextToText
    auto_class.from_config(config).save_pretrained(folder)
    tokenizer.save_pretrained(folder)
