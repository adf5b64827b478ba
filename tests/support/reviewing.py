"""What Label Studio exports after a reviewer has submitted tasks."""

import json


def submitted(task, result=None, **fields):
    """With the prediction as it was, unless `result` replaces it."""
    result = task["predictions"][0]["result"] if result is None else result
    annotation = {"result": result, "was_cancelled": False, "parent_prediction": 1, "lead_time": 4.2}
    return {"annotations": [annotation | fields], "data": task["data"], "predictions": [1]}


def chosen(**controls):
    return [
        {"from_name": name, "to_name": "text", "type": "choices", "value": {"choices": choices}}
        for name, choices in controls.items()
    ]


def exported(path, tasks):
    path.write_text(json.dumps([{"id": number, **task} for number, task in enumerate(tasks, start=101)]))
    return path


def tasks_in(folder):
    return json.loads((folder / "tasks.json").read_text())
