"""Refusing what is no privacy policy in English, since silence about data would earn it a good grade."""

import re

import pycld2

from smallprint.read.documents.document import Document, NotAPolicy, clean
from smallprint.read.documents.wording import (
    FIRST_PERSON,
    PRIVACY_TITLE,
    count_words,
    lower_sentences,
    reads_like_terms,
    states_practice,
)

_LEAST_ENGLISH_PERCENT = 40  # a policy may come with its translation
_LONGEST_STAND_IN = 300
# What a site shows instead of the page, by how its title or an early line begins.
_STAND_INS = {
    "this is a bot check, not the policy: open it in a browser and save it": re.compile(
        r"just a moment|attention required|checking (?:your browser|if the site)|pardon our interruption|robot check"
        r"|.{0,60}(?:verify(?:ing)?|confirm|prove) (?:that )?you(?: are|.re) (?:a |not a )?(?:human|robot)"
        r"|are you a (?:human|robot)|.{0,60}unusual traffic|.{0,30}complete the (?:captcha|security check)"
    ),
    "this is an error page, not the policy": re.compile(
        r"(?:http |error:? )*[45][0-2]\d(?:$|\W+(?:error|not|page|forbidden|unauth|bad|internal|service|gate|too|gone))"
        r"|.{0,40}\b(?:page|file|url)\b.{0,40}(?:not (?:be )?found|(?:not|n.t) exist|can.t be found)|not found|error\W*$"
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
_CONSENT_PROMPT = re.compile(
    r"^(?:i )?(?:accept|agree|allow|reject|decline|got it)(?: \S+){0,6}$|\b(?:accept|reject|allow) all\b(?! cookies)"
    r"|\b(?:click|select|tap|choos)\w* (?:on |to )?\W?(?:i )?(?:accept|agree|allow)|before you continue|by continuing"
    r"|(?:accept|allow|enable) (?:all )?cookies to continue|cookies to .{0,40}experience"
)
_BANNER_TOPIC = re.compile(r"cookie|consent|device|our (?:\d+ )?partners|vendors|legitimate interest|personali[sz]ed")
_NAMES_ITSELF = re.compile(r"\bthis (?:\w+ )?(?:privacy|data protection|cookie) (?:policy|statement|notice)")


def require_policy(document: Document) -> None:
    if problem := _language_problem(document) or _content_problem(document):
        raise NotAPolicy(f"{document.source}: {problem}")


def _language_problem(document: Document) -> str | None:
    text = clean(" ".join(document.segments)).encode(errors="replace").decode()
    try:
        reliable, _, languages = pycld2.detect(text, isPlainText=True)
    except pycld2.error:  # it rejects the few code points that are never characters
        return "its text is garbled"
    percents = {name.replace("_", " ").title(): percent for name, _, percent, _ in languages if name != "Unknown"}
    if percents.pop("English", 0) >= _LEAST_ENGLISH_PERCENT or not percents:
        return None
    language = max(percents, key=percents.__getitem__)
    if not reliable and len(text) < 500:
        return None
    return f"this is in {language.replace('Chineset', 'Chinese')}, and only policies in English can be read"


def _content_problem(document: Document) -> str | None:
    sentences = lower_sentences(document.segments)
    words = count_words(sentences)
    practices = list(filter(states_practice, sentences))
    titled = any(PRIVACY_TITLE.fullmatch(line) for line in [*re.split(r" [|\u2013-] ", document.title), *sentences[:5]])
    if words <= _LONGEST_STAND_IN and len(practices) < 3:
        for problem, opening in _STAND_INS.items():
            if any(opening.match(line) for line in [document.title.lower(), *sentences[:4]]):
                return problem
    if not words:
        return "there is no text in it; if scripts build this page, open it in a browser and save it"
    if _is_cookie_wall(sentences, practices, titled) and (words <= _LONGEST_STAND_IN or len(practices) > words / 150):
        return "this is a cookie wall, not the policy: answer it in a browser and save the page behind it"
    if reads_like_terms(sentences):
        return "this reads like terms of service or a licence, not a privacy policy"
    if not _is_about_practices(sentences, practices, titled):
        return "this is no privacy policy: it says little or nothing about how personal data is handled"
    return None


def _is_cookie_wall(sentences: list[str], practices: list[str], titled: bool) -> bool:
    """It asks for consent, and has next to nothing to say about anything but cookies."""
    if not any("cookie" in sentence or "partners" in sentence for sentence in sentences):
        return False
    beyond_cookies = sum(not _BANNER_TOPIC.search(sentence) for sentence in practices)
    prompts = sum(bool(_CONSENT_PROMPT.search(sentence)) for sentence in sentences)
    if titled and (beyond_cookies or len(sentences) > 20):
        return False
    return prompts > 0 and beyond_cookies < min(2 * prompts - 1, 5)


def _is_about_practices(sentences: list[str], practices: list[str], titled: bool) -> bool:
    share = count_words(practices) / count_words(sentences)
    if titled or any(map(_NAMES_ITSELF.search, sentences)):
        return share >= (0.1 if len(practices) > 1 else 0.25)
    # An article about privacy describes practices too, but not its author's.
    own = sum(bool(FIRST_PERSON.search(sentence)) for sentence in practices)
    if own * 3 < len(practices):
        return share >= 0.5 and any("your" in sentence for sentence in practices)
    return share >= (0.2 if len(practices) > 2 else 0.4)
