"""`smallprint read` and `diff` with the shipped models, on model-written policies."""

import json
import subprocess
import sys
from functools import partial
from http.server import SimpleHTTPRequestHandler

import pytest
from loopback import serving
from smallprint.read.questions import grade, points
from tosdr_stand_in import ToSDR
from typer.testing import CliRunner

from data_prep.errors import InputError
from finetune.train import train
from smallprint.cli import app
from smallprint.read.documents import parse_document
from smallprint.read.reader import SHIPPED_MODELS, Reader
from smallprint.read.reading import quoted as quote
from smallprint.read.tosdr import API_VARIABLE
from smallprint.read.vocabulary import QUESTIONS

PROMISE = "We do not sell your location."
POLICY = f"""Privacy Policy

When you open an account, we collect your name, email address and phone number.

We share your credit card number with our payment processor in order to complete your order.

{PROMISE}

Our advertising partners use cookies and web beacons to track you across websites and show you targeted ads.

We retain your personal information for no longer than 12 months. It is encrypted with TLS in transit.
"""


def run(*arguments, **options):
    return CliRunner().invoke(app, list(map(str, arguments)), **options)


def read(reader, *paragraphs):
    return reader.read(parse_document("\n\n".join([POLICY, *paragraphs]), "policy"))


@pytest.fixture
def policy(reader, tmp_path, monkeypatch):
    monkeypatch.setattr(Reader, "_inference", reader.load())
    (tmp_path / "policy.txt").write_text(POLICY)
    return tmp_path / "policy.txt"


def test_a_denial_is_not_sharing_and_purposes_tell_recipients_apart(reader):
    reading = read(reader)
    found = {(each["practice"], each["data_type"]): each for each in reading["statements"]}
    assert quote(reading, found["denied", "location"]) == PROMISE
    assert "location" not in reading["shared"] + reading["collected"] and "contact" in reading["collected"]
    assert "advertising" in found["shared", "cookies"]["purposes"]
    assert "advertising" not in found["shared", "financial"]["purposes"]
    phrases = {
        (segment["text"][each["start"] : each["end"]], each["label"])
        for segment in reading["segments"]
        for each in segment["phrases"]
    }
    assert ("email address", "collect") in phrases
    assert {label for words, label in phrases if "location" in words} == {"not_share"}
    assert not any("card" in words and label.startswith("not_") for words, label in phrases)


@pytest.mark.parametrize(
    "paragraph",
    [
        "We share your IP address with analytics providers. We never share your health data with anyone.",
        "We never share your health data, but we do share your IP address with analytics providers.",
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
        "Category\tCollected\nAge\tNo\nPrecise location\tNO\nIP address\tYes",
    ],
)
def test_what_is_said_not_to_be_collected_is_not_collected(reader, text):
    reading = read(reader, text)
    assert reading["not_collected"] == ["location", "demographic"]
    assert {"location", "demographic"}.isdisjoint(reading["collected"])


def test_a_table_answers_for_each_practice(reader):
    reading = read(reader, "Category\tCollected\tSold or shared\nHeart rate\tYes\tNo\nGender\tYes\tYes")
    assert {"health", "demographic"} <= set(reading["collected"]) and "demographic" in reading["shared"]
    assert "health" in reading["denied"] and "health" not in reading["shared"]


@pytest.mark.parametrize(
    ("sentence", "disclosed"),
    [
        ("We sell your personal information to advertisers, and you can opt out of this at any time.", True),
        ("We share your personal information with service providers and advertising partners.", True),
        ("We share your email address with Acme for targeted advertising.", True),
        ("We do not sell your phone number, but we do share it with our advertising partners.", True),
        ("We do not sell your personal information to advertisers.", False),
        ("We share no personal information with advertisers.", False),
        ("We share aggregate statistics with advertisers.", False),
    ],
)
def test_plain_words_settle_disclosure_to_advertisers(reader, sentence, disclosed):
    assert read(reader, sentence)["answers"]["ad_disclosure"]["value"] == disclosed


def test_a_heading_is_no_evidence(reader):
    reading = reader.read(parse_document("Privacy Policy\n\nWe collect your email address when you sign up.", "policy"))
    assert [each["data_type"] for each in reading["statements"]] == ["contact"]


