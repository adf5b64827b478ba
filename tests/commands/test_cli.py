"""The commands as users run them."""

import json
import os
import subprocess
import sys
from http.server import BaseHTTPRequestHandler
from pathlib import Path

import pytest
from loopback import serving
from typer.testing import CliRunner

from smallprint.cli import app, main

ROOT = Path(__file__).parents[2]


def smallprint(*arguments, folder, **variables):
    command = [sys.executable, "-m", "smallprint", *map(str, arguments)]
    return subprocess.run(command, cwd=folder, env=os.environ | variables, capture_output=True, text=True, timeout=300)


def output(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False).stdout


def test_the_pipeline_prints_results_alone(overrides, tmp_path):
    assert "cookies" in output("prepare", "sample", "--out", tmp_path / "data")
    changes = overrides(dataset=tmp_path / "data", attributes="cookies")
    planned = json.loads(output("plan", "smollm2_sample", *changes, "--json"))
    assert planned.keys() >= {"parameters", "trainable_parameters", "weights_gib", "peak_gib", "steps"}
    run = output("train", "smollm2_sample", *changes).strip()
    merged = output("merge", run, "--dtype", "float32").strip()
    assert "tfidf" in output("evaluate", run)
    figures = json.loads(output("evaluate", run, "--json"))["systems"]["base"]["attributes"]["cookies"]
    assert figures.keys() >= {"f1", "precision", "recall", "support"}
    rows = (tmp_path / "data/test.jsonl").read_text().splitlines()
    for row, line in zip(rows, output("predict", merged, tmp_path / "data/test.jsonl").splitlines(), strict=True):
        result = json.loads(line)
        assert result == json.loads(row) | {"scores": result["scores"], "predicted": result["predicted"]}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["train", "demo", "epochs=1"], "unknown key 'epochs'"),
        (["train", "dem"], "did you mean 'demo'"),
        (["prepare", "absent.jsonl", "--out", "data"], "no data set"),
        (["train", "categories.yaml"], "no file categories.yaml"),
        (["train", "a\x1b[2Jb"], "no file a [2Jb,"),
        (["evaluate", "."], "is not a run"),
        (["predict", ".", "rows.jsonl"], "is not a run"),
    ],
)
def test_bad_input_is_one_line(tmp_path, monkeypatch, capsys, restored_loggers, arguments, message):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "argv", ["smallprint", *arguments])
    with pytest.raises(SystemExit) as stop:
        main()
    assert message in stop.value.code and "\n" not in stop.value.code
    assert tuple(capsys.readouterr()) == ("", "")


def test_a_gated_model_is_one_line(tmp_path):
    class Gate(BaseHTTPRequestHandler):
        def do_HEAD(self):
            self.send_response(401)
            self.send_header("X-Error-Code", "GatedRepo")
            self.end_headers()

        do_GET = do_HEAD

    with serving(Gate) as address:
        hub = {"HF_ENDPOINT": address, "HF_HUB_OFFLINE": "0", "HF_HOME": str(tmp_path), "HF_TOKEN": ""}
        result = smallprint("train", "llama_cookies", "dataset=sample", folder=tmp_path, WANDB_MODE="", **hub)
    assert (result.returncode, result.stderr.count("\n")) == (1, 1)
    assert "is gated" in result.stderr and "HF_TOKEN" in result.stderr


def imported_by(result):
    """The modules that PYTHONPROFILEIMPORTTIME listed."""
    return {line.rpartition("|")[2].strip() for line in result.stderr.splitlines()}


def test_help_imports_no_model_and_no_parser(tmp_path):
    result = smallprint("--help", folder=tmp_path, PYTHONPROFILEIMPORTTIME="1")
    assert "evaluate" in result.stdout and imported_by(result) & {"typer", "numpy", "lxml", "yaml"} == {"typer"}


def test_a_summary_needs_neither_unicode_nor_the_libraries_of_other_options(tmp_path):
    variables = {"PYTHONIOENCODING": "ascii", "PYTHONPROFILEIMPORTTIME": "1"}
    result = smallprint("read", ROOT / "docs/example-policy.html", folder=tmp_path, **variables)
    assert result.returncode == 0 and "Grade C" in result.stdout
    unneeded = {"torch", "data_prep.readers", "httpx", "tldextract", "jinja2", "filelock"}
    assert imported_by(result) & {"onnxruntime", *unneeded} == {"onnxruntime"}
