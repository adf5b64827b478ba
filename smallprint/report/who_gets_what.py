"""Who gets what: types of data against kinds of recipient, with the sentences behind each cell."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from typing_extensions import TypedDict  # pydantic needs this one before Python 3.12

from smallprint.read import predicates
from smallprint.read.outline import Outline
from smallprint.read.reading import Practice, Statement
from smallprint.read.vocabulary import DENIALS, MARKS, PRACTICES, RECIPIENTS, TYPES
from smallprint.report import wording
from smallprint.report.excerpts import Excerpt, excerpt

# The company itself has what it collects, and a sentence may share data without saying with whom.
COMPANY, UNNAMED = "company", "unnamed"
COLUMNS = {COMPANY: "The company itself", **RECIPIENTS, UNNAMED: "Unnamed third parties"}


class Evidence(Excerpt):
    # What this sentence alone says: "Sold, for advertising. Names Adnimbus."
    note: str


class Cell(TypedDict):
    column: str
    label: str
    is_sold: bool
    # Whether every sentence makes it the user's choice.
    is_by_choice: bool
    # Of all its sentences, as words. Empty where none gives a purpose.
    purposes: str
    names: list[str]
    # The best sentence is first.
    evidence: list[Evidence]


class Denial(TypedDict):
    practice: Practice
    # With its limits: "Says it does not share this with advertisers, with exceptions".
    text: str
    has_limits: bool
    evidence: Excerpt
    # The best sentence that affirms what this one denies.
    conflict: Evidence | None


class Row(TypedDict):
    data_type: str
    label: str
    is_sensitive: bool
    is_vague: bool
    # Only those that have a sentence, in the order of the columns.
    cells: list[Cell]
    denials: list[Denial]


def rows_of(statements: Sequence[Statement], outline: Outline) -> list[Row]:
    """Vague types come last. A type's row also has the sentences about its parts: precise location is location."""
    rows = []
    for name, entry in sorted(TYPES.items(), key=lambda item: item[1].vague):
        own = [each for each in statements if each["data_type"] == name]
        with_parts = [each for each in statements if name in (each["data_type"], TYPES[each["data_type"]].part_of)]
        cells = _cells(list(filter(predicates.is_affirmed, with_parts)), outline)
        denials = _denials([each for each in _one_a_sentence(own) if each["practice"] in DENIALS], statements, outline)
        if cells or denials:
            rows.append(
                Row(
                    data_type=name,
                    label=entry.words,
                    is_sensitive=entry.sensitive,
                    is_vague=entry.vague,
                    cells=cells,
                    denials=denials,
                )
            )
    return rows


def columns_of(statement: Statement) -> list[str]:
    return [COMPANY] if statement["practice"] == "collected" else statement["recipients"] or [UNNAMED]


def column_words(statements: Sequence[Statement]) -> list[str]:
    """Who gets the data in these statements, in the order of the columns, as words inside a sentence."""
    given = {column for each in statements for column in columns_of(each)}
    return [wording.in_sentence(words) for name, words in COLUMNS.items() if name in given]


def limits_of(denial: Statement) -> str:
    """What narrows a denial, as the words that follow it: " with advertisers, with exceptions"."""
    preposition = "to" if denial["practice"] == "not_sold" else "with"
    to_whom = f" {preposition} {wording.listed(column_words([denial]))}" if denial["recipients"] else ""
    why = f" for {wording.purposes_text(denial['purposes'])}" if denial["purposes"] else ""
    exception = next((f", {MARKS[mark]}" for mark in ("open_exception", "qualified") if mark in denial["marks"]), "")
    return to_whom + why + exception


