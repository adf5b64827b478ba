"""Several data sets in one run."""

import json

import pytest
import torch

from data_prep.errors import InputError
from data_prep.sampling import epochs
from data_prep.training_record import TrainingRecord
from finetune.evaluation.linear import TfidfScorer
from finetune.evaluation.overlap import describe_split, overlap_facts
from finetune.models.loading import load_config, load_tokenizer, load_weights
from finetune.objectives import objective_for
from finetune.recipe import prepare_data
from finetune.spec import ModelSpec
from finetune.train import train

CRUMBS = {"text": "Partners drop crumbs in your browser.", "labels": ["Cookies"]}
WEATHER = {"text": "The weather was fine.", "labels": []}


@pytest.fixture
def adding(quick_recipe, tmp_path):
    def recipe(rows, first="sample", **changes):
        (tmp_path / "more.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
        return quick_recipe(
            "bert", dataset=f"[{first}, {tmp_path / 'more.jsonl'}]", objective="classification", **changes
        )

    return recipe


def test_added_rows_are_all_trained_on_and_none_that_is_held_out(adding, quick_recipe, caplog):
    alone = prepare_data(quick_recipe(dataset="[sample]")).splits
    longest = sorted(alone["test"], key=lambda row: -len(row["text"]))
    leaks = [
        {"text": "New words.", "policy_id": alone["validation"][0]["policy_id"].upper()},
        {"text": longest[0]["text"].upper()},
        {"text": f"{longest[1]['text']}  {longest[2]['text']}"},
    ]
    splits = prepare_data(adding([CRUMBS, WEATHER, *(row | {"labels": ["cookies"]} for row in leaks)])).splits
    *first, crumbs, weather = splits["train"]
    assert splits | {"train": first} == alone
    assert (crumbs["labels"], weather["text"]) == (["cookies"], WEATHER["text"])
    assert "1 have the policy_id, and 2 the text" in caplog.text
    described = describe_split(
        {"scored": "test", **overlap_facts([(TrainingRecord.of(splits["train"]), splits["test"])])}
    )
    assert described.startswith("Split by policy, but some training rows name no policy")


def test_a_corpus_adds_only_its_training_split(quick_recipe, tmp_path):
    own = [CRUMBS | {"text": f"Crumb {number}.", "labels": ["cookies"] * (number % 2)} for number in range(10)]
    (tmp_path / "own.jsonl").write_text("".join(json.dumps(row) + "\n" for row in own))
    data = prepare_data(quick_recipe(dataset=f"[{tmp_path / 'own.jsonl'}, sample]", attributes="all"))
    sample = prepare_data(quick_recipe(dataset="sample"))
    assert [row["text"] for row in data.splits["train"][6:]] == [row["text"] for row in sample.splits["train"]]
    assert {label for row in data.splits["train"] for label in row["labels"]} == {"cookies"}
    assert sample.licence in data.licence


@pytest.mark.parametrize(("task", "asked"), [("auto", {0}), ("shared", {0, 1})])
def test_a_label_that_an_added_set_lacks_is_no_negative_unless_the_task_is_named(adding, task, asked):
    recipe = adding(
        [CRUMBS, WEATHER], attributes="cookies,contact", negative_share=1, weighted_sampling=False, task=task
    )
    rows = prepare_data(recipe).splits["train"]
    assert set(dict(next(epochs(rows, recipe.labels, recipe.sampling)))[len(rows) - 1]) == asked


@pytest.mark.parametrize("objective", ["classification", "tagging"])
def test_a_heads_outputs_for_a_missing_label_get_no_gradient(adding, objective):
    recipe = adding([CRUMBS, WEATHER], attributes="cookies,contact")
    data, name = prepare_data(recipe), recipe.model_name_or_path
    spec = ModelSpec.of(recipe.model_copy(update={"objective": objective}), data)
    learner = objective_for(spec, load_tokenizer(name), load_config(name)[0])
    model = learner.prepare(load_weights(learner.auto_class, name, None, torch.float32))
    learner.loss(model, learner.collate([(data.splits["train"][-1], [0])])).backward()
    head = model.label_head
    cookies, contact, *_ = head.own.bias.grad.view(-1, 3) if objective == "tagging" else head.evidence.bias.grad
    assert cookies.any() and not contact.any()


def test_the_baseline_learns_no_negatives_from_a_missing_label():
    rows = [{"text": "email", "labels": ["contact"]}, {"text": "weather", "labels": []}]
    rows += [{"text": "email", "labels": [], "not_annotated": ["contact"]}] * 50
    assert TfidfScorer(rows, ["contact"])(["email"])[0, 0] > 0.7


def test_a_run_on_several_sets_keeps_its_data_and_can_be_resumed(adding):
    run = train(adding([CRUMBS, WEATHER], max_steps=1))
    assert "contact" in run.data.splits["train"][-1]["not_annotated"]
    assert train(adding([CRUMBS, WEATHER], max_steps=1, resume_from_checkpoint=True)).is_finished
    with pytest.raises(InputError, match="the data has changed"):
        train(adding([CRUMBS], max_steps=1, resume_from_checkpoint=True))


def test_data_that_cannot_be_added_is_named(adding, quick_recipe):
    held_out = prepare_data(quick_recipe(dataset="sample")).splits["test"][0]["text"]
    for rows, message in [
        ([WEATHER | {"labels": ["rain"]}], "more.jsonl has none of the labels of sample"),
        ([CRUMBS | {"text": held_out}], "more.jsonl has no rows to train on"),
    ]:
        with pytest.raises(InputError, match=message):
            prepare_data(adding(rows))
    with pytest.raises(InputError, match="no data set 'absent"):
        prepare_data(quick_recipe(dataset="[sample, absent.jsonl]"))
    with pytest.raises(InputError, match="dataset: name at least one"):
        quick_recipe(dataset="[]")
