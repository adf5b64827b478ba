import shutil

import numpy as np
import pytest
import torch
from safetensors.torch import load_file
from transformers import AutoTokenizer

from data_prep.errors import InputError
from data_prep.export_format import FOR_TRAINING, SHIPPED_MODEL
from data_prep.flows.vocabulary import Outputs
from finetune.earlier_run import starting_point, training_record
from finetune.export import export
from finetune.plan import plan
from finetune.recipe import load_recipe
from finetune.scoring import tuned_scorer
from finetune.spec import ModelSpec
from finetune.train import train
from smallprint.read.documents import parse_document
from smallprint.read.reader import Reader

TEXTS = ["Our partners may set cookies.", "We sell your location to brokers. " * 120]
POLICY = "# Sharing\n\nWe share your email address with advertisers.\n\nWe never sell your location.\n\nThank you."


def from_reader(folder, *overrides):
    settings = ["dataset=sample", "report_to=none", "max_steps=1", "per_device_train_batch_size=2"]
    return load_recipe("encoder_opp115", [*settings, f"output_dir={folder / 'run'}", *overrides])


@pytest.fixture(scope="module")
def reader_base(tmp_path_factory):
    return starting_point(from_reader(tmp_path_factory.mktemp("runs"))).recipe.model_name_or_path


@pytest.mark.parametrize("objective", ["classification", "sequence_classification"])
def test_an_export_gives_back_the_model_of_its_run(quick_recipe, tmp_path, objective):
    run = train(quick_recipe("bert", objective=objective))
    out = export(run, tmp_path / "exported")
    assert not any(str(tmp_path.parent) in file.read_text() for file in (out / FOR_TRAINING).iterdir())

    base = starting_point(run.recipe.model_copy(update={"model_name_or_path": str(out), "output_dir": tmp_path / "b"}))
    restored = tmp_path / base.recipe.model_name_or_path
    np.testing.assert_allclose(tuned_scorer(restored)(TEXTS), tuned_scorer(run.merged)(TEXTS), atol=1e-6)
    assert training_record(restored) == training_record(run.folder)


def test_the_shipped_reader_reads_the_same_once_unpacked(reader_base):
    units = parse_document(POLICY, "policy.md").units

    def flows(model):
        return [[(flow["practice"], flow["types"]) for flow in each.flows] for each in Reader(model).load()(units)]

    assert flows(reader_base) == flows(None)
    assert [len(each) for each in flows(None)] == [0, 1, 1, 0]
    assert len(AutoTokenizer.from_pretrained(reader_base).backend_tokenizer.encode(TEXTS[1])) > 512
    assert training_record(SHIPPED_MODEL / FOR_TRAINING).is_complete


def test_a_classifier_starts_from_the_readers_knowledge_of_each_type(reader_base, tmp_path):
    rates = ["learning_rate=1e-9", "head_learning_rate=1e-9", "attributes=[unspecified, cookies]"]
    run = train(from_reader((base := tmp_path / reader_base).parent, *rates))
    assert run.spec.base_model == reader_base
    assert "model-labelled" in run.spec.licence

    readers = load_file(base / "label_head.safetensors")["attention.weight"]
    (ours,) = (
        each for name, each in load_file(run.adapter / "adapter_model.safetensors").items() if "head.att" in name
    )
    cookies = readers[Outputs(ModelSpec.load(base).labels).types.index("cookies")]
    same = {label: torch.allclose(ours[row], cookies, atol=1e-6) for row, label in enumerate(run.spec.labels)}
    assert same == {"cookies": True, "unspecified": False}


def test_planning_writes_nothing(tmp_path):
    assert 30e6 < plan(from_reader(tmp_path)).parameters < 40e6
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda folder: shutil.rmtree(folder / FOR_TRAINING), "lacks the `training` folder"),
        (lambda folder: (folder / "model.onnx").write_bytes(b"cut"), "model.onnx is damaged"),
    ],
)
def test_a_damaged_export_is_refused_and_leaves_nothing(tmp_path, damage, message):
    damage(copy := shutil.copytree(SHIPPED_MODEL, tmp_path / "copy"))
    with pytest.raises(InputError, match=message):
        train(from_reader(tmp_path, f"model_name_or_path={copy}"))
    assert list(tmp_path.iterdir()) == [copy]
