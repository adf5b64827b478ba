"""What Label Studio, Prodigy, doccano and `datasets` export."""

import json

import pyarrow
import pyarrow.parquet
import pytest
from data_files import labels_of, save, segments_of, splits_of

from data_prep.errors import InputError

EMOJI = "🍪🍪 We sell your email."
EMAIL = {"start": 16, "end": 21, "label": "share"}


def region(start, end, text="email"):
    return {"start": start, "end": end, "text": text, "labels": ["share"]}


def annotation(cancelled=False, **controls):
    result = [{"from_name": name, "to_name": "text", "value": value} for name, value in controls.items()]
    return {"was_cancelled": cancelled, "result": result}


def save_tasks(path, *tasks):
    records = [
        {"id": number, "data": {"text": text, "policy": "shop"}, "annotations": annotations}
        for number, (text, annotations) in enumerate(tasks, start=1)
    ]
    path.write_text(json.dumps(records))
    return path


@pytest.mark.parametrize("export", ["full.json", "min.json", "flat.csv"])
def test_label_studios_exports_give_the_same_rows(tmp_path, export):
    both = {"choices": ["Ads", "Sale"]}
    if export == "full.json":
        first = annotation(topic=both, phrase=region(16, 21), note={"text": ["unsure"]})
        others = [annotation(topic={"choices": ["Sale"]}), annotation(cancelled=True, topic={"choices": ["Logs"]})]
        tasks = [(EMOJI, [first, *others]), ("Hello.", [annotation()]), ("Unread.", [])]
        path = save_tasks(tmp_path / export, *tasks, ("Skipped.", [annotation(cancelled=True)]))
    else:
        packed = json.dumps if export == "flat.csv" else lambda value: value
        grid = [
            ["text", "policy", "id", "topic", "phrase", "annotator", "annotation_id", "lead_time"],
            [EMOJI, "shop", 1, packed(both), packed([region(16, 21)]), 1, 1, 2.5],
            [EMOJI, "shop", 1, "Sale", None, 2, 2, 2.5],
            ["Hello.", "shop", 2, None, None, 1, 3, 1.0],
            ["Unread.", "shop", 3, None, None, None, None, None],
        ]
        path = save(tmp_path / export, grid)
    votes = {"Ads": 1, "Sale": 2, "share": 1}
    assert splits_of(path)["train"] == [
        {"policy_id": "shop", "segment_id": 1, "text": EMOJI, "labels": list(votes), "votes": votes, "spans": [EMAIL]},
        {"policy_id": "shop", "segment_id": 2, "text": "Hello.", "labels": [], "spans": []},
    ]


@pytest.mark.parametrize(
    ("text", "marked", "phrase"),
    [
        (EMOJI, region(16, 21), "email"),
        (EMOJI, region(18, 23), "email"),
        (EMOJI, region(18, 23, None), "email"),
        (EMOJI, region(15, 21, " email"), "email"),
        ("We sell\r\n\r\nyour email.", region(14, 19), "email"),
        ("We sell your\nemail.", region(8, 18, "your\\nemail"), "your\nemail"),
    ],
    ids=range(6),
)
def test_a_region_covers_its_words_however_its_offsets_count(tmp_path, text, marked, phrase):
    [row] = splits_of(save_tasks(tmp_path / "a.json", (text, [annotation(label=marked)])))["train"]
    assert [row["text"][span["start"] : span["end"]] for span in row["spans"]] == [phrase]


def test_a_region_that_is_not_in_its_text_is_refused(tmp_path):
    with pytest.raises(InputError, match="item 1: the region 'phone' is not at"):
        splits_of(save_tasks(tmp_path / "a.json", (EMOJI, [annotation(label=region(16, 21, "phone"))])))


def save_answers(tmp_path, *answers):
    """A task for each pair of answers, to the controls `ads` and `sale`."""
    annotations = [annotation(ads={"choices": [ads]}, sale={"choices": [sale]}) for ads, sale in answers]
    return save_tasks(tmp_path / "a.json", *((f"Text {n}.", [each]) for n, each in enumerate(annotations)))


@pytest.mark.parametrize(("yes", "no"), [("Yes", "No"), ("Present", "Absent")])
def test_a_control_that_asks_yes_or_no_is_a_label(tmp_path, caplog, yes, no):
    assert labels_of(save_answers(tmp_path, (yes, no), (no, yes), ("Unsure", no), (no, no))) == [["ads"], ["sale"], []]
    assert "'Unsure', which is neither yes nor no: 1" in caplog.text


