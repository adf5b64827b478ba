"""TRL's, transformers' and PEFT's keys in a recipe: each has its effect, or is refused."""

import dataclasses
import json
import shutil
from typing import get_args

import pytest
import torch
from peft import LoraConfig, PeftModel
from safetensors.torch import load_file
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator
from transformers import AutoModelForCausalLM, SchedulerType, TrainingArguments
from transformers.training_args import OptimizerNames
from trl import ModelConfig, SFTConfig

from data_prep.errors import InputError
from finetune.library_keys import FIXED, PRECISION_FLAGS, RENAMED
from finetune.merge import merge
from finetune.models.loading import load_config, load_tokenizer, load_weights
from finetune.objectives import objective_for
from finetune.plan import plan
from finetune.recipe import LORA_OPTIONS, Optimiser, Recipe, Scheduler, load_recipe, prepare_data
from finetune.run import F1
from finetune.spec import ModelSpec
from finetune.train import train
from finetune.training.arguments import TRAINER_KEYS, new_optimiser, training_arguments
from finetune.training.progress import is_out_of_patience
from finetune.training.schedule import Schedule

ONE_LABEL = {"attributes": "cookies", "logging_steps": 1, "warmup_steps": 0, "per_device_train_batch_size": 4}


def logged(run, key):
    return [entry[key] for entry in run.history if key in entry]


def defaults(*classes):
    return {field.name: field.default for each in classes for field in dataclasses.fields(each)}


def arguments_of(recipe):
    return training_arguments(recipe, Schedule(recipe, prepare_data(recipe).splits["train"]), False)


def test_every_key_of_the_libraries_is_taken_or_refused_with_a_reason():
    theirs = defaults(TrainingArguments, SFTConfig, ModelConfig, LoraConfig)
    assert theirs.keys() - {*Recipe.model_fields, *FIXED, *RENAMED, *PRECISION_FLAGS} == set()
    assert FIXED.keys() - theirs.keys() == FIXED.keys() & Recipe.model_fields.keys() == set()
    assert defaults(TrainingArguments).keys() >= TRAINER_KEYS and defaults(LoraConfig).keys() >= LORA_OPTIONS
    for key in ("optim", "adam_beta1", "adam_beta2", "adam_epsilon", "use_dora", "use_rslora", "init_lora_weights"):
        assert Recipe.model_fields[key].default == theirs[key]
    assert set(get_args(Optimiser)) <= set(OptimizerNames) and set(get_args(Scheduler)) <= set(SchedulerType)


def test_keys_that_say_what_happens_anyway_are_accepted_and_flags_become_the_dtype(tmp_path):
    (file := tmp_path / "pasted.yaml").write_text(
        "model_name_or_path: x\nbf16: true\nfp16: false\npacking: false\nlabel_smoothing_factor: 0.0\nbias: none\n"
    )
    assert load_recipe(file).dtype == "bfloat16"
    assert load_recipe(file, ["fp16=True", "bnb_4bit_quant_type=nf4"]).dtype == "float16"
    assert load_recipe(file, ["bf16=false"]).dtype == "float32"
    file.write_text("model_name_or_path: x\nfp16: true\n")
    assert [load_recipe(file, [f"{flag}=false"]).dtype for flag in ("fp16", "bf16")] == ["auto", "float16"]


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"packing": True}, "packing=True is not supported: examples are built"),
        ({"bias": "all"}, "bias=all is not supported"),
        ({"hub_token": "secret"}, "hub_token is not supported"),
        ({"r": 4}, "did you mean 'lora_r'"),
        ({"fp16": True}, "bf16, fp16 and dtype disagree"),
        ({"optim": "galore_adamw"}, "optim: Input should be 'adamw_torch_fused'"),
        ({"init_lora_weights": "pissa"}, "init_lora_weights"),
        ({"use_dora": True, "use_peft": False}, "use_dora is for an adapter"),
        ({"early_stopping_threshold": 0.1}, "needs early_stopping_patience"),
        ({"objective": "flows", "smooth_thresholds": True}, "leave out smooth_thresholds"),
        ({"objective": "flows", "shared_threshold": True}, "leave out shared_threshold"),
        ({"optim": "sgd", "adam_beta1": 0.5}, "adam_beta1 has no effect with optim=sgd"),
        ({"optim": "sgd", "optim_args": "momentum=0.9, momentun=1"}, "momentun=1 has no effect"),
        ({"optim_args": "momentum"}, "optim_args=momentum"),
        ({"lr_scheduler_type": "cosine_with_min_lr"}, "lr_scheduler_kwargs for cosine_with_min_lr"),
        ({"lr_scheduler_type": "constant", "lr_scheduler_kwargs": "{power: 2}"}, "has no effect"),
        ({"tf32": True}, "tf32"),
    ],
)
def test_a_setting_that_cannot_have_its_effect_is_refused_before_a_model_loads(quick_recipe, changes, message):
    with pytest.raises(InputError, match=message):
        arguments_of(quick_recipe(**changes))


