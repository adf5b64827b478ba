"""Refusing a document by what the model found in it, since silence about data would earn it a good grade.

The findings decide most documents alone. Where they are few, or all about tracking, it also counts what the document
calls itself and whom it speaks to.
"""

import re
from collections.abc import Sequence
from itertools import takewhile
from typing import NamedTuple

from smallprint.read.assembly import UnitFindings
from smallprint.read.documents import Document, NotAPolicy
from smallprint.read.documents.screening import COOKIE_WALL, stand_in_problem
from smallprint.read.documents.terms_of_service import reads_like_terms
from smallprint.read.sentences import ends_like_a_sentence
from smallprint.read.vocabulary import VAGUE_TYPES

_SILENT = "this is no privacy policy: it says little or nothing about how personal data is handled"
_TERMS = "this reads like terms of service or a licence, not a privacy policy"

# The share of words that are in sentences with a finding is about 0.6 in a policy, and about 0.1 in terms of service.
_LEAST_SHARE, _LEAST_SHARE_IF_NAMED = 0.3, 0.05
# A policy within a longer text is a stretch of lines of which most have a finding.
_STRETCH_LINES, _FEWEST_FOUND_IN_STRETCH = 25, 15
# In a short text, one sentence more or less moves the share too far for it to count.
_FEW_LINES = 8
# Any page may have these.
_COMMON_TOPICS = {"controller_contact", "last_updated"}

_TITLE_LINES, _MOST_RUN_IN_TITLE_WORDS = 4, 3
_POLICY_TITLE = re.compile(
    r"(?:(?:\S+ ){0,5}\S{0,6}?(?:privacy|data|data protection|cookies?)(?:(?:,|,? and|,? &) \w+){0,3}"
    r" (?:polic(?:y|ies)|statement|notice|practices)|privacy(?: (?:and|&) \w+)?)"
    r"(?:\W*|(?: for| of| at| ?[|(:\u2013-]).{0,80}[^.])",
    re.I,
)
_NAMES_ITSELF = re.compile(r"\bthis (?:\w+ )?(?:privacy|data protection) (?:policy|statement|notice)", re.I)
_OWN_VOICE = re.compile(r"\b(?:we|our|us|i|you|your|the company|this (?:site|website|app|extension|service))\b", re.I)

# All that a consent wall speaks of.
_WALL_TYPES = {"cookies", "ip_and_device_ids", "online_activities", "computer_information", "location"}
_WALL_TYPES |= {"precise_location", "inferences", "generic_personal", "aggregated", "other"}
_WALL_TOPICS = _COMMON_TOPICS | {"right_to_object", "right_to_opt_out", "honours_signals", "ignores_signals"}
_WALL_TOPICS |= {"legal_basis", "transfer_abroad"}
_LEAST_WALL_TYPES = 0.75
_CONSENT_BUTTON = re.compile(
    r"(?:(?:i )?(?:accept|agree|reject|decline|got it)|(?:\S+ ){0,4}(?:accept|allow|reject) all)(?: [^\s.]+){0,6}", re.I
)
# A longer text with a button may be a policy that has a banner left in it.
_MOST_WALL_LINES = 25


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
    texts = [unit["text"] for unit in document.units]
    # Headings alone are left of a policy whose sections a script fills in.
    lines = [
        _Line(unit["text"], UnitFindings() if _is_bare_heading(unit["text"], unit["kind"]) else found)
        for unit, found in zip(document.units, findings, strict=True)
    ]
    is_about_data = _is_mostly_about_data(lines)
    if not is_about_data and reads_like_terms(texts):
        return _TERMS
    # After the first flow, these words are a link to the policy.
    is_headed = any(_is_title(line.text) for line in takewhile(_has_no_flow, lines[:_TITLE_LINES]))
    names_itself = any(map(_NAMES_ITSELF.search, texts))
    if _is_consent_wall(lines, is_headed or names_itself):
        return COOKIE_WALL
    # The page's title counts for less than a heading, since it stays when the policy fails to load.
    is_named = is_headed or names_itself or "privacy" in document.title.lower()
    is_about_data |= (is_named or len(lines) <= _FEW_LINES) and _says_a_little(lines)
    is_policy = is_about_data and not _is_stub(lines) and (is_headed or _says_enough(lines, names_itself))
    return None if is_policy else stand_in_problem(document) or _SILENT


