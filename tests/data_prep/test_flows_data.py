import gzip
import json
import re
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st
from tiny import tiny_tokenizer

from data_prep.errors import InputError
from data_prep.flows import corpus
from data_prep.flows.labelled import as_unit, lines_of, read_units, rows_of
from data_prep.flows.passages import passages
from data_prep.flows.recombination import recombined
from data_prep.flows.tokens import PassageTokenizer
from data_prep.flows.vocabulary import MARKS, PRACTICES, PURPOSES, RECIPIENTS, STANCES, TOPICS, TYPES


def units(*blocks):
    return [
        {"text": text, "kind": kind, "level": int(kind == "item"), "block": number}
        for number, (kind, *sentences) in enumerate(blocks)
        for text in sentences
    ]


def test_a_later_passage_of_a_long_list_is_led_by_its_heading_and_introduction():
    items = [("item", f"partner number {number}") for number in range(20)]
    _, second = passages(units(("heading", "Sharing"), ("paragraph", "Read on.", "We give it to:"), *items))
    assert second.text.startswith("# Sharing\n¶ Read on. We give it to:\n\n- partner number 13\n")


def test_each_cell_is_read_under_its_columns_name_and_maps_back_to_its_row():
    row = "Location |  | No"
    (passage,) = passages(units(("header_row", "Data | Collected | Sold"), ("row", row)))
    assert lines_of([passage.text])[1] == "| Data: Location | Sold: No"
    whole = passage.to_unit(1, [[0, len(passage.text)]])
    assert [row[start:end] for start, end in whole] == ["Location", "No"]


KINDS = st.sampled_from(["heading", "paragraph", "item", "header_row", "row"])
TEXTS = st.text("ab |\n#", min_size=1, max_size=400).filter(str.strip)


@given(st.lists(st.tuples(KINDS, TEXTS), max_size=40))
def test_every_unit_is_one_line_of_one_passage(blocks):
    found = list(passages(units(*blocks)))
    assert [index for passage in found for index in passage.pieces] == list(range(len(blocks)))
    assert all(len(lines_of([passage.text])) == len(passage.pieces) for passage in found)


def test_a_passage_longer_than_the_model_takes_is_covered_by_windows():
    text = "# Lead\n\n¶ " + "We collect data. " * 40 + "\n- last"
    windows = PassageTokenizer(tiny_tokenizer("bert").backend_tokenizer, 32)(text)
    covered = {at for window in windows for start, end in window.offsets for at in range(start, end)}
    assert all(at in covered for at, character in enumerate(text) if not character.isspace())
    assert max(len(window.tokens) for window in windows) == 32
    assert (windows[0].lines[1], windows[-1].lines[-2]) == (-1, 1)


@pytest.mark.parametrize(
    ("flow", "message"),
    [
        ({"practice": "shard", "types": {"contact": []}}, "unknown practice 'shard'; did you mean 'shared'"),
        ({"practice": "sold", "types": {}}, "a flow needs a type"),
        ({"practice": "sold", "types": {"contact": [[3, 99]]}}, "not a start and an end within its text"),
        ({"practice": "sold", "types": ["contact"]}, "flows.0.types"),
    ],
)
def test_a_faulty_unit_is_refused_with_its_line(tmp_path, flow, message):
    records = [{"text": "Fine.", "flows": []}, {"text": "We sell it.", "flows": [flow]}]
    (file := tmp_path / "units.jsonl").write_text("\n".join(map(json.dumps, records)))
    with pytest.raises(InputError, match=f"line 2: .*{message}"):
        read_units(file)


def test_stored_labels_hold_no_text_and_are_matched_to_it_again(tmp_path, monkeypatch, caplog):
    def publish(page):
        for name in ("contrib-versions", "pga-versions", "C3PA_Dataset"):
            with zipfile.ZipFile(tmp_path / f"{name}.zip", "w") as archive:
                archive.writestr(
                    f"{name}-0a1b/Htmls/DB/1.html", f"<script>x</script><p>We sell <b>email</b>.</p>{page}"
                )

    monkeypatch.setenv("SMALLPRINT_CORPORA", str(tmp_path))
    monkeypatch.setattr(corpus, "LABELS", tmp_path)
    caplog.set_level("INFO", "data_prep")
    texts, file = ["We sell email.", "Location | Never"], tmp_path / "some.jsonl.gz"
    publish("<table><tr><td>Location<td>Never</table>")
    corpus.store_labels([{"policy_id": "c3pa/DB/1", "text": text, "flows": []} for text in texts], file)
    assert not re.search(b"email|Location", gzip.decompress(file.read_bytes()))
    assert [unit["text"] for unit in corpus.labelled_units("some")] == texts
    publish("<table><tr><td>Location<td>Often</table>")
    assert [unit["text"] for unit in corpus.labelled_units("some")] == texts[:1]
    assert "1 of 2 units were matched" in caplog.text


def test_the_real_archives_match_every_unit_and_no_company_is_in_two_splits(corpora):
    for archive in ("contrib-versions.zip", "pga-versions.zip", "C3PA_Dataset.zip"):
        corpora(archive)
    splits = corpus.read_flows()
    assert [sum(len(row["lines"]) for row in rows) for rows in splits.values()] == [92_981, 4_988, 4_667]
    companies = [{row["policy_id"] for row in rows} for rows in splits.values()]
    assert len(set().union(*companies)) == sum(map(len, companies))


def test_quoted_words_are_the_same_in_a_row_as_in_its_unit():
    written = read_units(corpus.LABELS / "written.jsonl")

    def quotes(text, labelling):
        spans = (span for flow in labelling["flows"] for spans in flow["types"].values() for span in spans)
        return "".join(text[start:end] for start, end in spans).replace(" ", "").replace("|", "")

    in_rows = [quotes(row["text"], line) for row in rows_of(written) for line in row["lines"]]
    assert in_rows == [quotes(unit["text"], unit) for unit in written]


def test_the_guide_defines_the_whole_vocabulary(pytestconfig):
    guide = (pytestconfig.rootpath / "docs" / "labelling.md").read_text(encoding="utf-8").partition("## The guide")[2]
    defined = re.findall(r"^\| `(\w+)` \|", guide, re.M)
    assert set(defined) == {*PRACTICES, *TYPES, *RECIPIENTS, *PURPOSES, *MARKS, *TOPICS, *STANCES}


def test_recombined_passages_keep_their_structure_and_lose_their_labels():
    written = read_units(corpus.LABELS / "written.jsonl")[::8]
    made = list(recombined(written))
    assert made == list(recombined(written)) != list(recombined(written, seed=1))

    def shape(unit):
        return unit["policy_id"], unit["kind"], unit["block"], unit["text"].count("|"), unit.get("given")

    assert set(map(shape, made)) == set(map(shape, written))
    new_texts = {unit["text"] for unit in made} - {unit["text"] for unit in written}
    assert len(new_texts) > 2 * len(written)
    rows = rows_of(as_unit(unit, "made", number) for number, unit in enumerate(made))
    assert not any(row["labels"] or any(row["lines"]) for row in rows)


def test_sentences_are_spliced_where_they_have_the_same_words():
    texts = {"We never sell your name.": "not_sold", "They pass your location to advertisers.": "shared"}
    labelled = [
        as_unit({"text": text, "flows": [{"practice": practice, "types": {"generic_personal": []}}]}, "given", 0)
        for text, practice in texts.items()
    ]
    made = {unit["text"] for seed in range(20) for unit in recombined(labelled, seed)}
    assert made == {*texts, "We never sell your location to advertisers.", "They pass your name."}
