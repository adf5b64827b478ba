"""`smallprint serve` under many clients at once: whether every request is answered, and memory over time, as JSON.

python -m benchmarks.serve_load [--clients N] [--seconds N]
"""

import argparse
import json
import random
import signal
import statistics
import subprocess
import sys
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor, wait
from typing import NamedTuple

import httpx
import psutil

from benchmarks.processes import machine
from data_prep.prepare import load_corpus
from data_prep.tasks import load_task

_SEGMENTS, _REPEATED, _SAMPLE_SECONDS = 40, 5, 5


class Outcome(NamedTuple):
    kind: str
    # Why the request was lost, if it was.
    loss: str | None
    seconds: float
    retries: int


def policy(texts: list[str], number: str) -> str:
    return "\n\n".join(
        ["Privacy Policy", *random.Random(number).sample(texts, _SEGMENTS), f"This is edition {number}."]
    )


def ask(client: httpx.Client, texts: list[str], number: str, kind: str) -> Outcome:
    """A request counts as answered only with the reading of its own policy."""
    start, retries, body = time.monotonic(), 0, {"text": policy(texts, number)}
    try:
        while (response := client.post("/api/read", json=body)).status_code == 429:
            retries += 1
            time.sleep(float(response.headers["retry-after"]))
        last = response.raise_for_status().json()["segments"][-1]["text"]
        loss = None if f"edition {number}." in last else "another policy's reading"
    except httpx.HTTPError as error:
        loss = repr(error)
    return Outcome(kind, loss, time.monotonic() - start, retries)


def keep_asking(client: httpx.Client, texts: list[str], seed: int, deadline: float) -> list[Outcome]:
    chance, outcomes = random.Random(seed), list[Outcome]()
    while time.monotonic() < deadline:
        if chance.random() < 0.5:
            outcomes.append(ask(client, texts, f"{seed}-{len(outcomes)}", "new"))
        else:
            outcomes.append(ask(client, texts, str(chance.randrange(_REPEATED)), "repeated"))
    return outcomes


def measure(client: httpx.Client, service: psutil.Process, clients: int, seconds: float) -> dict[str, object]:
    rows, _ = load_corpus("sample", load_task("shared").names)
    # A draw of boilerplate alone would be refused as no policy.
    texts = [row["text"] for row in rows if row["labels"]]
    alone = [ask(client, texts, str(number), "new").seconds for number in range(_REPEATED)]
    start, memory = time.monotonic(), {0.0: service.memory_info().rss // 2**20}
    with ThreadPoolExecutor(clients) as pool:
        running = [pool.submit(keep_asking, client, texts, seed, start + seconds) for seed in range(clients)]
        while not all(each.done() for each in running):
            wait(running, _SAMPLE_SECONDS)
            memory[round(time.monotonic() - start, 1)] = service.memory_info().rss // 2**20
    outcomes = [outcome for each in running for outcome in each.result()]
    kinds = Counter(outcome.kind for outcome in outcomes)
    return {
        "clients": clients,
        "seconds": seconds,
        "words_per_policy": round(statistics.mean(len(text.split()) for text in texts) * _SEGMENTS),
        "requests": kinds,
        "lost": [outcome.loss for outcome in outcomes if outcome.loss],
        "retried_after_429": sum(outcome.retries for outcome in outcomes),
        "median_seconds": {"new, alone": round(statistics.median(alone), 3)}
        | {kind: round(statistics.median(each.seconds for each in outcomes if each.kind == kind), 3) for kind in kinds},
        "slowest_seconds": round(max(outcome.seconds for outcome in outcomes), 3),
        "resident_mib_by_second": memory,
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--clients", type=int, default=20)
    parser.add_argument("--seconds", type=float, default=60)
    options = parser.parse_args()
    command = [sys.executable, "-m", "smallprint", "serve", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as service:
        try:
            if not (service.stdout and (address := service.stdout.readline().strip())):
                sys.exit("the service did not start")
            with httpx.Client(base_url=address, timeout=600, trust_env=False) as client:
                result = measure(client, psutil.Process(service.pid), options.clients, options.seconds)
        finally:
            service.send_signal(signal.SIGINT)
    print(json.dumps({"machine": machine(), **result}, indent=2))
    if result["lost"]:
        sys.exit("some requests were lost")


if __name__ == "__main__":
    main()
