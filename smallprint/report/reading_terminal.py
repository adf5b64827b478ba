"""A reading for a terminal: a summary that fits one screen, and the rest on request."""

from itertools import groupby
from typing import TYPE_CHECKING

from rich.console import Console

from finetune.display.terminal import TONES, indented, plain
from smallprint.read.answers import answer_text
from smallprint.read.reading import Reading
from smallprint.read.vocabulary import PRIVEE_QUESTIONS
from smallprint.report import checklist, wording
from smallprint.report.excerpts import Excerpt
from smallprint.report.terminal_summary import summary_lines
from smallprint.report.view import View, view

if TYPE_CHECKING:
    from smallprint.web.tosdr import TosdrResult

# The source, the grade, the hint and the shell's next prompt.
_OTHER_LINES = 4
_TOSDR_LINES = 2


def print_reading(
    reading: Reading, tosdr_result: "TosdrResult | None", console: Console, everything: bool = False
) -> None:
    shown = view(reading)
    console.rule(plain(reading["source"], "bold"), align="left")
    notes = shown["notes"]
    if len(notes) > 1 and not everything:
        notes = [f"{len(notes)} parts could not be read: see --all."]
    for note in notes:
        console.print(plain(note, "yellow"))
    console.print(plain(f"Grade {shown['grade']}", "bold reverse") + plain(f" {shown['verdict']}", "bold"))
    if everything:
        _print_everything(shown, reading, console)
    else:
        room = console.height - _OTHER_LINES - len(notes) - (_TOSDR_LINES if tosdr_result else 0)
        for line in summary_lines(shown, console.width, room):
            console.print(line, no_wrap=True, overflow="ellipsis")
    _print_own_labels(reading, console)
    if tosdr_result:
        _print_tosdr_result(tosdr_result, console, everything)
    hint = "A model read this, and makes mistakes. Use --all for every sentence."
    console.print(plain(shown["caveat"] if everything else hint, "dim"))


def _print_everything(shown: View, reading: Reading, console: Console) -> None:
    for reason in shown["reasons"]:
        console.print(indented(plain(reason["text"])))
        _print_quote(reason["evidence"], console)
    for each in shown["questions"]:
        console.print()
        console.print(plain(f"{each['question']} ") + plain(each["answer"], TONES[each["tone"]]))
        if each["detail"]:
            console.print(indented(plain(each["detail"])))
        if each["evidence"]:
            _print_quote(each["evidence"], console)
    for row in shown["rows"]:
        console.print()
        console.print(plain(row["label"], "bold"))
        for cell in row["cells"]:
            console.print(indented(plain(cell["label"])))
            for evidence in cell["evidence"]:
                _print_quote(evidence, console, evidence["note"])
        for (text, conflict), denials in groupby(row["denials"], lambda each: (each["text"], each["conflict"])):
            console.print(indented(plain(text)))
            for denial in denials:
                _print_quote(denial["evidence"], console)
            if conflict:
                _print_quote(conflict, console, wording.CONFLICT)
    _print_checklist(shown, console)
    console.print()
    console.print(plain(f"Privee's six questions: grade {reading['privee']['grade']}, of A to C", "bold"))
    for name, question in PRIVEE_QUESTIONS.items():
        console.print(plain(f"  {question}: {answer_text(reading['answers'][name])}"))
    console.print()
    scores = ", ".join(f"{name} {dict(reading['readability'])[key]:.1f}" for key, name in wording.READABILITY.items())
    console.print(plain(f"{shown['reading_time']}. {scores}."))


def _print_checklist(shown: View, console: Console) -> None:
    for law, not_checked in checklist.NOT_CHECKED.items():
        console.print()
        console.print(plain(f"{law} checklist", "bold"))
        for each in (each for each in shown["checklist"] if each["law"] == law):
            result = plain(each["result"], "" if each["evidence"] else TONES["mixed"])
            console.print(indented(plain(f"{each['text']}, {each['article']}: ") + result))
            for evidence in each["evidence"]:
                _print_quote(evidence, console)
        console.print(indented(plain(f"Not checked. {'. '.join(not_checked)}.", "dim")))
    console.print(plain(checklist.NOTE, "dim"))


def _print_own_labels(reading: Reading, console: Console) -> None:
    for label in sorted({label for segment in reading["segments"] for label in segment["labels"]}):
        numbers = [str(number) for number, segment in enumerate(reading["segments"]) if label in segment["labels"]]
        console.print(plain(f"Your model's label {label}: segments {', '.join(numbers)}"))


def _print_tosdr_result(tosdr_result: "TosdrResult", console: Console, everything: bool) -> None:
    if not (rating := tosdr_result.get("rating")):
        console.print(plain(tosdr_result["message"]))
        return
    extent = "" if rating["comprehensive"] else " (not fully reviewed)"
    console.print(plain(f"ToS;DR on {rating['name']}: grade {rating['grade'] or 'not given'}{extent}", "bold"))
    if everything:
        for point in rating["points"]:
            console.print(plain(f"  {point['classification']}: {point['title']}"))
        console.print(plain(rating["url"], "dim"))
    console.print(plain(rating["credit"], "dim"))


def _print_quote(excerpt: Excerpt, console: Console, note: str = "") -> None:
    quote = f"{excerpt['lead']} {excerpt['text']}".strip()
    console.print(indented(plain(note and f"{note} ") + plain(f'"{quote}"', "dim"), 4))
