"""The shipped model, and a user's own in its place."""

import json
import os
import subprocess
import sys

import pytest

from benchmarks.reader_cases import run_cases
from data_prep.errors import InputError
from data_prep.export_format import SHIPPED_MODEL
from finetune.train import train
from smallprint.read.documents import parse_document
from smallprint.read.reader import Reader
from smallprint.read.reading import quoted

PROMISE = "We do not sell your location."
POLICY = f"""Privacy Policy

When you open an account, we collect your name, email address and phone number.

We share your credit card number with Stripe, our payment processor, in order to complete your order.

{PROMISE}

Our advertising partners use cookies and web beacons to track you across websites and show you targeted ads.

We retain your personal information for no longer than 12 months. It is encrypted with TLS in transit.
"""


def read(reader, *paragraphs):
    return reader.read(parse_document("\n\n".join([POLICY, *paragraphs]), "policy"))


def words(reading, finding):
    return [reading["segments"][finding["segment"]]["text"][start:end] for start, end in finding["spans"]]


def test_the_hard_cases_hold_their_floor(reader):
    result = run_cases(reader)
    assert result["passed"] >= 55, result["failed"]


def test_each_flow_has_its_sentence_recipients_purposes_and_words(reader):
    reading = read(reader)
    found = {(each["practice"], each["data_type"]): each for each in reading["statements"]}
    assert quoted(reading, found["not_sold", "location"]) == PROMISE
    assert "location" not in reading["shared"] + reading["collected"] + reading["denied"]
    card, cookies = found["shared", "financial"], found["shared", "cookies"]
    assert (card["recipients"], card["names"], card["purposes"]) == (
        ["service_providers"],
        ["Stripe"],
        ["basic_service"],
    )
    assert words(reading, card) == ["credit card number"]
    assert (cookies["recipients"], cookies["purposes"]) == (["advertisers"], ["advertising"])
    topics = {each["topic"]: words(reading, each) for each in reading["disclosures"]}
    assert "12 months" in topics["retention_period"][0] and "encryption" in topics


def test_answers_cite_their_segments_and_silence_is_shown(reader):
    reading = read(reader)
    answers = reading["answers"]
    assert all(answers[name]["value"] for name in ("collection", "ad_tracking", "limited_retention", "encryption"))
    assert ["TLS" in reading["segments"][number]["text"] for number in answers["encryption"]["evidence"]] == [True]
    assert answers["profiling"] == {"value": False, "stated": False, "evidence": [], "best": None}


@pytest.mark.parametrize(
    "paragraph",
    [
        "We share your IP address with analytics providers. We never share your health data with anyone.",
        "We never share your health data, but we do share your IP address with analytics providers.",
        "We share your IP address with analytics providers, though never your health data.",
        "We never share:\n- your health data\n- your date of birth\n\nWe share your IP address with our partners.",
    ],
)
def test_sharing_and_a_denial_side_by_side(reader, paragraph):
    reading = read(reader, paragraph)
    assert "health" in reading["denied"] and "health" not in reading["shared"]
    assert "ip_and_device_ids" in reading["shared"] and "ip_and_device_ids" not in reading["denied"]


@pytest.mark.parametrize(
    "text",
    [
        "What We Never Collect\n- your age\n- your location",
        "We do not collect any of the following.\n- your age\n- your location",
        "We no longer collect your age. We do not access your location.",
        "We do not\ncollect your age or your location.",
        "We do not collect your age or your location, but we do collect your IP address.",
        "Category\tCollected\nAge\tNo\nLocation\tNO\nIP address\tYes",
    ],
)
def test_what_is_said_not_to_be_collected_is_not_collected(reader, text):
    reading = read(reader, text)
    assert reading["not_collected"] == ["location", "demographic"]
    assert {"location", "demographic"}.isdisjoint(reading["collected"])


@pytest.mark.parametrize(
    ("text", "grades"),
    [
        ("We collect your email address. We delete it when you unsubscribe. We never share it with anyone.", "A"),
        ("We collect your email address and your location. We sell your location to any buyer.", "DE"),
    ],
)
def test_a_short_policy_gets_the_grade_of_what_it_says(reader, text, grades):
    assert reader.read(parse_document(f"Privacy Policy\n\n{text}", "policy"))["grade"] in grades


def always(run, answer):
    """The run as a reader whose every label holds everywhere, or nowhere."""
    stored = {"format_version": 1, "thresholds": dict.fromkeys(run.spec.labels, 0 if answer else 2)}
    (run.adapter / "thresholds.json").write_text(json.dumps(stored))
    return Reader(run.folder)


def test_a_users_classifier_decides_its_own_labels(reader, quick_recipe):
    run = train(quick_recipe("bert", objective="classification", task="shared", attributes="financial"))
    yes, no = (read(always(run, answer))["segments"] for answer in (True, False))
    assert all("financial" in each["shared"] for each in yes) and not any("financial" in each["shared"] for each in no)
    assert yes[0]["collected"] == read(reader)["segments"][0]["collected"]
    with pytest.raises(InputError, match="is not a run"):
        Reader(run.folder / "data")


def test_a_users_label_is_not_taken_for_sharing_because_of_its_name(reader, quick_recipe, tmp_path):
    task = {
        "meaning": "collected",
        "prompts": {"text_first": "{text}"},
        "labels": [{"name": "location", "question": "?"}],
    }
    (tmp_path / "task.yaml").write_text(json.dumps(task))
    rows = [{"text": f"Text {number}", "labels": ["location"] if number % 2 else []} for number in range(20)]
    (tmp_path / "rows.jsonl").write_text("\n".join(map(json.dumps, rows)))
    own = {"task": tmp_path / "task.yaml", "dataset": tmp_path / "rows.jsonl", "attributes": "all"}
    reading = read(always(train(quick_recipe("bert", objective="classification", **own)), True))
    assert reading["statements"] == read(reader)["statements"]
    assert all(each["labels"] == ["location"] for each in reading["segments"])


def test_reading_needs_no_network_and_no_training_library(reader, tmp_path):
    command = [sys.executable, "-X", "importtime", "-m", "smallprint", "read", "--json"]
    # With its telemetry on, ONNX Runtime stores a device's identifier under the home folder.
    names = [name for name in os.environ if not name.startswith(("ORT_", "XDG_", "CI"))]
    variables = {name: os.environ[name] for name in names} | {"HOME": str(tmp_path)}
    result = subprocess.run(command, input=POLICY, capture_output=True, text=True, check=True, env=variables)
    assert not list(tmp_path.rglob("Microsoft"))
    assert json.loads(result.stdout)["statements"] == read(reader)["statements"]
    imported = {line.split()[-1] for line in result.stderr.splitlines()}
    assert "onnxruntime" in imported
    assert not {"torch", "transformers", "peft", "sklearn", "huggingface_hub"} & imported


def test_the_shipped_model_is_small_and_carries_its_terms():
    assert sum(file.stat().st_size for file in SHIPPED_MODEL.rglob("*")) < 40e6
    card = (SHIPPED_MODEL / "README.md").read_text(encoding="utf-8")
    assert all(words in card for words in ("model-labelled", "ODC-BY", "C3PA"))
