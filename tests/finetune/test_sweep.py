import json
import math
import os
import shlex
import shutil
import signal
import statistics
import subprocess
from html.parser import HTMLParser
from pathlib import Path
from random import Random
from unittest.mock import Mock

import pytest
import yaml
from filelock import FileLock
from hypothesis import given
from hypothesis import strategies as st
from rich.console import Console

from data_prep.errors import InputError
from data_prep.training_record import TrainingRecord
from finetune.display.charts import linear_axis, setting_axis
from finetune.recipe import load_recipe, prepare_data
from finetune.spec import ModelSpec
from finetune.sweep import print_trials, run_sweep, runner
from finetune.sweep.definition import Parameter, read_definition
from finetune.sweep.planning import SHIPPED_SWEEPS, plan_sweep
from finetune.train import train

BEST = "validation/best_macro_f1"
RANDOM_RATE = {"learning_rate": {"distribution": "log_uniform_values", "min": "1e-5", "max": "1e-2"}}


@pytest.fixture
def sweep_file(tmp_path):
    def write(ranks=(4, 8), **changes):
        written = {
            "method": "grid",
            "metric": {"name": BEST, "goal": "maximize"},
            "parameters": {"lora_r": {"values": list(ranks)}},
            "command": ["no-such-launcher", "${program}", "recipes/smollm2_sample.yaml", "${args_no_hyphens}"],
        }
        (tmp_path / "sweep.yaml").write_text(yaml.safe_dump(written | changes))
        return str(tmp_path / "sweep.yaml")

    return write


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


@pytest.fixture
def tiny(overrides):
    return [each for each in overrides(attributes="cookies") if not each.startswith("output_dir=")]


@pytest.fixture
def trained(monkeypatch):
    """The ranks trained, by a stand-in whose F1 is a hundredth of the rank and which fails at rank 13."""
    ranks = []

    def pretend(sweep, trial):
        ranks.append(rank := trial.recipe.lora_r)
        if rank == 13:
            return "<script>[bold]unlucky"
        data = prepare_data(trial.recipe)
        trial.run.create(trial.recipe, data, ModelSpec.of(trial.recipe, data), TrainingRecord(), processes=1)
        trial.run.adapter.mkdir()
        scores = {BEST: rank / 100, "validation/macro_f1": rank / 100, "validation/macro_average_precision": 0.5}
        history = [{"epoch": 0.5, "loss": 2.0}, {"epoch": 1, "loss": 1.0}, {"epoch": 1, **scores}]
        (trial.run.folder / "history.json").write_text(json.dumps(history))

    monkeypatch.setattr(runner, "train_in_child", pretend)
    return ranks


def stored_trials(out):
    return json.loads((out / "sweep.json").read_text())["trials"]


def test_real_trials_outlive_a_kill_and_an_interrupt_then_resume(sweep_file, tiny, out, monkeypatch):
    file, settings, children = sweep_file(), [*tiny, "save_steps=1", "max_steps=12"], []

    class Sabotaged(subprocess.Popen):
        """The first trial is killed at once. The second gets Ctrl-C when it has a checkpoint."""

        def __init__(self, *args, **kwargs):
            super().__init__(*args, **kwargs)
            children.append(self)
            if len(children) == 1:
                self.kill()
            else:
                self.stderr = Mock(wraps=self.stderr, read=lambda size, read=self.stderr.read: watch(read(size)))

    def watch(chunk):
        if list(out.glob("trials/*/history.json")):
            signal.raise_signal(signal.SIGINT)
        return chunk

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(runner, "subprocess", Mock(Popen=Sabotaged, PIPE=subprocess.PIPE))
        run_sweep(file, settings, out)
    killed, interrupted = stored_trials(out)
    assert (killed["status"], interrupted["status"]) == ("failed", "unfinished")
    assert "memory" in killed["failure"]
    assert children[1].returncode is not None
    log = out / "trials" / f"{interrupted['name']}.log"
    assert b" 0/12" in log.read_bytes()
    log.unlink()

    sweep = run_sweep(sweep_file([8]), settings, out)
    (resumed,) = sweep.ranked
    assert (resumed.name, resumed.run.recipe.lora_r, resumed.last("step")) == (interrupted["name"], 8, 12)
    assert b" 0/12" not in log.read_bytes()
    assert "1 of 1 trials scored" in sweep.dashboard.read_text()


def test_a_sweep_whose_every_trial_fails_gives_the_trainers_reason(sweep_file, tiny, out):
    # The trainer refuses a folder that holds other files, and does so before it imports torch.
    (trial,) = plan_sweep(sweep_file([4]), tiny, out).trials
    (trial.run.folder / "other files").mkdir(parents=True)
    (out / "sweep.json").write_text('{"format_version": 1}')
    with pytest.raises(InputError, match=rf"every trial failed.*{trial.name} already exists"):
        run_sweep(sweep_file([4]), tiny, out)


