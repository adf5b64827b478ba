"""Which sentence of an old version became which of the new one. Formatting, links and order make no difference."""

import re
import sys
from bisect import bisect_left
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Hashable, Iterator, Sequence
from typing import NamedTuple

from smallprint.read.outline import Line
from smallprint.read.versions.words import joined, stems, words_of

_EMPTY_CELL = re.compile(r"(?:^|(?<=\|))\s*(?=\|.*[^\s|])")
# Two sentences are one reworded when they have this share of their words in common; less will do in the same place.
_SIMILAR, _SIMILAR_IN_PLACE = 0.6, 0.35
# A word in more sentences than this does not help to find a sentence's other version.
_COMMON = 60
# Where more sentences than this were edited in one place, some two of them are alike by their fillers alone.
_FEW_EDITS = 4


class Pair(NamedTuple):
    """One side is None for a sentence that was added or removed."""

    old: Line | None
    new: Line | None


class Alignment(NamedTuple):
    # In the new version's order, with a removed sentence where it stood. Splitting or joining sentences is no edit.
    edited: list[Pair]
    # Items and rows whose words are the same, but whose introduction or header is not.
    reintroduced: list[Pair]
    # Those of them that went from one list or table to another, neither of whose introductions was edited.
    moved: list[Pair]


def align(old: Sequence[Line], new: Sequence[Line]) -> Alignment:
    keys = {line: wording_key(line) for line in (*old, *new)}
    old, new = ([line for line in lines if keys[line]] for lines in (old, new))
    kept: dict[Line, Line] = {}
    # A list's item that occurs twice is first sought under the same introduction.
    for identity in (
        lambda line: (keys[line], keys.get(line.lead), joined(words_of(line.section))),
        lambda line: (keys[line], keys.get(line.lead)),
        keys.get,
    ):
        kept |= _equal(_without(old, set(kept)), _without(new, set(kept.values())), identity)
    settled = {*kept, *kept.values()}
    settled |= set(_resplit(_without(old, settled), _without(new, settled), keys))
    # Each sentence's place, as the position in the new version of the last kept sentence before it.
    positions = {line: index for index, line in enumerate(new)}
    places = _places(old, {was: positions[now] for was, now in kept.items()})
    places |= _places(new, {now: positions[now] for now in kept.values()})
    gone, came = _without(old, settled), _without(new, settled)
    reworded = _reworded(gone, came, places)
    removed = [Pair(line, None) for line in _without(gone, set(reworded.values()))]
    edited = [*removed, *(Pair(reworded.get(line), line) for line in came)]
    changed = {line for pair in edited for line in pair if line}
    reintroduced = [Pair(was, now) for was, now in kept.items() if _is_reintroduced(was, now, changed, kept)]
    moved = [Pair(was, now) for was, now in kept.items() if _has_moved(was, now, kept) and now.lead not in changed]
    return Alignment(sorted(edited, key=lambda pair: places[pair.new or pair.old]), reintroduced, moved)


def _is_reintroduced(was: Line, now: Line, changed: set[Line], kept: dict[Line, Line]) -> bool:
    if was.lead in changed or now.lead in changed:
        return True
    if was.lead is None or now.lead is None or was.lead not in kept:
        return False
    return _has_moved(was, now, kept) or _is_reintroduced(was.lead, now.lead, changed, kept)


def _has_moved(was: Line, now: Line, kept: dict[Line, Line]) -> bool:
    """To another list. A lead can also change because a heading became a paragraph, which is formatting."""
    if was.lead is None or now.lead is None or was.lead not in kept:
        return False
    is_formatted_alike = kept[was.lead].kind == was.lead.kind and was.kind == now.kind
    return is_formatted_alike and wording_key(was.lead) != wording_key(now.lead)


def wording_key(line: Line) -> str:
    """A tick that moves to another column changes a row, so an empty cell counts as a word."""
    return joined(words_of(_EMPTY_CELL.sub(" □ ", line.text) if line.kind == "row" else line.text))


