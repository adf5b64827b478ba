"""The checks that need no model: a document's language, and whether it is what a site shows in place of its policy."""

import re
from collections import Counter
from collections.abc import Sequence

import pycld2

from smallprint.read.documents.document import Document, NotAPolicy
from smallprint.read.sentences import ends_like_a_sentence

COOKIE_WALL = "this is a cookie wall, not the policy: answer it in a browser and save the page behind it"
PRIVACY_TITLE = re.compile(
    r"(?:\S+ ){0,4}\S{0,6}?(?:(?:privacy|data protection) (?:policy|statement|notice)|notice of privacy practices)\W*",
    re.I,
)

_LEAST_ENGLISH = 0.75
_LONGEST_STAND_IN = 300
_LOGIN_PAGE = "this is a login page, not the policy"
# What a site shows instead of the page, by how its title or an early line begins.
_STAND_INS = {
    "this is a bot check, not the policy: open it in a browser and save it": re.compile(
        r"just a moment|attention required|checking (?:your browser|if the site)|pardon our interruption|robot check"
        r"|.{0,60}(?:verify(?:ing)?|confirm|prove) (?:that )?you(?: are|.re) (?:a |not a )?(?:human|robot)"
        r"|are you a (?:human|robot)|.{0,60}unusual traffic|.{0,30}complete the (?:captcha|security check)"
    ),
    "this is an error page, not the policy": re.compile(
        r"(?:http |error:? )*[45][0-2]\d"
        r"(?:$|\W+(?:error|not|page|forbidden|unauth|bad|internal|service|gate|too|gone))"
        r"|.{0,40}\b(?:page|file|url)\b.{0,40}(?:not (?:be )?found|(?:not|n.t) exist|can.t be found)"
        r"|not found|error\W*$"
        r"|.{0,30}(?:can.t|cannot|couldn.t|could not) find (?:the|that|this) page|access denied|forbidden"
        r"|(?:internal )?server error|service (?:temporarily )?unavailable|(?:oops\W+)?something went wrong"
    ),
    _LOGIN_PAGE: re.compile(r"(?:please |you must |you need to )?(?:log|sign) ?in(?:\W*$| to | required| [|\u2013-] )"),
    "this page shows its text only with JavaScript: open it in a browser and save it": re.compile(
        r".{0,60}(?:(?:enable|turn on|requires?) javascript|javascript (?:is|must be) (?:required|disabled|enabled))"
        r"|loading\W*$"
    ),
}
_OPENING_LINES = 4

_ENGLISH = "English"


def require_policy(document: Document) -> None:
    """A document that passes may still be refused for what the model finds in it: see `Reader.read`."""
    if problem := _language_problem(document) or _content_problem(document):
        raise NotAPolicy(f"{document.source}: {problem}")


def _language_problem(document: Document) -> str | None:
    sizes = _bytes_by_language(document.segments)
    english = sizes.pop(_ENGLISH, 0)
    if english >= _LEAST_ENGLISH * (english + sizes.total()):
        return None
    language, size = sizes.most_common(1)[0]
    return f"this is {'partly ' if english > size / 4 else ''}in {language}, and only policies in English can be read"


def _content_problem(document: Document) -> str | None:
    if (problem := stand_in_problem(document)) and not _may_go_on_to_a_policy(document):
        return problem
    if document.missing_frame is not None:
        return (
            f"the policy seems to be in a frame that was not saved with the page: read {document.missing_frame} instead"
        )
    return (
        None
        if document.units
        else "there is no text in it; if scripts build this page, open it in a browser and save it"
    )


def stand_in_problem(document: Document) -> str | None:
    """What kind of page a short document is, if its title or its first lines say that it is not the one asked for."""
    if sum(len(unit["text"].split()) for unit in document.units) > _LONGEST_STAND_IN:
        return None
    lines = [line.lower() for line in (document.title, *(unit["text"] for unit in document.units[:_OPENING_LINES]))]
    return next((problem for problem, opening in _STAND_INS.items() if any(map(opening.match, lines))), None)


def _may_go_on_to_a_policy(document: Document) -> bool:
    """A "Sign in" link or a notice about JavaScript may be left above a short policy. The model then decides."""
    sentences = sum(ends_like_a_sentence(unit["text"]) for unit in document.units)
    is_titled = any(PRIVACY_TITLE.fullmatch(unit["text"]) for unit in document.units[:_OPENING_LINES])
    return sentences >= 3 and (is_titled or stand_in_problem(document) == _LOGIN_PAGE)


def _language_of(text: str) -> str | None:
    try:
        reliable, _, languages = pycld2.detect(text, isPlainText=True)
    except (pycld2.error, UnicodeError):  # it rejects code points that are never characters
        return None
    name = languages[0][0].title().replace("Chineset", "Chinese").replace("_", " ")
    return name if reliable and name != "Unknown" else None


def _bytes_by_language(segments: Sequence[str]) -> Counter[str]:
    sizes: Counter[str] = Counter()
    for segment in segments:
        if language := _language_of(segment):
            sizes[language] += len(segment.encode())
    return sizes


def without_translations(segments: tuple[str, ...]) -> tuple[str, ...]:
    """Only the English, where other languages have about as much text each and so say the same."""
    sizes = _bytes_by_language(segments)
    english = sizes.pop(_ENGLISH, 0)
    # Other scripts take two or three bytes a letter, so the nearest in size is the one to compare.
    if not any(0.6 < english / size < 1.5 for size in sizes.values()) or english < max(sizes.values()) / 3:
        return segments
    return tuple(segment for segment in segments if _language_of(segment) in (_ENGLISH, None))
