import io

import docx
import pytest
from document_files import drawn_lines, drawn_pdf, saved, units, zipped
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from data_prep.flows.passages import passages
from smallprint.read.documents import parse_document

GAPS = [["", "Collected", "Shared"], ["Location", "", "Yes"], ["Health", "Yes", ""], ["Name", "No", "No"]]
GAPS_READ = [
    ("header_row", "| Collected | Shared"),
    ("row", "Location | | Yes"),
    ("row", "Health | Yes |"),
    ("row", "Name | No | No"),
]
MERGED = (
    "<table><tr><th rowspan=2>Data<th rowspan=2>Source<th colspan=2>Shared with<tr><th>Advertisers<th>Insurers"
    "<tr><td rowspan=2>Location<td>Your phone<td>✓<td>✗<tr><td>Your browser<td colspan=2>No"
    "<tr><td>Health<td>You<td><td>✓</table>"
)
MERGED_READ = [
    ("header_row", "Data | Source | Shared with Advertisers | Shared with Insurers"),
    ("row", "Location | Your phone | Yes | No"),
    ("row", "Location | Your browser | No | No"),
    ("row", "Health | You | | Yes"),
]


def as_html(rows):
    return "<html><table>" + "".join("<tr>" + "".join(f"<td>{cell}" for cell in row) for row in rows)


def as_aria(rows):
    lines = ("".join(f"<div role=cell>{cell}</div>" for cell in row) for row in rows)
    return "<html><div role=table>" + "".join(f"<div role=row>{line}</div>" for line in lines)


def as_markdown(rows):
    return "\n".join(f"| {' | '.join(row)} |" for row in [rows[0], ["---"] * len(rows[0]), *rows[1:]])


def word_table(rows):
    document = docx.Document()
    table = document.add_table(len(rows), len(rows[0]))
    for row, texts in zip(table.rows, rows, strict=True):
        for cell, text in zip(row.cells, texts, strict=True):
            cell.text = text
    return document, table


def as_printed(rows):
    """Cell by cell, with no lines. A line break in a cell wraps it."""
    cells = ((x, y, text) for y, row in enumerate(rows) for x, text in enumerate(row) if text)
    return drawn_pdf(["".join(drawn_lines(text.split("\n"), 50 + 150 * x, 700 - 32 * y) for x, y, text in cells)])


WRITERS = {
    "html": as_html,
    "aria": as_aria,
    "markdown": as_markdown,
    "docx": lambda rows: saved(word_table(rows)[0]),
    "tabs": lambda rows: "\n".join(map("\t".join, rows)),
    "bars": lambda rows: "\n+---+\n".join(f"| {' | '.join(row)} |" for row in rows),
    "pdf": as_printed,
}


@pytest.mark.parametrize("name", WRITERS)
def test_an_empty_cell_keeps_its_column(name):
    assert units(WRITERS[name](GAPS)) == GAPS_READ


def test_the_model_sees_each_cell_under_its_name():
    (passage,) = passages(parse_document(as_html([*GAPS, ["Age | sex", "", "No"]]), "policy").units)
    assert passage.text.split("\n")[1:] == [
        "| Location | Shared: Yes",
        "| Health | Collected: Yes",
        "| Name | Collected: No | Shared: No",
        "| Age / sex | Shared: No",
    ]


@given(st.lists(st.lists(st.sampled_from(["", "Ads", "a|b", "Our partners."]), min_size=3, max_size=3), min_size=1))
def test_every_row_has_as_many_cells_as_its_header(rows):
    table = [["Data", "Use", "Recipient", "Period"], *(["Location", *row] for row in rows)]
    read = [[cell.strip() for cell in text.split("|")] for _, text in units(as_html(table).replace("<td>", "<th>", 4))]
    assert read == [[cell.replace("|", "/") for cell in row] for row in table]


