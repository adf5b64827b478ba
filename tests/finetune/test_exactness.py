"""The fast path gives the loss, gradients and scores of ordinary, separate prompts."""

import numpy as np
import pytest
import torch
from datasets import Dataset
from hypothesis import given
from hypothesis import strategies as st
from peft import LoraConfig, get_peft_model
from transformers import AutoModelForCausalLM
from trl import SFTConfig, SFTTrainer

from finetune.internals.lora_layers import fuse_lora
from finetune.models.loading import load_config, load_tokenizer, load_weights
from finetune.models.prefix_tree import build_tree
from finetune.models.trained_weights import add_lora
from finetune.objectives import objective_for
from finetune.recipe import prepare_data
from finetune.spec import ModelSpec

ON_THE_TREE = ["llama", "smollm2", "mixtral", "mistral", "qwen2", "qwen3", "deepseek"]
SEPARATE = ["sliding", "gemma2", "gpt2"]


def ours(recipe, dtype=torch.float32):
    data, name = prepare_data(recipe), recipe.model_name_or_path
    objective = objective_for(ModelSpec.of(recipe, data), load_tokenizer(name), load_config(name)[0])
    model = objective.prepare(load_weights(objective.auto_class, name, None, dtype))
    return objective, model, data.splits["train"]


def gradients(model):
    return {name: each.grad for name, each in model.named_parameters() if each.requires_grad}


def chat(objective, text, label):
    question = objective.spec.questions[label]
    return [{"role": "user", "content": question.before + text + question.after}]


def stock_prompt(objective, text, label, family):
    """Written from the tokenizer's own template, without our Prompter."""
    messages, tokenizer = chat(objective, text, label), objective.tokenizer
    if family == "gpt2":
        return f"<s>{messages[0]['content']}\nAnswer:", " "
    prompt = tokenizer.apply_chat_template(messages, tokenize=False, add_generation_prompt=True)
    return prompt, " " * prompt.endswith("[/INST]")


@pytest.mark.parametrize(
    ("family", "prompt", "checkpointing"),
    [
        *((family, "text_first", False) for family in ON_THE_TREE + SEPARATE),
        ("llama", "question_first", False),
        ("mixtral", "text_first", True),
    ],
)
def test_loss_and_gradients_equal_stock_sft_trainer(quick_recipe, tmp_path, family, prompt, checkpointing):
    recipe = quick_recipe(family, prompt=prompt, lora_r=4)
    objective, model, rows = ours(recipe)
    assert objective.uses_tree == (family in ON_THE_TREE)
    model = add_lora(model, recipe).train()
    for name, weight in model.named_parameters():
        if "lora_B" in name:
            torch.nn.init.normal_(weight, std=0.02)
    fuse_lora(model)
    if checkpointing:
        model.activation_checkpointing_enable({"use_reentrant": False})
    positive = next(row for row in rows if "cookies" in row["labels"])
    examples = [(positive, [0, 1, 3, 0]), (rows[20], [2]), (rows[21], [0, 1, 2, 3])]
    batch = objective.collate(examples)
    loss = objective.loss(model, batch) / batch["count"]
    loss.backward()

    records = []
    for row, asked in examples:
        for label in (recipe.labels[index] for index in asked):
            text, space = stock_prompt(objective, row["text"], label, family)
            answer = space + ("YES" if label in row["labels"] else "NO") + objective.tokenizer.eos_token
            alone, whole = objective.tokenizer([text, text + answer], add_special_tokens=False).input_ids
            records.append({"input_ids": whole, "completion_mask": [0] * len(alone) + [1] * (len(whole) - len(alone))})
    targets = list(model.peft_config["default"].target_modules)
    lora = LoraConfig(r=4, lora_alpha=recipe.lora_alpha, target_modules=targets, task_type="CAUSAL_LM")
    stock = get_peft_model(AutoModelForCausalLM.from_pretrained(recipe.model_name_or_path), lora)
    stock.load_state_dict(model.state_dict())
    settings = SFTConfig(
        tmp_path, use_cpu=True, bf16=False, completion_only_loss=True, router_aux_loss_coef=0, report_to="none"
    )
    trainer = SFTTrainer(
        stock, settings, train_dataset=Dataset.from_list(records), processing_class=objective.tokenizer
    )
    stock_loss = trainer.compute_loss(stock.train(), trainer.data_collator(list(trainer.train_dataset)))
    stock_loss.backward()

    torch.testing.assert_close(loss, stock_loss)
    torch.testing.assert_close(gradients(model), gradients(stock), atol=2e-5, rtol=1e-3)
    assert all(gradient.any() for gradient in gradients(model).values())


