"""Users' own files: formats, layouts, splits, labels, and predicting for them."""

import csv
import datetime
import decimal
import io
import json
import os
import tracemalloc

import openpyxl
import pytest
from data_files import as_csv, labels_of, save, save_sheets, segments_of, splits_of
from hypothesis import example, given
from hypothesis import strategies as st
from typer.testing import CliRunner

from data_prep import jsonl, table_files
from data_prep.corpora import CORPORA
from data_prep.errors import InputError
from data_prep.jsonl import read_rows
from data_prep.prepare import Prepared, load_prepared, prepare, task_for
from data_prep.readers import dataset
from data_prep.readers.columns import Hints
from data_prep.readers.texts import read_texts
from data_prep.rows import fingerprint
from data_prep.spreadsheet_text import as_text
from data_prep.tasks import load_task
from smallprint.cli import app
from smallprint.commands.result_tables import write_predictions

ACCESS, SALE = "Access, Edit and Deletion", "Sale/Rent"
SEGMENTS = [
    ("shop", 'We sell your café orders to "partners", and you may see them.', [ACCESS, SALE]),
    ("shop", "Write to us; we answer\nwithin a week.", []),
    ("news", "“Data” may be rented to brokers.", [SALE]),
    ("news", "You can delete your account in the settings.", [ACCESS]),
    ("blog", "- we sell nothing but your address", [SALE]),
]
LAYOUTS = {
    "names": [["policy", "text", "labels"], *([policy, text, "; ".join(labels)] for policy, text, labels in SEGMENTS)],
    "lists": [["Site", "Sentence", "Category"], *([policy, text, str(labels)] for policy, text, labels in SEGMENTS)],
    "columns": [
        ["policy_id", "text", ACCESS, SALE, "notes"],
        *([policy, text, int(ACCESS in labels), int(SALE in labels), "seen"] for policy, text, labels in SEGMENTS),
    ],
    "crosses": [
        ["policy", "text", ACCESS, SALE],
        *([policy, text, "x" * (ACCESS in labels), "X" * (SALE in labels)] for policy, text, labels in SEGMENTS),
    ],
    "rows": [
        ["policy", "text", "label"],
        *([policy, text, label] for policy, text, labels in SEGMENTS for label in labels or [""]),
    ],
    "answers": [
        ["policy", "text", "label", "value"],
        *([policy, text, each, each in labels] for policy, text, labels in SEGMENTS for each in (ACCESS, SALE)),
    ],
}


def labelled(tmp_path, cells):
    return save(tmp_path / "a.csv", [["text", "labels"], *([f"Text {n}.", cell] for n, cell in enumerate(cells))])


def output(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False).stdout


@pytest.mark.parametrize("suffix", ["csv", "tsv", "xlsx", "json", "jsonl", "parquet"])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_layout_in_every_format_gives_the_same_rows(tmp_path, layout, suffix):
    assert segments_of(save(tmp_path / f"data.{suffix}", LAYOUTS[layout])) == SEGMENTS


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("separator", ",;\t|")
def test_a_table_as_spreadsheets_save_it_reads_the_same(tmp_path, encoding, separator):
    header, *rows = LAYOUTS["columns"]
    header = ["Policy ID", "TEXT ", *header[2:]]
    grid = [["Our annotations"], [], header, rows[0], [""] * 5, header, *rows[1:], ["Total", "", 2, 3, ""]]
    text = f"sep={separator}\r\n" + as_csv(grid, delimiter=separator)
    (tmp_path / "data.CSV").write_bytes(text.encode(encoding))
    assert segments_of(tmp_path / "data.CSV") == SEGMENTS


@pytest.mark.parametrize("separator", ",;\t")
def test_a_table_with_no_header_loses_no_row(tmp_path, separator):
    grid = [["An opening with no label at all.", ""], *(cells[1:] for cells in LAYOUTS["rows"][1:]), ["#NAME?", SALE]]
    (tmp_path / "a.csv").write_bytes(as_csv(grid, delimiter=separator).encode())
    expected = [("An opening with no label at all.", []), *(each[1:] for each in SEGMENTS), ("#NAME?", [SALE])]
    assert [each[1:] for each in segments_of(tmp_path / "a.csv")] == expected


