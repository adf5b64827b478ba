import re
import shlex
import shutil
from pathlib import Path

import pytest
import torch
from safetensors.torch import load_file
from transformers import AutoConfig
from typer.testing import CliRunner

from data_prep.errors import InputError
from data_prep.files import read_yaml
from finetune import plan as planning
from finetune.models.hardware import GIB
from finetune.plan import plan
from finetune.recipe import load_recipe
from finetune.train import train
from smallprint.cli import app


def save_dimensions(name, folder):
    AutoConfig.for_model(**read_yaml(planning.KNOWN_MODELS)[load_recipe(name).model_name_or_path]).save_pretrained(
        folder
    )


@pytest.mark.parametrize(
    ("name", "parameters", "trained", "weights", "smallest_gpu"),
    [
        ("mixtral_cookies", 46_702_792_704, 3_407_872, (22, 27), "A100 (40 GB)"),
        ("deepseek_cookies", 32_763_876_352, 4_194_304, (17, 19), "A100 (40 GB)"),
        ("llama_cookies", 8_030_261_248, 3_407_872, (14.9, 15), "L4, A10 or RTX 4090 (24 GB)"),
    ],
)
def test_the_large_recipes_are_planned_on_the_meta_device(
    monkeypatch, name, parameters, trained, weights, smallest_gpu
):
    monkeypatch.setattr(planning, "device_memories", lambda: [8 * GIB])
    result = plan(load_recipe(name, ["dataset=sample"]))
    assert (result.parameters, result.trainable_parameters) == (parameters, trained)
    assert weights[0] < result.weights_gib < weights[1]
    assert smallest_gpu in result.gpus and "RTX 4080 (16 GB)" not in result.gpus


@pytest.mark.parametrize(("family", "objective"), [("mixtral", "completion"), ("bert", "classification")])
def test_a_configuration_alone_gives_the_steps_and_weights_of_the_real_run(
    quick_recipe, tiny_model, tmp_path, family, objective
):
    shutil.copy(f"{tiny_model(family)}/config.json", tmp_path)
    settings = {"objective": objective, "max_steps": "null", "num_train_epochs": 0.5}
    result = plan(quick_recipe(family, model_name_or_path=tmp_path, **settings))
    run = train(quick_recipe(family, **settings))
    assert result.steps == run.history[-1]["step"] > 1
    assert result.trainable_parameters == sum(
        map(torch.numel, load_file(run.adapter / "adapter_model.safetensors").values())
    )


@pytest.mark.parametrize(
    ("name", "memory", "remedy"),
    [("mixtral_cookies", 20, r"one A100 \(40 GB\)"), ("llama_cookies", 12, "load_in_4bit=true")],
)
def test_train_refuses_what_cannot_fit_before_it_needs_weights(monkeypatch, tmp_path, name, memory, remedy):
    save_dimensions(name, tmp_path)
    monkeypatch.setattr(planning, "host_memory", lambda: memory * GIB)
    changes = ["dataset=sample", "dtype=bfloat16", f"model_name_or_path={tmp_path}", f"output_dir={tmp_path}/run"]
    with pytest.raises(InputError, match=f"What would fit: .*{remedy}"):
        train(load_recipe(name, changes))


def test_two_cards_that_are_each_too_small_get_the_fsdp_command(monkeypatch, tmp_path):
    monkeypatch.setattr(planning, "device_memories", lambda: [22 * GIB] * 2)
    config = shlex.quote(str(Path(__file__).parents[2] / "accelerate_fsdp.yaml"))
    launch = f"accelerate launch --config_file {config} --num_processes 2 -m finetune.train"
    printed = CliRunner().invoke(app, ["plan", "mixtral_cookies", "dataset=sample"], catch_exceptions=False).stdout
    assert f"{launch} mixtral_cookies dataset=sample\n" in printed
    assert plan(load_recipe("llama_cookies", ["dataset=sample", "dtype=bfloat16"])).fsdp is None

    save_dimensions("mixtral_cookies", tmp_path)
    monkeypatch.setattr(planning, "host_memory", lambda: 22 * GIB)
    with pytest.raises(InputError, match=re.escape(f"What would fit: all 2 GPUs, with `{launch} RECIPE`")):
        train(
            load_recipe(
                "mixtral_cookies", ["dataset=sample", f"model_name_or_path={tmp_path}", f"output_dir={tmp_path}/run"]
            )
        )


def test_activations_are_checkpointed_only_when_memory_needs_it(monkeypatch):
    recipe = load_recipe("llama_cookies", ["dataset=sample", "dtype=bfloat16", "per_device_train_batch_size=32"])
    plans = []
    for memory in (80, 22):
        monkeypatch.setattr(planning, "device_memories", lambda memory=memory: [memory * GIB])
        plans.append(plan(recipe))
    assert [each.activation_checkpointing for each in plans] == [False, True]
    assert plans[1].peak_gib < 22 < plans[0].peak_gib
