"""Where sentences start and end."""

import re

_LINE = re.compile(r"[^\n\r\v\f\x85\u2028\u2029]+")
_WORD = re.compile(r"\S+")
_OPENERS = "\"'([\u201c\u2018"
_CLOSERS = "\"')]\u201d\u2019"
# These lead into what follows, even a capital.
_LEADING = re.compile(r"e\.?g|i\.?e|cf|viz|vs?|mrs?|ms|dr|prof|st|ste|attn|incl|approx|esp|dept|cal|civ", re.I)
_BEFORE_A_NUMBER = re.compile(
    r"nos?|arts?|secs?|para|pp?|ch|tel|ext|fig|vol|jan|feb|mar|apr|jun|jul|aug|sept?|oct|nov|dec", re.I
)
# These end a sentence only if the next word is one that opens sentences: "... Acme Inc. We collect ...".
_TRAILING = re.compile(
    r"inc|ltd|corp|co|llc|plc|bros|etc|jr|sr|ave|blvd|rd|al|seq|(?:[a-z]{1,2}\.){0,4}[a-z]|[a-z]{2,5}-U\.S", re.I
)
_OPENS_SENTENCES = re.compile(
    r"(?:We|Our|You|Your|The|This|These|Those|That|They|It|If|In|By|For|To|When|Please|However|Any|All|Such|Some|As"
    r"|There|An?)(?![\w.&-])"
)
_LIST_NUMBER = re.compile(r"\(?(?:\d{1,3}(?:\.\d{1,3}){0,4}|[a-z]|[ivx]{1,5})\)?\.", re.I)


def sentence_spans(text: str) -> list[tuple[int, int]]:
    """The start and end of each sentence, without the white space around it. A line break always ends one."""
    spans = []
    for line in _LINE.finditer(text):
        words = list(_WORD.finditer(text, *line.span()))
        first = 0
        for number, word in enumerate(words):
            before = words[number - 1][0] if number > first else ""
            if number + 1 == len(words) or _ends_sentence(before, word[0], words[number + 1][0]):
                spans.append((words[first].start(), word.end()))
                first = number + 1
    return spans


def ends_like_a_sentence(text: str) -> bool:
    return text.rstrip(_CLOSERS).endswith((".", "!", "?"))


def _ends_sentence(before: str, word: str, after: str) -> bool:
    if not ends_like_a_sentence(word):
        return False
    following = after.lstrip(_OPENERS)
    # "iOS" and "eBay" may open a sentence.
    if following.islower() and following[0].isalpha() and not _LIST_NUMBER.fullmatch(after):
        return False
    if not word.rstrip(_CLOSERS).endswith("."):
        return not word.startswith("Yahoo!") or bool(_OPENS_SENTENCES.match(following))
    if _LIST_NUMBER.fullmatch(word) and (before in ("", "and", "or") or before.endswith((":", ";"))):
        return False
    stem = word.lstrip(_OPENERS).rstrip(_CLOSERS).removesuffix(".").removesuffix(",")
    if _LEADING.fullmatch(stem) or (_BEFORE_A_NUMBER.fullmatch(stem) and following[:1].isdigit()):
        return False
    return not _TRAILING.fullmatch(stem) or bool(_OPENS_SENTENCES.match(following))
