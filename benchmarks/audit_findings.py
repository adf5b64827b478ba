"""Precision and recall of `smallprint audit` on the local web, in the real browser with the shipped models, as JSON.

python -m benchmarks.audit_findings [--set development|held_out] [--html FILE]
"""

import argparse
import json
import subprocess
import sys
import tempfile
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from benchmarks.local_web.definition import SETS, Web, load_set, sites_in
from benchmarks.local_web.server import audit_options, serving
from smallprint.audit.result import SiteAudit
from smallprint.read.reader import Reader
from smallprint.web.domains import registered_domain

# The types, or "tracking", of each site, party and kind.
Findings = dict[tuple[str, str, str], set[str]]


def planted_in(web: Web) -> Findings:
    return {
        (site, each.party, kind): set(items)
        for site, domain in web.items()
        for each in domain.planted or []
        for kind, items in (("contradiction", each.contradiction), ("gap", each.gap))
        if items
    }


def reported_in(audits: Iterable[SiteAudit]) -> Findings:
    found: Findings = {}
    for audit in audits:
        for finding in audit["findings"]:
            for party in finding["domains"]:
                key = registered_domain(audit["site"]), party, finding["kind"]
                found.setdefault(key, set()).update(finding["data_types"] or ["tracking"])
    return found


def score(planted: Findings, reported: Findings) -> dict[str, Any]:
    correct = {key for key, items in reported.items() if items & planted.get(key, set())}
    result: dict[str, Any] = {}
    for name, kinds in (
        ("contradictions", ["contradiction"]),
        ("gaps", ["gap"]),
        ("together", ["contradiction", "gap"]),
    ):
        result[name] = _figures(*(sum(key[2] in kinds for key in keys) for keys in (correct, reported, planted)))
    said, true = ({(*key, item) for key, items in each.items() for item in items} for each in (reported, planted))
    result["gap_types"] = _figures(*(sum(key[2] == "gap" for key in keys) for keys in (said & true, said, true)))
    result["not_planted"] = sorted(map(" ".join, said - true))
    result["missed"] = sorted(map(" ".join, true - said))
    return result


def _figures(correct: int, reported: int, planted: int) -> dict[str, float | None]:
    return {
        "precision": round(correct / reported, 3) if reported else None,
        "recall": round(correct / planted, 3) if planted else None,
        "correct": correct,
        "reported": reported,
        "planted": planted,
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--set", choices=SETS, action="append")
    parser.add_argument("--html", help="also write the report")
    options = parser.parse_args()
    sets = {name: load_set(name) for name in SETS}
    chosen = {name: sets[name] for name in options.set or SETS if sites_in(sets[name])}
    sites = [site for web in chosen.values() for site in sites_in(web)]
    everything = {name: domain for web in sets.values() for name, domain in web.items()}
    with serving(everything) as server, tempfile.TemporaryDirectory() as folder:
        command = [sys.executable, "-m", "smallprint", "audit", "--json", *audit_options(server, Path(folder)), *sites]
        command += ["--html", options.html] * bool(options.html)
        output = subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout
    results: dict[str, Any] = {"reader": Reader().version}
    for name, web in chosen.items():
        audits = [audit for audit in map(json.loads, output.splitlines()) if audit["site"] in sites_in(web)]
        unread = [audit["site"] for audit in audits if not audit["policy"]]
        results[name] = {"sites": len(audits), "unread_sites": unread, **score(planted_in(web), reported_in(audits))}
    print(json.dumps(results, indent=2))


if __name__ == "__main__":
    main()
