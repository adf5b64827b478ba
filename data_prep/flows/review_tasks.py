"""Units as Label Studio tasks: a table with a row for each flow, the topics, and the words that name them.

`review_export.py` reads the corrected tasks back.
"""

from collections.abc import Iterator, Sequence
from xml.etree.ElementTree import Element

from data_prep.flows.passages import contexts, passages
from data_prep.flows.units import Flow, LabelledUnit, Labelling, Unit
from data_prep.flows.vocabulary import MARKS, PERIOD_TAG, PRACTICES, PURPOSES, RECIPIENTS, TOPICS, TYPES
from data_prep.review_tasks import (
    TEXT,
    Result,
    ReviewTask,
    choices_result,
    control,
    element,
    labelling_config,
    region_result,
    review_task,
)

FORMAT_VERSION = 1
# In a task's data: the passage that the unit was read in.
PASSAGE = "smallprint_passage"
# Label Studio cannot clear a single choice, so this one does.
NO_FLOW = "(no flow)"
RECIPIENT_NAME = "recipient_name"
WORDS, OWNERS, TOPICS_CONTROL = "words", "only_for_flows", "topics"
# The table's columns. The control of the second flow's purposes is `purposes_2`.
COLUMNS = {
    "practice": {name: entry.words for name, entry in PRACTICES.items()} | {NO_FLOW: "Removes this flow"},
    "types": {name: entry.words for name, entry in TYPES.items()},
    "recipients": RECIPIENTS,
    "purposes": PURPOSES,
    "marks": MARKS,
}
_LEAST_TABLE_ROWS = 6
_TABLE_STYLE = "display: grid; grid-template-columns: 1.5em 3fr 6fr 4fr 5fr 3fr; gap: 0 0.5em"


def units_config(most_flows: int) -> str:
    """The table has room for one flow more than any task has."""
    numbers = [str(number + 1) for number in range(max(_LEAST_TABLE_ROWS, most_flows + 1))]
    cells = [element("View"), *(_title(column.capitalize()) for column in COLUMNS)]
    for number in numbers:
        cells += [_title(number), *(_menu(column, number) for column in COLUMNS)]
    words = COLUMNS["types"] | {RECIPIENT_NAME: "A recipient's own name", PERIOD_TAG: "How long data is kept"}
    owners = {number: f"Flow {number}" for number in numbers}
    return labelling_config(
        control("Labels", WORDS, words),
        element(
            "View",
            _title("The selected words belong only to these flows"),
            control("Choices", OWNERS, owners, choice="multiple", perRegion="true", showInline="true"),
            visibleWhen="region-selected",
        ),
        element("View", *cells, style=_TABLE_STYLE),
        _title("Topics"),
        control("Choices", TOPICS_CONTROL, TOPICS, choice="multiple", layout="select"),
    )


def _title(text: str) -> Element:
    return element("Header", value=text, size="5")


def _menu(column: str, number: str) -> Element:
    choice = "single" if column == "practice" else "multiple"
    return element("View", control("Choices", f"{column}_{number}", COLUMNS[column], choice=choice, layout="select"))


def unit_tasks(units: Sequence[LabelledUnit], certainties: Sequence[float]) -> Iterator[ReviewTask]:
    """`units` are those of one document, all of them and in order."""
    leading = list(contexts(units))
    for passage in passages(units):
        numbers = list(passage.pieces)
        stored = {
            "format_version": FORMAT_VERSION,
            "lead": list(map(_without_labels, leading[numbers[0]])),
            "lines": [_without_labels(units[number]) for number in numbers],
        }
        for line, number in enumerate(numbers):
            unit, note = units[number], "\n".join(each["text"] for each in leading[number])
            data = {TEXT: unit["text"], "policy_id": unit["policy_id"], "note": note, PASSAGE: stored | {"line": line}}
            yield review_task(data, _results(unit), certainties[number])


def _without_labels(unit: Unit) -> Unit:
    return Unit(text=unit["text"], kind=unit["kind"], level=unit["level"], block=unit["block"])


def _results(unit: LabelledUnit) -> list[Result]:
    results = choices_result(TOPICS_CONTROL, unit["topics"])
    for number, flow in enumerate(unit["flows"], start=1):
        results += choices_result(f"practice_{number}", [flow["practice"]])
        for column in ("types", "recipients", "purposes", "marks"):
            results += choices_result(f"{column}_{number}", flow[column])
    for number, ((start, end, label), owners) in enumerate(sorted(_quotes(unit).items())):
        results.append(region_result(WORDS, number, unit["text"], start, end, labels=[label]))
        if owners != [own for own, flow in enumerate(unit["flows"], start=1) if owns_by_default(flow, label)]:
            results.append(region_result(OWNERS, number, unit["text"], start, end, choices=list(map(str, owners))))
    return results


def _quotes(labelling: Labelling) -> dict[tuple[int, int, str], list[int]]:
    """The numbers of the flows that quote each start, end and label."""
    quotes: dict[tuple[int, int, str], list[int]] = {
        (start, end, PERIOD_TAG): [] for start, end in labelling["topics"].get(PERIOD_TAG, [])
    }
    for number, flow in enumerate(labelling["flows"], start=1):
        for label, spans in (flow["types"] | {RECIPIENT_NAME: flow["names"]}).items():
            for start, end in spans:
                quotes.setdefault((start, end, label), []).append(number)
    return quotes


def owns_by_default(flow: Flow, label: str) -> bool:
    """Unless they say otherwise, marked words belong to every flow that they could belong to."""
    return PRACTICES[flow["practice"]].has_recipients if label == RECIPIENT_NAME else label in flow["types"]
