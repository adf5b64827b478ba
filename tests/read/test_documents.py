import quopri
import subprocess
import sys
import textwrap
from concurrent.futures import ThreadPoolExecutor

import docx
import pytest
from document_files import as_pdf, saved, segments, zipped
from hypothesis import given, settings
from hypothesis import strategies as st

from data_prep.errors import InputError
from smallprint.read.documents import MAX_BYTES, NotAPolicy, TooLarge, parse_document, parse_html, require_policy

COLLECTING = (
    "We collect your name and email address when you open an account, and we record the pages that you visit. "
    "Our servers also store technical information about your device, such as its IP address and its browser."
)
SHARING = "We share the following information with third-party advertisers who help to pay for the service:"
ITEMS = [
    "your approximate location",
    "the identifiers of your device, which they may combine with what they know of you",
]
KEEPING = (
    "We keep your personal data for two years after you close your account, and then we delete it. You may ask us for "
    "a copy of your information at any time, and we won\u2019t charge you for it."
)
SEGMENTS = (
    f"Privacy Policy\nWhat we collect\n{COLLECTING}",
    "\n".join([SHARING, *ITEMS]),
    f"How long we keep it\n{KEEPING}",
)
BODY = (
    f"<h1>Privacy Policy</h1><h2>What we collect</h2><p>{COLLECTING}</p><p>{SHARING}</p>"
    f"<ul><li>{ITEMS[0]}<li>{ITEMS[1]}</ul><h2>How long we keep it</h2><p>{KEEPING}</p>"
)
MENU = "".join(f'<li><a href="/{name}">{name}</a>' for name in ("Shop", "Deals", "Stores", "Help", "Privacy"))
BANNER = (
    "<p>We use cookies to personalise content and to analyse our traffic. We also share information about your use of "
    "our site with our advertising partners.</p><button>Accept all</button> <button>Manage choices</button>"
)
RECIPE = "<p>Warm the oven, then fold the flour into the butter until the dough is smooth. Bake it for an hour.</p>"
TERMS = (
    "<h1>Terms of Service</h1><p>By using the site you agree to these terms. We grant you a licence to view it. "
    "You may not copy it. The site comes with no warranty, and we are not liable for any damages.</p>"
    "<p>Disputes go to arbitration. We may terminate your account at any time.</p>"
)
GERMAN = (
    "Wir erheben Ihren Namen und Ihre Anschrift, wenn Sie ein Konto eröffnen. Diese Daten geben wir nicht an Dritte "
    "weiter, und wir löschen sie nach zwei Jahren. Sie können jederzeit Auskunft über Ihre Daten verlangen."
)


def page(body, title="Acme"):
    return (
        f"<!doctype html><title>{title}</title><script>track('visit')</script><div><ul>{MENU}</ul></div>{body}"
        f"<footer><p>Acme makes fine things, and all of its rights are reserved.</p><ul>{MENU}</ul></footer>"
    )


def text_lines(width=1000, bullet="- "):
    def wrap(text, first=""):
        return textwrap.wrap(text, width, initial_indent=first, subsequent_indent=" " * len(first))

    items = [line for item in ITEMS for line in wrap(item, bullet)]
    collecting = ["Privacy Policy", "", "What we collect", *wrap(COLLECTING)]
    return [*collecting, "", *wrap(SHARING), *items, "", "How long we keep it", *wrap(KEEPING)]


def policy_pdf():
    lines = "\n".join(text_lines(60, "• ")).replace("technical\ninformation", "technical in-\nformation").split("\n")
    halves = lines[:5], lines[5:]
    return as_pdf(
        [["Acme Ltd, 2024", "", *half, *[""] * (30 - len(half)), f"Page {n} of 2"] for n, half in enumerate(halves, 1)]
    )