def _is_title(text: str) -> bool:
    """A title that runs into its first line has a full stop too, but is shorter than a sentence about the policy."""
    is_sentence = ends_like_a_sentence(text) and len(text.split()) > _MOST_RUN_IN_TITLE_WORDS
    return bool(_POLICY_TITLE.fullmatch(text)) and not is_sentence


def _has_no_flow(line: _Line) -> bool:
    return not line.found.flows


def _is_bare_heading(text: str, kind: str) -> bool:
    """A sentence in bold or in capitals is taken for a heading too."""
    return kind == "heading" and not ends_like_a_sentence(text)


def _share(lines: Sequence[_Line]) -> float:
    """Of the words, those in sentences with a finding."""
    return sum(len(line.text.split()) for line in lines if line.subjects) / sum(
        len(line.text.split()) for line in lines
    )


def _is_mostly_about_data(lines: Sequence[_Line]) -> bool:
    """As a whole, or in one long stretch."""
    has_finding = [bool(line.subjects) for line in lines]
    stretches = (has_finding[start : start + _STRETCH_LINES] for start in range(len(lines)))
    return _share(lines) >= _LEAST_SHARE or any(sum(each) >= _FEWEST_FOUND_IN_STRETCH for each in stretches)


def _says_a_little(lines: Sequence[_Line]) -> bool:
    """In a whole sentence, since a form's labels and a menu's entries name data too."""
    has_sentence = any(line.found.flows and line.text.count(" ") > 3 for line in lines)
    return has_sentence and _share(lines) >= _LEAST_SHARE_IF_NAMED


def _is_stub(lines: Sequence[_Line]) -> bool:
    """It has no flow, or all that it says is that some data, which it does not name, is collected or shared."""
    flows = [flow for line in lines for flow in line.found.flows]
    is_vague = all(set(flow["types"]) <= set(VAGUE_TYPES) and not flow["recipients"] for flow in flows)
    said = [line.subjects for line in lines if line.subjects]
    return not flows or (is_vague and len(said) < 2 and said[0] <= {"collected", "shared"})


def _says_enough(lines: Sequence[_Line], names_itself: bool) -> bool:
    """Whether a text with no heading is a whole policy, and not a promise beside a form or an article about others."""
    said = [line for line in lines if line.subjects]
    # A policy's long table or list of data has no "we" in it.
    sentences = [line.text for line in said if ends_like_a_sentence(line.text)] or [line.text for line in said]
    if not names_itself and sum(bool(_OWN_VOICE.search(text)) for text in sentences) < len(sentences) / 4:
        return False
    flows = [flow for line in said for flow in line.found.flows]
    # Whoever collects nothing has no more to say.
    if any(flow["practice"] == "not_collected" and "generic_personal" in flow["types"] for flow in flows):
        return True
    subjects = {subject for line in said for subject in line.subjects}
    handles_data = not subjects.isdisjoint({"collected", "shared", "sold"})
    return len(said) >= (2 if handles_data and len(subjects) > 1 else 3)


def _is_consent_wall(lines: Sequence[_Line], calls_itself_a_policy: bool) -> bool:
    """It has next to nothing to say about anything but tracking, as a short policy about cookies may have too."""
    flows = [flow for line in lines for flow in line.found.flows]
    types = [name for flow in flows for name in flow["types"]]
    other_topics = {topic for line in lines for topic in line.found.topics} - _WALL_TOPICS
    # Nor does a wall speak of a sale of the company.
    other_topics |= {"merger" for flow in flows if "acquirers" in flow["recipients"]}
    if sum(name in _WALL_TYPES for name in types) < _LEAST_WALL_TYPES * len(types) or len(other_topics) > 1:
        return False
    if flows and len(lines) <= _MOST_WALL_LINES and any(_CONSENT_BUTTON.fullmatch(line.text) for line in lines):
        return True
    # A banner of a few lines has no room for a promise, a sale or another topic. A long panel of choices has.
    practices = {flow["practice"] for flow in flows}
    if len(lines) <= _FEW_LINES and (other_topics or practices & {"sold", "not_sold", "not_shared"}):
        return False
    uses_cookies = any("cookies" in flow["types"] and flow["practice"] != "not_collected" for flow in flows)
    return uses_cookies and not calls_itself_a_policy
