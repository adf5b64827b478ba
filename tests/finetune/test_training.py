"""Runs: accumulation, several processes, interruptions, the best checkpoint and W&B."""

import json
import os
import shutil
import signal
import socket
import subprocess
import sys
from pathlib import Path
from unittest.mock import patch

import pytest
import torch
from accelerate import Accelerator
from safetensors.torch import load_file
from transformers import Trainer

from data_prep.errors import InputError
from finetune.recipe import load_recipe
from finetune.run import Run, finished_runs
from finetune.spec import load_thresholds
from finetune.train import train
from finetune.training import checkpoints

ROOT = Path(__file__).parents[2]
DTYPES = ["float32", "bfloat16"]


def weights(folder):
    return load_file(Path(folder) / "adapter_model.safetensors")


def logged(run, key):
    return [entry[key] for entry in run.history if key in entry]


def assert_same_training(run, reference):
    if run.recipe.dtype == "bfloat16":
        return assert_alike_training(run, reference)
    for key in ("loss", "grad_norm", "validation/macro_average_precision"):
        assert logged(run, key) == pytest.approx(logged(reference, key), rel=1e-3)
    ours, theirs = (
        {key: value for file in each.trained.glob("*.safetensors") for key, value in load_file(file).items()}
        for each in (run, reference)
    )
    torch.testing.assert_close(ours, theirs, atol=5e-5, rtol=0)
    thresholds = [load_thresholds(each.trained, run.spec.labels) for each in (run, reference)]
    assert thresholds[0] == pytest.approx(thresholds[1], abs=1e-4)


def assert_alike_training(run, reference):
    """In bf16 other batch shapes round otherwise, and Adam gives the noise in a tiny gradient a whole step."""
    assert logged(run, "loss") == pytest.approx(logged(reference, "loss"), rel=0.01)
    assert logged(run, "grad_norm") == pytest.approx(logged(reference, "grad_norm"), rel=0.1)
    assert {each.dtype for each in weights(run.adapter).values()} == {torch.float32}
    updates = [
        torch.cat([weight.flatten() for name, weight in weights(each.adapter).items() if "lora_B" in name])
        for each in (run, reference)
    ]
    assert torch.cosine_similarity(*updates, dim=0) > 0.95


@pytest.mark.parametrize("dtype", DTYPES)
@pytest.mark.parametrize("objective", ["completion", "classification"])
def test_accumulation_gives_the_update_of_one_large_batch(quick_recipe, tmp_path, objective, dtype):
    common = {"objective": objective, "logging_steps": 1, "max_steps": 3, "dtype": dtype, "attributes": "cookies"}
    whole = train(quick_recipe(per_device_train_batch_size=8, output_dir=tmp_path / "whole", **common))
    parts = train(quick_recipe(per_device_train_batch_size=2, gradient_accumulation_steps=4, **common))
    assert_same_training(parts, whole)


@pytest.mark.parametrize(("family", "objective"), [("llama", "completion"), ("bert", "classification")])
@pytest.mark.parametrize("use_peft", [False, True], ids=["whole", "adapter-on-our-own-base"])
def test_fp32_weights_train_in_mixed_precision_where_bf16_is_fast(quick_recipe, tmp_path, family, objective, use_peft):
    common = {"objective": objective, "logging_steps": 1, "max_steps": 3, "use_peft": use_peft}
    if use_peft:
        earlier = quick_recipe(family, **common | {"use_peft": False, "output_dir": tmp_path / "earlier"})
        common["model_name_or_path"] = train(earlier).folder
    with patch("finetune.models.hardware.cpu_dtype", return_value=torch.bfloat16):
        mixed, exact = (
            train(quick_recipe(family, dtype=dtype, output_dir=tmp_path / dtype, **common))
            for dtype in ("auto", "float32")
        )
    assert logged(mixed, "loss") != logged(exact, "loss")
    assert logged(mixed, "loss") == pytest.approx(logged(exact, "loss"), rel=0.01)
    saved = [each for file in mixed.trained.glob("*.safetensors") for each in load_file(file).values()]
    assert {each.dtype for each in saved} == {torch.float32}
    assert mixed.spec.dtype == "float32"


def launch(config, mixed_precision, script, *arguments):
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    options = [f"--config_file={ROOT / config}", "--main_process_ip=127.0.0.1", f"--main_process_port={port}"]
    options.append(f"--mixed_precision={mixed_precision}")
    command = [sys.executable, "-m", "accelerate.commands.launch", *options, ROOT / script, *arguments]
    subprocess.run(command, check=True, timeout=600)


QLORA = {"family": "mixtral", "load_in_4bit": True}
HEADED = {"family": "qwen2", "objective": "classification"}
# A sharded head does not start from the labels' definitions, and nor does any head with one label.
ONE_LABEL = {"objective": "classification", "attributes": "cookies"}
BF16 = {"dtype": "bfloat16", "attributes": "cookies"}


