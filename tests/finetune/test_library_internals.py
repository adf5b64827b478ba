"""The private and undocumented parts of other libraries that finetune/internals relies on.

A failure here names the part that a new release changed. Other tests check that what is built on them is right.
"""

import ast
import inspect
from functools import reduce
from pathlib import Path

import accelerate
import bitsandbytes
import pytest
import torch
import transformers
from peft import LoraConfig, get_peft_model
from transformers import AutoModelForCausalLM, Trainer, TrainingArguments, core_model_loading
from transformers.conversion_mapping import get_model_conversion_mapping
from transformers.quantizers.auto import AUTO_QUANTIZER_MAPPING
from transformers.quantizers.quantizer_bnb_4bit import Bnb4BitHfQuantizer
from wandb.sdk.lib.wbauth import read_netrc_auth

import finetune
from finetune.internals.lora_layers import LORA_VARIANTS
from finetune.internals.trainer_hooks import HookedTrainer


@pytest.fixture
def mixtral(tiny_model):
    return AutoModelForCausalLM.from_pretrained(tiny_model("mixtral"))


def assert_has(owner, *paths):
    missing = [path for path in paths if reduce(lambda it, name: getattr(it, name, ...), path.split("."), owner) is ...]
    assert not missing, f"{type(owner).__name__} no longer has {missing}"


@pytest.mark.parametrize(
    ("owner", "name", "parameters"),
    [
        (Trainer, "_save_checkpoint", "self model trial"),
        (Trainer, "_get_output_dir", "self trial"),
        (Trainer, "_load_from_checkpoint", "self resume_from_checkpoint"),
        (Trainer, "_prepare_inputs", "self inputs"),
        (Trainer, "_save_optimizer_and_scheduler", "self output_dir"),
        (transformers.PreTrainedModel, "_get_dtype_plan", "self dtype"),
        (accelerate.FullyShardedDataParallelPlugin, "set_mixed_precision", "self mixed_precision"),
        (accelerate.Accelerator, "unscale_gradients", "self optimizer"),
        (Bnb4BitHfQuantizer, "_process_model_before_weight_loading", "self model"),
        (Bnb4BitHfQuantizer, "param_needs_quantization", "self model param_name"),
        (Bnb4BitHfQuantizer, "get_quantize_ops", "self"),
        (core_model_loading, "log_conversion_errors", ""),
        (core_model_loading, "rename_source_key", "source_key weight_renamings weight_converters"),
        (core_model_loading, "revert_weight_conversion", "model state_dict"),
        (core_model_loading.WeightConverter, "add_tensor", "self target_key source_key source_pattern"),
    ],
)
def test_a_function_still_begins_with_these_parameters(owner, name, parameters):
    assert list(inspect.signature(getattr(owner, name)).parameters)[: len(parameters.split())] == parameters.split()


def test_the_trainer_still_calls_the_private_methods_that_are_replaced():
    source = Path(inspect.getfile(Trainer)).read_text()
    replaced = [name for name, value in vars(HookedTrainer).items() if name.startswith("_") and callable(value)]
    assert replaced and [name for name in replaced if f"self.{name}(" not in source] == []


def test_training_arguments_still_keep_their_devices_and_precision_in_attributes(tmp_path):
    arguments = TrainingArguments(tmp_path, use_cpu=True)
    assert_has(arguments, "n_gpu", "mixed_precision")
    arguments._n_gpu = 7
    assert arguments.n_gpu == 7


def test_a_loaded_model_still_tells_how_its_weights_are_stored_and_sharded(mixtral):
    assert_has(mixtral, "_weight_conversions", "_no_split_modules", "_keep_in_fp32_modules")
    assert any(isinstance(each, core_model_loading.WeightConverter) for each in get_model_conversion_mapping(mixtral))


def test_a_decoder_layer_still_has_the_parts_that_the_prefix_tree_and_4_bit_experts_call(mixtral):
    layer = mixtral.get_decoder().layers[0]
    assert_has(layer, "input_layernorm.variance_epsilon", "post_attention_layernorm.weight")
    assert_has(layer.self_attn, "head_dim", "scaling", "q_proj", "k_proj", "v_proj", "o_proj")
    assert_has(layer.mlp.experts, "_apply_gate", "is_transposed", "gate_up_proj", "down_proj")


def test_4_bit_loading_can_still_be_replaced_and_kept_from_repacking():
    assert AUTO_QUANTIZER_MAPPING["bitsandbytes_4bit"] is Bnb4BitHfQuantizer
    assert_has(bitsandbytes.nn.Linear4bit(64, 64), "support_avx512bf16_for_cpu")


def test_a_lora_layer_still_has_the_parts_and_names_that_fusing_and_saving_use():
    model = torch.nn.Sequential(torch.nn.Linear(2, 2), torch.nn.Linear(2, 2))
    adapted = get_peft_model(model, LoraConfig(r=1, target_modules=["0"], modules_to_save=["1"], use_dora=True))
    assert_has(model[0], "disable_adapters", "merged", "lora_dropout.default", "scaling", "lora_variant")
    assert "use_dora" in LORA_VARIANTS
    assert {name.removeprefix("base_model.model.") for name in adapted.state_dict() if ".default." in name} == {
        *(f"0.{part}.default.weight" for part in ("lora_A", "lora_B", "lora_magnitude_vector")),
        *(f"1.modules_to_save.default.{part}" for part in ("weight", "bias")),
    }


def test_wandb_still_reads_a_hosts_key_from_netrc(tmp_path, monkeypatch):
    (tmp_path / "netrc").write_text(f"machine wandb.example login user password {'a' * 40}\n")
    monkeypatch.setenv("NETRC", str(tmp_path / "netrc"))
    assert read_netrc_auth(host="https://wandb.example")
    assert not read_netrc_auth(host="https://other.example")


def test_no_other_training_code_uses_a_private_attribute():
    package = Path(finetune.__file__).parent
    files = [file for folder in (".", "models", "training", "objectives") for file in (package / folder).glob("*.py")]
    uses = [
        f"{file.name}: {ast.unparse(node)}"
        for file in files
        for node in ast.walk(ast.parse(file.read_text()))
        if isinstance(node, ast.Attribute)
        and node.attr.startswith("_")
        and not node.attr.endswith("__")
        # A named tuple's `_fields` is public.
        and node.attr != "_fields"
        and ast.unparse(node.value) not in ("self", "cls", "super()")
    ]
    assert uses == []
