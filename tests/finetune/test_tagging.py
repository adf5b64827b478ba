import json
import random
from itertools import pairwise, product

import numpy as np
import pytest
import torch
from reviewing import exported, submitted, tasks_in
from transformers import AutoTokenizer

from data_prep.errors import InputError
from data_prep.prepare import load_corpus
from data_prep.rows import label_matrix
from finetune.evaluation.cases import PhraseCases, Scored
from finetune.evaluation.metrics import summarise
from finetune.evaluation.runs import evaluate
from finetune.evaluation.thresholds import high_recall_threshold
from finetune.merge import merge
from finetune.models.span_head import TaggingTokenizer, likely_phrases, log_likelihood
from finetune.phrases import Candidate, candidates, without_overlaps
from finetune.predict import predict
from finetune.recipe import load_recipe
from finetune.scoring import tuned_scorer
from finetune.train import train
from smallprint.teaching.outputs import write_for_review, write_for_student
from smallprint.teaching.teachers import local_teacher
from smallprint.teaching.texts import SourceText

LABELS = ["collect", "share", "not_collect", "not_share"]


def markings(length):
    """Every set of phrases that do not overlap."""
    for tags in product("OBI", repeat=length):
        if all(tag != "I" or before != "O" for before, tag in pairwise(("O", *tags))):
            ends = [last for last in range(length) if tags[last] != "O" and tags[last + 1 : last + 2] != ("I",)]
            yield list(zip([first for first in range(length) if tags[first] == "B"], ends, strict=True))


@pytest.mark.parametrize("seed", range(3))
def test_probabilities_are_those_of_counting_every_marking(seed):
    potentials = torch.randn(1, 7, 2, 3, generator=torch.Generator().manual_seed(seed), dtype=torch.float64)
    # A control token, five words, and padding.
    offsets = torch.tensor([[(0, 0), *((2 * word, 2 * word + 1) for word in range(5)), (0, 0)]])
    expected, total = {}, 0
    for phrases in markings(5):
        marks = torch.zeros_like(potentials)
        for first, last in phrases:
            marks[0, first + 1, :, 0] = marks[0, first + 1 : last + 2, :, 1] = marks[0, last + 1, :, 2] = 1
        probability = float(log_likelihood(potentials, offsets, marks)[0, 0].exp())
        total += probability
        for first, last in phrases:
            expected[first + 1, last + 1] = expected.get((first + 1, last + 1), 0) + probability
    found = {(first, last): p for _, first, last, _, p in likely_phrases(potentials, offsets)}
    assert total == pytest.approx(1)
    assert found == pytest.approx({place: p for place, p in expected.items() if p >= 0.02})


def test_labels_overlap_but_one_label_does_not():
    found = [Candidate(0, 0, 9, 0, 0.6), Candidate(0, 5, 9, 0, 0.3), Candidate(0, 5, 9, 1, 0.2)]
    assert candidates(without_overlaps(found)) == [found[0], found[2]]


@pytest.mark.parametrize("family", ["bert", "roberta"])
def test_every_word_of_a_long_text_is_whole_in_some_window(tiny_model, family):
    tokenizer = AutoTokenizer.from_pretrained(tiny_model(family))
    text = f"we share data {tokenizer.all_special_tokens[0]} " * 40
    windows = TaggingTokenizer(tokenizer.backend_tokenizer, 32)(0, text)
    assert len(windows) > 3 and max(len(window.tokens) for window in windows) == 32
    for start in range(0, len(text), len(text) // 40):
        assert any(start + 3 in window.whole and start + 8 in window.whole for window in windows)
    assert not {token for window in windows for token in window.tokens[1:-1]} & {tokenizer.all_special_ids[0]}


def test_only_an_exact_span_with_its_label_counts():
    spans = [{"start": 0, "end": 4, "label": "collect"}, {"start": 4, "end": 10, "label": "share"}]
    rows = [{"policy_id": None, "segment_id": 0, "text": "name email age", "labels": [], "spans": spans}]
    proposed = np.array([[0, 0, 3, 0, 0.9], [0, 5, 10, 1, 0.9], [0, 5, 10, 0, 0.9], [0, 11, 14, 1, 0.1]])
    cases, decided = PhraseCases(LABELS).decide(rows, {"tuned": Scored(LABELS, proposed, np.full(len(LABELS), 0.5))})
    summary = summarise(label_matrix(cases, LABELS), decided["tuned"], LABELS)
    assert summary["micro_f1"] == pytest.approx(2 * 1 / (3 + 2))


def test_the_threshold_gives_up_a_little_f1_for_recall():
    truth = np.array([True] * 200 + [False, False, True] + [False] * 50)[:, None]
    scores = np.linspace(0.9, 0.1, len(truth))[:, None]
    assert (scores >= high_recall_threshold(truth, scores))[truth].all()
    assert (scores >= high_recall_threshold(truth, scores)).sum() < 206


@pytest.fixture(scope="module")
def tagged_rows(tmp_path_factory):
    draw, lines = random.Random(0), []
    for number in range(150):
        verbs = draw.choice([["collect"], ["share"], ["collect", "share"], []])
        opening = f"We {' and '.join(verbs) or 'like'} "
        phrase = draw.choice(["your location", "cookies", "your email address"])
        spans = [{"start": len(opening), "end": len(opening + phrase), "label": verb} for verb in verbs]
        lines.append(
            json.dumps({"policy_id": number % 15, "text": f"{opening}{phrase} here.", "labels": verbs, "spans": spans})
        )
    path = tmp_path_factory.mktemp("tagged") / "rows.jsonl"
    path.write_text("\n".join(lines))
    return path


def test_a_tagger_learns_overlapping_phrases_and_survives_the_merge(overrides, tagged_rows, tmp_path):
    changes = {"dataset": tagged_rows, "task": "phrases", "max_steps": 70, "learning_rate": 1e-2, "eval_steps": 70}
    run = train(load_recipe("read_phrases", overrides("bert", negative_share=1, **changes)))
    texts = [row["text"] for row in run.data.splits["validation"]]
    np.testing.assert_allclose(tuned_scorer(run.adapter)(texts), tuned_scorer(merge(run))(texts), atol=1e-3)
    systems = evaluate(run)["systems"]
    assert systems["tuned"]["micro_f1"] > 0.9 and systems["tfidf"]["micro_f1"] > 0.5 and "base" in systems

    text = "We collect and share your location here."
    both, empty = predict(run.folder, [{"text": text}, {"text": ""}])
    found = {(text[each["start"] : each["end"]], each["label"]) for each in both["phrases"]}
    assert found == {("your location", "collect"), ("your location", "share")}
    assert (both["predicted"], empty["phrases"]) == (["collect", "share"], [])

    teacher, texts = local_teacher(str(run.folder)), [SourceText("shop", [text])]
    write_for_student(tmp_path, teacher, texts)
    write_for_review(tmp_path, teacher, texts)
    export = exported(tmp_path / "export.json", map(submitted, tasks_in(tmp_path)))
    for source in (tmp_path, export):
        (row,), _ = load_corpus(str(source), LABELS)
        assert {(text[span["start"] : span["end"]], span["label"]) for span in row["spans"]} == found


def test_tagging_needs_spans(quick_recipe):
    with pytest.raises(InputError, match="no training row has one"):
        train(quick_recipe("bert", objective="tagging"))
