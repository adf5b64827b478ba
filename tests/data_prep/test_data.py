"""Splits, sampling, and reading rows."""

import json
from collections import Counter
from itertools import islice

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from data_prep.errors import InputError
from data_prep.jsonl import MAX_LINE_CHARACTERS, read_rows
from data_prep.prepare import load_prepared, prepare
from data_prep.rows import label_matrix
from data_prep.sampling import Sampling, epochs
from data_prep.split import fold_splits, split_rows
from data_prep.tasks import load_task

LABELS = ["a", "b"]
ALL = load_task("shared").names


def make_rows(count, policies, seed=0):
    random = np.random.default_rng(seed)
    return [
        {
            "policy_id": f"p{index % policies}",
            "segment_id": index,
            "text": f"text {index}",
            "labels": [label for label, rate in zip(LABELS, (0.2, 0.05), strict=True) if random.random() < rate],
        }
        for index in range(count)
    ]


def ids(rows):
    return sorted(row["segment_id"] for row in rows)


def policies(rows):
    return {row["policy_id"] for row in rows}


@given(st.integers(3, 40), st.integers(0, 200), st.integers(0, 9))
def test_every_row_is_in_one_split_and_no_policy_in_two(policy_count, extra, seed):
    rows = make_rows(policy_count + extra, policy_count, seed)
    parts = split_rows(rows, LABELS, "policy", seed).values()
    assert ids(row for part in parts for row in part) == ids(rows)
    assert sum(len(policies(part)) for part in parts) == policy_count
    assert all(parts)


@pytest.mark.parametrize("by", ["policy", "segment"])
def test_splits_are_stratified_and_seeded(by):
    rows = make_rows(2000, 100)
    splits = split_rows(rows, LABELS, by, seed=1)
    for part, share in zip(splits.values(), (0.6, 0.2, 0.2), strict=True):
        assert len(part) == pytest.approx(2000 * share, abs=20)
        assert label_matrix(part, LABELS).sum(0) == pytest.approx(label_matrix(rows, LABELS).sum(0) * share, abs=2)
    assert splits == split_rows(rows, LABELS, by, seed=1) != split_rows(rows, LABELS, by, seed=2)


def test_folds_test_each_row_once_on_unseen_policies():
    rows = make_rows(300, 23)
    folds = fold_splits(rows, LABELS, 4, "policy", 0)
    assert ids(row for fold in folds for row in fold["test"]) == ids(rows)
    assert all(sum(len(policies(part)) for part in fold.values()) == 23 for fold in folds)


def test_too_few_policies_cannot_be_split():
    with pytest.raises(InputError, match="only 2"):
        split_rows(make_rows(50, 2), LABELS)


def answers(visits):
    return Counter((row, label) for row, labels in visits for label in labels)


@pytest.mark.parametrize("redraw", [False, True])
def test_downsampling_keeps_every_positive_and_a_share_of_each_labels_negatives(redraw):
    rows = make_rows(1000, 10)
    truth = label_matrix(rows, LABELS)
    first, second = islice(epochs(rows, LABELS, Sampling(weighted=False, redraw_negatives=redraw)), 2)
    counts = Counter((label, truth[row, label]) for row, label in answers(first).elements())
    for label in range(2):
        assert counts[label, True] == truth[:, label].sum()
        assert counts[label, False] == round(0.3 * (~truth[:, label]).sum())
    assert (answers(first) != answers(second)) == redraw
    assert len({row for row, _ in first}) == len(first)


def test_weighted_sampling_balances_each_label_with_replacement():
    rows = make_rows(4000, 10)
    truth = label_matrix(rows, LABELS)
    drawn, kept = (answers(next(epochs(rows, LABELS, Sampling(weighted=each)))) for each in (True, False))
    assert drawn.total() == kept.total() and set(drawn) < set(kept)
    counts = Counter((label, truth[row, label]) for row, label in drawn.elements())
    assert [count / drawn.total() for count in counts.values()] == pytest.approx([0.25] * 4, abs=0.03)


@pytest.mark.parametrize("doubt", [{"votes": {"collected:b": 1}}, {"soft_labels": {"b": 0.2}}])
def test_hard_negatives_have_their_own_share(doubt):
    rows = make_rows(400, 10)
    for number, row in enumerate(rows):
        row |= doubt if number < 100 else {"soft_labels": {"b": 0.05}}
    sampling = Sampling(negative_share=0.01, hard_negative_share=1, weighted=False)
    asked = {row for row, _ in next(epochs(rows, ["b"], sampling))}
    hard = {index for index, row in enumerate(rows) if index < 100 or row["labels"]}
    assert hard < asked and len(asked - hard) == round(0.01 * (400 - len(hard)))


def test_the_demos_corpus_keeps_the_split_that_its_figures_are_from():
    labels = ["collected", "shared", "denial"]
    data = prepare("contrasts", labels)
    assert data.split_by == "policy"
    positives = [label_matrix(rows, labels).sum(axis=0).tolist() for rows in data.splits.values()]
    assert positives == [[201, 256, 305], [67, 85, 104], [66, 85, 103]]
    texts = [{row["text"] for row in rows} for rows in data.splits.values()]
    assert len(set().union(*texts)) == sum(map(len, texts))


def test_prepared_data_reads_back_whole_and_is_not_overwritten(tmp_path):
    data = prepare("sample", ALL)
    data.save(tmp_path / "data")
    assert load_prepared(tmp_path / "data", ALL) == data
    with pytest.raises(InputError, match="already exists"):
        data.save(tmp_path / "data")


def test_a_prepared_folder_that_was_edited_to_share_a_policy_says_so(tmp_path):
    data = prepare("sample", ALL)
    data.splits["test"].append(data.splits["train"][0])
    data.save(tmp_path / "data")
    assert load_prepared(tmp_path / "data", ALL).split_by == "segment"


def test_data_from_a_later_release_is_refused(tmp_path):
    prepare("sample", ALL).save(tmp_path / "data")
    (tmp_path / "data" / "dataset.json").write_text('{"format_version": 2}')
    with pytest.raises(InputError, match="format version 2"):
        load_prepared(tmp_path / "data", ALL)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_rows_as_users_save_them_read_the_same(tmp_path, encoding):
    line = json.dumps({"Policy_ID": 7.0, "Text": "Café\u2028", "labels": ["Cookies "]}, ensure_ascii=False)
    (tmp_path / "rows.jsonl").write_bytes(f"\r\n{line}\r\n\r\n".encode(encoding))
    expected = {"policy_id": "7", "segment_id": 0, "text": "Café\u2028", "labels": ["cookies"]}
    assert read_rows(tmp_path / "rows.jsonl", ALL) == [expected]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        (b'{"text": "a", "labels": ["cookie"]}', "did you mean 'cookies'"),
        (b'{"text": "a"}', "labels: Field required"),
        (b'{"body": "a"}', 'needs "text"'),
        (b'{"text": "a", "lab', "expected JSON Lines"),
        (b'{"text": "caf\xe9"}', "save the file as UTF-8"),
        (b"[" * 100_000, "nested too deeply"),
        (b"x" * (MAX_LINE_CHARACTERS + 1), "longer than the limit"),
    ],
    ids=range(7),
)
def test_a_bad_line_is_named(tmp_path, line, message):
    (tmp_path / "rows.jsonl").write_bytes(b'{"text": "a", "labels": []}\n' + line)
    with pytest.raises(InputError, match=f"rows.jsonl, line 2: .*{message}"):
        read_rows(tmp_path / "rows.jsonl", ALL)