def conflicts_with(denial: Statement, statements: Sequence[Statement]) -> list[Statement]:
    """The statements of other sentences that affirm what the denial denies, within its limits."""
    practices = ("shared", "sold") if denial["practice"] == "denied" else (DENIALS[denial["practice"]],)
    # Not to sell personal information is to sell none of it. Of sharing or collecting, that is rarely meant.
    covers_all = denial["practice"] == "not_sold" and denial["data_type"] == "generic_personal"

    def is_covered(each: Statement) -> bool:
        is_same_data = denial["data_type"] in (each["data_type"], TYPES[each["data_type"]].part_of)
        return (
            each["practice"] in practices
            and (is_same_data or (covers_all and predicates.is_personal(each)))
            and (not denial["recipients"] or not set(denial["recipients"]).isdisjoint(each["recipients"]))
            and (not denial["purposes"] or not set(denial["purposes"]).isdisjoint(each["purposes"]))
            and not (denial["qualified"] and "by_choice" in each["marks"])
            and (each["segment"], each["start"]) != (denial["segment"], denial["start"])
        )

    return [] if denial["data_type"] == "other" else list(filter(is_covered, statements))


def _excerpt(statement: Statement, outline: Outline) -> Excerpt:
    return excerpt(outline.at(statement), statement["spans"], points_back=not statement["spans"])


def _cells(statements: Sequence[Statement], outline: Outline) -> list[Cell]:
    by_column = defaultdict(list)
    for statement in statements:
        for column in columns_of(statement):
            by_column[column].append(statement)
    return [
        Cell(
            column=column,
            label=label,
            is_sold=any(each["practice"] == "sold" for each in found),
            is_by_choice=all("by_choice" in each["marks"] for each in found),
            purposes=wording.purposes_text(purpose for each in found for purpose in each["purposes"]),
            names=list(dict.fromkeys(name for each in found for name in each["names"])),
            evidence=[quote for _, quote in _quoted_once(_best_first(_one_a_sentence(found)), outline)],
        )
        for column, label in COLUMNS.items()
        if (found := by_column[column])
    ]


def _one_a_sentence(statements: Sequence[Statement]) -> list[Statement]:
    """A sentence that says the same of a type and of its part is quoted once."""
    merged: dict[tuple[int, int, str], Statement] = {}
    for each in statements:
        key = (each["segment"], each["start"], each["practice"])
        first: Any = merged.setdefault(key, each.copy())
        for field in ("spans", "recipients", "purposes", "names"):
            first[field] = [*first[field], *(item for item in each[field] if item not in first[field])]
    return list(merged.values())


def _quoted_once(statements: Sequence[Statement], outline: Outline) -> list[tuple[Statement, Evidence]]:
    """A policy may repeat a sentence for each region. A copy is quoted only if it is introduced or read differently."""
    first: dict[tuple[str, str, str], tuple[Statement, Evidence]] = {}
    for each in statements:
        quote = _evidence(each, outline)
        first.setdefault((quote["lead"], quote["text"], quote["note"]), (each, quote))
    return list(first.values())


def _best_first(statements: Sequence[Statement]) -> list[Statement]:
    def rank(each: Statement) -> tuple[bool, bool, bool, float]:
        return each["practice"] == "sold", bool(each["spans"]), bool(each["purposes"]), predicates.merit(each)

    return sorted(statements, key=rank, reverse=True)


def _evidence(statement: Statement, outline: Outline) -> Evidence:
    purposes = wording.purposes_text(statement["purposes"])
    parts = [PRACTICES[statement["practice"]] + (f" for {purposes}" if purposes else "")]
    note = ", ".join(parts + [MARKS[mark] for mark in statement["marks"]]) + "."
    names = f" Names {wording.listed(statement['names']).rstrip('.')}." if statement["names"] else ""
    return Evidence(**_excerpt(statement, outline), note=note + names)


def _denials(denials: Sequence[Statement], statements: Sequence[Statement], outline: Outline) -> list[Denial]:
    """Those that say the same stand together, and share their conflict."""
    alike = defaultdict(list)
    for each in denials:
        alike[f"{PRACTICES[each['practice']]} this{limits_of(each)}"].append(each)
    shown = []
    for text, group in alike.items():
        best = predicates.best_of(conflicts_with(group[0], statements))
        conflict, has_limits = _evidence(best, outline) if best else None, bool(limits_of(group[0]))
        shown += [
            Denial(
                practice=each["practice"],
                text=text,
                has_limits=has_limits,
                evidence=_excerpt(each, outline),
                conflict=conflict,
            )
            for each, _ in _quoted_once(group, outline)
        ]
    return shown
