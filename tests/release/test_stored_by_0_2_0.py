"""What users stored with release 0.2.0 opens, and gives the results that it gave then.

The files are never made again: tests/fixtures/store_0_2_0.py only records how they came to be.
"""

import json
import shutil
from contextlib import closing
from dataclasses import asdict
from pathlib import Path

import pytest
import torch
from safetensors.torch import load_file

from data_prep.prepare import prepare, task_for
from data_prep.training_record import TrainingRecord
from finetune.earlier_run import training_record
from finetune.endpoints.cache import ReplyCache
from finetune.endpoints.endpoint import Endpoint
from finetune.endpoints.scorer import endpoint_scorer
from finetune.evaluation.comparison import compare_runs
from finetune.evaluation.runs import evaluate
from finetune.predict import predict
from finetune.recipe import load_recipe
from finetune.run import Run
from finetune.spec import Question
from finetune.sweep import run_sweep
from finetune.train import train
from smallprint.audit.store import Store

FIXTURES = Path(__file__).parents[1] / "fixtures" / "0.2.0"
EXPECTED = json.loads((FIXTURES / "expected.json").read_text())
RUNS = ["completion", "classifier", "tagger"]


@pytest.fixture(autouse=True)
def in_a_copy(tmp_path, monkeypatch):
    root = shutil.copytree(FIXTURES, tmp_path.resolve() / "stored")
    for file in [*root.rglob("*.json"), *root.rglob("*.yaml")]:
        file.write_text(file.read_text().replace("/FIXTURE_ROOT", root.as_posix()))
    monkeypatch.chdir(root)


def assert_holds(found, stored, path="it"):
    """`found` has all of `stored`, with numbers as close as two CPUs give them. It may have gained keys."""
    if isinstance(stored, dict):
        for key, value in stored.items():
            assert_holds(found[key], value, f"{path}[{key!r}]")
    elif isinstance(stored, list):
        assert len(found) == len(stored), path
        for index, value in enumerate(stored):
            assert_holds(found[index], value, f"{path}[{index}]")
    else:
        assert found == (pytest.approx(stored, abs=1e-4) if isinstance(stored, float) else stored), path


def without_average_precision(figures):
    if not isinstance(figures, dict):
        return figures
    return {key: without_average_precision(value) for key, value in figures.items() if "average_precision" not in key}


@pytest.mark.parametrize("folder", ["data", "tagged-data"])
def test_prepared_data_keeps_its_rows_and_split(folder):
    assert_holds(prepare(folder, task_for(folder).names, seed=1).splits, EXPECTED["data"][folder])


@pytest.mark.parametrize("name", RUNS)
def test_a_run_predicts_as_it_did(name):
    rows = [{"text": text} for text in EXPECTED["texts"]]
    for folder, weights in (("adapter", "adapter"), ("merged", "merged"), ("", "merged")):
        assert_holds(list(predict(Path("runs", name, folder), rows)), EXPECTED["predictions"][name][weights])


@pytest.mark.parametrize("name", RUNS)
def test_a_run_evaluates_as_it_did_from_its_scores_and_from_its_adapter(name):
    folder = Path("runs", name)
    report = json.loads((folder / "report.json").read_text())
    assert_holds(evaluate(folder), {key: report[key] for key in ("systems", "thresholds")})

    predictions = [json.loads(line) for line in (folder / "predictions.jsonl").read_text().splitlines()]
    for derived in ("merged", "scores"):
        shutil.rmtree(folder / derived)
    # A tagger's average precision also counts the phrases that the refitted baselines propose, which vary by CPU.
    expected = without_average_precision(report["systems"]["tuned"]) if name == "tagger" else report["systems"]["tuned"]
    assert_holds(evaluate(folder)["systems"]["tuned"], expected)
    assert_holds([json.loads(line) for line in (folder / "predictions.jsonl").read_text().splitlines()], predictions)


def test_a_run_compares_with_the_figures_of_its_report():
    report = compare_runs(["runs/tagger", shutil.copytree("runs/tagger", "runs/copy")])
    stored = json.loads(Path("runs/tagger/report.json").read_text())["systems"]["tuned"]
    assert_holds(report["systems"]["copy"], {key: stored[key] for key in ("macro_f1", "micro_f1")})
    assert list(compare_runs(["runs/completion", "runs/classifier"])["differences"]) == ["completion-classifier"]


def test_a_runs_training_rows_are_known_until_its_model_is_moved_out():
    run = Run.open("runs/classifier")
    assert training_record(run.merged) == TrainingRecord.of(run.data.splits["train"])
    assert not training_record(run.merged.rename("published")).is_complete


def test_an_interrupted_run_resumes_to_the_same_end():
    changes = ["output_dir=runs/interrupted", "resume_from_checkpoint=true"]
    runs = train(load_recipe("recipes/completion.yaml", changes)), Run.open("runs/completion")
    resumed, unbroken = (load_file(run.adapter / "adapter_model.safetensors") for run in runs)
    torch.testing.assert_close(resumed, unbroken, atol=1e-3, rtol=0)


def test_a_sweep_reuses_its_trials():
    stored = json.loads(Path("sweep/sweep.json").read_text())
    assert_holds(run_sweep("recipes/sweep.yaml", out=Path("sweep")).summary()["trials"], stored["trials"])


def test_cached_replies_are_not_paid_for_again():
    class Unasked(Endpoint):
        def answer(self, requests, keep):
            pytest.fail("the endpoint was asked")

    stored = EXPECTED["replies"]
    with ReplyCache("replies.db") as cache:
        assert_holds({key: asdict(cache.get(key)) for key in stored["by_key"]}, stored["by_key"])
        score = endpoint_scorer(Unasked(**stored["endpoint"]), {"cookies": Question(**stored["question"])}, cache)
        assert_holds(score(EXPECTED["texts"]).tolist(), stored["scores"])


def test_an_audit_database_keeps_its_audits_policies_and_readings():
    stored = EXPECTED["audit"]
    with closing(Store(Path("audit.db"))) as store:
        assert_holds([store.audit(1), store.audit(2)], stored["sites"])
        assert_holds(list(store.earlier_audits("http://site.test/", "browser")), stored["sites"])
        for version, policy in stored["policies"].items():
            assert_holds(store.policy(version).segments, policy["segments"])
            assert_holds(store.reading(version, stored["reader"]), policy["reading"])
