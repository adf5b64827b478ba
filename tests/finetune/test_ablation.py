import json
import re
from pathlib import Path

import numpy as np
import pytest
import yaml
from mock_endpoint import completion, mock_endpoint, prompt_of
from typer.testing import CliRunner

from data_prep.errors import InputError
from data_prep.rows import label_matrix
from finetune.ablation.definition import LocalSource, PromptSetting, distinct_settings, load_definition
from finetune.ablation.study import Study, sample_rows
from finetune.ablation.trials import AblationTrial, factor_effects
from finetune.endpoints.cache import ReplyCache, ask
from finetune.endpoints.endpoint import Endpoint
from finetune.endpoints.exchange import Reply, ReplyFormat, Request
from finetune.endpoints.replies import read_answers
from finetune.recipe import SHIPPED
from smallprint.cli import app

LABELS = ["cookies", "contact"]
ALL_KINDS = ("probability", "constrained", "free")


@pytest.fixture
def write(tmp_path):
    def file(models, **changes):
        sizes = {"validation_rows": 10, "test_rows": 10}
        settings = {"dataset": "sample", "attributes": LABELS, "output_dir": str(tmp_path / "out"), **sizes}
        (tmp_path / "grid.yaml").write_text(yaml.safe_dump({"models": models, **settings, **changes}))
        return tmp_path / "grid.yaml"

    return file


def ablate(*arguments):
    return CliRunner().invoke(app, ["ablate", *map(str, arguments)], catch_exceptions=False)


def at(server, **settings):
    return {"provider": "other", "model": "m", "url": server.url, "retries": 0, **settings}


def study_of(file):
    return Study(load_definition(file), ReplyCache())


def oracle(study):
    """Whether YES is the right answer to a prompt with no examples."""
    rows = [row for rows in study.rows.values() for row in rows]

    def is_yes(prompt):
        label = "cookies" if "collect cookies?" in prompt else "contact"
        return label in next(row for row in rows if row["text"] in prompt)["labels"]

    return is_yes


def rows_with(truth):
    return [
        {"policy_id": str(place), "segment_id": 0, "text": str(place), "labels": ["a"] * bool(positive)}
        for place, positive in enumerate(truth)
    ]


def test_settings_that_cannot_differ_are_run_once():
    def names(grid, kinds=ALL_KINDS, labels=2):
        return [setting.name for setting in distinct_settings(grid, kinds, labels)]

    sampling = [{"temperature": [0, 1], "top_p": [1, 0.5]}, {"examples": [0]}]
    sampled = ["constrained, temperature 1", "constrained, temperature 1, top_p 0.5"]
    assert names(sampling) == ["probability", *sampled, "constrained"]
    assert names([{"reply": list(ALL_KINDS)}], kinds=["free"]) == ["free"]
    assert names([{"reply": ["free"], "joint": [False, True]}], labels=1) == ["free"]


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"grid": {"temprature": 1}}, "did you mean 'temperature'"),
        ({"grid": {"examples": [4]}}, "grid.examples"),
        ({"grid": {"top_p": [0.5, 1]}}, "no effect at temperature 0"),
        ({"grid": {"temperature": [0.1] * 40, "top_p": [1] * 40}}, "limit of 1,000"),
        ({"modles": "x"}, "did you mean 'models'"),
        ({"models": {"provider": "claud", "model": "m"}}, "did you mean 'claude'"),
        ({"models": {"provider": "grok", "model": "m", "api_key": "secret"}}, "unknown key 'api_key'"),
        ({"models": ["a/m", "b/m"]}, "two rows are named 'm'"),
    ],
)
def test_a_bad_file_names_its_fault(write, changes, message):
    with pytest.raises(InputError, match=message) as refusal:
        load_definition(write(**{"models": "m", **changes}))
    assert "secret" not in str(refusal.value)


@pytest.mark.parametrize("file", sorted((SHIPPED / "ablations").glob("*.yaml")), ids=lambda file: file.stem)
def test_shipped_ablations_vary_every_factor_and_name_no_endpoint(file):
    definition = load_definition(file.stem)
    assert all(isinstance(model, LocalSource) for model in definition.models)
    trial = AblationTrial(rows_with([1, 0]), ["a"], np.ones((2, 1)), is_graded=False)
    effects = factor_effects(dict.fromkeys(distinct_settings(definition.grid, ALL_KINDS, 3), trial))
    assert {effect["factor"] for effect in effects} == set(PromptSetting.model_fields)


