"""Training with several seeds, and comparing runs."""

import json
import logging
import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import torch
from huggingface_hub import ModelCard
from safetensors.torch import load_file
from sklearn.metrics import average_precision_score, f1_score
from typer.testing import CliRunner

from data_prep.errors import InputError
from data_prep.rows import label_matrix
from data_prep.training_record import TrainingRecord
from finetune.earlier_run import training_record
from finetune.evaluation.cases import LineCases, PhraseCases, RowCases, Scored
from finetune.evaluation.comparison import compare_runs
from finetune.evaluation.overlap import SharedRows
from finetune.evaluation.runs import evaluate
from finetune.merge import merge
from finetune.predict import predict
from finetune.recipe import load_recipe, prepare_data
from finetune.run import Run
from finetune.spec import ModelSpec
from finetune.train import train
from smallprint.cli import app

LABELS = ["cookies", "contact"]


def output(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False).stdout


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("compared")


@pytest.fixture(scope="module")
def recipe(tiny_model, small_data, folder):
    def load(name, *changes):
        fixed = [f"model_name_or_path={tiny_model('bert')}", f"dataset={small_data}", f"output_dir={folder / name}"]
        fixed += [
            "task=shared",
            "attributes=cookies,contact",
            "objective=classification",
            "max_steps=2",
            "report_to=none",
        ]
        return load_recipe("smollm2_sample", [*fixed, "dtype=float32", *changes])

    return load


@pytest.fixture(scope="module")
def seeds(recipe):
    return train(recipe("seeds", "seed=[1,2]"))


@pytest.fixture(scope="module")
def other(recipe):
    """A run with one label more, which lacks the first test row and was trained on the second."""
    loaded = recipe("other", "attributes=location,contact,cookies", "lora_r=4")
    data = prepare_data(loaded)
    _, leaked, *rest = data.splits["test"]
    moved = {"train": [*data.splits["train"], leaked], "test": [leaked, *rest][::-1]}
    return train(loaded, replace(data, splits=data.splits | moved))


def predictions(file):
    return [json.loads(line) for line in file.read_text().splitlines()]


def measured(rows):
    """Micro F1 and macro average precision. The second differs even between models that say YES to everything."""
    truth, predicted = label_matrix(rows, LABELS), label_matrix([{"labels": row["predicted"]} for row in rows], LABELS)
    scores = [[row["scores"][label] for label in LABELS] for row in rows]
    return np.array([f1_score(truth, predicted, average="micro"), average_precision_score(truth, scores)])


def reported(system, suffix=""):
    return np.array([system[f"micro_f1{suffix}"], system[f"macro_average_precision{suffix}"]]).T


def test_seeds_report_their_mean_and_spread_and_share_the_baselines(seeds, caplog):
    with caplog.at_level(logging.INFO, "finetune"):
        assert output("merge", seeds.folder).split() == [str(run.folder / "merged") for run in seeds.runs]
    assert "Over 2 seeds: mean 0." in caplog.text
    assert merge(seeds) == seeds.folder
    with pytest.raises(InputError, match="already exists"):
        merge(seeds, dtype="bfloat16")

    report, alone = evaluate(seeds), evaluate(seeds.run(2))
    scores = np.array([measured(predictions(seeds.folder / f"predictions-seed-{seed}.jsonl")) for seed in (1, 2)])
    tuned = report["systems"]["tuned"]
    assert report["seeds"] == {"tuned": [1, 2]} and reported(tuned, "_by_seed") == pytest.approx(scores)
    assert reported(tuned) == pytest.approx(scores.mean(axis=0))
    assert reported(tuned, "_sd") == pytest.approx(scores.std(axis=0, ddof=1)) and reported(tuned, "_sd").any()
    assert reported(alone["systems"]["tuned"]) == pytest.approx(scores[1])
    assert alone["systems"]["base"] == report["systems"]["base"]
    assert all(file.name.startswith("merged") for file in (seeds.run(2).folder / "scores").iterdir())
    results = ModelCard.load(seeds.run(1).merged / "README.md").data.eval_results
    on_card = [each.metric_value for each in results if each.dataset_split == "test"]
    assert on_card[1:] == pytest.approx(scores[0], abs=1e-4)
    assert "standard deviation" in (seeds.folder / "report.html").read_text()
    with pytest.raises(InputError, match=r"name one, such as .*seed-1"):
        next(predict(seeds.folder, [{"text": "We share."}]))


def test_seeds_resume_where_they_stopped_and_only_with_the_same_settings(seeds, recipe, folder):
    stopped = replace(seeds, folder=shutil.copytree(seeds.folder, folder / "stopped"))
    shutil.rmtree(stopped.run(2).folder)
    with pytest.raises(InputError, match="seed-2 has not finished"):
        evaluate(stopped)
    for changes, message in (
        (["seed=[3,4]"], "already exists: continue it"),
        (["seed=[3,4]", "resume_from_checkpoint=true", "lora_r=2"], "lora_r was"),
        (["seed=[1,1]"], "seed: a seed is listed twice"),
        (["seed=[1,-2]"], "seed.1: Input should be greater"),
    ):
        with pytest.raises(InputError, match=message):
            train(recipe("stopped", *changes))
    train(recipe("stopped", "seed=[1,2]", "resume_from_checkpoint=true"))
    first, second, unbroken = (
        load_file(run.adapter / "adapter_model.safetensors") for run in (*stopped.runs, seeds.run(2))
    )
    torch.testing.assert_close(second, unbroken, atol=0, rtol=0)
    assert not any(map(torch.equal, first.values(), second.values()))