def _without(lines: Sequence[Line], taken: set[Line]) -> list[Line]:
    return [line for line in lines if line not in taken]


def _equal(old: Sequence[Line], new: Sequence[Line], identity: Callable[[Line], Hashable]) -> dict[Line, Line]:
    waiting: dict[Hashable, deque[Line]] = defaultdict(deque)
    for line in new:
        waiting[identity(line)].append(line)
    return {line: waiting[identity(line)].popleft() for line in old if waiting[identity(line)]}


def _resplit(old: Sequence[Line], new: Sequence[Line], keys: dict[Line, str]) -> Iterator[Line]:
    """Runs of sentences that have the same words, cut at other places: a paragraph that became a list."""
    by_key = defaultdict(list)
    for index, line in enumerate(new):
        by_key[keys[line]].append(index)
    in_order = sorted(by_key)
    taken: set[Line] = set()
    for first, key in enumerate(keys[line] for line in old):
        # A run opens with a sentence that is the start of this one, or that starts with this one.
        shorter = (key[:length] for length in range(1, len(key)) if key[:length] in by_key)
        longer = in_order[bisect_left(in_order, key) : bisect_left(in_order, key + chr(sys.maxunicode))]
        for start in (index for other in (*shorter, *longer) for index in by_key[other]):
            run = _same_run(old, first, new, start, keys)
            if run and taken.isdisjoint(run):
                taken.update(run)
                yield from run
                break


def _same_run(old: Sequence[Line], first: int, new: Sequence[Line], start: int, keys: dict[Line, str]) -> list[Line]:
    last, end = first + 1, start + 1
    was, now = keys[old[first]], keys[new[start]]
    while was != now:
        if now.startswith(was) and last < len(old):
            was, last = was + keys[old[last]], last + 1
        elif was.startswith(now) and end < len(new):
            now, end = now + keys[new[end]], end + 1
        else:
            return []
    return [*old[first:last], *new[start:end]]


def _places(lines: Sequence[Line], anchors: dict[Line, int]) -> dict[Line | None, int]:
    places: dict[Line | None, int] = {}
    place = -1
    for line in lines:
        place = places[line] = anchors.get(line, place)
    return places


def _reworded(old: Sequence[Line], new: Sequence[Line], places: dict[Line | None, int]) -> dict[Line, Line]:
    """Each new sentence's old version. The most alike are paired first."""
    vocabularies = {line: {word.folded for word in words_of(line.text)} for line in (*old, *new)}
    edits_at = Counter(places[line] for line in (*old, *new))
    having = defaultdict(list)
    for line in old:
        for word in sorted(vocabularies[line]):
            having[word].append(line)
    candidates = []
    for now in new:
        shared = Counter(
            was for word in sorted(vocabularies[now]) if len(having[word]) <= _COMMON for was in having[word]
        )
        for was, _ in shared.most_common(10):
            likeness = _overlap(vocabularies[was], vocabularies[now])
            is_in_place = places[was] == places[now] and (
                edits_at[places[now]] <= _FEW_EDITS
                or _overlap(stems(words_of(was.text)), stems(words_of(now.text))) >= _SIMILAR_IN_PLACE
            )
            if likeness >= (_SIMILAR_IN_PLACE if is_in_place else _SIMILAR):
                candidates.append((likeness + 0.1 * is_in_place, was, now))
    reworded: dict[Line, Line] = {}
    taken = set()
    for _, was, now in sorted(candidates, key=lambda each: -each[0]):
        if now not in reworded and was not in taken:
            reworded[now] = was
            taken.add(was)
    return reworded


def _overlap(ours: set[str], theirs: set[str]) -> float:
    """Dice's coefficient."""
    return 2 * len(ours & theirs) / max(1, len(ours) + len(theirs))