def test_a_sample_keeps_rare_labels():
    rows = [
        {"text": str(place), "labels": ["common"] * (place < 50) + ["rare"] * (place in (60, 61))}
        for place in range(200)
    ]
    sample = sample_rows(rows, ["common", "rare"], 20, 0.5, seed=0)
    assert label_matrix(sample, ["common", "rare"]).sum(axis=0).tolist() == [8, 2]
    assert len({row["text"] for row in sample}) == 20
    assert len(sample_rows(rows[:55], ["common"], 20, 0.5, seed=0)) == 20


def test_each_factor_changes_the_prompt_and_examples_are_training_rows(write):
    study = study_of(write({"provider": "vllm", "model": "m"}))
    changes = [{}, *({name: True} for name in ("definition", "third_party", "instructions", "joint", "justify"))]
    assert (
        len({study.prompts.for_setting(PromptSetting(**change)).requests(["Text."])[0].prompt for change in changes})
        == 6
    )

    prompt = study.prompts.for_setting(PromptSetting(examples=3, justify=True)).requests(["{name} stays"])[0].prompt
    *examples, text = re.findall(r"excerpt:\n(.*)\n", prompt)
    training = {row["text"]: "cookies" in row["labels"] for row in study.data.splits["train"]}
    assert text == "{name} stays"
    assert [training[example] for example in examples] == [True, False, True]
    shown = zip(re.findall(r"\nAnswer: (.*)", prompt), examples, strict=True)
    assert [read_answers(Reply(reply), ReplyFormat(("cookies",), True), text)[0].score for reply, text in shown] == [
        1,
        0,
        1,
    ]


def test_failing_on_hard_rows_does_not_win_and_is_no_no():
    rows = rows_with([1, 1, 1, 0, 0, 0])
    tries, dodges = (
        AblationTrial(rows, ["a"], np.array([scores]).T, is_graded=False)
        for scores in ([1, 1, 0, 0, 0, 0], [1, 1, np.nan, np.nan, 0, 0])
    )
    assert (tries.macro_f1, dodges.macro_f1) == pytest.approx((4 / 5, 4 / 6))
    summary = dodges.completed({"attributes": {}})
    assert (summary["failed"], summary["macro_f1_of_answered"]) == (2, 1)


def test_no_row_is_judged_by_a_threshold_that_it_helped_choose():
    truth, scores = np.arange(20) % 2, np.random.default_rng(0).random((20, 1))
    before = AblationTrial(rows_with(truth), ["a"], scores)
    truth[::5] = 1 - truth[::5]
    after = AblationTrial(rows_with(truth), ["a"], scores)
    assert (before.thresholds[::5] == after.thresholds[::5]).all()
    assert (before.thresholds != after.thresholds).any()
    tests = [AblationTrial(rows_with(labels), ["a"], scores, chosen_on=before) for labels in (truth, 1 - truth)]
    assert tests[0].thresholds == tests[1].thresholds


def test_an_effect_is_the_mean_over_pairs_that_differ_in_it_alone():
    rows = rows_with([1, 0] * 20)
    right = AblationTrial(rows, ["a"], label_matrix(rows, ["a"]).astype(float), is_graded=False)
    all_yes = AblationTrial(rows, ["a"], np.ones((40, 1)), is_graded=False)
    trials = {PromptSetting(definition=d, instructions=i): right if d else all_yes for d in (0, 1) for i in (0, 1)}
    definition, instructions = factor_effects(trials | {PromptSetting(examples=1, joint=True): right})
    assert (definition["pairs"], definition["macro_f1"]) == (2, pytest.approx(1 / 3))
    assert 0 < definition["macro_f1_interval"][0] < 1 / 3 < definition["macro_f1_interval"][1]
    assert instructions["macro_f1_interval"] == [0, 0]


