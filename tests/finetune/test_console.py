import logging
import os
import signal
import sys
from importlib.metadata import version

import pytest

from finetune.console import user_facing
from smallprint.cli import main

pytestmark = pytest.mark.usefixtures("restored_loggers")


def exit_code(monkeypatch, *arguments):
    monkeypatch.setattr(sys, "argv", ["smallprint", *arguments])
    with pytest.raises(SystemExit) as stop:
        main()
    return stop.value.code


def test_version(monkeypatch, capsys):
    assert exit_code(monkeypatch, "--version") == 0
    assert capsys.readouterr().out == f"smallprint {version('smallprint')}\n"


def test_ctrl_c_in_a_command_says_so(monkeypatch, capsys):
    monkeypatch.setattr("finetune.recipe.load_recipe", lambda *_: os.kill(os.getpid(), signal.SIGINT))
    assert exit_code(monkeypatch, "train", "demo") == 130
    assert capsys.readouterr().err == "Interrupted.\n"


def test_a_files_name_puts_no_terminal_code_in_a_log_or_an_error(tmp_path, capsys):
    file = tmp_path / "a\x1b]0;b\x07\x9bc"
    with pytest.raises(SystemExit) as stop, user_facing():
        logging.getLogger("finetune.train").info("Reading %s", file)
        file.read_text()
    for line in (stop.value.code, capsys.readouterr().err.removesuffix("\n")):
        assert line.isprintable() and "a ]0;b" in line