def policy_docx():
    document = docx.Document()
    document.sections[0].header.paragraphs[0].text = "Acme Ltd, 2024"
    document.add_heading("Privacy Policy", 0)
    document.add_heading("What we collect")
    document.add_paragraph(COLLECTING)
    document.add_paragraph(SHARING)
    for item in ITEMS:
        document.add_paragraph(item, "List Bullet")
    document.add_paragraph().add_run("How long we keep it").bold = True
    document.add_paragraph(KEEPING)
    return saved(document)


FORMATS = {
    "html": lambda: page(BODY).encode(),
    "html in Windows-1252": lambda: page(BODY).encode("cp1252"),
    "mhtml": lambda: (
        b'From: <Saved by Blink>\nContent-Type: multipart/related; boundary="B"\n\n--B\nContent-Type: text/html\n'
        b"Content-Transfer-Encoding: quoted-printable\n\n" + quopri.encodestring(page(BODY).encode()) + b"\n--B--\n"
    ),
    "docx": policy_docx,
    "pdf": policy_pdf,
    "text": lambda: "\n".join(text_lines()),
    "text without bullets or empty lines": lambda: "\n".join(filter(None, text_lines(bullet=""))),
    "text in UTF-16": lambda: "\r\n".join(text_lines()).encode("utf-16"),
    "text in Windows-1252": lambda: "\r\n".join(text_lines(bullet="•\t")).encode("cp1252"),
    "wrapped text": lambda: "\n".join(text_lines(72)),
    "narrow text": lambda: "\n".join(text_lines(40)),
    "double-spaced text": lambda: "\n\n".join(text_lines(72)),
    "preformatted html": lambda: page("<pre>" + "\n".join(text_lines(72)) + "</pre>"),
    "markdown": lambda: (
        f"# Privacy Policy\n## What we collect\n{textwrap.fill(COLLECTING.replace('name', '**name**'))}\n\n"
        f"{SHARING}\n\n"
        f"* {ITEMS[0]}\n* {ITEMS[1]}\n\n## How long we keep it\n{KEEPING.replace('a copy', '[a copy](https://a.test)')}"
    ),
}


@pytest.mark.parametrize("name", FORMATS)
def test_every_format_gives_the_same_segments(name):
    document = parse_document(FORMATS[name](), "policy")
    assert document.segments == SEGMENTS
    require_policy(document)


def test_title_comes_from_the_page_or_the_first_line():
    assert parse_document(page(BODY, "Privacy \x1b at  Acme"), "a").title == "Privacy at Acme"
    assert parse_document(policy_docx(), "a").title == "Privacy Policy"
    assert parse_document(COLLECTING, "a").title == ""
    below_menu = f"[Terms](/terms) [Privacy](/privacy) [Help](/help)\n\n# Acme Privacy Policy\n\n{COLLECTING}"
    assert parse_document(below_menu, "a.md").title == "Acme Privacy Policy"
    assert parse_document(f"Acme Ltd\n\n# Privacy Policy\n\n{COLLECTING}", "a.md").title == "Acme Ltd"


def test_the_http_charset_wins_over_the_page():
    content = '<meta charset="utf-8"><p>5 \u20ac</p>'.encode("iso-8859-15")
    assert parse_html(content, "text/html; charset=ISO-8859-15").findtext(".//p") == "5 \u20ac"
    assert parse_html(b"").tag == "html"


def test_content_outweighs_a_wrong_name_or_type():
    assert segments(policy_pdf(), "policy.html", "text/html") == SEGMENTS
    assert segments(page(BODY).encode(), "policy.pdf", "application/pdf") == SEGMENTS
    assert segments("\n".join(text_lines(72)), "policy.html") == SEGMENTS


def test_markdown_with_line_breaks_is_not_taken_for_html():
    rows = "".join(f"| Cookie {number}<br>and its twin | Yes |\n" for number in range(12))
    text = f'<a name="top"></a>\n\n# Policy\n\n**We** share these:\n\n| Data | Sold |\n|---|---|\n{rows}'
    assert segments(text) == segments(text, "policy.md")
    assert segments(text)[0].startswith("Policy\nWe share these:\nData | Sold\nCookie 0 and its twin | Yes\n")


