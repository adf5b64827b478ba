"""A reading for a terminal: a summary that fits one screen, and the rest on request."""

from textwrap import shorten
from typing import TYPE_CHECKING

from rich.console import Console
from rich.text import Text

from finetune.display.terminal import TONES, indented, plain
from smallprint.read.answers import answer_text
from smallprint.read.reading import Reading
from smallprint.read.vocabulary import PRIVEE_QUESTIONS
from smallprint.report import checklist, wording
from smallprint.report.excerpts import Excerpt
from smallprint.report.view import View, view

if TYPE_CHECKING:
    from smallprint.web.tosdr import TosdrResult

_SUMMARY_REASONS = 3


def print_reading(
    reading: Reading, tosdr_result: "TosdrResult | None", console: Console, everything: bool = False
) -> None:
    shown = view(reading)
    console.rule(plain(reading["source"], "bold"), align="left")
    notes = shown["notes"]
    for note in notes if everything or len(notes) < 2 else [f"{len(notes)} parts could not be read: see --all."]:
        console.print(plain(note, "yellow"))
    console.print(plain(f"Grade {shown['grade']}", "bold reverse") + plain(f" {shown['verdict']}", "bold"))
    if everything:
        _print_everything(shown, reading, console)
    else:
        _print_summary(shown, console)
    _print_own_labels(reading, console)
    if tosdr_result:
        _print_tosdr_result(tosdr_result, console, everything)
    hint = "A model read this, and makes mistakes. Use --all for every sentence."
    console.print(plain(shown["caveat"] if everything else hint, "dim"))


def _print_summary(shown: View, console: Console) -> None:
    """With a line for each thing, this stays within the 24 lines of the smallest usual terminal."""

    def print_line(line: Text) -> None:
        console.print(line, no_wrap=True, overflow="ellipsis")

    for reason in shown["reasons"][:_SUMMARY_REASONS]:
        print_line(plain(f"  {reason['text']}"))
    console.print()
    for each in shown["questions"]:
        detail = plain(f". {each['detail']}" if each["detail"] else "")
        print_line(plain(f"{each['question']} ") + plain(each["answer"], TONES[each["tone"]]) + detail)
        if each["evidence"]:
            print_line(plain(f'  "{_key_words(each["evidence"], console.width - 4)}"', "dim"))


def _key_words(excerpt: Excerpt, width: int) -> str:
    """As much as fits, starting late enough to reach the words that name the data."""
    text = excerpt["text"]
    key = next((piece["text"] for piece in excerpt["pieces"] if piece["style"] == "key"), "")
    if len(text) > width and text.find(key) + len(key) > width - 2:
        text = "… " + text[max(0, min(text.find(key) - width // 2, len(text) - width + 2)) :].split(" ", 1)[-1]
    return shorten(text, max(width, 20), placeholder=" …")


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
        for denial in row["denials"]:
            console.print(indented(plain(denial["text"])))
            _print_quote(denial["evidence"], console)
            if denial["conflict"]:
                _print_quote(denial["conflict"], console, "But another sentence says otherwise:")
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
