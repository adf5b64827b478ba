import gc
import logging
import os
import shutil
import signal
from collections import Counter
from functools import cache
from pathlib import Path

import pytest
from hypothesis import settings

from data_prep.download import CORPORA_VARIABLE
from data_prep.errors import InputError

# Tests run the same everywhere: on one CPU thread, with no key and no corpus folder but their own.
os.environ |= {"CUDA_VISIBLE_DEVICES": "", "OMP_NUM_THREADS": "1", "HF_HUB_OFFLINE": "1", "WANDB_MODE": "offline"}
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
# A shell starts its background jobs with Ctrl-C ignored, and some tests press it.
signal.signal(signal.SIGINT, signal.default_int_handler)
settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=30, database=None)
settings.load_profile("seeded")


def fail_if_skipped_in_ci(report):
    if report.skipped and not hasattr(report, "wasxfail") and os.environ.get("CI") == "true":
        report.outcome, report.longrepr = "failed", f"CI may skip nothing. {report.longrepr[2]}"
    return report


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_runtest_makereport():
    return fail_if_skipped_in_ci((yield))


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_make_collect_report():
    return fail_if_skipped_in_ci((yield))


def pytest_collection_finish():
    # Loading a model collects garbage first, which would walk all of torch's and transformers' objects each time.
    gc.freeze()


def pytest_terminal_summary(terminalreporter):
    reasons = Counter(report.longrepr[2] for report in terminalreporter.stats.get("skipped", []))
    for reason, tests in reasons.most_common():
        terminalreporter.line(f"{tests} skipped: {reason.removeprefix('Skipped: ')}", yellow=True)


@pytest.fixture
def restored_loggers():
    """For a test that calls an entry point in this process, which gives our loggers a handler and a level."""
    loggers = map(logging.getLogger, ("data_prep", "finetune", "smallprint"))
    before = [(logger, logger.handlers, logger.level) for logger in loggers]
    yield
    for logger, handlers, level in before:
        logger.handlers = handlers
        logger.setLevel(level)


@pytest.fixture(scope="session")
def chromium_path():
    """The browser that `smallprint audit` would use."""
    from smallprint.audit.traffic.browser import find_chromium

    try:
        return find_chromium(os.environ.get("SMALLPRINT_BROWSER"))
    except InputError:
        pytest.skip("no browser. Install Chromium (`apt install chromium`), or set SMALLPRINT_BROWSER to its path.")


@pytest.fixture(scope="session")
def llama_server_path():
    return shutil.which("llama-server") or pytest.skip("no llama-server on PATH. Install llama.cpp from conda-forge.")


@pytest.fixture(scope="session")
def openssl_path():
    return shutil.which("openssl") or pytest.skip("no openssl on PATH. Install it (`apt install openssl`).")


@pytest.fixture(scope="session")
def corpora():
    """The path of a real corpus, by its name in the folder of corpora."""
    folder = os.environ.get(CORPORA_VARIABLE)

    def find(name):
        if not folder or not (path := Path(folder, name).expanduser()).exists():
            pytest.skip(f"no {name}. Download it (see docs/data.md), and set {CORPORA_VARIABLE} to its folder.")
        return path

    return find


@pytest.fixture(scope="session")
def tiny_model(tmp_path_factory):
    """The folder of a tiny model, by family."""
    from tiny import save_tiny_model

    @cache
    def folder(family):
        path = tmp_path_factory.mktemp(family)
        save_tiny_model(family, path)
        return str(path)

    return folder


@pytest.fixture(scope="session")
def small_data(tmp_path_factory):
    """Ten of the sample's policies."""
    from tiny import SAMPLE

    path = tmp_path_factory.mktemp("data") / "rows.jsonl"
    path.write_text("".join(SAMPLE.read_text().splitlines(keepends=True)[:120]))
    return str(path)


@pytest.fixture
def overrides(tiny_model, small_data, tmp_path):
    """Overrides that make any recipe a few steps on a tiny model."""

    def build(family="llama", **changes):
        values = {
            "model_name_or_path": tiny_model(family),
            "dataset": small_data,
            "task": "auto" if "dataset" in changes else "shared",
            "output_dir": tmp_path / "run",
            "dtype": "float32",
            "max_steps": 2,
            "lora_layer_share": 1,
            "report_to": "none",
        }
        return [f"{key}={value}" for key, value in (values | changes).items()]

    return build


@pytest.fixture
def quick_recipe(overrides):
    from finetune.recipe import load_recipe

    return lambda family="llama", **changes: load_recipe("smollm2_sample", overrides(family, **changes))


@pytest.fixture(scope="session")
def reader():
    from smallprint.read.reader import Reader

    return Reader()
