"""The extension as `smallprint extension` writes it, in Chromium, against the real service.

The service reads by labels, so that a grade shows exactly which sentences were read. One test uses the shipped model.
The pages are model-written.
"""

import html
import json
import re
import socket
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Event

import httpx
import pytest
from axe_playwright_python.sync_playwright import Axe
from extension_browser import Browser
from labelled_readings import LabelledReader, flow
from loopback import serving
from playwright.sync_api import expect, sync_playwright
from running_service import SCRIPT, running, web
from tosdr_stand_in import ToSDR

from smallprint.report.view import view
from smallprint.server import service
from smallprint.server.pairing import user_token, write_folder
from smallprint.web.tosdr import API_VARIABLE, CREDIT

# Alone, the first two get an A. With the third a policy gets a C, and with the fourth an E.
COLLECTS = "When you subscribe, we collect your name, email address and phone number."
PROMISES = "We never share your personal information with anyone without your consent."
ADVERTISES = "We share your browsing history with advertisers, who use this data to show you ads."
SELLS = "We sell your precise location to data brokers, who may pass this information on."
NEVER_SELLS = "We do not sell your personal information."
KEEPS = "We retain your personal information for no longer than 12 months."
PAYS = f"We share your credit card number with our payment processor even if it reads {SCRIPT} to them."
LABELS = {
    COLLECTS: [flow("collected", ("contact", "name", "email address", "phone number"))],
    PROMISES: [flow("not_shared", ("generic_personal", "personal information"))],
    ADVERTISES: [
        flow("shared", ("online_activities", "browsing history"), recipients=["advertisers"], purposes=["advertising"])
    ],
    SELLS: [flow("sold", ("precise_location", "precise location"), recipients=["data_brokers"])],
    NEVER_SELLS: [flow("not_sold", ("generic_personal", "personal information"))],
    KEEPS: [("retention_period", "12 months")],
    PAYS: [flow("shared", ("financial", "credit card number"), recipients=["service_providers"])],
}
INTRODUCTION = f"<h1>Privacy Policy</h1><p>{COLLECTS}</p><p>{PROMISES}</p>"
BODY = f"{INTRODUCTION}<p>{ADVERTISES}</p>"
NEWSLETTER = f"<h1>Shoes for every day</h1><section><p>{COLLECTS} {PROMISES}</p></section>"

ITEMS = "".join(f"<li>the postal address of your number {n} home, to deliver orders to it;</li>" for n in range(24))
POLICY = f"""<!doctype html><title>Privacy Policy</title>
<script>window.secret = "in a script";</script>
<nav><a href="/">Home</a> <a href="/a">your email address</a> <a href="/b">Location</a></nav>
<main><h1>Privacy Policy</h1>
<p>🔒🔒🔒 Your proﬁle is yours. When you subscribe, we collect your name,
   <b>em</b>a&shy;il <a href="/mail"><i>address</i></a> and phone&nbsp;num&#8203;ber.</p>
<p>{html.escape(PAYS)}</p>
<p>When you order, we collect:</p><ul><li>your email address</li>{ITEMS}</ul>
<table><tr><th>What we share</th><th>With whom</th></tr>
<tr><td>We share your IP address</td><td>with our analytics providers.</td></tr></table>
<div><template shadowrootmode="open"><p>{PROMISES} <slot></slot></p></template>We collect your date of birth.</div>
<p>{ADVERTISES}</p>
<div style="height: 3000px"></div>
<details><summary>Retention</summary><p>{KEEPS}</p></details>
<form><input value="in a field"><input type="hidden" value="in a hidden field"><textarea>in a text area</textarea>
<select><option>in a choice</option></select><div contenteditable data-user="in an attribute">in an editor</div></form>
</main>"""


def page(body, title="Example Shop"):
    return f"<!doctype html><title>{title}</title>{body}"


def footer(*links):
    return "<footer>" + " ".join(f'<a href="{href}">{label}</a>' for label, href in links) + "</footer>"


def home(href, label="Privacy policy"):
    return page(NEWSLETTER + footer((label, href)))


PAGES = {
    "shop.example/privacy": (200, {"Content-Security-Policy": "style-src-elem 'none'"}, POLICY.encode()),
    "busy.example/privacy": POLICY,
    "shop.example/": home("/centre"),
    "shop.example/centre": page("<h1>Privacy centre</h1>" + footer(("Privacy policy", "/moved"))),
    "shop.example/moved": (302, {"Location": "/privacy"}, b""),
    "brand.example/": home("http://shop.example/privacy"),
    "policies.google.example/privacy": page(f"{BODY}<p>{SELLS}</p>"),
    "widgets.example/privacy": page(f"{BODY}<p>{SELLS}</p>"),
}
WEB = web(PAGES)


