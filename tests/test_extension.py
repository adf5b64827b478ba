"""The extension as `smallprint extension` writes it, in Chromium, against the real service and the shipped models.

DevTools presses the toolbar button, which grants activeTab and opens the real popup.
"""

import html
import json
import re
import socket
from contextlib import contextmanager

import httpx
import pytest
from loopback import serving
from playwright.sync_api import expect, sync_playwright
from running_service import SCRIPT, SENTENCES, running, web
from tosdr_stand_in import ToSDR

from smallprint.read.tosdr import API_VARIABLE, CREDIT
from smallprint.read.vocabulary import DATA_TYPES, QUESTIONS
from smallprint.report import wording
from smallprint.server import service
from smallprint.server.packing import write_folder
from smallprint.server.pairing import user_token

ITEMS = "".join(f"<li>the postal address of your number {n} home, to deliver orders to it;</li>" for n in range(24))
POLICY = f"""<!doctype html><title>Privacy Policy</title>
<script>window.secret = "in a script";</script>
<nav><a href="/">Home</a> <a href="/a">your email address</a> <a href="/b">Location</a></nav>
<main><h1>Privacy Policy</h1>
<p>🔒🔒🔒 When you open an account, we collect your name,
   <b>em</b>a&shy;il <a href="/mail"><i>address</i></a> and phone&nbsp;num&#8203;ber. Your proﬁle is yours.</p>
<p>We share your credit card number with our payment processor, even if it reads {html.escape(SCRIPT)} to them.</p>
<p>When you order, we collect:</p><ul><li>your email address</li>{ITEMS}</ul>
<table><tr><th>What we share</th><th>With whom</th></tr>
<tr><td>We share your IP address</td><td>with our analytics providers.</td></tr></table>
<div><template shadowrootmode="open"><p>{SENTENCES[2]} <slot></slot></p></template>We collect your date of birth.</div>
<p>{SENTENCES[3]}</p>
<div style="height: 3000px"></div>
<details><summary>Security</summary><p>{SENTENCES[4]}</p></details>
<form><input value="in a field"><input type="hidden" value="in a hidden field"><textarea>in a text area</textarea>
<select><option>in a choice</option></select><div contenteditable data-user="in an attribute">in an editor</div></form>
</main>"""


def home(link):
    return f'<!doctype html><h1>Shoes for every day</h1><footer><a href="{link}">Privacy policy</a></footer>'


PAGES = {
    "shop.example/privacy": (200, {"Content-Security-Policy": "style-src-elem 'none'"}, POLICY.encode()),
    "busy.example/privacy": POLICY,
    "shop.example/": home("/centre"),
    "shop.example/centre": home("/moved"),
    "shop.example/moved": (302, {"Location": "/privacy"}, b""),
    "brand.example/": home("http://shop.example/privacy"),
    "bare.example/": "<!doctype html><h1>Shoes for every day</h1>",
}
WEB = web(PAGES)
HIGHLIGHTS = """() => Object.fromEntries([...CSS.highlights].map(
    ([name, ranges]) => [name.replace("smallprint-", ""), [...ranges].map(String)]
))"""


class Browser:
    def __init__(self, playwright, program, folder, site):
        self._playwright, self._profile = playwright, folder.with_name("profile")
        self._context = playwright.chromium.launch_persistent_context(
            self._profile,
            executable_path=program,
            no_viewport=True,
            ignore_default_args=["--disable-extensions"],
            args=[
                "--enable-unsafe-extension-debugging",
                "--remote-debugging-port=0",
                "--disable-background-networking",
                "--disable-gpu",
                "--window-size=1280,900",
                f"--host-resolver-rules=MAP *.example {httpx.URL(site).netloc.decode()}, "
                "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
            ],
        )
        self._tools = self._context.browser.new_browser_cdp_session()
        with self._context.expect_event("serviceworker") as started:
            self._id = self._tools.send("Extensions.loadUnpacked", {"path": str(folder)})["id"]
        self.worker, self.page = started.value, self._context.pages[0]

    def in_worker(self, expression):
        tab = "const [{ id: tabId }] = await chrome.tabs.query({ active: true })"
        return self.worker.evaluate(f"async () => {{ {tab}; return {expression} }}")

    @property
    def badge(self):
        return self.in_worker("chrome.action.getBadgeText({ tabId })")

    @contextmanager
    def popup(self, url=None):
        if url:
            self.page.goto(url)
        tabs = self._tools.send("Target.getTargets", {"filter": [{"type": "tab"}]})["targetInfos"]
        tab = next(each for each in tabs if each["url"] == self.page.url)
        self._tools.send("Extensions.triggerAction", {"id": self._id, "targetId": tab["targetId"]})
        for _ in range(3000):
            if "popup.html" in str(self._tools.send("Target.getTargets")):
                break
            self.page.wait_for_timeout(20)
        # Playwright sees a popup only if it is already open when it connects.
        port = (self._profile / "DevToolsActivePort").read_text().split()[0]
        second = self._playwright.chromium.connect_over_cdp(f"http://127.0.0.1:{port}")
        popup = next(page for page in second.contexts[0].pages if page.url.endswith("popup.html"))
        try:
            popup.locator("#status h1").wait_for(timeout=120_000)
            yield popup
        finally:
            popup.close()
            second.close()