def test_merged_cells_are_repeated_and_a_header_of_two_levels_is_one():
    assert units("<html>" + MERGED) == MERGED_READ
    rows = [["Data", "Source", "Shared with", ""], ["", "", "Advertisers", "Insurers"]]
    rows += [["Location", "Your phone", "✓", "✗"], ["", "Your browser", "No", ""], ["Health", "You", "", "✓"]]
    assert units(as_markdown(rows))[:2] == MERGED_READ[:2]
    document, table = word_table(rows)
    for first, last in [((0, 0), (1, 0)), ((0, 1), (1, 1)), ((0, 2), (0, 3)), ((2, 0), (3, 0)), ((3, 2), (3, 3))]:
        table.cell(*first).merge(table.cell(*last))
    assert units(saved(document)) == MERGED_READ


def test_the_header_holds_past_a_title_within_the_table():
    table = "<table><tr><th>Data<th>Sold<tr><td>Name<td>No<tr><td colspan=2>Sensitive data<tr><td>Health<td>Yes"
    (passage,) = passages(parse_document("<html>" + table, "policy").units)
    assert passage.text.endswith("- Sensitive data\n| Data | Sold\n| Data: Health | Sold: Yes")


def test_a_row_of_answers_is_no_header():
    assert [kind for kind, _ in units(as_markdown([["Name", "Yes"], ["Health", "No"]]))] == ["row", "row"]


def test_a_long_row_is_cut_into_rows_that_keep_their_columns():
    examples = " ".join(f"This is the example with the number {number}." for number in range(60))
    header, *rows = units(
        as_html([["<b>Data</b>", "<b>Examples</b>", "<b>Sold</b>"], ["Location", examples, "No"]]).replace(
            "<td><b>", "<th><b>"
        )
    )
    cells = [text.split(" | ") for _, text in rows]
    assert header == ("header_row", "Data | Examples | Sold")
    assert len(cells) > 2 and {(first, last) for first, _, last in cells} == {("Location", "No")}
    assert " ".join(middle for _, middle, _ in cells) == examples


@pytest.mark.parametrize(
    ("yes", "no"),
    [
        ("✔\ufe0f", "❌"),
        ("✓", "x"),
        ("☒", "☐"),
        ("✅ Yes", "✗ No"),
        ('<img src="y.png" alt="Yes">', '<img src="n.png" alt="No">'),
        ('<img src="/icons/green-tick.png?v=2">', '<img src="red_cross_16.svg" alt="icon">'),
        ('<i class="fa fa-check no-margin"></i>', '<i class="fa-solid fa-times-circle"></i>'),
        ('<svg><use href="#icon-check"/></svg>', "<svg><title>not checked</title></svg>"),
        ('<span class="material-icons">done</span>', '<span class="material-icons">close</span>'),
        ('<i class="i-1"></i><span class="sr-only">Yes</span>', '<i class="bi-x"></i><span class="sr-only">No</span>'),
        ('<input type="checkbox" checked>', '<input type="checkbox">'),
        ('<span style="font-family: Wingdings">ü</span>', '<font face="Wingdings">û</font>'),
    ],
)
def test_ticks_and_crosses_are_yes_and_no(yes, no):
    table = as_html([["Data", "Collected", "Sold"], ["Location", yes, no], ["Health", no, yes]])
    assert [text for _, text in units(table)[1:]] == ["Location | Yes | No", "Health | No | Yes"]


def test_an_x_marks_what_applies_where_there_are_no_ticks():
    assert units(as_html([["Data", "Collected", "Sold"], ["Location", "X", ""]]))[1] == ("row", "Location | Yes |")


def test_ticks_in_a_word_table():
    document, table = word_table([["Data", "Collected", "Sold"], ["Location", "", ""]])
    Image.new("L", (1, 1)).save(picture := io.BytesIO(), "png")
    shapes = [table.cell(1, column).paragraphs[0].add_run().add_picture(picture) for column in (1, 2)]
    assert parse_document(saved(document), "policy").notes == (
        "Some cells of a table are pictures, which were not read.",
    )
    for shape, description in zip(shapes, ("Green check mark", "Cross"), strict=True):
        shape._inline.docPr.set("descr", description)
    assert units(saved(document))[1] == ("row", "Location | Yes | No")
    rows = [["<t>Data</t>", "<t>Collected</t>", "<t>Sold</t>"]]
    rows += [
        ["<t>Health</t>", '<sym font="Wingdings" char="F0FB"/>', '<rPr><rFonts ascii="Wingdings 2"/></rPr><t>P</t>']
    ]
    xml = "".join("<tr>" + "".join(f"<tc><p><r>{run}</r></p></tc>" for run in row) + "</tr>" for row in rows)
    assert units(zipped(f"<document><tbl>{xml}</tbl></document>"))[1] == ("row", "Health | No | Yes")


