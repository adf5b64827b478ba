"""Merging a run, evaluating it and cross-validating a recipe."""

import json
import shutil

import numpy as np
import pytest
import torch
from peft import PeftModel
from safetensors.torch import load_file, save_file
from scipy.special import expit, logit
from sklearn.metrics import f1_score
from transformers import AutoModelForCausalLM, AutoTokenizer

from data_prep.errors import InputError
from data_prep.rows import label_matrix
from finetune import scoring
from finetune.evaluation import runs
from finetune.evaluation.comparison import compare_runs
from finetune.evaluation.overlap import describe_split
from finetune.evaluation.thresholds import choose_thresholds
from finetune.export import export
from finetune.merge import merge
from finetune.predict import predict
from finetune.recipe import load_recipe, prepare_data
from finetune.run import Run
from finetune.spec import ModelSpec
from finetune.train import train


@pytest.fixture(scope="module")
def trained(tiny_model, small_data, tmp_path_factory):
    paths = [f"model_name_or_path={tiny_model('mixtral')}", f"dataset={small_data}"]
    settings = [
        "task=shared",
        "dtype=float32",
        "load_in_4bit=true",
        "max_steps=3",
        "learning_rate=0.01",
        "lora_layer_share=1",
    ]
    output = ["report_to=none", f"output_dir={tmp_path_factory.mktemp('trained') / 'run'}"]
    return train(load_recipe("smollm2_sample", [*paths, *settings, *output]))


@pytest.fixture
def run(trained, tmp_path):
    return Run(shutil.copytree(trained.folder, tmp_path / "run"))


@pytest.fixture(scope="module")
def classifier(tiny_model, small_data, tmp_path_factory):
    paths = [f"model_name_or_path={tiny_model('bert')}", f"dataset={small_data}"]
    settings = ["task=shared", "objective=classification", "dtype=float32", "max_steps=2", "smooth_thresholds=true"]
    output = ["report_to=none", f"output_dir={tmp_path_factory.mktemp('classifier') / 'run'}"]
    return train(load_recipe("smollm2_sample", [*paths, *settings, *output]))


def test_plain_transformers_loads_the_merge_as_base_plus_adapter(run, tmp_path):
    out = merge(run, tmp_path / "elsewhere")
    inputs = AutoTokenizer.from_pretrained(out)("We share cookies.", return_tensors="pt")
    base = AutoModelForCausalLM.from_pretrained(run.spec.base_model)
    untuned = base(**inputs).logits
    logits = AutoModelForCausalLM.from_pretrained(out)(**inputs).logits
    torch.testing.assert_close(logits, PeftModel.from_pretrained(base, run.adapter)(**inputs).logits, atol=1e-4, rtol=0)
    assert (logits - untuned).abs().max() > 0.1
    assert run.merged == out
    assert run.data.licence in (out / "README.md").read_text()
    with pytest.raises(InputError, match="already exists"):
        merge(run, out)


def test_a_completion_model_has_no_head_to_export(trained, tmp_path):
    with pytest.raises(InputError, match="has no head"):
        export(trained, tmp_path / "onnx")


def test_an_adapter_with_other_keys_is_an_error(run):
    file = run.adapter / "adapter_model.safetensors"
    save_file({key.replace("layers.1", "layers.7"): value for key, value in load_file(file).items()}, file)
    with pytest.raises(InputError, match="no counterpart"), pytest.warns(UserWarning):
        scoring.tuned_scorer(run.adapter)


@pytest.mark.parametrize(
    ("name", "message"), [("chat_template.jinja", "chat template is missing"), ("*.safetensors", "damaged or cut off")]
)
def test_a_half_copied_model_is_refused(run, name, message):
    file = next(merge(run.folder).glob(name))
    file.write_bytes(file.read_bytes()[:100] if file.suffix == ".safetensors" else b"")
    with pytest.raises(InputError, match=message):
        next(predict(run.folder, [{"text": "We share."}]))