@pytest.fixture(scope="module")
def site():
    """It keeps the connections that Chromium opens ahead of time, which would fail a page if they were closed."""
    WEB.timeout = None
    with serving(WEB, ThreadingHTTPServer) as address:
        yield address


@pytest.fixture(scope="module")
def address(site, tmp_path_factory):
    with serving(ToSDR) as tosdr, pytest.MonkeyPatch.context() as patch:
        patch.setenv(API_VARIABLE, tosdr)
        patch.setenv("XDG_CONFIG_HOME", str(tmp_path_factory.mktemp("config")))
        with running(LabelledReader(LABELS), user_token(), [f"*={site.removeprefix('http://')}"]) as started:
            yield started


@pytest.fixture(scope="module")
def chromium(chromium_path, site, address, tmp_path_factory):
    folder = tmp_path_factory.mktemp("browser") / "extension"
    write_folder(folder, httpx.URL(address).port)
    expect.set_options(timeout=30_000)
    with sync_playwright() as playwright:
        yield Browser(playwright, chromium_path, folder, site)


@pytest.fixture
def browser(chromium):
    chromium.worker.evaluate("chrome.storage.local.clear()")
    WEB.asked.clear()
    return chromium


@pytest.fixture
def press(browser, monkeypatch):
    """Opens the popup on the first page of a site whose pages are given by their paths."""

    @contextmanager
    def popup(pages, **options):
        for path, content in pages.items():
            monkeypatch.setitem(PAGES, f"shop.example{path}", content)
        yield browser.popup_in_tab(f"http://shop.example{next(iter(pages))}", **options)

    return popup


@pytest.fixture
def sent(monkeypatch):
    """The documents that reach the service's parser."""
    seen, parse = [], service.parse_document
    monkeypatch.setattr(service, "parse_document", lambda *policy: seen.append(policy[0]) or parse(*policy))
    return seen


def letters(text):
    return "".join(filter(str.isalnum, text.replace("ﬁ", "fi")))


def reading_of(address, content):
    return httpx.post(f"{address}/api/read/file", content=content, timeout=120).json()


def status(popup):
    return popup.locator("#status").inner_text()


def pair(popup, port, token):
    popup.locator("#settings").evaluate("settings => settings.open = true")
    popup.get_by_label("Port").fill(str(port))
    popup.get_by_label("Token").fill(token)
    popup.keyboard.press("Enter")


def test_it_has_no_access_until_it_is_pressed(browser):
    granted = browser.worker.evaluate("chrome.permissions.getAll()")
    assert (granted["origins"], set(granted["permissions"])) == ([], {"activeTab", "scripting", "storage"})
    browser.page.goto("http://busy.example/privacy")
    attempt = "chrome.scripting.executeScript({ target: { tabId }, func: () => 1 }).catch((error) => error.message)"
    assert "Cannot access" in browser.in_worker(attempt)