@pytest.mark.parametrize(
    "template",
    ["Our annotations,\n\n{}", "Ours,\nToday,\n\n{}", "# Exported today\n{}", "```csv\n{}```", "## Data\n```\n{}```\n"],
)
def test_a_title_or_a_markdown_fence_is_no_text(tmp_path, template):
    (path := tmp_path / "a.csv").write_text(template.format("Ask us.,\nWe sell it.,sale\nWe rent it.,sale\n"))
    assert [text for _, text in read_texts(path, Hints())] == ["Ask us.", "We sell it.", "We rent it."]


@pytest.mark.parametrize("above", ["Our annotations\n", "Ask us about it.,\n\n"])
def test_a_first_row_that_may_be_a_title_or_a_text_is_asked_about(tmp_path, above):
    (tmp_path / "a.csv").write_text(f"{above}We sell it.,sale\nAsk us.,\n")
    with pytest.raises(InputError, match=r"row 1: cannot tell whether .* is a title or a text"):
        labels_of(tmp_path / "a.csv")


def test_bars_inside_texts_do_not_separate(tmp_path):
    grid = [["text", "label"], *([f"{n} | name | email | phone | address | age", "sale"] for n in range(20))]
    assert segments_of(save(tmp_path / "a.csv", grid)) == [(None, text, [label]) for text, label in grid[1:]]


def test_a_label_named_like_a_column_makes_no_header(tmp_path):
    grid = [["We sell all that we know.", "Sale"], ["Your posts", "Content"], ["We rent it out too.", "Sale"]]
    assert labels_of(save(tmp_path / "a.csv", grid)) == [["Sale"], ["Content"], ["Sale"]]


def test_a_header_in_another_language_is_no_row(tmp_path):
    path = save(tmp_path / "a.csv", [["Wortlaut", "Kategorie"], *(cells[1:] for cells in LAYOUTS["rows"][1:])])
    assert [each[1:] for each in segments_of(path)] == [each[1:] for each in SEGMENTS]


def test_tsv_that_quotes_nothing_keeps_its_quotation_marks(tmp_path):
    (tmp_path / "a.tsv").write_text('text\tlabel\n"Data" means what we know.\tterms\nWe sell it.\tsale\n')
    assert segments_of(tmp_path / "a.tsv")[0] == (None, '"Data" means what we know.', ["terms"])


def test_a_text_on_each_line_is_not_cut_at_its_commas(tmp_path):
    lines = ["We sell, and rent.", "We do not, ever.", "Ask us, please."]
    (tmp_path / "a.txt").write_text("\n".join(lines))
    assert [text for _, text in read_texts(tmp_path / "a.txt", Hints())] == lines


def test_titles_are_no_labels(tmp_path):
    path = save(tmp_path / "a.csv", [["text", "title"], *([f"Text {n}.", f"Title {n}"] for n in range(10))])
    with pytest.raises(InputError, match="no column of labels"):
        task_for(str(path))


def test_a_column_that_tracks_progress_is_no_label(tmp_path):
    grid = [["", "text", "theme", "checked"], [7, "A b.", "ads", "yes"], [8, "C d.", "sale", "no"]]
    assert labels_of(save(tmp_path / "a.csv", grid)) == [["ads"], ["sale"]]


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("Udostępniamy Państwa dane współpracownikom.", "cp1250"),
        ("Vaše údaje předáváme třetím stranám.", "cp1250"),
        ("Señor García charges £5 in São Paulo.", "cp1252"),
        ("Wir übermitteln Ihre Daten gemäß Artikel 6.", "mac_roman"),
    ],
    ids=range(4),
)
def test_a_code_page_gives_its_own_letters(tmp_path, text, encoding):
    (tmp_path / "a.csv").write_bytes(f"text,label\n{text},sale\n".encode(encoding))
    assert segments_of(tmp_path / "a.csv") == [(None, text, ["sale"])]


def test_an_option_settles_the_encoding(tmp_path):
    (path := tmp_path / "a.csv").write_bytes("text,label\nWe are in Łódź.,contact\n".encode("cp852"))
    assert segments_of(path, encoding="cp852") == [(None, "We are in Łódź.", ["contact"])]
    for encoding, message in (("utf-8", "not all of it is text in utf-8"), ("polish", "unknown encoding 'polish'")):
        with pytest.raises(InputError, match=message):
            segments_of(path, encoding=encoding)


def test_one_column_is_not_cut_at_a_semicolon(tmp_path):
    texts = ["We sell; we rent.", "We keep, then delete.", "Write to a;b@shop.test", "Ask us."]
    assert [text for _, text in read_texts(save(tmp_path / "a.csv", [["text"], *zip(texts)]), Hints())] == texts


