"""Finding a page's consent banner, and refusing or accepting as a visitor would."""

import asyncio
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from playwright.async_api import ElementHandle, Error, Frame, JSHandle, Page

from smallprint.audit.traffic.button_labels import SETTINGS_TOPIC, TOPIC, Action, action_of, is_for_all, is_opt_out
from smallprint.read.documents.document import clean

# Keeps hold of closed shadow roots, and leaves them closed to the page.
KEEP_SHADOW_ROOTS = """{
  const roots = (window[Symbol.for("shadow roots")] = new WeakMap()), attach = Element.prototype.attachShadow;
  Element.prototype.attachShadow = function (options) {
    roots.set(this, attach.call(this, options));
    return roots.get(this);
  };
}"""
# For a banner to appear once the page is quiet, or to answer a click.
WAIT_SECONDS = 3.0
_FIND = Path(__file__).with_name("banner.js").read_text(encoding="utf-8")
_DESCRIBE = """banners => banners.map(({floating, controls, switches, hasRadios}) => (
    [floating, controls.map(each => each.label), switches.map(each => [each.label, each.on]), hasRadios]))"""
_PATIENCE_SECONDS = 10
_POLL_SECONDS = 0.4
_MOST_CLICKS = 4


class ChoiceFailed(Exception):
    """The choice was not made, for the reason given."""


@dataclass(frozen=True)
class Banner:
    """One box of a consent dialog, as it stood when it was found."""

    # What banner.js found in the frame, and this box's place in it.
    found: JSHandle
    number: int
    floating: bool
    labels: list[str]
    # Each switch's label, and whether it is on.
    switches: list[tuple[str, bool]]
    has_radios: bool

    def offers(self, *actions: Action) -> bool:
        return any(action_of(label) in actions for label in self.labels)

    async def element(self, path: str) -> ElementHandle:
        handle = await self.found.evaluate_handle(f"banners => banners[{self.number}].{path}")
        if not (element := handle.as_element()):
            raise ChoiceFailed("the banner changed while it was used")
        return element


async def find_banner(page: Page, seconds: float) -> Banner | None:
    """A box that asks for a choice. One that is part of the page must offer two, as a link in a footer does not."""
    deadline = time.monotonic() + seconds
    while True:
        for banner in await _boxes(page):
            choices = {action_of(label) for label in banner.labels} - {None}
            if choices - {"settings"} and (banner.floating or len(choices) > 1):
                return banner
        if time.monotonic() >= deadline:
            return None
        await asyncio.sleep(_POLL_SECONDS)


async def picture_of(banner: Banner, page: Page) -> bytes | None:
    """As PNG. A box with no size of its own is shown with the page around it."""
    with suppress(Error, ChoiceFailed):
        box = await banner.element("box")
        size = await box.bounding_box()
        shown = box if size and min(size["width"], size["height"]) > 20 else page
        return await shown.screenshot(timeout=_PATIENCE_SECONDS * 1000, animations="disabled")
    return None


async def choose(page: Page, wanted: Action, before_choosing: Callable[[], None]) -> list[str]:
    """Refuse or accept, through the settings if need be, until the banner goes. Gives the labels that were clicked.

    `before_choosing` is called just before each click, as any may be the one that settles it.
    """
    clicked: list[str] = []
    boxes = await _boxes(page)
    for _ in range(_MOST_CLICKS):
        action, box, number = await _next_click(boxes, wanted, clicked)
        await _click(await box.element(f"controls[{number}].element"), before_choosing)
        clicked.append(clean(box.labels[number]))
        boxes = await _boxes_after_click(page, boxes, clicked[-1])
        if action != "settings" and not _still_asks(boxes, clicked[-1]):
            return clicked
    raise ChoiceFailed(f"the banner stayed after “{clicked[-1]}” was clicked")