def test_a_policy_gets_its_badge_popup_and_highlights_and_is_left_as_it_was(browser, address, sent):
    browser.page.goto("http://shop.example/privacy")
    browser.page.locator("textarea").fill("typed in a text area")
    browser.page.evaluate(
        """() => {
            window.changes = 0;
            new MutationObserver(() => changes++)
                .observe(document, { subtree: true, childList: true, attributes: true, characterData: true });
        }"""
    )
    with browser.popup() as popup:
        (content,) = sent
        assert not re.search(rb"\bin an? ", content)
        shown = view(reading_of(address, content))
        assert browser.badge == shown["grade"] == "C"
        assert f"Grade C: {shown['verdict']}" in status(popup) and shown["reading_time"] in status(popup)
        assert popup.locator("#reasons .label").all_text_contents() == [each["text"] for each in shown["reasons"]]
        assert popup.locator("#answers .answer").all_text_contents() == [each["answer"] for each in shown["questions"]]
        expect(popup.get_by_role("button", name="Does it go to advertisers? Yes")).to_contain_text(ADVERTISES)
        assert popup.locator("#sharing h3").count() == len(shown["rows"]) == 4

        marked = browser.highlights
        assert {label: list(map(letters, texts)) for label, texts in marked.items()} == {
            "collect": ["name", "emailaddress", "phonenumber"],
            "share": ["creditcardnumber", "browsinghistory"],
            "not_share": ["personalinformation"],
        }
        assert browser.page.evaluate("changes") == 0
        priority = "label => CSS.highlights.get(`smallprint-${label}`).priority"
        assert max(marked, key=lambda label: browser.page.evaluate(priority, label)) == "share"
        line = "label => getComputedStyle(document.body, `::highlight(smallprint-${label})`).textDecorationStyle"
        assert len({browser.page.evaluate(line, label) for label in (*marked, "not_collect")}) == 4

        popup.get_by_role("group", name="Financial data").get_by_role("button", name="Service providers").click()
        expect(popup.locator("blockquote")).to_contain_text(SCRIPT)
        assert popup.locator("body :is(img, script)").count() == 0
        assert (popup.title(), browser.page.title()) == ("smallprint", "Privacy Policy")
        for scheme in ("light", "dark"):
            popup.emulate_media(color_scheme=scheme)
            results = Axe().run(popup)
            assert not results.violations_count, results.generate_report()
    browser.page.goto("http://brand.example/")
    assert browser.badge == ""


def test_the_shipped_model_grades_a_sale_through_it(browser, press, reader):
    with running(reader, user_token()) as real, press({"/": page(f"{BODY}<p>{SELLS}</p>")}) as popup:
        pair(popup, httpx.URL(real).port, user_token())
        expect(popup.get_by_role("button", name="Is your data sold? Yes")).to_contain_text(SELLS)
        assert browser.badge in ("D", "E")
        assert "precise location" in " ".join(browser.highlights["share"])


def test_every_line_is_found_in_its_own_place(browser, address, sent):
    """Whatever the model marks: each line in turn is given as a phrase."""
    with browser.popup("http://shop.example/privacy"):
        segments = reading_of(address, sent[0])["segments"]
    lines = [line for segment in segments for line in segment["text"].split("\n")]
    assert lines.count("When you order, we collect:") > 1 and any(" | " in line for line in lines)
    for segment in segments:
        segment["phrases"] = [{"start": 0, "end": len(segment["text"]), "label": "share"}]
    call = f"{{ target: {{ tabId }}, func: (segments) => mark(segments), args: [{json.dumps(segments)}] }}"
    browser.in_worker(f"chrome.scripting.executeScript({call})")
    assert letters("".join(browser.highlights["share"])) == letters("".join(lines))
    in_menu = (
        "[...CSS.highlights.get('smallprint-share')].some(range => range.intersectsNode(document.querySelector('nav')))"
    )
    assert not browser.page.evaluate(in_menu)


def test_the_keyboard_reaches_a_finding_and_its_evidence_is_opened_and_scrolled_to(browser):
    with browser.popup("http://shop.example/privacy") as popup:
        for _ in range(10):
            popup.keyboard.press("Tab")
            if popup.locator(":focus").text_content().startswith("How long is it kept?"):
                break
        evidence = browser.page.locator("details p")
        expect(evidence).to_be_hidden()
        popup.keyboard.press("Enter")
        expect(popup.locator("blockquote")).to_have_text(KEEPS)
        expect(evidence).to_be_in_viewport()
        assert "12 months" in "".join(browser.highlights["evidence"])
        browser.page.locator("details").evaluate("section => section.remove()")
        popup.keyboard.press("Enter")
        expect(popup.locator("#evidence")).to_contain_text("no longer on the page")


def test_a_denial_that_the_policy_contradicts_says_so_and_leads_to_both_sentences(browser, press):
    with press({"/": page(f'{INTRODUCTION}<p>{NEVER_SELLS}</p><p style="margin-top: 3000px">{SELLS}</p>')}) as popup:
        denials = popup.locator(".denial")
        contradicted = "Says it does not sell this, but elsewhere says that it does"
        expect(denials).to_have_text(["Says it does not share this", contradicted])
        assert len({each.evaluate("chip => getComputedStyle(chip).color") for each in denials.all()}) == 2
        for number, sentence in enumerate((NEVER_SELLS, SELLS), start=1):
            denials.last.click()
            expect(popup.locator("#evidence")).to_contain_text(f"{number} of 2")
            expect(popup.locator("blockquote")).to_have_text(sentence)
            expect(browser.page.get_by_text(sentence)).to_be_in_viewport()


