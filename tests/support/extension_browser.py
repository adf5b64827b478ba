"""Chromium with the extension loaded. DevTools presses its button, which grants activeTab and opens the popup."""

from contextlib import contextmanager
from functools import cached_property

import httpx

_HIGHLIGHTS = """() => Object.fromEntries([...CSS.highlights].map(
    ([name, ranges]) => [name.replace("smallprint-", ""), [...ranges].map(String)]
))"""
# Playwright's own waits soon look only twice a second.
_APPEARS = """async (selector) => {
    for (const end = Date.now() + 120_000; !document.querySelector(selector); ) {
        if (Date.now() > end) throw new Error(`${selector} did not appear`);
        await new Promise((resolve) => setTimeout(resolve, 20));
    }
}"""


class Browser:
    def __init__(self, playwright, program, folder, site, window=()):
        """Names under .example lead to `site`, and all others nowhere. Switches for a `window` put it on the screen."""
        self._playwright, self._profile = playwright, folder.with_name("profile")
        self._context = playwright.chromium.launch_persistent_context(
            self._profile,
            executable_path=program,
            headless=not window,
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
                *window,
            ],
        )
        self._tools = self._context.browser.new_browser_cdp_session()
        with self._context.expect_event("serviceworker") as started:
            self._id = self._tools.send("Extensions.loadUnpacked", {"path": str(folder)})["id"]
        self.worker, self.page = started.value, self._context.pages[0]
        self._popup_page = self.worker.evaluate("chrome.runtime.getManifest().action.default_popup")

    def in_worker(self, expression):
        tab = "const [{ id: tabId }] = await chrome.tabs.query({ active: true })"
        return self.worker.evaluate(f"async () => {{ {tab}; return {expression} }}")

    @property
    def badge(self):
        return self.in_worker("chrome.action.getBadgeText({ tabId })")

    @property
    def highlights(self):
        return self.page.evaluate(_HIGHLIGHTS)

    @contextmanager
    def popup(self, url=None):
        """The real popup, once it shows a grade or a problem."""
        if url:
            self.page.goto(url)
        self._press_button(self._popup_page)
        for _ in range(3000):
            if any(each["url"].endswith("popup.html") for each in self._tools.send("Target.getTargets")["targetInfos"]):
                break
            self.page.wait_for_timeout(20)
        # Playwright sees a popup only if it is already open when it connects.
        port = (self._profile / "DevToolsActivePort").read_text().split()[0]
        second = self._playwright.chromium.connect_over_cdp(f"http://127.0.0.1:{port}")
        popup = next(page for page in second.contexts[0].pages if page.url.endswith("popup.html"))
        try:
            popup.evaluate(_APPEARS, "#status h1")
            yield popup
        finally:
            popup.close()
            second.close()

    def popup_in_tab(self, url, waits=True):
        """The popup's page in a tab behind the site's, which saves opening a window and connecting to it."""
        self.page.goto(url)
        self._press_button("")
        self._popup_tab.goto(f"chrome-extension://{self._id}/popup.html?in-tab")
        self._popup_tab.evaluate(_APPEARS, "#status h1" if waits else "#status p")
        return self._popup_tab

    @cached_property
    def _popup_tab(self):
        tab = self._context.new_page()
        self.page.bring_to_front()
        return tab

    def _press_button(self, popup_page):
        self.worker.evaluate("popup => chrome.action.setPopup({ popup })", popup_page)
        tabs = self._tools.send("Target.getTargets", {"filter": [{"type": "tab"}]})["targetInfos"]
        tab = next(each for each in tabs if each["url"] == self.page.url)
        self._tools.send("Extensions.triggerAction", {"id": self._id, "targetId": tab["targetId"]})
