"""Several data sets in one run. The first gives the labels and the held-out rows, and the others add training rows.

So a run with added data is tested on the same rows as one without, and a model's labels are never validated on.
"""

import logging
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from data_prep.corpora import CORPORA
from data_prep.errors import InputError
from data_prep.prepare import AUTO, Prepared, require_data_set, task_for, training_rows
from data_prep.rows import Row
from data_prep.split import SplitBy
from data_prep.teacher_labels import TeacherManifest, require_unseen

# Texts are compared by runs of this many words, so a held-out text is found however it was cut into rows.
_NGRAM_WORDS = 8
# A policy is a held-out one under another name if this share of its n-grams, and about ten sentences' worth, are there.
_SHARE_OF_POLICY, _MIN_NGRAMS = 0.2, 200

log = logging.getLogger(__name__)


def add_training_data(
    data: Prepared, sources: Sequence[str], task: str, by: SplitBy, seed: int, repeats: int = 1
) -> Prepared:
    """`data`, which is from the first of `sources`, with the training rows of the others, each `repeats` times."""
    first, *others = sources
    if not others:
        return data
    labels = task_for(first, task).names
    validated = _annotated_labels(first, task, labels)
    held_out = _HeldOut(data)
    rows, licences = list(data.splits["train"]), [data.licence]
    for source in others:
        require_data_set(source)
        if teacher := TeacherManifest.find(source):
            require_unseen(f"{source} was labelled by {teacher.name}, which", teacher.trained_on, data.splits)
        own = teacher.labels if teacher else _annotated_labels(source, task, labels)
        _compare_labels(source, own, first, labels, validated)
        added, licence = training_rows(source, own, by, seed)
        _require_the_same_form(source, added, first, data.splits["train"])
        rows += [_with_run_labels(row, own, labels) for row in _without_leaks(source, added, first, held_out)] * repeats
        licences.append(licence)
    return replace(data, splits=data.splits | {"train": rows}, licence=" ".join(dict.fromkeys(licences)))


def _with_run_labels(row: Row, own: list[str], labels: list[str]) -> Row:
    """Keeps the run's `labels`. Those that its data set lacks, or its teacher missed, are `not_annotated`."""
    answered = set(own).intersection(row.get("soft_labels", own)).difference(row.get("not_annotated", ()))
    return {
        **row,
        "labels": [label for label in row["labels"] if label in labels],
        "not_annotated": [label for label in labels if label not in answered],
    }


def _annotated_labels(source: str, task: str, labels: Sequence[str]) -> list[str]:
    """A corpus has its own labels. So does a user's file, unless the recipe names the task that it was labelled for."""
    return task_for(source, AUTO if source in CORPORA else task, spelt_as=labels).names


def _compare_labels(source: str, own: list[str], first: str, labels: list[str], validated: list[str]) -> None:
    if set(own).isdisjoint(labels):
        raise InputError(f"{source} has none of the labels of {first}: it has {', '.join(own)}")
    only_here = [label for label in own if label not in validated]
    if wanted := [label for label in only_here if label in labels]:
        raise InputError(f"{first} is validated on, as it comes first, but only {source} has {wanted[0]}: swap them")
    if only_here:
        log.warning(
            "Not learnt, as %s has them and %s, which comes first, does not: %s.", source, first, ", ".join(only_here)
        )
    if missing := [label for label in labels if label not in own]:
        advice = "" if source in CORPORA else " If they are a NO on all of its rows, name the recipe's `task`."
        log.info("%s teaches nothing about labels that it does not have: %s.%s", source, ", ".join(missing), advice)


def _require_the_same_form(source: str, added: list[Row], first: str, rows: list[Row]) -> None:
    if ("lines" in added[0]) != ("lines" in rows[0]):
        raise InputError(f"only one of {first} and {source} is made of units with `flows`: see docs/labelling.md")


class _HeldOut:
    """The validation and test rows, to recognise in other data."""

    def __init__(self, data: Prepared) -> None:
        rows = [*data.splits["validation"], *data.splits["test"]]
        self._ngrams = {ngram for row in rows for ngram in _ngrams(row["text"])}
        # Where the split is by segment, training has the same policies already.
        self._trained_policies = set(map(_policy, data.splits["train"])) | {""}
        self._policies = set(map(_policy, rows)) - self._trained_policies

    def has_policy(self, row: Row) -> bool:
        return _policy(row) in self._policies

    def has_most_of_text(self, row: Row) -> bool:
        ngrams = set(_ngrams(row["text"]))
        return len(ngrams & self._ngrams) > len(ngrams) / 2

    def renamed_policies(self, rows: Sequence[Row]) -> set[str]:
        """Those with much held-out text, such as a test policy's own file or a later version of it."""
        by_policy: dict[str, set[str]] = defaultdict(set)
        for row in rows:
            if _policy(row) not in self._trained_policies:
                by_policy[_policy(row)].update(_ngrams(row["text"]))
        return {
            policy
            for policy, ngrams in by_policy.items()
            if len(ngrams & self._ngrams) >= max(_MIN_NGRAMS, _SHARE_OF_POLICY * len(ngrams))
        }


def _policy(row: Row) -> str:
    return (row["policy_id"] or "").casefold()


def _ngrams(text: str) -> Iterator[str]:
    """A line that is shorter than an n-gram counts as one."""
    for line in text.casefold().splitlines():
        if words := re.findall(r"\w+", line):
            starts = range(max(1, len(words) - _NGRAM_WORDS + 1))
            yield from (" ".join(words[start : start + _NGRAM_WORDS]) for start in starts)


def _without_leaks(source: str, rows: list[Row], first: str, held_out: _HeldOut) -> list[Row]:
    of_other_policies = [row for row in rows if not held_out.has_policy(row)]
    new_texts = [row for row in of_other_policies if not held_out.has_most_of_text(row)]
    renamed = held_out.renamed_policies(of_other_policies)
    kept = [row for row in new_texts if _policy(row) not in renamed]
    leaks = (
        f"{len(rows) - len(of_other_policies):,} have the policy_id, and {len(of_other_policies) - len(new_texts):,} "
        f"the text, of validation or test rows of {first}"
    )
    if others := [row["policy_id"] for row in new_texts if _policy(row) in renamed]:
        leaks += f"; {len(others):,} more are from policies that share much of that text, such as {others[0]}"
    if not kept:
        raise InputError(f"{source} has no rows to train on: {leaks}")
    if len(kept) < len(rows):
        log.warning("%s adds %s of its %s rows to training: %s.", source, f"{len(kept):,}", f"{len(rows):,}", leaks)
    else:
        log.info("%s adds %s rows to training.", source, f"{len(kept):,}")
    return kept
