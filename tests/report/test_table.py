"""The table's four formats, from labelled readings. The workbook is opened by another library than wrote it."""

import csv

import openpyxl
import pyarrow
import pyarrow.parquet
import pytest
from axe_playwright_python.sync_playwright import Axe
from labelled_readings import flow, labelled_reading
from playwright.sync_api import sync_playwright

from data_prep.errors import InputError
from smallprint.report.reading_page import report_path, write_report
from smallprint.report.table import require_writable, table_workbook, table_writer
from smallprint.report.table.policy_row import table_row

SALE = "We sell your GPS position to Adnimbus."
FORMULA = '=HYPERLINK("x") is how we collect your email.'
MARKUP = "<r><img src=x onerror=alert(1)></r>"
READINGS = {
    "/home/ann/vendors/modest.md": {
        "We never share or sell your data.": [
            flow("not_shared", "generic_personal"),
            flow("not_sold", "generic_personal"),
        ],
        "Logs go after 30 days, or when you ask.": [("retention_period", "30 days"), "right_to_delete"],
    },
    "/home/ann/vendors/broker #2.md": {
        SALE: [flow("sold", "precise_location", recipients=["advertisers"], names=["Adnimbus"])],
        FORMULA: [flow("collected", "contact", purposes=["ai_training"])],
    },
    "https://ann:secret@shop.example/privacy": {"We collect your pulse.": [flow("collected", "health")]},
}
REFUSED = "/home/ann/vendors/\x07caf\udce9.pdf"


def write(path, reports=None):
    with table_writer(path) as add:
        for number, (source, sentences) in enumerate(READINGS.items(), start=1):
            reading, page = labelled_reading(sentences, source), reports and report_path(reports, number, source)
            if page:
                write_report(page, reading, None)
            add(table_row(number, source, reading, report=page))
        add(table_row(4, REFUSED, None, MARKUP))
    return path


def test_a_row_answers_the_analysts_questions(tmp_path):
    modest, broker, shop, refused = pyarrow.parquet.read_table(write(tmp_path / "t.parquet")).to_pylist()
    expected = {"grade": "A", "sale": "no", "retention_periods": "30 days", "rights": "right_to_delete"}
    assert modest.items() >= (expected | {"ai_training": "not mentioned", "problem": None}).items()
    expected = {"grade": "E", "sale": "yes", "advertisers": "yes", "ai_training": "yes", "named_recipients": "Adnimbus"}
    assert broker.items() >= (expected | {"sensitive_types": "precise_location", "gdpr_erasure": "not found"}).items()
    check = [broker[f"ccpa_sold{part}"] for part in ("", "_article", "_sentence")]
    assert check == ["found", "11 CCR § 7011(e)(1)(D)", SALE]
    assert shop["source"] == "https://shop.example/privacy"
    filled = {name: cell for name, cell in refused.items() if cell}
    assert filled == {"number": 4, "source": "/home/ann/vendors/caf.pdf", "problem": MARKUP}


def test_csv_has_the_same_cells_and_no_formula(tmp_path):
    with write(tmp_path / "t.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    assert rows == [
        {name: f"'{cell}" if cell == FORMULA else str(cell or "") for name, cell in row.items()}
        for row in pyarrow.parquet.read_table(write(tmp_path / "t.parquet")).to_pylist()
    ]
    assert rows[1]["gdpr_categories_sentence"] == f"'{FORMULA}"


def test_the_workbook_filters_and_holds_every_flow_as_text(tmp_path):
    book = openpyxl.load_workbook(write(tmp_path / "t.xlsx"))
    assert book.sheetnames == ["Policies", "Flows", "Checklist", "Notes"]
    for sheet in book.worksheets[:3]:
        assert (sheet.freeze_panes, sheet.auto_filter.ref) == ("C2", sheet.dimensions)
        assert {cell.data_type for row in sheet.rows for cell in row} == {"s", "n"}
        assert not any(cell.hyperlink for row in sheet.rows for cell in row)
    header, *policies = book["Policies"].values
    stored = pyarrow.parquet.read_table(write(tmp_path / "t.parquet"), columns=list(header)).to_pylist()
    assert policies == [tuple(row.values()) for row in stored]
    flows = [row[2:] for row in book["Flows"].values][1:]
    assert len(flows) == 5 and flows[3][-1] == FORMULA
    assert flows[2] == ("Sold", "Precise location", "Advertisers", "Adnimbus", None, None, SALE)
    checks = [row[2:] for row in book["Checklist"].values]
    assert ("CCPA", "11 CCR § 7011(e)(1)(E)", "To whom they are sold or shared", "found", SALE) in checks


