"""A trained model outside smallprint: in ONNX Runtime, plain PEFT and `pipeline`, and on the hub."""

import json
import re
import subprocess
import sys
from pathlib import Path

import pytest
from huggingface_hub import ModelCard
from transformers import AutoModelForSequenceClassification, pipeline

from finetune import scoring
from finetune.evaluation.runs import evaluate
from finetune.export import export
from finetune.merge import merge
from finetune.model_card import write_card
from finetune.predict import predict
from finetune.train import train
from smallprint.teaching.teachers import local_teacher

MANUAL = (Path(__file__).parents[2] / "docs" / "runs.md").read_text()
TEXT = "Advertisers may place cookies on your device."
TWO_LABELS = {"attributes": "cookies,contact", "learning_rate": 1e-2, "warmup_steps": 0}
STANDARD = {"objective": "sequence_classification", **TWO_LABELS}


def example_under(heading):
    return re.search(rf"# {re.escape(heading)}\n.*?```python\n(.*?)```", MANUAL, re.DOTALL)[1]


def our_scores(model, text=TEXT):
    return next(predict(model, [{"text": text}]))["scores"]


def scores_in_pipeline(classify):
    return {each["label"]: each["score"] for each in classify([TEXT, "Short."], batch_size=2)[0]}


def card_figures(folder):
    results = ModelCard.load(folder / "README.md").data.eval_results
    return {(each.dataset_split, each.metric_name): each.metric_value for each in results}


def test_the_manuals_onnx_program_gives_our_scores_with_nothing_of_ours(quick_recipe, tmp_path):
    run = train(quick_recipe("bert", objective="classification", max_length=32, **TWO_LABELS))
    out = export(run, tmp_path / "exported")
    assert not any(path in (out / "model.onnx").read_bytes() for path in (str(tmp_path).encode(), b"site-packages"))
    long = " ".join(row["text"] for row in run.data.splits["test"][:4])
    texts = [TEXT, long, f"{TEXT} </s> <mask> Zoë's 数据. {long}", " "]
    without_ours = "import sys\nsys.modules |= dict.fromkeys(['torch', 'transformers', 'finetune', 'data_prep'])\n"
    program = f"{without_ours}{example_under('ONNX Runtime')}print(json.dumps([scores(each) for each in {texts!a}]))"
    printed = subprocess.run([sys.executable, "-c", program], cwd=tmp_path, capture_output=True, check=True, text=True)
    ours = predict(run.folder, [{"text": text} for text in texts])
    assert json.loads(printed.stdout.splitlines()[-1]) == [pytest.approx(row["scores"], abs=1e-5) for row in ours]
    assert card_figures(out) == card_figures(run.adapter)

    with pytest.raises(AttributeError, match="for this model's head, so any scores would be random: run it with"):
        pipeline("text-classification", str(run.merged))
    (label,) = AutoModelForSequenceClassification.from_pretrained(run.merged).config.id2label.values()
    assert "smallprint predict" in label


@pytest.mark.parametrize("family", ["modernbert", "llama"])
def test_a_standard_head_gives_our_scores_in_plain_peft_and_in_a_pipeline(quick_recipe, tmp_path, monkeypatch, family):
    run = train(quick_recipe(family, output_dir=tmp_path / "checkpoints" / "standard", **STANDARD))
    merge(run)
    monkeypatch.chdir(tmp_path)
    exec(example_under("PEFT and `pipeline`"), names := {})
    ours = our_scores(run.adapter)
    assert scores_in_pipeline(names["classify"]) == pytest.approx(ours, abs=1e-5)
    in_peft = names["model"](**names["tokenizer"](TEXT, return_tensors="pt")).logits.sigmoid()
    assert in_peft[0].tolist() == pytest.approx(list(ours.values()), abs=1e-5)


def test_a_standard_head_trains_in_4_bits_and_merges_a_layer_at_a_time(quick_recipe, monkeypatch):
    run = train(quick_recipe("roberta", load_in_4bit=True, dtype="bfloat16", **STANDARD))
    monkeypatch.setattr(scoring, "device_memories", lambda: [1])
    merged = merge(run)
    classify = pipeline("text-classification", str(merged), top_k=None)
    assert scores_in_pipeline(classify) == pytest.approx(our_scores(merged), abs=1e-5)


def test_a_whole_model_with_a_standard_head_is_gone_on_from_and_its_card_gains_the_test_scores(quick_recipe, tmp_path):
    run = train(quick_recipe("bert", use_peft=False, **STANDARD))
    classify = pipeline("text-classification", str(run.trained), top_k=None)
    ours = our_scores(run.folder)
    assert scores_in_pipeline(classify) == pytest.approx(ours, abs=1e-5)
    still = STANDARD | {"learning_rate": 1e-12, "head_learning_rate": 1e-12, "max_steps": 1}
    again = train(quick_recipe(model_name_or_path=run.folder, output_dir=tmp_path / "again", **still))
    assert our_scores(again.adapter) == pytest.approx(ours, abs=1e-5)
    other_data = {"attributes": "denial", "dataset": "contrasts"}
    other = train(quick_recipe(model_name_or_path=run.folder, output_dir=tmp_path / "other", **still | other_data))
    assert list(our_scores(merge(other))) == ["denial"]
    assert all(each.data.licence in (other.merged / "README.md").read_text() for each in (run, other))
    trained_on = local_teacher(str(other.folder)).manifest.trained_on
    assert all(map(trained_on.has_row, run.data.splits["train"] + other.data.splits["train"]))

    assert {split for split, _ in card_figures(run.trained)} == {"validation"}
    card = run.trained / "README.md"
    card.write_text(card.read_text() + "\nMy own words.\n")
    tuned = evaluate(run)["systems"]["tuned"]
    assert card_figures(run.trained)["test", "Macro F1"] == pytest.approx(tuned["macro_f1"], abs=1e-4)
    assert "My own words." in card.read_text() and str(tmp_path.parent) not in card.read_text()

    # As if the first run had started from a published model, and the second had many labels.
    run.spec.model_copy(update={"base_model": "example/encoder"}).save(run.trained)
    again.spec.labels = [f"label_{number}" for number in range(270)]
    write_card(tmp_path, again, "ONNX export")
    written = ModelCard.load(tmp_path / "README.md")
    assert written.data.base_model == "example/encoder" and "fine-tune of example/encoder" in written.text
    assert "270 labels" in written.text and "label_100" not in written.text
