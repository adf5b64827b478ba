import pytest
from document_files import PICTURE_PAGE, drawn_lines, drawn_pdf, packed_pdf, segments

from smallprint.read.documents import TooLarge, parse_document

LINES = [
    "We do not share your health information with insurers, with",
    "employers or with any other third party, and we never will do",
    "so unless a court of law orders us to hand it over to them, in",
    "which case we tell you first.",
]
TEXT = " ".join(LINES)
# What draws upright text turned anticlockwise by so many degrees, within the page.
TURNED = {0: "", 90: "0 1 -1 0 800 0 cm ", 180: "-1 0 0 -1 612 792 cm ", 270: "0 -1 1 0 -200 792 cm "}


def test_a_page_is_read_however_it_and_its_text_are_turned():
    pairs = [(text, page) for text in TURNED for page in TURNED]
    streams = [TURNED[text] + drawn_lines(LINES, y=750 - 20 * number) for number, (text, _) in enumerate(pairs)]
    assert segments(drawn_pdf(streams, page_keys=[f"/Rotate {page}" for _, page in pairs])) == (TEXT,) * len(pairs)


def test_text_in_two_directions_on_one_page():
    assert (
        " ".join(segments(drawn_pdf([drawn_lines(LINES) + TURNED[90] + drawn_lines(LINES, y=400)]))) == f"{TEXT} {TEXT}"
    )


def test_columns_of_text_are_no_table():
    words = (TEXT + " ") * 3
    lines = [" ".join(words.split()[start : start + 5]) for start in range(0, len(words.split()), 5)]
    half = len(lines) // 2
    pages = [drawn_lines(lines[:half], y=y) + drawn_lines(lines[half:], x=320, y=y) for y in (750, 600)]
    assert " ".join(segments(drawn_pdf(pages))) == (words * 2).strip()


def test_pages_and_tables_that_are_pictures_are_noted():
    table = "q 400 0 0 200 50 400 cm BI /W 1/H 1/BPC 8/CS/G ID x EI Q"
    logo = PICTURE_PAGE.replace("500 0 0 700", "50 0 0 70")
    document = parse_document(drawn_pdf([drawn_lines(LINES) + table, PICTURE_PAGE, logo, PICTURE_PAGE]), "policy")
    assert document.segments == (TEXT,)
    assert document.notes == (
        "Some pages are pictures, and were not read: pages 2, 4.",
        "Some pictures, which may hold a table or text, were not read: page 1.",
    )


def test_the_recognised_text_of_a_scan_is_read():
    document = parse_document(drawn_pdf([f"q {PICTURE_PAGE} Q 3 Tr {drawn_lines(LINES, y=600)}"]), "policy")
    assert (document.segments, document.notes) == ((TEXT,), ())


def test_a_page_of_too_many_drawings_is_refused():
    with pytest.raises(TooLarge, match=r"^upload: this PDF unpacks to more than the limit of 300 MiB"):
        parse_document(packed_pdf(b"0 0 1 1 re f ", 40), "upload")