def test_a_finding_in_a_collapsed_panel_is_opened_or_said_to_be_hidden(browser, press):
    panels = f"""<style>.shut {{ max-height: 0; overflow: hidden; transition: max-height .2s }}</style>
        <button onclick="nextElementSibling.style = 'max-height: 9em'">Adverts</button>
        <div class="shut" style="visibility: hidden"><p id="ads">{ADVERTISES}</p></div>
        <h2>Sales</h2><div hidden="until-found"><p id="sales">{SELLS}</p></div>
        <h2><button aria-expanded="false" aria-controls="pay" onclick="pay.className = ''">Payments</button></h2>
        <style>.hidden {{ display: none }}</style><div id="pay" class="hidden"><p>{html.escape(PAYS)}</p></div>
        <p>We explain how long we store your data below.</p><div class="shut"><p>{KEEPS}</p></div>"""
    with press({"/": page(INTRODUCTION + panels)}) as popup:
        for finding, place in {"advertisers? Yes": "#ads", "sold? Yes": "#sales", "Service providers": "#pay"}.items():
            expect(browser.page.locator(place)).not_to_be_in_viewport()
            popup.get_by_role("button", name=finding).click()
            expect(browser.page.locator(place)).to_be_in_viewport(ratio=0.9)
            expect(popup.locator("blockquote")).to_contain_text(browser.page.locator(place).inner_text())
            assert "The page hides" not in popup.locator("#evidence").inner_text()
        popup.get_by_role("button", name="How long is it kept?").click()
        expect(popup.locator("#evidence")).to_contain_text("The page hides")


# Each draws its sections' text only while they are open, and one at a time.
SECTIONS = json.dumps({"Who we sell to": SELLS, "Adverts": ADVERTISES, "Retention": KEEPS})
DRAWN_ANEW = f"""<div id="all"></div><script>
    draw = (open) => all.innerHTML = Object.entries({SECTIONS}).map(([title, text], n) => `<div class="item">
        <h2><button aria-expanded="${{n === open}}" onclick="draw(${{n}})">${{title}}</button></h2>
        ${{n === open ? `<p>${{text}}</p>` : ""}}</div>`).join("");
    draw();</script>"""
FETCHED_LATE = f"""<script>
    for (const [title, text] of Object.entries({SECTIONS})) document.write(`<details name="one"
        ontoggle="lastChild.innerText = 'Loading, please wait';
            setTimeout(() => lastChild.innerText = open ? '${{text}}' : '', 200)"
        ><summary>${{title}}</summary><p></p></details>`)</script>"""
UNMARKED = f"""<script>
    for (const [title, text] of Object.entries({SECTIONS})) document.write(`<h2 style="cursor: pointer"
        onclick="this.after(Object.assign(document.createElement('p'), {{ innerText: '${{text}}' }}))">${{title}}</h2>`)
    </script><p>Write to us if you have questions about your data.</p>"""
TABS = f"""<div role="tablist"><script>
    for (const [title, text] of Object.entries({SECTIONS})) document.write(`<button role="tab" aria-selected="false"
        onclick="for (tab of parentElement.children) tab.ariaSelected = tab === this; shown.innerText = '${{text}}'"
        >${{title}}</button>`)</script></div><p role="tabpanel" id="shown"></p>"""


@pytest.mark.parametrize("sections", [DRAWN_ANEW, FETCHED_LATE, UNMARKED, TABS], ids=["anew", "late", "bare", "tabs"])
def test_sections_that_build_their_text_when_opened_are_all_read(browser, press, sent, sections):
    with press({"/": page(f"<main>{INTRODUCTION}{sections}</main>")}) as popup:
        assert [sent[-1].decode().count(text) for text in (SELLS, ADVERTISES, KEEPS)] == [1, 1, 1]
        assert browser.badge == "E"
        popup.get_by_role("button", name="Is your data sold?").click()
        expect(popup.locator("blockquote")).to_have_text(SELLS)
        assert "precise location" in "".join(browser.highlights["evidence"])
        expect(browser.page.get_by_text(SELLS)).to_be_in_viewport()


BUTTONS = [f'<div><button onclick="pressed = true">{title}</button></div>' for title in ("What", "Who", "Delete it")]