def test_pdfs_can_be_read_from_several_threads():
    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(segments, [policy_pdf()] * 4)) == {SEGMENTS}


def test_hyphens_at_the_ends_of_lines():
    text = "We share what you tell us with third-\nparty advertisers who pay for this infor-\nmation."
    expected = text.replace("infor-\n", "infor").replace("\n", "")
    assert segments(text) == segments(as_pdf([text.split("\n")])) == (expected,)


SOLD = "We sell your precise location to data brokers, who may use it for their own purposes."


@pytest.mark.parametrize(
    "layout",
    [
        "<main>{body}<details><summary>Selling</summary>{sold}</details></main>",
        '{body}<button aria-expanded="false">Selling</button><div hidden class="accordion-menu"><p>{sold}</p></div>',
        '<div>{body}</div><div role="tabpanel" style="display:none" aria-hidden="true">{sold}</div>',
        "<main>{body}<aside>{sold}</aside></main>",
        "<article>{body}</article><article>{sold}</article>",
        "<article>{body}<footer>{sold}</footer></article>",
        '<form action="/">{body}<div>{sold}</div></form>',
        '<div class="page has-sticky-footer nav-open">{body}{sold}</div>',
        '{body}<section id="cookie-consent">{sold}</section>',
        '{body}<div id="cookies" class="cmp-text">{sold} <a href="/out">Reject these cookies</a></div>',
        '<main>{body}<section id="cookies">{sold} <button>Allow analytics</button></section></main>',
        "<noscript>{body}<p>{sold}</p></noscript>",
        "{body}</body></html><p>{sold}</p>",
        "{body}" + "<font>" * 1500 + "{sold}",
        "<div>{body}<p>Our affiliates:</p><ul>" + MENU * 6 + "</ul><p>{sold}</p></div>",
        "<table><tr><td>" + MENU + "</td><td>{body}<p>{sold}</p></td></tr></table>",
    ],
    ids=range(16),
)
def test_no_part_of_a_policy_is_dropped(layout):
    found = segments(page(layout.format(body=BODY, sold=SOLD)))
    assert found[:2] == SEGMENTS[:2]
    assert any(SOLD in segment for segment in found)
    assert "rights are reserved" not in found[-1]


@pytest.mark.parametrize(
    "furniture",
    [
        f'<div id="onetrust-consent-sdk">{BANNER * 5}</div>',
        f'<div role="dialog">{BANNER}</div>',
        '<div role="navigation">Read all about the data and the information that our products give you.</div>',
        "<noscript>Please enable JavaScript to see all the information on this site.</noscript>",
        '<a href="#top">Back to top</a>',
        f"<div><ul>{MENU * 2}</ul>{RECIPE}</div>",
        "<select><option>Deutsch</select><svg><text>Logo</text></svg><style>p {}</style><!-- We sell data. -->",
    ],
    ids=range(7),
)
def test_what_surrounds_a_policy_is_dropped(furniture):
    assert segments(page(f"<div>{BODY}</div>{furniture}")) == SEGMENTS


@pytest.mark.parametrize("layout", ["<article>{}</article><article>{}</article>", "<main><div>{}</div>{}</main>"])
def test_a_last_section_without_prose_is_kept(layout):
    found = segments(page(layout.format(BODY, "<h2>Who buys it</h2><ul><li>Advertisers<li>Insurers</ul>")))
    assert found == (*SEGMENTS, "Who buys it\nAdvertisers\nInsurers")


@pytest.mark.parametrize("layout", ["{terms}{body}", "{body}{terms}"])
def test_terms_beside_a_policy_are_left_out_with_a_note(layout):
    document = parse_document(page(layout.format(terms=TERMS, body=BODY)), "legal.html")
    assert document.segments == SEGMENTS
    assert "terms of service" in document.notes[0]


