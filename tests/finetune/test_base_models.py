"""What a run may start from: a vision model, a model that smallprint trained, and nothing with weights missing."""

import json
import shutil

import pytest
import torch
from huggingface_hub import constants
from peft.utils.other import fsdp_auto_wrap_policy
from safetensors.torch import load_file, save_file
from transformers import AutoModel, AutoModelForCausalLM, AutoModelForImageTextToText

from data_prep.errors import InputError
from data_prep.training_record import RECORD_FILE
from finetune.earlier_run import training_record
from finetune.evaluation.overlap import describe_split
from finetune.evaluation.runs import evaluate
from finetune.merge import merge
from finetune.models.loading import load_tokenizer, load_weights
from finetune.plan import plan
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


STILL = {"learning_rate": 1e-12, "head_learning_rate": 1e-12, "max_steps": 1, "warmup_steps": 0}


def test_training_goes_on_from_a_run_with_its_head_and_with_labels_added_and_reordered(quick_recipe, tmp_path, caplog):
    caplog.set_level("INFO", "finetune")
    fast = {"learning_rate": 0.01, "head_learning_rate": 0.1}
    first = train(quick_recipe("bert", objective="classification", attributes="cookies,contact", **STILL | fast))
    learnt = scores(first.adapter, "cookies")

    def going_on(name, **changes):
        settings = {"objective": "classification", "attributes": "location,contact,cookies"} | changes
        return quick_recipe(model_name_or_path=first.folder, output_dir=tmp_path / name, **STILL | settings)

    assert plan(going_on("planned", lora_r=2)).steps == 1
    same_adapter = train(going_on("same"))
    assert same_adapter.spec.base_model == first.spec.base_model and not first.merged
    assert scores(same_adapter.adapter, "cookies") == pytest.approx(learnt, rel=1e-3)
    other_adapter = train(going_on("other", lora_r=2, dtype="auto"))
    assert (other_adapter.spec.base_model, other_adapter.spec.dtype) == (str(first.merged), "float32")
    assert scores(other_adapter.adapter, "cookies") == pytest.approx(learnt, rel=1e-3)
    assert "New labels: location" in caplog.text and "the head is new" not in caplog.text
    assert "validation and test rows" not in caplog.text
    train(going_on("unrelated", attributes="location", split_seed=1))
    assert "of this run's validation and test rows" in caplog.text
    assert "other labels: its layers are kept, and the head is new" in caplog.text


def test_a_model_merged_elsewhere_records_its_rows_or_else_no_report_calls_policies_unseen(
    quick_recipe, tmp_path, caplog, monkeypatch
):
    settings = {"objective": "classification", "attributes": "cookies", "max_steps": 1}
    first = train(quick_recipe("bert", **settings))
    published, rows = merge(first, tmp_path / "published"), first.data.splits["train"]
    shutil.rmtree(first.folder)
    record = (published / RECORD_FILE).read_text()
    assert not any(row["policy_id"] in record or row["text"][:20] in record for row in rows)

    def continued(name, **changes):
        run = train(quick_recipe(model_name_or_path=published, output_dir=tmp_path / name, **settings | changes))
        return run, evaluate(run)["split"]

    leaky, split = continued("leaky", split_seed=1)
    seen = sum(row["text"] in {each["text"] for each in rows} for row in leaky.data.splits["test"])
    assert split["test_texts_in_training"] == seen > 0 and split["by"] == "segment"
    assert "of this run's validation and test rows" in caplog.text and "no full record" not in caplog.text

    snapshot = shutil.copytree(published, tmp_path / "hub/models--example--tuned/snapshots" / ("0" * 40))
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "hub"))
    on_the_hub = {"model_name_or_path": "example/tuned", "model_revision": snapshot.name, "split_seed": 1}
    from_the_hub = train(quick_recipe(output_dir=tmp_path / "from-the-hub", **settings | on_the_hub))
    assert training_record(from_the_hub.adapter) == training_record(leaky.folder)

    (published / RECORD_FILE).unlink()
    assert evaluate(leaky)["split"] == split
    described = describe_split(continued("unknown")[1])
    assert "no record of its rows" in described and "no test policy was seen" not in described
    assert "no full record" in caplog.text


def test_a_completion_run_goes_on_in_4_bits_and_lends_its_layers_to_a_head(quick_recipe, tmp_path, caplog):
    caplog.set_level("INFO", "finetune")
    first = train(quick_recipe(attributes="cookies", load_in_4bit=True, **STILL | {"learning_rate": 0.01}))
    common = {"model_name_or_path": first.folder, "attributes": "cookies", **STILL}
    second = train(quick_recipe(load_in_4bit=True, output_dir=tmp_path / "second", **common))
    assert scores(second.adapter, "cookies") == pytest.approx(scores(first.adapter, "cookies"), rel=1e-3)
    headed = train(quick_recipe(objective="classification", output_dir=tmp_path / "headed", **common))
    assert headed.spec.base_model == str(first.merged)
    assert "trained for completion: its layers are kept, and the head is new" in caplog.text
