"""Leaving out the terms of service that share a document with a privacy policy.

Words only tell the subject of a passage here. What it says about data is for the model to find.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from smallprint.read.documents.document import Block, Content
from smallprint.read.documents.screening import PRIVACY_TITLE
from smallprint.read.sentences import sentence_spans

_NOTE = "The terms of service beside this policy were left out, except where they speak of personal data."

_TERMS_TITLE = re.compile(
    r"(?:\S+ ){0,4}\S{0,6}?(?:(?:terms|conditions) of (?:use|service|sale)|terms (?:and|&) conditions(?: of use)?"
    r"|(?:user|licen[cs]e|visitor) agreement)\W*",
    re.I,
)
_ABOUT_THE_CONTRACT = re.compile(
    r"\b(?:warrant(?:y|ies)|liab(?:le|ility)|indemnif|infring|arbitrat|intellectual property|licen[sc]e|copyright"
    r"|trademark|damages|waive|you agree|you (?:may|shall|must) not|these terms|this agreement|governed by|terminat)",
    re.I,
)
_ABOUT_PERSONAL_DATA = re.compile(
    r"\b(?:personal(?:ly)? (?:[\w-]+ )?(?:information|data|details)|(?:information|data) about you"
    r"|(?:your|users?\W?s?|customers?\W?s?) (?:[\w-]+ )?(?:information|data|details|(?:geo)?location|address|history)"
    r"|(?:shar(?:e|es|ing)|disclos(?:e|es|ing)|sell(?:s|ing)?) (?:\S+ ){0,4}(?:information|data)"
    r"|(?:information|data) (?:\S+ ){0,4}(?:shared|disclosed|sold)|cookies?|IP address|device identifiers?"
    r"|data brokers?|collect(?:s|ed)|we (?:\w+ ){0,3}(?:collect|share|sell|rent|disclose|retain|track))\b",
    re.I,
)
_FEWEST_ABOUT_DATA = 3
# A policy's own last lines often have a "you agree" and a notice of copyright.
_FEWEST_CLAUSES_TITLED, _FEWEST_CLAUSES_UNTITLED = 3, 10


def without_terms(content: Content) -> Content:
    """Terms go only if a policy stands apart from them under its own title."""
    parts = _titled_parts(content.blocks)
    if len(parts) < 2:
        return content
    sentences = list(map(_sentences, parts))
    are_terms = list(map(reads_like_terms, sentences))
    has_policy = any(
        PRIVACY_TITLE.fullmatch(part[0].text) and not is_terms and _count_about_data(said) >= _FEWEST_ABOUT_DATA
        for part, said, is_terms in zip(parts, sentences, are_terms, strict=True)
    )
    if not has_policy or not any(are_terms):
        return content
    kept = (_about_data(part) if is_terms else part for part, is_terms in zip(parts, are_terms, strict=True))
    return replace(content, blocks=[block for part in kept for block in part], notes=[*content.notes, _NOTE])


def reads_like_terms(sentences: Sequence[str]) -> bool:
    clauses = sum(bool(_ABOUT_THE_CONTRACT.search(sentence)) for sentence in sentences)
    fewest = _FEWEST_CLAUSES_TITLED if any(map(_TERMS_TITLE.fullmatch, sentences[:2])) else _FEWEST_CLAUSES_UNTITLED
    return clauses >= max(fewest, len(sentences) / 10, 1.5 * _count_about_data(sentences))


def _count_about_data(sentences: Iterable[str]) -> int:
    return sum(bool(_ABOUT_PERSONAL_DATA.search(each)) and not _ABOUT_THE_CONTRACT.search(each) for each in sentences)


def _titled_parts(blocks: Iterable[Block]) -> list[list[Block]]:
    parts: list[list[Block]] = []
    for block in blocks:
        if not parts or PRIVACY_TITLE.fullmatch(block.text) or _TERMS_TITLE.fullmatch(block.text):
            parts.append([])
        parts[-1].append(block)
    return parts


def _about_data(terms: Iterable[Block]) -> Iterator[Block]:
    """Paragraphs about personal data with their lists, and of a clause of the contract only such sentences."""
    in_kept_list = False
    for block in terms:
        if in_kept_list and block.kind not in ("heading", "paragraph"):
            yield block
            continue
        pieces = _sentences([block]) if _ABOUT_THE_CONTRACT.search(block.text) else [block.text]
        if text := " ".join(filter(_ABOUT_PERSONAL_DATA.search, pieces)):
            yield Block("paragraph", text)
        in_kept_list = text.endswith(":")


def _sentences(blocks: Iterable[Block]) -> list[str]:
    return [block.text[start:end] for block in blocks for start, end in sentence_spans(block.text)]