@pytest.fixture(scope="module")
def site():
    with serving(WEB) as address:
        yield address


@pytest.fixture(scope="module")
def address(reader, site, tmp_path_factory):
    with serving(ToSDR) as tosdr, pytest.MonkeyPatch.context() as patch:
        patch.setenv(API_VARIABLE, tosdr)
        patch.setenv("XDG_CONFIG_HOME", str(tmp_path_factory.mktemp("config")))
        with running(reader, user_token(), [f"*={site.removeprefix('http://')}"]) as started:
            yield started


@pytest.fixture(scope="module")
def chromium(chromium_path, site, address, tmp_path_factory):
    folder = tmp_path_factory.mktemp("browser") / "extension"
    write_folder(folder, httpx.URL(address).port)
    expect.set_options(timeout=60_000)
    with sync_playwright() as playwright:
        yield Browser(playwright, chromium_path, folder, site)


@pytest.fixture
def browser(chromium):
    chromium.worker.evaluate("chrome.storage.local.clear()")
    WEB.asked.clear()
    return chromium


@pytest.fixture
def sent(monkeypatch):
    """The documents that reach the service."""
    seen, parse = [], service.parse_document
    monkeypatch.setattr(service, "parse_document", lambda *policy: seen.append(policy[0]) or parse(*policy))
    return seen


def letters(text):
    return "".join(filter(str.isalnum, text.replace("ﬁ", "fi")))


def reading_of(address, content):
    return httpx.post(f"{address}/api/read/file", content=content, timeout=120).json()


def test_it_has_no_access_until_it_is_pressed(browser):
    granted = browser.worker.evaluate("chrome.permissions.getAll()")
    assert (granted["origins"], set(granted["permissions"])) == ([], {"activeTab", "scripting", "storage"})
    browser.page.goto("http://busy.example/privacy")
    attempt = "chrome.scripting.executeScript({ target: { tabId }, func: () => 1 }).catch((error) => error.message)"
    assert "Cannot access" in browser.in_worker(attempt)


def test_a_policy_gets_its_badge_popup_and_highlights_and_is_left_as_it_was(browser, address, sent):
    page = browser.page
    page.goto("http://shop.example/privacy")
    page.locator("textarea").fill("typed in a text area")
    page.evaluate(
        """() => {
            window.changes = 0;
            new MutationObserver(() => changes++)
                .observe(document, { subtree: true, childList: true, attributes: true, characterData: true });
        }"""
    )
    with browser.popup() as popup:
        (content,) = sent
        assert not re.search(rb"\bin an? ", content)
        reading = reading_of(address, content)
        assert browser.badge == reading["grade"]
        assert f"Grade {reading['grade']}" in popup.locator("#status h1").inner_text()
        assert wording.reading_time(reading) in popup.locator("#status").inner_text()
        assert popup.locator("#questions li").all_text_contents() == [
            f"{question} {wording.answer_text(reading['answers'][name])}" for name, question in QUESTIONS.items()
        ]
        assert "contact" in reading["collected"] and "financial" in reading["shared"]
        for practice in ("collected", "shared"):
            listed = popup.locator(f"#{practice} .label").all_text_contents()
            assert listed == [DATA_TYPES[name] for name in reading[practice]]

        expected, marked = {}, page.evaluate(HIGHLIGHTS)
        for segment in reading["segments"]:
            for phrase in segment["phrases"]:
                expected.setdefault(phrase["label"], []).append(segment["text"][phrase["start"] : phrase["end"]])
        assert {label: letters("".join(texts)) for label, texts in marked.items()} == {
            label: letters("".join(texts)) for label, texts in expected.items()
        }
        assert any("ema\xadil address" in text for text in marked["collect"])
        assert page.evaluate("changes") == 0
        priority = "label => CSS.highlights.get(`smallprint-${label}`).priority"
        assert max(marked, key=lambda label: page.evaluate(priority, label)) == "share"
        line = "label => getComputedStyle(document.body, `::highlight(smallprint-${label})`).textDecorationStyle"
        assert len({page.evaluate(line, label) for label in ("collect", "share", "not_collect", "not_share")}) == 4

        popup.locator("#shared").get_by_role("button", name=DATA_TYPES["financial"]).click()
        expect(popup.locator("blockquote")).to_contain_text(SCRIPT)
        assert popup.locator("body :is(img, script)").count() == 0
        assert (popup.title(), page.title()) == ("smallprint", "Privacy Policy")
    page.goto("http://bare.example/")
    assert browser.badge == ""