def test_an_accent_far_into_a_file_decides_its_encoding(tmp_path):
    (tmp_path / "a.csv").write_bytes(("text\n" + f"{'word ' * 2000}\n" * 120 + "Our café is open.\n").encode("cp1252"))
    assert list(read_texts(tmp_path / "a.csv", Hints()))[-1][1] == "Our café is open."


@given(st.lists(st.text(' ,;|\t\n"aé€', max_size=12), min_size=1, max_size=4), st.sampled_from(",;\t"))
@example(["a€"], ",")
def test_any_quoted_text_reads_back(tmp_path_factory, middles, separator):
    texts = [f"We say {middle} here" for middle in middles]
    path = tmp_path_factory.mktemp("quoted") / "a.csv"
    path.write_bytes(as_csv([["id", "text"], *enumerate(texts)], delimiter=separator).encode())
    assert [text for _, text in read_texts(path, Hints())] == texts


def test_merged_cells_hold_for_all_their_rows(tmp_path):
    book = openpyxl.load_workbook(save(tmp_path / "a.xlsx", LAYOUTS["rows"]))
    for cells in ("A2:A4", "B2:B3", "A5:A6"):
        book.active.merge_cells(cells)
    book.save(tmp_path / "a.xlsx")
    assert segments_of(tmp_path / "a.xlsx") == SEGMENTS


def test_the_sheet_with_the_data_is_found_or_asked_for(tmp_path):
    codebook = [["label", "definition"], [SALE, "Data changes hands for money."]]
    assert segments_of(save_sheets(tmp_path / "a.xlsx", codebook=codebook, data=LAYOUTS["names"])) == SEGMENTS
    path = save_sheets(tmp_path / "b.xlsx", first=LAYOUTS["names"][:3], second=LAYOUTS["names"])
    with pytest.raises(InputError, match=r"'first', 'second'.*--sheet"):
        segments_of(path)
    assert segments_of(path, sheet="Second") == SEGMENTS


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["sale, ads", "ads", "logs, sale", "none"], [["ads", "sale"], ["ads"], ["logs", "sale"], []]),
        (["sale#ads", "C#"], [["ads", "sale"], ["C#"]]),
        (["sale,ads", "logs"], [["ads", "sale"], ["logs"]]),
        (["Use, own", "Use, others"], [["Use, own"], ["Use, others"]]),
        ([ACCESS, ACCESS, f"ads, {ACCESS}", "ads"], [[ACCESS], [ACCESS], [ACCESS, "ads"], ["ads"]]),
        (["Data Sale", "data  sale.", "DATA_SALE", "Data Sale"], [["Data Sale"]] * 4),
        (["['ads' 'sale']", '["ads"]', "[]"], [["ads", "sale"], ["ads"], []]),
        (["health, Survey", "Survey", "health"], [["health", "Survey"], ["Survey"], ["health"]]),
        (["type 1", "type 2", "-1", "1"], [["type 1"], ["type 2"], ["-1"], ["1"]]),
        (["consent", "content"] * 3, [["consent"], ["content"]] * 3),
    ],
    ids=range(10),
)
def test_names_in_a_cell(tmp_path, cells, expected):
    assert labels_of(labelled(tmp_path, cells)) == expected


@pytest.mark.parametrize(
    ("cells", "meant"),
    [
        (["retention"] * 3 + ["retnetion"], "retention"),
        (["tracker"] * 4 + ["trackers"] * 3, "tracker"),
        (["Data Security"] * 3 + ["DataSecurity"], "Data Security"),
        (["Data Security"] * 10 + ["Data Secruty"], "Data Security"),
    ],
    ids=range(4),
)
def test_a_typo_becomes_no_label(tmp_path, cells, meant):
    with pytest.raises(InputError, match=rf"row \d+: unknown label '{cells[-1]}'; did you mean '{meant}'"):
        task_for(str(labelled(tmp_path, cells)))


