"""The report, the page of changes and the service's pages, in a real browser."""

import socket
from threading import Event

import pytest
from axe_playwright_python.sync_playwright import Axe
from labelled_readings import labelled_reading, read_by_labels
from loopback import serving
from playwright.sync_api import expect, sync_playwright
from running_service import running, web
from shop_policy import DELIVERY, LABELS, MARKUP, PROMISE, SALE, TEXT, shop_reading
from tosdr_stand_in import ToSDR

from smallprint.read.changes import compare
from smallprint.read.documents import NotAPolicy
from smallprint.read.reading import quoted
from smallprint.report.changes_report import render_changes
from smallprint.report.reading_page import render_page
from smallprint.web.tosdr import API_VARIABLE

HOME = f"""<h1>Shoes</h1><p>{DELIVERY}</p>
<a href="/privacy">Privacy policy</a> <a href="http://maps.example/privacy">Privacy policy</a>"""
PAGES = {"shop.example/": HOME, "shop.example/privacy": (200, {"Content-Type": "text/markdown"}, TEXT.encode())}
DROP = """([name, text]) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([text], name));
    return !dispatchEvent(new DragEvent("drop", { dataTransfer, cancelable: true }));
}"""


class LabelledReader:
    """Reads the shop's policy by its labels, and can be made to wait."""

    def __init__(self):
        self.go = Event()
        self.go.set()

    def read(self, document):
        assert self.go.wait(60)
        reading = read_by_labels(document, LABELS)
        if not reading["statements"]:
            raise NotAPolicy(f"{document.source}: this is no privacy policy")
        return reading


