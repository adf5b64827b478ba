"""Whether Label Studio's own SDK accepts what `label --review` writes, and whether its export loses anything.

pip install label-studio-sdk
python -m benchmarks.label_studio_check

Every labelled unit of the flows corpus's validation split becomes a task, and so do the sample's rows, as choices and
as marked words. The SDK is used offline. It is no dev dependency, as it brings 25 packages.
"""

import json
from collections.abc import Sequence
from itertools import groupby
from pathlib import Path
from tempfile import TemporaryDirectory

from label_studio_sdk.label_interface import LabelInterface

from data_prep.flows.corpus import labelled_units
from data_prep.flows.review_export import read_review_export
from data_prep.flows.review_tasks import unit_tasks, units_config
from data_prep.flows.units import LabelledUnit
from data_prep.prepare import load_corpus, task_for
from data_prep.review_tasks import ReviewTask, row_task, rows_config


def sdk_verdicts(config: str, tasks: Sequence[ReviewTask]) -> dict[str, int]:
    """The count of tasks that it accepts, and that it still accepts with a label that the config lacks."""
    interface = LabelInterface(config)
    interface.validate()
    predictions = [task["predictions"][0] for task in tasks]
    accepted = [
        interface.validate_task({"data": task["data"]}) and interface.validate_prediction(prediction)
        for task, prediction in zip(tasks, predictions, strict=True)
    ]
    spoilt = (
        {"result": [result | {"value": result["value"] | {result["type"]: ["no such label"]}}]}
        for prediction in predictions
        for result in prediction["result"][:1]
    )
    return {
        "tasks": len(tasks),
        "accepted": sum(accepted),
        "accepted_when_spoilt": sum(map(interface.validate_prediction, spoilt)),
    }


def labels_by_text(units: Sequence[LabelledUnit]) -> list[str]:
    """In a form that the order of units, and of a type's quotes, does not change."""
    forms = []
    for unit in units:
        flows = [
            {
                **flow,
                "types": {name: sorted(spans) for name, spans in flow["types"].items()},
                "names": sorted(flow["names"]),
            }
            for flow in unit["flows"]
        ]
        forms.append(json.dumps([unit["policy_id"], unit["text"], flows, unit["topics"]], sort_keys=True))
    return forms


def check_flows() -> dict[str, int]:
    units = labelled_units("validation")
    documents = [list(group) for _, group in groupby(units, key=lambda unit: (unit["policy_id"], unit["passage"]))]
    tasks = [task for document in documents for task in unit_tasks(document, [1.0] * len(document))]
    with TemporaryDirectory() as folder:
        export = Path(folder, "export.json")
        export.write_text(json.dumps([{"data": task["data"], "annotations": task["predictions"]} for task in tasks]))
        returned = set(labels_by_text([unit for unit in read_review_export(export) if not unit.get("given")]))
    unchanged = sum(form in returned for form in labels_by_text([unit for unit in units if not unit.get("given")]))
    config = units_config(max(len(unit["flows"]) for unit in units))
    return sdk_verdicts(config, tasks) | {"unchanged_by_the_round_trip": unchanged}


def check_rows(marks_words: bool) -> dict[str, int]:
    hints = {label.name: label.question for label in task_for("sample").labels}
    rows, _ = load_corpus("sample", list(hints))
    for row in rows:
        row.pop("spans", None)
        if marks_words:
            row["spans"] = [{"start": 0, "end": row["text"].index(" "), "label": label} for label in row["labels"]]
    return sdk_verdicts(rows_config(hints, marks_words), [row_task(row, 1.0) for row in rows])


if __name__ == "__main__":
    print(json.dumps({"flows": check_flows(), "choices": check_rows(False), "words": check_rows(True)}, indent=2))
