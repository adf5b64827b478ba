"""The changes between two versions of a policy, as a page and for a terminal."""

from rich.console import Console
from rich.text import Text

from finetune.display.pages import templates
from finetune.display.terminal import indented, plain
from smallprint.read.changes import Changes
from smallprint.read.reading import Reading
from smallprint.report import READING_TEMPLATES, wording
from smallprint.report.changes_view import Edit, changes_view
from smallprint.report.page_script import page_script

# Each version's sign, colour, and the brackets that mark changed words where there is no colour, as git's do.
_SIDES = {"old": ("-", "red", "[-{}-]"), "new": ("+", "green", "{{+{}+}}")}
_OTHERS_SHOWN = 20


def render_changes(changes: Changes, old: Reading, new: Reading) -> str:
    page = templates(READING_TEMPLATES).get_template("changes.html.jinja")
    shown = changes_view(changes)
    return page.render(view=shown, changes=changes, old=old, new=new, script=page_script(), wording=wording)


def print_changes(changes: Changes, console: Console, everything: bool = False) -> None:
    shown = changes_view(changes)
    console.print(plain(f"{shown.headline}.", "bold"))
    for line in shown.summary:
        console.print(plain(line))
    for edit in shown.material:
        _print_edit(edit, console)
    if shown.material and shown.others:
        console.print()
        console.print(plain(f"{wording.counted(len(shown.others), 'other sentence')} changed.", "bold"))
    for edit in shown.others if everything else shown.others[:_OTHERS_SHOWN]:
        _print_edit(edit, console)
    if not everything and len(shown.others) > _OTHERS_SHOWN:
        console.print()
        console.print(plain(f"Use --all for the other {len(shown.others) - _OTHERS_SHOWN:,}.", "bold"))
    if changes["verdict"] != "same":
        console.print()
        console.print(plain(wording.CAVEAT, "dim"))


def _print_edit(edit: Edit, console: Console) -> None:
    console.print()
    for effect in edit.effects:
        console.print(plain(effect, "bold"))
    if edit.place:
        console.print(indented(plain(edit.place, "dim")))
    for side in edit.sides:
        sign, colour, brackets = _SIDES[side.version]
        sentence = Text()
        for text, is_changed in side.stretches:
            marked = text if console.color_system and not console.no_color else brackets.format(text)
            sentence += plain(marked, f"{colour} reverse") if is_changed else plain(text, colour)
        for number, line in enumerate(sentence.wrap(console, max(console.width - 4, 1))):
            line.rstrip()
            console.print(plain("    " if number else f"  {sign} ", colour) + line)