@pytest.mark.parametrize(
    "sections", ["".join(BUTTONS), '<button aria-expanded="false">Who</button>'], ids=["plain", "dead"]
)
def test_sections_that_it_cannot_or_may_not_open_get_no_grade(browser, press, sections):
    with press({"/": page(INTRODUCTION + sections)}) as popup:
        assert "until they are opened" in status(popup)
        assert (browser.badge, browser.page.evaluate("window.pressed")) == ("", None)


def tabs(*labels):
    strip = "".join(f'<button role="tab" aria-controls="tab{n}">{label}</button>' for n, label in enumerate(labels))
    panels = f'<p role="tabpanel" id="tab0">{ADVERTISES}</p><p role="tabpanel" id="tab1" hidden>{SELLS}</p>'
    return f'{INTRODUCTION}<div role="tablist">{strip}</div>{panels}'


UNMARKED_TABS = f"""{INTRODUCTION}<div><button>US</button><button>UK</button><button>EU</button></div>
    <section hidden><p>{SELLS}</p></section><section hidden></section><section><p>{ADVERTISES}</p></section>"""
STYLES = "<style>.a { position: fixed; bottom: 0 } .b { display: none } .c { text-decoration: line-through }</style>"
BESIDE_THE_POLICY = f"""{STYLES}<nav><a href="#offers">Offers</a> <a href="#policy">Legal</a></nav>
    <div id="offers" class="b"><h2>Offers</h2><p>{SELLS}</p></div>
    <div id="policy">{BODY}<p class="b">{SELLS}</p><p class="c">{SELLS}</p>
    <div class="a"><h2>Your privacy</h2><p>{SELLS}</p><span>Fine</span></div></div>"""


@pytest.mark.parametrize(
    ("pages", "grade", "note"),
    [
        pytest.param({"/": page(BESIDE_THE_POLICY)}, "C", "", id="banner and views"),
        pytest.param({"/": home("/p"), "/p": page(BESIDE_THE_POLICY)}, "C", "", id="the same, linked"),
        pytest.param({"/": page(tabs("Europe", "United States"))}, "C", "other tabs (United States)", id="regions"),
        pytest.param(
            {"/": page(f"{BODY}<div><h2>Sales</h2></div><p hidden>{SELLS}</p>")}, "E", "", id="unmarked section"
        ),
        pytest.param({"/": page(UNMARKED_TABS)}, "C", "other tabs (US, UK)", id="unmarked regions"),
        pytest.param(
            {"/": page('<h1>Privacy</h1><iframe src="http://busy.example/privacy"></iframe>')},
            "C",
            "",
            id="another site's frame",
        ),
        pytest.param(
            {"/": (200, {"Content-Type": "text/plain"}, f"Privacy Policy\n\n{COLLECTS}\n\n{ADVERTISES}".encode())},
            "C",
            "",
            id="text",
        ),
        pytest.param({"/": page(tabs("Adverts", "About us"))}, "E", "", id="topics"),
        pytest.param(
            {"/": page(f'<div style="position: fixed; inset: 0">{BODY}</div>')}, "C", "", id="fixed as a whole"
        ),
        pytest.param(
            {"/": page('<h1>Privacy Policy</h1><iframe src="/p"></iframe>'), "/p": page(BODY)}, "C", "", id="frame"
        ),
    ],
)
def test_only_the_policy_is_read(browser, press, pages, grade, note):
    with press(pages) as popup:
        assert browser.badge == grade, status(popup)
        assert note in status(popup) and ("Not read" in status(popup)) == bool(note)


@pytest.mark.parametrize(("host", "fetcher"), [("shop.example", "browser"), ("brand.example", "service")])
def test_a_home_page_with_a_newsletters_line_gets_the_linked_policys_grade(browser, host, fetcher):
    with browser.popup(f"http://{host}/") as popup:
        assert browser.badge == "C"
        assert {who for what, who in WEB.asked if what == "shop.example/privacy"} == {fetcher}
        said = popup.locator("#linked").inner_text()
        assert "shop.example/privacy" in said and ("another site" in said) == (host == "brand.example")
        assert (browser.highlights, browser.page.locator("iframe").count()) == ({}, 0)
        popup.get_by_role("button", name="How long is it kept?").click()
        onward = popup.get_by_role("link", name="Open the policy").get_attribute("href")
        assert onward.startswith("http://shop.example/privacy#:~:text=We%20retain")


ROUTED = page(f"""<div id="app"></div>{footer(("Privacy", "#/privacy"))}<script>
    onhashchange = () => app.innerHTML = location.hash === "#/privacy" ? {json.dumps(BODY)} : {json.dumps(NEWSLETTER)};
    onhashchange()</script>""")
