import json
import shutil

import pytest
import torch
from reviewing import chosen, submitted, tasks_in
from reviewing import exported as export_of
from safetensors.torch import load_file
from transformers import AutoTokenizer
from typer.testing import CliRunner

from data_prep.errors import InputError
from finetune.earlier_run import training_record
from finetune.evaluation.comparison import compare_runs
from finetune.evaluation.runs import evaluate
from finetune.export import export
from finetune.merge import merge, reference_margins
from finetune.plan import plan
from finetune.predict import predict
from finetune.recipe import load_recipe
from finetune.scoring import tuned_scorer
from finetune.train import train
from finetune.training.progress import ProgressCallback
from smallprint.cli import app
from smallprint.read.documents import parse_document
from smallprint.read.reader import Reader

CROSSED = "We give your email to Mailwren and your location to advertisers."
DENIAL = "We never sell your photos."
PERIOD = "Logs are erased after 30 days."


def labelled(text, *flows, **topics):
    def spans(words):
        return [[text.index(words), text.index(words) + len(words)]]

    flows = [
        {"practice": practice, "types": {name: spans(words)}, "recipients": recipients, "names": names and spans(names)}
        for practice, name, words, recipients, names in flows
    ]
    return {"text": text, "flows": flows, "topics": {topic: spans(words) for topic, words in topics.items()}}


UNITS = [
    labelled("Privacy policy") | {"kind": "heading"},
    labelled(
        CROSSED,
        ("shared", "contact", "email", ["service_providers"], "Mailwren"),
        ("shared", "location", "location", ["advertisers"], []),
    ),
    labelled(DENIAL, ("not_sold", "content", "photos", [], [])),
    labelled(PERIOD, retention_period="30 days"),
]
POLICY = "# " + "\n\n".join(unit["text"] for unit in UNITS)


@pytest.fixture(scope="module")
def settings(tiny_model, tmp_path_factory):
    file = tmp_path_factory.mktemp("units") / "units.jsonl"
    file.write_text("".join(json.dumps(unit | {"policy_id": policy}) + "\n" for policy in range(5) for unit in UNITS))
    return [f"model_name_or_path={tiny_model('bert')}", f"dataset={file}", "report_to=none", "learning_rate=2e-3"]


@pytest.fixture(scope="module")
def run(settings, tmp_path_factory):
    folder = tmp_path_factory.mktemp("flows") / "run"
    changes = ["max_steps=120", "head_learning_rate=3e-2", "per_device_train_batch_size=2", f"output_dir={folder}"]
    return train(load_recipe("reader", [*settings, *changes]))


@pytest.fixture(scope="module")
def exported(run):
    return export(run, run.folder.parent / "onnx", int8=True)


@pytest.mark.parametrize("form", ["run", "exported"])
def test_a_users_own_units_teach_flows_that_keep_their_own_recipients(run, exported, form):
    model = Reader(run.folder if form == "run" else exported).load()
    heading, crossed, denial, period = model(parse_document(POLICY, "policy.md").units)

    def words(text, spans):
        return [text[start:end] for start, end in spans]

    assert [
        (flow["practice"], name, words(CROSSED, spans), flow["recipients"], words(CROSSED, flow["names"]))
        for flow in crossed.flows
        for name, spans in flow["types"].items()
    ] == [
        ("shared", "contact", ["email"], ["service_providers"], ["Mailwren"]),
        ("shared", "location", ["location"], ["advertisers"], []),
    ]
    assert [(flow["practice"], *flow["types"]) for flow in denial.flows] == [("not_sold", "content")]
    assert words(PERIOD, period.topics["retention_period"][1]) == ["30 days"]
    assert not (heading.flows or heading.topics or period.flows)


