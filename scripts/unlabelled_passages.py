"""Write the unlabelled text that reader_student learns from its teacher. All of it is from training companies.

python scripts/unlabelled_passages.py checkpoints/unlabelled.jsonl
"""

import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from data_prep.files import write_text
from data_prep.flows.corpus import LABELS, company_splits, labelled_units, policy_files
from data_prep.flows.labelled import read_units
from data_prep.flows.recombination import recombined, unlabelled
from data_prep.rows import to_jsonl
from finetune.console import user_facing
from smallprint.read.documents import parse_document


def whole_policies() -> Iterator[dict[str, Any]]:
    """Cut into sentences as `read` cuts them."""
    files = policy_files(policy for policy, split in company_splits().items() if split == "train")
    for policy, (path, content) in files.items():
        yield from (unlabelled(unit, policy, passage=0) for unit in parse_document(content, path).units)


if __name__ == "__main__":
    with user_facing():
        labelled = [*labelled_units("train"), *read_units(LABELS / "written.jsonl")]
        write_text(Path(sys.argv[1]), to_jsonl([*whole_policies(), *recombined(labelled)]))
