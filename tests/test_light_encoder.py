"""The light encoder gives the scores of transformers and PEFT, on the shipped models themselves."""

import shutil

import numpy as np
import pytest
import torch

from data_prep.files import read_json, write_json
from finetune.scoring import tuned_scorer
from smallprint.read.reader import SHIPPED_MODELS
from smallprint.read.sentences import sentence_spans
from smallprint.read.shipped import SentenceClassifier, Tagger

TEXTS = [
    "We collect your e-mail address and phone number. Advertisers may receive your location.",
    "Thanks!",
    "We never share [SEP] health data with anyone. " * 3,
]


@pytest.fixture
def in_fp32(reader, tmp_path):
    def copy(name):
        folder = shutil.copytree(SHIPPED_MODELS / name, tmp_path / name)
        write_json(folder / "smallprint.json", read_json(folder / "smallprint.json") | {"dtype": "float32"})
        return folder

    return copy


def test_the_classifier_matches_and_finds_each_labels_sentence(in_fp32):
    folder, texts = in_fp32("practices"), TEXTS[:2]
    scores = SentenceClassifier(folder, torch.float32)(texts, [sentence_spans(text) for text in texts])
    np.testing.assert_allclose([each[0] for each in scores], tuned_scorer(folder)(texts), atol=1e-3)
    labels = read_json(folder / "smallprint.json")["labels"]
    assert [scores[0][1:, labels.index(label)].argmax() for label in ("collected:contact", "location")] == [0, 1]


def test_the_tagger_matches(in_fp32):
    folder = in_fp32("phrases")
    light, general = (
        each[each[:, -1] > 0.1] for each in (Tagger(folder, torch.float32)(TEXTS), tuned_scorer(folder)(TEXTS))
    )
    assert len(light) > 2
    np.testing.assert_allclose(light, general, atol=1e-3)