@pytest.fixture(scope="module")
def tab(chromium_path):
    """One for all tests, as each new one starts a process."""
    switches = [
        "--disable-gpu",
        "--disable-background-networking",
        "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    ]
    expect.set_options(timeout=30_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium_path, args=switches).new_page()


@pytest.fixture
def page(tab):
    tab.emulate_media(media="screen", color_scheme="light")
    tab.set_viewport_size({"width": 1280, "height": 800})
    return tab


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("pages")
    new = shop_reading("/home/ann/<i>policy.md") | {"title": "<b>Shop"}
    old = shop_reading(text=TEXT.replace("30 days", "30 years").replace(SALE, "").replace("paragraph 3 ", "part 3 "))
    (folder / "report.html").write_text(render_page(new), encoding="utf-8")
    (folder / "changes.html").write_text(render_changes(compare(old, new), old, new), encoding="utf-8")
    return folder


@pytest.fixture
def report(page, files):
    page.goto((files / "report.html").as_uri())
    return page


@pytest.fixture(scope="module")
def labelled_reader():
    return LabelledReader()


@pytest.fixture(scope="module")
def service(labelled_reader):
    """Every name leads to the test's own web, but for one that leads to a port where nothing listens."""
    with (
        serving(web(PAGES)) as site,
        serving(ToSDR) as tosdr,
        socket.socket() as shut,
        pytest.MonkeyPatch.context() as patch,
    ):
        shut.bind(("127.0.0.1", 0))
        patch.setenv(API_VARIABLE, tosdr)
        resolve = [f"*={site.removeprefix('http://')}", f"shut.example=127.0.0.1:{shut.getsockname()[1]}"]
        with running(labelled_reader, resolve=resolve, body_bytes=2**17) as address:
            yield address


@pytest.fixture
def form(page, service):
    page.goto(service)
    return page


def assert_accessible(page):
    """In light and dark, wide and at 320 px."""
    for scheme, width in (("light", 1280), ("dark", 320)):
        page.emulate_media(color_scheme=scheme)
        page.set_viewport_size({"width": width, "height": 800})
        assert page.evaluate("document.documentElement.scrollWidth") <= width
        results = Axe().run(page)
        assert not results.violations_count, results.generate_report()


def drag_in(page, file):
    """As from a file manager, so the browser does what it would if the page did not take the file."""
    tools = page.context.new_cdp_session(page)
    dragged = {"x": 200, "y": 200, "data": {"items": [], "files": [str(file)], "dragOperationsMask": 1}}
    for step in ("dragEnter", "dragOver", "drop"):
        tools.send("Input.dispatchDragEvent", {"type": step, **dragged})


def fetch(form, address):
    form.get_by_label("Give its address").fill(address)
    with form.expect_navigation():
        form.keyboard.press("Enter")


def test_the_first_screen_has_the_grade_its_reasons_and_every_answer_with_its_sentence(report):
    expect(report.locator("#summary")).to_be_in_viewport(ratio=1)
    expect(report.locator("#grade")).to_contain_text("Sells sensitive data or precise location")
    expect(report.locator(".question blockquote:visible")).to_have_count(7)
    expect(report.locator("#location-answer")).to_contain_text(SALE)
    assert report.locator("#summary a:visible").count() <= 10


def test_the_first_screen_holds_every_answer_when_sentences_are_as_long_as_real_ones(page):
    clause = ", as the other sections of this policy describe in more detail"
    long = {f"{text}{clause * 5}".replace(".,", ","): labels for text, labels in LABELS.items() if MARKUP not in text}
    page.goto("about:blank")
    page.set_content(render_page(labelled_reading(long)))
    expect(page.locator(".question blockquote", has_text="…")).to_have_count(7)
    expect(page.locator("#summary")).to_be_in_viewport(ratio=1)


def test_a_cell_opens_its_own_sentences_and_a_row_all_of_them(report):
    opened = report.locator("#sharing blockquote:visible")
    expect(opened).to_have_count(0)
    report.locator("#location").get_by_title("Advertisers").click()
    expect(opened).to_contain_text([SALE])
    expect(opened).to_have_count(1)
    expect(opened).to_be_in_viewport()
    expect(report.locator(":target")).to_contain_text("Sold for advertising. Names Adnimbus.")
    report.get_by_role("link", name="Location", exact=True).click()
    expect(opened).to_contain_text([SALE, DELIVERY])
    report.get_by_role("link", name="Close").click()
    expect(opened).to_have_count(0)
    report.get_by_role("link", name="not sold, yet sold").click()
    expect(opened).to_contain_text([PROMISE, SALE])


def test_vague_types_come_last_and_a_denial_shows_its_limits(report):
    expect(report.locator(".matrix tbody th").last).to_have_text("Personal information, in general")
    report.locator("#health").get_by_role("link", name="not shared, with limits").click()
    expect(report.locator(":target h3")).to_have_text("Says it does not share this with advertisers")
    expect(report.locator("#sharing blockquote:visible")).to_contain_text(["We never give your heart rate"])


def test_keys_alone_lead_to_a_sentence_in_the_policy_and_back(report):
    def follow(name, most_tabs):
        for _ in range(most_tabs):
            report.keyboard.press("Tab")
            if report.evaluate("document.activeElement.innerText") == name:
                return report.keyboard.press("Enter")
        pytest.fail(f"{name} is more than {most_tabs} Tabs away")

    follow("Who gets what", 1)
    follow("Location", 6)
    follow("In context", 2)
    expect(report.locator("#policy :target")).to_contain_text(SALE)
    expect(report.locator("#policy :target")).to_be_in_viewport()
    follow("Location", 2)
    expect(report.locator("#location blockquote").first).to_be_in_viewport()


def test_every_link_lands_and_every_quoted_sentence_has_a_way_back(report):
    lost = """links => links.map(link => link.hash).filter(hash => {
        const target = document.querySelector(hash);
        return !target || (target.closest(".text") && !target.querySelector(".back a[href='#top']"));
    })"""
    assert report.locator("a").count() > 40 and report.eval_on_selector_all("a", lost) == []


def test_the_whole_policy_is_there_and_markup_stays_text(report):
    assert report.locator("main script, img, header i").count() == 0 and report.inner_text("h1") == "<b>Shop"
    assert "/home/ann" not in report.content()
    reading, shown = shop_reading(), "".join(report.inner_text("#policy").split())
    for number, segment in enumerate(reading["segments"]):
        for sentence in segment["sentences"]:
            assert "".join(quoted(reading, sentence | {"segment": number}).replace("|", "").split()) in shown
    assert MARKUP in report.inner_text("#policy")


def test_the_report_is_accessible_and_prints_whole_and_light(report):
    report.get_by_role("link", name="Location", exact=True).click()
    assert_accessible(report)
    expect(report.locator("#location .recipient:visible")).to_have_text(["Advertisers", "Service providers"])
    assert report.evaluate("getComputedStyle(document.body).backgroundColor") == "rgb(20, 23, 27)"
    report.emulate_media(media="print")
    report.set_viewport_size({"width": 700, "height": 1000})
    assert report.evaluate("getComputedStyle(document.body).backgroundColor") == "rgb(255, 255, 255)"
    assert report.evaluate("document.documentElement.scrollWidth") <= 700
    assert report.locator("#grade blockquote").first.evaluate("quote => quote.checkVisibility()")
    expect(report.locator("nav")).to_be_hidden()


def test_the_page_of_changes_puts_material_ones_first_and_folds_the_rest(page, files):
    page.goto((files / "changes.html").as_uri())
    expect(page.locator("#material")).to_contain_text("A period changed from “30 years” to “30 days”.")
    expect(page.locator("#material")).to_contain_text("Now sells precise location to advertisers, for advertising.")
    expect(page.locator("del:visible, ins:visible")).to_have_text(["years", "days"])
    page.get_by_text("1 other sentence changed").click()
    expect(page.locator("#others").locator("del:visible, ins:visible")).to_have_text(["part", "paragraph"])
    assert "/home/ann" not in page.content() and page.locator("header i, header b").count() == 0
    assert_accessible(page)


@pytest.mark.parametrize("name", ["report.html", "changes.html"])
def test_a_saved_page_stays_when_a_file_is_dropped_on_it_and_says_how_to_read_that(page, files, tmp_path, name):
    (dropped := tmp_path / "<i>other.txt").write_text(TEXT, encoding="utf-8")
    page.goto(address := (files / name).as_uri())
    drag_in(page, dropped)
    dialog = page.get_by_role("dialog", name="Not read: <i>other.txt")
    expect(dialog).to_contain_text("smallprint serve")
    dialog.get_by_role("button", name="Back to the report").click()
    expect(dialog).to_be_hidden()
    assert [each.url for each in page.context.pages] == [address]
    assert page.evaluate(DROP, ["next.txt", TEXT])
    assert_accessible(page)


def test_a_served_report_can_be_downloaded_and_takes_a_dropped_file(form, service, tmp_path):
    for name in ("first.md", "second.md"):
        (tmp_path / name).write_text(TEXT, encoding="utf-8")
    drag_in(form, tmp_path / "first.md")
    expect(form.locator("header")).to_contain_text("first.md")
    with form.expect_download() as download:
        form.get_by_role("link", name="Download this report").click()
    assert download.value.suggested_filename == "privacy-policy-of-example-shop-report.html"
    assert download.value.path().read_text(encoding="utf-8") == render_page(shop_reading("first.md"))
    form.wait_for_load_state()
    drag_in(form, tmp_path / "second.md")
    expect(form.locator("header")).to_contain_text("second.md")
    form.get_by_role("link", name="Read another policy").click()
    expect(form.get_by_label("Paste its text")).to_be_visible()


def test_a_home_page_offers_its_own_policy_and_tosdr_stays_below_our_grade(form):
    expect(form.get_by_label("ToS;DR")).not_to_be_checked()
    form.get_by_label("ToS;DR").check()
    fetch(form, "http://shop.example/")
    offered = form.get_by_role("alert").get_by_role("button")
    expect(offered).to_have_text(["Read http://shop.example/privacy"])
    offered.click()
    expect(form.locator("#tosdr-result")).to_contain_text("Example Shop: grade D")
    expect(form.locator("#summary")).to_be_in_viewport(ratio=1)
    expect(form.locator("#grade")).to_contain_text("ToS;DR's grade: D")


def test_a_refusal_names_its_cause_and_keeps_all_that_was_typed(form):
    alert = form.get_by_role("alert")
    form.get_by_label("Paste its text").fill(typed := f"\nWhisk the eggs. </textarea>{MARKUP}")
    fetch(form, " shut.example/privacy")
    expect(alert).to_have_text("Not read: cannot fetch https://shut.example/privacy: the server refused the connection")
    form.get_by_role("button", name="Read the file").click()
    expect(alert).to_contain_text("choose a file first")
    form.evaluate(DROP, ["nothing.txt", ""])
    expect(alert).to_have_text("Not read: nothing.txt: it is empty")
    form.get_by_role("button", name="Read the text").click()
    expect(alert).to_contain_text("pasted text")
    expect(form.get_by_label("Paste its text")).to_have_value(typed)
    expect(form.get_by_label("Give its address")).to_have_value(" shut.example/privacy")
    assert_accessible(form)


def test_what_is_too_large_is_refused_in_words(form):
    form.evaluate(DROP, ["large.txt", "a" * 2**18])
    expect(form.get_by_role("status")).to_contain_text("large.txt is larger than the limit")
    form.get_by_label("Paste its text").fill("long " * 27_000)
    form.get_by_role("button", name="Read the text").click()
    expect(form.get_by_role("alert")).to_contain_text("larger than the limit")


def test_progress_shows_while_a_policy_is_read(form, labelled_reader):
    labelled_reader.go.clear()
    form.get_by_label("Paste its text").fill(TEXT + "\n\nA sentence that keeps it out of the cache.")
    # Playwright would wait for the answer before it looked at the page.
    press = """button => (button.click(), document.querySelector("[role=status]:has(progress)").innerText)"""
    assert form.get_by_role("button", name="Read the text").evaluate(press).strip() == "Reading the policy…"
    labelled_reader.go.set()
    expect(form.locator("#grade")).to_contain_text("Grade E")
