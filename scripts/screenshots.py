"""Retakes the pictures in docs/images that show what the reader finds in model-written policies.

python scripts/screenshots.py [NAME...]     # needs the `dev` extra and Chromium, and Xvfb for the extension's two
"""

import argparse
import hashlib
import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
sys.path[:0] = [str(ROOT), str(ROOT / "tests" / "support")]

# ruff: noqa: E402
import httpx
import loopback
import tosdr_stand_in
from extension_browser import Browser
from PIL import ImageGrab
from playwright.sync_api import sync_playwright
from running_service import running

from benchmarks.local_web.definition import Domain, Page, load_web, sites_in
from benchmarks.local_web.server import Server, audit_options, serving
from smallprint.audit.traffic.browser import find_chromium
from smallprint.cli import app
from smallprint.read.reader import Reader
from smallprint.server.pairing import user_token, write_folder
from smallprint.web.tosdr import API_VARIABLE

POLICY, REVISED = "http://shop.example/privacy", "http://shop.example/privacy-2"
EDITS = {
    "When you open an account": "When you create an account",
    "We do not collect health": "We use your reviews and photos to train our AI models. We do not collect health",
    "We do not sell or share your precise location.": "We sell your precise location to data brokers.",
    "12 months": "7 years",
}
TOSDR_POINTS = {
    "This service tracks you on other websites": "bad",
    "Your data is given to advertisers": "bad",
    "Terms may change without notice": "bad",
    "You can delete your account": "good",
}
# Each page's width, and the element at whose foot its picture ends.
PAGES = {
    "read-report": (1240, "#sharing"),
    "diff-report": (960, "main"),
    "audit-report": (1100, "main"),
}
TALLEST = 1500


def example_shop() -> Domain:
    policy = revised = (ROOT / "docs" / "example-policy.html").read_text(encoding="utf-8")
    for old, new in EDITS.items():
        revised = revised.replace(old, new)
    return Domain(pages={"/privacy": Page(html=policy), "/privacy-2": Page(html=revised)})


def write_page(name: str, server: Server, out: Path) -> None:
    resolve = ["--resolve", server.mapping]
    arguments = {
        "read-report": ["read", POLICY, *resolve, "--html"],
        "diff-report": ["diff", POLICY, REVISED, *resolve, "--html"],
        "audit-report": ["audit", *sites_in(server.web), *audit_options(server, out.parent), "--html"],
    }
    with redirect_stdout(sys.stderr):
        app([*arguments[name], str(out)], standalone_mode=False)


def take_pages(names: list[str], server: Server, work: Path, images: Path) -> None:
    for name in names:
        write_page(name, server, work / f"{name}.html")
    with sync_playwright() as playwright:
        offline = ["--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND"]
        page = playwright.chromium.launch(executable_path=find_chromium(None), args=offline).new_page()
        for name in names:
            width, last = PAGES[name]
            page.set_viewport_size({"width": width, "height": TALLEST})
            page.goto((work / f"{name}.html").as_uri())
            foot = page.locator(last).first.evaluate("element => element.getBoundingClientRect().bottom")
            page.screenshot(path=images / f"{name}.png", clip={"x": 0, "y": 0, "width": width, "height": foot + 16})


@contextmanager
def virtual_screen() -> Iterator[None]:
    """The badge is part of the browser's window, which only a picture of the screen shows."""
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1280x760x24", "-nolisten", "tcp"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as xvfb:
        assert xvfb.stdout
        os.environ["DISPLAY"] = f":{xvfb.stdout.readline().strip()}"
        try:
            yield
        finally:
            xvfb.terminate()


def pin_to_toolbar(extension: Path) -> None:
    """An unpacked extension's id is the hash of its path, in the letters a to p."""
    digest = hashlib.sha256(bytes(extension)).hexdigest()[:32]
    pinned = "".join(chr(ord("a") + int(digit, 16)) for digit in digest)
    (profile := extension.with_name("profile") / "Default").mkdir(parents=True)
    (profile / "Preferences").write_text(json.dumps({"extensions": {"pinned_extensions": [pinned]}}))


def take_extension(server: Server, work: Path, images: Path) -> None:
    tosdr_stand_in.POINTS[:] = [tosdr_stand_in.point(*each) for each in TOSDR_POINTS.items()]
    with (
        virtual_screen(),
        loopback.serving(tosdr_stand_in.ToSDR) as tosdr,
        running(Reader(), user_token(), [server.mapping]) as service,
        sync_playwright() as playwright,
    ):
        os.environ[API_VARIABLE] = tosdr
        write_folder(extension := work / "extension", httpx.URL(service).port or 0)
        pin_to_toolbar(extension)
        window = ["--window-size=1281,761", "--window-position=0,0", "--test-type", "--disable-infobars"]
        browser = Browser(playwright, find_chromium(None), extension, f"http://127.0.0.1:{server.server_port}", window)
        for name, has_tosdr in (("extension", False), ("extension-tosdr", True)):
            browser.worker.evaluate("tosdr => chrome.storage.local.set({ tosdr })", has_tosdr)
            with browser.popup(POLICY) as popup:
                if not has_tosdr:
                    popup.locator("#reasons button").first.click()
                popup.locator(".rated" if has_tosdr else "blockquote").wait_for()
                popup.mouse.move(0, 0)
                # Nothing says when the window has been painted.
                popup.wait_for_timeout(4000)
                ImageGrab.grab(xdisplay=os.environ["DISPLAY"]).save(images / f"{name}.png", optimize=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"of {', '.join(PAGES)} and extension; by default all")
    parser.add_argument("--out", type=Path, default=ROOT / "docs" / "images", help="the folder for the pictures")
    options = parser.parse_args()
    names = options.names or [*PAGES, "extension"]
    if unknown := set(names) - {*PAGES, "extension"}:
        parser.error(f"there is no picture named {min(unknown)}")
    options.out.mkdir(parents=True, exist_ok=True)
    with serving(load_web() | {"shop.example": example_shop()}) as server, tempfile.TemporaryDirectory() as folder:
        # The service's token goes here, and not among the user's settings.
        os.environ["XDG_CONFIG_HOME"] = folder
        if pages := [name for name in names if name in PAGES]:
            take_pages(pages, server, Path(folder), options.out)
        if "extension" in names:
            take_extension(server, Path(folder), options.out)


if __name__ == "__main__":
    main()