def test_predict_agrees_with_the_report_after_the_run_has_moved(run, tmp_path):
    report = runs.evaluate(run)
    moved = Run.open(run.folder.rename(tmp_path / "moved"))
    stored = [json.loads(line) for line in (moved.folder / "predictions.jsonl").read_text().splitlines()]
    assert list(predict(moved.folder, moved.data.splits["test"])) == stored
    assert runs.evaluate(moved)["systems"] == report["systems"]
    (thresholds,) = report["thresholds"]
    assert thresholds["tuned"] != thresholds["base"]
    # The adapter was scored on a 4-bit base, which is another model.
    assert json.loads((moved.adapter / "thresholds.json").read_text())["thresholds"] != thresholds["tuned"]


def test_choosing_on_validation_never_scores_the_test_rows(run):
    runs.evaluate(run, "validation")
    assert {file.suffixes[0] for file in (run.folder / "scores").iterdir()} == {".validation"}


def test_folds_are_pooled_and_resumed(quick_recipe, monkeypatch, tmp_path):
    recipe = quick_recipe("bert", objective="classification")

    def stop_at_the_second(recipe, data):
        if recipe.output_dir.endswith("2"):
            raise KeyboardInterrupt
        return train(recipe, data)

    with monkeypatch.context() as interrupted, pytest.raises(KeyboardInterrupt):
        interrupted.setattr(runs, "train", stop_at_the_second)
        runs.cross_validate(recipe, 3)
    first = tmp_path / "run-3-folds/fold-1/adapter/adapter_model.safetensors"
    written = first.stat().st_mtime_ns
    split = runs.cross_validate(recipe, 3)["split"]
    assert first.stat().st_mtime_ns == written
    assert (split["folds"], split["test_rows"], split["test_policies"]) == (3, 120, 10)

    # Against one of its own folds, it is judged on that fold's rows alone, where the two are the same model.
    compared = compare_runs([tmp_path / "run-3-folds", tmp_path / "run-3-folds/fold-2"])
    assert 0 < compared["split"]["test_rows"] < 120
    assert compared["differences"]["run-3-folds-fold-2"]["micro_f1_interval"] == [0, 0]


def test_predict_streams(run):
    def rows():
        for number in range(10**6):
            assert number < 2000, "it read far ahead of what it has answered"
            yield {"text": "" if number == 1 else "We share.", "number": number}

    results = predict(run.adapter, rows())
    first, empty = next(results), next(results)
    assert (first["number"], empty["number"], empty["predicted"]) == (0, 1, [])


def test_a_rare_labels_threshold_stays_near_the_shared_one():
    truth = np.zeros((400, 4), dtype=bool)
    truth[:200, :2] = truth[0, 2] = True
    scores = np.where(truth, [0.6, 0.6, 0.1, 0], [0.4, 0.4, 0.05, 0.3])
    common, _, rare, absent = choose_thresholds(truth, scores)
    assert [common, absent] == pytest.approx([0.5, 0.5])
    assert 0.4 < rare < 0.5


@pytest.mark.parametrize("scale", [0.01, 1, 3])
def test_a_smoothed_threshold_from_few_positives_is_steadier_than_that_of_the_best_f1(scale):
    draw, truth = np.random.default_rng(0), np.arange(300)[:, None] < 15
    samples = [expit(scale * draw.normal(2.5 * truth, 1)) for _ in range(200)]
    smoothed = logit([choose_thresholds(truth, each, smooth=True) for each in samples])
    exact = logit([choose_thresholds(truth, each) for each in samples])
    assert smoothed.std() < 0.95 * exact.std()
    assert smoothed.mean() == pytest.approx(exact.mean(), rel=0.1)


@pytest.mark.parametrize(
    ("scores", "answers"),
    [
        ([1, 1, 0, 0], [1, 1, 0, 0]),
        ([0.3] * 4, [1] * 4),
        ([0.5001, 0.5001, 0.5, 0.5], [1, 1, 0, 0]),
        ([0.9, 0.1, 0.1, 0.9], [1] * 4),
    ],
)
def test_smoothed_thresholds_for_scores_with_one_or_two_values(scores, answers):
    truth, scores = np.array([[True], [True], [False], [False]]), np.array(scores)[:, None]
    assert (scores >= choose_thresholds(truth, scores, smooth=True)).ravel().tolist() == answers