def test_only_the_best_setting_meets_test_rows_and_nothing_is_sent_twice(write, tmp_path, monkeypatch):
    monkeypatch.setenv("MOCK_KEY", "key-for-the-mock")

    def respond(body):
        if "That means" in prompt_of(body):
            return completion("**Yes.**" if is_yes(prompt_of(body)) else "No")
        return (400, {"error": {"message": "<b>key-for-the-mock</b>"}}) if is_yes(prompt_of(body)) else completion("Hm")

    with mock_endpoint(respond) as server:
        file = write(at(server, key_variable="MOCK_KEY"), grid={"definition": [False, True]})
        is_yes = oracle(study := study_of(file))
        (plan,) = json.loads(ablate(file, "--plan", "--json").stdout)["models"]
        assert not server.bodies
        assert not (tmp_path / "out").exists()
        report = json.loads(ablate(file, "--json").stdout)
        sent = list(map(prompt_of, server.bodies))
        again = ablate(file)

    assert len(sent) == plan["validation"]["requests"] + plan["test"]["requests"] == 60
    tested = [prompt for prompt in sent if any(row["text"] in prompt for row in study.rows["test"])]
    assert len(tested) == 20
    assert all("That means" in prompt for prompt in tested)
    assert list(report["systems"]) == ["m", "tfidf", "always YES"]
    assert report["systems"]["m"]["macro_f1"] == 1
    worst = report["models"]["m"]["validation"][-1]
    assert (worst["failed"], worst["macro_f1"], worst["per_prompt"]["prompt_tokens"]) == (20, 0, 30)
    assert len(server.bodies) - len(sent) == worst["problems"]["request failed"] > 0
    assert "constrained, definition" in again.stdout

    page = (tmp_path / "out" / "report.html").read_text()
    assert "10 of the 72 test rows" in page
    assert "&lt;b&gt;[key]" in page
    assert server.headers[0]["authorization"] == "Bearer key-for-the-mock"
    assert not any(b"key-for-the-mock" in path.read_bytes() for path in (tmp_path / "out").iterdir())


def test_another_machine_gets_nothing_without_a_yes(write, monkeypatch):
    assert not Endpoint(provider="grok", model="m").is_loopback
    monkeypatch.setattr(Endpoint, "is_loopback", False)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with mock_endpoint(lambda _: completion("NO")) as server:
        with pytest.raises(InputError, match="nothing was sent"):
            ablate(write(at(server)))
        assert not server.bodies
        ablate(write(at(server)), "--yes")
        assert len(server.bodies) == 40


def test_an_ablation_runs_through_batch_files_alone(write, tmp_path):
    def exchange(name, failing):
        (batch,) = ablate(file, "--export", tmp_path / name).stdout.split()
        lines = [json.loads(line) for line in Path(batch).read_text().splitlines()]
        replies = [completion("YES" if is_yes(prompt_of(line["body"])) else "NO") for line in lines]
        results = [
            {"custom_id": line["custom_id"], "response": None if place == failing else {"body": reply}}
            for place, (line, reply) in enumerate(zip(lines, replies, strict=True))
        ]
        (tmp_path / "results").write_text("\n".join(map(json.dumps, reversed(results))))
        ablate(file, "--import", tmp_path / "results")
        return len(lines)

    with mock_endpoint(lambda _: completion("NO")) as server:
        file = write(at(server), grid={"instructions": [False, True]})
        is_yes = oracle(study_of(file))
        assert [exchange("validation", failing=30), exchange("test", failing=None)] == [40, 21]
        assert json.loads(ablate(file, "--json").stdout)["systems"]["m"]["macro_f1"] == 1
    assert not server.bodies


@pytest.mark.parametrize("extra_body", [{}, {"temperature": None}])
def test_no_effect_of_temperature_is_reported_for_a_model_that_takes_none(write, extra_body):
    def respond(body):
        refusal = 400, {"error": {"message": "temperature is deprecated for this model."}}
        return refusal if "temperature" in body else completion("NO")

    with mock_endpoint(respond) as server:
        file = write(at(server, extra_body=extra_body), grid={"temperature": [0, 0.5, 1]})
        report = json.loads(ablate(file, "--json").stdout)
    assert [(each["name"], each["failed"]) for each in report["models"]["m"]["validation"]] == [("constrained", 0)]
    assert "temperature" in report["fixed_sampling"]["m"] and len(server.bodies) == (40 if extra_body else 42)


def test_new_weights_on_another_machine_need_a_new_yes(write, monkeypatch):
    monkeypatch.setattr(Endpoint, "is_loopback", False)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with mock_endpoint(lambda _: completion("NO")) as server:
        server.models = [{"id": "m", "root": "first"}]
        ablate(write(at(server)), "--yes")
        server.models = [{"id": "m", "root": "second"}]
        with pytest.raises(InputError, match="nothing was sent"):
            ablate(write(at(server)))


