"""What a document shows is read, wherever it is kept, and what it strikes out or hides in a sentence is not."""

import io
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import docx
import pytest
from document_files import drawn_lines, drawn_pdf, saved, segments, zipped
from docx.enum.style import WD_STYLE_TYPE
from docx.shared import Inches
from PIL import Image

from smallprint.read.documents import NotAPolicy, parse_document, require_policy
from smallprint.read.sources import load_document

SHARED = "We share your location with advertisers."
OPENING = "<h1>Privacy Policy</h1><p>This policy explains how we collect and use your personal information.</p>"
READ_OPENING = "Privacy Policy\nThis policy explains how we collect and use your personal information."
SHEET = ".old {text-decoration: line-through} span.off, #off {display: none} .wide {display: none}"
SHEET += "@media (min-width: 600px) {.wide {display: inline}} @media print {.screen {display: none}}"


def page(body):
    return f"<html><style>{SHEET}</style><main>{body}</main>"


@pytest.mark.parametrize(
    "words",
    [
        "<del>never</del>",
        "<s>never</s>",
        '<span style="color: red; text-decoration: underline line-through">never</span>',
        '<span class="old">never</span>',
        "<span hidden>never</span>",
        '<span style="display:none"><b>never</b></span>',
        '<span style="font-size: 0px">never</span>',
        '<span class="off">never</span>',
        '<i id="off">never</i>',
        '<span class="sr-only">(This opens a window.)</span>',
        "<div hidden>never</div>",
        "n\u0336e\u0336v\u0336e\u0336r\u0336",
    ],
)
def test_words_struck_out_or_hidden_in_a_sentence_are_not_read(words):
    sentence = SHARED.replace("We", f"We {words}")
    assert segments(page(f"<div>{sentence}</div>")) == (SHARED,)
    assert segments(page(f"<section hidden><div>{sentence}</div></section>")) == (SHARED,)


@pytest.mark.parametrize(
    "markup",
    [
        'We share your <span class="wide">location</span> with <span class="screen">advertisers</span>.',
        'We <span class="hidden md:inline">share</span> your location with advertisers.',
        'We share your <span style="font-size: 0.8em">location</span> with advertisers.',
        "We share your <span hidden>location with advertisers.</span>",
        f"<span hidden>{SHARED}</span>",
    ],
)
def test_what_a_wide_screen_or_a_click_shows_is_read(markup):
    assert segments(page(f"<p>{markup}</p>")) == (SHARED,)


def test_struck_out_markdown():
    assert segments(SHARED.replace("We", "We ~~do not~~")) == (SHARED,)


@pytest.mark.parametrize("effect", ["strike", "double_strike", "hidden"])
@pytest.mark.parametrize("by_style", [False, True])
def test_struck_out_and_hidden_words_in_word(effect, by_style):
    document = docx.Document()
    paragraph = document.add_paragraph("We ")
    style = document.styles.add_style("Withdrawn", WD_STYLE_TYPE.CHARACTER)
    run = paragraph.add_run("never ", style)
    setattr((style if by_style else run).font, effect, True)
    setattr(paragraph.add_run(SHARED.removeprefix("We "), style).font, effect, False)
    assert segments(saved(document)) == (SHARED,)


def test_struck_out_and_hidden_words_in_a_pdf():
    line = SHARED.replace("We", "We never")

    def with_hidden_word(setting, y):
        hidden = f"q {setting} {drawn_lines(['never'], 68, y)}Q "
        return drawn_lines(["We"], 50, y) + hidden + drawn_lines([SHARED[3:]], 104, y)

    stream = drawn_lines([line], y=700) + "68 703 m 98 703 l S 104 698.5 m 134 698.5 l S "  # the second underlines
    stream += drawn_lines([line], y=650) + with_hidden_word("3 Tr", 600) + with_hidden_word("1 g", 550)
    stream += f"45 495 300 15 re f q 1 g {drawn_lines([SHARED], y=500)}Q "  # white on black
    stream += "BT /F 40 Tf 0.7 0.7 -0.7 0.7 150 400 Tm (NOT) Tj ET"
    annotation = "/Annots[<</Subtype/StrikeOut/Rect[68 648 98 658]/QuadPoints[68 658 98 658 68 648 98 648]>>]"
    assert " ".join(segments(drawn_pdf([stream], page_keys=[annotation]))) == " ".join([SHARED] * 5)


