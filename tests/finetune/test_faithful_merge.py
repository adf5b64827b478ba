"""A merge keeps the adapter or is refused, and what is scored as tuned is never a rounded copy of it."""

import json
import shutil

import numpy as np
import pytest
import torch
from scipy.special import logit
from transformers import AutoModelForCausalLM

from data_prep.errors import InputError
from finetune import merge as merging
from finetune import scoring
from finetune.evaluation.runs import evaluate
from finetune.merge import merge, reference_margins
from finetune.models.loading import load_weights
from finetune.models.merging import merge_adapter
from finetune.models.streaming import load_streamed
from finetune.predict import find_model, predict
from finetune.train import train

# As in the large recipes, the update is far below bf16's step.
FAINT = {"learning_rate": 2e-5, "max_steps": 4, "lora_r": 4, "lora_alpha": 8, "attributes": "cookies"}


@pytest.fixture
def trained(quick_recipe, tiny_model, tmp_path):
    """A run on a base that is stored in bf16, as published models are."""

    def build(family="llama", **changes):
        base = shutil.copytree(tiny_model(family), tmp_path / "base")
        AutoModelForCausalLM.from_pretrained(base, dtype=torch.bfloat16).save_pretrained(base)
        return train(quick_recipe(model_name_or_path=base, **changes))

    return build


def receipt(model):
    return json.loads((model / "merge.json").read_text())


def margins(model, texts):
    return logit([list(row["scores"].values()) for row in predict(model, [{"text": text} for text in texts])])


def assert_predict_gives_the_reports_answers(run):
    stored = [json.loads(line) for line in (run.folder / "predictions.jsonl").read_text().splitlines()]
    assert list(predict(run.folder, run.data.splits["test"])) == stored


@pytest.mark.parametrize("dtype", ["float32", "bfloat16"])
def test_a_faint_adapter_survives_the_default_merge_and_is_refused_in_16_bits(trained, dtype):
    run = trained(dtype=dtype, **FAINT)
    with pytest.raises(InputError, match="--dtype float32"):
        merge(run, dtype="bfloat16")
    assert not list(run.folder.glob("*merged*"))

    merged, reference = merge(run), reference_margins(run)
    effect = np.linalg.norm(reference.adapted - reference.base)
    assert np.linalg.norm(margins(merged, reference.texts) - reference.adapted) < 0.01 * effect
    assert receipt(merged)["margin_error"] < 0.01


def test_a_16_bit_merge_that_keeps_the_adapter_is_scored_as_it_is(trained):
    run = trained(dtype="bfloat16", learning_rate=0.01, max_steps=4, attributes="cookies")
    merged = merge(run, dtype="bfloat16")
    assert 0 < receipt(merged)["margin_error"] <= 0.1
    assert evaluate(run)["notes"] == [] and find_model(run.folder) == merged

    # As release 0.2 left it.
    (merged / "merge.json").write_text(json.dumps({key: receipt(merged)[key] for key in ("run", "id")}))
    assert "base plus the adapter" in evaluate(run)["notes"][0]
    assert find_model(run.folder) == find_model(merged) == run.adapter


@pytest.mark.parametrize(("family", "objective"), [("llama", "completion"), ("bert", "classification")])
def test_a_merge_that_holds_the_base_alone_is_refused(quick_recipe, monkeypatch, family, objective):
    def without_the_adapter(base, adapter, out, *options):
        merge_adapter(base, adapter, out, *options)
        for file in out.glob("model*"):
            file.unlink()
        shutil.copy(f"{base}/model.safetensors", out)

    run = train(quick_recipe(family, objective=objective, **FAINT))
    monkeypatch.setattr(merging, "merge_adapter", without_the_adapter)
    with pytest.raises(InputError, match="by 100% of the adapter's effect"):
        merge(run)


@pytest.mark.parametrize("in_4bit", [False, True])
def test_in_bf16_a_run_is_scored_as_its_unquantised_base_plus_adapter(trained, caplog, in_4bit):
    run = trained(dtype="bfloat16", load_in_4bit=in_4bit, **FAINT)
    assert "unquantised base plus the adapter" in evaluate(run)["notes"][0]
    assert not run.merged
    assert_predict_gives_the_reports_answers(run)

    shutil.rmtree(run.folder / "adapter-unquantised", ignore_errors=True)
    merge(run)
    with caplog.at_level("INFO", "finetune"):
        _, model = scoring.load_tuned(find_model(run.folder))
    assert "base plus the adapter" in caplog.text
    assert model.peft_config and not getattr(model, "is_loaded_in_4bit", False)


@pytest.mark.parametrize("in_4bit", [False, True])
def test_with_no_room_for_the_model_every_command_still_works(trained, monkeypatch, tmp_path, in_4bit):
    run = trained("mixtral", load_in_4bit=in_4bit, learning_rate=0.01, attributes="cookies")
    texts = [row["text"] for row in run.data.splits["test"][:4]]
    roomy = merge(run, tmp_path / "roomy")
    expected = margins(roomy, texts)

    loads = []
    monkeypatch.setattr(scoring, "device_memories", lambda: [1])
    monkeypatch.setattr(scoring, "load_weights", lambda *given: loads.append(given[4]) or load_weights(*given))
    merged = merge(run, tmp_path / "cramped")
    assert receipt(merged)["margin_error"] < 1e-3
    assert (merged / "thresholds.json").read_text() == (roomy / "thresholds.json").read_text()
    np.testing.assert_allclose(margins(merged, texts), expected, atol=1e-5)
    assert loads == []

    assert "4-bit base plus the adapter" in evaluate(run)["notes"][0]
    assert loads == [True, True]
    assert_predict_gives_the_reports_answers(run)


@pytest.mark.parametrize("family", ["smollm2", "mixtral", "gemma3", "gpt2"])
def test_a_streamed_model_gives_the_same_logits_and_holds_no_layer(tiny_model, family):
    tokens = torch.arange(3, 27).view(2, 12)
    streamed = load_streamed(AutoModelForCausalLM, tiny_model(family), None, torch.float32)
    expected = load_weights(AutoModelForCausalLM, tiny_model(family), None, torch.float32)(tokens).logits
    torch.testing.assert_close(streamed(tokens).logits, expected)
    in_layers = [weight for name, weight in streamed.named_parameters() if ".0." in name or ".1." in name]
    assert {weight.untyped_storage().nbytes() for weight in in_layers} == {4}


def test_a_streamed_classifier_is_checked_with_its_head(quick_recipe, monkeypatch):
    run = train(quick_recipe("bert", objective="classification", learning_rate=0.01))
    expected = reference_margins(run)
    monkeypatch.setattr(scoring, "device_memories", lambda: [1])
    np.testing.assert_allclose(reference_margins(run)[1:], expected[1:], atol=1e-5)
    assert receipt(merge(run))["margin_error"] < 1e-3
