"""Every shipped recipe trains, merges and evaluates on a tiny model of its own architecture."""

import numpy as np
import pytest

from data_prep.errors import InputError
from finetune.evaluation.runs import evaluate
from finetune.merge import merge
from finetune.recipe import SHIPPED, load_recipe
from finetune.scoring import tuned_scorer
from finetune.train import train

FAMILY = {"demo": "bert", "encoder": "bert", "multilingual": "bert", "categories": "bert", "read": "bert"}
# test_tagging.py and test_flows_objective.py run these.
NEEDS_SPANS = {
    "read_phrases",
    "read_phrases_teacher",
    "multilingual_reader",
    "reader",
    "reader_teacher",
    "reader_student",
    "reader_continued",
    "reader_weighted",
    "reader_corrected",
}


@pytest.mark.parametrize("name", sorted({path.stem for path in SHIPPED.glob("*.yaml")} - NEEDS_SPANS))
def test_a_shipped_recipe_runs_end_to_end(overrides, name):
    prefix = name.split("_")[0]
    recipe = load_recipe(
        name, overrides(FAMILY.get(prefix, prefix), lora_layer_share=load_recipe(name).lora_layer_share)
    )
    run = train(recipe)
    merge(run)
    report = evaluate(run)
    assert list(report["systems"]) == ["tuned", "base", "tfidf"]
    for system in report["systems"].values():
        assert list(system["attributes"]) == recipe.labels
        assert 0 <= system["macro_f1"] <= 1
    assert report["split"]["by"] == recipe.split


@pytest.mark.parametrize("family", ["bert", "roberta", "modernbert", "llama", "gpt2"])
def test_a_head_learns_and_scores_the_same_after_reload_and_merge(quick_recipe, family):
    passes = {"max_steps": 27, "logging_steps": 9, "learning_rate": 3e-3, "weighted_sampling": False}
    run = train(quick_recipe(family, objective="classification", **passes))
    losses = [entry["loss"] for entry in run.history if "loss" in entry]
    assert losses[-1] < losses[0]
    texts = [row["text"] for row in run.data.splits["validation"]]
    np.testing.assert_allclose(tuned_scorer(run.adapter)(texts), tuned_scorer(merge(run))(texts), atol=1e-4)
    best = max(entry.get("validation/macro_f1", 0) for entry in run.history)
    assert evaluate(run, "validation")["systems"]["tuned"]["macro_f1"] == pytest.approx(best)


@pytest.mark.parametrize(
    ("name", "bits4", "alpha", "targets", "rate", "epochs", "batch"),
    [
        ("mixtral_cookies", True, 8, "qkvo", 8e-6, 12, (2, 1)),
        ("deepseek_cookies", True, 16, "qv", 2e-5, 1, (4, 8)),
        ("llama_cookies", False, 8, "qkvo", 2e-6, 2, (2, 1)),
    ],
)
def test_the_thesis_recipes_keep_its_settings(name, bits4, alpha, targets, rate, epochs, batch):
    recipe = load_recipe(name)
    assert (recipe.load_in_4bit, recipe.lora_r, recipe.lora_alpha) == (bits4, 4, alpha)
    assert recipe.lora_target_modules == [f"{letter}_proj" for letter in targets]
    assert (recipe.learning_rate, recipe.num_train_epochs) == (rate, epochs)
    assert (recipe.per_device_train_batch_size, recipe.gradient_accumulation_steps) == batch
    assert (recipe.lora_dropout, recipe.max_grad_norm, recipe.warmup_steps) == (0.1, 0.3, 0.03)
    assert (recipe.negative_share, recipe.weighted_sampling) == (0.3, True)
    assert (recipe.split, recipe.prompt) == ("segment", "question_first")


def test_overrides_are_typed_by_the_schema():
    recipe = load_recipe(
        "recipes/smollm2_sample.yaml", ["learning_rate=1e-4", "output_dir=007", "attributes=[health, other]"]
    )
    assert (recipe.learning_rate, recipe.output_dir, recipe.labels) == (1e-4, "007", ["health", "other"])


def test_another_attribute_is_another_run():
    assert load_recipe("mixtral_cookies", ["attributes=health"]).output_dir == "checkpoints/mixtral_cookies-health"


def test_each_trial_of_a_wandb_agent_has_its_own_folder(monkeypatch):
    monkeypatch.setenv("WANDB_SWEEP_ID", "s1")
    monkeypatch.setenv("WANDB_RUN_ID", "r2")
    assert load_recipe("demo").output_dir == "checkpoints/demo-sweep-s1/r2"


@pytest.mark.parametrize(
    ("override", "message"),
    [
        ("lerning_rate=1", "did you mean 'learning_rate'"),
        ("warmup_ratio=0.1", "did you mean 'warmup_steps'"),
        ("gradient_checkpointing=true", "did you mean 'activation_checkpointing'"),
        ("attributes=cookie", "unknown label 'cookie'; did you mean 'cookies'"),
        ("learning_rate=nan", "learning_rate"),
        ("negative_share=30", "negative_share"),
        ("prompt=first", "unknown prompt"),
        ("task=none.yaml", "no task file"),
        ("max_steps", "key=value"),
    ],
)
def test_a_bad_override_is_named(override, message):
    with pytest.raises(InputError, match=message):
        load_recipe("smollm2_sample", [override])


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("seed: 1\nseed: 2\n", "line 2: 'seed' is set twice"),
        ("seed: 1\n", "model_name_or_path: Field required"),
        ("- seed\n", "key: value"),
        ("a: &a [1]\nb: *a\n", "aliases"),
        ("a: " + "[" * 5000, "nested too deeply"),
        ("#" * 300_000, "larger than the limit"),
    ],
    ids=range(6),
)
def test_a_bad_recipe_file_is_named(tmp_path, content, message):
    (tmp_path / "mine.yaml").write_text(content)
    with pytest.raises(InputError, match=f"mine.yaml.*{message}"):
        load_recipe(tmp_path / "mine.yaml")


def test_a_missing_file_is_not_taken_for_the_shipped_recipe_of_its_name(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert load_recipe("recipes/demo.yaml") == load_recipe("demo")
    (tmp_path / "recipes").mkdir()
    for name in ("demo.yaml", "./demo", "demo.yml", "recipes/demo.yaml", "mine/recipes/demo.yaml"):
        with pytest.raises(InputError, match="for the shipped one of that name, write demo"):
            load_recipe(name)


def test_a_resumed_run_keeps_the_task_that_it_began_with(quick_recipe):
    train(quick_recipe(max_steps=1))
    assert train(quick_recipe(max_steps=1, task="auto", resume_from_checkpoint=True)).is_finished
