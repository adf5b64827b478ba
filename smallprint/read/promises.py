"""Promises that others get nothing, in freer words than `negation` knows: "advertisers never learn your age".

A clause counts if it has a negation, someone outside, a verb of getting or watching, and something to get.
"""

import re
from collections.abc import Iterator

from smallprint.read.lexicon import types_in
from smallprint.read.negation import GIVING, SHARING, clause_spans, words

_REFUSING = words(
    r"not|no|never|nobody|none|neither|nothing|nowhere|cannot|\w+n['\u2019]t|prohibit\w*|forbid\w*|ban(?:s|ned)?|withh[eo]ld"
)
_OUTSIDERS = words(
    r"third[ -]part\w+\b(?! (?:web)?sites)|advertisers?|ad networks?|data brokers?|partners?|vendors?|anyone|anybody|"
    r"(?:other|outside|external|another|analytics|advertising) (?:compan|organi|part|firm|business|service|provider)\w*"
)
_REACHING = words(
    rf"{SHARING}|{GIVING}|tells?|told|learns?|sees?|seen|knows?|receives?|gets?|observe[sd]?|monitor\w*|watch\w*|follows?|"
    r"track(?:s|ed|ing)?|collect\w*|plac(?:e|es|ing)|sets?|install\w*|engages?|find|allow\w*|permit\w*|ban(?:s|ned)?|withh[eo]ld"
)
_TRACKERS = words(
    r"trackers?|(?:advertising|analytics)(?: or \w+)? (?:code|scripts?|tools?|vendors?|services?|tags?)|"
    r"session (?:replay|recording)"
)
_TRACKING = words(r"track(?:s|ed|ing)?|cookies?|pixels?|beacons?")
_A_VISIT = words(r"(?:your|a) visit|you were here|what you (?:look(?:ed)? at|do|did)|your use of|visitor information")
_KEPT_IN = words(
    r"(?:goes|go) (?:nowhere else|no further)|(?:by|to) (?:no one|nobody)|(?:known|visible|available) only to us|"
    r"no (?:\w+ ){1,3}leaves|only cookies (?:\w+ ){0,4}are our own"
)
_NO_PROMISE = words(
    r"if|whether|when|control|responsib\w+|liable|opt\w*|choose|block\w*|disabl\w+|refuse|cover\w*|appl(?:y|ies)|"
    r"limited|guarantee|respond|signals?|identif(?:y|ies|iable)|purposes?|else than|(?:more|longer) than|secure|need|"
    r"^(?:do not|don.t|never)|do not sell my|governed|subject to|which are|"
    r"should|please|not only|not (?:\w+ )?use|access to|non-\w+|aggregat\w+|anonym\w+|you (?:may|must|can|do|agree)"
)
_SET_ASIDE = re.compile(r"\([^)]*\)")


def free_promises(sentence: str) -> Iterator[tuple[int, int, list[str]]]:
    """The start and end of each such clause, and the types of data that it keeps from others."""
    if _NO_PROMISE.search(sentence):
        return
    for start, end in clause_spans(sentence):
        clause = _SET_ASIDE.sub("", sentence[start:end])
        refusal = _REFUSING.search(clause)
        is_refused = refusal and _REACHING.search(clause)
        no_trackers = refusal and is_refused and _TRACKERS.search(clause, refusal.start())
        if no_trackers or _KEPT_IN.search(clause) or (is_refused and _OUTSIDERS.search(clause)):
            types = types_in(clause) + ["online_activities"] * bool(_A_VISIT.search(clause))
            if types := list(dict.fromkeys(types + ["cookies"] * bool(no_trackers or _TRACKING.search(clause)))):
                yield start, end, types