def test_a_second_call_trains_only_what_is_new_or_failed(sweep_file, trained, out):
    run_sweep(sweep_file([4, 13, 8]), out=out)
    run_sweep(sweep_file([16, 8, 13, 4, 4]), ["logging_steps=1"], out)
    assert trained == [4, 13, 8, 16, 13]
    standings = [(each["rank"], each["values"]["lora_r"], each["score"]) for each in stored_trials(out)]
    assert standings == [(1, 16, 0.16), (2, 8, 0.08), (3, 4, 0.04), (None, 13, None)]


def test_a_changed_setting_or_data_set_is_a_new_trial(sweep_file, trained, out, small_data, tmp_path):
    rows = Path(shutil.copy(small_data, tmp_path))
    settings = [f"dataset={rows}"]
    run_sweep(sweep_file([4]), settings, out)
    run_sweep(sweep_file([4]), [*settings, "seed=1"], out)
    rows.write_text(rows.read_text().replace(" the ", " a "))
    run_sweep(sweep_file([4]), settings, out)
    assert trained == [4, 4, 4]


def test_minimising_stops_at_the_target(sweep_file, trained, out):
    sweep = run_sweep(sweep_file([8, 4, 2], metric={"name": BEST, "target": 0.05}), out=out)
    assert trained == [8, 4]
    assert [trial.recipe.lora_r for trial in sweep.ranked] == [4, 8]


@pytest.mark.parametrize(
    ("changes", "settings", "message"),
    [
        ({"method": "bayes"}, [], "bayes` needs W&B's server"),
        ({"early_terminate": {"type": "hyperband"}}, [], "early_terminate` needs W&B's server"),
        ({"method": "random"}, [], "needs run_cap"),
        ({"runcap": 3}, [], "did you mean 'run_cap'"),
        ({"ranks": [4, 0]}, [], "trial lora_r=0"),
        ({"ranks": []}, [], "values is empty"),
        ({"parameters": {"lora_rank": {"value": 4}}}, [], "did you mean 'lora_r'"),
        ({"parameters": {"seed": {"min": 0, "max": 10**30}}}, [], "limit of 1000"),
        ({"parameters": RANDOM_RATE}, [], "a grid cannot cover learning_rate"),
        ({"metric": {"name": "test/macro_f1"}}, [], "unknown metric"),
        ({"command": ["python", "${program}", "demo", "${args}"]}, [], "command must end"),
        ({"parameters": {"bf16": {"values": [True, False]}}}, [], "vary dtype"),
        ({}, ["lora_r=2"], "varies lora_r"),
        ({}, ["seed=[1,2]"], "a trial has one seed"),
        ({}, ["output_dir=elsewhere"], "leave out output_dir"),
    ],
)
def test_mistakes_are_refused_before_anything_trains(sweep_file, trained, out, changes, settings, message):
    with pytest.raises(InputError, match=message):
        run_sweep(sweep_file(**changes), settings, out)
    assert not trained and not out.exists()


def test_a_folder_that_is_not_ours_to_write_is_refused(sweep_file, trained, out, tmp_path):
    with pytest.raises(InputError, match="is not a sweep"):
        run_sweep(sweep_file(), out=tmp_path)
    run_sweep(sweep_file(), out=out)
    with FileLock(out / ".lock"), pytest.raises(InputError, match="another process"):
        run_sweep(sweep_file(), out=out)
    (out / "sweep.json").write_text('{"format_version": 2}')
    with pytest.raises(InputError, match="format version 2"):
        run_sweep(sweep_file(), out=out)


def test_a_higher_count_extends_the_same_draws_up_to_the_cap(sweep_file):
    file = sweep_file(method="random", parameters=RANDOM_RATE, run_cap=5)
    few, many = ([trial.name for trial in plan_sweep(file, count=count).trials] for count in (3, 9))
    assert many[:3] == few and len(set(many)) == 5


@pytest.mark.parametrize(
    ("written", "quartiles"),
    [
        ({"min": 1, "max": 3}, [1, 2, 3]),
        ({"min": 1.0, "max": 3.0}, [1.5, 2, 2.5]),
        ({"values": [1, 9], "probabilities": [0.9, 0.1]}, [1, 1, 1]),
        ({"distribution": "q_uniform", "min": 0, "max": 40, "q": 8}, [8, None, 32]),
        ({"distribution": "log_uniform_values", "min": 1, "max": 16}, [2, 4, 8]),
        ({"distribution": "log_uniform", "min": 0, "max": math.log(16)}, [2, 4, 8]),
        ({"distribution": "inv_log_uniform", "min": 0, "max": math.log(16)}, [1 / 8, 1 / 4, 1 / 2]),
        ({"distribution": "normal", "mu": 10, "sigma": 4}, [7.3, 10, 12.7]),
        ({"distribution": "log_normal"}, [0.509, 1, 1.963]),
        ({"distribution": "beta", "a": 2, "b": 1}, [0.5, 0.707, 0.866]),
    ],
)
def test_draws_follow_their_distribution(written, quartiles):
    parameter, random = Parameter(**written), Random(0)
    measured = statistics.quantiles(parameter.draw(random) for _ in range(20_000))
    for found, expected in zip(measured, quartiles, strict=True):
        assert expected is None or found == pytest.approx(expected, rel=0.04)