COOKIE_NOTICE = (
    f'<h1>Shoes</h1><div style="position: fixed"><p>{COLLECTS} {PROMISES}</p><a href="/p">Privacy notice</a></div>'
)
SCREENS = footer(("Privacy screens", "/privacy-screens"), ("Privacy Policy / Your California Privacy Rights", "/p"))
HELP_CENTRE = "http://shop.helpdesk.example/hc/en-us/articles/360-Privacy-Policy"


@pytest.mark.parametrize(
    ("pages", "source"),
    [
        pytest.param({"/": page(COOKIE_NOTICE)}, "shop.example/p", id="in a cookie notice"),
        pytest.param({"/": home("/p", "Privacy Policy &amp; Choices")}, "shop.example/p", id="and choices"),
        pytest.param(
            {"/": page(NEWSLETTER + SCREENS), "/privacy-screens": page(INTRODUCTION)}, "shop.example/p", id="screens"
        ),
        pytest.param({"/": ROUTED}, "shop.example/#/privacy", id="route"),
        pytest.param({"/": home(HELP_CENTRE, "Privacy")}, HELP_CENTRE.removeprefix("http://"), id="help centre"),
        pytest.param(
            {
                "/": page(
                    footer(("Privacy policy", "/privacy-policy"), ("Privacy policy", "/gone"), ("Privacy", "/p"))
                ),
                "/privacy-policy": home("/gone"),
            },
            "shop.example/p",
            id="the next candidate",
        ),
        pytest.param(
            {"/": page(INTRODUCTION + footer(("Our full privacy policy", "/p")))}, "shop.example/p", id="summary"
        ),
    ],
)
def test_the_link_to_the_policy_is_found(browser, press, monkeypatch, pages, source):
    monkeypatch.setitem(PAGES, HELP_CENTRE.removeprefix("http://"), page(BODY))
    with press(pages | {"/p": page(BODY)}) as popup:
        assert browser.badge == "C", status(popup)
        assert popup.locator("#linked a").inner_text() == source
        assert browser.page.url == "http://shop.example/"


def test_a_linked_pages_scripts_run_only_if_its_text_needs_them(browser, press):
    tracking = '<img src="/pixel"><script>fetch("/beacon")</script>'
    whole = page(BODY + "<p>We store your data with care, and we protect it on our own servers.</p>" * 40 + tracking)
    with press({"/": home("/p"), "/p": whole}):
        assert browser.badge == "C"
        assert [what for what, _ in WEB.asked if "icon" not in what] == ["shop.example/", "shop.example/p"]
    with press({"/": home("/p"), "/p": page(INTRODUCTION + DRAWN_ANEW)}):
        assert browser.badge == "E"
    with press({"/": (200, {"X-Frame-Options": "DENY"}, ROUTED.encode())}) as popup:
        assert "open it, and press the button there" in status(popup)
        assert browser.badge == ""


GOOGLE = "http://policies.google.example/privacy"
GERMAN = f"""<h1>Datenschutzerklärung</h1><p>Wir erheben Ihren Namen und Ihre Anschrift, wenn Sie bei uns bestellen, und
    geben diese Daten nur an unseren Versanddienstleister weiter. Weitere Hinweise finden Sie bei den Anbietern.</p>
    <ul><li><a href="{GOOGLE}">Privacy Policy</a><li><a href="http://widgets.example/privacy">Privacy Policy</a></ul>"""
EMBEDDED = f"""{NEWSLETTER}<p>Protected by reCAPTCHA and the Google <a href="{GOOGLE}">Privacy Policy</a>.
    <p>Chat by Widgets, see their <a href="http://widgets.example/privacy">privacy policy</a>.
    {footer(("Privacy", GOOGLE))}"""


@pytest.mark.parametrize(
    ("pages", "cause"),
    [
        pytest.param({"/": page(GERMAN)}, "in German", id="German"),
        pytest.param({"/": home("/p", "Datenschutz"), "/p": page(GERMAN)}, "in German", id="German, linked"),
        pytest.param({"/": page(EMBEDDED)}, "no link to a privacy policy", id="embedded services"),
        pytest.param({"/": home("/p"), "/p": (302, {"Location": GOOGLE}, b"")}, "another company", id="redirected"),
    ],
)
def test_another_companys_grade_is_never_given(browser, press, pages, cause):
    with press(pages) as popup:
        assert cause in status(popup)
        assert browser.badge == ""