def test_controls_that_share_unknown_answers_are_asked_about(tmp_path):
    path = save_answers(tmp_path, ("Said", "Silent"), ("Silent", "Said"), ("Said", "Said"))
    with pytest.raises(InputError, match="'ads', 'sale' all offer 'Said', 'Silent'"):
        labels_of(path)
    assert labels_of(path, labels=("ads",)) == [["Said"], ["Silent"], ["Said"]]


def save_lines(tmp_path, *records):
    (path := tmp_path / "a.jsonl").write_text("".join(json.dumps(record) + "\n" for record in records))
    return path


def test_prodigys_answers_say_whether_a_label_holds(tmp_path, caplog):
    tasks = [
        ("A b.", "ads", "accept"),
        ("A b.", "sale", "reject"),
        ("C d.", "ads", "reject"),
        ("E f.", "ads", "ignore"),
    ]
    records = (
        {"text": text, "label": label, "answer": answer, "meta": {"site": "shop"}} for text, label, answer in tasks
    )
    assert segments_of(save_lines(tmp_path, *records)) == [("shop", "A b.", ["ads"]), ("shop", "C d.", [])]
    assert "count as no: 2" in caplog.text


def test_prodigys_choices_and_spans_count_where_they_were_accepted(tmp_path):
    options = [{"id": "ads", "text": "Advertising"}, {"id": 2, "text": "sale"}]
    task = {"text": EMOJI, "options": options, "answer": "accept", "_annotator_id": "ann"}
    first = task | {"accept": ["ads", 2], "spans": [EMAIL | {"token_start": 4, "token_end": 4}]}
    others = task | {"accept": [2], "_annotator_id": "bob"}, task | {"text": "A b.", "accept": [2], "answer": "reject"}
    [row] = splits_of(save_lines(tmp_path, first, *others))["train"]
    assert (row["votes"], row["spans"]) == ({"ads": 1, "sale": 2, "share": 1}, [EMAIL])


@pytest.mark.parametrize(
    ("key", "span"),
    [
        ("label", [16, 21, "share"]),
        ("labels", [16, 21, "share"]),
        ("entities", {"id": 1, "start_offset": 16, "end_offset": 21, "label": "share"}),
    ],
)
def test_doccanos_spans(tmp_path, key, span):
    path = save_lines(tmp_path, {"id": 1, "text": " Hello.", key: []}, {"id": 2, "text": EMOJI, key: [span]})
    assert [(row["text"], row["labels"], row["spans"]) for row in splits_of(path)["train"]] == [
        (" Hello.", [], []),
        (EMOJI, ["share"], [EMAIL]),
    ]


def test_a_column_that_the_user_names_wins_over_a_tools_own(tmp_path):
    path = save_lines(tmp_path, {"text": EMOJI, "label": [[16, 21, "share"]], "final": "ads"})
    assert labels_of(path, labels=("final",)) == [["ads"]]


@pytest.mark.parametrize(
    ("suffix", "cells"),
    [
        ("csv", ["[0]", "[0 2]", "[]"]),
        ("csv", ["[1. 0. 0.]", "[1. 0. 1.]", "[0. 0. 0.]"]),
        ("jsonl", [[0], [0, 2], []]),
        ("parquet", [[1, 0, 0], [1, 0, 1], [0, 0, 0]]),
    ],
)
def test_class_numbers_and_multi_hot_vectors_give_the_classes(tmp_path, suffix, cells):
    path = save(tmp_path / f"a.{suffix}", [["text", "labels"], *([f"Text {n}.", cell] for n, cell in enumerate(cells))])
    assert labels_of(path) == [["0"], ["0", "2"], []]
    assert labels_of(path, class_names=("sale", "logs", "ads")) == [["sale"], ["ads", "sale"], []]
    with pytest.raises(InputError, match=r"class 2 has no name|3 classes, but 2 names"):
        labels_of(path, class_names=("sale", "logs"))


@pytest.mark.parametrize("as_list", [False, True])
def test_parquet_names_its_classes_and_hidden_labels_are_not_scored(tmp_path, as_list):
    feature = {"_type": "ClassLabel", "names": ["sale", "ads"]}
    features = {"label": {"_type": "List", "feature": feature} if as_list else feature}
    for split, numbers in {"train": [1, 0], "test": [-1, -1]}.items():
        columns = {"text": [f"A {split}.", f"B {split}."], "label": [[n] if as_list else n for n in numbers]}
        table = pyarrow.table(columns, metadata={"huggingface": json.dumps({"info": {"features": features}})})
        pyarrow.parquet.write_table(table, tmp_path / f"{split}-00000-of-00001.parquet")
    assert list(splits_of(tmp_path)) == ["train"] and labels_of(tmp_path) == [["ads"], ["sale"]]