def test_a_task_file_says_which_labels_there_are(tmp_path):
    task = tmp_path / "task.yaml"
    labels = [{"name": name, "question": "so?"} for name in ("share", "shared", SALE)]
    task.write_text(json.dumps({"meaning": "m", "prompts": {"p": "{text} {name}"}, "labels": labels}))
    assert labels_of(labelled(tmp_path, ["share", "Shared"]), task=str(task)) == [["share"], ["shared"]]
    assert labels_of(save(tmp_path / "b.csv", LAYOUTS["columns"]), task=str(task)) == [[SALE], [], [SALE], [], [SALE]]
    with pytest.raises(InputError, match="row 3: unknown label 'logs'"):
        labels_of(labelled(tmp_path, ["share", "logs"]), task=str(task))


def test_a_row_that_nobody_filled_in_is_no_negative(tmp_path):
    grid = [*LAYOUTS["columns"], ["blog", "Nobody has read this yet.", "", "", ""]]
    assert segments_of(save(tmp_path / "a.csv", grid)) == SEGMENTS


def test_a_policy_is_one_under_any_spelling_and_a_label_is_none(tmp_path):
    grid = [["policy", "text", "ads"], ["Shop", "A b.", 1], ["shop ", "C d.", 0], ["Shop", "E f.", 0], [7.0, "G h.", 1]]
    assert [policy for policy, _, _ in segments_of(save(tmp_path / "a.csv", grid))] == ["Shop", "Shop", "Shop", "7"]
    grid = [["text", "website", "ads"], ["A b.", 1, 0], ["C d.", 0, 1]]
    assert segments_of(save(tmp_path / "b.csv", grid)) == [(None, "A b.", ["website"]), (None, "C d.", ["ads"])]


def test_a_column_of_annotators_gives_votes(tmp_path):
    grid = [["text", "coder", "label"], ["A b.", "a", "ads"], ["A b.", "b", "ads"], ["A b.", "b", "sale"]]
    [row] = splits_of(save(tmp_path / "a.csv", grid))["train"]
    assert (row["labels"], row["votes"]) == (["ads", "sale"], {"ads": 2, "sale": 1})


def test_a_majority_is_more_than_half_of_a_segments_annotators(tmp_path):
    given = {"A b.": ["ads; sale", "ads", ""], "C d.": ["ads", "sale"], "E f.": ["sale"]}
    rows = [[text, coder, cell] for text, cells in given.items() for coder, cell in enumerate(cells)]
    path = save(tmp_path / "a.csv", [["text", "coder", "label"], *rows])
    output("prepare", path, "--vote", "majority", "--out", tmp_path / "data")
    found = [row for rows in load_prepared(tmp_path / "data", ["ads", "sale"]).splits.values() for row in rows]
    assert {row["text"]: (row["labels"], row.get("votes")) for row in found} == {
        "A b.": (["ads"], {"ads": 2, "sale": 1}),
        "C d.": ([], {"ads": 1, "sale": 1}),
        "E f.": (["sale"], None),
    }
    with pytest.raises(InputError, match="needs several annotators"):
        splits_of(labelled(tmp_path, ["ads"]), majority=True)


