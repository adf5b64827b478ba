"""W&B's own client, against a stand-in for a self-hosted server."""

import os
from http.server import BaseHTTPRequestHandler

import pytest
import wandb
from loopback import serving

from finetune.recipe import load_recipe
from finetune.run import Run
from finetune.training.tracking import tracking


@pytest.fixture
def logged_in(tmp_path, monkeypatch):
    """As after `wandb login --host`, to a server that then refuses the key. Gives the requests that it has had."""
    requests = []

    class Refusing(BaseHTTPRequestHandler):
        def do_POST(self):
            requests.append(self.path)
            self.send_error(401)

        def log_message(self, *_):
            pass

    for name in [name for name in os.environ if name.startswith("WANDB_")]:
        monkeypatch.delenv(name)
    for name in ("WANDB_CONFIG_DIR", "WANDB_DATA_DIR", "WANDB_CACHE_DIR"):
        monkeypatch.setenv(name, str(tmp_path))
    monkeypatch.setenv("WANDB_ERROR_REPORTING", "false")
    monkeypatch.setenv("NETRC", str(tmp_path / "netrc"))
    with serving(Refusing) as address:
        (tmp_path / "settings").write_text(f"[default]\nbase_url = {address}\n")
        (tmp_path / "netrc").write_text(f"machine {address.removeprefix('http://')} login user password {'0' * 40}\n")
        wandb.teardown()  # wandb reads its settings once in a process.
        yield requests
        wandb.teardown()


def log_a_step(folder):
    (folder / "run.json").write_text('{"format_version": 1, "id": "abc"}')
    with tracking(Run(folder), load_recipe("demo", ["report_to=wandb"])) as tracker:
        tracker.log({"loss": 1.0}, 1)
    return list(folder.glob("wandb/offline-run-*/*.wandb"))


def test_the_host_that_was_logged_in_to_is_tried_and_its_refusal_leaves_an_offline_log(logged_in, tmp_path):
    (offline,) = log_a_step(tmp_path)
    assert "/graphql" in logged_in and b"loss" in offline.read_bytes()


def test_wandb_offline_is_obeyed(logged_in, tmp_path):
    with (tmp_path / "settings").open("a") as settings:
        settings.write("mode = offline\n")
    assert log_a_step(tmp_path) and not logged_in


def test_training_goes_on_where_wandb_cannot_start_at_all(logged_in, tmp_path, monkeypatch, caplog):
    monkeypatch.setenv("WANDB_PROJECT", "no/such:name")
    assert not log_a_step(tmp_path)
    assert "without W&B" in caplog.text
