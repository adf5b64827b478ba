"""Parquet and JSON Lines as a batch's input."""

import json

import pyarrow
import pyarrow.parquet
import pytest

from data_prep.errors import InputError
from data_prep.readers.columns import Hints
from smallprint.batch import crawls
from smallprint.batch.entries import Entries

TEXTS = ["We collect your name.", "We sell your café orders."]


def save(path, rows, **options):
    if path.suffix == ".parquet":
        pyarrow.parquet.write_table(pyarrow.Table.from_pylist(rows), path, **options)
    else:
        path.write_text("".join(json.dumps(row) + "\n" for row in rows), **options)
    return str(path)


@pytest.mark.parametrize("suffix", [".parquet", ".jsonl"])
@pytest.mark.parametrize(
    ("row", "hints", "names"),
    [
        (lambda n, text: {"URL": f"{n}.example", "id": n, "Text": text}, Hints(), ["0.example", "1.example"]),
        (lambda n, text: {"id": float(n), "text": "lost its lists", "html": text}, Hints(), ["0", "1"]),
        (lambda n, text: {"source": "our crawl", "body": text}, Hints(), None),
        (lambda n, text: {"text": "a", "html": "b", "en": text, "key": n}, Hints("en", policy="key"), ["0", "1"]),
    ],
)
def test_the_columns_of_documents_and_names_are_found(tmp_path, suffix, row, hints, names):
    entries = Entries([save(tmp_path / f"crawl{suffix}", [row(*each) for each in enumerate(TEXTS)])], hints)
    assert len(entries) == 2 and [each.content for each in entries] == TEXTS
    assert [each.source for each in entries] == (names or [each.place for each in entries])


def test_a_page_stored_as_bytes_keeps_its_encoding(tmp_path):
    page = '<meta charset="latin-1"><p>We sell your café orders.'.encode("latin-1")
    [entry] = Entries([save(tmp_path / "crawl.parquet", [{"html": page}])])
    assert (entry.content, entry.content_type) == (page, "text/html")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_bad_line_costs_its_own_row(tmp_path, monkeypatch, encoding):
    monkeypatch.setattr(crawls, "LONGEST_LINE", 100)
    lines = ["not JSON", '{"text": null}', "", json.dumps({"text": "x" * 350}), json.dumps({"text": TEXTS[0]}), '{"te']
    (path := tmp_path / "crawl.jsonl").write_text("\r\n".join(lines), encoding, newline="")
    entries = Entries([str(path)])
    assert len(entries) == 5
    assert [(each.place.split(", ")[-1], each.content or each.problem[:19]) for each in entries] == [
        ("line 1", "expected JSON Lines"),
        ("line 2", "it has no text in '"),
        ("line 4", "longer than the lim"),
        ("line 5", TEXTS[0]),
        ("line 6", "expected JSON Lines"),
    ]


def test_a_damaged_part_of_a_parquet_file_costs_its_own_rows(tmp_path):
    rows = [{"text": f"We collect {number}."} for number in range(6)]
    save(path := tmp_path / "crawl.parquet", rows, row_group_size=2, use_dictionary=False)
    with path.open("r+b") as file:
        file.seek(pyarrow.parquet.read_metadata(path).row_group(1).column(0).data_page_offset)
        file.write(b"\xff" * 30)
    texts = [each.content or each.problem for each in Entries([str(path)])]
    assert texts == [rows[n]["text"] if n // 2 != 1 else "this part of the file is damaged" for n in range(6)]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("crawl.parquet", "PAR1 cut off", "damaged or cut off"),
        ("crawl.jsonl", "", "has no rows"),
        ("crawl.jsonl", "url,text\n", "line 1: expected JSON Lines"),
        ("crawl.jsonl", '{"en": "We collect it.", "de": "Wir sammeln es."}', "name it with --text-column"),
        ("crawl.jsonl", None, "no such file"),
    ],
)
def test_a_file_that_is_no_crawl_is_refused_before_any_reading(tmp_path, name, content, message):
    if content is not None:
        (tmp_path / name).write_text(content)
    with pytest.raises(InputError, match=message):
        Entries([str(tmp_path / name)])