def test_runs_are_compared_on_the_rows_and_labels_that_they_share(seeds, other, tmp_path):
    report = json.loads(output("compare", other.folder, seeds.folder, "--json"))
    for run in (other, seeds):
        evaluate(run)
    ours = measured(predictions(other.folder / "predictions.jsonl")[:-1])
    theirs = sum(measured(predictions(seeds.folder / f"predictions-seed-{seed}.jsonl")[2:]) for seed in (1, 2)) / 2
    assert reported(report["systems"]["other"]) == pytest.approx(ours)
    assert reported(report["systems"]["seeds"]) == pytest.approx(theirs)
    assert report["differences"]["other-seeds"]["micro_f1"] == pytest.approx(ours[0] - theirs[0])
    assert report["split"]["test_rows"] == len(seeds.run(1).data.splits["test"]) - 2
    assert report["settings"]["seed"] == {"other": 0, "seeds": [1, 2]}

    shown = " ".join(output("compare", other.folder, seeds.folder, "--html", tmp_path / "page.html").split())
    for text in (shown, (tmp_path / "page.html").read_text(), (other.folder / "comparison.html").read_text()):
        for expected in ("a run trained on them: 1.", "left out: location.", "lora_r", *report["conclusions"]):
            assert expected in text


def test_runs_that_cannot_be_compared_get_a_reason(seeds, recipe, folder):
    def untrained(name, *changes, **splits):
        loaded = recipe(name, *changes)
        data = prepare_data(loaded)
        data = replace(data, splits=data.splits | {key: data.splits[source] for key, source in splits.items()})
        earlier = training_record(Path(loaded.model_name_or_path))
        Run(folder / name).create(loaded, data, ModelSpec.of(loaded, data), earlier, processes=1)
        Run(folder / name).adapter.mkdir()
        return folder / name

    swapped = untrained("swapped", test="train", train="test")
    for rival, message in (
        (seeds.folder, "named twice"),
        (folder, "is not a run"),
        (swapped, "share no test rows"),
        (untrained("continued", f"model_name_or_path={swapped}"), "a run trained on them"),
        (untrained("location", "attributes=location"), "no label is in all"),
        (untrained("tagger", "objective=tagging"), "seeds on segments, tagger on phrases"),
    ):
        with pytest.raises(InputError, match=message):
            compare_runs([seeds.folder, rival])
    with pytest.raises(InputError, match="is not a report"):
        compare_runs(seeds.folder.glob("seed-*"), page=seeds.folder / "seeds.json")


def row(policy, text, *labels, **more):
    return {"policy_id": policy, "segment_id": 0, "text": text, "labels": list(labels), **more}


def test_a_shared_row_is_labelled_alike_and_favours_no_run():
    rows = [row("p", text, "a") for text in ("twice", "twice", "boilerplate", "met by one", "in training", "disputed")]
    held_out = {"first": [rows], "second": [[row("P", "disputed")], [row("p", "twice", "a", "b"), *rows[1:5]]]}
    common = TrainingRecord.of([row("q", "boilerplate"), row("p", "in training")])
    training = {"first": [common], "second": [TrainingRecord(), common | TrainingRecord.of([row("q", "met by one")])]}
    shared = SharedRows(held_out, training, RowCases(["a"]), "test")
    assert [place["second"] for place in shared.places] == [(1, 0), (1, 1), (1, 2)]
    assert (shared.labelled_differently, shared.trained_on) == (1, 2)


def test_choosing_rows_keeps_their_own_lines_and_phrases():
    passages = [row("p", "", lines=[{}] * count) for count in (2, 1, 3)]
    assert LineCases(["a"]).select(passages, np.arange(6), [2, 0]).tolist() == [3, 4, 5, 0, 1]

    rows = [row("p", text, spans=[{"start": 0, "end": 3, "label": "a"}]) for text in ("one", "two", "six")]
    proposed = np.array([[0, 0, 3, 1, 0.9], [1, 0, 3, 1, 0.8], [2, 0, 3, 1, 0.4], [2, 1, 2, 0, 0.9]])
    cases = PhraseCases(["a"])
    scored = Scored(["b", "a"], cases.select(rows, proposed, [2, 0]), np.array([0.1, 0.5]))
    phrases, decided = cases.decide([rows[2], rows[0]], {"run": scored})
    assert [each["text"] for each in phrases] == ["⟦six⟧", "⟦one⟧"]
    assert decided["run"].predicted.tolist() == [[False], [True]]
