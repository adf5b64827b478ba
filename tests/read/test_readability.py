import pytest
from hypothesis import given
from hypothesis import strategies as st

from smallprint.read.readability import readability, syllables
from smallprint.read.sentences import sentence_spans


@pytest.mark.parametrize(
    "sentences",
    [
        ["We share data, e.g. Google gets your IP address.", "Really?", "Yes!"],
        ["Acme Inc. (the Company) follows U.S. Federal law at www.site.com.", "It may change."],
        ["This is run by Acme, Inc.", "We store data in the U.S.", "You may object."],
        ["1. We collect names.", "2. We sell them."],
        ["You may: a. Ask for a copy; b. Object."],
        ["You must be 13.", "Children may not join."],
        ['We call it "Usage Data."', "iOS sends it."],
        ["See Art. 6 GDPR, or write to Dr. Lee at P.O. Box 7."],
        ["We follow the EU-U.S. DPF (and the Swiss-U.S. DPF)."],
        ["Yahoo! Mail is covered."],
    ],
)
def test_sentences(sentences):
    text = "  ".join(sentences)
    assert [text[start:end] for start, end in sentence_spans(text)] == sentences


def test_a_line_break_ends_a_sentence():
    assert sentence_spans(" We collect, e.g.\r\n\nnames ") == [(1, 17), (20, 25)]


@given(st.text(st.sampled_from(' \n.?!"()aeUS1\u2028\xa0')))
def test_sentences_hold_every_word_once(text):
    sentences = [text[start:end] for start, end in sentence_spans(text)]
    assert [word for sentence in sentences for word in sentence.split()] == text.split()
    assert all(sentence.splitlines() == [sentence.strip()] for sentence in sentences)


@pytest.mark.parametrize(
    ("count", "words"),
    [
        (1, "the we share shared shares use used while don't 2024"),
        (2, "cookies table tables purpose unique solely prior using"),
        (3, "privacy services collected policies media third-party enabled period"),
        (4, "information advertising affiliates security"),
    ],
)
def test_syllables(count, words):
    assert {word: syllables(word) for word in words.split()} == dict.fromkeys(words.split(), count)


def test_scores_follow_their_formulas():
    # 10 words in 2 sentences, with 43 letters and 15 syllables; 2 words have three or more.
    assert readability(["We keep your information safe.", "Our policy is not long."]) == {
        "words": 10,
        "sentences": 2,
        "minutes": 0.0,
        "ari": 1.3,
        "coleman_liau": 3.6,
        "flesch_kincaid": 4.1,
        "flesch_reading_ease": 74.9,
        "gunning_fog": 10.0,
        "smog": 8.8,
    }


def test_reading_time_is_at_250_words_a_minute():
    assert readability(["We keep your data safe."] * 125)["minutes"] == 2.5


def test_a_repeated_introduction_is_read_once():
    parts = ["Sharing\nIt varies. We share:\nnames", "Sharing\nWe share:\nphotos | videos"]
    assert readability(parts) == readability(["Sharing\nIt varies. We share:\nnames\nphotos videos"])


@pytest.mark.parametrize("segments", [[], [""], ["- | -"]])
def test_no_words_score_zero(segments):
    assert set(readability(segments).values()) == {0}
