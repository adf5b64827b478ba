"""Time and peak memory of `smallprint audit` on N local sites and ten times N, as JSON.

python -m benchmarks.audit_scaling [--sites N]

The sites are copies of the local web's. Each has a policy of its own, and they share their third parties.
"""

import argparse
import json
import sys
import tempfile
import time
from contextlib import suppress
from itertools import cycle
from pathlib import Path

import psutil

from benchmarks.local_web.definition import Domain, Web, load_web, sites_in
from benchmarks.local_web.server import audit_options, serving
from benchmarks.processes import machine


def copies(count: int) -> Web:
    originals = load_web()
    web = {name: domain for name, domain in originals.items() if not domain.is_site}
    for number, name in zip(range(count), cycle([name for name in originals if name not in web])):
        copy = f"{number}-{name}"
        domain = Domain.model_validate_json(originals[name].model_dump_json().replace(name, copy))
        for page in domain.pages.values():
            page.markdown = page.markdown and f"{page.markdown}\nThis policy applies to {copy}.\n"
        web[copy] = domain
    return web


def tree_gib(root: psutil.Process) -> float:
    """Proportional set sizes, so that what Chromium's processes share counts once."""
    total = 0
    with suppress(psutil.Error):
        for process in [root, *root.children(recursive=True)]:
            with suppress(psutil.Error):
                total += process.memory_full_info().pss
    return total / 2**30


def measure(count: int) -> dict[str, float]:
    web = copies(count)
    with serving(web) as server, tempfile.TemporaryDirectory() as name, Path(name, "out").open("w+") as output:
        arguments = ["audit", "--json", "--html", f"{name}/report.html", *audit_options(server, Path(name))]
        start, peak = time.perf_counter(), 0.0
        child = psutil.Popen([sys.executable, "-m", "smallprint", *arguments, *sites_in(web)], stdout=output)
        while child.poll() is None:
            peak = max(peak, tree_gib(child))
            with suppress(psutil.TimeoutExpired):
                child.wait(0.5)
        seconds = time.perf_counter() - start
        output.seek(0)
        if (read := sum(bool(json.loads(line)["policy"]) for line in output)) != count:
            sys.exit(f"only {read} of {count} sites were audited")
    return {"sites": count, "seconds": round(seconds, 1), "peak_gib": round(peak, 2)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sites", type=int, default=10)
    count = parser.parse_args().sites
    print(json.dumps({"machine": machine(), "runs": [measure(count), measure(10 * count)]}, indent=2))


if __name__ == "__main__":
    main()