def test_a_page_cannot_steer_it_to_a_private_address(browser, press):
    private = web({})
    with serving(private) as target, press({"/": home("/p"), "/p": (302, {"Location": target}, b"")}) as popup:
        assert "private address" in status(popup)
    assert (private.asked, browser.badge) == ([], "")


@pytest.mark.parametrize(
    "move",
    ["history.pushState(0, '', '/shoes')", "location.hash = '/shoes'", "location.hash = 'shoes'; all.hidden = true"],
)
def test_the_badge_goes_when_a_single_page_site_moves_on(browser, press, move):
    with press({"/": page(f'<div id="all">{BODY}<h2 id="rights">Your rights</h2></div>')}) as popup:
        browser.page.evaluate("location.hash = 'rights'")
        popup.get_by_role("button", name="Does it go to advertisers?").click()
        expect(popup.locator("blockquote")).to_have_text(ADVERTISES)
        assert browser.badge == "C"
        browser.page.evaluate(move)
        expect(popup.locator("#status")).to_contain_text("moved on")
        assert (browser.badge, browser.highlights) == ("", {})


def test_a_late_grade_does_not_land_on_the_next_page(browser, press, monkeypatch):
    started, moved, parse = Event(), Event(), service.parse_document
    monkeypatch.setattr(service, "parse_document", lambda *policy: (started.set(), moved.wait(60), parse(*policy))[-1])
    with press({"/": page(BODY)}, waits=False) as popup:
        assert started.wait(60)
        browser.page.evaluate("history.pushState(0, '', '/shoes')")
        expect(popup.locator("#status")).to_contain_text("moved on")
        popup.locator("#status h1").evaluate("heading => heading.remove()")
        moved.set()
        expect(popup.locator("#status h1")).to_have_text("No grade")
        assert (browser.badge, browser.highlights) == ("", {})


def test_it_says_why_the_service_does_not_answer(browser, address):
    class OpenToAll(BaseHTTPRequestHandler):
        def do_GET(self):
            heard.append(self.headers["authorization"])
            self.send_response(200)
            self.send_header("Access-Control-Allow-Origin", "*")
            self.end_headers()
            self.wfile.write(b'{"ok": true}')

        do_OPTIONS = do_POST = do_GET
        timeout, log_message = 1, WEB.log_message

    heard, port = [], httpx.URL(address).port
    with browser.popup("http://shop.example/privacy") as popup, socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        pair(popup, free := silent.getsockname()[1], user_token())
        expect(popup.locator("code")).to_have_text(f"smallprint serve --port {free}")
        assert browser.badge == ""
        for program in (web({}), OpenToAll):
            with serving(program) as other:
                pair(popup, taken := httpx.URL(other).port, user_token())
                expect(popup.locator("#status h1")).to_have_text(f"Another program is using port {taken}")
        assert heard == [None]
        for refusal in ("refused the token.", "refused the token again (try 2)"):
            pair(popup, port, "wrong")
            expect(popup.locator("#status")).to_contain_text(refusal)
        expect(popup.locator("code")).to_have_text("smallprint extension --token")
        pair(popup, port, f" {user_token()} ")
        expect(popup.locator("#status h1")).to_contain_text("Grade C")


def test_tosdr_is_offered_then_shown_first_and_never_costs_the_reading(browser):
    asked = len(ToSDR.asked)
    with browser.popup("http://shop.example/privacy") as popup:
        assert len(ToSDR.asked) == asked
        popup.get_by_role("button", name="Show them").click()
        tosdr_result = popup.locator("#tosdr-result")
        for words in ("grade D", CREDIT, "bad: Tracks you on <b>other</b> sites"):
            expect(tosdr_result).to_contain_text(words)
        assert tosdr_result.bounding_box()["x"] < popup.locator("main").bounding_box()["x"]
        assert ToSDR.asked[asked] == "/search/v5/?query=shop.example"
    with browser.popup("http://busy.example/privacy") as popup:
        expect(popup.locator("#tosdr-result")).to_contain_text("limiting requests")
        assert popup.locator("#offer").is_hidden()
        assert popup.locator("#questions li").count() == 6
        popup.get_by_text("Settings").click()
        popup.get_by_label("Show ToS;DR's ratings").uncheck()
        expect(popup.locator("#tosdr-result")).to_be_hidden()
