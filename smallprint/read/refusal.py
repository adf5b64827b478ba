"""Refusing a document by what the model found in it, since silence about data would earn it a good grade.

The findings say how much of a document is about data, and about which. Its words only say what it calls itself, whom
it speaks to, and whether it asks for a click.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from smallprint.read.assembly import UnitFindings
from smallprint.read.documents import Document, NotAPolicy
from smallprint.read.documents.screening import COOKIE_WALL, PRIVACY_TITLE, stand_in_problem
from smallprint.read.vocabulary import VAGUE_TYPES

_SILENT = "this is no privacy policy: it says little or nothing about how personal data is handled"
_TERMS = "this reads like terms of service or a licence, not a privacy policy"

# The share of its words that must be in sentences with a finding, by what a document calls itself.
_LEAST_SHARE_TITLED, _LEAST_SHARE_UNTITLED, _LEAST_SHARE_IN_TERMS = 0.05, 0.35, 0.45
# Sentences with a flow. Terms often have a short section that points to the policy.
_FEWEST_IN_TERMS = 4
_FEW_LINES = 8
_TITLE_LINES, _LONGEST_TITLE_WORDS = 4, 12
_ABOUT_PRIVACY = re.compile(
    r"privacy|data protection|(?:personal|your) (?:data|details|information)"
    r"|(?:data|cookies?) (?:notice|policy|statement)",
    re.I,
)
_TERMS_TITLE = re.compile(r"\b(?:terms|conditions|agreement|licen[cs]e|EULA)\b", re.I)
_NAMES_ITSELF = re.compile(r"\bthis (?:\w+ )?(?:privacy|data protection) (?:policy|statement|notice)", re.I)
_OWN_VOICE = re.compile(r"\b(?:we|our|us|i|you|your|the company|this (?:site|website|app|extension|service))\b", re.I)

_CONSENT_BUTTON = re.compile(
    r"(?:i )?(?:accept|agree|allow|reject|decline|got it)(?: [^\s.]+){0,6}"
    r"|(?:\S+ ){1,4}(?:accept|reject) all[^.]{0,30}",
    re.I,
)
_CONSENT_REQUEST = re.compile(
    r"\b(?:click|select|tap|choos|press)\w* (?:on |to |below to )?\W?(?:i )?(?:accept|agree|allow|consent|ok\b)"
    r"|before you continue|by continuing|cookies to continue|our \d+ (?:\w+ )?partners|access information on a device",
    re.I,
)
# All that a consent wall speaks of, and what only a policy does.
_WALL_TYPES = {"cookies", "ip_and_device_ids", "online_activities", "computer_information", "location"}
_WALL_TYPES |= {"precise_location", "inferences", "generic_personal", "aggregated", "other"}
_POLICY_TOPICS = {"right_of_access", "right_to_delete", "right_to_portability", "right_to_complain", "children"}
# A longer text may be a policy that speaks of consent, or has a banner left in it.
_MOST_WALL_LINES = 25
# Any page may have these.
_COMMON_TOPICS = {"controller_contact", "last_updated"}


class _Line(NamedTuple):
    text: str
    found: UnitFindings

    @property
    def subjects(self) -> set[str]:
        """Its practices and topics."""
        return {flow["practice"] for flow in self.found.flows} | (self.found.topics.keys() - _COMMON_TOPICS)


def require_findings(document: Document, findings: Sequence[UnitFindings]) -> None:
    if problem := _problem(document, findings):
        raise NotAPolicy(f"{document.source}: {problem}")


def _problem(document: Document, findings: Sequence[UnitFindings]) -> str | None:
    lines = [_Line(unit["text"], found) for unit, found in zip(document.units, findings, strict=True)]
    openings = (*re.split(r" [|\u2013-] ", document.title), *(line.text for line in lines[:_TITLE_LINES]))
    titles = [text for text in openings if len(text.split()) <= _LONGEST_TITLE_WORDS and not text.endswith((".", "!"))]
    has_flows = any(found.flows for found in findings)
    if has_flows and _is_consent_wall(lines):
        return COOKIE_WALL
    if _TERMS_TITLE.search(kind := next(filter(_names_a_kind, titles), "")) and not _ABOUT_PRIVACY.search(kind):
        return None if any(map(_is_policy_within_terms, _parts(lines))) else _TERMS
    if any(PRIVACY_TITLE.fullmatch(title) or title.lower() == "privacy" for title in titles):
        is_policy = _share(lines) >= _LEAST_SHARE_TITLED and not _is_stub(lines)
    else:
        names_itself = any(_NAMES_ITSELF.search(line.text) for line in lines)
        is_named = kind or names_itself
        # In a short text, one sentence more or less moves the share too far for it to count.
        least_share = _LEAST_SHARE_TITLED if is_named or len(lines) <= _FEW_LINES else _LEAST_SHARE_UNTITLED
        is_policy = _share(lines) >= least_share and _says_enough(lines, names_itself)
    return None if has_flows and is_policy else stand_in_problem(document) or _SILENT


def _names_a_kind(title: str) -> bool:
    return bool(_ABOUT_PRIVACY.search(title) or _TERMS_TITLE.search(title))


def _share(lines: Sequence[_Line]) -> float:
    """Of the words, those in sentences with a finding."""
    return sum(len(line.text.split()) for line in lines if line.subjects) / sum(
        len(line.text.split()) for line in lines
    )


def _is_stub(lines: Sequence[_Line]) -> bool:
    """All that it says is that some data, which it does not name, is collected or shared."""
    flows = [flow for line in lines for flow in line.found.flows]
    is_vague = all(set(flow["types"]) <= set(VAGUE_TYPES) and not flow["recipients"] for flow in flows)
    said = [line.subjects for line in lines if line.subjects]
    return is_vague and len(said) < 2 and all(subjects <= {"collected", "shared"} for subjects in said)


def _says_enough(lines: Sequence[_Line], names_itself: bool) -> bool:
    """Whether an untitled text is a whole policy, and not a promise beside a form or an article about others."""
    said = [line for line in lines if line.subjects]
    # A policy's long table of cookies or of data has no "we" in it.
    if not names_itself and sum(bool(_OWN_VOICE.search(line.text)) for line in said) < len(said) / 4:
        return False
    # Whoever collects nothing has no more to say.
    flows = (flow for line in said for flow in line.found.flows)
    if any(flow["practice"] == "not_collected" and "generic_personal" in flow["types"] for flow in flows):
        return True
    return len(said) > (1 if len({subject for line in said for subject in line.subjects}) > 1 else 2)


def _parts(lines: Sequence[_Line]) -> Iterator[Sequence[_Line]]:
    """The whole, and what stands under each title of a privacy policy until terms are named again."""
    yield lines
    titles = [
        number
        for number, line in enumerate(lines)
        if len(line.text.split()) <= _LONGEST_TITLE_WORDS
        and (PRIVACY_TITLE.fullmatch(line.text) or (_TERMS_TITLE.search(line.text) and not line.text.endswith(".")))
    ]
    for start, end in pairwise([*titles, len(lines)]):
        if PRIVACY_TITLE.fullmatch(lines[start].text):
            yield lines[start:end]


def _is_policy_within_terms(lines: Sequence[_Line]) -> bool:
    return _share(lines) >= _LEAST_SHARE_IN_TERMS and sum(bool(line.found.flows) for line in lines) >= _FEWEST_IN_TERMS


def _is_consent_wall(lines: Sequence[_Line]) -> bool:
    """It asks for consent, and has next to nothing to say about anything but tracking."""
    types = [name for line in lines for flow in line.found.flows for name in flow["types"]]
    topics = _POLICY_TOPICS.intersection(topic for line in lines for topic in line.found.topics)
    if sum(name in _WALL_TYPES for name in types) < 0.75 * len(types) or len(topics) > 1:
        return False
    has_button = any(_CONSENT_BUTTON.fullmatch(line.text) for line in lines)
    is_titled = any(PRIVACY_TITLE.match(line.text) and not line.text.endswith(".") for line in lines[:2])
    if len(lines) > _MOST_WALL_LINES:
        return has_button and not is_titled
    return has_button or (not is_titled and any(_CONSENT_REQUEST.search(line.text) for line in lines))