@pytest.mark.parametrize("family", ON_THE_TREE + SEPARATE)
def test_scores_equal_separate_prompts(quick_recipe, family):
    recipe = quick_recipe(family)
    objective, model, rows = ours(recipe)
    objective.scoring_tokens = 400
    texts = [row["text"] for row in rows[:5]] + [rows[0]["text"]]
    stock = AutoModelForCausalLM.from_pretrained(recipe.model_name_or_path, attn_implementation="eager")
    expected = np.zeros((len(texts), len(recipe.labels)))
    for row, column in np.ndindex(expected.shape):
        text, space = stock_prompt(objective, texts[row], recipe.labels[column], family)
        no, yes = objective.tokenizer([text + space + "NO", text + space + "YES"], add_special_tokens=False).input_ids
        fork = next(index for index, token in enumerate(no) if token != yes[index])
        logits = stock(torch.tensor([no[:fork]])).logits[0, -1].detach()
        expected[row, column] = (logits[yes[fork]] - logits[no[fork]]).sigmoid()
    assert expected.std() > 1e-3
    np.testing.assert_allclose(objective.scores(model, texts), expected, atol=1e-5)


def test_the_configured_attention_kernel_plays_no_part(quick_recipe):
    objective, model, rows = ours(quick_recipe())
    before = objective.scores(model, [rows[0]["text"]])
    model.config._attn_implementation = "flash_attention_2"
    np.testing.assert_array_equal(objective.scores(model, [rows[0]["text"]]), before)


def test_bf16_scores_are_close_and_do_not_tie(quick_recipe):
    scores = []
    for dtype in (torch.float32, torch.bfloat16):
        objective, model, rows = ours(quick_recipe(), dtype)
        scores.append(objective.scores(model, [row["text"] for row in rows]))
    np.testing.assert_allclose(*scores, atol=0.02)
    assert len(np.unique(scores[1])) > 0.99 * scores[1].size


def test_bf16_attention_with_large_queries_and_keys_is_as_exact_as_the_stock_kernel(quick_recipe):
    margins = {}
    for name, dtype, on_the_tree in (
        ("exact", torch.float32, False),
        ("stock", torch.bfloat16, False),
        ("tree", torch.bfloat16, True),
    ):
        objective, model, rows = ours(quick_recipe("qwen2"), torch.bfloat16)
        for layer in model.model.layers:
            # As in Qwen2, large biases in the slowest rotary dimension add some hundreds to all of a head's logits.
            for projection in (layer.self_attn.q_proj, layer.self_attn.k_proj):
                projection.bias.data[7::16] = 40
                projection.weight.data[7::8] = 0
        objective.uses_tree = on_the_tree
        model = model.float() if dtype == torch.float32 else model
        margins[name] = objective.answer_margins(model, [row["text"] for row in rows[:12]])
    stock, tree = (np.linalg.norm(margins[name] - margins["exact"]) for name in ("stock", "tree"))
    assert tree < 1.5 * stock


@pytest.mark.parametrize(
    ("family", "objective"), [("llama", "completion"), ("smollm2", "completion"), ("llama", "classification")]
)
def test_offloaded_embeddings_and_output_layer_give_the_same_scores(quick_recipe, tmp_path, family, objective):
    recipe = quick_recipe(family, objective=objective)
    objective, model, rows = ours(recipe)
    prefix = "model." if hasattr(model, "lm_head") else ""
    device_map = {f"{prefix}{name}": "cpu" for name in ("layers", "norm", "rotary_emb")}
    device_map |= {f"{prefix}embed_tokens": "disk"} | ({"lm_head": "disk"} if prefix else {})
    offloaded = objective.prepare(
        objective.auto_class.from_pretrained(recipe.model_name_or_path, device_map=device_map, offload_folder=tmp_path)
    )
    assert offloaded.get_input_embeddings().weight.is_meta
    if not prefix:
        offloaded.label_head.load_state_dict(model.label_head.state_dict())
    texts = [row["text"] for row in rows[:3]]
    np.testing.assert_allclose(objective.scores(offloaded, texts), objective.scores(model, texts), atol=1e-5)


def test_a_long_text_scores_as_its_highest_window(quick_recipe):
    objective, model, rows = ours(quick_recipe(max_length=128))
    text = " ".join(row["text"] for row in rows[:8])
    windows = list(objective.prompter.windows(text, range(4)))
    with torch.no_grad():
        each = objective.margins(model, windows).sigmoid().numpy()
    assert len(set(each.argmax(axis=0)) - {0})
    np.testing.assert_allclose(objective.scores(model, [text])[0], each.max(axis=0), atol=1e-5)


@given(st.lists(st.lists(st.integers(1, 3), min_size=1, max_size=40), min_size=1, max_size=12))
def test_every_token_sees_exactly_its_own_sequence(sequences):
    tree = build_tree(sequences, [len(each) for each in sequences], 1, torch.float32, torch.device("cpu"))
    tokens = tree.input_ids[0]
    blocks = zip(tree.blocks.masks, tree.blocks.keys.split(tree.blocks.key_counts), strict=True)
    seen = [tokens[keys[row == 0]].tolist() for mask, keys in blocks for row in mask]
    prefixes = [sequence[:end] for sequence in sequences for end in range(1, len(sequence) + 1)]
    nodes = tree.wanted[tree.order]
    assert [seen[node] for node in nodes] == prefixes
    assert tree.position_ids[0, nodes].tolist() == [len(prefix) - 1 for prefix in prefixes]
    assert (tokens > 0).sum() == len(set(map(tuple, prefixes)))
