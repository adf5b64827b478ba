"""Leaving out the terms of service that share a document with a privacy policy."""

import re

from smallprint.read.documents.document import Block
from smallprint.read.documents.wording import (
    PRIVACY_TITLE,
    TERMS_TITLE,
    lower_sentences,
    reads_like_terms,
    states_practice,
)

_FEWEST_PRACTICES = 3
_NAMES_TERMS = re.compile(r"\b(?:terms|conditions of|agreement)\b")
_OWN_PRACTICE = re.compile(r"\bwe (?:\w+ ){0,3}(?:collect|share|sell|rent|disclose|transfer|retain|track)\b")


def without_terms(blocks: list[Block]) -> list[Block]:
    """Terms go only if a titled policy stands apart from them, and what they say about data stays."""
    parts: list[list[Block]] = []
    for block in blocks:
        if not parts or PRIVACY_TITLE.fullmatch(block.text) or TERMS_TITLE.fullmatch(block.text):
            parts.append([])
        parts[-1].append(block)
    if len(parts) < 2:
        return blocks
    sentences = [lower_sentences(block.text for block in part) for part in parts]
    terms = [reads_like_terms(part) and len(_NAMES_TERMS.findall(" ".join(part))) > 1 for part in sentences]
    if not any(
        PRIVACY_TITLE.fullmatch(part[0].text) and not is_terms and sum(map(states_practice, said)) >= _FEWEST_PRACTICES
        for part, said, is_terms in zip(parts, sentences, terms, strict=True)
    ):
        return blocks
    return [
        block
        for part, is_terms in zip(parts, terms, strict=True)
        for block in (_about_data(part) if is_terms else part)
    ]


def _about_data(terms: list[Block]) -> list[Block]:
    kept: list[Block] = []
    in_kept_list = False
    for block in terms:
        said = lower_sentences([block.text])
        if in_kept_list and block.kind not in ("heading", "paragraph"):
            kept.append(block)
        elif any(states_practice(sentence) and _OWN_PRACTICE.search(sentence) for sentence in said):
            kept.append(Block("paragraph", block.text))
            in_kept_list = block.text.endswith(":")
        else:
            in_kept_list = False
    return kept
