import json
import shutil
from types import SimpleNamespace

import pytest
import torch
from peft import IA3Config, LoraConfig, PeftModel, get_peft_model
from safetensors.torch import load_file, save_file
from transformers import AutoConfig, AutoModel, AutoModelForCausalLM, AutoModelForMaskedLM

from data_prep.errors import InputError
from finetune.models import merging, model_files
from finetune.models.merging import merge_adapter, round_stochastically

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

TOKENS = torch.arange(3, 27).view(2, 12)
SIZES = {"vocab_size": 48, "hidden_size": 16, "num_hidden_layers": 2, "num_attention_heads": 2, "intermediate_size": 24}
SPECIAL_TOKENS = {"pad_token_id": 0, "bos_token_id": 1, "eos_token_id": 2}
EXTRA_SETTINGS = {
    "mixtral": {"num_key_value_heads": 2, "num_local_experts": 3},
    "modernbert": {"cls_token_id": 1, "sep_token_id": 2},
}


def save_base(
    folder, model_type="llama", auto_class=AutoModelForCausalLM, dtype=torch.float32, saving=None, **settings
):
    torch.manual_seed(0)
    config = AutoConfig.for_model(model_type, **SIZES | SPECIAL_TOKENS | EXTRA_SETTINGS.get(model_type, {}) | settings)
    auto_class.from_config(config, dtype=dtype).save_pretrained(folder / "base", **saving or {"max_shard_size": "8KB"})
    return str(folder / "base")


def save_adapter(folder, model, **options):
    """Random weights stand in for training. An unused pooler gets no gradient, so it stays as it began."""
    trained = get_peft_model(model, LoraConfig(**{"r": 2, "lora_alpha": 6, "target_modules": "all-linear"} | options))
    for name, weight in trained.named_parameters():
        if weight.requires_grad and "pooler" not in name:
            weight.data.normal_(std=0.2)
    trained.save_pretrained(folder / "adapter")
    return trained.eval()


def save_causal_adapter(folder, base, **options):
    return save_adapter(folder, AutoModelForCausalLM.from_pretrained(base), task_type="CAUSAL_LM", **options)


def merge(folder, base, dtype=torch.float32):
    (folder / "merged").mkdir()
    merge_adapter(base, folder / "adapter", folder / "merged", dtype)
    return folder / "merged"


def stored_tensors(folder):
    return {key: tensor for file in folder.glob("model*.safetensors") for key, tensor in load_file(file).items()}


def rename_stored_keys(file, rename):
    save_file({rename(key): tensor for key, tensor in load_file(file).items()}, file, metadata={"format": "pt"})


def load_whole(auto_class, folder):
    model, report = auto_class.from_pretrained(folder, output_loading_info=True)
    assert not [key for key in report["missing_keys"] if "pooler" not in key]
    assert not report["unexpected_keys"]
    return model


@pytest.mark.parametrize(
    ("model_type", "settings", "options"),
    [
        ("llama", {}, {}),
        ("llama", {}, {"use_rslora": True, "rank_pattern": {"q_proj": 4}, "alpha_pattern": {"v_proj": 1}}),
        ("llama", {}, {"target_modules": ["embed_tokens", "lm_head"]}),
        ("llama", {"tie_word_embeddings": True}, {}),
        ("llama", {"tie_word_embeddings": True}, {"modules_to_save": ["lm_head", "input_layernorm"]}),
        ("qwen2", {"num_key_value_heads": 1}, {"bias": "all"}),
        ("gpt2", {}, {}),
        ("gpt2", {}, {"use_dora": True}),
        ("qwen2", {"num_key_value_heads": 1}, {"use_dora": True, "use_rslora": True}),
        ("mixtral", {}, {}),
        ("mixtral", {}, {"target_modules": ["q_proj"], "modules_to_save": ["experts"]}),
        ("mixtral", {"saving": {"save_original_format": False}}, {}),
    ],
)
def test_equals_pefts_merge(tmp_path, model_type, settings, options):
    base = save_base(tmp_path, model_type, **settings)
    trained = save_causal_adapter(tmp_path, base, **options)
    logits = trained(TOKENS).logits
    expected = trained.merge_and_unload()

    merged = load_whole(AutoModelForCausalLM, merge(tmp_path, base))

    torch.testing.assert_close(merged.state_dict(), expected.state_dict())
    torch.testing.assert_close(merged(TOKENS).logits, logits)
    assert merged.config.tie_word_embeddings == expected.config.tie_word_embeddings


