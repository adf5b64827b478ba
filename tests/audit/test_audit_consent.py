"""Refusing and accepting in real Chromium: on real consent libraries, and on banners that are hard to reach."""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from audit_parts import web

from smallprint.audit.traffic import banner
from smallprint.audit.traffic.button_labels import action_of
from smallprint.audit.traffic.page_load import Timing
from smallprint.audit.traffic.visit import CONSENTS, NO_BANNER

NODE_MODULES = Path(__file__).parents[2] / "node_modules"
# Every page loads always.test, and gated.test only with consent.
ALWAYS = '<h1>Shop</h1><img src="http://always.test/i.gif">'
GATED = "new Image().src = 'http://gated.test/i.gif'"

KLARO = f"""<script>var klaroConfig = {{lang: "de", acceptAll: true, hideDeclineAll: true, default: true, services: [
    {{name: "ads", purposes: ["advertising"], callback: (consent) => {{ if (consent) {GATED} }}, onlyOnce: true}}]}}
    </script><script defer src="/klaro/dist/klaro.js"></script>"""
COOKIECONSENT = f"""<link rel="stylesheet" href="/vanilla-cookieconsent/dist/cookieconsent.css">
    <script src="/vanilla-cookieconsent/dist/cookieconsent.umd.js"></script>
    <script type="text/plain" data-category="ads">{GATED}</script>
    <script>CookieConsent.run({{categories: {{necessary: {{enabled: true, readOnly: true}}, ads: {{}}}},
    language: {{default: "en", translations: {{en: {{
        consentModal: {{title: "We use cookies", acceptAllBtn: "Accept all", showPreferencesBtn: "Manage preferences"}},
        preferencesModal: {{title: "Cookie preferences", acceptAllBtn: "Accept all", acceptNecessaryBtn: "Reject all",
            savePreferencesBtn: "Save", sections: [{{title: "Strictly necessary cookies", linkedCategory: "necessary"}},
            {{title: "Advertising", linkedCategory: "ads"}}]}}}}}}}}}})</script>"""
TARTEAUCITRON = f"""<script src="/tarteaucitronjs/tarteaucitron.js"></script><script>
    tarteaucitron.init({{orientation: "bottom", highPrivacy: true, AcceptAllCta: true, DenyAllCta: true}});
    tarteaucitron.services.ads = {{key: "ads", type: "ads", name: "Ads", needConsent: true, cookies: [],
        js: () => {{ {GATED} }}}};
    (tarteaucitron.job = tarteaucitron.job || []).push("ads")</script>"""
LIBRARY_FILES = [
    "klaro/dist/klaro.js",
    *(f"vanilla-cookieconsent/dist/cookieconsent.{ending}" for ending in ("css", "umd.js")),
    *(f"tarteaucitronjs/{name}" for name in ("tarteaucitron.js", "tarteaucitron.services.js", "css/tarteaucitron.css")),
    "tarteaucitronjs/lang/tarteaucitron.en.js",
]


@pytest.fixture
def visit(server, browser):
    def load(page, consents=("refused", "accepted"), files=None, **others):
        server.web = web(site={"/": {"html": ALWAYS + page}, **(files or {})}, **others)
        server.requested.clear()
        return browser.visit("http://site.test/", Timing(60, 0.4), consents)

    return load


@pytest.fixture(scope="module")
def library_files():
    if not all((NODE_MODULES / name).exists() for name in LIBRARY_FILES):
        pytest.skip("no consent libraries. Install Node.js, and run `make node_modules`.")
    return {
        f"/{name}": {"css" if name.endswith(".css") else "script": (NODE_MODULES / name).read_text(encoding="utf-8")}
        for name in LIBRARY_FILES
    }


def seen(visit):
    domains = {each.domain for each in visit.requests} & {"always.test", "gated.test"}
    return {domain: {each.consent for each in visit.requests if each.domain == domain} for domain in domains}


@pytest.mark.parametrize(
    ("page", "refusing"),
    [
        (KLARO, ["Lassen Sie mich wählen", "Ausgewählte akzeptieren"]),
        (COOKIECONSENT, ["Manage preferences", "Reject all"]),
        (TARTEAUCITRON, ["Deny all cookies"]),
    ],
    ids=["klaro", "cookieconsent", "tarteaucitron"],
)
def test_a_real_library_is_refused_and_accepted(visit, library_files, page, refusing):
    result = visit(page, files=library_files)
    assert [each["problem"] for each in result.consent] == [None, None]
    assert result.consent[0]["clicked"] == refusing
    assert seen(result) == {"always.test": {"refused", "accepted"}, "gated.test": {"accepted"}}
    assert result.banner_picture.startswith(b"\x89PNG")


