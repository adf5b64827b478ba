"""Whom a third party's policy speaks of: the visitors of sites that load it, or its own customers and staff."""

from collections.abc import Iterator

from smallprint.read.negation import words
from smallprint.read.reading import Reading
from smallprint.read.sentences import is_heading, sentence_spans

_VISITORS = words(
    r"visit\w*|end.users?|shoppers?|payers?|readers|viewers|consumers?|cardholders?|buyers|(?:other|third.party) sites|"
    r"(?:customer|client|merchant|publisher|partner)(?:s?['\u2019]s?)? (?:web)?(?:sites?|pages?|apps?)"
)
_OWN_PEOPLE = (
    r"account holders?|applicants?|candidates?|employees?|staff|agents|subscribers?|licen[cs]ees|licen[cs]e holders|"
    r"business contacts?|directors"
)
_CLIENTS = r"customers?|clients?|merchants?|publishers?|developers?|members?|suppliers|(?:site|website) owners?"
_OWN_HEADING = words(
    rf"{_OWN_PEOPLE}|{_CLIENTS}|accounts?|work (?:for|with) us|login|dashboard|billing|jobs?|careers?|recruit\w+|"
    r"newsletters?|our (?:own )?(?:web)?site"
)
_SHARING_HEADING = words(r"shar\w+|disclos\w+|recipients?|behalf|receives?")
_OWN_SENTENCE = words(
    rf"(?:an|your|their) (?:\w+ )?account(?! number)|register\w*|sign(?:s|ing)? (?:up|a contract)|"
    rf"(?:contact|write to|email) us|jobs?|newsletters?|invoic\w+|(?:work|business) e-?mail|{_OWN_PEOPLE}|"
    rf"(?:{_CLIENTS})(?: who [^,.]+?| \w+)? (?:gives?|provides?|suppl(?:y|ies)|pays?)|"
    rf"(?:from|about|for|ask|invite|as an?) (?:our )?(?:paying )?(?:{_CLIENTS})(?!['\u2019])"
)
_ON_A_PAGE = words(r"browsers?|our (?:tag|script|pixel|code|widget|sdk|form|player)s?")


def about_own_people(reading: Reading) -> Iterator[tuple[int, int]]:
    """The segment and start of each sentence that is not about visitors.

    A heading holds until the next one, and a sentence that names an audience until the end of its paragraph.
    """
    section_is_own = False
    for number, segment in enumerate(reading["segments"]):
        text, is_own = segment["text"], section_is_own
        for start, end in sentence_spans(text):
            sentence = text[start:end]
            if is_heading(text, end):
                heading = text[:end].rpartition("\n")[2]
                is_aside = _VISITORS.search(heading) or _SHARING_HEADING.search(heading)
                is_own = section_is_own = bool(_OWN_HEADING.search(heading)) and not is_aside
            elif _VISITORS.search(sentence) and not section_is_own:
                is_own = False
            elif _OWN_SENTENCE.search(sentence):
                is_own = True
            elif _ON_A_PAGE.search(sentence) or text[start - 1] == "\n":
                is_own = section_is_own or (is_own and ":\n" in text[:start])
            if is_own:
                yield number, start