@pytest.mark.parametrize(
    "options",
    [
        {"target_modules": ["lm_head"]},
        {"target_modules": ["embed_tokens"]},
        {"target_modules": ["embed_tokens", "lm_head"]},
        {"target_modules": ["embed_tokens"], "ensure_weight_tying": True},
        {"modules_to_save": ["embed_tokens"], "ensure_weight_tying": True},
    ],
)
def test_changing_tied_embeddings_unties_them_and_keeps_the_trained_logits(tmp_path, options):
    base = save_base(tmp_path, tie_word_embeddings=True)
    trained = save_causal_adapter(tmp_path, base, **options)

    merged = load_whole(AutoModelForCausalLM, merge(tmp_path, base))

    torch.testing.assert_close(merged(TOKENS).logits, trained(TOKENS).logits)
    assert not merged.config.tie_word_embeddings


@pytest.mark.parametrize(
    ("model_type", "saved_as"),
    [
        ("bert", AutoModel),
        ("bert", AutoModelForMaskedLM),
        ("roberta", AutoModelForMaskedLM),
        ("modernbert", AutoModelForMaskedLM),
        ("nomic_bert", AutoModelForMaskedLM),  # stores q, k and v as one tensor
        ("llama", AutoModelForCausalLM),
        ("mixtral", AutoModelForCausalLM),
    ],
)
def test_backbone_merges_and_its_head_gets_its_own_file(tmp_path, model_type, saved_as):
    base = save_base(tmp_path, model_type, saved_as)
    backbone = AutoModel.from_pretrained(base)
    backbone.label_head = torch.nn.Linear(16, 5)
    trained = save_adapter(tmp_path, backbone, modules_to_save=["label_head"])
    expected = trained.label_head(trained(TOKENS).last_hidden_state)

    folder = merge(tmp_path, base)

    head = torch.nn.Linear(16, 5)
    head.load_state_dict(load_file(folder / "label_head.safetensors"))
    torch.testing.assert_close(head(load_whole(AutoModel, folder)(TOKENS).last_hidden_state), expected)


@pytest.mark.parametrize(
    ("model_type", "auto_class", "rename"),
    [
        ("gpt2", AutoModelForCausalLM, lambda key: key.removeprefix("transformer.")),
        ("bert", AutoModel, lambda key: key.replace("Norm.weight", "Norm.gamma").replace("Norm.bias", "Norm.beta")),
    ],
)
def test_old_names_on_disk(tmp_path, model_type, auto_class, rename):
    base = save_base(tmp_path, model_type, auto_class, saving={"max_shard_size": "1GB"})
    rename_stored_keys(tmp_path / "base/model.safetensors", rename)
    task_type = "CAUSAL_LM" if auto_class is AutoModelForCausalLM else None
    model = auto_class.from_pretrained(base)
    trained = save_adapter(tmp_path, model, task_type=task_type, modules_to_save=["ln_f" if task_type else "LayerNorm"])

    merged = load_whole(auto_class, merge(tmp_path, base))

    torch.testing.assert_close(merged.state_dict(), trained.merge_and_unload().state_dict())


@pytest.mark.parametrize("dtype", [None, torch.float32, torch.bfloat16])
def test_adds_in_fp32_and_rounds_at_most_once_into_shards_no_larger_than_the_bases(tmp_path, dtype):
    base = save_base(tmp_path, dtype=torch.bfloat16)
    save_causal_adapter(tmp_path, base)
    in_fp32 = AutoModelForCausalLM.from_pretrained(base, dtype=torch.float32)
    expected = PeftModel.from_pretrained(in_fp32, tmp_path / "adapter").merge_and_unload()

    folder = merge(tmp_path, base, dtype)

    stored, step = stored_tensors(folder), torch.finfo(dtype).eps if dtype == torch.bfloat16 else 0
    torch.testing.assert_close(stored, expected.state_dict(), rtol=step, atol=0, check_dtype=False)
    assert stored["model.layers.0.self_attn.q_proj.weight"].dtype == (dtype or torch.float32)
    assert stored["model.embed_tokens.weight"].dtype == (dtype or torch.bfloat16)
    assert AutoModelForCausalLM.from_pretrained(folder).dtype == (dtype or torch.float32)
    limit = max(file.stat().st_size for file in (tmp_path / "base").glob("*.safetensors"))
    assert all(sum(t.nbytes for t in load_file(file).values()) <= limit for file in folder.glob("*.safetensors"))