@pytest.mark.parametrize(("cells", "warned"), [(["ads", "sale"], True), (["ads", ""], False)])
def test_data_with_no_row_without_a_label_is_warned_of(tmp_path, caplog, cells, warned):
    splits_of(labelled(tmp_path, cells))
    assert ("every row has a label" in caplog.text) == warned


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"text,label\nWe sell, and rent,ads\nWe do not,sale\n", "row 2: has 3 cells"),
        (b'text,label\nWe sell,ads\n"We rent,sale\n', "row 3: a quote is not closed"),
        (b"text,label\n,ads\n", "no row with a text"),
        (b"text,theme,ok\nA b,ads,1\nC d,sale,0\n", "of 'theme', 'ok': name it with --label-column"),
        (b"text,label,answer\nA b,ads,right\nC d,ads,wrong\n", "row 2: column 'answer' needs yes or no"),
        (b"text,label\nA b,-1\nC d,1\n", "whether -1 in column 'label' is a class"),
        (b'text,labels\nA b,"[0.25, 0.75]"\n', "row 2, column 'labels': expected names"),
        ("text,label\nOur café.,a\n".encode() + "A café.,a\n".encode("cp1252"), "not all of it is text in utf-8"),
        (b"<!DOCTYPE html><p>We sell it.", "a document, not a table"),
        (b"text,label\nWe sell,#N/A\n", "row 2: '#N/A' is not a valid label name"),
        (b"text,label\nWe sell,\n", "no row has a label"),
        (b"text,ads,sale\nA b,1,0\nC d,0,1\nE f,0,0\nG h,yse,0\n", "row 5: column 'ads' needs yes or no"),
        (b"text,ads,sale\nA b,1,0\nC d,0,\n", "row 3: column 'sale' needs yes or no"),
        (b"text,label,split\nA b,ads,train\nC d,ads,tset\n", "row 3: column 'split' needs train"),
        (b"text,label,split\nA b,ads,test\n", "no rows for training"),
        (b"policy,text,label\nshop,A b,ads\n,C d,ads\n", "row 3: .* fill it in on every row"),
        (b"text,label,ok\nA b,ads,1\nA b,sale,0\nC d,ads,0\nC d,sale,1\n", "every text has every label"),
        (b"text,text,label\nA b,C d,ads\n", "two columns are named 'text'"),
        (b'{"text": "A b", "label": "ads"}\n{"text": "C d"}\n', "line 2: needs 'label'"),
        (b'[{"text": "A b", "label": "ads"}, {"text": "C', "item 2: not JSON"),
        (b'[{"text": "A b", "label": "ads"}', "cut off"),
        (b"PK\x03\x04 cut", "not an XLSX workbook"),
        (b"PAR1 cut", "not a Parquet file"),
        (b"\xd0\xcf\x11\xe0", "an XLS workbook"),
        (b"", "has no rows"),
        (b"text,label\n" + b"x" * 2_000_001, "longer than the limit"),
        (b"text" + b",a" * 1000, "limit of 1,000 columns"),
        (b"text,label\n" + b"".join(b"A b,name %d\n" % n for n in range(201)), "limit of 200 labels"),
    ],
    ids=range(28),
)
def test_a_bad_file_is_refused_with_its_cause(tmp_path, content, message):
    (tmp_path / "a.csv").write_bytes(content)
    with pytest.raises(InputError, match=message):
        splits_of(tmp_path / "a.csv")


def test_a_workbook_that_unpacks_too_far_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(table_files, "MAX_UNPACKED_BYTES", 1000)
    with pytest.raises(InputError, match="unpacks to more than"):
        splits_of(save(tmp_path / "a.xlsx", LAYOUTS["names"]))