def test_a_shadow_root_is_read_with_its_slots_filled():
    shadow = '<template shadowrootmode="open"><p>We <slot name="verb">hide</slot> your <slot></slot>.</p></template>'
    host = f'<policy-part>{shadow}location with advertisers<b slot="verb">share</b></policy-part>'
    assert segments(page(OPENING + host)) == (READ_OPENING, SHARED)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("part.html", f"<p>{SHARED}"),
        ("part.txt", SHARED),
        ("part.docx", zipped(f"<d><p><r><t>{SHARED}</t></r></p></d>")),
    ],
    ids=["html", "text", "docx"],
)
def test_a_section_embedded_in_word_is_read_in_its_place(name, content):
    body = '<d><p><r><t>We keep logs.</t></r></p><altChunk id="a"/><p><r><t>We delete them.</t></r></p></d>'
    files = {"word/_rels/document.xml.rels": f'<r><r Id="a" Target="{name}"/></r>', f"word/{name}": content}
    assert segments(zipped(body, others=files)) == ("We keep logs.", SHARED, "We delete them.")
    unreadable = parse_document(zipped(body, others=files | {f"word/{name}": r"{\rtf1 Text}"}), "policy")
    assert unreadable.notes == ("A section that is embedded in this document could not be read.",)


def test_a_frame_is_read_where_it_can_be_had(tmp_path):
    (tmp_path / "page_files").mkdir()
    (tmp_path / "page_files" / "the text.html").write_text(f"<html><p>{SHARED}")
    outer = page(OPENING + '<iframe src="./page_files/the%20text.html"></iframe>')
    (tmp_path / "page.html").write_text(outer)
    assert load_document(str(tmp_path / "page.html")).segments == (READ_OPENING, SHARED)
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        fetched = load_document(f"http://127.0.0.1:{server.server_port}/page.html")
        server.shutdown()
    assert fetched.segments == (READ_OPENING, SHARED)
    assert segments(page(f'{OPENING}<iframe srcdoc="<p>{SHARED}"></iframe>')) == (READ_OPENING, SHARED)
    parts = [("", page(OPENING + '<iframe src="cid:inner"></iframe>')), ("Content-ID: <inner>\n", f"<p>{SHARED}")]
    archive = 'MIME-Version: 1.0\nContent-Type: multipart/related; boundary="B"\n\n'
    archive += "".join(f"--B\nContent-Type: text/html\n{header}\n{html}\n" for header, html in parts) + "--B--"
    assert segments(archive.encode()) == (READ_OPENING, SHARED)


def test_a_saved_page_cannot_name_a_file_outside_its_folder(tmp_path):
    (tmp_path / "saved").mkdir()
    (tmp_path / "private.html").write_text(f"<html><p>{SHARED}")
    (tmp_path / "saved" / "page.html").write_text(page(OPENING + '<iframe src="../private.html"></iframe>'))
    document = load_document(str(tmp_path / "saved" / "page.html"))
    assert (document.segments, document.missing_frame) == ((READ_OPENING,), "../private.html")


@pytest.mark.parametrize("frame", ['<iframe src="{}"></iframe>', '<embed src="{}">', '<object data="{}"></object>'])
def test_a_policy_in_a_missing_frame_is_refused_or_noted(frame):
    frame = frame.format("https://host.example/policy/7")
    with pytest.raises(NotAPolicy, match=r"in a frame that was not saved.*host\.example/policy/7"):
        require_policy(parse_document(page(OPENING + frame), "page.html"))
    require_policy(long := parse_document(page(OPENING + f"<p>{SHARED * 99}</p>" + frame), "page.html"))
    assert "host.example/policy/7" in long.notes[0]


def test_trackers_videos_and_logos_are_no_missing_parts():
    extras = (
        '<iframe src="https://ads.example/f?from=/privacy" width="0" height="0"></iframe><img src="logo.png">'
        '<div hidden><iframe src="https://tracker.example/f"></iframe></div>'
        '<iframe src="https://films.example/embed/7" allowfullscreen></iframe>'
    )
    document = parse_document(page(OPENING + extras + f"<p>{SHARED}</p>"), "page.html")
    assert (document.notes, document.missing_frame) == ((), None)


def test_a_picture_that_may_be_a_table_is_noted():
    document = docx.Document()
    document.add_heading("Privacy Policy")
    document.add_paragraph("We share the following:")
    Image.new("L", (3, 2)).save(picture := io.BytesIO(), "png")
    document.add_picture(picture, Inches(5))
    markdown = "# Privacy Policy\n\nWe share the following:\n\n![](7.png)"
    html = page(
        '<h1>Privacy Policy</h1><img src="banner.png" width="900"><p>We share the following:<p><img src="7.png">'
    )
    for content in (saved(document), markdown, html):
        (note,) = parse_document(content, "policy").notes
        assert note.startswith("The picture after “We share the following:” was not read")
