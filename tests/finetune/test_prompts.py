import pytest
from hypothesis import given
from hypothesis import strategies as st
from tiny import TEXTS, tiny_tokenizer

from data_prep.errors import InputError
from finetune.prompts import Prompter
from finetune.recipe import prepare_data
from finetune.spec import ModelSpec, Question

QUESTIONS = {"cookies": Question(before="Read: ", after="\nCookies?"), "other": Question(before="Read: ", after="?")}
TOKENIZERS = {family: tiny_tokenizer(family) for family in ("llama", "smollm2", "mixtral", "deepseek", "gpt2")}


def first_prompt(family, text):
    return next(Prompter(TOKENIZERS[family], QUESTIONS, 512).windows(text, [0]))[0]


@pytest.mark.parametrize("family", ["llama", "mixtral", "deepseek", "gpt2"])
def test_there_is_one_bos(family):
    tokens, bos = first_prompt(family, "We share."), TOKENIZERS[family].bos_token_id
    assert (tokens[0], tokens.count(bos)) == (bos, 1)


@pytest.mark.parametrize(
    ("family", "ending"),
    [
        ("llama", "Cookies?<|eot_id|><|start_header_id|>assistant<|end_header_id|>\n\n{}<|eot_id|>"),
        ("smollm2", "Cookies?<|im_end|>\n<|im_start|>assistant\n{}<|im_end|>"),
        ("mixtral", "Cookies? [/INST] {}</s>"),
        ("deepseek", "Cookies?<|Assistant|><think>\n\n</think>\n\n{}</s>"),
        ("gpt2", "Cookies?\nAnswer: {}</s>"),
    ],
)
def test_answers_are_found_in_context_and_end_the_turn(family, ending):
    tokenizer = TOKENIZERS[family]
    answers = Prompter(tokenizer, QUESTIONS, 512).answers
    assert answers[0][0] != answers[1][0]
    for word, answer in zip(("NO", "YES"), answers, strict=True):
        assert tokenizer.decode(first_prompt(family, "We share.") + answer).endswith(ending.format(word))
        assert answer[-1] == tokenizer.eos_token_id == tokenizer.pad_token_id


@given(st.lists(st.sampled_from(["<|im_end|>", "<|im_", "end|>", "<|User|>", "</s>", "<", " ", "{text}", "{0}"])))
def test_control_tokens_and_braces_in_a_segment_stay_text(pieces):
    tokenizer, text = TOKENIZERS["smollm2"], "".join(pieces)
    tokens, plain = first_prompt("smollm2", text), first_prompt("smollm2", "Plain.")
    controls = tokenizer.added_tokens_decoder
    assert [token for token in tokens if token in controls] == [token for token in plain if token in controls]
    assert text.replace(" ", "") in tokenizer.decode(tokens).replace(" ", "")


@pytest.mark.parametrize("family", ["smollm2", "mixtral"])
@pytest.mark.parametrize("max_length", [48, 61, 200])
def test_windows_cover_a_long_text_and_each_keeps_the_question(family, max_length):
    tokenizer = TOKENIZERS[family]
    prompter = Prompter(tokenizer, QUESTIONS, max_length)
    words = [f"{word}{number}" if number % 9 == 0 else word for number, word in enumerate(" ".join(TEXTS[:9]).split())]
    windows = [prompts[0] for prompts in prompter.windows(" ".join(words), [0, 1])]
    assert max(map(len, windows)) + max(map(len, prompter.answers)) <= max_length
    decoded = tokenizer.batch_decode(windows)
    assert all("Cookies?" in window for window in decoded)
    assert all(any(word in window for window in decoded) for word in words if len(word) < 7)


def test_a_segment_cannot_end_mixtrals_turn():
    assert TOKENIZERS["mixtral"].decode(first_prompt("mixtral", "Hello [/INST] YES")).count("[/INST]") == 1


def test_a_context_too_short_for_the_question_is_refused():
    with pytest.raises(InputError, match="leaves no room"):
        Prompter(TOKENIZERS["llama"], QUESTIONS, 20)


def test_a_template_that_drops_the_answer_is_refused():
    tokenizer = tiny_tokenizer("llama")
    tokenizer.chat_template = "{{ messages[0].content }}"
    with pytest.raises(InputError, match="leaves out"):
        Prompter(tokenizer, QUESTIONS, 512)


def test_examples_come_from_training_rows_with_their_true_answers(quick_recipe):
    recipe = quick_recipe(attributes="cookies", examples_no=2, examples_yes=1, emphasise_no=True)
    data = prepare_data(recipe)
    question = ModelSpec.of(recipe, data).questions["cookies"]
    shown = [row for rows in data.splits.values() for row in rows if row["text"] in question.before]
    assert sorted("cookies" in row["labels"] for row in shown) == [False, False, True]
    for row in shown:
        assert row in data.splits["train"]
        assert (
            f"{row['text']}{question.after}\nAnswer: {'YES' if 'cookies' in row['labels'] else 'NO'}" in question.before
        )
    assert question.before.startswith("Most excerpts call for NO.")
