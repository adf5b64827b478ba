"""Too little memory, a full disk, a second writer and a hub out of reach each give one line and lose nothing."""

import os
import resource
import subprocess
import sys
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from threading import Thread
from unittest.mock import patch

import pytest
import torch
from huggingface_hub import constants
from transformers import AutoModelForCausalLM

from data_prep.errors import InputError
from data_prep.files import staged_folder
from finetune.internals.quantisation import QuantisedExperts
from finetune.merge import merge
from finetune.models.loading import load_weights
from finetune.train import train
from finetune.training import checkpoints


def test_a_second_writer_is_refused_and_the_first_keeps_its_work(tmp_path):
    with staged_folder(tmp_path / "out") as first:
        (first / "work").touch()
        with pytest.raises(InputError, match="another process"), staged_folder(tmp_path / "out"):
            pass
    assert sorted(tmp_path.rglob("*")) == [tmp_path / "out", tmp_path / "out/work"]


def test_an_empty_folder_is_filled_without_renaming_onto_it(tmp_path, monkeypatch):
    def as_on_windows(source, target, stock=os.rename):
        if Path(target).is_dir():
            raise PermissionError
        stock(source, target)

    for name in ("rename", "replace"):
        monkeypatch.setattr(os, name, as_on_windows)
    (tmp_path / "out").mkdir()
    with staged_folder(tmp_path / "out") as staging:
        (staging / "work").touch()
    assert (tmp_path / "out/work").exists()


@contextmanager
def files_limited_to(size):
    """The kernel fails a longer write as it fails one to a full disk."""
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, before[1]))
    try:
        # A module that is first imported now would leave truncated bytecode behind.
        with patch.object(sys, "dont_write_bytecode", True):
            yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


def test_a_full_disk_is_named_and_the_run_goes_on_once_there_is_room(quick_recipe, tmp_path):
    recipe = quick_recipe(resume_from_checkpoint=True, attributes="cookies")
    # Too little for the adapter, which safetensors writes, and then for the optimiser, which torch does.
    for size in (60_000, 150_000):
        with files_limited_to(size), pytest.raises(InputError, match=f"cannot write {tmp_path}/run/checkpoint-2: "):
            train(recipe)
        assert checkpoints.saved_steps(tmp_path / "run") == []
    run = train(recipe)
    with files_limited_to(60_000), pytest.raises(InputError, match=f"cannot write {tmp_path}/run/merged: "):
        merge(run)
    assert not list(run.folder.glob("*merged*"))


def raise_as_cuda_does(*_):
    raise torch.OutOfMemoryError("CUDA out of memory. Tried to allocate 1.75 GiB.")


@pytest.mark.parametrize(
    ("allocate", "place"), [(raise_as_cuda_does, "the GPU"), (lambda *_: torch.empty(2**58), "this machine")]
)
def test_running_out_of_memory_while_quantising_is_one_line(tiny_model, monkeypatch, allocate, place):
    monkeypatch.setattr(QuantisedExperts, "fill", allocate)
    with pytest.raises(InputError, match=f"{place} ran out of memory loading {tiny_model('mixtral')}"):
        load_weights(AutoModelForCausalLM, tiny_model("mixtral"), None, torch.bfloat16, in_4bit=True)


@pytest.mark.parametrize("index", [None, '{"weight_map": {"lm_head.weight": "model-1.safetensors"}}'])
def test_offline_a_download_that_is_missing_is_called_so(quick_recipe, tiny_model, tmp_path, monkeypatch, index):
    snapshot = tmp_path / "models--example--llama/snapshots" / ("0" * 40)
    snapshot.mkdir(parents=True)
    for file in Path(tiny_model("llama")).glob("*.j*"):
        (snapshot / file.name).symlink_to(file)
    if index:
        (snapshot / "model.safetensors.index.json").write_text(index)
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path))
    with pytest.raises(InputError, match=r"example/llama: model\S*\.safetensors is not downloaded"):
        train(quick_recipe(model_name_or_path="example/llama", model_revision=snapshot.name))


# What importing bitsandbytes does on a CPU with AVX-512.
ASK_FOR_A_KERNEL = """
import finetune, kernels
kernels.get_kernel("kernels-community/quantization-bitsandbytes", version=1, backend="cpu")
"""


def test_no_kernel_is_fetched_from_the_hub(tiny_model):
    assert not load_weights(AutoModelForCausalLM, tiny_model("llama"), None, torch.float32).use_kernels
    asked = []

    class Hub(BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append(self.path)
            self.send_error(404)

    with HTTPServer(("127.0.0.1", 0), Hub) as hub:
        Thread(target=hub.serve_forever, daemon=True).start()
        variables = {name: value for name, value in os.environ.items() if "KERNELS" not in name}
        variables |= {"HF_HUB_OFFLINE": "0", "HF_ENDPOINT": f"http://127.0.0.1:{hub.server_port}"}
        result = subprocess.run([sys.executable, "-c", ASK_FOR_A_KERNEL], env=variables, capture_output=True, text=True)
        hub.shutdown()
    assert [path for path in asked if "kernels" in path] == [] and "load.py" in result.stderr