def test_what_terms_say_about_data_is_kept():
    consent = "You agree that we may give your location to insurers."
    clause = f"<p>We disclaim every warranty. {consent} You waive any claim.</p>"
    found = segments(page(f"{TERMS}<p>{SOLD}</p>{clause}<p>{SHARING}<ul><li>{'<li>'.join(ITEMS)}</ul>{BODY}"))
    assert found == (SOLD, consent, SEGMENTS[1], *SEGMENTS)


@pytest.mark.parametrize(
    "body",
    [
        f"{TERMS}<h2>Privacy Policy</h2><p>Our policy says how we collect your data.</p>",
        f"{BODY}<h2>Changes to this Privacy Policy</h2><p>You agree to them. Copyright Acme. Acme is a trademark.</p>",
    ],
    ids=["terms that point to a policy", "a policy's last lines"],
)
def test_nothing_is_left_out_unless_there_are_both_terms_and_a_policy(body):
    document = parse_document(page(body), "legal.html")
    assert " ".join(document.segments).split() == " ".join(parse_html(body).itertext()).split()
    assert not document.notes


def test_divs_and_line_breaks_make_the_same_segments():
    soup = (
        f"<div><b>Privacy Policy</b><br><span>What we collect</span><br>{COLLECTING}<br><br>{SHARING}<br>"
        f"&bull; {ITEMS[0]}<br>&bull; {ITEMS[1]}</div><div><b>How long we keep it</b></div><div>{KEEPING}</div>"
    )
    assert segments(page(soup)) == SEGMENTS


def test_paragraphs_stay_apart():
    assert segments(f"<p>{COLLECTING}<p>We never sell it.<p>{KEEPING}") == (COLLECTING, "We never sell it.", KEEPING)


def test_each_part_of_a_long_list_repeats_what_introduces_it():
    items = [f"the number {number} that you were given by us" for number in range(60)]
    found = segments(f"<p>{SHARING}<ul><li>From your account:<ul><li>{'<li>'.join(items)}</ul><li>your name</ul>")
    assert len(found) > 2
    assert all(part.startswith(f"{SHARING}\nFrom your account:\n") and len(part.split()) <= 200 for part in found)
    assert [line for part in found for line in part.split("\n")[2:]] == [*items, "your name"]


def test_each_part_of_a_long_table_repeats_its_header():
    rows = [("Data", "Shared with"), *((f"Cookie {number}", "Advertisers and their partners") for number in range(60))]
    document = docx.Document()
    document.add_paragraph(SHARING)
    table = document.add_table(0, 2)
    for row in rows:
        for cell, text in zip(table.add_row().cells, row, strict=True):
            cell.text = text
    markdown = [f"| {data} | {party} |" for data, party in [rows[0], ("---", "---"), *rows[1:]]]
    found = segments(f"<p>{SHARING}<table>" + "".join(f"<tr><td><p>{data}<td>{party}" for data, party in rows))
    assert len(found) > 1
    assert all(part.startswith(f"{SHARING}\nData | Shared with\n") for part in found)
    assert [line for part in found for line in part.split("\n")[2:]] == [" | ".join(row) for row in rows[1:]]
    assert segments(saved(document)) == found
    assert segments("\n".join([SHARING, "", *markdown])) == found
    assert segments("\n".join([SHARING, *map("\t".join, rows)])) == found


def test_one_unbroken_paragraph_is_cut_at_sentences():
    text = " ".join([COLLECTING, KEEPING] * 40)
    found = segments(text)
    assert " ".join(found) == text
    assert all(part.endswith(".") and len(part.split()) < 110 for part in found)
    assert 60 < len(text.split()) / len(found) < 100


