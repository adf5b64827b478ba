"""The grade's reasons and the answers, in as many lines as a terminal's screen has room for."""

from textwrap import wrap

from rich.text import Text

from finetune.display.terminal import TONES, plain
from smallprint.report.excerpts import Excerpt
from smallprint.report.questions import Question
from smallprint.report.view import View

# The most lines for an answer and for its quote, from the fullest layout to the one that fits 24 rows.
_LAYOUTS = ((4, 5), (3, 3), (3, 2), (2, 2), (2, 1), (1, 1))
_FEWEST_REASONS = 3
_LEAST_WIDTH = 24


def summary_lines(shown: View, width: int, room: int) -> list[Text]:
    width = max(width, _LEAST_WIDTH)
    reasons = [each["text"] for each in shown["reasons"]]
    for answer_lines, quote_lines in _LAYOUTS:
        answers: list[Text] = []
        for each in shown["questions"]:
            answers += _answer(each, width, answer_lines)
            answers += _quote(each["evidence"], width, quote_lines) if each["evidence"] else []
        room_for_reasons = room - len(answers) - 1
        if len(reasons) <= room_for_reasons:
            break
    if len(reasons) > (most := max(room_for_reasons, _FEWEST_REASONS)):
        reasons[most - 1 :] = [f"and {len(reasons) - most + 1} more reasons"]
    return [*(plain(f"  {reason}") for reason in reasons), Text(), *answers]


def _answer(question: Question, width: int, most_lines: int) -> list[Text]:
    text = f"{question['question']} {question['answer']}" + (f". {question['detail']}" if question["detail"] else "")
    lines = [plain(line) for line in wrap(text, width, subsequent_indent="  ", max_lines=most_lines, placeholder=" …")]
    start = len(question["question"]) + 1
    lines[0].stylize(TONES[question["tone"]], start, start + len(question["answer"]))
    return lines


def _quote(excerpt: Excerpt, width: int, most_lines: int) -> list[Text]:
    """With its introduction if that fits, and else from the earliest word that lets it reach its key words."""

    def wrapped(text: str, most: int | None = None) -> list[str]:
        return wrap(f'"{text}"', width, initial_indent="  ", subsequent_indent="   ", max_lines=most, placeholder=' …"')

    text = f"{excerpt['lead']} {excerpt['text']}".strip()
    if len(wrapped(text)) > most_lines:
        text = excerpt["text"]
        key = next((piece["text"] for piece in excerpt["pieces"] if piece["style"] == "key"), "")
        before, _, after = text.partition(key) if key else ("", "", text)
        # The mark of a cut needs room after the key words.
        while before and len(wrapped(f"… {before}{key} … …")) > most_lines:
            before = before.partition(" ")[2].removeprefix("… ")
            text = f"… {before}{key}{after}"
    return [plain(line, "dim") for line in wrapped(text, most_lines)]