def test_a_cell_that_is_a_nameless_picture_is_noted():
    document = parse_document(as_html([["Data", "Collected", "Sold"], ["Location", "Yes", '<img src="7.png">']]), "a")
    assert document.segments == ("Data | Collected | Sold\nLocation | Yes |",)
    assert document.notes == ("Some cells of a table are pictures, which were not read.",)


def test_the_wrapped_cells_of_a_printed_table_keep_their_row():
    rows = [["Data", "Shared with"], ["Precise\nlocation", "Advertisers and\ntheir partners"], ["Name", "Nobody"]]
    assert [text for _, text in units(as_printed(rows))] == [" | ".join(row).replace("\n", " ") for row in rows]


@pytest.fixture(scope="module")
def print_page(chromium_path):
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        tab = playwright.chromium.launch(executable_path=chromium_path).new_page(offline=True)

        def print_to_pdf(html, **options):
            tab.set_content(html)
            return tab.pdf(**options)

        yield print_to_pdf


GRID = "<style>table {border-collapse: collapse} td, th {border: 1px solid; padding: 4px}</style>"


def test_a_browsers_pdf_of_merged_cells(print_page):
    assert units(print_page(GRID + MERGED)) == MERGED_READ


@pytest.mark.parametrize("style", ["", GRID], ids=["no lines", "grid"])
def test_a_browsers_pdf_reads_like_its_page(print_page, style):
    use = "To deliver what you order, to answer your questions and to keep the shop safe from fraud. " * 3
    rows = "".join(f"<tr><td>Data of kind {number}<td>{use}<td>{'Yes' * (number % 2)}<td>No" for number in range(14))
    page = (
        f"<html>{style}<h1>Privacy Policy</h1><p>We <s>never</s> share the following, as <u>this table</u> shows:</p>"
        "<ul><li>your name<li>your precise location</ul>"
        f"<table><thead><tr><th>Data<th>Use<th>Shared<th>Sold<tbody>{rows}</table><p>Write to us at any time.</p>"
    )
    assert units(print_page(page, format="A5")) == units(page)


def test_ticks_that_are_pictures_in_a_pdf(print_page):
    def icon(name, tip):
        drawing = f"<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 9 9'><path d='M0 5L3 9L9 {tip}Z'/></svg>"
        return f'<img width=14 height=14 alt={name} src="data:image/svg+xml,{drawing}">'

    yes, no = icon("Yes", 0), icon("No", 1)
    page = GRID + as_html([["Data", "Collected", "Sold"], ["Location", yes, no], ["Health", no, yes]])
    assert [text for _, text in units(print_page(page, tagged=True))[1:]] == [
        "Location | Yes | No",
        "Health | No | Yes",
    ]
    untagged = parse_document(print_page(page), "policy")
    assert untagged.segments == ("Data | Collected | Sold\nLocation | |\nHealth | |",)
    assert untagged.notes == ("Some cells of a table are pictures, which were not read.",)


def test_the_rest_of_a_cell_is_not_taken_into_the_header_that_is_repeated_above_it():
    def page(top, *rows):
        return "".join(
            drawn_lines(text.split("\n"), 50 + 150 * x, top - 32 * y, "F" if y else "B")
            for y, row in enumerate([["Type of\ndata", "Source", "Recipients"], *rows])
            for x, text in enumerate(row)
            if text
        )

    first = page(150, ["Name", "You", "Nobody"], ["Location", "Your phone", "Our partners and"])
    second = page(700, ["", "", "their advertisers."], ["Health", "Your watch", "Insurers"])
    assert [text for _, text in units(drawn_pdf([first, second]))] == [
        "Type of data | Source | Recipients",
        "Name | You | Nobody",
        "Location | Your phone | Our partners and their advertisers.",
        "Health | Your watch | Insurers",
    ]