def test_every_line_is_found_in_its_own_place(browser, address, sent):
    """Whatever the models mark: each line in turn is given as a phrase."""
    with browser.popup("http://shop.example/privacy"):
        segments = reading_of(address, sent[0])["segments"]
    lines = [line for segment in segments for line in segment["text"].split("\n")]
    assert lines.count("When you order, we collect:") > 1 and any(" | " in line for line in lines)
    for segment in segments:
        segment["phrases"] = [{"start": 0, "end": len(segment["text"]), "label": "share"}]
    call = f"{{ target: {{ tabId }}, func: (segments) => mark(segments), args: [{json.dumps(segments)}] }}"
    browser.in_worker(f"chrome.scripting.executeScript({call})")
    assert letters("".join(browser.page.evaluate(HIGHLIGHTS)["share"])) == letters("".join(lines))
    in_menu = (
        "[...CSS.highlights.get('smallprint-share')].some(range => range.intersectsNode(document.querySelector('nav')))"
    )
    assert not browser.page.evaluate(in_menu)


def test_the_keyboard_reaches_a_finding_and_its_evidence_is_opened_and_scrolled_to(browser):
    with browser.popup("http://shop.example/privacy") as popup:
        for _ in range(20):
            popup.keyboard.press("Tab")
            if popup.locator(":focus").text_content().startswith(QUESTIONS["encryption"]):
                break
        evidence = browser.page.locator("details p")
        expect(evidence).to_be_hidden()
        popup.keyboard.press("Enter")
        expect(popup.locator("blockquote")).to_contain_text("encrypted with TLS")
        expect(evidence).to_be_in_viewport()
        assert "encrypted with TLS" in "".join(browser.page.evaluate(HIGHLIGHTS)["evidence"])

        evidence.evaluate("paragraph => paragraph.hidden = true")
        popup.keyboard.press("Enter")
        expect(popup.locator("#evidence")).to_contain_text("The page hides")
        browser.page.locator("details").evaluate("section => section.remove()")
        popup.keyboard.press("Enter")
        expect(popup.locator("#evidence")).to_contain_text("no longer on the page")


@pytest.mark.parametrize(("host", "fetcher"), [("shop.example", "browser"), ("brand.example", "service")])
def test_on_another_page_the_linked_policy_is_read(browser, address, host, fetcher):
    with browser.popup(f"http://{host}/") as popup:
        assert browser.badge == reading_of(address, POLICY)["grade"]
        assert [who for what, who in WEB.asked if what == "shop.example/privacy"] == [fetcher]
        said = popup.locator("#linked").inner_text()
        assert "shop.example/privacy" in said and ("another site" in said) == (host == "brand.example")
        assert browser.page.evaluate(HIGHLIGHTS) == {}
        popup.get_by_role("button", name=QUESTIONS["encryption"]).click()
        onward = popup.get_by_role("link", name="Open the policy").get_attribute("href")
        assert onward.startswith("http://shop.example/privacy#:~:text=We%20retain")


def test_a_page_cannot_steer_it_to_a_private_address(browser, monkeypatch):
    private = web({})
    with serving(private) as target:
        monkeypatch.setitem(PAGES, "bare.example/", home("/moved"))
        monkeypatch.setitem(PAGES, "bare.example/moved", (302, {"Location": f"{target}/privacy"}, b""))
        with browser.popup("http://bare.example/") as popup:
            assert "private address" in popup.locator("#status").inner_text()
    assert (private.asked, browser.badge) == ([], "")


def test_a_page_with_no_policy_gets_no_grade(browser):
    with browser.popup("http://bare.example/") as popup:
        assert "no link to a privacy policy" in popup.locator("#status").inner_text()
        assert browser.badge == ""


def test_it_says_how_to_start_the_service_and_how_to_pair(browser, address):
    def pair(port, token):
        popup.locator("#settings").evaluate("settings => settings.open = true")
        popup.get_by_label("Port").fill(str(port))
        popup.get_by_label("Token").fill(token)
        popup.keyboard.press("Enter")

    with browser.popup("http://shop.example/privacy") as popup, socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        pair(port := silent.getsockname()[1], user_token())
        expect(popup.locator("code")).to_have_text(f"smallprint serve --port {port}")
        assert browser.badge == ""
        pair(httpx.URL(address).port, "wrong")
        expect(popup.locator("code")).to_have_text("smallprint extension --token")
        pair(httpx.URL(address).port, f" {user_token()} ")
        expect(popup.locator("#questions li")).to_have_count(6)


def test_tosdr_is_offered_then_shown_first_and_never_costs_the_reading(browser):
    asked = len(ToSDR.asked)
    with browser.popup("http://shop.example/privacy") as popup:
        assert len(ToSDR.asked) == asked
        popup.get_by_role("button", name="Show them").click()
        crowd = popup.locator("#crowd")
        for words in ("grade D", CREDIT, "bad: Tracks you on <b>other</b> sites"):
            expect(crowd).to_contain_text(words)
        assert crowd.bounding_box()["x"] < popup.locator("main").bounding_box()["x"]
        assert ToSDR.asked[asked] == "/search/v5/?query=shop.example"
    with browser.popup("http://busy.example/privacy") as popup:
        expect(popup.locator("#crowd")).to_contain_text("limiting requests")
        assert popup.locator("#offer").is_hidden()
        assert popup.locator("#questions li").count() == 6
        popup.get_by_text("Settings").click()
        popup.get_by_label("Show ToS;DR's ratings").uncheck()
        expect(popup.locator("#crowd")).to_be_hidden()
