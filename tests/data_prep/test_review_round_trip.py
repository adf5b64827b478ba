"""Units to Label Studio tasks, and their export back to units."""

import json
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st
from reviewing import chosen, exported, submitted

from data_prep.errors import InputError
from data_prep.flows.labelled import as_unit, rows_of
from data_prep.flows.passages import passages
from data_prep.flows.review_export import read_review_export
from data_prep.flows.review_tasks import unit_tasks, units_config
from data_prep.prepare import load_corpus
from data_prep.review_tasks import rows_config
from finetune.evaluation.cases import LineCases

TEXT = "🍪 one two three four"
WORDS = st.sets(st.sampled_from([(0, 1), (2, 5), (2, 9), (10, 15)])).map(lambda spans: sorted(map(list, spans)))


def some(*names):
    return st.lists(st.sampled_from(names), unique=True)


FLOWS = st.one_of(
    st.fixed_dictionaries(
        {
            "practice": st.just(practice),
            "types": st.dictionaries(st.sampled_from(["contact", "location"]), WORDS, min_size=1),
            "recipients": st.just([]) if practice == "collected" else some("partners", "advertisers"),
            "names": WORDS,
            "purposes": some("legal", "marketing"),
            "marks": some(mark),
        }
    )
    for practice, mark in [("collected", "from_others"), ("shared", "by_choice"), ("not_sold", "qualified")]
)
TOPICS = st.fixed_dictionaries({}, optional={"retention_period": WORDS, "children": st.just([])})
KINDS = st.sampled_from([("heading", 0), ("paragraph", 0), ("item", 1), ("item", 2), ("header_row", 0), ("row", 0)])


def document(*records):
    return [as_unit({"policy_id": "shop", "flows": []} | each, "", number) for number, each in enumerate(records)]


def tasks_of(units):
    return list(unit_tasks(units, [0.5] * len(units)))


@pytest.fixture(scope="module")
def export(tmp_path_factory):
    return tmp_path_factory.mktemp("review") / "export.json"


@pytest.fixture
def task():
    flow = {"practice": "shared", "types": {"contact": [[2, 5]]}, "recipients": ["partners"], "marks": ["by_choice"]}
    return tasks_of(document({"text": TEXT, "flows": [flow]}))[0]


@given(st.lists(FLOWS, max_size=7), TOPICS)
def test_a_unit_comes_back_whole_through_controls_that_its_config_has(export, flows, topics):
    units = document({"text": TEXT, "flows": flows, "topics": topics})
    (task,) = tasks_of(units)
    assert read_review_export(exported(export, [submitted(task)])) == units
    config = ElementTree.fromstring(units_config(len(flows)))
    for result in task["predictions"][0]["result"]:
        offered = {option.get("value") for option in config.find(f".//*[@name='{result['from_name']}']")}
        assert offered >= set(result["value"][result["type"]])


@given(st.lists(st.tuples(KINDS, st.integers(1, 5)), min_size=1, max_size=8), st.data())
def test_reviewed_units_are_learnt_in_the_passages_that_they_were_read_in(export, blocks, data):
    units = document(
        *(
            {"text": f"Block {block} | part {part}{' and so on' * 8}.", "kind": kind, "level": level, "block": block}
            for block, ((kind, level), parts) in enumerate(blocks)
            for part in range(parts if kind in ("paragraph", "item") else 1)
        )
    )
    reviewed = data.draw(st.lists(st.sampled_from(range(len(units))), unique=True, min_size=1))
    tasks = tasks_of(units)
    rows = rows_of(read_review_export(exported(export, [submitted(tasks[number]) for number in reviewed])))
    assert {row["text"]: [line is not None for line in row["lines"]] for row in rows} == {
        passage.text: [number in reviewed for number in passage.pieces]
        for passage in passages(units)
        if not passage.pieces.keys().isdisjoint(reviewed)
    }
    judged, _ = LineCases(["sold:health"]).tabulate(rows, [])
    assert len(judged) == len(reviewed)


def test_the_table_decides_and_what_it_leaves_over_is_reported(export, task, caplog):
    words = [each for each in task["predictions"][0]["result"] if each["from_name"] == "words"]
    removed = chosen(practice_1=["(no flow)"], types_1=["contact"])
    changed = chosen(practice_3=["collected"], types_3=["health"], recipients_3=["partners"], purposes_3=["legal"])
    (row,), _ = load_corpus(str(exported(export, [submitted(task, words + removed + changed)])), [])
    assert row["labels"] == ["collected:health", "collected@legal"]
    assert "teacher" not in row
    assert "in 1 of the tasks, such as 101." in caplog.text


def test_the_starred_annotation_decides_or_else_the_latest(export, task):
    def topics(*tasks):
        return [topic for unit in read_review_export(exported(export, tasks)) for topic in unit["topics"]]

    old = submitted(task, chosen(topics=["children"]), updated_at="2026-01-01T10:00:00Z")
    new = submitted(task, chosen(topics=["encryption"]), updated_at="2026-01-02T10:00:00Z")
    both = new | {"annotations": new["annotations"] + old["annotations"]}
    assert topics(new, old) == topics(both) == ["encryption"]
    old["annotations"][0]["ground_truth"] = True
    assert topics(both) == ["children"]


def test_predictions_that_nobody_submitted_are_no_labels(export, task):
    skipped, copied_in_bulk = submitted(task, was_cancelled=True), submitted(task, lead_time=None)
    with pytest.raises(InputError, match="predictions are not labels"):
        read_review_export(exported(export, [task, skipped, copied_in_bulk]))


def test_an_export_that_cannot_be_read_whole_is_refused(export, task):
    newer = task["data"] | {"smallprint_passage": {"format_version": 2}}
    for content, message in [
        ([submitted(task, chosen(types_2=["health"]))], "task 101, flow 2 needs a practice and a type"),
        ([submitted(task, chosen(practice_1=["sold"]))], "task 101, flow 1 needs a practice and a type"),
        ([submitted(task, chosen(practice_1=["sols"], types_1=["health"]))], "did you mean 'sold'"),
        ([submitted(task, [{"from_name": "topics"}])], "item 1: not a task from `smallprint label`"),
        ([submitted(task) | {"data": newer}], "a later release"),
        ([task["data"] | {"practice_1": "shared"}], "export it from Label Studio as JSON"),
    ]:
        with pytest.raises(InputError, match=message):
            load_corpus(str(exported(export, content)), [])
    (table := export.with_suffix(".csv")).write_text("text,practice_1,smallprint_passage\nWe sell it.,sold,{}\n")
    with pytest.raises(InputError, match="export it from Label Studio as JSON"):
        load_corpus(str(table), [])


def test_an_export_saved_as_utf_16_with_offsets_in_utf_16_is_read_alike(export, task):
    expected = read_review_export(exported(export, [submitted(task)]))
    task["predictions"][0]["result"][-1]["value"] |= {"start": 3, "end": 6}
    export.write_text(json.dumps([submitted(task)], ensure_ascii=False), encoding="utf-16")
    assert load_corpus(str(export), [])[0] == rows_of(expected)


def test_a_labels_name_stays_text_in_the_config():
    name = '"/><Image value="x'
    assert ElementTree.fromstring(rows_config({name: ""}, False)).find(".//Choice").get("value") == name
    with pytest.raises(InputError, match="for a variable"):
        rows_config({"$text": ""}, False)
