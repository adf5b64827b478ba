"""Users' own files: formats, layouts, splits, labels, and predicting for them."""

import csv
import datetime
import decimal
import io
import json
import os
import tracemalloc

import openpyxl
import pyarrow
import pyarrow.parquet
import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from typer.testing import CliRunner

from data_prep.corpora import CORPORA
from data_prep.errors import InputError
from data_prep.jsonl import read_rows
from data_prep.prepare import Prepared, load_prepared, prepare, task_for
from data_prep.readers import dataset, formats, workbook
from data_prep.readers.columns import Hints
from data_prep.readers.texts import read_texts
from data_prep.rows import fingerprint
from data_prep.spreadsheet_text import as_text
from data_prep.tasks import load_task
from smallprint.cli import app
from smallprint.tables import write_predictions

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


def as_csv(grid, **options):
    text = io.StringIO()
    csv.writer(text, **options).writerows(grid)
    return text.getvalue()


def save_sheets(path, **sheets):
    book = openpyxl.Workbook(write_only=True)
    for title, grid in sheets.items():
        sheet = book.create_sheet(title)
        for cells in grid:
            sheet.append(cells)
    book.save(path)
    return path


def save(path, grid):
    records = [dict(zip(grid[0], cells, strict=False)) for cells in grid[1:]]
    if path.suffix == ".xlsx":
        save_sheets(path, data=grid)
    elif path.suffix == ".parquet":
        pyarrow.parquet.write_table(pyarrow.Table.from_pylist(records), path)
    elif path.suffix == ".json":
        path.write_text(json.dumps(records, indent=1))
    elif path.suffix == ".jsonl":
        path.write_text("".join(json.dumps(record) + "\n" for record in records))
    else:
        path.write_bytes(as_csv(grid, delimiter="\t" if path.suffix == ".tsv" else ",").encode())
    return path


def splits_of(path, task="auto", **hints):
    return dataset.read_splits(path, task_for(str(path), task, Hints(**hints)).names, Hints(**hints))


def segments_of(path, **hints):
    return [(row["policy_id"], row["text"], row["labels"]) for row in splits_of(path, **hints)["train"]]


def labels_of(path, **hints):
    return [labels for _, _, labels in segments_of(path, **hints)]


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


@pytest.mark.parametrize("above", ["", "Our annotations,\n\n", "# Exported today\n"])
@pytest.mark.parametrize("separator", ",;\t")
def test_a_table_with_no_header_loses_no_row(tmp_path, above, separator):
    grid = [["An opening with no label at all.", ""], *(cells[1:] for cells in LAYOUTS["rows"][1:]), ["#NAME?", SALE]]
    (tmp_path / "a.csv").write_bytes((above.replace(",", separator) + as_csv(grid, delimiter=separator)).encode())
    expected = [("An opening with no label at all.", []), *(each[1:] for each in SEGMENTS), ("#NAME?", [SALE])]
    assert [each[1:] for each in segments_of(tmp_path / "a.csv")] == expected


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


def test_a_text_that_a_script_saved_as_a_formula_is_read(tmp_path):
    path = save(tmp_path / "a.xlsx", [["text", "label"], ["=We sell & rent.", "sale"]])
    assert segments_of(path) == [(None, "=We sell & rent.", ["sale"])]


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
        (["sale,ads", "logs"], [["ads", "sale"], ["logs"]]),
        (["Use, own", "Use, others"], [["Use, own"], ["Use, others"]]),
        ([ACCESS, ACCESS, f"ads, {ACCESS}", "ads"], [[ACCESS], [ACCESS], [ACCESS, "ads"], ["ads"]]),
        (["Data Sale", "data  sale.", "DATA_SALE", "Data Sale"], [["Data Sale"]] * 4),
        (["['ads' 'sale']", '["ads"]', "[]"], [["ads", "sale"], ["ads"], []]),
        (["health, Survey", "Survey", "health"], [["health", "Survey"], ["Survey"], ["health"]]),
        (["type 1", "type 2", "-1", "1"], [["type 1"], ["type 2"], ["-1"], ["1"]]),
        (["consent", "content"] * 3, [["consent"], ["content"]] * 3),
    ],
    ids=range(9),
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


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"text,label\nWe sell, and rent,ads\nWe do not,sale\n", "row 2: has 3 cells"),
        (b'text,label\nWe sell,ads\n"We rent,sale\n', "row 3: a quote is not closed"),
        (b"text,label\n,ads\n", "row 2: has labels, but no text"),
        (b"text,label\nWe sell,#N/A\n", "row 2: '#N/A' is no name"),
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
        ("text,label\nМы продаём ваши данные партнёрам,ads\n".encode("cp1251"), "save it as CSV in UTF-8"),  # noqa: RUF001
        (b"PK\x03\x04 cut", "no XLSX workbook"),
        (b"PAR1 cut", "no Parquet file"),
        (b"\xd0\xcf\x11\xe0", "an XLS workbook"),
        (b"", "has no rows"),
        (b"text,label\n" + b"x" * 2_000_001, "row 2: longer than the limit"),
        (b"text" + b",a" * 1000, "limit of 1,000 columns"),
        (b"text,label\n" + b"".join(b"A b,name %d\n" % n for n in range(201)), "limit of 200 labels"),
    ],
    ids=range(23),
)
def test_a_bad_file_is_refused_with_its_cause(tmp_path, content, message):
    (tmp_path / "a.csv").write_bytes(content)
    with pytest.raises(InputError, match=message):
        splits_of(tmp_path / "a.csv")


def test_a_workbook_that_unpacks_too_far_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(workbook, "MAX_UNPACKED_BYTES", 1000)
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


def test_help_names_every_corpus():
    assert set(CORPORA) <= set(output("prepare", "--help").translate(str.maketrans("(),", "   ")).split())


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


def test_a_yes_or_no_control_is_a_label(tmp_path):
    yes, no = {"choices": ["Yes"]}, {"choices": ["No"]}
    tasks = [("A b.", [annotation(ads=yes, sale=no)]), ("C d.", [annotation(ads=no, sale=yes)])]
    assert labels_of(save_tasks(tmp_path / "a.json", *tasks)) == [["ads"], ["sale"]]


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
    monkeypatch.setattr(formats, "MAX_LINE_CHARACTERS", 10_000)
    path = save(tmp_path / f"a.{suffix}", [["text"], *([f"{n} {'word ' * 800}"] for n in range(3000))])
    tracemalloc.start()
    count = sum(1 for _ in read_texts(path, Hints()))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert count == 3000 and peak < path.stat().st_size / 2


def test_csv_output_keeps_formulas_as_text():
    phrases = [{"start": 0, "end": 1, "label": "a", "score": 0.5}]
    row = {"=key": "@SUM(A1)", "n": -2, "scores": {"-a": 0.5, "b": 0.75}, "predicted": ["-a", "b"], "phrases": phrases}
    write_predictions([row], ["=key", "absent", "n"], file := io.StringIO())
    assert list(csv.reader(io.StringIO(file.getvalue()))) == [
        ["'=key", "absent", "n", "predicted", "phrases", "score_-a", "score_b"],
        ["'@SUM(A1)", "", "-2", "'-a; b", json.dumps(phrases), "0.5", "0.75"],
    ]
    assert [as_text(cell) for cell in (" =1", "\t1", "-1+1", "-1.5", "a=1")] == ["' =1", "'\t1", "'-1+1", "-1.5", "a=1"]


def test_a_recipe_trains_on_a_table_and_predicts_for_one(overrides, tmp_path):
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