def test_what_fsdp_cannot_shard_is_refused(quick_recipe, monkeypatch):
    monkeypatch.setenv("ACCELERATE_USE_FSDP", "true")
    with pytest.raises(InputError, match="use_dora is not supported with FSDP"):
        arguments_of(quick_recipe(use_dora=True))


def test_every_optimiser_takes_a_step_with_the_heads_own_rate(quick_recipe):
    recipe = quick_recipe("bert", objective="classification", weight_decay=0.25, head_learning_rate=0.01)
    arguments = arguments_of(recipe)
    for name in get_args(Optimiser):
        model = torch.nn.ModuleDict({"layer": torch.nn.Linear(64, 64), "label_head": torch.nn.Linear(64, 1)})
        arguments.optim, before = OptimizerNames(name), model.layer.weight.clone()
        optimiser = new_optimiser(model, recipe, arguments)
        model.label_head(model.layer(torch.ones(64))).sum().backward()
        optimiser.step()
        rates = [(group["lr"], group["weight_decay"]) for group in optimiser.param_groups]
        assert rates == [(recipe.learning_rate, 0.25), (0.01, 0.25)] and not torch.equal(model.layer.weight, before), (
            name
        )


def test_dora_trains_as_peft_computes_it_and_merges_faithfully(quick_recipe):
    adapter = {"use_dora": True, "use_rslora": True, "rank_pattern": "{q_proj: 2}", "init_lora_weights": "gaussian"}
    schedule = {
        "lr_scheduler_type": "cosine_with_min_lr",
        "lr_scheduler_kwargs": "{min_lr: 5e-3}",
        "learning_rate": 0.01,
    }
    recipe = quick_recipe(optim="adamw_8bit", report_to="tensorboard", **adapter, **schedule, **ONE_LABEL)
    run = train(recipe)
    assert logged(run, "learning_rate") == pytest.approx([0.01, 0.0075])
    saved = load_file(run.adapter / "adapter_model.safetensors")
    assert plan(recipe).trainable_parameters == sum(each.numel() for each in saved.values())

    base, layer = AutoModelForCausalLM.from_pretrained(run.spec.base_model), "model.layers.0.self_attn.q_proj"
    assert len(saved[f"base_model.model.{layer}.lora_A.weight"]) == 2
    # The fused forward pass would have left the magnitudes as they began.
    lengths = base.get_submodule(layer).weight.norm(dim=1)
    assert not torch.allclose(saved[f"base_model.model.{layer}.lora_magnitude_vector"], lengths, atol=1e-3)
    tokens, merged = torch.arange(20, 40)[None], AutoModelForCausalLM.from_pretrained(merge(run))
    in_peft = PeftModel.from_pretrained(base, run.adapter)
    torch.testing.assert_close(merged(tokens).logits, in_peft(tokens).logits, atol=1e-4, rtol=0)

    events = EventAccumulator(str(run.folder / "tensorboard")).Reload()
    for key in ("loss", F1):
        assert [event.value for event in events.Scalars(key)] == pytest.approx(logged(run, key))


