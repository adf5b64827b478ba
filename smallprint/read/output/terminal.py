"""A reading, or the changes between two, for a terminal."""

from textwrap import shorten

from rich.console import Console
from rich.padding import Padding
from rich.table import Table

from finetune.console import plain
from smallprint.read.changes import Changes
from smallprint.read.output import wording
from smallprint.read.reading import Reading
from smallprint.read.tosdr import Crowd
from smallprint.read.vocabulary import DATA_TYPES, PRACTICES, QUESTIONS

_QUOTE_CHARACTERS, _CITED, _CROWD_POINTS = 220, 6, 8


def print_reading(reading: Reading, crowd: Crowd | None, console: Console) -> None:
    console.rule(plain(reading["source"], "bold"), align="left")
    if crowd:
        _print_crowd(crowd, console)
    console.print(plain(f"Grade {reading['grade']}", "bold reverse"), plain(f" {wording.grade_text(reading)}"))
    if silence := wording.silence(reading):
        console.print(plain(silence))
    console.print()
    answers = Table.grid(padding=(0, 2))
    for name, question in QUESTIONS.items():
        answer = reading["answers"][name]
        answers.add_row(question, plain(wording.answer_text(answer), "bold"), plain(_cited(answer["evidence"]), "dim"))
    console.print(answers)

    table = wording.by_type(reading)
    for practice, heading in PRACTICES.items():
        found = {name: row[practice] for name, row in table.items() if row[practice]}
        if found or practice in ("collected", "shared"):
            console.print()
            console.print(plain(heading if found else f"{heading}: nothing found", "bold"))
        for name, statements in found.items():
            console.print(plain(f"  {DATA_TYPES[name]}, {wording.note(statements, practice)}".removesuffix(", ")))
            _print_quote(f"§{statements[0]['segment']}", wording.quote(reading, statements[0]), console)
    console.print()
    if others := sorted({label for segment in reading["segments"] for label in segment["labels"]}):
        console.print(plain("Your model's labels", "bold"))
        for label in others:
            segments = [number for number, segment in enumerate(reading["segments"]) if label in segment["labels"]]
            console.print(plain(f"  {label}  {_cited(segments)}"))
    scores = ", ".join(f"{name} {dict(reading['readability'])[key]:.1f}" for key, name in wording.READABILITY.items())
    console.print(plain(f"{wording.reading_time(reading)}. {scores}."))
    console.print(plain(wording.CAVEAT, "dim"))


def print_changes(changes: Changes, console: Console) -> None:
    old, new = changes["old_grade"], changes["new_grade"]
    console.print(plain(f"Grade {old} → {new}" if old != new else f"Grade {new}, as before", "bold"))
    for answer in changes["answers"]:
        console.print(plain(f"{QUESTIONS[answer['question']]}: {answer['old']} → {answer['new']}"))
    for change in changes["practices"]:
        details = [
            f"{verb} {wording.purposes_text(purposes)}"
            for verb, purposes in (("now for", change["purposes_added"]), ("was for", change["purposes_removed"]))
            if purposes
        ]
        if change["now_qualified"] is not None:
            details.append("now with limits or exceptions" if change["now_qualified"] else "now without exceptions")
        heading = f"{change['change'].capitalize()}: {PRACTICES[change['practice']]}: {DATA_TYPES[change['data_type']]}"
        console.print()
        console.print(plain(heading, "bold") + plain("".join(f"; {detail}" for detail in details)))
        for mark, quotes in (("-", change["old"]), ("+", change["new"])):
            for quote in quotes:
                _print_quote(mark, quote, console)
    if not (changes["answers"] or changes["practices"]):
        console.print("No change of practice was found.")
    console.print(f"\nSegments: {changes['segments_added']} new or reworded, {changes['segments_removed']} gone.")


def _print_crowd(crowd: Crowd, console: Console) -> None:
    if rating := crowd.get("rating"):
        extent = "" if rating["comprehensive"] else " (not fully reviewed)"
        console.print(plain(f"ToS;DR on {rating['name']}: grade {rating['grade'] or 'not given'}{extent}", "bold"))
        for point in rating["points"][:_CROWD_POINTS]:
            console.print(plain(f"  {point['classification']}: {point['title']}"))
        console.print(plain(f"{rating['credit']} All {len(rating['points'])} points: {rating['url']}", "dim"))
    else:
        console.print(plain(crowd["message"]))
    console.print()


def _print_quote(mark: str, quote: str, console: Console) -> None:
    console.print(Padding(plain(f"{mark} {shorten(quote, _QUOTE_CHARACTERS, placeholder=' …')}", "dim"), (0, 0, 0, 4)))


def _cited(segments: list[int]) -> str:
    return " ".join([*(f"§{number}" for number in segments[:_CITED]), *["…"] * (len(segments) > _CITED)])
