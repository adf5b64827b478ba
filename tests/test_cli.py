"""The commands as users run them, also from an installed wheel."""

import json
import os
import subprocess
import sys
import sysconfig
import zipfile
from http.server import BaseHTTPRequestHandler
from pathlib import Path

import pytest
from loopback import serving
from typer.testing import CliRunner

from smallprint.cli import app

ROOT = Path(__file__).parent.parent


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
def test_bad_input_is_one_line(tmp_path, arguments, message):
    result = smallprint(*arguments, folder=tmp_path)
    assert (result.returncode, result.stdout, result.stderr.count("\n")) == (1, "", 1)
    assert message in result.stderr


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


def test_help_does_not_import_torch(tmp_path):
    result = smallprint("--help", folder=tmp_path, PYTHONPROFILEIMPORTTIME="1")
    assert "evaluate" in result.stdout and "typer" in result.stderr and "torch" not in result.stderr


def test_a_terminal_without_unicode_still_gets_the_summary(reader, tmp_path):
    result = smallprint("read", ROOT / "docs/example-policy.html", folder=tmp_path, PYTHONIOENCODING="ascii")
    assert result.returncode == 0 and "Grade C" in result.stdout


def test_the_wheel_works_outside_the_checkout(tiny_model, reader, tmp_path):
    pip = [sys.executable, "-m", "pip", "-q"]
    subprocess.run([sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path], cwd=ROOT, check=True)
    subprocess.run([*pip, "install", "--no-deps", "--target", tmp_path / "site", *tmp_path.glob("*.whl")], check=True)
    script = f"""
from smallprint.cli import app
train = "train demo model_name_or_path={tiny_model("bert")} max_steps=1 report_to=none"
read = "read {ROOT}/docs/example-policy.html --html read.html"
for command in (train, "evaluate checkpoints/demo", read, "extension extension.zip"):
    app(command.split(), standalone_mode=False)
"""
    # -S skips the editable install, so only the wheel can supply the project.
    path = os.pathsep.join([str(tmp_path / "site"), sysconfig.get_path("purelib")])
    subprocess.run(
        [sys.executable, "-S", "-c", script], cwd=tmp_path, env=os.environ | {"PYTHONPATH": path}, check=True
    )
    assert "denial" in (tmp_path / "checkpoints/demo/report.html").read_text()
    assert "Grade C" in (tmp_path / "read.html").read_text()
    assert "manifest.json" in zipfile.ZipFile(tmp_path / "extension.zip").namelist()
