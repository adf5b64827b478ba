import weakref

import pytest
import torch
from bitsandbytes.functional import dequantize_4bit, quantize_4bit
from bitsandbytes.nn import Params4bit
from peft import LoraConfig, get_peft_model
from transformers import AutoConfig, AutoModel, AutoModelForCausalLM, AutoModelForMaskedLM, MixtralConfig

from data_prep.errors import InputError
from finetune.internals.quantisation import QuantisedExperts, load_4bit, stored_bytes
from finetune.models.merging import merge_adapter

TOKENS = torch.arange(3, 35).view(2, 16)
SIZES = {"vocab_size": 48, "hidden_size": 64, "num_hidden_layers": 2, "num_attention_heads": 2}
SPECIAL_TOKENS = {"pad_token_id": 0, "bos_token_id": 1, "eos_token_id": 2}
ATTENTION = ["q_proj", "k_proj", "v_proj", "o_proj"]


def save_model(folder, model_type="mixtral", auto_class=AutoModelForCausalLM, fused_on_disk=False, **settings):
    torch.manual_seed(0)
    sizes = SIZES | {"intermediate_size": 192, "num_key_value_heads": 2, "num_local_experts": 4}
    config = AutoConfig.for_model(model_type, **sizes | SPECIAL_TOKENS | settings)
    auto_class.from_config(config).save_pretrained(folder, save_original_format=not fused_on_disk)
    return str(folder)


def load_on_cpu(name, dtype=torch.float32, auto_class=AutoModelForCausalLM):
    return load_4bit(auto_class, name, dtype, device_map="cpu")


def with_lora(model, targets=ATTENTION, **options):
    torch.manual_seed(1)
    return get_peft_model(model, LoraConfig(task_type="CAUSAL_LM", r=4, target_modules=targets, **options))


def rounded_to_nf4(name):
    """Stock transformers' model, with the values that 4 bits can hold in its attention and experts."""
    model = AutoModelForCausalLM.from_pretrained(name)
    for key, weight in model.named_parameters():
        if "_proj" in key:
            for matrix in weight.data.view(-1, *weight.shape[-2:]):
                matrix.copy_(dequantize_4bit(*quantize_4bit(matrix, quant_type="nf4", compress_statistics=True)))
    return model


def measured_bytes(model):
    tensors = list(model.parameters())
    for state in [weight.quant_state for weight in tensors if isinstance(weight, Params4bit)]:
        tensors += [state.absmax, state.code, state.offset, state.state2.absmax, state.state2.code]
    return sum(tensor.nbytes for tensor in tensors)


def gradients(model):
    model.train().zero_grad()
    model(TOKENS, labels=TOKENS, use_cache=False).loss.backward()
    return {name: weight.grad for name, weight in model.named_parameters() if weight.requires_grad}


@pytest.fixture(scope="module")
def mixtral(tmp_path_factory):
    return save_model(tmp_path_factory.mktemp("mixtral"), initializer_range=0.1)


def test_experts_take_about_half_a_byte_a_parameter_and_routers_stay_whole(tmp_path):
    model = load_on_cpu(save_model(tmp_path, intermediate_size=1024), torch.bfloat16)
    block = model.model.layers[0].mlp
    assert 0.5 < measured_bytes(block.experts) / (4 * 3 * 64 * 1024) < 0.53
    assert block.gate.weight.shape == (4, 64)
    assert {weight.dtype for weight in model.parameters()} == {torch.bfloat16}, "FSDP shards only one dtype"


def test_each_fused_weight_is_freed_before_the_next_is_quantised(mixtral, monkeypatch):
    stacked, alive = [], []
    stack, fill = torch.stack, QuantisedExperts.fill

    def watched_stack(*args, **kwargs):
        result = stack(*args, **kwargs)
        stacked.append(weakref.ref(result.untyped_storage()))
        return result

    def watched_fill(*args):
        alive.append(sum(storage() is not None for storage in stacked))
        fill(*args)

    monkeypatch.setattr(torch, "stack", watched_stack)
    monkeypatch.setattr(QuantisedExperts, "fill", watched_fill)
    load_on_cpu(mixtral)
    assert len(alive) == 4
    assert max(alive) == 1


@pytest.mark.parametrize("fused_on_disk", [False, True])
def test_outputs_differ_from_the_unquantised_models_only_by_rounding(tmp_path, fused_on_disk):
    name = save_model(tmp_path, fused_on_disk=fused_on_disk)
    logits = load_on_cpu(name)(TOKENS).logits
    unquantised = AutoModelForCausalLM.from_pretrained(name)(TOKENS).logits
    torch.testing.assert_close(logits, rounded_to_nf4(name)(TOKENS).logits)
    assert 0 < (logits - unquantised).norm() / unquantised.norm() < 0.15