@pytest.mark.parametrize("form", ["run", "exported"])
def test_a_correction_in_label_studio_lasts(run, exported, form, settings, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    novel = "Brokers pay us for what you buy."
    (tmp_path / "new.md").write_text(policy := f"# Money\n\n{novel}\n\nWe thank you.")
    CliRunner().invoke(app, ["label", str(run.folder), "new.md", "--review", "--out", "review"], catch_exceptions=False)
    (task,) = (task for task in tasks_in(tmp_path / "review") if task["data"]["text"] == novel)
    correction = chosen(practice_1=["sold"], types_1=["purchases"], recipients_1=["data_brokers"])
    export_of(tmp_path / "export.json", [submitted(task, correction)])

    base = run.folder if form == "run" else exported
    changes = [f"model_name_or_path={base}", f"dataset=[{run.recipe.dataset}, export.json]", "added_repeats=3"]
    changes += ["max_steps=30", "head_learning_rate=3e-2", "per_device_train_batch_size=2"]
    corrected = train(load_recipe("reader_corrected", [*settings, *changes]))

    def flows(trained, text, unit):
        found = Reader(trained.folder).load()(parse_document(text, "policy.md").units)[unit]
        return [(flow["practice"], *flow["types"], *flow["recipients"]) for flow in found.flows]

    assert flows(run, policy, 1) != flows(corrected, policy, 1) == [("sold", "purchases", "data_brokers")]
    assert flows(corrected, POLICY, 2) == [("not_sold", "content")]


@pytest.mark.parametrize("name", ["reader_continued", "reader_weighted", "multilingual_reader"])
def test_the_other_shipped_recipes_for_flows_train(settings, tmp_path, name):
    run = train(load_recipe(name, [*settings, "max_steps=2", f"output_dir={tmp_path}/run"]))
    assert run.is_finished and (run.trained / "model.safetensors").is_file()


def test_full_fine_tuning_changes_the_layers_and_not_the_embeddings(run, tiny_model):
    base, tuned = load_file(f"{tiny_model('bert')}/model.safetensors"), load_file(run.trained / "model.safetensors")
    changed = {name for name in base if not torch.equal(base[name], tuned[name])}
    assert "encoder.layer.0.output.dense.weight" in changed
    assert all(name.startswith("encoder.layer.") for name in changed)
    assert merge(run) == run.trained


def test_an_adapters_merge_is_checked_on_every_line(settings, tmp_path):
    run = train(load_recipe("reader", [*settings, "use_peft=true", "max_steps=3", f"output_dir={tmp_path}/run"]))
    reference = reference_margins(run)
    assert len(reference.adapted) > len(reference.texts)
    assert reference.margin_error(reference.base) > 0.1
    assert json.loads((merge(run) / "merge.json").read_text())["margin_error"] < 0.1


def test_full_fine_tuning_of_a_causal_model_resumes_to_the_same_weights(quick_recipe, tmp_path, monkeypatch):
    def trained(name):
        recipe = quick_recipe(use_peft=False, save_steps=1, resume_from_checkpoint=True, output_dir=tmp_path / name)
        return load_file(train(recipe).trained / "model.safetensors")

    def interrupt(self, args, state, control, **_):
        raise KeyboardInterrupt

    with monkeypatch.context() as patched, pytest.raises(KeyboardInterrupt):
        patched.setattr(ProgressCallback, "on_save", interrupt)
        trained("stopped")
    assert (tmp_path / "stopped" / "checkpoint-1").is_dir()
    torch.testing.assert_close(trained("stopped"), trained("whole"), atol=0, rtol=0)


@pytest.mark.parametrize("change", ["dtype=bfloat16", "load_in_4bit=true"])
def test_full_fine_tuning_refuses_weights_that_would_round_its_updates(change):
    with pytest.raises(InputError, match="trains the weights in float32"):
        load_recipe("reader", [change])


def test_flows_are_judged_by_sentence_beside_the_base_and_tfidf(run):
    report = evaluate(run)
    assert set(report["systems"]) == {"tuned", "base", "tfidf"}
    assert report["systems"]["tuned"]["attributes"]["shared>advertisers"]["f1"] == 1
    lines = [json.loads(line) for line in (run.folder / "predictions.jsonl").read_text().splitlines()]
    assert [line["predicted"] for line in lines[2:]] == [["not_sold:content"], ["#retention_period"]]
    compared = compare_runs([run.folder, shutil.copytree(run.folder, run.folder.with_name("copy"))])
    assert compared["systems"]["copy"] == report["systems"]["tuned"]


def test_rows_without_flows_are_refused(quick_recipe, run):
    with pytest.raises(InputError, match="learns from units with `flows`"):
        train(quick_recipe("bert", objective="flows"))
    with pytest.raises(InputError, match="smallprint read --model"):
        next(predict(run.folder, [{"text": CROSSED}]))


@pytest.fixture
def student_settings(run, settings, tmp_path):
    """The teacher's sentences come without labels, and the only labelled ones are about something else."""
    other = [labelled("Write to us.", controller_contact="us"), labelled("Thank you.")]
    files = {
        tmp_path / "labelled.jsonl": [unit | {"policy_id": f"own {n}"} for n in range(5) for unit in other],
        tmp_path / "unlabelled.jsonl": [
            {"text": unit["text"], "kind": unit.get("kind", "paragraph"), "unlabelled": True, "policy_id": f"more {n}"}
            for n in range(9)
            for unit in UNITS
        ],
    }
    for file, units in files.items():
        file.write_text("".join(json.dumps(unit) + "\n" for unit in units))
    changes = [f"dataset=[{', '.join(map(str, files))}]", f"teacher={run.folder}", f"output_dir={tmp_path / 'run'}"]
    changes += ["dataloader_num_workers=0"]
    return [*settings, *changes, "max_steps=120", "head_learning_rate=3e-2", "per_device_train_batch_size=2"]


@pytest.mark.parametrize("has_teacher", [True, False])
def test_a_student_learns_unlabelled_text_from_its_teacher(run, student_settings, has_teacher):
    student = train(load_recipe("reader_student", student_settings + ([] if has_teacher else ["teacher=null"])))
    passage = [run.data.splits["train"][0]["text"]]
    taught, learnt = (tuned_scorer(each.trained)(passage) > 0.5 for each in (run, student))
    assert taught.sum() >= 6
    assert (learnt == taught).all() if has_teacher else not (learnt & taught).any()
    # The teacher's rows count as seen, and unlabelled ones leak nothing.
    assert training_record(student.folder).has_text(run.data.splits["train"][0]) == has_teacher
    assert ("outputs of another fine-tune, run." in (student.trained / "README.md").read_text()) == has_teacher


def test_the_plan_counts_the_teacher(student_settings):
    taught, alone = (plan(load_recipe("reader_student", student_settings + each)) for each in ([], ["teacher=null"]))
    assert taught.peak_gib > alone.peak_gib


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ("teacher=absent", "no teacher at absent: train it first"),
        ("max_length=128", "must have the same max_length"),
        ("attributes=[shared:contact, '#controller_contact']", "must have the same labels"),
        ("objective=classification", "takes no teacher"),
    ],
)
def test_a_teacher_that_does_not_fit_its_student_is_refused(student_settings, change, message):
    with pytest.raises(InputError, match=message):
        train(load_recipe("reader_student", [*student_settings, change]))


def test_a_teacher_with_other_tokens_is_refused(student_settings, tiny_model, tmp_path):
    tokenizer = AutoTokenizer.from_pretrained(base := shutil.copytree(tiny_model("bert"), tmp_path / "base"))
    tokenizer.add_tokens(["Mailwren"])
    tokenizer.save_pretrained(base)
    with pytest.raises(InputError, match="must have the same vocabulary"):
        train(load_recipe("reader_student", [*student_settings, f"model_name_or_path={base}"]))


def test_a_teacher_that_trained_on_the_students_test_rows_is_refused(run, student_settings):
    with pytest.raises(InputError, match=r"trained on \d+ of this run's validation and test rows"):
        train(load_recipe("reader_student", [*student_settings, f"dataset={run.recipe.dataset}", "split_seed=1"]))


def test_workers_that_prepare_the_batches_change_no_weight(settings, tmp_path):
    def weights(workers):
        changes = ["max_steps=6", f"dataloader_num_workers={workers}", f"output_dir={tmp_path / str(workers)}"]
        return load_file(train(load_recipe("reader_teacher", settings + changes)).trained / "label_head.safetensors")

    torch.testing.assert_close(weights(0), weights(2), rtol=0, atol=0)