def test_a_run_smooths_its_thresholds_if_its_recipe_says_so(classifier):
    rows, labels = classifier.data.splits["validation"], classifier.spec.labels
    chosen = list(runs.evaluate(classifier)["thresholds"][0]["tfidf"].values())
    truth = np.array([[label in row["labels"] for label in labels] for row in rows])
    scores = np.array(json.loads((classifier.folder / "scores" / "tfidf.validation.json").read_text()))
    assert chosen == pytest.approx(choose_thresholds(truth, scores, smooth=True))
    assert chosen != pytest.approx(choose_thresholds(truth, scores))


def test_a_shared_threshold_has_the_best_micro_f1(quick_recipe):
    recipe = quick_recipe("bert", objective="classification", attributes="cookies,contact", shared_threshold=True)
    data = prepare_data(recipe)
    rows, spec = data.splits["validation"], ModelSpec.of(recipe, data)
    truth = label_matrix(rows, spec.labels)
    scores = expit(np.random.default_rng(0).normal(truth + np.array([-1, 1])))
    first, second = spec.cases.thresholds(rows, scores)
    micro_f1 = [f1_score(truth, scores >= each, average="micro") for each in (first, *scores.ravel())]
    assert first == second and micro_f1[0] == max(micro_f1)


def test_another_data_set_is_scored_with_the_runs_own_thresholds(classifier):
    run = classifier
    own, other = runs.evaluate(run), runs.evaluate(run, on="sample")
    assert other["thresholds"] == own["thresholds"] and other["split"]["test_rows"] > own["split"]["test_rows"]
    assert json.loads((run.folder / "report.json").read_text()) == own
    lines = (run.folder / "predictions-on-sample.jsonl").read_text().splitlines()
    for stored, fresh in zip(map(json.loads, lines), predict(run.folder, map(json.loads, lines)), strict=True):
        assert stored["scores"] == pytest.approx(fresh["scores"], abs=1e-4)
    with pytest.raises(InputError, match="none of the labels"):
        runs.evaluate(run, on="piextract")


def test_a_file_with_no_split_is_scored_whole_and_only_its_named_policies_count_as_unseen(classifier, tmp_path):
    run = classifier
    seen = run.data.splits["train"][0]["policy_id"]

    def described(policy):
        rows = [f"{policy},Sentence number {number}.,{'Cookies' * (number % 2)}" for number in range(20)]
        (tmp_path / "new.csv").write_text("\n".join(["policy,text,label", *rows]))
        report = runs.evaluate(run, on=str(tmp_path / "new.csv"))
        assert report["systems"]["tuned"]["attributes"]["cookies"]["support"] == 10
        assert "all 20 rows" in report["notes"][-1]
        return describe_split(report["split"])

    assert described("elsewhere").startswith("No policy here has the name of one in training.")
    assert "may have been seen" in described(seen)
    unnamed = described("")
    assert "may have been seen" in unnamed and "Policies:" not in unnamed


def test_the_base_is_judged_by_the_spelling_that_it_prefers(quick_recipe):
    run = train(quick_recipe("smollm2", attributes="cookies"))
    tokenizer, model = (kind.from_pretrained(run.spec.base_model) for kind in (AutoTokenizer, AutoModelForCausalLM))
    prompt = tokenizer(run.spec.rendered_prompt.replace("{text}", "We share."), add_special_tokens=False).input_ids
    logits = model(torch.tensor([prompt])).logits[0, -1]
    no, yes = (
        max(logits[tokenizer(word, add_special_tokens=False).input_ids[0]] for word in words.split())
        for words in ("NO No no", "YES Yes yes")
    )
    score = scoring.base_scorer(run.spec, False, [], {}, "")(["We share."])
    assert score.item() == pytest.approx((yes - no).sigmoid().item(), abs=1e-4)