def test_answers_cite_their_segments_and_silence_is_shown(reader):
    reading = read(reader)
    answers = reading["answers"]
    assert all(answers[name]["value"] for name in ("collection", "ad_tracking", "limited_retention", "encryption"))
    assert ["TLS" in reading["segments"][number]["text"] for number in answers["encryption"]["evidence"]] == [True]
    assert answers["profiling"] == {"value": False, "stated": False, "evidence": []}
    denied = read(reader, "We never combine your data with data from other sources.")["answers"]["profiling"]
    assert (denied["value"], denied["stated"]) == (False, True)


@pytest.mark.parametrize(
    ("yes", "expected"), [("000000", "A"), ("100000", "A"), ("110001", "B"), ("111001", "B"), ("111000", "C")]
)
def test_the_grade_is_privees(yes, expected):
    assert grade(points({name: {"value": bit == "1"} for name, bit in zip(QUESTIONS, yes, strict=True)})) == expected


def test_one_bad_file_does_not_stop_a_folder(policy, tmp_path):
    (tmp_path / "a-missing.html").write_text("<html><title>404</title><h1>Page not found</h1></html>")
    (tmp_path / "b-damaged.pdf").write_bytes(b"%PDF-1.7 cut off")
    result = run("read", tmp_path, "--json", "--html", tmp_path / "pages")
    assert [json.loads(line)["source"] for line in result.stdout.splitlines()] == [str(policy)]
    assert "2 of 3 could not be read" in str(result.exception)
    assert len(list((tmp_path / "pages").iterdir())) == 1


def test_a_file_a_pipe_and_a_url_read_alike(policy, monkeypatch):
    with serving(partial(SimpleHTTPRequestHandler, directory=policy.parent)) as address, serving(ToSDR) as crowd:
        monkeypatch.setenv(API_VARIABLE, crowd)
        ToSDR.asked.clear()
        fetched = json.loads(run("read", f"{address}/policy.txt", "--json").stdout)
        assert not ToSDR.asked
        mapped = ["--resolve", address.replace("http://", "*="), "--tosdr"]
        shown = run("read", "http://shop.example/policy.txt", *mapped).stdout
        limited = json.loads(run("read", "http://busy.example/policy.txt", *mapped, "--json").stdout)
    piped = json.loads(run("read", "--json", input=POLICY).stdout)
    assert fetched["segments"] == piped["segments"] == limited["segments"]
    assert limited["tosdr"]["status"] == "rate_limited"
    assert shown.index("Grade ") < shown.index("Example Shop: grade D")


def test_a_report_never_replaces_another_file(policy):
    assert "is not a smallprint report" in str(run("read", policy, "--html", policy).exception)
    assert policy.read_text() == POLICY
    assert [run("read", policy, "--html", policy.with_suffix(".html")).exit_code for _ in range(2)] == [0, 0]


def test_a_users_model_decides_its_own_labels(reader, quick_recipe):
    own = train(quick_recipe("bert", objective="classification", attributes="financial"))
    results = []
    for threshold in (0, 2):
        stored = {"format_version": 1, "thresholds": {"financial": threshold}}
        (own.adapter / "thresholds.json").write_text(json.dumps(stored))
        results.append(read(Reader(own.folder))["segments"])
    assert "financial" in results[0][-1]["shared"] and not any("financial" in each["shared"] for each in results[1])
    assert results[0][0]["collected"] == read(reader)["segments"][0]["collected"]
    with pytest.raises(InputError, match="is not a run"):
        Reader(own.folder / "data")


def test_reading_works_offline_and_without_the_training_libraries(reader, tmp_path):
    command = [sys.executable, "-X", "importtime", "-m", "smallprint", "read", "--json"]
    result = subprocess.run(command, input=POLICY, capture_output=True, text=True, check=True, cwd=tmp_path)
    assert json.loads(result.stdout)["grade"] == read(reader)["grade"]
    assert not {"transformers", "peft", "sklearn"} & {line.split()[-1] for line in result.stderr.splitlines()}


def test_the_shipped_models_are_small_and_carry_their_terms():
    assert sum(file.stat().st_size for file in SHIPPED_MODELS.rglob("*.*")) < 15e6
    for name in ("practices", "phrases"):
        card = (SHIPPED_MODELS / name / "README.md").read_text()
        assert "non-commercial" in card and "## Scores" in card
