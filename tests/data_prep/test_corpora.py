"""MAPP, PI-Extract and OPP-115's further facts, from invented archives in their layouts."""

import zipfile

import numpy as np
import pytest

from data_prep import mapp, piextract
from data_prep.errors import InputError
from data_prep.opp115_facts import all_facts
from data_prep.prepare import prepare, task_for
from data_prep.rows import label_matrix

TABLE = """policy id,segment_id,category name,attribute name,value name,policy_type
1,1,['First Party'],[],['Information Type_Location'],{split}
1,2,"['First Party', 'Third Party']",[],"['Information Type_Health, genetic, or biometric data', 'Purpose_x']",{split}
"""


@pytest.fixture
def mapp_archive(tmp_path, monkeypatch):
    monkeypatch.setattr(mapp, "COUNTS", {"English": (2, 4), "German": (2, 4)})
    with zipfile.ZipFile(tmp_path / "mapp.zip", "w") as files:
        for language, splits in (("English", ("TRAIN", "TRAIN")), ("German", ("TRAIN", "TEST"))):
            for app, split in zip(("1_a", "2_b"), splits, strict=True):
                files.writestr(f"MAPP/{language}_consolidation/{app}.csv", TABLE.format(split=split))
                files.writestr(f"MAPP/{language}_sanitized_policies/{app}.txt", "\nFirst.\r\n \n\nZweite Größe.\n")
    return tmp_path / "mapp.zip"


def test_mapp_counts_lines_with_text_and_labels_third_parties_only(mapp_archive):
    first, second, *_ = mapp.read_mapp(mapp_archive, ["English"])["train"]
    assert (first["text"], first["labels"], second["text"], second["labels"]) == (
        "First.",
        [],
        "Zweite Größe.",
        ["health"],
    )
    assert "collected:location" in first["votes"]


def test_an_app_that_is_tested_in_one_language_is_not_trained_on_in_the_other(mapp_archive):
    parts = mapp.read_mapp(mapp_archive, ["English", "German"])
    assert [{row["policy_id"] for row in rows} for rows in parts.values()] == [{"1_a"}, {"2_b"}]


def test_piextract_joins_its_four_files_into_overlapping_spans(tmp_path, monkeypatch):
    words = ["We", "do", "n't", "sell", "e", "-", "mail", ",", "name", "."]
    tags = {"Share_false": "OOOOBIIOBO", "CollectUse_true": "OOOOBIIOOO"}
    with zipfile.ZipFile(archive := tmp_path / "pi.zip", "w") as files:
        for folder in ("CollectUse_true", "CollectUse_false", "Share_true", "Share_false"):
            tagged = zip(words, tags.get(folder, "O" * len(words)), strict=True)
            lines = "".join(f"{word} _ _ {tag if tag == 'O' else tag + '-X'}\n" for word, tag in tagged)
            for name in ("train", "validation"):
                files.writestr(f"pi/dataset/{folder}/{name}.conll03", f"-DOCSTART- -X- O O\n\n{lines}\n")
    with pytest.raises(InputError, match="holds 1 training sentences"):
        piextract.read_piextract(archive)
    monkeypatch.setattr(piextract, "SENTENCES", (1, 1))
    (row,) = piextract.read_piextract(archive)["test"]
    assert row["text"] == "We don't sell e-mail, name."
    spans = [(row["text"][span["start"] : span["end"]], span["label"]) for span in row["spans"]]
    assert spans == [("e-mail", "collect"), ("e-mail", "not_share"), ("name", "not_share")]


@pytest.mark.parametrize(
    ("data_type", "does", "expected"),
    [
        ("Contact", "Does", ["contact", "shared_for:advertising", "practice:ad_disclosure"]),
        ("Cookies and tracking elements", "Does", ["cookies", "shared_for:advertising", "practice:ad_tracking"]),
        ("Contact", "Does Not", ["not_shared:contact"]),
    ],
)
def test_a_practice_gives_its_purpose_and_its_question(data_type, does, expected):
    values = {
        "Personal Information Type": data_type,
        "Does/Does Not": does,
        "Purpose": "Advertising",
        "Action Third Party": "Receive/Shared with",
    }
    facts = all_facts("Third Party Sharing/Collection", {name: {"value": value} for name, value in values.items()})
    assert [fact for fact, _ in facts] == expected
    assert set(expected) <= set(task_for("opp115-practices").names)


def test_the_real_mapp_gives_the_published_counts(corpora):
    corpora("MAPP_Corpus.zip")
    labels = task_for("mapp").names
    english, german = (prepare(name, labels).splits for name in ("mapp-en", "mapp-de"))
    parts = [[each["train"] + each["validation"], each["test"]] for each in (english, german)]
    assert [[len(rows) for rows in language] for language in parts] == [[3239, 737], [5668, 1203]]
    assert [label_matrix(rows, labels).sum(0).tolist() for rows in parts[0]] == [
        [22, 29, 68, 13, 14, 147, 5, 42, 21, 34, 8, 144, 62, 11, 0],
        [2, 9, 9, 2, 6, 35, 3, 9, 5, 9, 1, 31, 17, 2, 0],
    ]


@pytest.mark.parametrize(("name", "language"), [("mapp-soft", ""), ("mapp-soft-de", "German")])
def test_soft_mapp_is_judged_on_mapps_own_rows_and_keeps_its_annotators_labels(corpora, name, language):
    for archive in ("MAPP_Corpus.zip", "contrib-versions.zip", "pga-versions.zip", "C3PA_Dataset.zip"):
        corpora(archive)
    labels = task_for("mapp").names
    plain = {
        split: [row for row in rows if row["segment_id"].startswith(language)]
        for split, rows in prepare("mapp", labels).splits.items()
    }
    soft = prepare(name, labels)
    assert (soft.splits["validation"], soft.splits["test"]) == (plain["validation"], plain["test"])
    assert soft.split_by == "policy"
    own = [dict(row) for row in soft.splits["train"] if "teacher" not in row]
    assert len(own) < len(soft.splits["train"])

    # Estimates that had slipped to other segments would not follow the annotators' marks.
    soft_labels, marked = [row.pop("soft_labels") for row in own], label_matrix(own, labels)
    targets = np.array([[each[label] for label in labels] for each in soft_labels])
    assert targets[marked].mean() > 0.5 and targets[~marked].mean() < 0.01
    assert set(map(str, plain["train"])) <= set(map(str, own))


def test_the_real_piextract_gives_the_published_counts(corpora):
    corpora("piextract_dataset.zip")
    labels = task_for("piextract").names
    found = [span["label"] for row in prepare("piextract", labels).splits["test"] for span in row["spans"]]
    assert [found.count(label) for label in labels] == [409, 209, 22, 21]
