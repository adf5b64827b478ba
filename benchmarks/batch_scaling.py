"""How `read --table` scales with cores and with documents, as JSON. It takes about 4 minutes, on 2 idle cores.

python -m benchmarks.batch_scaling [REAL_POLICIES [SHORT_DOCUMENTS]]     # needs the archives of the flows corpus
"""

import json
import os
import random
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from statistics import mean

import psutil
import pyarrow
import pyarrow.parquet

from benchmarks.processes import machine
from data_prep.flows.corpus import company_splits, policy_files


def run_batch(source: Path, cores: int) -> dict[str, float]:
    """The whole command is held to `cores`, the process that hands out the work too."""
    table = source.with_name("table.parquet")
    table.unlink(missing_ok=True)
    allowed = sorted(os.sched_getaffinity(0))[:cores]
    start, peak = time.perf_counter(), 0
    command = psutil.Popen(
        [sys.executable, "-m", "smallprint", "read", source, "--table", table, "--jobs", str(cores)],
        stdout=subprocess.DEVNULL,
        preexec_fn=lambda: os.sched_setaffinity(0, allowed),
    )
    while command.poll() is None:
        with suppress(psutil.NoSuchProcess, psutil.TimeoutExpired):
            peak = max(peak, sum(each.memory_info().rss for each in [command, *command.children(recursive=True)]))
            command.wait(0.5)
    seconds = time.perf_counter() - start
    words = pyarrow.parquet.read_table(table, columns=["words"])["words"].to_pylist()
    return {
        "documents": len(words),
        "refused": words.count(None),
        "mean_words": round(mean(filter(None, words))),
        "seconds": round(seconds, 1),
        "peak_mib_of_all_processes": peak // 2**20,
    }


def real_policies(folder: Path, count: int) -> Path:
    """A seeded sample of the archives' policies, in their own HTML and Markdown."""
    folder.mkdir()
    sample = random.Random(0).sample(sorted(company_splits()), count)
    for number, (name, content) in enumerate(policy_files(sample).values()):
        (folder / f"{number}{Path(name).suffix}").write_bytes(content)
    return folder


def short_documents(file: Path, count: int) -> Path:
    """No two are equal, so each is read."""
    texts = [
        f"Privacy Policy\n\nWe collect your email address when you sign up, and we keep it for {days} days."
        for days in range(2, count + 2)
    ]
    pyarrow.parquet.write_table(pyarrow.table({"text": texts}), file)
    return file


def main(policies: int = 40, documents: int = 500) -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        start_up, few, many = (
            run_batch(short_documents(folder / "crawl.parquet", count), 2) for count in (2, documents, 10 * documents)
        )
        sample = real_policies(folder / "policies", policies)
        one_core, two_cores = run_batch(sample, 1), run_batch(sample, 2)
    per_core_hour = 3600 * policies / (2 * two_cores["seconds"])
    net = [each["seconds"] - start_up["seconds"] for each in (few, many)]
    result = {
        "machine": machine(),
        "real_policies": {
            "one_core": one_core,
            "two_cores": two_cores,
            "speed_up": round(one_core["seconds"] / two_cores["seconds"], 2),
            "policies_an_hour_for_each_core": round(per_core_hour),
            "core_hours_for_a_million": round(1e6 / per_core_hour),
        },
        "short_documents": {
            "start_up_seconds": start_up["seconds"],
            "few": few,
            "many": many,
            "time_ratio": round(many["seconds"] / few["seconds"], 1),
            "time_ratio_less_start_up": round(net[1] / net[0], 1) if net[0] > 0 else None,
            "memory_ratio": round(many["peak_mib_of_all_processes"] / few["peak_mib_of_all_processes"], 2),
        },
    }
    print(json.dumps(result, indent=2))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
