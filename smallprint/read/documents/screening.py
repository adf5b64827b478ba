"""Refusing what is no privacy policy in English, since silence about data would earn it a good grade."""

import re

from smallprint.read.documents.document import Document, NotAPolicy
from smallprint.read.documents.languages import ENGLISH, bytes_by_language
from smallprint.read.documents.wording import (
    FIRST_PERSON,
    PRIVACY_TITLE,
    count_words,
    lower_sentences,
    reads_like_terms,
    states_practice,
)
from smallprint.read.lexicon import types_in

COOKIE_WALL = "this is a cookie wall, not the policy: answer it in a browser and save the page behind it"

_LEAST_ENGLISH = 0.75
_LONGEST_STAND_IN = 300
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
    "this is a login page, not the policy": re.compile(
        r"(?:please |you must |you need to )?(?:log|sign) ?in(?:\W*$| to | required| [|\u2013-] )"
    ),
    "this page shows its text only with JavaScript: open it in a browser and save it": re.compile(
        r".{0,60}(?:(?:enable|turn on|requires?) javascript|javascript (?:is|must be) (?:required|disabled|enabled))"
        r"|loading\W*$"
    ),
}
_CONSENT_BUTTON = re.compile(
    r"^(?:i )?(?:accept|agree|allow|reject|decline|got it)(?: [^\s.]+){0,6}$"
    r"|^(?:\S+ ){1,4}(?:accept|reject) all[^.]{0,30}$"
)
_CONSENT_REQUEST = re.compile(
    r"\b(?:click|select|tap|choos)\w* (?:on |to )?\W?(?:i )?(?:accept|agree|allow)|before you continue|by continuing"
    r"|(?:accept|allow|enable) (?:all )?cookies to continue|cookies to .{0,40}experience"
)
_BANNER_TOPIC = re.compile(r"cookie|consent|device|our (?:\d+ )?partners|vendors|legitimate interest|personali[sz]ed")
_ABOUT_PRIVACY = re.compile(r"privacy|\bdata\b|your (?:personal )?information")
_PRIVACY_HEADING = re.compile(
    r"privacy|data protection|(?:personal|your) (?:data|details|information)"
    r"|(?:data|services?|platform|cookies?) (?:notice|policy|statement)"
)
_OWN_VOICE = re.compile(r"\b(?:we|our|i|this (?:policy|notice|statement)|the (?:company|firm))\b")
_NAMES_ITSELF = re.compile(r"\bthis (?:\w+ )?(?:privacy|data protection|cookie) (?:policy|statement|notice)")


def require_policy(document: Document) -> None:
    if problem := _language_problem(document) or _content_problem(document):
        raise NotAPolicy(f"{document.source}: {problem}")


def _language_problem(document: Document) -> str | None:
    sizes = bytes_by_language(document.segments)
    english = sizes.pop(ENGLISH, 0)
    if english >= _LEAST_ENGLISH * (english + sizes.total()):
        return None
    language, size = sizes.most_common(1)[0]
    return f"this is {'partly ' if english > size / 4 else ''}in {language}, and only policies in English can be read"


def _content_problem(document: Document) -> str | None:
    sentences = lower_sentences(document.segments)
    words = count_words(sentences)
    practices = list(filter(states_practice, sentences))
    titled = any(PRIVACY_TITLE.fullmatch(line) for line in [*re.split(r" [|\u2013-] ", document.title), *sentences[:5]])
    if words <= _LONGEST_STAND_IN and len(practices) < 3:
        for problem, opening in _STAND_INS.items():
            if any(opening.match(line) for line in [document.title.lower(), *sentences[:4]]):
                return problem
    if document.missing_frame is not None:
        return (
            f"the policy seems to be in a frame that was not saved with the page: open {document.missing_frame} "
            "and read that instead"
        )
    if not words:
        return "there is no text in it; if scripts build this page, open it in a browser and save it"
    if _is_cookie_wall(sentences, practices, titled) and (words <= _LONGEST_STAND_IN or len(practices) > words / 150):
        return COOKIE_WALL
    if _names_its_data(document, sentences, titled):
        return None
    holds_a_policy = len(practices) >= 10 and count_words(practices) >= words / 4
    if reads_like_terms(sentences) and not holds_a_policy:
        return "this reads like terms of service or a licence, not a privacy policy"
    if not _is_about_practices(sentences, practices, titled):
        return "this is no privacy policy: it says little or nothing about how personal data is handled"
    return None


def _names_its_data(document: Document, sentences: list[str], titled: bool) -> bool:
    """A policy in its author's own words may use none of the usual verbs, but it names the data that it is about."""
    headings = (line for line in [document.title.lower(), *sentences[:1]] if len(line.split()) <= 12)
    headed = any(map(_PRIVACY_HEADING.search, headings))
    particular = [each for each in sentences if each.endswith(".") and (types_in(each) or states_practice(each))]
    kinds = {kind for sentence in particular for kind in types_in(sentence)}
    share = count_words(particular) / count_words(sentences)
    if titled or (headed and sum(bool(_OWN_VOICE.search(each)) for each in sentences) > 1):
        return len(kinds) > 1 and len(particular) > 2 and share >= (0.3 if reads_like_terms(sentences) else 0.12)
    own = sum(bool(FIRST_PERSON.search(each)) and states_practice(each) for each in particular)
    return len(kinds) > 3 and own > 2 and share >= 0.25 and not reads_like_terms(sentences)


def _is_cookie_wall(sentences: list[str], practices: list[str], titled: bool) -> bool:
    """It asks for consent, and has next to nothing to say about anything but cookies."""
    if not any("cookie" in sentence or "partners" in sentence for sentence in sentences):
        return False
    beyond_cookies = sum(not _BANNER_TOPIC.search(sentence) for sentence in practices)
    if titled and len(sentences) > 20:
        return False
    if any(map(_CONSENT_BUTTON.search, sentences)):
        return beyond_cookies < (2 if titled else 3)
    return not beyond_cookies and any(map(_CONSENT_REQUEST.search, sentences))


def _is_about_practices(sentences: list[str], practices: list[str], titled: bool) -> bool:
    share = count_words(practices) / count_words(sentences)
    # An article about privacy describes practices too, but not its author's.
    own = sum(bool(FIRST_PERSON.search(sentence)) for sentence in practices)
    is_headed = own >= 2 and len(sentences[0].split()) <= 12 and _ABOUT_PRIVACY.search(sentences[0])
    if titled or is_headed or any(map(_NAMES_ITSELF.search, sentences)):
        return share >= (0.05 if len(practices) > 3 else 0.1 if len(practices) > 1 else 0.15)
    if own * 3 < len(practices):
        return share >= 0.5 and any("your" in sentence for sentence in practices)
    return share >= (0.2 if len(practices) > 2 else 0.3)
