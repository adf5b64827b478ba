"""What a run may start from: a vision model, a model that smallprint trained, and nothing with weights missing."""

import json
import shutil

import pytest
import torch
from peft.utils.other import fsdp_auto_wrap_policy
from safetensors.torch import load_file, save_file
from transformers import AutoModel, AutoModelForCausalLM, AutoModelForImageTextToText

from data_prep.errors import InputError
from finetune.merge import merge
from finetune.models.loading import load_tokenizer, load_weights
from finetune.predict import predict
from finetune.train import train

ROWS = [{"text": "Advertisers set cookies."}, {"text": "We sell your email address."}]


def scores(model, label):
    return [row["scores"][label] for row in predict(model, ROWS)]


@pytest.mark.parametrize("family", ["gemma3", "mistral3", "qwen3_5"])
def test_a_vision_models_text_part_gives_the_whole_models_logits(tiny_model, family):
    tokens = torch.arange(20, 40)[None]
    whole = AutoModelForImageTextToText.from_pretrained(tiny_model(family))(input_ids=tokens).logits
    text = load_weights(AutoModelForCausalLM, tiny_model(family), None, torch.float32)
    torch.testing.assert_close(text(input_ids=tokens).logits, whole)
    assert fsdp_auto_wrap_policy(text)(text.model.layers[0], recurse=False, nonwrapped_numel=0)


@pytest.mark.parametrize(
    ("family", "changes"),
    [
        ("gemma3", {}),
        ("mistral3", {"load_in_4bit": True}),
        ("qwen3_5", {}),
        ("gemma3", {"objective": "classification"}),
        ("qwen3_5", {"objective": "classification", "use_peft": False}),
        ("mistral3", {"use_peft": False}),
    ],
)
def test_a_vision_model_trains_and_merges_into_an_ordinary_text_model(quick_recipe, family, changes):
    run = train(quick_recipe(family, attributes="cookies", max_steps=1, **changes))
    merged = merge(run)
    if run.recipe.use_peft and not run.recipe.load_in_4bit:
        assert scores(merged, "cookies") == pytest.approx(scores(run.adapter, "cookies"), abs=1e-4)
    auto_class = AutoModel if "objective" in changes else AutoModelForCausalLM
    _, report = auto_class.from_pretrained(merged, output_loading_info=True)
    assert not any(report.values())
    assert not any("language_model" in key for file in merged.glob("*.safetensors") for key in load_file(file))


def test_a_template_that_only_the_processor_has_is_used(tiny_model, tmp_path):
    base = shutil.copytree(tiny_model("mistral3"), tmp_path / "base")
    template = (base / "chat_template.jinja").read_text()
    (base / "chat_template.jinja").unlink()
    (base / "chat_template.json").write_text(json.dumps({"chat_template": template}))
    assert load_tokenizer(str(base)).chat_template == template


@pytest.mark.parametrize("in_4bit", [False, True])
@pytest.mark.parametrize(
    ("key", "replacement", "cause"),
    [
        ("lm_head.weight", None, "lacks lm_head.weight: with no output layer"),
        ("model.layers.1.mlp.up_proj.weight", None, "lacks model.layers.1.mlp.up_proj.weight"),
        ("model.norm.weight", torch.ones(3), "model.norm.weight does not have the shape"),
    ],
)
def test_a_base_that_lacks_a_weight_is_refused(quick_recipe, tiny_model, tmp_path, key, replacement, cause, in_4bit):
    base = shutil.copytree(tiny_model("llama"), tmp_path / "base")
    weights = load_file(base / "model.safetensors") | {key: replacement}
    kept = {name: each.clone() for name, each in weights.items() if each is not None}
    save_file(kept, base / "model.safetensors", metadata={"format": "pt"})
    with pytest.raises(InputError, match=cause):
        train(quick_recipe(model_name_or_path=base, load_in_4bit=in_4bit))
    assert not (tmp_path / "run").exists()


def test_training_goes_on_from_a_merged_classifiers_head_with_labels_added_and_reordered(quick_recipe, tmp_path):
    common = {"objective": "classification", "max_steps": 1, "warmup_steps": 0}
    first = merge(train(quick_recipe("bert", attributes="cookies,contact", head_learning_rate=0.1, **common)))
    still = {"learning_rate": 1e-12, "head_learning_rate": 1e-12, "output_dir": tmp_path / "second", **common}
    second = train(quick_recipe(model_name_or_path=first, attributes="location,contact,cookies", **still))
    for label in ("cookies", "contact"):
        assert scores(second.adapter, label) == pytest.approx(scores(first, label), rel=1e-3)
