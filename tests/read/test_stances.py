import hashlib
import shutil

import onnx
import pytest

from data_prep.export_format import SHIPPED_MODEL, STANCES_FILE
from data_prep.flows.corpus import LABELS
from data_prep.flows.passages import line_spans
from data_prep.flows.vocabulary import STANCES
from data_prep.jsonl import read_objects
from scripts.train_stances import TRAINED_FOR, train_stances
from smallprint.read.documents import parse_document
from smallprint.read.reader import Reader
from smallprint.read.reading import quoted

COLLECTS, DELETES = "We collect your email address when you sign up.", "We delete it after 30 days."
POLICY = parse_document(f"# Privacy policy\n\n{COLLECTS} {DELETES}", "policy.md")


@pytest.fixture
def without_stances(tmp_path):
    return shutil.copytree(SHIPPED_MODEL, tmp_path / "reader", ignore=shutil.ignore_patterns(STANCES_FILE))


def test_a_head_is_trained_for_an_export_and_changes_none_of_its_flows(without_stances):
    before = Reader(without_stances)
    unchanged, version = before.read(POLICY), before.version
    assert unchanged["stances"] == []

    # Not what these sentences mean, so that only this training can have taught it.
    passage = {"text": f"# Privacy policy\n¶ {COLLECTS}\n{DELETES}", "stances": [[], [], ["allows_vendors"]]}
    train_stances(without_stances, [passage, {"text": f"¶ {COLLECTS}", "stances": [[]]}], epochs=100)
    after = Reader(without_stances)
    reading = after.read(POLICY)
    assert [(each["stance"], quoted(reading, each)) for each in reading["stances"]] == [("allows_vendors", DELETES)]
    assert reading | {"stances": []} == unchanged
    assert after.version != version


def test_the_shipped_head_was_trained_for_the_shipped_weights():
    metadata = {each.key: each.value for each in onnx.load(SHIPPED_MODEL / STANCES_FILE).metadata_props}
    assert metadata[TRAINED_FOR] == hashlib.sha256((SHIPPED_MODEL / "model.onnx").read_bytes()).hexdigest()


def test_the_written_passages_have_known_stances_for_each_line():
    passages = [record for _, record in read_objects(LABELS / "stances_written.jsonl")]
    assert all(len(each["stances"]) == len(line_spans(each["text"])) for each in passages)
    assert {stance for each in passages for line in each["stances"] for stance in line} == set(STANCES)
