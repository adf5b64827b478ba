import os
import signal
import subprocess
import sys
from functools import cache

import pytest
from hypothesis import settings

from data_prep.errors import InputError

# Tests run the same everywhere: on one CPU thread, with no key and no corpus folder but their own.
os.environ |= {"CUDA_VISIBLE_DEVICES": "", "OMP_NUM_THREADS": "1", "HF_HUB_OFFLINE": "1", "WANDB_MODE": "offline"}
# A shell starts its background jobs with Ctrl-C ignored, and some tests press it.
signal.signal(signal.SIGINT, signal.default_int_handler)
settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=30, database=None)
settings.load_profile("seeded")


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

    return lambda family="llama", **changes: load_recipe("demo", overrides(family, **changes))


@pytest.fixture(scope="session")
def reader():
    """The shipped models. Their base is fetched once, by another process, since this one is kept off the network."""
    from smallprint.read.reader import Reader

    try:
        (shared := Reader()).load()
    except InputError:
        script = "from smallprint.read.reader import Reader; Reader().load()"
        subprocess.run([sys.executable, "-c", script], env=os.environ | {"HF_HUB_OFFLINE": "0"}, check=True)
    return shared