@pytest.mark.parametrize(
    ("config", "mixed_precision", "cases"),
    [
        ("accelerate_config.yaml", "bf16", [QLORA]),
        ("accelerate_config.yaml", "fp16", [HEADED, HEADED | BF16 | {"seed": "[0,1]"}, QLORA | BF16]),
        (
            "accelerate_fsdp.yaml",
            "bf16",
            [
                QLORA,
                QLORA | BF16,
                ONE_LABEL,
                ONE_LABEL | BF16,
                QLORA | ONE_LABEL | BF16,
                ONE_LABEL | {"use_peft": False},
            ],
        ),
    ],
    ids=["ddp-script", "ddp", "fsdp"],
)
def test_two_processes_train_as_one_in_the_recipes_dtype(overrides, tmp_path, config, mixed_precision, cases):
    """`mixed_precision` is what a user's own accelerate configuration may say. It must change nothing."""

    def arguments(name, batch_size):
        common = {"logging_steps": 1, "max_steps": 3, "activation_checkpointing": True}
        return [
            [
                "smollm2_sample",
                *overrides(
                    output_dir=tmp_path / f"{name}-{number}", per_device_train_batch_size=batch_size, **common, **case
                ),
            ]
            for number, case in enumerate(cases)
        ]

    if len(cases) == 1:
        launch(config, mixed_precision, "finetune/train.py", *arguments("two", 4)[0])
    else:
        launch(config, mixed_precision, "tests/support/launched_runs.py", json.dumps(arguments("two", 4)))
    for number, (name, *changes) in enumerate(arguments("alone", 8)):
        run = finished_runs(tmp_path / f"two-{number}")[-1]
        assert run.manifest["processes"] == 2
        assert_same_training(run, train(load_recipe(name, [*changes, f"seed={run.recipe.seed}"])))


# It is killed in the second save, with the adapter written and the optimiser not.
KILLED_WHILE_SAVING = """
import os, signal, sys, transformers
from finetune.train import main

stock = transformers.Trainer._save_optimizer_and_scheduler
def save(self, folder):
    if self.state.global_step == 4:
        os.kill(os.getpid(), signal.SIGKILL)
    stock(self, folder)
transformers.Trainer._save_optimizer_and_scheduler = save
main(sys.argv[1:])
"""


def kill_while_saving(arguments):
    command = [sys.executable, "-c", KILLED_WHILE_SAVING, "smollm2_sample", *arguments]
    assert subprocess.run(command, timeout=300).returncode == -signal.SIGKILL


def press_ctrl_c_while_saving(arguments):
    def save(self, folder, stock=Trainer._save_optimizer_and_scheduler):
        if self.state.global_step == 4:
            signal.raise_signal(signal.SIGINT)
        stock(self, folder)

    with patch.object(Trainer, "_save_optimizer_and_scheduler", save), pytest.raises(KeyboardInterrupt):
        train(load_recipe("smollm2_sample", arguments))


@pytest.mark.parametrize(
    ("stop", "family", "objective", "dtype"),
    [
        (kill_while_saving, "llama", "completion", "float32"),
        (press_ctrl_c_while_saving, "bert", "classification", "bfloat16"),
    ],
)
def test_a_run_stopped_while_saving_resumes_to_the_same_weights(overrides, tmp_path, stop, family, objective, dtype):
    common = {"max_steps": 7, "save_steps": 2, "lora_dropout": 0.1, "gradient_accumulation_steps": 2}
    arguments = overrides(family, objective=objective, eval_steps=7, dtype=dtype, **common)
    stop(arguments)
    assert checkpoints.saved_steps(tmp_path / "run") == [2]

    resumed = train(load_recipe("smollm2_sample", [*arguments, "resume_from_checkpoint=true"]))
    unbroken = train(load_recipe("smollm2_sample", [*arguments, f"output_dir={tmp_path / 'unbroken'}"]))
    torch.testing.assert_close(weights(resumed.adapter), weights(unbroken.adapter), atol=0, rtol=0)


def test_batches_are_not_moved_to_the_accelerators_device(quick_recipe, monkeypatch):
    prepare = Accelerator.prepare_data_loader

    def as_on_another_device(*args, **kwargs):
        loader = prepare(*args, **kwargs)
        assert loader.device == torch.device("cpu")
        loader.device = torch.device("meta")
        return loader

    monkeypatch.setattr(Accelerator, "prepare_data_loader", as_on_another_device)
    assert train(quick_recipe("bert", objective="classification")).is_finished


def test_an_existing_run_is_neither_overwritten_nor_resumed_with_changes(quick_recipe, small_data, tmp_path):
    run = train(quick_recipe())
    written = (run.adapter / "adapter_model.safetensors").stat().st_mtime_ns
    with pytest.raises(InputError, match="already exists"):
        train(quick_recipe())
    with pytest.raises(InputError, match=r"learning_rate was .*, not 0\.1"):
        train(quick_recipe(resume_from_checkpoint=True, learning_rate=0.1))
    (tmp_path / "edited.jsonl").write_text(Path(small_data).read_text().replace("cookie ", "biscuit "))
    with pytest.raises(InputError, match="the data has changed"):
        train(quick_recipe(resume_from_checkpoint=True, dataset=tmp_path / "edited.jsonl"))
    train(quick_recipe(resume_from_checkpoint=True))
    assert (run.adapter / "adapter_model.safetensors").stat().st_mtime_ns == written