def test_columns_that_cannot_be_told_apart_are_settled_by_options(tmp_path):
    header = ["english", "german", "company", "url", "mine", "yours", "old", "new"]
    rows = [
        [f"Text {n}.", f"Satz {n}.", n // 2, n, "ab"[n % 2], "cd"[n % 2], "train", ["train", "dev", "test"][n // 2]]
        for n in range(6)
    ]
    command = ["prepare", save(tmp_path / "a.csv", [header, *rows]), "--out", tmp_path / "data"]
    for role, column in (("text", "german"), ("policy", "company"), ("split", "new"), ("label", "yours")):
        with pytest.raises(InputError, match=f"cannot tell .*'{column}'.*--{role}-column"):
            output(*command)
        command += [f"--{role}-column", column]
    output(*command)
    first = load_prepared(tmp_path / "data", ["c", "d"]).splits["test"][0]
    assert first == {"policy_id": "2", "segment_id": 4, "text": "Satz 4.", "labels": ["c"]}


def test_a_column_with_no_name_is_given_by_its_number(tmp_path):
    path = save(tmp_path / "a.csv", LAYOUTS["rows"][1:])
    assert segments_of(path, policy="1", labels=("3",)) == SEGMENTS


def numbered(start, count):
    return [["text", "label"], *([f"Text {n}.", "ads" if n % 2 else "sale"] for n in range(start, start + count))]


def sizes(source):
    return [len(rows) for rows in prepare(str(source), task_for(str(source)).names).splits.values()]


def test_a_given_split_is_kept_and_a_missing_one_is_carved_from_training(tmp_path):
    save(tmp_path / "Train.xlsx", numbered(0, 10))
    for shard in range(2):
        save(tmp_path / f"test-0000{shard}-of-00002.parquet", numbered(10 + 2 * shard, 2))
    assert sizes(tmp_path) == [8, 2, 4]
    save(tmp_path / "my_dev.tsv", numbered(20, 3))
    assert sizes(tmp_path) == [10, 3, 4]
    assert sizes(save_sheets(tmp_path / "a.xlsx", Train=numbered(0, 10), val=numbered(10, 3))) == [8, 3, 2]
    parts = ["Set", *["Training"] * 5, "valid", "TEST", "test"]
    grid = [[*cells, part] for cells, part in zip(numbered(0, 8), parts, strict=True)]
    assert sizes(save(tmp_path / "a.csv", grid)) == [5, 1, 2]
    save(tmp_path / "my_val.csv", numbered(30, 3))
    with pytest.raises(InputError, match="could each be the validation split"):
        sizes(tmp_path)


def test_a_folder_may_have_a_file_for_each_policy(tmp_path, caplog):
    """As C3PA has."""
    header = ["RANumb", "Text", "Label"]
    tables = {
        "DB": [["ra1", "We sell:\\nnames", "Sold"], ["ra2", "We sell:\\nnames", "Sold"], ["ra2", " ", "Sold"]],
        "WS": [["ra1", "Ask us.", "Others"]],
    }
    for folder, rows in tables.items():
        (tmp_path / folder).mkdir()
        save(tmp_path / folder / "1.csv", [header, *rows])
    assert splits_of(tmp_path)["train"] == [
        {"policy_id": "DB/1", "segment_id": 0, "text": "We sell:\nnames", "labels": ["Sold"], "votes": {"Sold": 2}},
        {"policy_id": "WS/1", "segment_id": 1, "text": "Ask us.", "labels": ["Others"]},
    ]
    assert "left out for having no text: 1" in caplog.text


@pytest.mark.parametrize(
    ("tables", "message"),
    [
        ({"ann": numbered(0, 3), "bob": numbered(0, 3)}, "the files are not policies"),
        ({"a": numbered(0, 3), "b": [["text", "ads"], ["A b.", 1]]}, "differ in the columns"),
        ({name: numbered(0, 1) for name in ("a", "b", "c", "d", "train-tickets")}, "is a split or a policy"),
        ({"test": numbered(0, 3), "b": numbered(3, 3)}, "no file of training rows"),
        ({"train": [["text", "label"], ["A b.", 2]], "test": [["text", "label"], ["C d.", 1]]}, "only 0 and 1"),
    ],
    ids=range(5),
)
def test_a_folder_with_two_readings_is_refused(tmp_path, tables, message):
    for name, grid in tables.items():
        save(tmp_path / f"{name}.csv", grid)
    with pytest.raises(InputError, match=message):
        splits_of(tmp_path)


def test_a_split_that_lacks_a_labels_column_is_refused(tmp_path):
    save(tmp_path / "train.csv", LAYOUTS["columns"])
    save(tmp_path / "test.csv", [cells[:3] for cells in LAYOUTS["columns"]])
    with pytest.raises(InputError, match=rf"test.csv, row 2: has no column '{SALE}'"):
        splits_of(tmp_path)


def test_rows_in_json_lines_are_neither_tidied_nor_merged(tmp_path):
    row = {"text": " Cafe\u0301 ", "labels": ["health", "Cookies", "health"], "url": "a", "split": 3, "id": 9}
    lines = [row, row | {"policy_id": "Shop", "votes": {"x": 1}}, {"policy_id": "shop", "text": "", "labels": []}]
    (path := tmp_path / "a.jsonl").write_text("\n".join(map(json.dumps, lines)))
    assert fingerprint(splits_of(path, task="shared")["train"]) == fingerprint(
        read_rows(path, load_task("shared").names)
    )


def test_own_labels_never_select_a_shipped_task_by_their_names(tmp_path):
    path = str(labelled(tmp_path, ["location", "contact", "cookie"]))
    task = task_for(path)
    assert task.names == ["contact", "cookie", "location"] and "third" not in task.model_dump_json()
    with pytest.raises(InputError, match="did you mean 'cookies'"):
        task_for(path, spelt_as=["location", "contact", "cookies"])


def test_a_prepared_folder_keeps_its_task_and_one_with_none_still_opens(tmp_path):
    path = labelled(tmp_path, ["share", "collect"] * 3)
    output("prepare", path, "--task", "phrases", "--out", tmp_path / "new")
    assert task_for(str(tmp_path / "new")) == load_task("phrases")
    Prepared(prepare("sample", load_task("shared").names).splits, "terms").save(tmp_path / "old")
    assert json.loads((tmp_path / "old/dataset.json").read_text()) == {"format_version": 1, "licence": "terms"}
    assert task_for(str(tmp_path / "old")) == load_task("shared")


def test_a_file_is_read_once_until_it_changes(tmp_path, monkeypatch):
    reads, read = [], dataset.read_entries
    monkeypatch.setattr(dataset, "read_entries", lambda *arguments: reads.append(1) or read(*arguments))
    path = str(labelled(tmp_path, ["ads"] * 3))
    assert task_for(path) == task_for(path) and sizes(path) == [1, 1, 1] and len(reads) == 1
    assert task_for(str(labelled(tmp_path, ["ads", "sale"]))).names == ["ads", "sale"]


def test_an_unknown_name_is_answered_with_every_corpus():
    with pytest.raises(InputError, match=", ".join(CORPORA)):
        prepare("opp11", ["cookies"], "policy")


def test_other_columns_survive_as_json(tmp_path):
    header = ["Sentence", "seen", "at", "price"]
    cells = ["We sell it.", datetime.date(2024, 1, 2), datetime.datetime(2024, 1, 2, 3, 4), decimal.Decimal("1.50")]
    for suffix, price in (("xlsx", 1.5), ("parquet", "1.50")):
        [(record, text)] = read_texts(save(tmp_path / f"a.{suffix}", [header, cells]), Hints())
        assert record == {"Sentence": text, "seen": "2024-01-02", "at": "2024-01-02T03:04:00", "price": price}


def test_a_pipe_gives_each_row_as_it_comes(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe.csv")
    with pipe.open("r+b", buffering=0) as writer:
        writer.write(b'{"text": "We sell it."}\n')
        assert next(read_texts(pipe, Hints()))[1] == "We sell it."


@pytest.mark.parametrize("suffix", ["csv", "json", "jsonl"])
def test_reading_texts_holds_only_a_few_rows(tmp_path, monkeypatch, suffix):
    monkeypatch.setattr(jsonl, "MAX_LINE_CHARACTERS", 10_000)
    path = save(tmp_path / f"a.{suffix}", [["text"], *([f"{n} {'word ' * 800}"] for n in range(1200))])
    tracemalloc.start()
    count = sum(1 for _ in read_texts(path, Hints()))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert count == 1200 and peak < path.stat().st_size / 2


def test_csv_output_keeps_formulas_as_text():
    phrases = [{"start": 0, "end": 1, "label": "a", "score": 0.5}]
    row = {"=key": "@SUM(A1)", "n": -2, "scores": {"-a": 0.5, "b": 0.75}, "predicted": ["-a", "b"], "phrases": phrases}
    write_predictions([row], ["=key", "absent", "n"], file := io.StringIO())
    assert list(csv.reader(io.StringIO(file.getvalue()))) == [
        ["'=key", "absent", "n", "predicted", "phrases", "score_-a", "score_b"],
        ["'@SUM(A1)", "", "-2", "'-a; b", json.dumps(phrases), "0.5", "0.75"],
    ]
    assert [as_text(cell) for cell in (" =1", "\t1", "-1+1", "-1.5", "a=1")] == ["' =1", "'\t1", "'-1+1", "-1.5", "a=1"]


def test_a_recipe_trains_on_a_table_and_predicts_for_a_table_or_a_policy(overrides, tmp_path):
    grid = [[f"This is text number {n}.", ACCESS if n % 2 else SALE] for n in range(15)]
    run = output(
        "train", "smollm2_sample", *overrides(dataset=save(tmp_path / "own.csv", grid), attributes="all")
    ).strip()
    new = save(tmp_path / "new.csv", [["id", "Clause"], ["007", "=We sell it, café and all."], ["008", ""]])
    first, empty = map(json.loads, output("predict", run, new).splitlines())
    assert list(first) == ["id", "Clause", "scores", "predicted"] and list(first["scores"]) == [ACCESS, SALE]
    assert min(first["scores"].values()) > 0 == max(empty["scores"].values())
    row, _ = csv.DictReader(io.StringIO(output("predict", run, new, "--format", "csv")))
    assert (row["id"], row["Clause"]) == ("007", "'=We sell it, café and all.")
    assert float(row[f"score_{SALE}"]) == pytest.approx(first["scores"][SALE])
    page = "<html><style>p {color: red}</style><h1>Privacy</h1><p>We sell your orders, and keep them for a year.</p>"
    (tmp_path / "policy").write_text(page)
    [segment] = map(json.loads, output("predict", run, tmp_path / "policy").splitlines())
    assert segment["text"] == "Privacy\nWe sell your orders, and keep them for a year."
    assert min(segment["scores"].values()) > 0
