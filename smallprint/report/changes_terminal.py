"""The changes between two versions of a policy, for a terminal."""

from rich.console import Console

from finetune.console import plain
from smallprint.read.changes import Changes
from smallprint.read.vocabulary import QUESTIONS


def print_changes(changes: Changes, console: Console) -> None:
    old, new = changes["old_grade"], changes["new_grade"]
    console.print(plain(f"Grade {old} → {new}" if old != new else f"Grade {new}, as before", "bold"))
    for answer in changes["answers"]:
        console.print(plain(f"{QUESTIONS[answer['question']]}: {answer['old']} → {answer['new']}"))
    for sentence in changes["sentences"]:
        console.print()
        for mark, text in (("-", sentence["old"]), ("+", sentence["new"])):
            if text:
                console.print(plain(f"{mark} {text}"))