def test_a_base_that_could_not_be_merged_is_not_trained(quick_recipe, tiny_model, tmp_path):
    base = shutil.copytree(tiny_model("llama"), tmp_path / "base")
    torch.save(load_file(base / "model.safetensors"), base / "pytorch_model.bin")
    (base / "model.safetensors").unlink()
    with pytest.raises(InputError, match="no safetensors weights"):
        train(quick_recipe(model_name_or_path=base))


def test_a_run_cannot_be_trained_twice_at_once(tmp_path):
    with Run(tmp_path).locked(), pytest.raises(InputError, match="another process"), Run(tmp_path).locked():
        pass


def test_the_best_checkpoint_becomes_the_adapter(quick_recipe, tmp_path):
    # Which step is best at this learning rate depends on the CPU's rounding.
    settings = {"max_steps": 8, "eval_steps": 1, "learning_rate": 0.05, "lr_scheduler_type": "constant"}
    for seed in range(8):
        run = train(quick_recipe(seed=seed, output_dir=tmp_path / str(seed), **settings))
        scores = list(
            zip(*(logged(run, f"validation/macro_{key}") for key in ("f1", "average_precision")), strict=True)
        )
        if (best := 1 + scores.index(max(scores))) < 8:
            break
    assert best < 8, "choose settings under which the last step is not the best"
    assert checkpoints.saved_steps(run.folder) == [best, 8]
    torch.testing.assert_close(weights(run.adapter), weights(run.folder / f"checkpoint-{best}"), atol=0, rtol=0)


@pytest.mark.parametrize("family", ["smollm2", "mixtral"])
def test_qlora_lowers_the_loss_in_bf16(quick_recipe, family):
    recipe = quick_recipe(family, load_in_4bit=True, dtype="bfloat16", max_steps=8, eval_steps=4, learning_rate=5e-3)
    run = train(recipe)
    first, last = logged(run, "loss")
    assert last < first - 0.5
    assert {each.dtype for each in weights(run.adapter).values()} == {torch.float32}


def test_no_positives_is_refused_before_a_model_is_looked_for(quick_recipe, tmp_path):
    rows = [{"text": f"Text {number}", "labels": []} for number in range(10)]
    (tmp_path / "none.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
    with pytest.raises(InputError, match="train split has no positives"):
        train(quick_recipe(dataset=tmp_path / "none.jsonl", task="shared", model_name_or_path="nobody/nothing"))
    assert not (tmp_path / "run").exists()


@pytest.mark.parametrize(
    ("family", "changes", "message"),
    [("bert", {}, "not a causal language model"), ("llama", {"lora_target_modules": "qproj"}, "did you mean 'q_proj'")],
)
def test_a_recipe_that_does_not_suit_its_model_is_refused(quick_recipe, tmp_path, family, changes, message):
    with pytest.raises(InputError, match=message):
        train(quick_recipe(family, **changes))
    assert not (tmp_path / "run").exists()


@pytest.mark.parametrize("with_text", [False, True])
def test_wandb_logs_offline_without_a_key_and_text_only_if_asked(quick_recipe, monkeypatch, tmp_path, with_text):
    import wandb

    for name in [name for name in os.environ if name.startswith("WANDB_")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("NETRC", str(tmp_path / "no-netrc"))
    monkeypatch.setenv("WANDB_BASE_URL", "http://127.0.0.1:1")
    for name in ("WANDB_DATA_DIR", "WANDB_CACHE_DIR"):
        monkeypatch.setenv(name, str(tmp_path / "run" / "wandb"))
    run = train(quick_recipe(report_to="wandb", log_policy_text=with_text))
    wandb.teardown()
    (offline,) = run.folder.glob("wandb/offline-run-*")
    assert list(offline.rglob("mistakes*.table.json"))
    stored = b"".join(file.read_bytes() for file in (run.folder / "wandb").rglob("*") if file.is_file())
    for key in ("loss", "learning_rate", "lora_alpha", "validation/cookies/recall", "validation/best_macro_f1"):
        assert key.encode() in stored
    texts = [row["text"][:40].encode() for rows in run.data.splits.values() for row in rows]
    assert any(text in stored for text in texts) == with_text


def test_no_module_shadows_a_library_when_train_runs_as_a_script():
    from importlib.metadata import packages_distributions

    ours = {path.stem for path in (ROOT / "finetune").iterdir()} - {"__init__", "__pycache__"}
    assert not ours & {*sys.stdlib_module_names, *packages_distributions(), "evaluate"}
