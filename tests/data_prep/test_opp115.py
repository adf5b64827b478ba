import csv
import io
import json
import logging
import zipfile
from functools import partial
from http.server import SimpleHTTPRequestHandler

import pytest
from loopback import serving

from data_prep.download import find_archive
from data_prep.errors import InputError
from data_prep.opp115 import read_opp115
from data_prep.prepare import prepare
from data_prep.rows import label_matrix
from data_prep.tasks import load_task

THIRD, FIRST = "Third Party Sharing/Collection", "First Party Collection/Use"
PAGE = "<strong> Ads </strong> <br> Partners set cookies on <b.|||We never sell your location.|||We log your email."


def practice(annotator, segment, category, data_type, words, does="Does"):
    start = PAGE.split("|||")[segment].index(words)
    span = {"startIndexInSegment": start, "endIndexInSegment": start + len(words), "selectedText": words}
    attributes = {"Personal Information Type": {"value": data_type, **span}, "Does/Does Not": {"value": does}}
    return [0, "batch", annotator, 999, segment, category, json.dumps(attributes)]


@pytest.fixture
def archive(tmp_path):
    """One invented policy in the corpus's layout."""
    table = io.StringIO()
    csv.writer(table).writerows(
        [
            *(practice(who, 0, THIRD, "Cookies and tracking elements", "cookies") for who in (1, 1, 2)),
            practice(1, 1, THIRD, "Location", "location", does="Does Not"),
            practice(1, 2, FIRST, "Contact", "email"),
        ]
    )
    with zipfile.ZipFile(tmp_path / "OPP-115_v1_0.zip", "w", zipfile.ZIP_DEFLATED) as files:
        files.writestr("OPP-115/sanitized_policies/1_a.example.html", PAGE)
        files.writestr("__MACOSX/OPP-115/sanitized_policies/._1_a.example.html", b"\xff")
        files.writestr("OPP-115/annotations/1_a.example.csv", table.getvalue())
    return tmp_path / "OPP-115_v1_0.zip"


def test_denials_and_first_party_collection_are_no_labels(archive):
    shared, denied, collected = read_opp115(archive, policies=1, segments=3)
    assert [row["labels"] for row in (shared, denied, collected)] == [["cookies"], [], []]
    assert (shared["text"], shared["votes"]["cookies"]) == ("Ads Partners set cookies on <b.", 2)
    assert [shared["text"][span["start"] : span["end"]] for span in shared["spans"]] == ["cookies"]
    assert "not_shared:location" in denied["votes"] and "collected:contact" in collected["votes"]


def test_a_partial_or_cut_off_archive_is_refused(archive):
    with pytest.raises(InputError, match="holds 1 policies and 3 segments, not 115"):
        read_opp115(archive)
    archive.write_bytes(archive.read_bytes()[:-40])
    with pytest.raises(InputError, match="cut off"):
        read_opp115(archive)


def test_a_missing_archive_is_named(monkeypatch, tmp_path):
    monkeypatch.setenv("SMALLPRINT_CORPORA", str(tmp_path))
    with pytest.raises(InputError, match=r"OPP-115_v1_0\.zip is missing"):
        prepare("opp115", [])


def test_a_download_shows_its_licence_and_is_cached(archive, monkeypatch, tmp_path, caplog):
    monkeypatch.delenv("SMALLPRINT_CORPORA", raising=False)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    caplog.set_level(logging.INFO)
    with serving(partial(SimpleHTTPRequestHandler, directory=tmp_path)) as address:
        found = find_archive(f"{address}/{archive.name}", "Research only.")
        with pytest.raises(InputError, match="could not download"):
            find_archive(f"{address}/absent.zip", "")
    assert found != archive and found.read_bytes() == archive.read_bytes()
    assert "Research only." in caplog.text
    assert find_archive(f"{address}/{archive.name}", "") == found


def test_the_real_corpus_gives_the_published_counts(corpora):
    corpora("OPP-115_v1_0.zip")
    labels = load_task("shared").names
    splits = prepare("opp115", labels).splits.values()
    rows = [row for part in splits for row in part]
    assert label_matrix(rows, labels).sum(0).tolist() == [
        46,
        121,
        165,
        38,
        62,
        428,
        43,
        60,
        41,
        122,
        13,
        11,
        573,
        70,
        184,
    ]
    agreed = [sum(row["votes"].get(label, 0) >= 2 for row in rows) for label in labels]
    assert agreed == [24, 63, 104, 16, 30, 220, 36, 34, 18, 16, 3, 3, 270, 12, 83]
    assert sum(len({row["policy_id"] for row in part}) for part in splits) == 115