def test_the_charts_describe_each_trial_by_its_rank(sweep_file, trained, out):
    page = run_sweep(sweep_file([10, 20, 40, 80, 5, 6, 7, 8, 1]), out=out).dashboard.read_text()
    assert "lora_r (log)" in page and "Rank 9: lora_r 1<" in page
    assert "At the end: Rank 1: lora_r 80, 0.800. Rank 2: lora_r 40, 0.400." in page


@given(st.lists(st.floats(1e-7, 1e4), min_size=1, max_size=20))
def test_an_axis_holds_all_its_values_in_order_with_a_few_ticks(values):
    for axis in (linear_axis("", values), setting_axis("", values, str)):
        places = list(map(axis.place, sorted(values)))
        assert places == sorted(places) and places[0] > -1e-5 and places[-1] < 1 + 1e-5
        assert len(axis.ticks) <= 8


def test_the_dashboard_says_which_way_is_best_and_how_to_train_that_again(sweep_file, trained, out):
    parameters = {"lora_r": {"values": [8, 4]}, "learning_rate": {"value": 0.000123456789}}
    sweep = run_sweep(sweep_file(metric={"name": BEST}, parameters=parameters), ["attributes=cookies"], out)
    best, page = sweep.ranked[0], sweep.dashboard.read_text()
    assert f"the lowest {BEST}" in page and str(best.run.folder) in page and best.command in page
    _, _, name, *overrides = shlex.split(best.command)
    again = load_recipe(name, overrides)
    own = {"output_dir", "resume_from_checkpoint"}
    assert again.lora_r == 4 and again.model_dump(exclude=own) == best.recipe.model_dump(exclude=own)


def test_what_users_wrote_stays_text(sweep_file, trained, out):
    sweep = run_sweep(sweep_file([4, 13], name="<img src=x>[/red]", description="<iframe>"), out=out)
    page, tags, texts = HTMLParser(), set(), []
    page.handle_starttag, page.handle_data = lambda tag, _: tags.add(tag), texts.append
    page.feed(sweep.dashboard.read_text())
    assert "svg" in tags and not tags & {"script", "img", "iframe", "link"}
    console = Console(record=True, width=80)
    print_trials(sweep, console)
    for shown in ("".join(texts), console.export_text()):
        assert "<img src=x>[/red]" in shown and "<script>[bold]unlucky" in shown


@pytest.fixture
def as_agent(monkeypatch, tmp_path):
    """Have wandb's agent start a trial, and return the command. Its variables stay set."""
    from wandb import wandb_agent
    from wandb.sdk.launch.sweeps.utils import load_sweep_config

    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(os, "environ", {**os.environ, "WANDB_SWEEP_ID": "sweep1", "WANDB_PROJECT": "smallprint"})
    monkeypatch.setattr(wandb_agent, "AgentProcess", started := Mock())

    def start(path, values, run_id):
        config = load_sweep_config(str(path))
        agent = Mock(_sweep_command=config["command"], _function=None, _in_jupyter=False, _run_processes={})
        args = {key: {"value": value} for key, value in values.items()}
        wandb_agent.Agent._command_run(agent, {"run_id": run_id, "program": config["program"], "args": args})
        return started.call_args.kwargs["command"]

    return start


@pytest.mark.parametrize("path", sorted(SHIPPED_SWEEPS.glob("*.yaml")), ids=lambda path: path.stem)
def test_the_recipe_loader_takes_what_wandbs_agent_sends(path, as_agent):
    definition = read_definition(path)
    assert (definition.metric.name, definition.metric.goal) == (BEST, "maximize")
    for number, values in enumerate(definition.points()):
        command = as_agent(path, values, f"run{number}")
        assert command == ["accelerate", "launch", "finetune/train.py", *definition.arguments(values)]
        recipe = load_recipe(command[3], command[4:])
        assert recipe.model_dump(include=set(values)) == values
        assert recipe.output_dir.endswith(f"-sweep-sweep1/run{number}")


def test_an_agents_trial_logs_under_the_agents_id(as_agent, tiny):
    import wandb

    command = as_agent(SHIPPED_SWEEPS / "smollm2_demo.yaml", {"lora_r": 4}, "run7")
    wandb.teardown()  # wandb reads its variables once in a process.
    try:
        run = train(load_recipe(command[3], [*command[4:], *tiny, "report_to=wandb"]))
    finally:
        wandb.teardown()
    (logged,) = run.folder.glob("wandb/offline-run-*/run-run7.wandb")
    assert BEST.encode() in logged.read_bytes() and b"sweep1" in logged.read_bytes()