def test_a_pattern_that_matches_no_layer_is_refused(quick_recipe):
    with pytest.raises(InputError, match="alpha_pattern: 'qproj' matches no adapted layer"):
        plan(quick_recipe(alpha_pattern="{qproj: 2}"))


def test_with_neftune_each_prompt_trains_on_its_own_embeddings_and_is_still_scored_on_the_tree(quick_recipe):
    recipe = quick_recipe(attributes="cookies,contact")
    name, data = recipe.model_name_or_path, prepare_data(recipe)
    objective = objective_for(ModelSpec.of(recipe, data), load_tokenizer(name), load_config(name)[0])
    model = objective.prepare(load_weights(objective.auto_class, name, None, torch.float32))
    objective.has_noisy_embeddings, sequences = True, []
    model.get_input_embeddings().register_forward_hook(lambda *call: sequences.append(len(call[2])))
    for is_training in (True, False):
        objective.loss(model.train(is_training), objective.collate([(data.splits["train"][0], [0, 1])]))
    assert sequences == [2, 1]


def test_fp16_gives_fp32s_gradients_and_neftune_gives_others(quick_recipe, tmp_path):
    def run(name, **changes):
        return train(quick_recipe(output_dir=tmp_path / name, **ONE_LABEL, **changes))

    exact, half, noisy = run("exact"), run("half", dtype="auto", fp16=True), run("noisy", neftune_noise_alpha=50)
    for key in ("loss", "grad_norm"):
        assert logged(half, key) == pytest.approx(logged(exact, key), rel=0.02)
    assert torch.load(half.folder / "checkpoint-2" / "scaler.pt")["scale"] > 1
    assert {each.dtype for each in load_file(half.adapter / "adapter_model.safetensors").values()} == {torch.float32}
    assert logged(noisy, "grad_norm") != pytest.approx(logged(exact, "grad_norm"), rel=0.02)


def test_a_step_that_overflows_in_fp16_is_skipped(quick_recipe, monkeypatch):
    monkeypatch.setattr("finetune.internals.trainer_hooks.FIRST_LOSS_SCALE", 2.0**60)
    run = train(quick_recipe("bert", objective="classification", dtype="float16", **ONE_LABEL))
    assert not any(
        each.any() for key, each in load_file(run.adapter / "adapter_model.safetensors").items() if "lora_B" in key
    )
    assert torch.load(run.folder / "checkpoint-2" / "scaler.pt")["scale"] == 2.0**58


@pytest.mark.parametrize(
    ("scores", "threshold", "stops"),
    [([0.5, 0.4, 0.5], 0, True), ([0.5, 0.4, 0.6, 0.5], 0, False), ([0.5, 0.52, 0.54], 0.05, True), ([0, 0], 0, False)],
)
def test_patience_counts_validations_since_the_last_gain(scores, threshold, stops):
    recipe = load_recipe("demo", ["early_stopping_patience=2", f"early_stopping_threshold={threshold}"])
    assert is_out_of_patience([{"loss": 1.0}, *({F1: score} for score in scores)], recipe) == stops


def test_a_run_stops_early_and_does_not_go_on_when_it_is_resumed(quick_recipe):
    settings = {"max_steps": 9, "eval_steps": 1, "early_stopping_patience": 1, "early_stopping_threshold": 0.99}
    recipe = quick_recipe("bert", objective="classification", resume_from_checkpoint=True, **settings, **ONE_LABEL)
    shutil.rmtree(train(recipe).adapter)
    run = train(recipe)
    assert run.is_finished and len(logged(run, F1)) == 2
    assert json.loads((run.folder / "checkpoint-2" / "trainer_state.json").read_text())["global_step"] == 2