def test_a_banner_in_a_frames_closed_shadow_dom_is_answered_in_new_profiles(visit):
    page = f"""<script>if (localStorage.consent === "yes") {GATED};
        if (!localStorage.consent) document.write('<iframe id="f" src="http://cmp.test/"></iframe>');
        onmessage = (event) => {{ localStorage.consent = event.data; f.remove() }}</script>"""
    frame = """<div id="host"></div><script>host.attachShadow({mode: "closed"}).innerHTML = `Wir verwenden Cookies.
        <button onclick="parent.postMessage('yes', '*')">Alle akzeptieren</button>
        <div style="cursor: pointer" onclick="parent.postMessage('no', '*')">Nur notwendige</div>`</script>"""
    result = visit(page, cmp={"/": {"html": frame}})
    assert [each["clicked"] for each in result.consent] == [["Nur notwendige"], ["Alle akzeptieren"]]
    assert seen(result) == {"always.test": {"refused", "accepted"}, "gated.test": {"accepted"}}


def test_a_refusal_that_fails_never_counts(server, browser, monkeypatch):
    monkeypatch.setattr(banner, "WAIT_SECONDS", 1)
    controls = {
        "no way to refuse": "<button>Accept</button> <button>Reject and subscribe</button>",
        "stayed after “Reject”": f'<button>Accept</button> <button onclick="{GATED}">Reject</button>',
        "a switch": "<input type=checkbox checked onclick='return false'> <button>Save</button>",
    }
    pages = {
        f"/{number}": {"html": f'{ALWAYS}<div style="position: fixed; bottom: 0">We use cookies. {each}</div>'}
        for number, each in enumerate(controls.values())
    }
    server.web = web(site=pages)
    with ThreadPoolExecutor() as pool:  # They mostly wait.
        results = pool.map(lambda path: browser.visit(f"http://site.test{path}", Timing(60, 0.4), ["refused"]), pages)
    for problem, result in zip(controls, results, strict=True):
        assert problem in result.consent[0]["problem"]
        assert seen(result) == {"always.test": {"before"}}


def test_a_page_with_no_banner_is_loaded_once_and_nothing_is_clicked(visit, server, monkeypatch):
    monkeypatch.setattr(banner, "WAIT_SECONDS", 0)
    page = f"""<p>Our cookies are baked daily. <button onclick="{GATED}">OK</button></p>
        <dialog open>Consent to our news? <input type="email"><button>Yes</button><button>No thanks</button></dialog>
        <footer><a href="/c">Cookie settings</a></footer>"""
    result = visit(page, CONSENTS)
    assert [each["problem"] for each in result.consent] == [None, NO_BANNER, NO_BANNER]
    assert (seen(result), server.requested.count("site.test/")) == ({"always.test": {"before"}}, 1)


LABELS = {
    "refuse": "Reject All|I decline|I do not agree|Use necessary cookies only|Continue without accepting|Don't accept|"
    "Accept essential cookies|Reject non-essential|Alle ablehnen|Ich lehne ab|Nur essenzielle Cookies akzeptieren|"
    "Weiter ohne Einwilligung|Nicht einverstanden",
    "accept": "Accept all cookies|I agree|OK, accept all|That's ok|Got it!|Consent|Alle akzeptieren|Zustimmen|"
    "Accept all and save|Select all and continue|I accept the cookie policy|Akzeptieren und weiter",
    "save": "Confirm my choices|Allow selection|Save settings|Auswahl erlauben|Einstellungen speichern",
    "settings": "Cookie settings|Customise|More options|Let me choose|Cookie-Einstellungen|Einstellungen oder ablehnen",
    None: "Strictly necessary cookies|Privacy policy|Close|Ablehnen und abonnieren|Impressum|How to opt out",
}


@pytest.mark.parametrize("action", LABELS)
def test_what_buttons_do(action):
    labels = LABELS[action].split("|")
    assert {label: action_of(label) for label in labels} == dict.fromkeys(labels, action)