def test_tracked_changes_are_accepted_and_text_boxes_read_once():
    box = "<txbxContent><p><r><t>We use cookies.</t></r></p></txbxContent>"
    xml = (
        "<document><p><r><t>We </t></r><del><r><t>never </t></r></del><ins><r><t>now </t></r></ins>"
        f"<hyperlink><r><t>sell data.</t></r></hyperlink><r><Choice>{box}</Choice>"
        f"<Fallback>{box}</Fallback></r></p></document>"
    )
    assert segments(zipped(xml)) == ("We now sell data.", "We use cookies.")


def test_control_characters_are_stripped():
    assert segments("We \x1b[2Jsell\u202e infor\xadmation\x00\xa0and \ufb01les.\ud800") == (
        "We sell information and files.",
    )


WORDS = st.sampled_from(["we", "Share", "data.", "to:", "you;", "x" * 300, "We sell it all " * 30, "more, " * 250])
TAGS = st.sampled_from(
    ["<p>", "<h2>", "</h2>", "<ul><li>", "<li>", "</ul>", "<br>", "<table><tr><th>", "<tr><td>", "<td>"]
)


@given(st.lists(WORDS | TAGS, max_size=60))
def test_segments_are_short_and_keep_every_letter_in_order(parts):
    markup = "# Title\n<div>" + " ".join(parts)
    found = segments(markup, "policy.md")
    assert all(len(part.split()) <= 200 and len(part) < 2000 for part in found)
    assert all(line and line == " ".join(line.split()) for part in found for line in part.split("\n"))
    letters = iter("".join(found))
    assert all(letter in letters for part in parts if part[0] != "<" for letter in part.replace(" ", ""))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (page("<h1>404</h1><p>Sorry, we looked everywhere.</p>"), "error page"),
        (page("<p>We can't find that page.</p>", "Privacy Policy"), "error page"),
        ("<html><title>403 Forbidden</title><center>nginx</center>", "error page"),
        (page("<p>We process your IP address to protect this site.</p>", "Just a moment..."), "bot check"),
        (page("<h1>Sign in</h1><form>Email <input></form><p>We never share your email address.</p>"), "login page"),
        (f'<html><div class="cookie-wall"><h2>We value your privacy</h2>{BANNER}</div>', "cookie wall"),
        ('<html><noscript>You need to enable JavaScript to run this app.</noscript><div id="root">', "JavaScript"),
        ('<html><title>Privacy Policy</title><div id="root"></div><script src="app.js"></script>', "no text"),
        ("<div id=app></div>", "no text"),
        (page(f'<div id="root"></div><div id="onetrust-pc-sdk">{BANNER * 12}</div>', "Privacy Policy"), "cookie wall"),
        (GERMAN, "in German"),
        (page(f"<p>{GERMAN}</p>" * 9 + f"<p>{COLLECTING}</p>"), "is in German"),
        (page(f"<p>{GERMAN}</p>" + BODY), "partly in German"),
        (
            page("<p>当社は、お客様の個人情報を第三者に提供することはありません。</p>").encode("shift_jis"),
            "in Japanese",
        ),
    ],
    ids=range(14),
)
def test_what_is_no_policy_is_refused_with_its_cause(content, cause):
    with pytest.raises(NotAPolicy, match=rf"^saved\.html: .*{cause}"):
        require_policy(parse_document(content, "saved.html"))


def test_of_a_policy_with_its_translation_the_english_is_read():
    assert segments(page(f"<p>{GERMAN}</p>" * 3 + BODY)) == SEGMENTS