async def _next_click(boxes: list[Banner], wanted: Action, clicked: list[str]) -> tuple[Action, Banner, int]:
    def best(action: Action) -> tuple[Action, Banner, int] | None:
        buttons = [
            (box, number, label)
            for box in boxes
            for number, label in enumerate(box.labels)
            # A list of services repeats its "Deny", and one of those refuses little.
            if action_of(label) == action and clean(label) not in clicked and box.labels.count(label) < 3
        ]
        # Of two boxes, the later one usually lies on top.
        button = max(reversed(buttons), key=lambda each: (is_for_all(each[2]), each[0].floating), default=None)
        return (action, button[0], button[1]) if button else None

    if click := best(wanted):
        return click
    if (click := best("save")) and (click[1].switches or clicked):
        await _set_switches(
            click[1], allow=wanted == "accept", is_set=any(action_of(each) == wanted for each in clicked)
        )
        return click
    if click := best("settings"):
        return click
    if any(action_of(label) in (wanted, "save") for label in clicked):
        raise ChoiceFailed(f"the banner stayed after “{clicked[-1]}” was clicked")
    raise ChoiceFailed(f"no way to {wanted} was found in the banner")


async def _set_switches(box: Banner, allow: bool, is_set: bool) -> None:
    """Saving counts as a choice only if every switch is known to stand that way."""
    if not is_set and (box.has_radios or not box.switches):
        raise ChoiceFailed("the banner's settings could not be operated")
    is_on = "each => each.matches('input') ? each.checked : each.getAttribute('aria-checked') === 'true'"
    switches = [
        (await box.element(f"switches[{number}].element"), allow != is_opt_out(label))
        for number, (label, _) in enumerate(box.switches)
    ]
    for switch, wanted in switches:
        if await switch.evaluate(is_on) != wanted:
            await switch.evaluate("each => each.click()")
    await asyncio.sleep(_POLL_SECONDS)
    for switch, wanted in switches:
        if await switch.evaluate(is_on) != wanted:
            raise ChoiceFailed(f"a switch in the banner's settings stayed {'off' if wanted else 'on'}")


async def _click(button: ElementHandle, before_clicking: Callable[[], None]) -> None:
    """With the mouse, since some banners ignore a script's click. A button that is covered gets one all the same."""
    try:
        await button.click(trial=True, timeout=WAIT_SECONDS * 1000)
    except Error:
        before_clicking()
        await button.evaluate("each => each.click()")
    else:
        before_clicking()
        with suppress(Error):  # The click may take its frame away.
            await button.click(force=True, no_wait_after=True, timeout=_PATIENCE_SECONDS * 1000)


async def _boxes_after_click(page: Page, before: list[Banner], clicked: str) -> list[Banner]:
    deadline = time.monotonic() + WAIT_SECONDS
    closing = action_of(clicked) != "settings"
    known = {label for box in before for label in box.labels}
    while True:
        await asyncio.sleep(_POLL_SECONDS)
        boxes = await _boxes(page, TOPIC if closing else SETTINGS_TOPIC)
        has_opened = any(action_of(label) and label not in known for box in boxes for label in box.labels)
        if (not _still_asks(boxes, clicked) if closing else has_opened) or time.monotonic() >= deadline:
            return boxes


def _still_asks(boxes: list[Banner], clicked: str) -> bool:
    """A note that confirms the choice may have an OK, and a link to the settings."""
    labels = [clean(label) for box in boxes for label in box.labels]
    asks_to_accept = any(action_of(each) == "accept" and is_for_all(each) for each in labels)
    return asks_to_accept or clicked in labels or any(box.offers("refuse", "save") for box in boxes)


async def _boxes(page: Page, topic: str = TOPIC) -> list[Banner]:
    found = await asyncio.gather(*(_boxes_in(frame, topic) for frame in page.frames))
    return [box for boxes in found for box in boxes]


async def _boxes_in(frame: Frame, topic: str) -> list[Banner]:
    with suppress(Error, TimeoutError, TypeError, ValueError):  # It is gone, busy, or has tampered with its built-ins.
        async with asyncio.timeout(_PATIENCE_SECONDS):
            if frame.url and (not frame.parent_frame or await (await frame.frame_element()).is_visible()):
                found = await frame.evaluate_handle(_FIND, topic)
                return [Banner(found, number, *each) for number, each in enumerate(await found.evaluate(_DESCRIBE))]
    return []
