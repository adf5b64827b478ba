"""The policy on a web page, without the menus, banners and footers around it."""

import re
from collections import Counter
from collections.abc import Iterable

from lxml.html import HtmlElement

from smallprint.read.documents.appearance import Appearance
from smallprint.read.documents.document import Content, clean
from smallprint.read.documents.embedded import ReadFrame, attach_shadow_roots, with_embedded
from smallprint.read.documents.furniture import without_furniture
from smallprint.read.documents.layout import Shown, lay_out
from smallprint.read.documents.prose import inside, policy_words, prose_within
from smallprint.read.documents.table_markup import is_table
from smallprint.read.sentences import ends_like_a_sentence

_CONTROL = re.compile(
    r"\W*(?:(?:back|return|go) to (?:the )?top(?: of (?:the )?page)?|top|skip to .{1,30}|print)\W*", re.I
)
_DATED = re.compile(r"updated|effective|revised|modified|privacy", re.I)
_LINK_COST = 4


def page_content(root: HtmlElement, read_frame: ReadFrame) -> Content:
    attach_shadow_roots(root)
    appearance = Appearance(root)
    shown = [line for line in lay_out(root, appearance) if not _CONTROL.fullmatch(line.block.text)]
    shown = without_furniture(root, shown)
    policy = _main_run(root, [line for line in shown if line.block.text])
    content = with_embedded(shown, policy, appearance, read_frame)
    content.title = clean(root.findtext("head/title", ""))
    return content


def _is_menu_entry(line: Shown) -> bool:
    return line.linked >= 0.6 and not (line.linked < 1 and ends_like_a_sentence(line.block.text))


def _main_run(root: HtmlElement, shown: list[Shown]) -> list[Shown]:
    """The run of lines in which prose most outweighs links, with the headings and addresses at its ends."""
    prose = prose_within(root, shown)
    if not prose[root]:
        return shown
    column = _column(root, prose, shown)
    siblings = column.itersiblings("article", "section", "details")
    in_column = inside([column, *siblings, *column.iterancestors("main", "article")])
    # Links among the policy's own paragraphs, such as a list of affiliates, are no sign that it has ended.
    own_link_cost = _LINK_COST if column.tag in ("html", "body") else 0.5

    def score(line: Shown) -> float:
        if _is_menu_entry(line):
            return -own_link_cost if line.element in in_column else -_LINK_COST
        return policy_words(line) or (0 if line.element in in_column else -1)

    first, last = _best_run(map(score, shown))
    while first > 0 and not _is_menu_entry(before := shown[first - 1]):
        if before.element not in in_column and before.block.kind != "heading" and not _DATED.search(before.block.text):
            break
        first -= 1
    while last + 1 < len(shown):
        after = shown[last + 1]
        if not (_leads_into(shown[last], after) or (after.element in in_column and not _is_menu_entry(after))):
            break
        last += 1
    return shown[first : last + 1]


def _column(root: HtmlElement, prose: Counter[HtmlElement], shown: list[Shown]) -> HtmlElement:
    """The innermost container that holds most of the prose, which a paragraph, a list or a table of data is not."""
    tables = {next(filter(is_table, line.element.iterancestors()), None) for line in shown if line.block.kind == "row"}
    column = root
    while len(column) and prose[widest := max(column, key=prose.__getitem__)] >= 0.7 * prose[root]:
        if widest.tag in ("p", "ul", "ol", "li", "tr") or widest in tables:
            break
        column = widest
    return column


def _leads_into(line: Shown, after: Shown) -> bool:
    same_list = line.block.kind == after.block.kind == "item" and line.element.getparent() is after.element.getparent()
    return same_list or line.block.text.endswith(":")


def _best_run(scores: Iterable[float]) -> tuple[int, int]:
    """The first and last position of the run with the largest sum."""
    best, run, total, start = 0.0, (0, 0), 0.0, 0
    for number, score in enumerate(scores):
        if total <= 0:
            total, start = 0.0, number
        total += score
        if total > best:
            best, run = total, (start, number)
    return run
