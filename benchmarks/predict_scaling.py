"""Time and peak memory of `smallprint predict` on one row, N rows and ten times N, as JSON.

python -m benchmarks.predict_scaling MODEL [--rows N]
"""

import argparse
import json
import tempfile
from itertools import cycle, islice
from pathlib import Path

from benchmarks.processes import machine, run_smallprint
from data_prep.prepare import load_corpus
from data_prep.rows import write_rows
from data_prep.tasks import load_task


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model")
    parser.add_argument("--rows", type=int, default=720)
    options = parser.parse_args()
    rows, _ = load_corpus("sample", load_task("shared").names)
    results = []
    for count in (1, options.rows, 10 * options.rows):
        with tempfile.TemporaryDirectory() as folder:
            write_rows(Path(folder, "rows.jsonl"), islice(cycle(rows), count))
            seconds, peak = run_smallprint("predict", options.model, Path(folder, "rows.jsonl"))
        results.append({"rows": count, "seconds": round(seconds, 1), "peak_gib": round(peak, 2)})
    print(json.dumps({"machine": machine(), "model": options.model, "runs": results}, indent=2))


if __name__ == "__main__":
    main()