@pytest.mark.parametrize("weight", [0.02, -0.02])
def test_stochastic_rounding_keeps_on_average_an_update_that_the_nearest_value_loses(weight):
    base = torch.full((200_000,), weight).bfloat16().float()
    update = 1e-5  # A twelfth of bf16's step at this size.
    assert torch.equal((base + update).bfloat16().float(), base)
    rounded = round_stochastically(base + update, seed=1)
    assert float((rounded - base).mean()) == pytest.approx(update, rel=0.03)
    assert torch.equal(rounded, round_stochastically(base + update, seed=1))
    assert torch.equal(round_stochastically(base, seed=1).float(), base)


def test_keeps_mixtrals_published_layout_and_generation_settings(tmp_path):
    base = save_base(tmp_path, "mixtral")
    (tmp_path / "base/generation_config.json").write_text('{"eos_token_id": [2, 7]}')
    save_causal_adapter(tmp_path, base)

    folder = merge(tmp_path, base)

    assert stored_tensors(folder).keys() == stored_tensors(tmp_path / "base").keys()
    assert "model.layers.0.block_sparse_moe.experts.2.w3.weight" in stored_tensors(folder)
    assert AutoModelForCausalLM.from_pretrained(folder).generation_config.eos_token_id == [2, 7]


@pytest.mark.parametrize(
    ("other_base", "message"),
    [
        ({"num_hidden_layers": 1}, "no weight for model.layers.1"),
        ({"num_hidden_layers": 3}, "targets model.layers.2"),
        ({"hidden_size": 32}, "size mismatch"),
        ({"model_type": "gpt2"}, "not found in the base model"),
        ({"quantization_config": {"quant_method": "gptq", "bits": 4}}, "already quantised"),
    ],
)
def test_refuses_the_wrong_base(tmp_path, other_base, message):
    save_causal_adapter(tmp_path, save_base(tmp_path), target_modules=["q_proj"])
    with pytest.raises(InputError, match=message) as refusal:
        merge(tmp_path, save_base(tmp_path / "other", **other_base))
    assert "\n" not in str(refusal.value)


def test_refuses_a_trained_layer_that_the_bases_files_lack(tmp_path):
    base = save_base(tmp_path, "bert", AutoModelForMaskedLM)
    save_adapter(tmp_path, AutoModel.from_pretrained(base), init_lora_weights=False)
    with pytest.raises(InputError, match=r"hold no pooler\.dense\.weight"):
        merge(tmp_path, base)


@pytest.mark.parametrize(
    ("config", "message"),
    [
        (IA3Config(), "only LoRA"),
        (LoraConfig(lora_bias=True), "lora_bias"),
        (LoraConfig(init_lora_weights="pissa"), "pissa"),
        (LoraConfig(task_type="TOKEN_CLS"), "TOKEN_CLS"),
        (LoraConfig(task_type="SEQ_CLS"), "score .* holds no weights"),
        (LoraConfig(task_type="CAUSAL_LM", modules_to_save=["label_head"]), "label_head .* holds no weights"),
    ],
)
def test_refuses_adapters_that_it_would_merge_wrongly(tmp_path, config, message):
    base = save_base(tmp_path)
    save_causal_adapter(tmp_path, base)
    config.save_pretrained(tmp_path / "adapter")
    with pytest.raises(InputError, match=message):
        merge(tmp_path, base)


@pytest.mark.parametrize("folder", ["base", "adapter"])
def test_names_a_cut_off_file(tmp_path, folder):
    base = save_base(tmp_path)
    save_causal_adapter(tmp_path, base)
    file = min((tmp_path / folder).glob("*.safetensors"))
    file.write_bytes(file.read_bytes()[:-10])
    with pytest.raises(InputError, match=f"{file.name} is missing, cut off"):
        merge(tmp_path, base)


def test_counts_the_download_and_the_result_against_free_disk_before_fetching(tmp_path, monkeypatch):
    base = save_base(tmp_path)
    save_causal_adapter(tmp_path, base)
    size = json.loads((tmp_path / "base/model.safetensors.index.json").read_text())["metadata"]["total_size"]
    monkeypatch.setattr(merging, "HF_HUB_CACHE", tmp_path / "cache")
    monkeypatch.setattr(merging, "bytes_to_download", lambda *_: size)
    monkeypatch.setattr(merging, "fetch_shards", lambda *_: pytest.fail("fetched the weights"))
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=2 * size - 1))
    with pytest.raises(InputError, match="GiB free"):
        merge(tmp_path, base)


def test_only_the_indexed_shards_are_wanted(tmp_path):
    base = save_base(tmp_path)
    expected = sorted(file.name for file in (tmp_path / "base").glob("*.safetensors"))
    (tmp_path / "base/consolidated.safetensors").touch()
    assert model_files.shard_names(base, None) == expected
