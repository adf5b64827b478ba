"""Label Studio tasks with a model's predictions, and their labelling config. `readers/` reads their export."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from data_prep.errors import InputError
from data_prep.rows import Row

ReviewTask = dict[str, Any]
# What one control says of a task.
Result = dict[str, Any]
# The text's name, in a task's data and in the config.
TEXT = "text"
_LABELS = "labels"
# A project fills in the predictions of one version alone, so a later round's model must not have another.
_MODEL_VERSION = "smallprint"
# Label Studio would cut a menu's choices down to a few letters each.
_STYLE = """
.reviewed-text .lsf-richtext__container { font-size: 1.25rem; line-height: 1.5; margin: 0.5em 0 }
.lsf-choices_layout_select { margin: 0.2em 0 }
.lsf-choices_layout_select button { height: auto; min-height: 2.2em }
.lsf-choices_layout_select [data-testid=select-display-value] { flex-wrap: wrap; row-gap: 0 }
"""


def element(tag: str, *children: Element, **attributes: str) -> Element:
    made = Element(tag, attributes)
    made.extend(children)
    return made


def control(tag: str, name: str, hints: Mapping[str, str], **attributes: str) -> Element:
    """`Choices` for the whole text or `Labels` for its words, with an option for each name in `hints`."""
    if variable := next((name for name in hints if "$" in name), None):
        raise InputError(f"Label Studio would take the $ in the label {variable!r} for a variable: rename the label")
    options = (element(tag.removesuffix("s"), value=name, hint=hint) for name, hint in hints.items())
    return element(tag, *options, name=name, toName=TEXT, **attributes)


def labelling_config(*controls: Element) -> str:
    """The controls under the text, which is under a note in grey."""
    style = element("Style")
    style.text = _STYLE
    view = element(
        "View",
        style,
        element("View", element("Text", name="note", value="$note"), style="opacity: 0.7"),
        element("View", element("Text", name=TEXT, value=f"${TEXT}"), className="reviewed-text"),
        *controls,
    )
    ElementTree.indent(view)
    return ElementTree.tostring(view, encoding="unicode") + "\n"


def choices_result(name: str, chosen: Iterable[str]) -> list[Result]:
    """Label Studio has no result for a control with nothing chosen."""
    choices = list(chosen)
    return [{"from_name": name, "to_name": TEXT, "type": "choices", "value": {"choices": choices}}] if choices else []


def region_result(name: str, number: int, text: str, start: int, end: int, **value: list[str]) -> Result:
    """`value` is the region's `labels`, or the `choices` that a further control makes for the same `number`."""
    (kind,) = value
    place = {"start": start, "end": end, "text": text[start:end]}
    return {"id": f"region{number}", "from_name": name, "to_name": TEXT, "type": kind, "value": place | value}


def review_task(data: dict[str, Any], results: list[Result], certainty: float) -> ReviewTask:
    return {"data": data, "predictions": [{"model_version": _MODEL_VERSION, "score": certainty, "result": results}]}


def rows_config(hints: Mapping[str, str], marks_words: bool) -> str:
    if marks_words:
        return labelling_config(control("Labels", _LABELS, hints))
    return labelling_config(control("Choices", _LABELS, hints, choice="multiple"))


def row_task(row: Row, certainty: float) -> ReviewTask:
    if "spans" in row:
        results = [
            region_result(_LABELS, number, row["text"], span["start"], span["end"], labels=[span["label"]])
            for number, span in enumerate(row["spans"])
        ]
    else:
        results = choices_result(_LABELS, row["labels"])
    data = {TEXT: row["text"], "policy_id": row["policy_id"], "note": _note(row.get("not_annotated", []))}
    return review_task(data, results, certainty)


def _note(unanswered: Sequence[str]) -> str:
    return f"The model gave no answer for {', '.join(unanswered)}. Tick those that hold." if unanswered else ""