def test_flows_past_excels_limit_go_on_in_another_sheet(tmp_path, monkeypatch):
    monkeypatch.setattr(table_workbook, "ROWS_IN_A_SHEET", 4)
    book = openpyxl.load_workbook(write(tmp_path / "t.xlsx"))
    assert (book["Flows"].max_row, book["Flows 2"].max_row) == (5, 2)
    assert book["Flows 2"]["I2"].value == "We collect your pulse."


@pytest.mark.parametrize("suffix", [".csv", ".parquet", ".xlsx", ".html"])
def test_only_a_whole_table_replaces_only_an_earlier_one(tmp_path, suffix):
    path = write(tmp_path / f"t{suffix}")
    require_writable(path)
    before = path.read_bytes()
    with pytest.raises(KeyboardInterrupt), table_writer(path) as add:
        add(table_row(1, "other", None, "refused"))
        raise KeyboardInterrupt
    assert list(tmp_path.iterdir()) == [path] and path.read_bytes() == before
    if suffix == ".parquet":
        pyarrow.parquet.write_table(pyarrow.table({"text": ["A crawl."]}), path)
    elif suffix == ".xlsx":
        annotated = openpyxl.load_workbook(path)
        annotated.properties.lastModifiedBy = "Ann"
        annotated.save(path)
    else:
        path.write_text("source,grade\n")
    with pytest.raises(InputError, match="is not a smallprint table"):
        require_writable(path)


def test_an_unknown_format_and_too_many_rows_are_refused(tmp_path):
    with pytest.raises(InputError, match=r"ends in \.csv"):
        require_writable(tmp_path / "t.xls")
    with pytest.raises(InputError, match="limit of 20,000"):
        require_writable(tmp_path / "t.html", 20_001)
    require_writable(tmp_path / "t.parquet", 10**6)


def test_the_page_sorts_filters_and_leads_to_the_reports(chromium_path, tmp_path):
    path = write(tmp_path / "t.html", tmp_path / "all #reports")
    assert "/home/ann" not in path.read_text() and "secret" not in path.read_text()
    broker, modest, shop, refused = "broker #2.md", "modest.md", "https://shop.example/privacy", "caf.pdf"
    with sync_playwright() as playwright:
        flags = ["--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND"]
        page = playwright.chromium.launch(executable_path=chromium_path, args=flags).new_page()
        page.goto(path.as_uri())

        def shown():
            return [text.splitlines()[0] for text in page.locator("tbody tr:visible th").all_inner_texts()]

        assert shown() == [broker, shop, modest, refused]
        accessibility = Axe().run(page)
        assert not accessibility.violations_count, accessibility.generate_report()
        assert page.locator("img").count() == 0 and MARKUP in page.inner_text("tbody")
        page.get_by_role("button", name="Grade").press("Enter")
        assert shown() == [modest, shop, broker, refused]
        page.get_by_role("button", name="Policy").click()
        assert shown() == [broker, refused, shop, modest]
        page.get_by_label("Search").fill("adnimbus")
        assert shown() == [broker] and page.inner_text("output") == "1 of 4 shown"
        page.get_by_label("Search").fill("")
        page.select_option("[name=missing]", "gdpr_erasure")
        assert shown() == [broker, shop]
        page.select_option("[name=answer]", label="Sold: Not mentioned")
        assert shown() == [shop]
        page.select_option("[name=answer]", "")
        page.check("[name=grade][value=E]")
        assert shown() == [broker]
        page.locator("tbody tr:visible a[href$=ccpa]").click()
        page.locator("#ccpa blockquote", has_text=SALE).first.wait_for()
