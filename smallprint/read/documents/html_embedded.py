"""What a page shows without holding it as its own text: shadow roots, frames and pictures."""

import re
from collections import defaultdict
from collections.abc import Callable
from itertools import islice

from lxml.html import HtmlElement

from smallprint.read.documents.document import PICTURE, Block, Content, clean
from smallprint.read.documents.html_elements import Appearance, label_of, size_of
from smallprint.read.documents.html_layout import RenderedBlock

# What the frame with this address and this `srcdoc` holds, or None if it cannot be had.
ReadFrame = Callable[[str, str | None], Content | None]

_SHADOW_ROOTS = "//template[@shadowrootmode or @shadowroot or @shadowmode]"
_NAMES_POLICY = re.compile(r"privacy|polic[yi]|legal|\.pdf\b|\.docx\b|/document/d/", re.I)
_NAMES_WIDGET = re.compile(
    r"consent|manager|preference|form\b|captcha|chat|video|player|youtube|vimeo|/maps\b|advert|\bads?\b|sync|pixel",
    re.I,
)
_NAMES_TABLE = re.compile(r"(?<![a-z])(?:table|chart|diagram|matrix|scan|screenshot)", re.I)
# With fewer words of its own than the first, any frame may hold a page's policy; than the second, one named as such.
_BARE_PAGE_WORDS, _INTRODUCTION_WORDS = 100, 500
_SMALLEST_PIXELS, _LARGE_PIXELS = 100, 400
_LONGEST_ADDRESS = 200


def attach_shadow_roots(root: HtmlElement) -> None:
    """Put the content of each shadow root in its host, and the host's own children in their slots."""
    for shadow in root.xpath(_SHADOW_ROOTS)[::-1]:
        slots = {slot.get("name", ""): slot for slot in reversed(list(shadow.iter("slot")))}
        assigned: dict[str, list[HtmlElement]] = defaultdict(list)
        for child in _as_elements(shadow.getparent()):
            assigned[child.get("slot", "")] += [] if child is shadow else [child]
        for name, slot in slots.items():
            if any(child.tag != "span" or child.text_content().strip() for child in assigned[name]):
                slot.text, slot[:] = None, assigned[name]
            slot.tag = "span"
        shadow.tag = "span"


def _as_elements(host: HtmlElement) -> list[HtmlElement]:
    """Its children, after the text between them is put in elements too."""
    children = []
    for child, text in [(None, host.text), *((child, child.tail) for child in host)]:
        if child is not None:
            child.tail = None
            children.append(child)
        if text:
            children.append(host.makeelement("span"))
            children[-1].text = text
    host.text, host[:] = None, children
    return children


def with_embedded(
    rendered: list[RenderedBlock], policy: list[RenderedBlock], appearance: Appearance, read_frame: ReadFrame
) -> Content:
    """The policy's blocks, with the frames and pictures of `rendered` that belong to it."""
    own = set(map(id, policy))
    words = sum(len(line.block.text.split()) for line in policy)
    content, blocks = Content(), (line.block for line in policy)
    # The policy's blocks on either side. Before its start and past its end, `before` is None.
    before, after = None, next(blocks, None)
    for line in rendered:
        if line.block.text:
            before, after = (line.block, next(blocks, None)) if id(line) in own else (None, after)
            content.blocks += [before] if before else []
        elif line.element.tag == "img":
            content.blocks += [PICTURE] if before and _may_hold_words(line.element, before, after) else []
        elif _may_hold_text(frame := line.element, appearance):
            is_named = bool(_NAMES_POLICY.search(_names(frame)))
            is_policy = words < (_INTRODUCTION_WORDS if is_named else _BARE_PAGE_WORDS)
            if is_policy or (before and (is_named or after or before.kind == "heading" or before.text.endswith(":"))):
                _embed_frame(content, frame, is_policy, read_frame)
    return content


def _embed_frame(content: Content, frame: HtmlElement, is_policy: bool, read_frame: ReadFrame) -> None:
    if part := read_frame(_address(frame), frame.get("srcdoc")):
        content.embed(part)
        return
    address = clean(_address(frame))[:_LONGEST_ADDRESS]
    content.notes.append(f"A frame in this page ({address}) was not read. It may hold more of the policy.")
    if is_policy:
        content.missing_frame = content.missing_frame or address


def _address(frame: HtmlElement) -> str:
    addresses = (frame.get(key, "").strip() for key in ("src", "data", "data-src"))
    return next((each for each in addresses if not each.startswith(("about:", "javascript:")) and each), "")


def _names(frame: HtmlElement) -> str:
    # The query of an advertisement's frame holds the address of the page, and a consent tool's host speaks of privacy.
    path = re.sub(r"^(?:\w+:)?//[^/]*", "", re.split("[?#]", _address(frame))[0])
    return " ".join([path, *(frame.get(key, "") for key in ("title", "id", "name"))])


def _may_hold_text(frame: HtmlElement, appearance: Appearance) -> bool:
    if not (_address(frame) or frame.get("srcdoc")) or _is_small(frame):
        return False
    if _NAMES_WIDGET.search(f"{_names(frame)} {_address(frame).partition('?')[0]}"):
        return False
    if _NAMES_POLICY.search(_names(frame)):
        return True
    is_unseen = frame.get("aria-hidden") == "true" or any(map(appearance.is_hidden, islice(frame.iterancestors(), 9)))
    return not is_unseen and frame.get("allowfullscreen") is None


def _is_small(element: HtmlElement) -> bool:
    sizes = (size_of(element, side) for side in ("width", "height"))
    return any(size is not None and size < _SMALLEST_PIXELS for size in sizes)


def _may_hold_words(picture: HtmlElement, before: Block, after: Block | None) -> bool:
    if _is_small(picture):
        return False
    names = f"{label_of(picture)} {picture.get('src', '')[-60:]} {before.text[-200:]}"
    is_large = (size_of(picture, "width") or 0) >= _LARGE_PIXELS
    fills_section = before.kind == "heading" and (after is None or after.kind == "heading")
    is_introduced = fills_section or (
        before.text.endswith(":") and not (after and after.kind.endswith(("item", "row")))
    )
    return bool(_NAMES_TABLE.search(names)) or is_introduced or (is_large and after is not None)
