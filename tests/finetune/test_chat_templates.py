"""Publishers' chat templates, as TRL ships them: what is saved renders what was trained, on any day."""

import json
import shutil
from datetime import datetime, timedelta
from pathlib import Path

import pytest
import trl
from tiny import tiny_tokenizer
from transformers import AutoTokenizer
from transformers.utils import chat_template_utils

from finetune.chat_template import fix_template
from finetune.merge import merge
from finetune.predict import predict
from finetune.prompts import Prompter
from finetune.spec import SPEC_FILE, Question
from finetune.train import train

QUESTIONS = {"cookies": Question(before="", after=" Cookies?")}
CHAT = [{"role": "user", "content": "We share. Cookies?"}]
ROWS = [{"text": "Advertisers set cookies."}]


def published(name):
    return (Path(trl.__file__).parent / "chat_templates" / f"{name}.jinja").read_text(encoding="utf-8")


def set_clock(monkeypatch, moment):
    monkeypatch.setattr(chat_template_utils, "datetime", type("Clock", (), {"now": lambda: moment}))


@pytest.fixture(scope="module")
def tokenizer():
    return tiny_tokenizer("qwen3")


@pytest.mark.parametrize(
    ("name", "ending"),
    [
        ("qwen3", "assistant\n<think>\n\n</think>\n\n"),
        ("qwen3_5_think", "assistant\n<think>\n\n</think>\n\n"),
        ("qwen3_thinking_2507", "assistant\n<think>\n\n</think>\n\n"),
        ("deepseek_r1_distill", "<think>\n\n</think>\n\n"),
        ("smollm3", "assistant\n<think>\n\n</think>\n"),
        ("gptoss", "assistant<|channel|>final<|message|>"),
        ("llama3_2", "assistant<|end_header_id|>\n\n"),
        ("mistral_medium_3_5_v2", "[/INST]"),
        ("gemma3", "<start_of_turn>model\n"),
        (None, "Cookies?\nAnswer:"),
    ],
)
def test_a_server_renders_the_trained_prompt_on_any_day(tokenizer, monkeypatch, name, ending):
    tokenizer.chat_template = name and published(name)
    set_clock(monkeypatch, datetime(2031, 1, 1))
    prompter = Prompter(tokenizer, QUESTIONS, 4096)
    trained, saved = prompter.prompt("We share.", 0), tokenizer.chat_template
    set_clock(monkeypatch, datetime(2032, 2, 2))
    assert trained.endswith(ending) and "2031" not in trained
    for options in ({}, {"enable_thinking": True, "date_string": "02 Feb 2032"}):
        assert tokenizer.apply_chat_template(CHAT, add_generation_prompt=True, tokenize=False, **options) == trained
    again = Prompter(tokenizer, QUESTIONS, 4096)
    assert (tokenizer.chat_template, again.answers) == (saved, prompter.answers)


def test_a_template_that_needs_nothing_is_saved_as_it_came(tokenizer):
    tokenizer.chat_template = published("smollm2")
    fix_template(tokenizer)
    assert tokenizer.chat_template == published("smollm2")


@pytest.mark.parametrize("name", ["smollm3", "gptoss", "mistral_medium_3_5_v2"])
def test_a_model_trained_with_the_real_date_keeps_that_day(tokenizer, monkeypatch, name):
    tokenizer.chat_template = published(name)
    set_clock(monkeypatch, datetime.now() - timedelta(days=40))
    stored = tokenizer.apply_chat_template(CHAT, add_generation_prompt=True, tokenize=False, enable_thinking=False)
    monkeypatch.undo()
    assert Prompter(tokenizer, QUESTIONS, 4096, stored).prompt("We share.", 0).startswith(stored)


def test_a_run_scores_the_same_on_a_later_day_and_its_merge_serves_its_prompt(
    quick_recipe, tiny_model, tmp_path, monkeypatch
):
    base = shutil.copytree(tiny_model("qwen3"), tmp_path / "base")
    (base / "chat_template.jinja").write_text(published("smollm3"), encoding="utf-8")
    run = train(quick_recipe(model_name_or_path=base, attributes="cookies", max_steps=1))
    first = list(predict(run.adapter, ROWS))
    set_clock(monkeypatch, datetime.now() + timedelta(days=400))
    assert list(predict(run.adapter, ROWS)) == first

    merged = merge(run)
    spec = json.loads((merged / SPEC_FILE).read_text())
    question = spec["questions"]["cookies"]
    chat = [{"role": "user", "content": (question["before"] + "{text}" + question["after"]).strip()}]
    served = AutoTokenizer.from_pretrained(merged).apply_chat_template(chat, add_generation_prompt=True, tokenize=False)
    assert served == spec["rendered_prompt"]