def test_no_batch_is_exported_whose_results_could_not_be_imported(write, tmp_path):
    with mock_endpoint(lambda _: completion("NO")) as server, pytest.raises(InputError, match="none of the models"):
        ablate(write(at(server, provider="grok")), "--export", tmp_path / "batch")


def test_a_folder_in_use_is_left_alone(write, tmp_path):
    with pytest.raises(InputError, match="something other than an ablation"):
        ablate(write("m", output_dir=str(tmp_path)))


@pytest.fixture
def local(tiny_model):
    from finetune.ablation.local_model import LocalModel

    return lambda family="llama": LocalModel(LocalSource(model_name_or_path=tiny_model(family), dtype="float32"))


PROMPTS = ["We share cookies with partners.", "No.", "We never sell your email address, phone number or location."]


@pytest.mark.parametrize("family", ["llama", "gpt2"])
def test_batched_generation_is_that_of_transformers(local, tiny_model, family):
    import torch
    from transformers import AutoModelForCausalLM

    from finetune.models.loading import load_tokenizer
    from finetune.prompts import Prompter
    from finetune.spec import Question

    tokenizer, stock = load_tokenizer(tiny_model(family)), AutoModelForCausalLM.from_pretrained(tiny_model(family))
    prompter = Prompter(tokenizer, {"a": Question(before="", after="")}, 256, None)
    replies = ask(local(family), [Request(prompt, ReplyFormat(("a",)), "free") for prompt in PROMPTS], ReplyCache())
    for prompt, reply in zip(PROMPTS, replies, strict=True):
        (tokens,) = next(prompter.windows(prompt, [0]))
        alone = stock.float().generate(torch.tensor([tokens]), max_new_tokens=16, do_sample=False)[0, len(tokens) :]
        assert reply.text == tokenizer.decode(alone)


def test_local_replies_keep_their_form_and_their_seed_in_any_batch(local):
    model, forms = local(), [ReplyFormat(("cookies", "contact")), ReplyFormat(("a",)), ReplyFormat(("a", "b", "c"))]
    requests = [Request(prompt, form, "constrained", 1.5, 0.95) for prompt in PROMPTS for form in forms]
    together = ask(model, requests, ReplyCache())
    answers = [a for each, reply in zip(requests, together, strict=True) for a in read_answers(reply, each.form, "")]
    assert {answer.score for answer in answers} == {0, 1}
    assert [reply.text for reply in together] == [ask(model, [each], ReplyCache())[0].text for each in requests]
    assert "longer than" in ask(model, [Request("cookies " * 2000, forms[1])], ReplyCache())[0].error


def test_temperature_and_top_p_shape_the_draw():
    from finetune.ablation.generation import Sampler

    def shares(temperature, top_p):
        requests = (Request(str(number), ReplyFormat(("a",)), "free", temperature, top_p) for number in range(600))
        return np.bincount([Sampler(each)(np.log([0.1, 0.6, 0.3])) for each in requests], minlength=3) / 600

    assert shares(0, 1).tolist() == [0, 1, 0]
    assert shares(1, 0.8) == pytest.approx([0, 2 / 3, 1 / 3], abs=0.05)
    assert shares(0.5, 1) == pytest.approx([1 / 46, 36 / 46, 9 / 46], abs=0.05)


def test_a_tuned_run_is_a_row_only_on_its_own_split(write, quick_recipe, tiny_model, small_data):
    from finetune.scoring import base_scorer, tuned_scorer
    from finetune.train import train

    run = train(quick_recipe(attributes="contact,cookies"))
    shared = {"dataset": small_data, "task": "shared", "runs": str(run.folder)}
    model = {"model_name_or_path": tiny_model("llama"), "dtype": "float32", "title": "base"}
    study = study_of(write(model, **shared))
    texts = [row["text"] for row in study.rows["test"]]
    tuned = study.reference_trials()["test"][str(run.folder)]
    np.testing.assert_allclose(tuned.scores, tuned_scorer(run.adapter)(texts)[:, ::-1], atol=1e-4)
    base = base_scorer(run.spec, False, [], {}, None)(texts)[:, ::-1]
    np.testing.assert_allclose(study.run()["base"].test.scores, base, atol=1e-4)

    for changes, message in (
        ({"split_seed": 1}, "may have been trained on the rows"),
        ({"attributes": ["cookies", "location"]}, "not trained on location"),
        ({"models": str(run.adapter)}, "list its run under `runs`"),
    ):
        with pytest.raises(InputError, match=message):
            study_of(write(**{"models": model, **shared, **changes}))