ENCRYPTED = f"/ID[<00><00>]/Encrypt<</Filter/Standard/V 1/R 2/P -1/O<{'11' * 32}>/U<{'22' * 32}>>>"
BAD_FILES = {
    "may be a scan": (NotAPolicy, lambda: as_pdf([None])),
    "4 of the 5 pages": (NotAPolicy, lambda: as_pdf([text_lines(60), *[None] * 4])),
    "PDF is encrypted": (InputError, lambda: as_pdf([["Secret"]], ENCRYPTED)),
    "PDF is damaged": (InputError, lambda: policy_pdf()[:200]),
    "damaged or cut off": (InputError, lambda: policy_docx()[:-200]),
    "document is damaged": (InputError, lambda: zipped("<document><p>")),
    "entities": (InputError, lambda: zipped('<!DOCTYPE d [<!ENTITY e "not">]><d><p><t>We do &e; sell.</t></p></d>')),
    "no Word document": (InputError, lambda: zipped("<sheet/>", "xl/workbook.xml")),
    "password-protected Office": (InputError, lambda: b"\xd0\xcf\x11\xe0" + bytes(99)),
    "RTF": (InputError, lambda: rb"{\rtf1 We collect your data.}"),
    "not HTML, PDF": (InputError, lambda: bytes(range(256)) * 9),
    "larger than the limit of 20 MiB": (TooLarge, lambda: bytes(MAX_BYTES + 1)),
    "unpacks to more": (TooLarge, lambda: zipped(bytes(MAX_BYTES + 1))),
    "1,000,000 characters": (TooLarge, lambda: "<p>" + "data " * 200_010),
    "100 columns": (TooLarge, lambda: "<html><table><tr>" + "<th>Data" * 101),
    "characters of text": (
        TooLarge,
        lambda: f"<html><table><tr><th>Data<th>Use<tr><td rowspan=999>{SOLD * 99}" + "<tr><td>Ads" * 998,
    ),
    "400,000 tags": (TooLarge, lambda: "<html>" + "<i></i>" * 200_001),
    "attributes on one": (TooLarge, lambda: "<html " + " ".join(f"a{number}" for number in range(100_000)) + ">"),
    "300 pages": (TooLarge, lambda: as_pdf([["Page"]] * 301)),
    "2,000 elements": (TooLarge, lambda: BODY + "<div>" * 5000 + SOLD),
    "256 elements": (TooLarge, lambda: zipped("<sdt>" * 300 + "</sdt>" * 300)),
    "40 levels": (TooLarge, lambda: "# Policy\n" + "> " * 100 + SOLD),
}


@pytest.mark.parametrize("cause", BAD_FILES)
def test_a_bad_file_is_named_with_its_cause(cause):
    error, content = BAD_FILES[cause]
    with pytest.raises(error, match=f"^upload: .*{cause}"):
        parse_document(content(), "upload")


@settings(max_examples=20)
@given(st.sampled_from([policy_pdf(), zipped(f"<d><p><t>{SOLD}</t></p></d>"), page(BODY).encode()]), st.data())
def test_damage_gives_text_or_a_clear_error(content, data):
    at = data.draw(st.integers(0, len(content)))
    damage = data.draw(st.binary(min_size=1, max_size=8))
    try:
        assert all(segments(content[:at] + damage + content[at + len(damage) :], "upload"))
    except InputError as error:
        assert str(error).startswith("upload: ")


def test_reading_a_page_loads_nothing_heavy():
    code = (
        "import sys; from smallprint.read import documents, readability;"
        f"documents.require_policy(documents.parse_document({BODY!r}, 'page'));"
        "print(*{'torch', 'numpy', 'pypdfium2', 'markdown_it'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == ""


def test_a_page_with_a_paragraph_for_each_line_is_joined_but_a_list_without_bullets_is_not():
    paragraphs = [f"In case {number}: {text}" for number, text in enumerate([COLLECTING, KEEPING] * 3)]
    items = [f"to {verb} the services that you have asked us or one of our partners for" for verb in ("run", "mend")]
    lines = [*(line for text in paragraphs for line in textwrap.wrap(text, 80)), "We use it:", *items]
    page = "".join(f"<p>{line}</p>" for line in lines)
    assert parse_document(page, "policy.html").segments == (*paragraphs, "\n".join(["We use it:", *items]))