@pytest.mark.parametrize("checkpointing", [False, True])
def test_gradients_are_right_after_a_validation_pass(mixtral, checkpointing):
    model = with_lora(load_on_cpu(mixtral), init_lora_weights=False)
    if checkpointing:
        model.activation_checkpointing_enable()
    with torch.no_grad():
        model.eval()(TOKENS)
    expected = gradients(with_lora(rounded_to_nf4(mixtral), init_lora_weights=False))
    torch.testing.assert_close(gradients(model), expected, rtol=1e-3, atol=1e-5)


def test_no_dequantised_expert_is_kept_for_backward(mixtral):
    model = with_lora(load_on_cpu(mixtral)).train()
    sizes = []
    with torch.autograd.graph.saved_tensors_hooks(lambda saved: sizes.append(saved.numel()), lambda _: None):
        model(TOKENS[:1, :4])
    assert max(sizes) < 64 * 192


def test_training_lowers_the_loss(mixtral):
    model = with_lora(load_on_cpu(mixtral, torch.bfloat16)).train()
    optimiser = torch.optim.AdamW([weight for weight in model.parameters() if weight.requires_grad], lr=1e-2)
    losses = []
    for _ in range(10):
        loss = model(TOKENS, labels=TOKENS).loss
        loss.backward()
        optimiser.step()
        optimiser.zero_grad()
        losses.append(loss.item())
    assert losses[-1] < 0.6 * losses[0]


@pytest.mark.filterwarnings("ignore::UserWarning", "ignore::RuntimeWarning")
@pytest.mark.parametrize("targets", [ATTENTION, "all-linear"])
def test_an_adapter_trained_in_4_bits_merges_into_the_unquantised_base(mixtral, tmp_path, targets):
    trained = with_lora(load_on_cpu(mixtral), targets, init_lora_weights=False).eval()
    trained.save_pretrained(tmp_path / "adapter")
    rounded_to_nf4(mixtral).save_pretrained(tmp_path / "base")
    (tmp_path / "merged").mkdir()

    merge_adapter(str(tmp_path / "base"), tmp_path / "adapter", tmp_path / "merged", torch.float32)

    merged = AutoModelForCausalLM.from_pretrained(tmp_path / "merged")
    torch.testing.assert_close(merged(TOKENS).logits, trained(TOKENS).logits, rtol=1e-4, atol=1e-4)


@pytest.mark.parametrize("dtype", [torch.bfloat16, torch.float32])
@pytest.mark.parametrize(
    ("model_type", "saved_as", "loaded_as", "settings"),
    [
        ("mixtral", AutoModelForCausalLM, AutoModelForCausalLM, {}),
        ("mixtral", AutoModelForCausalLM, AutoModel, {}),
        ("qwen2", AutoModelForCausalLM, AutoModelForCausalLM, {"tie_word_embeddings": True}),
        ("gpt2", AutoModelForCausalLM, AutoModelForCausalLM, {}),
        ("roberta", AutoModelForMaskedLM, AutoModel, {}),
    ],
)
def test_stored_bytes_are_those_of_the_loaded_model(tmp_path, model_type, saved_as, loaded_as, settings, dtype):
    name = save_model(tmp_path, model_type, saved_as, **settings)
    with torch.device("meta"):
        meta_model = loaded_as.from_config(AutoConfig.from_pretrained(name))
    quantised = load_on_cpu(name, dtype, loaded_as)

    assert quantised(TOKENS)[0].isfinite().all()
    assert stored_bytes(meta_model, dtype, quantised=True) == measured_bytes(quantised)
    assert stored_bytes(meta_model, dtype, quantised=False) == measured_bytes(
        loaded_as.from_pretrained(name, dtype=dtype)
    )


def test_mixtral_8x7b_takes_under_27_gib():
    with torch.device("meta"):
        model = AutoModelForCausalLM.from_config(MixtralConfig())
    assert model.num_parameters() == 46_702_792_704
    assert 22 < stored_bytes(model, torch.bfloat16, quantised=True) / 2**30 < 27


def test_refuses_a_model_that_is_already_quantised(tmp_path):
    load_on_cpu(save_model(tmp_path / "whole", "llama")).save_pretrained(tmp_path / "quantised")
    with pytest.raises(InputError, match="already quantised"), pytest.warns(UserWarning, match="quantization_config"):
        load_on_cpu(str(tmp_path / "quantised"))


def test_refuses_fsdp2_on_cuda(mixtral, monkeypatch):
    monkeypatch.setenv("ACCELERATE_USE_FSDP", "true")
    monkeypatch.setenv("FSDP_VERSION", "2")
    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    with pytest.raises(InputError, match="fsdp_version"):
        load_on_cpu(mixtral, torch.bfloat16)
