"""F1 of what `read` says of each OPP-115 segment, models and rules together, beside the classifier alone, as JSON.

python -m benchmarks.read_types validation|test
"""

import argparse
import json

import numpy as np

from data_prep.prepare import prepare, task_for
from data_prep.rows import label_matrix
from finetune.evaluation.metrics import Predictions, summarise
from smallprint.read.reader import Reader
from smallprint.read.statements import ROLES, statements_in
from smallprint.read.vocabulary import DATA_TYPES


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("split", choices=["validation", "test"])
    split, known = parser.parse_args().split, task_for("opp115-practices").names
    rows = prepare("opp115-practices", known).splits[split]
    segments = Reader().examine([row["text"] for row in rows])
    stated = [{ROLES[each["practice"]][0] + each["data_type"] for each in statements_in(own)} for own in segments]
    result: dict[str, object] = {"split": split, "segments": len(rows)}
    for practice, (prefix, _) in ROLES.items():
        labels = [prefix + name for name in DATA_TYPES if prefix + name in known]
        systems = {
            "read": np.array([[label in found for label in labels] for found in stated]),
            "classifier": np.array([[own[0].segment_strength[label] >= 1 for label in labels] for own in segments]),
        }
        truth = label_matrix(rows, labels)
        summaries = {name: summarise(truth, Predictions(yes * 1.0, yes), labels) for name, yes in systems.items()}
        result[practice] = {"positives": int(truth.sum())} | {
            name: {figure: round(summary[figure], 3) for figure in ("micro_f1", "macro_f1")}
            for name, summary in summaries.items()
        }
    print(json.dumps(result, indent=2))


if __name__ == "__main__":
    main()
