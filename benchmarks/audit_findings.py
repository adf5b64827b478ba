"""Precision and recall of `smallprint audit` on local sites with real policies and recorded traffic, as JSON.

SMALLPRINT_CORPORA=FOLDER python -m benchmarks.audit_findings [--split development|test] [--html FILE]

benchmarks/labels/README.md says how the sites are made and labelled. Only a server on loopback is asked.
"""

import argparse
import json
import random
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from benchmarks.audit_trackers import LABELS, captures, domain_labels
from benchmarks.local_web.definition import Domain, Page, Web
from benchmarks.local_web.server import serving
from data_prep.files import read_yaml
from data_prep.flows.corpus import policy_files
from finetune.console import user_facing
from smallprint.audit.result import SiteAudit
from smallprint.read.reader import Reader
from smallprint.web.domains import registered_domain

# How many of a capture's domains with each label a site loads.
DRAWN = {"advertising": 2, "analytics": 2, "files": 1}
SENT_WITH_ANY_REQUEST = {"ip_and_device_ids", "computer_information"}
# The types of data of each site, party and rule.
Findings = dict[tuple[str, str, str], set[str]]


class SiteLabels(BaseModel, extra="forbid"):
    policy: str
    discloses: list[str] = []
    denies: list[str] = []
    never_mentions: list[str] = []


class PartyLabels(BaseModel, extra="forbid"):
    policy: str
    takes: list[str]


class Labels(BaseModel, extra="forbid"):
    parties: dict[str, PartyLabels]
    # The domains to which a capture sends coordinates.
    sent_coordinates: dict[str, list[str]]
    development: list[SiteLabels]
    test: list[SiteLabels]


@dataclass(frozen=True)
class Site:
    domain: str
    labels: SiteLabels
    capture: str
    # The label of each third party.
    parties: dict[str, str]
    entries: list[dict[str, Any]]


def make_sites(labels: Labels, split: str) -> Iterator[Site]:
    """Each takes the next capture's first page load: its own requests, and those of a seeded draw of its parties."""
    kinds = {row["domain"]: row["label"] for row in domain_labels()}
    with captures() as paths:
        recorded = {name: json.loads(path.read_bytes())["log"]["entries"] for name, path in paths.items()}
    for number, site in enumerate(getattr(labels, split)):
        capture = list(recorded)[number % len(recorded)]
        entries = [each for each in recorded[capture] if each["pageref"] == recorded[capture][0]["pageref"]]
        domains = [registered_domain(each["request"]["url"]) for each in entries]
        draw, own = random.Random(site.policy), domains[0]
        pools = [([each for each in sorted(set(domains)) if kinds.get(each) == kind], n) for kind, n in DRAWN.items()]
        pools.append((sorted(labels.parties.keys() & domains), 1))
        chosen = {domain for pool, count in pools for domain in draw.sample(pool, min(count, len(pool)))}
        name = f"site-{number + 1}.test"
        kept = [
            each | {"pageref": name} for each, domain in zip(entries, domains, strict=True) if domain in {own, *chosen}
        ]
        # The local server has no TLS.
        text = json.dumps(kept).replace(own, name).replace("https:", "http:").replace("https%3A", "http%3A")
        yield Site(name, site, capture, {domain: kinds[domain] for domain in sorted(chosen)}, json.loads(text))


def make_web(labels: Labels, sites: Iterable[Site]) -> Web:
    policies = {domain: party.policy for domain, party in labels.parties.items()}
    policies |= {site.domain: site.labels.policy for site in sites}
    files, web = policy_files(policies.values()), {}
    for domain, policy in policies.items():
        path, content = files[policy]
        text = content.decode(errors="replace")
        page = Page(html=text) if path.endswith(".html") else Page(markdown=text)
        web[domain] = Domain(pages={"/": Page(html='<a href="/legal">Privacy policy</a>'), "/legal": page})
    return web


def expected_in(site: Site, labels: Labels) -> Findings:
    expected: Findings = {}
    for domain, kind in site.parties.items():
        if kind in site.labels.denies:
            expected[site.domain, domain, "tracker_despite_denial"] = set()
        elif kind != "files" and kind not in site.labels.discloses:
            expected[site.domain, domain, "undisclosed_tracker"] = set()
        if domain in labels.sent_coordinates.get(site.capture, []):
            expected[site.domain, domain, "sent_personal_data"] = set()
        types = set(labels.parties[domain].takes if domain in labels.parties else []) & set(site.labels.never_mentions)
        if types := types & SENT_WITH_ANY_REQUEST if kind == "files" else types:
            expected[site.domain, domain, "unmentioned_data"] = types
    return expected


def reported_in(audits: Iterable[SiteAudit]) -> Findings:
    return {
        (registered_domain(audit["site"]), domain, finding["rule"]): set(finding["data_types"])
        for audit in audits
        for finding in audit["findings"]
        for domain in finding["domains"]
    }


def score(expected: Findings, reported: Findings) -> dict[str, Any]:
    """A finding about types of data is right only if it names one of the labelled types."""
    correct = {key for key in expected.keys() & reported.keys() if not expected[key] or expected[key] & reported[key]}
    result: dict[str, Any] = {}
    for rule in ["all", *sorted({key[2] for key in [*expected, *reported]})]:
        right, said, true = (sum(rule in ("all", key[2]) for key in keys) for keys in (correct, reported, expected))
        result[rule] = {
            "precision": round(right / said, 3) if said else None,
            "recall": round(right / true, 3) if true else None,
            "correct": right,
            "reported": said,
            "expected": true,
        }
    result["wrong"] = sorted(" ".join([*key, *sorted(reported[key])]) for key in reported.keys() - correct)
    result["missed"] = sorted(" ".join([*key, *sorted(expected[key])]) for key in expected.keys() - correct)
    return result


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--split", choices=["development", "test"], default="test")
    parser.add_argument("--html", help="also write the report")
    options = parser.parse_args()
    labels = Labels.model_validate(read_yaml(LABELS / "audit_sites.yaml"))
    sites = list(make_sites(labels, options.split))
    web = make_web(labels, sites)
    with serving(web) as server, tempfile.TemporaryDirectory() as folder:
        har = Path(folder, "sites.har")
        har.write_text(json.dumps({"log": {"entries": [entry for site in sites for entry in site.entries]}}))
        arguments = ["--json", "--har", str(har), "--resolve", server.mapping, "--db", f"{folder}/audit.db"]
        arguments += ["--html", options.html] if options.html else []
        command = [sys.executable, "-m", "smallprint", "audit", *arguments]
        audits = list(map(json.loads, subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout.splitlines()))
    expected = {key: types for site in sites for key, types in expected_in(site, labels).items()}
    unread = [audit["site"] for audit in audits if not audit["policy"]]
    result = {"reader": Reader().version, "split": options.split, "sites": len(audits), "unread_sites": unread}
    print(json.dumps(result | score(expected, reported_in(audits)), indent=2))


if __name__ == "__main__":
    with user_facing():
        main()
